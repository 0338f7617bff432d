"""The stages of `profinder fill`, from a checked plan to the run's folder."""

import warnings
from contextlib import suppress
from pathlib import Path

import torch

from profinder import __version__, pipeline
from profinder.cli.job import Job
from profinder.errors import ProFinderError, ProFinderWarning
from profinder.features.encoder import pinned
from profinder.filling.filler import Filler
from profinder.filling.job import fill
from profinder.filling.plan import Plan
from profinder.linking.earlier import Earlier
from profinder.model.device import resolve_device
from profinder.progress import Stopwatch
from profinder.readers.sheet import Sheet
from profinder.settings.jobs import FillConfig
from profinder.settings.model import Settings
from profinder.store.cache import Cache
from profinder.store.corpus import Partitions
from profinder.store.files import write_json
from profinder.text.parsed import Parsed
from profinder.text.parser import pipeline_identity
from profinder.text.parsing import Parser, rules_digest
from profinder.trained.model import TrainedModel
from profinder.writers.filled import FILES, summary, write_filled, write_table
from profinder.writers.user_workbook import UserWorkbook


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
        earlier = Earlier.read(config.link, job.folder)
        with clock("parse"):
            parser = Parser(trained.featuriser.settings if trained else settings.clauses, config.n_jobs)
            encoder = (trained.featuriser if trained else settings).encoder, device
            parsed = pipeline.parse(sheet.documents, parser, config.data.partition_size, encoder=encoder)
        with clock("frames"):
            trained = trained.to(device) if trained else _cached_frames(parsed, settings, config.seed, device)
        with clock("fill"):
            assigned = Partitions(pipeline.assign(trained, parsed.partitions))
            trained = pipeline.with_roles(trained, parsed, assigned) if plan.needs_roles else trained
            result = fill(Filler(trained, config.used_reader), sheet, plan, assigned, earlier)
        with clock("write"):
            write_filled(folder.staging, sheet, workbook, result)
            write_table(folder.staging, source.name, result, parsed.corpus, assigned)
            result.table.trained.save(folder.staging / "model")
        examples = set[int]().union(*plan.statuses.known.values())
        sizes = {
            "rows": len(sheet.rows),
            "examples": len(examples),
            "incidents": len(set(result.links.ids.values())),
            "values": len(result.tables["evidence"][1]),
        }
        columns = [estimate._asdict() for estimate in result.estimates]
        metrics = {"sizes": sizes, "columns": columns, "seconds": clock.seconds}
        write_json(folder.staging / "metrics.json", metrics)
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
