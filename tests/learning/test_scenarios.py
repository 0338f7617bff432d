import random
from dataclasses import replace

import pytest
import torch

from profinder.learning.scenarios import Scenarios
from profinder.learning.scripts import Precedence
from profinder.model.emissions import KIND

from toys import make_batch

HOSPITAL, ANYWHERE = [31, 32, 33], [34, 35, 36]


def corpus(ending):
    """Three kinds, with ten verbs each, and three that are strewn through all of them."""
    draw, documents = random.Random(0), []
    for number in range(90):
        verbs = [1 + 10 * (number % 3) + draw.randrange(10) for _ in range(20)]
        for verb in ANYWHERE:
            verbs.insert(draw.randrange(len(verbs)), verb)
        documents.append([(verb, []) for verb in verbs + ending])
    batch = make_batch(documents)
    return replace(batch, clause_features={**batch.clause_features, KIND: batch.clause_document % 3})


@pytest.mark.parametrize("ending", [HOSPITAL, []])
def test_what_kinds_tell_in_the_same_run_of_events_is_a_frame_of_its_own(ending):
    found = Scenarios.of(corpus(ending), 3, 40)
    assert found.n_frames == 3 + bool(ending)
    assert (found.shared >= 0).nonzero()[:, 0].tolist() == ending


def test_a_script_follows_clear_majorities_where_they_go_in_a_circle():
    before = torch.tensor([[0, 9, 40], [1, 0, 9], [45, 1, 0.0]])
    assert Precedence(before, *torch.zeros(3, 3)).script([2, 1, 0]) == [0, 1, 2]
