"""The steps from a parsed corpus to a trained model, in the order in which the pipeline takes them."""

import logging
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import torch

from profinder.cleaning.cleaner import Exclusions
from profinder.cleaning.repeats import Repeats
from profinder.errors import NO_CLAUSES, ProFinderError, ProFinderWarning, warn_about
from profinder.features.featuriser import Featuriser
from profinder.features.verb_classes import VerbClasses
from profinder.learning import em
from profinder.learning.checkpoint import Checkpoint, Step
from profinder.learning.shards import Shards
from profinder.learning.trainer import Trainer
from profinder.learning.training_set import TrainingSet
from profinder.model.backends import get_backend
from profinder.model.batch import ClauseBatch
from profinder.model.device import reproducible
from profinder.model.emissions import EVENT_HEAD, KIND
from profinder.model.file import FORMAT_VERSION
from profinder.progress import progress
from profinder.settings.migration import fingerprint
from profinder.settings.model import ClauseSettings, CleaningSettings, EncoderSettings, Settings
from profinder.settings.section import Tree
from profinder.store.cache import cache_folder
from profinder.store.tables import Partition
from profinder.teaching.guidance import Guidance
from profinder.teaching.priors import SeedPriors
from profinder.teaching.sampling import Sampler
from profinder.text.english.light import LIGHT
from profinder.text.parsed import Parsed
from profinder.trained.model import TrainedModel

log = logging.getLogger(__name__)

# Vocabularies and word vectors come from an even sample of this many characters (about 300,000
# clauses), which bounds both the memory that they take and the model's size.
SAMPLE_CHARACTERS = 14_000_000
_TINY_DOCUMENTS, _TINY_CLAUSES = 30, 1000
_UPDATE_CLAUSES = 8192
_FREQUENT_SHARE, _FREQUENT_COUNT = 0.005, 20  # A frequent verb heads this share and number of the clauses.


@dataclass
class TrainOptions:
    """What to train, and where. With an `earlier` model, the guidance corrects that one.

    A back end that can't run here, or a missing file, fails at once, and not after minutes of parsing.
    `resumed_format` is that of the checkpoint to go on from, whose features must be made as they were then.
    """

    settings: Settings
    seed: int
    device: torch.device
    guidance: Guidance | None = None
    earlier: TrainedModel | None = None
    resumed_format: int = FORMAT_VERSION
    verb_classes: VerbClasses | None = field(init=False)

    def __post_init__(self) -> None:
        get_backend(self.settings.model.backend, self.device)
        self.verb_classes = VerbClasses.load(path) if (path := self.settings.verb_classes.path) else None

    @property
    def clauses(self) -> ClauseSettings:
        return self.earlier.featuriser.settings if self.earlier else self.settings.clauses

    @property
    def encoder(self) -> tuple[EncoderSettings, torch.device]:
        return self.earlier.featuriser.encoder if self.earlier else self.settings.encoder, self.device

    @property
    def cleaning(self) -> CleaningSettings:
        return self.earlier.settings.cleaning if self.earlier else self.settings.cleaning

    def parameters(self) -> dict[str, Any]:
        """The estimator's arguments, with every default spelled out. The back end belongs to the machine."""
        unused = ("model.backend",) if self.verb_classes else ("model.backend", "verb_classes.")
        dotted = {key: value for key, value in self.settings.dotted().items() if not key.startswith(unused)}
        return {
            "n_frames": dotted.pop("model.n_frames"),
            "seed": self.seed,
            "guidance": self.guidance.as_dict() if self.guidance else None,
            "settings": dotted,
        }


class Features(NamedTuple):
    """A corpus that is ready to learn from. `shards` has a batch for each partition of `clean`."""

    featuriser: Featuriser
    seeds: SeedPriors | None
    shards: Shards
    clean: Parsed
    exclusions: Exclusions


def fit_featuriser(
    clean: Parsed, repeats: Repeats, options: TrainOptions
) -> tuple[Featuriser, SeedPriors | None]:
    """The vocabularies and vectors of a sample of the corpus, and the guidance's seeds in their terms."""
    if options.earlier:
        return options.earlier.featuriser, None
    guidance = options.guidance if options.guidance and options.guidance.frames else None
    sample = clean.sample(SAMPLE_CHARACTERS, Sampler(guidance) if guidance else None)
    if sample.clauses.is_empty():
        raise ProFinderError(f"{NO_CLAUSES} Copies, repeated sentences and other languages don't count.")
    featuriser = Featuriser.fit(
        sample,
        options.settings,
        options.device,
        options.seed,
        repeats,
        n_named=len(guidance.frames) if guidance else 0,
        favours_opening=options.resumed_format > 2,
    )
    if not featuriser.first_slots:
        raise ProFinderError(NO_CLAUSES)
    if options.verb_classes:
        featuriser = featuriser.with_verb_classes(options.verb_classes)
    return featuriser, SeedPriors(guidance, featuriser, sample) if guidance else None


def warn_if_tiny(parsed: Parsed) -> None:
    n_documents, n_clauses = len(parsed.lengths), int(parsed.lengths.sum())
    log.info("%s clauses in %s documents", f"{n_clauses:,}", f"{n_documents:,}")
    if (parsed.lengths > 0).sum() < _TINY_DOCUMENTS or n_clauses < _TINY_CLAUSES:
        advice = " If that file holds many documents, set data.split=paragraphs or lines."
        warnings.warn(
            f"The corpus is tiny ({n_documents:,} documents, {n_clauses:,} clauses), so its frames will be"
            f" rough. They get reliable from a few hundred documents.{advice if n_documents == 1 else ''}",
            ProFinderWarning,
            stacklevel=2,
        )


def encode(clean: Parsed, featuriser: Featuriser, seeds: SeedPriors | None, options: TrainOptions) -> Shards:
    """A batch of tensors for each partition."""

    def batch(partition: Partition) -> ClauseBatch:
        encoded = featuriser.encode(partition, options.device, to_learn=True)
        return seeds.annotate(*encoded) if seeds else encoded.batch

    return Shards(map(batch, clean.partitions), options.device, cache_folder() / "scratch")


def checkpoint(folder: Path, config: Tree, features: Features, options: TrainOptions) -> Checkpoint:
    """The checkpoint in `folder`, which only a job with the same corpus and `config` may continue."""
    seeds, texts = options.parameters()["guidance"], features.clean.corpus.digests
    of_run = fingerprint(config, seeds, features.featuriser.verb_classes, texts)
    if features.exclusions.has_lookalikes:  # Release 0.1 took those for duplicates.
        return Checkpoint(folder, f"{of_run} with lookalikes", of_run, options.resumed_format)
    return Checkpoint(folder, of_run, None, options.resumed_format)


def learn(
    features: Features,
    options: TrainOptions,
    checkpoint: Checkpoint | None = None,
    on_step: Callable[[Step], None] = lambda step: None,
) -> tuple[TrainedModel, float]:
    """The model, and its log-likelihood per clause."""
    (featuriser, seeds, shards, *_), settings = features, options.settings
    if options.earlier:
        trained = options.earlier.to(options.device)
        total = TrainingSet(shards).expect(trained.model, settings.model.backend)
        return trained, float(total.log_likelihood / total.counts.switch.sum())
    emissions = featuriser.emissions(settings.emissions, settings.verb_classes.strength)
    guide = seeds.guide if seeds else None
    trainer = Trainer(emissions, settings.model, settings.learning, options.seed, options.device, guide)
    with progress("Learning", trainer.n_passes) as advance:
        trainer = replace(trainer, on_pass=lambda: advance(1))
        learned = trainer.fit(shards, checkpoint=checkpoint, on_step=on_step)
    counts, history = learned.counts.map(torch.Tensor.cpu), tuple(learned.history)
    # An earlier release's checkpoint may have frames that neither began as the kinds nor emit them.
    kinds, first, emitted = featuriser.kinds, guide.n_frames if guide else 0, learned.model.tables.emissions
    if (
        kinds
        and trainer.scenarios
        and KIND in emitted
        and learned.model.layout.n_frames == first + len(kinds)
    ):
        featuriser = replace(featuriser, kinds=replace(kinds, first_frame=first))
    trained = TrainedModel(featuriser, learned.model, counts, learned.scripts, history, options.parameters())
    warn_of_background_verbs(trained)
    return trained.renamed(seeds.names(trained)) if seeds else trained, learned.log_likelihood


def warn_of_background_verbs(trained: TrainedModel) -> None:
    counts, n_content = trained.counts.emissions[EVENT_HEAD], trained.model.layout.n_content_events
    in_content, in_background = counts[:, :n_content].sum(1), counts[:, n_content:].sum(1)
    frequent = max(_FREQUENT_SHARE * float(counts.sum()), _FREQUENT_COUNT)
    is_lost = (in_background >= frequent) & (in_background > in_content)
    vocabulary = trained.featuriser.vocabularies[EVENT_HEAD]
    heads = [vocabulary[at] for at in in_background.argsort(descending=True) if at and is_lost[at]]
    warn_about(
        [head for head in heads if head not in LIGHT],
        "frequent verbs are in the background, and so in no table (an edit can bring one out)",
    )


@reproducible()
def update(trained: TrainedModel, batches: Iterable[ClauseBatch], settings: Settings) -> TrainedModel:
    """The model after a pass of stepwise EM over new documents, with the same vocabularies and states.

    The step size is what stepwise EM would have reached, had all the earlier clauses come in
    batches like this one.
    """
    model, counts = trained.model, trained.counts.map(lambda table: table.to(trained.model.device))
    for batch in (part for whole in batches for part in whole.split(_UPDATE_CLAUSES) if part.n_clauses):
        seen = float(counts.switch.sum())
        found = TrainingSet([batch.to(model.device)]).expect(model, settings.model.backend).counts
        rate = em.step_size(max(seen / batch.n_clauses - 1, 0))
        growth = 1 + batch.n_clauses / seen
        counts = em.step_towards(counts, found, rate=rate).map(lambda table, by=growth: table * by)
        model = model.maximise(counts)
    return replace(trained, model=model, counts=counts.map(torch.Tensor.cpu))
