"""From documents to a trained model: the steps that the class and the commands share."""

import hashlib
import logging
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

import torch

from profinder.features.featuriser import Featuriser
from profinder.text.parsing import Chunk, ParsedCorpus
from profinder.readers.document import Document
from profinder.readers.files import warn_about
from profinder.features.verb_classes import VerbClasses
from profinder.teaching.seeding import Resolved
from profinder.teaching.guidance import Guidance
from profinder.learning import em, ranks
from profinder.learning.checkpoint import Checkpoint, Step
from profinder.learning.shards import Shards
from profinder.learning.trainer import Trainer
from profinder.model.backends import get_backend
from profinder.model.batch import ClauseBatch
from profinder.model.device import reproducible
from profinder.extraction.trained import Trained
from profinder.settings import Settings
from profinder.errors import NO_CLAUSES, ProFinderError, ProFinderWarning
from profinder.store.files import cache_folder
from profinder.progress import progress

log = logging.getLogger(__name__)

# Vocabularies and word vectors come from an even sample of this many characters (about 300,000
# clauses), which bounds both the memory that they take and the model's size.
SAMPLE_CHARACTERS = 14_000_000
_FEW_DOCUMENTS, _FEW_CLAUSES = 30, 1000
_UPDATE_CLAUSES = 8192


class Induced(NamedTuple):
    """`corpus` holds this rank's documents, `log_likelihood` is per clause, and `seconds` is by stage."""

    trained: Trained
    corpus: ParsedCorpus
    log_likelihood: float
    seconds: dict[str, float]


class Induction:
    """A corpus parsed and turned into tensors, to learn from with any number of seeds. Close it after."""

    def __init__(
        self,
        documents: Sequence[Document],
        settings: Settings,
        *,
        device: torch.device,
        n_jobs: int = -1,
        guidance: Guidance | None = None,
    ) -> None:
        self._documents, self._settings, self._device, self._guidance = documents, settings, device, guidance
        # A back end that can't run here, or a missing file, fails before minutes of parsing.
        get_backend(settings.model.backend, device)
        classes = VerbClasses.load(settings.verb_classes.path) if settings.verb_classes.path else None
        started = time.perf_counter()
        self._corpus = ParsedCorpus(ranks.my_share(documents), settings.clauses.pipeline, n_jobs=n_jobs)
        ranks.gather(None)  # The sample below reads what the other ranks have parsed.
        parsed = time.perf_counter()

        sample = _sample(documents, self._corpus, settings, n_jobs)
        self.featuriser = ranks.from_leader(
            lambda: Featuriser.fit(sample, settings.clauses, settings.emissions, settings.encoder, device)
        )
        if not self.featuriser.first_slots:
            raise ProFinderError(NO_CLAUSES)
        if classes:
            self.featuriser = self.featuriser.with_verb_classes(classes)
        self._guided = Resolved(guidance, self.featuriser, documents, sample) if guidance else None
        sample.clear()
        self.shards = Shards(self._batches(), device, cache_folder() / "scratch")
        lengths = [length for batch in self.shards for length in batch.lengths.tolist()]
        _check_size(documents, [length for own in ranks.gather(lengths) for length in own])
        self._seconds = {"parse": parsed - started, "features": time.perf_counter() - parsed}

    def _batches(self) -> Iterator[ClauseBatch]:
        for chunk in self._corpus:
            encoded = self.featuriser.encode(chunk, self._device)
            yield from (self._guided.annotate(chunk, encoded) if self._guided else encoded.batch).split()

    def learn(
        self,
        seed: int,
        *,
        checkpoints: Path | None = None,
        on_step: Callable[[Step], None] = lambda step: None,
    ) -> Induced:
        started, settings = time.perf_counter(), self._settings
        emissions, guide = (
            self.featuriser.emissions(settings.emissions, settings.verb_classes.strength),
            self._guided.guide if self._guided else None,
        )
        trainer = Trainer(emissions, settings.model, settings.learning, seed, self._device, guide)
        parameters = _parameters(settings, seed, self._guidance)
        fingerprint = _fingerprint(self._documents, parameters, self.featuriser)
        checkpoint = Checkpoint(checkpoints, fingerprint) if checkpoints else None
        with progress("Learning", trainer.n_passes * (ranks.rank() == 0)) as advance:
            trainer = replace(trainer, on_pass=lambda: advance(1))
            learned = trainer.fit(self.shards, checkpoint=checkpoint, on_step=on_step)
        counts = learned.counts.map(torch.Tensor.cpu)
        trained = Trained(self.featuriser, learned.model, counts, tuple(learned.history), {}, parameters)
        seconds = self._seconds | {"learn": time.perf_counter() - started}
        return Induced(
            self._guided.named(trained) if self._guided else trained,
            self._corpus,
            learned.log_likelihood,
            seconds,
        )

    def close(self) -> None:
        self.shards.close()


@reproducible()
def update(trained: Trained, chunks: Iterable[Chunk], settings: Settings) -> Trained:
    """One pass of stepwise EM over new documents. The vocabularies and the numbers of states stay.

    The step size is what stepwise EM would have reached, had all the earlier clauses come in
    batches like this one.
    """
    model, counts = trained.model, trained.counts.map(lambda table: table.to(trained.model.device))
    for chunk in chunks:
        for batch in trained.featuriser.encode(chunk, model.device).batch.split(_UPDATE_CLAUSES):
            if batch.n_clauses:
                seen = float(counts.switch.sum())
                found = em.expect_all(model, [batch.to(model.device)], settings.model.backend).counts
                rate = em.step_size(max(seen / batch.n_clauses - 1, 0), settings.learning.step_decay)
                counts = em.step_towards(counts, found, rate=rate).map(
                    (lambda c, by=1 + batch.n_clauses / seen: c * by)
                )
                model = model.maximise(counts)
    return replace(trained, model=model, counts=counts.map(torch.Tensor.cpu))


def _parameters(settings: Settings, seed: int, guidance: Guidance | None) -> dict[str, Any]:
    """The constructor's arguments, with every default spelled out. The back end belongs to the machine."""
    dotted = {
        f"{section.name}.{key}": value
        for section in fields(settings)
        for key, value in asdict(getattr(settings, section.name)).items()
        # Checkpoints hold a hash of these, and older ones know nothing of verb classes.
        if section.name != "verb_classes" or settings.verb_classes.path
    }
    del dotted["model.backend"]
    seeds = guidance.as_dict() if guidance and guidance.frames else None
    return {"n_frames": dotted.pop("model.n_frames"), "seed": seed, "guidance": seeds, "settings": dotted}


def _sample(
    documents: Sequence[Document], parsed: ParsedCorpus, settings: Settings, n_jobs: int
) -> list[Chunk]:
    stride = 1 + sum(len(document.text) for document in documents) // SAMPLE_CHARACTERS
    if stride == 1 and len(parsed.documents) == len(documents):
        return list(parsed)
    return list(ParsedCorpus(documents[::stride], settings.clauses.pipeline, n_jobs=n_jobs))


def _check_size(documents: Sequence[Document], lengths: Sequence[int]) -> None:
    if ranks.rank():
        return
    bare = [d.id for d, length in zip(documents, lengths, strict=True) if not length and d.text.strip()]
    warn_about(bare, "documents have no clause, and give no extractions")
    log.info("%s clauses in %s documents", f"{sum(lengths):,}", f"{len(documents):,}")
    if sum(map(bool, lengths)) < _FEW_DOCUMENTS or sum(lengths) < _FEW_CLAUSES:
        advice = " If that file holds many documents, set data.split=paragraphs or lines." * (
            len(documents) == 1
        )
        warnings.warn(
            f"The corpus is tiny ({len(documents):,} documents, {sum(lengths):,} clauses), so its frames"
            f" will be rough. They get reliable from a few hundred documents.{advice}",
            ProFinderWarning,
            stacklevel=2,
        )


def _fingerprint(documents: Sequence[Document], parameters: dict[str, Any], featuriser: Featuriser) -> str:
    if "verb_classes.path" in parameters["settings"]:  # A resumed run spells the same path another way.
        parameters = parameters | {
            "settings": parameters["settings"] | {"verb_classes.path": featuriser.verb_classes}
        }
    digest = hashlib.sha256(repr(parameters).encode())
    for document in documents:
        digest.update(hashlib.sha256(document.text.encode()).digest())
    return digest.hexdigest()
