"""The `ProFinder` class."""

import math
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any, Self

import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from spacy.tokens import Doc

from profinder import data_frames, pipeline
from profinder.cleaning.cleaner import Exclusions
from profinder.columns.storage import load_columns
from profinder.columns.words import marked_words
from profinder.errors import ProFinderError, ProFinderWarning, warn_about
from profinder.extractions import rows, templates
from profinder.filling.filler import Filler
from profinder.filling.job import fill
from profinder.filling.plan import Plan
from profinder.language_model.teacher import Teacher
from profinder.linking.links import Links
from profinder.linking.records import records_of
from profinder.model.batch import ClauseBatch
from profinder.model.device import resolve_device
from profinder.model.inference import log_likelihood
from profinder.readers.codebook import SUFFIXES, read_codebook
from profinder.readers.document import Document
from profinder.readers.parsed import from_doc
from profinder.readers.table import INCIDENT_ID
from profinder.report.html import Report
from profinder.report.review import Review
from profinder.settings.jobs import AuditSettings, NameSettings, OutputSettings, TrainConfig
from profinder.settings.model import ReaderSettings, Settings
from profinder.store.corpus import Partitions
from profinder.store.tables import DOCUMENTS, Partition
from profinder.table.table import Row, Table
from profinder.teaching.guidance import Guidance
from profinder.teaching.relabelling import Edits, edited
from profinder.teaching.usage import Entry
from profinder.text.parsed import Parsed
from profinder.text.parsing import Parser
from profinder.trained.description import Frame
from profinder.trained.model import TrainedModel
from profinder.trained.naming import Namer
from profinder.training import TrainOptions, update

Texts = Iterable[str | Doc] | Mapping[Any, str | Doc]


class ProFinder(BaseEstimator):
    """Finds frames, their events and their slots in unlabelled English text.

    Texts are any iterable of strings or of parsed spaCy `Doc`s. A document's id is its position, or
    its key in a mapping, or its label in a pandas Series.

    Args:
        n_frames: How many frames (kinds) to find. None goes by the words, and "auto" by likelihood.
        seed: The same seed, texts, device and thread count give the same model.
        device: "auto", "cpu", "cuda" or "cuda:N".
        guidance: Named frames, seed words and labelled examples: a YAML file, or the same as a dict.
        settings: Any other setting, under its name on the command line, as in `{"model.stickiness": 0.8}`.
        n_jobs: Processes that parse. -1 is one for each core.
        warm_start: Whether `fit` corrects the model that it has by the guidance, and keeps its ids and names.

    Attributes:
        n_frames_: The number of frames found, without the background.
        history_: A row for each pass of EM.
        guidance_: After a guided `fit`, a row for each seed, rule and example, with whether it was used.
        left_out_: A row for each text that `fit` didn't learn from, with its original or its language.
        filling_: After `fill`, a data frame for each of that command's tables, such as "audit" and "totals".
    """

    def __init__(
        self,
        n_frames: int | str | None = None,
        *,
        seed: int = 0,
        device: str = "auto",
        guidance: str | os.PathLike[str] | Mapping[str, Any] | None = None,
        settings: Mapping[str, Any] | None = None,
        n_jobs: int = -1,
        warm_start: bool = False,
    ) -> None:
        self.n_frames = n_frames
        self.seed = seed
        self.device = device
        self.guidance = guidance
        self.settings = settings
        self.n_jobs = n_jobs
        self.warm_start = warm_start

    def fit(self, texts: Texts, y: None = None) -> Self:
        settings, guidance = self._settings(), Guidance.of(self.guidance)
        earlier = self._trained if self.warm_start and self.__sklearn_is_fitted__() else None
        if earlier and not guidance:
            raise ProFinderError("warm_start corrects a model by guidance. For more texts, use partial_fit.")
        options = TrainOptions(settings, int(self.seed), resolve_device(self.device), guidance, earlier)
        parser = Parser(options.clauses, self.n_jobs)
        parsed = pipeline.parse(_documents(texts), parser, shared=True, encoder=options.encoder)
        fit = pipeline.train(parsed, options)
        backend = settings.model.backend
        assigned = Partitions(pipeline.assign(fit.trained, parsed.partitions, backend, fit.batches))
        self._trained: TrainedModel = pipeline.with_columns(fit.trained, parsed, assigned)
        self.guidance_ = pd.DataFrame(fit.usage, columns=Entry._fields)
        marks = fit.exclusions.marks
        marks = marks.with_columns(parsed.corpus.index["doc_id"].gather(marks["document"]))
        self.left_out_ = marks.select("doc_id", "duplicate_of", "language").to_pandas()
        return self

    def partial_fit(self, texts: Texts, y: None = None) -> Self:
        """Learn from more texts by stepwise EM. The first call is `fit`, and fixes the vocabulary."""
        if not self.__sklearn_is_fitted__():
            return self.fit(texts)
        settings, parsed, known = self._settings(), self._parsed(texts), self._trained.featuriser.repeats
        clean = Exclusions.find(parsed.corpus, settings.cleaning).remove_from(parsed)
        self._trained = update(
            self._trained, self._batches(map(known.without_repeats, clean.partitions)), settings
        )
        return self

    def transform(self, texts: Texts, *, background: bool = False) -> pd.DataFrame:
        """A row for each argument, with its frame, event and slot. `background` keeps generic clauses too."""
        labels = self._fitted().labels
        found = (
            rows.extractions(partition, labels, background=background) for partition in self._assigned(texts)
        )
        return data_frames.joined(found, rows.EXTRACTION_COLUMNS)

    def fit_transform(self, texts: Texts, y: None = None) -> pd.DataFrame:
        kept = list(texts) if isinstance(texts, Iterator) else texts
        return self.fit(kept).transform(kept)

    def templates(self, texts: Texts, *, frame: str | None = None) -> pd.DataFrame:
        """A row for each frame in each document, with slots as columns. `frame` keeps one, by id or name."""
        chosen = self._frames(frame)
        found = (templates.templates(partition, chosen) for partition in self._assigned(texts))
        return data_frames.joined(found, templates.columns_of(chosen))

    def incidents(self, texts: Texts, frame: str | None = None, *, unasserted: bool = False) -> pd.DataFrame:
        """The table, or with `frame` that frame's rows and columns. `unasserted` keeps what didn't happen."""
        wanted, (table, found, links) = (
            {chosen.id for chosen in self._frames(frame)},
            self._linked(texts, unasserted),
        )
        kept = [
            [*row.values, links.ids.get(row.incident[:2])]
            for row in found
            if row.incident.is_relevant and (frame is None or wanted & row.incident.frames)
        ]
        shown = [*table.shown(min(wanted) if frame else None).header, INCIDENT_ID]
        return pd.DataFrame(kept, columns=[*table.header, INCIDENT_ID])[shown]

    def distinct_incidents(self, texts: Texts) -> pd.DataFrame:
        """A row for each `incident_id`, with its reports' cells reconciled."""
        table, _, links = self._linked(texts, unasserted=False)
        return data_frames.distinct(table.shown(), links)

    def fill(
        self,
        data_frame: pd.DataFrame,
        columns: str | os.PathLike[str] | Sequence[str] | Mapping[str, Any] | None = None,
        text_column: str | None = None,
        *,
        reader: str | None = ReaderSettings.name,
        reader_url: str | None = None,
        max_texts: int = ReaderSettings.max_texts,
        audit_rows: int = AuditSettings.rows,
        corrections: str | os.PathLike[str] | None = None,
    ) -> pd.DataFrame:
        """A copy with the open cells of `columns` filled in, as their questions and their typed cells show.

        `columns` are titles, or a codebook as a dict or a file. The model keeps what it learns, so later
        tables need no typed rows. An unfitted one is fitted first. With no encoder, no `reader` runs here.
        One that follows instructions, here or at `reader_url`, reads up to `max_texts` texts.
        `corrections` is the file that a report downloads.
        """
        is_file = isinstance(columns, os.PathLike) or str(columns).lower().endswith(SUFFIXES)
        codebook = read_codebook(columns) if is_file or isinstance(columns, Mapping) else {}  # type: ignore[arg-type]
        given = codebook or ([columns] if isinstance(columns, str) else () if columns is None else columns)
        names, is_fitted, settings = list(map(str, given)), self.__sklearn_is_fitted__(), self._settings()  # type: ignore[arg-type]
        saved = load_columns(self._trained.columns) if is_fitted else {}
        sheet = data_frames.sheet(data_frame, names or list(saved), text_column)
        readers = ReaderSettings(
            reader if settings.encoder.name or reader_url else None, url=reader_url, max_texts=max_texts
        )
        plan = Plan.of(
            sheet,
            names,
            codebook,
            saved,
            has_reader=bool(readers.name),
            corrections=corrections,
            audit_rows=AuditSettings(audit_rows).rows,
            seed=int(self.seed),
        )
        if teacher := Teacher.of(readers, resolve_device(self.device)):
            teacher.announce(len(sheet.rows))
        clauses = self._trained.featuriser.settings if is_fitted else settings.clauses
        device = self._trained.model.device if is_fitted else resolve_device(self.device)
        parsed = pipeline.parse(
            sheet.documents,
            Parser(clauses, self.n_jobs),
            encoder=((self._trained.featuriser if is_fitted else settings).encoder, device),
            words=marked_words if plan.needs_words else None,
        )
        if not is_fitted:
            self._trained = pipeline.frames_to_fill(parsed, settings, int(self.seed), device)
        assigned = Partitions(pipeline.assign(self._trained, parsed.partitions, self._backend()))
        trained = pipeline.with_roles(self._trained, parsed, assigned) if plan.needs_roles else self._trained
        result = fill(Filler(trained, readers), sheet, plan, assigned)
        doubted = [f"{one.column} ({one.doubt})" for one in result.estimates if one.doubt]
        warn_about(doubted, "columns are not to be trusted")
        self._trained, self._totals = result.table.trained, result.totals
        self.filling_ = {
            name: pd.DataFrame(table, columns=list(header)) for name, (header, table) in result.tables.items()
        } | data_frames.linked(result)
        return data_frames.filled(data_frame, sheet, result)

    def totals(self, by: str | None = None, *, distinct: bool = False) -> pd.DataFrame:
        """The totals of the last `fill`, with their 95% intervals and what those leave out.

        Args:
            by: A column to group the rows by, or "year".
            distinct: Whether an incident with several reports counts once.
        """
        if not hasattr(self, "_totals"):
            raise ProFinderError("There are no totals yet. Call fill first.")
        return data_frames.totals(self._totals, None if by is None else str(by), distinct=distinct)

    def edit(self, edits: Edits) -> Self:
        """Apply a list such as `[{"merge": ["F1", "F3"]}]`, or a YAML file of one; or "undo" the last."""
        self._trained, _ = edited(self._fitted(), edits)
        return self

    def frames(self) -> pd.DataFrame:
        """A row for each frame, largest first, with its share of the training clauses."""
        found = sorted(self._frames(), key=lambda f: -f.share)
        return pd.DataFrame(
            {
                "frame": f.id,
                "name": f.name,
                "share": f.share,
                "words": list(f.words),
                "events": {event.id: event.name for event in f.events},
                "slots": {slot.id: slot.name for slot in f.slots},
                "script": list(f.script),
            }
            for f in found
        )

    def slots(self) -> pd.DataFrame:
        """A row for each slot, with its entity types, distinctive words and caseframes."""
        return pd.DataFrame(
            {
                "frame": frame.id,
                "slot": slot.id,
                "name": slot.name,
                "count": slot.count,
                **{field: list(getattr(slot, field)) for field in ("types", "words", "caseframes")},
            }
            for frame in self._frames()
            for slot in frame.slots
        )

    def kinds(self) -> pd.DataFrame:
        """A row for each kind of document, largest first, with the frames that it has."""
        found = [(k.id, k.name, k.share, list(k.words), dict(k.frames)) for k in self._fitted().kinds]
        return pd.DataFrame(found, columns=["kind", "name", "share", "words", "frames"])

    def predict(self, texts: Texts) -> list[str | None]:
        """Each text's kind. A model of format 1 has none."""
        return [kind for partition in self._assigned(texts) for kind in partition.documents["kind"]]

    def score(self, texts: Texts, y: None = None) -> float:
        """The mean log-likelihood of a clause, to compare models of one corpus with the same emissions."""
        trained, total, n_clauses = self._fitted(), 0.0, 0
        for batch in self._batches(
            map(trained.featuriser.repeats.without_boilerplate, self._parsed(texts).partitions)
        ):
            total += float(
                log_likelihood(trained.model, batch.to(trained.model.device), self._backend()).sum()
            )
            n_clauses += batch.n_clauses
        if not n_clauses:
            raise ProFinderError("These texts have no clauses to score.")
        return total / n_clauses

    def rename(self, names: Mapping[str, str | None]) -> Self:
        """Name frames, events, slots, kinds or columns by id, as in `{"F3": "Fire"}`. None undoes a name."""
        if not hasattr(names, "items"):
            raise ProFinderError(f'Give names by id, as in {{"F3": "Fire"}}; got {names!r:.80}.')
        self._trained = self._fitted().renamed(names)
        return self

    def suggest_names(
        self,
        texts: Texts,
        *,
        framenet: str | os.PathLike[str] | None = None,
        semframe: str | os.PathLike[str] | None = None,
        min_share: float = NameSettings.min_share,
    ) -> Self:
        """Name events and slots by the vote of their members, where at least `min_share` of them agree.

        Args:
            framenet: The tagger that `profinder framenet` wrote. It tags `texts`.
            semframe: The classes that `profinder semframe` wrote. They name the events that are left.
        """
        if framenet is None and semframe is None:
            raise ProFinderError("Give a tagger as framenet=, verb classes as semframe=, or both.")
        tagger, classes = (None if path is None else os.fspath(path) for path in (framenet, semframe))
        namer = Namer(NameSettings(tagger, classes, min_share), self._fitted().model.device)
        self._trained = pipeline.name(self._fitted(), self._assigned(texts), namer)
        return self

    def report(self, texts: Texts, path: str | os.PathLike[str]) -> None:
        """Write the HTML report on these texts."""
        trained, parsed = self._fitted(), self._parsed(texts)
        partitions = parsed.partitions or [Partition(DOCUMENTS.to_frame())]
        assigned = Partitions(pipeline.assign(trained, partitions, self._backend()))
        table = Table.of(pipeline.with_columns(trained, parsed, assigned) if parsed.partitions else trained)
        report, records = Report(table, parsed.corpus, OutputSettings(), Review(seed=int(self.seed))), []
        for partition in assigned:
            report.add(partition, found := table.rows(partition))
            records += [records_of(table, partition, found)] if found else []
        report.write(Path(path), "these texts", Links(records))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to the folder `path`."""
        self._fitted().save(Path(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, device: str = "auto") -> Self:
        trained = TrainedModel.load(Path(path))
        loaded = cls(**trained.parameters, device=device)
        loaded._trained = trained.to(resolve_device(device))
        return loaded

    @property
    def n_frames_(self) -> int:
        return len(self._frames())

    @property
    def history_(self) -> pd.DataFrame:
        return pd.DataFrame(self._fitted().history)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_trained")

    def _fitted(self) -> TrainedModel:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("This ProFinder has no model yet. Call fit, or use ProFinder.load.")
        return self._trained

    def _settings(self) -> Settings:
        TrainConfig(seed=self.seed, n_jobs=self.n_jobs)  # Checks them.
        if not isinstance(self.settings, Mapping | None):
            raise ProFinderError(
                f'settings must be a dict, such as {{"model.stickiness": 0.8}}; got {self.settings!r:.80}.'
            )
        if not isinstance(self.n_frames, Real | str | None):
            raise ProFinderError("The first argument is the number of frames. Give the texts to fit.")
        given = {} if self.n_frames is None else {"model.n_frames": self.n_frames}
        values = {**(self.settings or {}), **given}
        # Searches over parameters hand out NumPy's scalars, which JSON won't take.
        return Settings.from_dotted({key: v.item() if hasattr(v, "item") else v for key, v in values.items()})

    def _backend(self) -> str:
        return self._settings().model.backend

    def _frames(self, wanted: str | None = None) -> list[Frame]:
        frames = self._fitted().content_frames
        if wanted is None:
            return frames
        if not (chosen := [f for f in frames if f.id in self._fitted().find(wanted) or f.name == wanted]):
            listed = ", ".join(f.id for f in frames)
            raise ProFinderError(f"The model has no frame {wanted!r}. Its frames are {listed}.")
        return chosen

    def _linked(self, texts: Texts, unasserted: bool) -> tuple[Table, list[Row], Links]:
        parsed = self._parsed(texts)
        assigned = Partitions(pipeline.assign(self._fitted(), parsed.partitions, self._backend()))
        trained = pipeline.with_columns(self._fitted(), parsed, assigned) if assigned else self._fitted()
        table, found, records = Table.of(trained, unasserted=unasserted), list[Row](), []
        for partition in assigned:
            found += (its_rows := table.rows(partition))
            records.append(records_of(table, partition, its_rows))
        return table, found, Links(records)

    def _parsed(self, texts: Texts) -> Parsed:
        featuriser, device = self._fitted().featuriser, self._fitted().model.device
        parser = Parser(featuriser.settings, self.n_jobs)
        parsed = pipeline.parse(_documents(texts), parser, encoder=(featuriser.encoder, device))
        if not len(parsed.lengths):
            warnings.warn(
                "No texts were given. A generator can be read only once.", ProFinderWarning, stacklevel=3
            )
        parsed.warn_if_unread()
        return parsed

    def _batches(self, partitions: Iterable[Partition]) -> Iterator[ClauseBatch]:
        featuriser, device = self._fitted().featuriser, self._fitted().model.device
        return (featuriser.encode(partition, device).batch for partition in partitions)

    def _assigned(self, texts: Texts) -> Iterator[Partition]:
        return pipeline.assign(self._fitted(), self._parsed(texts).partitions, self._backend())


def _is_iterable(value: object) -> bool:
    return isinstance(value, Iterable) or hasattr(value, "__getitem__")


def _documents(texts: Texts) -> Iterator[Document]:
    if isinstance(texts, str | bytes | Doc | os.PathLike | pd.DataFrame) or not _is_iterable(texts):
        raise ProFinderError(
            f"Expected many texts, as a list or one column of a table; got a {type(texts).__name__}."
        )
    for key, text in texts.items() if isinstance(texts, Mapping | pd.Series) else enumerate(texts):
        if isinstance(text, Doc):
            yield from_doc(text, str(key))
        elif isinstance(text, str):
            yield Document(str(key), text)
        elif text is None or text is pd.NA or (isinstance(text, float) and math.isnan(text)):
            yield Document(str(key), "")
        else:
            raise ProFinderError(f"Text {key} is a {type(text).__name__}, not a string or a spaCy Doc.")
