"""From documents to a trained model: the steps that the class and the commands share."""

import hashlib
import logging
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

import torch

from profinder.clauses.featuriser import Featuriser
from profinder.clauses.parsing import Chunk, ParsedCorpus
from profinder.corpus.document import Document
from profinder.corpus.reading import warn_about
from profinder.guidance.resolved import Resolved
from profinder.guidance.spec import Guidance
from profinder.learning import em, ranks
from profinder.learning.checkpoint import Checkpoint, Step
from profinder.learning.shards import Shards
from profinder.learning.trainer import Trainer
from profinder.model.batch import ClauseBatch
from profinder.results.trained import Trained
from profinder.settings import Settings
from profinder.support.errors import NO_CLAUSES, ProFinderError, ProFinderWarning
from profinder.support.files import cache_folder
from profinder.support.progress import progress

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


def induce(
    documents: Sequence[Document],
    settings: Settings,
    *,
    seed: int,
    device: torch.device,
    n_jobs: int = -1,
    guidance: Guidance | None = None,
    checkpoints: Path | None = None,
    on_step: Callable[[Step], None] = lambda step: None,
) -> Induced:
    clock = [time.perf_counter()]
    corpus = ParsedCorpus(ranks.my_share(documents), settings.clauses.pipeline, n_jobs=n_jobs)
    ranks.gather(None)  # The sample below reads what the other ranks have parsed.
    clock.append(time.perf_counter())

    sample = _sample(documents, corpus, settings, n_jobs)
    featuriser = Featuriser.fit(sample, settings.clauses, settings.emissions, settings.encoder, device)
    featuriser = ranks.gather(featuriser if ranks.rank() == 0 else None)[0] or featuriser
    if not featuriser.first_slots:
        raise ProFinderError(NO_CLAUSES)
    guided = Resolved(guidance, featuriser, documents, sample) if guidance else None
    del sample
    emissions = featuriser.emissions(settings.emissions)
    trainer = Trainer(
        emissions, settings.model, settings.learning, seed, device, guided.guide if guided else None
    )

    def batches() -> Iterator[ClauseBatch]:
        for chunk in corpus:
            encoded = featuriser.encode(chunk, device)
            yield from (guided.annotate(chunk, encoded) if guided else encoded.batch).split()

    with closing(Shards(batches(), device, cache_folder() / "scratch")) as shards:
        _check_size(
            documents,
            [n for own in ranks.gather([b.lengths.tolist() for b in shards]) for part in own for n in part],
        )
        clock.append(time.perf_counter())
        checkpoint = (
            Checkpoint(checkpoints, _fingerprint(documents, settings, seed, guidance))
            if checkpoints
            else None
        )
        with progress("Learning", trainer.n_passes * (ranks.rank() == 0)) as advance:

            def report(step: Step) -> None:
                advance(1)
                on_step(step)

            learned = trainer.fit(shards, checkpoint=checkpoint, on_step=report)
        clock.append(time.perf_counter())

    trained = Trained(
        featuriser,
        learned.model,
        learned.counts.map(torch.Tensor.cpu),
        tuple(learned.history),
        {},
        _parameters(settings, seed, guidance),
    )
    if guided:
        trained = guided.named(trained)
    seconds = {name: clock[i + 1] - clock[i] for i, name in enumerate(("parse", "features", "learn"))}
    return Induced(trained, corpus, learned.log_likelihood, seconds)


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
            f"The corpus is tiny ({len(documents):,} documents, {sum(lengths):,} clauses), so its frames will be"
            f" rough. They get reliable from a few hundred documents.{advice}",
            ProFinderWarning,
            stacklevel=2,
        )


def _fingerprint(documents: Sequence[Document], *settings: object) -> str:
    digest = hashlib.sha256(repr(settings).encode())
    for document in documents:
        digest.update(hashlib.sha256(document.text.encode()).digest())
    return digest.hexdigest()
