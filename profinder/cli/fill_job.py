"""One filling job: a sheet's named columns, from their questions, their typed cells or a saved model."""

import logging
import warnings
from contextlib import suppress
from pathlib import Path

import torch

from profinder import __version__, pipeline
from profinder.cli.job import Job
from profinder.errors import ProFinderError, ProFinderWarning
from profinder.features.encoder import pinned
from profinder.filling.filler import NO_READER, Filler
from profinder.filling.job import Plan, fill
from profinder.model.device import resolve_device
from profinder.readers.codebook import read_codebook
from profinder.readers.files import SAMPLE_SHEET
from profinder.readers.sheet import Sheet
from profinder.settings.jobs import FillConfig
from profinder.settings.model import Settings
from profinder.store.cache import Cache
from profinder.store.files import write_json
from profinder.text.parsed import Parsed
from profinder.text.parser import pipeline_identity
from profinder.text.parsing import Parser, rules_digest
from profinder.trained.model import TrainedModel
from profinder.writers.filled import FILES, summary, write_filled, write_report
from profinder.writers.user_workbook import UserWorkbook

log = logging.getLogger(__name__)


def run(job: Job, config: FillConfig) -> None:
    device, settings = resolve_device(config.device), Settings(encoder=config.encoder)
    trained = TrainedModel.load(Path(config.model).expanduser()).to(device) if config.model else None
    saved = Filler(trained).saved_columns if trained else {}
    if not config.data.path:
        log.info("No data.path was given, so this run fills the model-written sample sheet.")
    source = Path(config.data.path or SAMPLE_SHEET).expanduser()
    if source.resolve() in ((job.folder / name).resolve() for name in FILES):
        raise ProFinderError(f"This run would replace its own input, {source}. Choose another hydra.run.dir.")
    codebook = read_codebook(config.codebook) if config.codebook else {}
    sheet = Sheet.read(source, config.data, list(config.names or codebook or saved))
    reader = config.reader if config.encoder.name else NO_READER
    plan = Plan.of(sheet, config.names, codebook, saved, has_reader=bool(reader.name))
    workbook = UserWorkbook(sheet)
    is_other = source.suffix.lower() in (".xls", ".ods")
    if losses := workbook.losses[:20] + ["its formulas and formats"] * is_other:
        message = f"filled.xlsx can't keep all of {source.name}. It loses: {'; '.join(losses)}."
        warnings.warn(message, ProFinderWarning, stacklevel=1)
    with job.claimed([*FILES, "model/model.json"]) as folder:
        parser = Parser(trained.featuriser.settings if trained else settings.clauses, config.n_jobs)
        encoder = (trained.featuriser if trained else settings).encoder, device
        parsed = pipeline.parse(sheet.documents, parser, config.data.partition_size, encoder=encoder)
        trained = trained or _cached_frames(parsed, settings, config.seed, device)
        result = fill(Filler(trained, reader), sheet, plan, parsed)
        write_filled(folder.staging, sheet, workbook, result)
        write_report(
            folder.staging / "report.html",
            source.name,
            sheet,
            result,
            parsed,
            pipeline.assign(trained, parsed.partitions),
        )
        result.trained.save(folder.staging / "model")
        examples = set[int]().union(*plan.statuses.known.values())
        sizes = {"rows": len(sheet.rows), "examples": len(examples), "values": len(result.evidence)}
        columns = [estimate._asdict() for estimate in result.estimates]
        write_json(folder.staging / "metrics.json", {"sizes": sizes, "columns": columns})
        folder.commit()
    print(summary(result), end="\n\n")
    print(
        f"Open {job.folder / 'filled.xlsx'}\nGuesses are in blue italics, and the most doubtful are shaded."
    )


def _cached_frames(parsed: Parsed, settings: Settings, seed: int, device: torch.device) -> TrainedModel:
    """A model of the sheet's texts. Typing more rows changes no text, so the next run finds it cached."""
    parser = rules_digest(), pipeline_identity(settings.clauses.pipeline), pinned(settings.encoder)
    folder = Cache("models", __version__, *parser, settings, seed, device).path(parsed.corpus.digests.hex())
    with suppress(ProFinderError):
        return TrainedModel.load(folder).to(device)
    trained = pipeline.frames_to_fill(parsed, settings, seed, device)
    trained.save(folder)
    return trained
