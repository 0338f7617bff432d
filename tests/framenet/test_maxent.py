import itertools

import pandas as pd
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments.framenet.reranker import Reranker
from experiments.framenet.sequences import Ranked, best_sequences, search, with_gold_history
from experiments.framenet.task import Split
from profinder.framenet.features import LABEL_BITS, Attributes
from profinder.framenet.maxent import Choices, MaxEnt
from profinder.settings.companions import MaxEntSettings

quick = settings(max_examples=25, derandomize=True, deadline=None)


def features(rows):
    return torch.tensor(rows) << LABEL_BITS


@quick
@given(seed=st.integers(0, 999), labels=st.sampled_from([4, 40]))  # Each takes one of the two ways to search.
def test_scores_are_the_sums_of_the_weights_on_the_menu(seed, labels):
    generator = torch.Generator().manual_seed(seed)
    keys = (
        (torch.randint(1, 5, (200,), generator=generator) << LABEL_BITS)
        + torch.randint(labels, (200,), generator=generator)
    ).unique()
    model = MaxEnt(keys, torch.randn(len(keys), generator=generator))
    menus = torch.tensor([[3, 0, 2], [1, 3, -1], [2, -1, -1]])
    choices = Choices(torch.randint(7, (9, 3), generator=generator) << LABEL_BITS, torch.arange(9) % 3, menus)
    weights = dict(zip(keys.tolist(), model.weights.tolist(), strict=True))
    expected = [
        [
            sum(weights.get(f + label, 0) for f in hashes) if label >= 0 else -torch.inf
            for label in menus[menu].tolist()
        ]
        for hashes, menu in zip(choices.features.tolist(), choices.menu, strict=True)
    ]
    torch.testing.assert_close(model.log_probabilities(choices), torch.tensor(expected).log_softmax(1))


@pytest.mark.parametrize("sd", [0.3, 1.0])
def test_training_reaches_the_mode_under_the_gaussian_prior(sd, device, monkeypatch):
    """At the mode, a weight is the prior's variance times its observed less its expected count."""
    choices = Choices(
        *(t.to(device) for t in (features([[1]] * 12), torch.zeros(12).long(), torch.tensor([[0, 1]])))
    )
    labels, last = torch.tensor([0] * 9 + [1] * 3, device=device), []
    step = torch.optim.Adagrad.step
    monkeypatch.setattr(
        torch.optim.Adagrad,
        "step",
        lambda self: (step(self), last.append(self.param_groups[0]["params"][0].detach().clone())),
    )
    monkeypatch.setattr("profinder.framenet.maxent._PATIENCE", 99)
    monkeypatch.setattr("profinder.framenet.maxent._MAX_EPOCHS", 60)
    model = MaxEnt.fit((choices, labels), (choices, labels), MaxEntSettings(prior_sd=sd), seed=0)
    expected = 12 * last[-1].softmax(0)
    torch.testing.assert_close(last[-1], sd**2 * (labels.bincount() - expected), atol=1e-3, rtol=0)
    assert torch.equal(model.weights, last[0])  # No later epoch was better on development.


def test_training_stops_when_development_does():
    choices = Choices(features([[1], [2]] * 8), torch.zeros(16).long(), torch.tensor([[0, 1]]))
    labels, epochs = torch.tensor([0, 1] * 8), []
    MaxEnt.fit(
        (choices, labels),
        (choices, labels),
        MaxEntSettings(),
        seed=0,
        on_epoch=lambda *epoch: epochs.append(epoch),
    )
    assert epochs == [(1, 100), (2, 100), (3, 100)]


def test_hashes_never_change_and_a_bag_ignores_its_order():
    table = pd.DataFrame({"unit": ["kill.v"] * 2, "word0": ["gun", "knife"], "word1": ["", "gun"]})
    hashes = Attributes(table, torch.device("cpu")).features(["unit", "unit word0", "unit word1"])
    assert hashes[0].tolist() == [3044255239334684672, 1698892658570176512, 0]
    assert hashes[1, 2] == hashes[0, 1] != hashes[1, 1]


@quick
@given(length=st.integers(1, 7), kept=st.integers(1, 3), k=st.sampled_from([1, 10]), seed=st.integers(0, 999))
def test_the_k_best_are_those_of_enumeration(length, kept, k, seed):
    steps = torch.randn(2, length, kept, kept, kept, generator=torch.Generator().manual_seed(seed))
    scores, paths = best_sequences(steps, k)
    for chain, found, chosen in zip(steps.tolist(), scores, paths, strict=True):
        ranked = sorted(
            (
                (
                    sum(
                        chain[t][a][b][c]
                        for t, (a, b, c) in enumerate(zip((0, 0, *path), (0, *path), path, strict=False))
                    ),
                    path,
                )
                for path in itertools.product(range(kept), repeat=length)
            ),
            reverse=True,
        )[:k]
        assert found.tolist() == pytest.approx(
            [score for score, _ in ranked] + [-torch.inf] * (k - len(ranked)), abs=1e-4
        )
        assert chosen.T.tolist()[: len(ranked)] == [list(path) for _, path in ranked]


def split_of(sequences, marks, device="cpu"):
    roles = torch.tensor([role for sequence in sequences for role in sequence])
    same = torch.ones(len(roles), 1).long()
    choices = (
        features([[mark] for sequence_marks in marks for mark in sequence_marks]),
        same[:, 0] - 1,
        torch.tensor([[0, 1, 2, 3]]),
    )
    rest = (roles, torch.tensor([len(sequence) for sequence in sequences]), same, same)
    return Split(Choices(*(t.to(device) for t in choices)), *(t.to(device) for t in rest))


def test_the_tagger_uses_the_role_before_last(device):
    """The third role repeats the first, which alone shows in the features."""
    split = split_of([[0, 2, 0], [1, 2, 1], [3]] * 30, [[1, 3, 4], [2, 3, 4], [5]] * 30, device)
    examples = with_gold_history(split), split.roles
    tagger = MaxEnt.fit(examples, examples, MaxEntSettings(), seed=0)
    ranked = search(tagger, split, torch.arange(4, device=device).expand(len(split.roles), 4), 10)
    assert torch.equal(ranked.roles[:, 0], split.roles)
    chain_rule = tagger.log_probabilities(examples[0]).gather(1, split.roles[:, None])
    torch.testing.assert_close(ranked.scores[0, 0], chain_rule[:3].sum())
    assert ranked.scores[2].isfinite().sum() == 4


def test_the_reranker_prefers_the_sequence_that_its_pattern_had(device):
    split = split_of([[0, 1]] * 20, [[1, 1]] * 20, device)
    roles, scores = torch.tensor([[1, 0, 0], [0, 1, 1]] * 20), torch.tensor([[-0.5, -1.0, -torch.inf]] * 20)
    ranked = Ranked(roles.to(device), scores.to(device))
    assert torch.equal(Reranker.fit(split, split, ranked).choose(split, ranked), split.roles)
