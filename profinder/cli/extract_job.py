"""`profinder extract`: a saved model applied to new text."""

from pathlib import Path

from profinder import pipeline
from profinder.cli.job import Job
from profinder.cli.next_fill import next_fill
from profinder.cli.run import open_run
from profinder.errors import NO_CLAUSES, ProFinderError
from profinder.linking.earlier import Earlier
from profinder.progress import Stopwatch
from profinder.report.review import Review
from profinder.settings.jobs import ExtractConfig
from profinder.store.corpus import Partitions
from profinder.store.files import write_json
from profinder.text.parsing import Parser
from profinder.trained.model import TrainedModel
from profinder.trained.naming import Namer
from profinder.writers import codebook
from profinder.writers.writer import FILES


def run(job: Job, config: ExtractConfig) -> None:
    with open_run(job, config.device, FILES) as run:
        trained = TrainedModel.load(Path(str(config.model)).expanduser()).to(run.device)
        earlier = Earlier.read(config.link, job.folder)
        namer, source = Namer(config.names, run.device), Path(str(config.data.path))
        parser, size = Parser(trained.featuriser.settings, config.n_jobs), config.data.partition_size
        encoder, clock = (trained.featuriser.encoder, run.device), Stopwatch()
        with clock("parse"):
            parsed = pipeline.parse(job.documents, parser, size, shared=True, encoder=encoder)
        if not parsed.lengths.any():
            raise ProFinderError(NO_CLAUSES)
        with clock("assign"):
            parsed = pipeline.mark(trained, parsed)
            assigned = Partitions(pipeline.assign(trained, parsed.partitions))
            trained = pipeline.with_columns(pipeline.name(trained, assigned, namer), parsed, assigned)
        title = source.resolve().name
        review = Review(next_fill(config, job.folder, {"codebook": job.folder / codebook.FILE}))
        sizes = pipeline.write(
            run.folder.staging, trained, parsed, assigned, title, config.output, earlier, clock, review
        )
        if run.is_leader:
            parsed.warn_if_unread()
            write_json(run.folder.staging / "metrics.json", {"sizes": sizes, "seconds": clock.seconds})
            run.folder.commit()
            print(f"{sizes['extractions']:,} extractions from {sizes['documents']:,} documents.")
            print(f"They report {sizes['incidents']:,} distinct incidents.")
            print(f"Open {job.folder / 'report.html'}\nThe tables are beside it.")
