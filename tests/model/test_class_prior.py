import json

import pytest
import torch

from profinder.model.class_prior import ClassCategorical
from profinder.model.emissions import Categorical, Emission

# Rows: unknown, kill, slay, say, and the unknown verbs of kill's and slay's class.
COUNTS = torch.tensor([[4.0, 4], [95, 0], [0, 1], [0, 94], [0, 0]])


def prior(strength, weight=1.0):
    return ClassCategorical("head", "event", 5, 0.5, weight, 4, strength, ((1, 4, 1.0), (2, 4, 1.0)))


def test_slay_gains_where_kill_was_seen(device):
    table = prior(2).estimate(COUNTS.to(device)).exp().cpu()
    seen = torch.tensor([[4, 4], [95, 2 / 6], [2 * 95 / 100, 1], [0, 94]]) + 0.5
    torch.testing.assert_close(table[1:4], (seen / seen.sum(0))[1:])
    assert table[4, 0] > 2 * table[4, 1]


@pytest.mark.parametrize("weight", [1.0, 1.5])
def test_its_likelihood_compares_with_a_plain_multinomials(weight):
    counts = COUNTS + torch.tensor([0, 0, 0, 0, 3])[:, None]
    table = (prior(0, weight).estimate(counts) / weight).exp()
    pooled = torch.cat([counts[:1] + counts[4:], counts[1:4]])
    plain = Categorical("head", "event", 4, 0.5).estimate(pooled).exp()
    given_unknown = torch.tensor([8.5, 6.5]) / 15
    torch.testing.assert_close(torch.cat([(given_unknown @ table[[0, 4]])[None], table[1:4]]), plain)


def test_it_survives_saving_and_a_dead_state():
    assert Emission.from_description(json.loads(json.dumps(prior(2).describe()))) == prior(2)
    table = prior(2).estimate(COUNTS * torch.tensor([1, 0]))
    assert prior(2).perturb(table, torch.full_like(table[:4], 1.1)).isfinite().all()
