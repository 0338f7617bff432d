"""The schedule of learning: a start, growth, and cycles of split and merge, with EM after each."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch

from profinder.errors import ProFinderError
from profinder.learning import em, frame_count, ranks, split_merge
from profinder.learning.checkpoint import Checkpoint, Snapshot, Step, carried_over
from profinder.learning.consensus import consensus
from profinder.learning.growth import Growth
from profinder.learning.guide import Guide
from profinder.learning.scenarios import Scenarios
from profinder.learning.scripts import Scripts
from profinder.learning.start import FrameGuess, blank_model, informed_start, random_start
from profinder.learning.topics import Topics
from profinder.learning.training_set import TrainingSet
from profinder.model.batch import FIRST_SLOT, ClauseBatch
from profinder.model.device import reproducible
from profinder.model.emissions import KIND, Emission
from profinder.model.file import FORMAT_VERSION
from profinder.model.frame_model import FrameModel
from profinder.model.tables import Tables
from profinder.settings.engine import MAX_FRAMES, LearningSettings, ModelSettings

_RANDOM_START_SLOTS = 2
_MAX_BROAD_SLOTS = 300  # More frames would leave a growing model no room.
# Where a text passes through many frames, finer slots only split a role. They get this share of the limit.
_LOOSE_ROOM = 2 / 3
_MIN_MINIBATCHES = 8
_MERGE_ITERATIONS = 2


class Learned(NamedTuple):
    """The model, its expected counts and log-likelihood per clause, and the passes that led to it."""

    model: FrameModel
    counts: Tables
    scripts: Scripts
    log_likelihood: float
    history: list[Step]


class _Run(NamedTuple):
    """A model after some passes of EM, and the corpus's log-likelihood in each pass."""

    model: FrameModel
    log_likelihoods: list[float]


@dataclass(frozen=True)
class Trainer:
    """Learns a model from batches of clauses.

    Each stage draws its random numbers from the seed and its own position, so a run that is resumed from a
    checkpoint ends where an unbroken one does.
    """

    emissions: tuple[Emission, ...]
    model: ModelSettings
    learning: LearningSettings
    seed: int
    device: torch.device
    guide: Guide | None = None
    on_pass: Callable[[], None] = lambda: None

    def __post_init__(self) -> None:
        if self.guide and self.learning.start == "random":
            raise ProFinderError("Guidance needs learning.start=informed.")
        if isinstance(self.model.n_frames, int) and self.model.n_frames < self._n_named:
            raise ProFinderError(
                f"The guidance names {self._n_named} frames. Set model.n_frames to at least that."
            )

    @reproducible()
    def fit(
        self,
        batches: Sequence[ClauseBatch],
        *,
        checkpoint: Checkpoint | None = None,
        on_step: Callable[[Step], None] = lambda step: None,
    ) -> Learned:
        data = TrainingSet(self._minibatches(batches))
        sample = TrainingSet(batches).sample(self.device)
        scenarios = self.scenarios
        saved = ranks.from_leader(checkpoint.load) if checkpoint else None
        if saved and checkpoint and checkpoint.features_format < FORMAT_VERSION:
            saved = carried_over(saved, self.emissions, data, self.model.backend, self.device)
        stages_done, model, history = saved or (0, None, [])
        model = model and model.to(self.device)
        for step in history:
            on_step(step)

        for stage, phase in islice(enumerate(self._phases), stages_done, None):
            if model is None:
                model, scores = self._start(self._n_frames(data, scenarios), data, scenarios)
            elif phase == "grow":
                model, scores = self._grow(model, data, sample, scenarios, stage)
            elif phase == "split":
                model, scores = self._split(model, data, stage)
            else:
                model, scores = self._merge(model, data, stage)
            cycle = self._phases[: stage + 1].count("split")
            sizes = model.layout.n_events, model.layout.n_slots
            for score in scores:
                history.append(Step(len(history) + 1, cycle, phase, score / data.n_clauses, *sizes))
                on_step(history[-1])
            if checkpoint and ranks.rank() == 0:
                checkpoint.save(Snapshot(stage + 1, model, history))

        assert model is not None
        likelihood, counts = data.expect(model, self.model.backend)
        scripts = ranks.from_leader(partial(Scripts.of, model, sample, self.model.backend))
        return Learned(model, counts, scripts, float(likelihood) / data.n_clauses, history)

    def _start(self, n_frames: int, data: TrainingSet, scenarios: Scenarios | None = None) -> _Run:
        """Run EM from each first model. Then keep the likeliest, or run EM from their consensus."""
        run_em = partial(self._run_em, data=data, iterations=self.learning.first_iterations, stage=0)
        runs = map(run_em, self._first_models(n_frames, data, scenarios))

        def last_score(run: _Run) -> float:
            if run.log_likelihoods:
                return run.log_likelihoods[-1]
            return float(data.expect(run.model, self.model.backend).log_likelihood)

        if self.learning.restarts == 1:
            return next(runs)
        if self.learning.combine == "likeliest":
            return max(runs, key=last_score)
        counts = []
        for model, _ in runs:
            counts.append(data.expect(model, self.model.backend).counts)
        return run_em(consensus(model, counts, fixed=self._n_named))

    def _grow(
        self,
        coarse: FrameModel,
        data: TrainingSet,
        sample: ClauseBatch,
        scenarios: Scenarios | None,
        stage: int,
    ) -> _Run:
        binds = scenarios and scenarios.binds and coarse.layout.n_frames == self._n_named + scenarios.n_frames
        known_frames = self._n_named + sample.clause_features[KIND] if binds else None
        growth = Growth(coarse, sample, self.learning, self.model.backend, self._n_named, known_frames)
        share = (2 - self.learning.merge_back) ** -self.learning.cycles  # The cycles' splits need the rest.
        room = _LOOSE_ROOM if scenarios and not scenarios.binds else 1
        limits = int(share * self.model.max_events), int(share * room * self.model.max_slots)
        return self._run_em(  # The grown model has no name here, so that it is freed after one pass.
            ranks.from_leader(lambda: growth.grow(*limits).to("cpu")).to(self.device),
            data,
            self.learning.grow_iterations,
            stage,
        )

    def _split(self, model: FrameModel, data: TrainingSet, stage: int) -> _Run:
        model = split_merge.split(model, noise=self.learning.split_noise, generator=self._generator(stage))
        return self._run_em(model, data, self.learning.split_iterations, stage)

    def _merge(self, model: FrameModel, data: TrainingSet, stage: int) -> _Run:
        counts = data.expect(model, self.model.backend).counts
        losses = split_merge.merge_losses(model, data, counts, self.model.backend)
        n_events, n_slots = (round(self.learning.merge_back * len(pairs)) for pairs in losses)
        events = split_merge.cheapest(losses.events, n_events)
        slots = split_merge.cheapest(losses.slots, max(n_slots, model.layout.n_slots - self.model.max_slots))
        model = split_merge.merge(model, counts, events=events, slots=slots)
        return self._run_em(model, data, _MERGE_ITERATIONS, stage)

    def _run_em(self, model: FrameModel, data: TrainingSet, iterations: int, stage: int) -> _Run:
        if self.learning.algorithm == "batch":
            passes = em.batch_em(model, data, self.model.backend)
        elif self.learning.algorithm == "incremental":
            passes = em.incremental_em(model, data, self.model.backend)
        else:
            passes = em.stepwise_em(model, data, self.model.backend, self._generator(stage, 0, 0))
        scores = []
        for model, log_likelihood in islice(passes, iterations):  # noqa: B007
            scores.append(log_likelihood)
            self.on_pass()
        return _Run(model, [float(score) for score in scores])  # Read after the loop: reading stalls a GPU.

    def _first_models(
        self, n_frames: int, data: TrainingSet, scenarios: Scenarios | None
    ) -> Iterator[FrameModel]:
        """A model for each restart."""
        blank = blank_model(n_frames, self._n_first_slots(data), self.emissions, self.model, self.device)
        blank = self.guide.add_to(blank) if self.guide else blank
        seeds = [self._seed(0, restart) for restart in range(self.learning.restarts)]
        if self.learning.start == "random":
            return (random_start(blank, data, torch.Generator().manual_seed(seed)) for seed in seeds)
        guesses: Iterable[FrameGuess]
        if scenarios:
            guesses = map(scenarios.guess, seeds)
        elif n_frames > self._n_named:
            topics = Topics(data, self.emissions, n_frames - self._n_named)
            factorisations = (ranks.from_leader(partial(topics.factorise, seed)) for seed in seeds)
            guesses = (partial(topics.weights, nmf) for nmf in factorisations)
        else:  # Every frame is named, so a clause that no seed points to starts in the background.
            guesses = [lambda batch: torch.zeros(batch.n_clauses, 0, device=batch.device)] * len(seeds)
        share = self.learning.background_share
        return (informed_start(blank, data, guess, self.guide, background_share=share) for guess in guesses)

    @property
    def scenarios(self) -> Scenarios | None:
        """A frame for each kind of document, unless the settings ask for another start or number."""
        found = Scenarios.of(self.emissions) if self.learning.start == "informed" else None
        return found if found and self.model.n_frames in (None, self._n_named + found.n_frames) else None

    def _n_frames(self, data: TrainingSet, scenarios: Scenarios | None) -> int:
        if scenarios:
            return self._n_named + scenarios.n_frames
        if isinstance(self.model.n_frames, int):
            return self.model.n_frames
        least, most = self._n_named + 1, self._max_frames(data)
        if self.model.n_frames == "auto":
            return frame_count.by_held_out_likelihood(
                data, lambda n, training: self._start(n, training).model, least, most, self.model.backend
            )
        n_documents = sum(data.collect(lambda batch: int((batch.lengths > 0).sum())))
        if self.learning.grow:
            most = min(most, self._n_named + frame_count.most_that_can_grow(n_documents, data.n_clauses))
        return min(max(frame_count.by_size(n_documents, data.n_clauses), least), most)

    def _max_frames(self, data: TrainingSet) -> int:
        """The most frames whose first slots stay within `model.max_slots`."""
        per_frame = self._n_first_slots(data)
        slots = min(self.model.max_slots, _MAX_BROAD_SLOTS) if self.learning.grow else self.model.max_slots
        extra_named = sum(root >= per_frame for _, root in self.guide.slots) if self.guide else 0
        room = (slots - extra_named) // per_frame - self.model.background
        return min(max(room, self._n_named + 1), MAX_FRAMES)

    def _n_first_slots(self, data: TrainingSet) -> int:
        if self.learning.start == "random":
            return _RANDOM_START_SLOTS
        return 1 + max(
            data.collect(lambda b: int(b.argument_features[FIRST_SLOT].max()) if b.n_arguments else 0)
        )

    def _minibatches(self, batches: Sequence[ClauseBatch]) -> Sequence[ClauseBatch]:
        """Deal the documents out at random, where there are fewer batches than online EM wants."""
        parts = _MIN_MINIBATCHES // max(len(batches), 1)
        if self.learning.algorithm == "batch" or parts < 2:
            return batches
        generator = self._generator()
        return [
            batch.select(documents)
            for batch in batches
            for documents in torch.randperm(batch.n_documents, generator=generator, device="cpu").chunk(parts)
        ]

    @property
    def n_passes(self) -> int:
        """The number of passes of EM, leaving out any search for the number of frames."""
        learning = self.learning
        has_consensus = learning.restarts > 1 and learning.combine == "consensus"
        passes = {
            "start": learning.first_iterations * (learning.restarts + has_consensus),
            "grow": learning.grow_iterations,
            "split": learning.split_iterations,
            "merge": _MERGE_ITERATIONS,
        }
        return sum(passes[phase] for phase in self._phases)

    @property
    def _phases(self) -> list[str]:
        first = ["start", "grow"] if self.learning.grow else ["start"]
        return first + ["split", "merge"] * self.learning.cycles

    @property
    def _n_named(self) -> int:
        """The number of frames that the guidance names. They come first."""
        return self.guide.n_frames if self.guide else 0

    def _seed(self, *position: int) -> int:
        return int(np.random.SeedSequence([self.seed, len(position), *position]).generate_state(1)[0])

    def _generator(self, *position: int) -> torch.Generator:
        return torch.Generator().manual_seed(self._seed(*position))
