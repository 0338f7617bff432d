"""From a parsed corpus to a trained model."""

import hashlib
import logging
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import torch

from profinder.cleaning.cleaner import Exclusions
from profinder.cleaning.repeats import Repeats
from profinder.errors import NO_CLAUSES, ProFinderError, ProFinderWarning, warn_about
from profinder.features.featuriser import Featuriser
from profinder.features.verb_classes import VerbClasses
from profinder.learning import em, ranks
from profinder.learning.checkpoint import Checkpoint, Step
from profinder.learning.shards import Shards
from profinder.learning.trainer import Trainer
from profinder.model.backends import get_backend
from profinder.model.batch import ClauseBatch
from profinder.model.device import reproducible
from profinder.model.emissions import EVENT_HEAD
from profinder.progress import progress
from profinder.settings.model import ClauseSettings, Settings
from profinder.store.cache import cache_folder
from profinder.store.tables import Partition
from profinder.teaching.audit import Entry
from profinder.teaching.examples import Examples
from profinder.teaching.guidance import Guidance
from profinder.teaching.sampling import Sampler
from profinder.teaching.seeding import Seeding
from profinder.teaching.teacher import taught
from profinder.text.english.light import LIGHT
from profinder.text.parsed import Parsed
from profinder.trained.model import TrainedModel

log = logging.getLogger(__name__)

# Vocabularies and word vectors come from an even sample of this many characters (about 300,000
# clauses), which bounds both the memory that they take and the model's size.
SAMPLE_CHARACTERS = 14_000_000
_FEW_DOCUMENTS, _FEW_CLAUSES = 30, 1000
_UPDATE_CLAUSES = 8192
_OFTEN, _LEAST_USES = 0.005, 20  # Of all clauses.


class Features(NamedTuple):
    """`shards` has a batch for each of this rank's partitions of the `clean` corpus."""

    featuriser: Featuriser
    seeding: Seeding | None
    shards: Shards
    clean: Parsed
    dirt: Exclusions


@dataclass(frozen=True)
class TrainOptions:
    """A back end that can't run here, or a missing file, fails at once, and not after minutes of parsing."""

    settings: Settings
    seed: int
    device: torch.device
    guidance: Guidance | None = None
    earlier: TrainedModel | None = None

    def __post_init__(self) -> None:
        get_backend(self.settings.model.backend, self.device)
        self._classes  # noqa: B018

    @property
    def clauses(self) -> ClauseSettings:
        return self.earlier.featuriser.settings if self.earlier else self.settings.clauses

    @cached_property
    def _classes(self) -> VerbClasses | None:
        return VerbClasses.load(path) if (path := self.settings.verb_classes.path) else None

    def features(self, parsed: Parsed) -> Features:
        if not parsed.lengths.any():
            raise ProFinderError(NO_CLAUSES)
        cleaning = self.earlier.cleaning if self.earlier else self.settings.cleaning
        dirt = ranks.from_leader(lambda: Exclusions.of(parsed.corpus, cleaning))
        clean = dirt.removed(
            parsed, but=Examples(self.guidance, parsed.corpus).documents if self.guidance else ()
        )
        featuriser, seeding = ranks.from_leader(lambda: self._fit_features(clean, dirt.repeats))
        _check_size(parsed)

        def encoded(partition: Partition) -> ClauseBatch:
            partition, batch = featuriser.encode(partition, self.device, to_learn=True)
            return seeding.annotate(partition, batch) if seeding else batch

        shards = Shards(map(encoded, clean.partitions), self.device, cache_folder() / "scratch")
        return Features(featuriser, seeding, shards, clean, dirt)

    def _fit_features(self, parsed: Parsed, repeats: Repeats) -> tuple[Featuriser, Seeding | None]:
        if self.earlier:
            return self.earlier.featuriser, None
        guidance = self.guidance if self.guidance and self.guidance.frames else None
        sample = parsed.sample(SAMPLE_CHARACTERS, Sampler(guidance, parsed.corpus) if guidance else None)
        if sample.clauses.is_empty():
            raise ProFinderError(f"{NO_CLAUSES} Copies, repeated sentences and other languages don't count.")
        featuriser = Featuriser.fit(sample, self.settings, self.device, self.seed, repeats)
        if not featuriser.first_slots:
            raise ProFinderError(NO_CLAUSES)
        featuriser = featuriser.with_verb_classes(self._classes) if self._classes else featuriser
        return featuriser, Seeding(guidance, featuriser, parsed.corpus, sample) if guidance else None

    def learn(
        self,
        features: Features,
        checkpoint: Checkpoint | None = None,
        on_step: Callable[[Step], None] = lambda step: None,
    ) -> tuple[TrainedModel, float]:
        """The model, and its log-likelihood per clause."""
        (featuriser, seeding, shards, *_), settings = features, self.settings
        if self.earlier:
            trained = self.earlier.to(self.device)
            total = em.expect_all(trained.model, shards, settings.model.backend)
            return trained, float(total.log_likelihood / total.counts.switch.sum())
        emissions = featuriser.emissions(settings.emissions, settings.verb_classes.strength)
        guide = seeding.guide if seeding else None
        trainer = Trainer(emissions, settings.model, settings.learning, self.seed, self.device, guide)
        with progress("Learning", trainer.n_passes) as advance:
            trainer = replace(trainer, on_pass=lambda: advance(1))
            learned = trainer.fit(shards, checkpoint=checkpoint, on_step=on_step)
        counts = learned.counts.map(torch.Tensor.cpu)
        history = tuple(learned.history)
        trained = TrainedModel(
            featuriser, learned.model, counts, learned.scripts, history, {}, self._parameters()
        )
        _check_background(trained)
        return seeding.named(trained) if seeding else trained, learned.log_likelihood

    def taught(self, trained: TrainedModel, features: Features) -> tuple[TrainedModel, list[Entry]]:
        if not self.guidance:
            return trained, []
        backend, is_earlier = self.settings.model.backend, self.earlier is not None
        return taught(trained, self.guidance, features.clean, features.shards, backend, is_earlier=is_earlier)

    def checkpoint(self, folder: Path, parsed: Parsed, features: Features) -> Checkpoint:
        parameters = self._parameters()
        settings = parameters["settings"]
        if "verb_classes.path" in settings:  # A resumed run spells the same path another way.
            settings["verb_classes.path"] = features.featuriser.verb_classes
        for key, released in Settings.added().items():  # So that a checkpoint of format 1 has the same hash.
            if settings[key] == released:
                del settings[key]
        return Checkpoint(
            folder, hashlib.sha256(repr(parameters).encode() + parsed.corpus.digests).hexdigest()
        )

    def _parameters(self) -> dict[str, Any]:
        """The estimator's arguments, with every default spelled out. The back end belongs to the machine."""
        unused = ("model.backend", *["verb_classes."] * (not self.settings.verb_classes.path))
        dotted = {key: value for key, value in self.settings.dotted().items() if not key.startswith(unused)}
        seeds = self.guidance.as_dict() if self.guidance and self.guidance.frames else None
        return {
            "n_frames": dotted.pop("model.n_frames"),
            "seed": self.seed,
            "guidance": seeds,
            "settings": dotted,
        }


@reproducible()
def update(trained: TrainedModel, batches: Iterable[ClauseBatch], settings: Settings) -> TrainedModel:
    """One pass of stepwise EM over new documents. The vocabularies and the numbers of states stay.

    The step size is what stepwise EM would have reached, had all the earlier clauses come in
    batches like this one.
    """
    model, counts = trained.model, trained.counts.map(lambda table: table.to(trained.model.device))
    for batch in (part for whole in batches for part in whole.split(_UPDATE_CLAUSES) if part.n_clauses):
        seen = float(counts.switch.sum())
        found = em.expect_all(model, [batch.to(model.device)], settings.model.backend).counts
        rate = em.step_size(max(seen / batch.n_clauses - 1, 0), settings.learning.step_decay)
        counts = em.step_towards(counts, found, rate=rate).map(
            lambda c, by=1 + batch.n_clauses / seen: c * by
        )
        model = model.maximise(counts)
    return replace(trained, model=model, counts=counts.map(torch.Tensor.cpu))


def _check_background(trained: TrainedModel) -> None:
    counts, k = trained.counts.emissions[EVENT_HEAD], trained.model.layout.n_content_events
    held, often = counts[:, k:].sum(1), max(_OFTEN * float(counts.sum()), _LEAST_USES)
    is_lost = (held >= often) & (held > counts[:, :k].sum(1))
    heads = [
        trained.featuriser.vocabularies[EVENT_HEAD][at]
        for at in held.argsort(descending=True)
        if at and is_lost[at]
    ]
    if ranks.rank() == 0:
        warn_about(
            [head for head in heads if head not in LIGHT],
            "frequent verbs are in the background, and so in no table (an edit can bring one out)",
        )


def _check_size(parsed: Parsed) -> None:
    if ranks.rank():
        return
    parsed.warn()
    n_documents, n_clauses = len(parsed.lengths), int(parsed.lengths.sum())
    log.info("%s clauses in %s documents", f"{n_clauses:,}", f"{n_documents:,}")
    if (parsed.lengths > 0).sum() < _FEW_DOCUMENTS or n_clauses < _FEW_CLAUSES:
        advice = " If that file holds many documents, set data.split=paragraphs or lines." * (
            n_documents == 1
        )
        warnings.warn(
            f"The corpus is tiny ({n_documents:,} documents, {n_clauses:,} clauses), so its frames"
            f" will be rough. They get reliable from a few hundred documents.{advice}",
            ProFinderWarning,
            stacklevel=2,
        )
