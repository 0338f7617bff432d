"""The schedule: a start, growth, and cycles of split and merge, with EM after each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch

from profinder.errors import ProFinderError
from profinder.learning import em, ranks, split_merge
from profinder.learning.checkpoint import Checkpoint, Progress, Step
from profinder.learning.consensus import consensus
from profinder.learning.frame_count import (
    frames_by_held_out_likelihood,
    frames_for_size,
    frames_that_can_grow,
)
from profinder.learning.growth import Growth
from profinder.learning.guide import Guide, without_labels
from profinder.learning.sampling import even_sample
from profinder.learning.scenarios import Scenarios
from profinder.learning.scripts import Scripts
from profinder.learning.start import informed_start, random_start
from profinder.learning.topics import Topics
from profinder.model.batch import FIRST_SLOT, ClauseBatch
from profinder.model.device import reproducible
from profinder.model.emissions import EVENT_HEAD, KIND, Emission
from profinder.model.frame_model import FrameModel, zero_counts
from profinder.model.layout import Layout
from profinder.model.tables import Tables
from profinder.settings.engine import MAX_FRAMES, LearningSettings, ModelSettings

_RANDOM_START_SLOTS = 2
_MOST_BROAD_SLOTS = 300  # More frames would leave a growing model no room.


class Learned(NamedTuple):
    """The model, its expected counts on the training set, and how it got there."""

    model: FrameModel
    counts: Tables
    scripts: Scripts
    log_likelihood: float
    history: list[Step]


@dataclass(frozen=True)
class Trainer:
    """Each stage draws its random numbers from the seed and its own position, so a run that is
    resumed from a checkpoint ends where an unbroken one does."""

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
        if isinstance(self.model.n_frames, int) and self.model.n_frames < self._named_frames:
            raise ProFinderError(
                f"The guidance names {self._named_frames} frames. Set model.n_frames to at least that."
            )

    @property
    def _named_frames(self) -> int:
        return self.guide.n_frames if self.guide else 0

    @property
    def n_passes(self) -> int:
        """Passes of EM, leaving out any search for the number of frames."""
        schedule = self.learning
        first_runs = schedule.restarts + (schedule.restarts > 1 and schedule.combine == "consensus")
        per_cycle = schedule.split_iterations + schedule.merge_iterations
        grown = schedule.grow * schedule.grow_iterations
        return first_runs * schedule.first_iterations + grown + schedule.cycles * per_cycle

    @reproducible()
    def fit(
        self,
        batches: Sequence[ClauseBatch],
        *,
        checkpoint: Checkpoint | None = None,
        on_step: Callable[[Step], None] = lambda step: None,
    ) -> Learned:
        sample, batches, schedule = (
            even_sample(batches, self.device),
            self._minibatches(batches),
            self.learning,
        )
        n_clauses, scenarios = (
            sum(ranks.gather(sum(batch.n_clauses for batch in batches))),
            self._scenarios(sample),
        )
        saved = ranks.from_leader(checkpoint.load) if checkpoint else None
        done, history = (saved.stages_done, saved.history) if saved else (0, [])
        model = saved.model.to(self.device) if saved else None
        for step in history:
            on_step(step)

        phases = ["start", *["grow"] * schedule.grow, *["split", "merge"] * schedule.cycles]
        for stage, phase in islice(enumerate(phases), done, None):
            if model is None:
                n_frames = (
                    self._named_frames + scenarios.n_frames
                    if scenarios
                    else self._n_frames(batches, n_clauses)
                )
                model, scores = self._first_model(n_frames, batches, scenarios)
            elif phase == "grow":
                model, scores = self._run(
                    self._grown(model, sample, scenarios), batches, schedule.grow_iterations, stage
                )
            elif phase == "split":
                model = split_merge.split(model, noise=schedule.split_noise, generator=self._generator(stage))
                model, scores = self._run(model, batches, schedule.split_iterations, stage)
            else:
                model, scores = self._run(
                    self._merge(model, batches), batches, schedule.merge_iterations, stage
                )
            for score in scores:
                sizes = model.layout.n_events, model.layout.n_slots
                history.append(
                    Step(
                        len(history) + 1, phases[: stage + 1].count("split"), phase, score / n_clauses, *sizes
                    )
                )
                on_step(history[-1])
            if checkpoint and ranks.rank() == 0:
                checkpoint.save(Progress(stage + 1, model, history))

        assert model is not None
        final = em.expect_all(model, batches, self.model.backend)
        scripts = ranks.from_leader(partial(Scripts.of, model, sample, self.model.backend))
        return Learned(
            *without_labels(model, final.counts), scripts, float(final.log_likelihood) / n_clauses, history
        )

    @property
    def _n_kinds(self) -> int:
        """0, unless the kinds are scenarios."""
        return next((own.size for own in self.emissions if own.name == KIND), 0)

    def _scenarios(self, sample: ClauseBatch) -> Scenarios | None:
        """They are the first frames, unless the settings ask for another number."""
        if not self._n_kinds or self.learning.start == "random":
            return None
        n_words = next(own.size for own in self.emissions if own.name == EVENT_HEAD)
        found = Scenarios.of(sample, self._n_kinds, n_words)
        for own in (found, found._replace(shared=torch.full_like(found.shared, -1))):
            n_frames, most = self._named_frames + own.n_frames, self._most_frames([sample])
            if self.model.n_frames == n_frames or (self.model.n_frames is None and n_frames <= most):
                return own
        return None

    def _grown(self, coarse: FrameModel, sample: ClauseBatch, scenarios: Scenarios | None) -> FrameModel:
        """It leaves room for the splits that the cycles will keep."""
        schedule, named = self.learning, self._named_frames
        homes = named + scenarios.frames(sample) if scenarios else None
        growth = Growth(coarse, sample, schedule, self.model.backend, named, homes)
        share = (2 - schedule.merge_back) ** -schedule.cycles
        limits = int(share * self.model.max_events), int(share * self.model.max_slots)
        return ranks.from_leader(lambda: growth.grown(*limits).to("cpu")).to(self.device)

    def _seed(self, *position: int) -> int:
        return int(np.random.SeedSequence([self.seed, len(position), *position]).generate_state(1)[0])

    def _generator(self, *position: int) -> torch.Generator:
        return torch.Generator().manual_seed(self._seed(*position))

    def _minibatches(self, batches: Sequence[ClauseBatch]) -> Sequence[ClauseBatch]:
        """Deal the documents out at random, where there are fewer batches than online EM wants."""
        parts = self.learning.minibatches // max(len(batches), 1)
        if self.learning.algorithm == "batch" or parts < 2:
            return batches
        generator = self._generator()
        return [
            batch.select(documents)
            for batch in batches
            for documents in torch.randperm(batch.n_documents, generator=generator, device="cpu").chunk(parts)
        ]

    def _first_slots(self, batches: Sequence[ClauseBatch]) -> int:
        if self.learning.start == "random":
            return _RANDOM_START_SLOTS
        kinds = [int(batch.argument_features[FIRST_SLOT].max()) for batch in batches if batch.n_arguments]
        return 1 + max(ranks.gather(max(kinds, default=0)))

    def _most_frames(self, batches: Sequence[ClauseBatch]) -> int:
        first, named = self._first_slots(batches), self.guide.slots if self.guide else ()
        slots = min(self.model.max_slots, _MOST_BROAD_SLOTS) if self.learning.grow else self.model.max_slots
        room = (slots - sum(root >= first for _, root in named)) // first - self.model.background
        return min(max(room, self._named_frames + 1), MAX_FRAMES)

    def _n_frames(self, batches: Sequence[ClauseBatch], n_clauses: int) -> int:
        if self.model.n_frames not in (None, "auto"):
            return int(self.model.n_frames)
        least, most = self._named_frames + 1, self._most_frames(batches)
        if self.model.n_frames == "auto":
            return frames_by_held_out_likelihood(
                batches,
                lambda n_frames, training: self._first_model(n_frames, training)[0],
                least=least,
                most=most,
                backend=self.model.backend,
            )
        documents = sum(ranks.gather(sum(int((batch.lengths > 0).sum()) for batch in batches)))
        if self.learning.grow:
            most = min(most, self._named_frames + frames_that_can_grow(documents, n_clauses))
        return min(max(frames_for_size(documents, n_clauses), least), most)

    def _first_model(
        self, n_frames: int, batches: Sequence[ClauseBatch], scenarios: Scenarios | None = None
    ) -> tuple[FrameModel, list[float]]:
        """Run the first EM from each start. Then keep the likeliest model, or run EM from their consensus."""
        iterations = self.learning.first_iterations
        runs = (
            self._run(start, batches, iterations, 0) for start in self._starts(n_frames, batches, scenarios)
        )
        if self.learning.restarts == 1:
            return next(runs)
        if self.learning.combine == "likeliest":
            return max(runs, key=lambda run: run[1][-1] if run[1] else self._likelihood(run[0], batches))
        counts = []
        for model, _ in runs:
            counts.append(em.expect_all(model, batches, self.model.backend).counts)
        agreed = consensus(model, counts, fixed=self._named_frames)
        return self._run(agreed, batches, iterations, 0)

    def _likelihood(self, model: FrameModel, batches: Sequence[ClauseBatch]) -> float:
        return float(em.expect_all(model, batches, self.model.backend).log_likelihood)

    def _starts(
        self, n_frames: int, batches: Sequence[ClauseBatch], scenarios: Scenarios | None
    ) -> Iterator[FrameModel]:
        layout = Layout.uniform(
            n_frames,
            events=1,
            slots=self._first_slots(batches),
            background=self.model.background,
            device=self.device,
        )
        tables = zero_counts(layout, self.emissions)
        blank = FrameModel(
            layout, self.emissions, tables, self.model.stickiness, self.model.structure_smoothing
        )
        if self.guide:
            blank = self.guide.applied(blank)
            blank = replace(blank, tables=zero_counts(blank.layout, blank.emissions))
        seeds = [(0, restart) for restart in range(self.learning.restarts)]
        if self.learning.start == "random":
            return (random_start(blank, batches, self._generator(*seed)) for seed in seeds)
        share, n_free = self.learning.background_share, n_frames - self._named_frames
        guess = (
            scenarios.guess
            if scenarios
            else Topics(batches, self.emissions, n_free).guess
            if n_free
            else _no_guess
        )
        return (
            informed_start(blank, batches, guess(self._seed(*seed)), self.guide, background_share=share)
            for seed in seeds
        )

    def _run(
        self, model: FrameModel, batches: Sequence[ClauseBatch], iterations: int, stage: int
    ) -> tuple[FrameModel, list[float]]:
        backend = self.model.backend
        if self.learning.algorithm == "stepwise":
            generator = self._generator(stage, 0, 0)
            passes = em.stepwise_em(
                model, batches, backend, decay=self.learning.step_decay, generator=generator
            )
        else:
            passes = (em.batch_em if self.learning.algorithm == "batch" else em.incremental_em)(
                model, batches, backend
            )
        scores = []
        for model, log_likelihood in islice(passes, iterations):  # noqa: B007
            scores.append(log_likelihood)
            self.on_pass()
        return model, [float(score) for score in scores]  # Read after the loop: reading stalls a GPU.

    def _merge(self, model: FrameModel, batches: Sequence[ClauseBatch]) -> FrameModel:
        counts = em.expect_all(model, batches, self.model.backend).counts
        losses = split_merge.merge_losses(model, batches, counts, self.model.backend)
        events, slots = (round(self.learning.merge_back * len(pairs)) for pairs in losses)
        slots = max(slots, model.layout.n_slots - self.model.max_slots)
        return split_merge.merge(
            model,
            counts,
            events=split_merge.cheapest(losses.events, events),
            slots=split_merge.cheapest(losses.slots, slots),
        )


def _no_guess(seed: int) -> Callable[[ClauseBatch], torch.Tensor]:
    """Where every frame is named, what no seed points to starts in the background."""
    return lambda batch: torch.zeros(batch.n_clauses, 0, device=batch.device)
