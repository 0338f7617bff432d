from dataclasses import replace

import pytest
import torch
from sklearn.metrics import adjusted_rand_score
from torch.testing import assert_close

from profinder.errors import ProFinderError
from profinder.learning.checkpoint import Checkpoint
from profinder.learning.consensus import _reordered, consensus
from profinder.learning.frame_count import by_size
from profinder.learning.shards import Shards
from profinder.learning.trainer import Trainer
from profinder.model.inference import decode, expect
from profinder.settings.engine import LearningSettings, ModelSettings

from toys import CPU, planted_model, sample

TRUTH = planted_model(3)
PHASES = ["start", "grow", "split", "merge"]


@pytest.fixture(scope="module")
def corpus():
    return sample(TRUTH, 150, 12)


def trainer(seed=0, device=CPU, n_frames=3, max_slots=200, backend="auto", **learning):
    model = ModelSettings(n_frames, stickiness=0.9, max_slots=max_slots, backend=backend)
    return Trainer(TRUTH.emissions, model, LearningSettings(**learning), seed, torch.device(device))


def assert_same(first, second, tolerance=0.0):
    assert first.model.layout == second.model.layout
    assert_close(first.model.tables.tensors(), second.model.tables.tensors(), rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize(
    "learning",
    [
        {},
        {"algorithm": "incremental"},
        {"algorithm": "stepwise"},
        {"restarts": 3},
        {"start": "random", "restarts": 6, "combine": "likeliest", "first_iterations": 30},
    ],
    ids=str,
)
def test_planted_frames_are_recovered(corpus, device, learning):
    batch, frames = corpus
    model = trainer(device=device, **learning).fit([batch.to(device)]).model
    assert adjusted_rand_score(frames, decode(model, batch.to(device)).frame.cpu()) > 0.85


@pytest.mark.parametrize("planted", [2, 4, 7])
def test_auto_finds_the_planted_number_of_frames(planted):
    batch = sample(planted_model(planted), 250, 10, seed=planted)[0]
    assert trainer(n_frames="auto", cycles=0).fit([batch]).model.layout.n_frames == planted


def test_the_default_number_of_frames_follows_the_corpus_within_the_slots_limit(corpus):
    assert [by_size(n, 40 * n) for n in (1, 50, 1000)] == [2, 4, 17]
    assert trainer(n_frames=None, max_slots=8, cycles=0).fit([corpus[0]]).model.layout.n_frames == 3


def test_a_seed_decides_the_model(corpus):
    first, again, other = (trainer(seed).fit([corpus[0]]) for seed in (1, 1, 2))
    assert_same(first, again)
    assert first.history[0].log_likelihood != other.history[0].log_likelihood


def test_slots_stay_within_their_limit_and_keep_their_lineage(corpus):
    layout = trainer(cycles=3, max_slots=14).fit([corpus[0]]).model.layout
    assert layout.n_slots == 14
    assert {len(lineage) for lineage in layout.slots + layout.events} == {6}


@pytest.fixture(scope="module", params=["batch", "incremental", "stepwise"])
def unbroken_run(corpus, request):
    learner = trainer(
        algorithm=request.param, first_iterations=2, grow_iterations=2, cycles=2, split_iterations=2
    )
    return learner, learner.fit([corpus[0]])


@pytest.mark.parametrize("phase", PHASES)
def test_a_resumed_run_ends_like_an_unbroken_one(corpus, tmp_path, unbroken_run, phase):
    (learner, unbroken), checkpoint = unbroken_run, Checkpoint(tmp_path, "same")

    def interrupt(step):
        if step.phase == phase:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        learner.fit([corpus[0]], checkpoint=checkpoint, on_step=interrupt)
    assert (checkpoint.load() or [0])[0] == PHASES.index(phase)
    resumed = learner.fit([corpus[0]], checkpoint=checkpoint)
    assert_same(resumed, unbroken)
    assert resumed.history == unbroken.history
    with pytest.raises(ProFinderError, match="have changed"):
        learner.fit([corpus[0]], checkpoint=Checkpoint(tmp_path, "another corpus"))
    assert Checkpoint(tmp_path, "same, with other features", outdated="same").load() is None


def test_shards_on_disk_give_the_model_of_one_batch(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr("profinder.learning.shards.RESIDENT_BYTES", 0)
    shards = Shards(corpus[0].split(400), CPU, tmp_path)
    assert len(shards) == 5
    assert shards[0] is not shards[0]
    assert_same(trainer().fit(shards), trainer().fit([corpus[0]]), tolerance=5e-3)
    assert not list(tmp_path.iterdir())


def test_consensus_undoes_a_renumbering_of_frames(corpus):
    counts = expect(TRUTH, corpus[0]).counts
    shuffled = _reordered(counts, TRUTH, torch.tensor([2, 0, 1, 3]))
    assert not torch.allclose(shuffled.slot, counts.slot)
    agreed = consensus(TRUTH, [counts, shuffled])
    assert float(expect(agreed, corpus[0]).log_likelihood) == pytest.approx(
        float(expect(TRUTH.maximise(counts), corpus[0]).log_likelihood), rel=1e-6
    )


@pytest.mark.parametrize(
    "learning",
    [{"restarts": 2}, {"start": "random", "algorithm": "incremental"}, {"algorithm": "stepwise"}],
    ids=str,
)
def test_no_tensor_is_made_on_the_default_device(corpus, learning):
    """With `meta` as the default, a tensor made without a device can't be mixed with the data's.
    That is the mistake that would fail on a GPU, where the default is the CPU."""
    learner, batch = (
        trainer(backend="autograd", first_iterations=2, grow_iterations=1, **learning),
        replace(corpus[0]),
    )
    with torch.device("meta"):
        learned = learner.fit([batch])
        found = decode(learned.model, batch, "autograd")
    assert_same(learned, learner.fit([batch]))
    assert {tensor.device for tensor in found} == {CPU}


@pytest.mark.parametrize("starts", [{}, {"restarts": 2}, {"restarts": 2, "combine": "likeliest"}], ids=str)
def test_zero_iterations_give_the_start_which_em_improves_on(corpus, starts):
    start, once = (trainer(first_iterations=n, grow=False, **starts).fit([corpus[0]]) for n in (0, 1))
    assert start.history == []
    assert start.log_likelihood < once.log_likelihood
    assert starts or start.log_likelihood == pytest.approx(once.history[0].log_likelihood)
