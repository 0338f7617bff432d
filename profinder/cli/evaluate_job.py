"""`profinder evaluate`: a model, saved or trained here with the defaults, against a user's own labels."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from profinder import pipeline
from profinder.cli.job import Job
from profinder.evaluation import coded_sheet, filling, summary
from profinder.evaluation.coded_sheet import CodedSheet
from profinder.evaluation.gold import Gold, is_annotated
from profinder.evaluation.plain_table import plain_table
from profinder.filling.filler import Filler
from profinder.model.device import resolve_device
from profinder.readers.codebook import read_codebook
from profinder.readers.column_spec import Codebook
from profinder.readers.document import Document
from profinder.report.markdown import markdown_table
from profinder.report.terminal import printable
from profinder.settings.jobs import EvaluateConfig
from profinder.settings.model import NO_READER, Settings
from profinder.store.files import write_json
from profinder.store.tables import Partition
from profinder.table.table import Table
from profinder.text.parsed import Parsed
from profinder.text.parsing import Parser
from profinder.trained.model import TrainedModel
from profinder.training import TrainOptions


def run(job: Job, config: EvaluateConfig) -> None:
    path = Path(str(config.data.path)).expanduser()
    with job.claimed([]) as folder:
        if config.codebook is None and is_annotated(path):
            gold = Gold.read(path)
            trained, parsed, assigned = _apply(config, gold.documents)
            assigned = summary.with_induced_roles(pipeline.with_roles(trained, parsed, [assigned]), assigned)
            measures = {
                "sizes": trained.sizes | parsed.sizes,
                **summary.measure(gold, trained, assigned, config.seed),
            }
            table = markdown_table(summary.HEADER, summary.rows(measures))
        else:
            measures, table = _on_sheet(
                config, path, read_codebook(config.codebook) if config.codebook else {}
            )
        write_json(folder.staging / "metrics.json", measures)
        folder.commit()
    sizes = "{frames} frames, {events} events and {slots} slots".format(**measures["sizes"])
    print(f"{sizes}, against the file's own labels:\n\n{printable(table)}")
    print(f"More is in {job.folder / 'metrics.json'}")


def _on_sheet(config: EvaluateConfig, path: Path, codebook: Codebook) -> tuple[dict[str, Any], str]:
    """The scores of the incident table and of `fill`, and their printed tables."""
    coded = CodedSheet.read(path, config.data, codebook)
    trained, parsed, assigned = _apply(config, coded.sheet.documents)
    incidents = Table.of(pipeline.with_columns(trained, parsed, [assigned]))
    found = coded.measure(incidents, assigned, coded.scores(plain_table(assigned)))
    entries = {str(coded.sheet.named(title)): entry for title, entry in codebook.items()}
    reader = config.reader if trained.featuriser.encoder.name or config.reader.url else NO_READER
    filled = filling.measure(
        coded, entries, Filler(replace(incidents.trained, columns=None), reader), [assigned]
    )
    tables = (
        markdown_table(coded_sheet.HEADER, coded.rows(found)),
        markdown_table(["F1 of fill", *filled], filling.rows(filled)),
    )
    return {"sizes": trained.sizes | parsed.sizes, "rediscovery": found, "filling": filled}, "\n".join(tables)


def _apply(config: EvaluateConfig, documents: Iterable[Document]) -> tuple[TrainedModel, Parsed, Partition]:
    """The model, the parsed texts, and their assignments. Training sees nothing but the texts."""
    device, settings = resolve_device(config.device), Settings()
    trained = TrainedModel.load(Path(config.model).expanduser()).to(device) if config.model else None
    parser = Parser(trained.featuriser.settings if trained else settings.clauses, config.n_jobs)
    parsed = pipeline.parse(documents, parser, config.data.partition_size)
    trained = trained or pipeline.train(parsed, TrainOptions(settings, config.seed, device)).trained
    return trained, parsed, Partition.joined(list(pipeline.assign(trained, parsed.partitions)))
