"""One evaluation job: a model, saved or trained here with the defaults, against a user's annotations."""

from pathlib import Path

from profinder import pipeline
from profinder.cli.job import Job
from profinder.evaluation import summary
from profinder.evaluation.gold import Gold
from profinder.model.device import resolve_device
from profinder.report.markdown import markdown_table
from profinder.settings.jobs import EvaluateConfig
from profinder.settings.model import Settings
from profinder.store.files import write_json
from profinder.store.tables import Partition
from profinder.text.parsing import Parser
from profinder.trained.model import TrainedModel
from profinder.training import TrainOptions


def run(job: Job, config: EvaluateConfig) -> None:
    device, gold = resolve_device(config.device), Gold.read(Path(str(config.data.path)).expanduser())
    trained = TrainedModel.load(Path(config.model).expanduser()).to(device) if config.model else None
    with job.claimed([]) as folder:
        settings = Settings()
        parser = Parser(trained.featuriser.settings if trained else settings.clauses, config.n_jobs)
        parsed = pipeline.parse(gold.documents, parser, config.data.partition_size)
        trained = trained or pipeline.train(parsed, TrainOptions(settings, config.seed, device)).trained
        assigned = Partition.joined(list(pipeline.assign(trained, parsed.partitions)))
        measures = summary.measure(gold, trained, assigned, config.seed)
        write_json(folder.staging / "metrics.json", {"sizes": trained.sizes | parsed.sizes, **measures})
        folder.commit()
    sizes = "{frames} frames, {events} events and {slots} slots".format(**trained.sizes)
    print(f"{sizes}, against the file's own labels:\n")
    print(markdown_table(summary.HEADER, summary.rows(measures)))
    print(f"More is in {job.folder / 'metrics.json'}")
