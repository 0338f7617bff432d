"""The stages of `profinder fill`, from a checked plan to the run's folder."""

import logging
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import polars as pl
import torch

from profinder import __version__, pipeline
from profinder.cli.job import Job
from profinder.cli.next_fill import next_fill
from profinder.columns.words import marked_words
from profinder.errors import ProFinderError, ProFinderWarning
from profinder.features.encoder import pinned
from profinder.filling.duration import seconds_to_fill
from profinder.filling.filler import Filler
from profinder.filling.job import fill
from profinder.filling.plan import Plan
from profinder.language_model.teacher import Teacher
from profinder.linking.earlier import Earlier
from profinder.model.device import resolve_device
from profinder.progress import Stopwatch, in_words
from profinder.readers.document import Document
from profinder.readers.sheet import Sheet
from profinder.readers.table import GUESSES
from profinder.review.record import Record
from profinder.settings.jobs import FillConfig
from profinder.settings.model import ReaderSettings, Settings
from profinder.store.cache import Cache
from profinder.store.corpus import Partitions
from profinder.store.files import write_json
from profinder.text.parsed import Parsed
from profinder.text.parser import pipeline_identity
from profinder.text.parsing import Parser, rules_digest
from profinder.trained.model import TrainedModel
from profinder.writers.fill_summary import summary
from profinder.writers.filled import FILES, write_filled, write_table
from profinder.writers.user_workbook import UserWorkbook
from profinder.writers.workbook import MOST_CHARACTERS

log = logging.getLogger(__name__)
_LONG = 120  # In seconds.


def run(
    job: Job, config: FillConfig, source: Path, sheet: Sheet, plan: Plan, trained: TrainedModel | None
) -> None:
    device, settings, clock = resolve_device(config.device), Settings(encoder=config.encoder), Stopwatch()
    if source.resolve() in ((job.folder / name).resolve() for name in FILES):
        raise ProFinderError(f"This run would replace its own input, {source}. Choose another hydra.run.dir.")
    workbook = UserWorkbook(sheet, list(plan.codebook))
    is_other = source.suffix.lower() in (".xls", ".ods")
    if losses := workbook.losses[:20] + ["its formulas and formats"] * is_other:
        message = f"filled.xlsx can't keep all of {source.name}. It loses: {'; '.join(losses)}."
        warnings.warn(message, ProFinderWarning, stacklevel=1)
    with job.claimed([*FILES, "model/model.json"]) as folder:
        earlier, documents = Earlier.read(config.link, job.folder), sheet.documents[: plan.first_rows]
        _announce(documents, len(sheet.rows), plan, config.used_reader, device)
        with clock("parse"):
            parser = Parser(trained.featuriser.settings if trained else settings.clauses, config.n_jobs)
            encoder = (trained.featuriser if trained else settings).encoder, device
            words = marked_words if plan.needs_words else None
            parsed = pipeline.parse(
                documents, parser, config.data.partition_size, encoder=encoder, words=words
            )
        with clock("frames"):
            trained = trained.to(device) if trained else _cached_frames(parsed, settings, config.seed, device)
        with clock("fill"):
            assigned = Partitions(pipeline.assign(trained, parsed.partitions))
            trained = pipeline.with_roles(trained, parsed, assigned) if plan.needs_roles else trained
            filler = Filler(trained, config.used_reader)
            result = replace(fill(filler, sheet, plan, assigned, earlier), last=_last_guesses(job.folder))
        with clock("write"):
            write_filled(folder.staging, sheet, workbook, result)
            command = _next_command(config, job.folder, sheet)
            write_table(folder.staging, source.name, result, parsed.corpus, assigned, command)
            result.table.trained.save(folder.staging / "model")
        examples = set[int]().union(*plan.statuses.known.values())
        sizes = {
            "rows": len(sheet.rows),
            "examples": len(examples),
            "incidents": len(set(result.links.ids.values())),
            "values": len(result.tables["evidence"][1]),
        }
        sizes |= {"requests": filler.teacher.requests} if filler.teacher else {}
        columns = [estimate._asdict() for estimate in result.estimates]
        metrics = {"sizes": sizes, "columns": columns, "seconds": clock.seconds}
        write_json(folder.staging / "metrics.json", metrics)
        folder.commit()
    print(summary(result), end="\n\n")
    print(
        f"Open {job.folder / 'filled.xlsx'}\nGuesses are in blue italics, and the most doubtful are shaded."
    )


def _announce(
    documents: Sequence[Document], n_rows: int, plan: Plan, reader: ReaderSettings, device: torch.device
) -> None:
    """Says where texts will go, and how long it should take, before any is read."""
    if teacher := Teacher.of(reader, device):
        teacher.announce(len(documents))
    seconds = seconds_to_fill(documents, plan.codebook, device, has_reader=bool(reader.name))
    log.info(
        f"Filling {len(documents):,} of {n_rows:,} rows should take {in_words(seconds)}"
        + ", and the language model's time" * bool(teacher)
        + ". What is cached takes less."
        + " To try it on a few first, add first_rows=20." * (seconds > _LONG and not plan.first_rows)
    )


def _next_command(config: FillConfig, folder: Path, sheet: Sheet) -> str:
    """It fills the filled sheet, so that corrections in the workbook count too."""
    is_cut = any(len(document.text) > MOST_CHARACTERS for document in sheet.documents)
    changes = {
        "data.path": folder / ("filled.csv" if is_cut else "filled.xlsx"),
        "columns": config.names or None,
    }
    spent = [
        "header",
        "split",
        *["sheet"] * is_cut,
        *["text_column", "id_column", "title_column"] * (not sheet.is_table),
    ]
    return next_fill(config, folder, {**changes, **dict.fromkeys(f"data.{key}" for key in spent)})


def _last_guesses(folder: Path) -> dict[str, Mapping[str, str]]:
    """The guesses in the folder's `filled.csv`, if it can be read, by their texts' digests."""
    with suppress(OSError, ValueError, pl.exceptions.PolarsError):
        cells = pl.read_csv(folder / "filled.csv", columns=[GUESSES], infer_schema=False)[GUESSES]
        return {record.text: record.guesses for record in map(Record.loads, cells.drop_nulls())}
    return {}


def _cached_frames(parsed: Parsed, settings: Settings, seed: int, device: torch.device) -> TrainedModel:
    """A model of the sheet's texts. Typing more rows changes no text, so the next run finds it cached."""
    parser = rules_digest(), pipeline_identity(settings.clauses.pipeline), pinned(settings.encoder)
    folder = Cache("models", __version__, *parser, settings, seed, device).path(parsed.corpus.digests.hex())
    with suppress(ProFinderError):
        return TrainedModel.load(folder).to(device)
    trained = pipeline.frames_to_fill(parsed, settings, seed, device)
    trained.save(folder)
    return trained
