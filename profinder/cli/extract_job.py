"""One extraction job: a saved model applied to new text."""

from contextlib import ExitStack
from pathlib import Path

import torch

from profinder import pipeline
from profinder.cleaning.cleaner import Exclusions
from profinder.cli.job import Job
from profinder.errors import NO_CLAUSES, ProFinderError
from profinder.learning import ranks
from profinder.model.device import resolve_device
from profinder.readers.files import read_corpus
from profinder.settings.jobs import ExtractConfig
from profinder.store.corpus import Partitions
from profinder.store.files import write_json
from profinder.store.run_folder import RunFolder
from profinder.text.parsing import Parser
from profinder.trained.model import TrainedModel
from profinder.trained.naming import Namer
from profinder.writers.writer import FILES

RESULTS = (*FILES, "report.html")


def run(job: Job, config: ExtractConfig) -> None:
    with ExitStack() as stack:
        device, folder = enter(stack, job, config.device, RESULTS)
        trained = TrainedModel.load(Path(str(config.model)).expanduser()).to(device)
        namer, source = Namer(config.names, device), Path(str(config.data.path))
        parser = Parser(trained.featuriser.settings, config.n_jobs)
        parsed = pipeline.parse(
            read_corpus(source, config.data), parser, config.data.partition_size, shared=True
        )
        if not parsed.lengths.any():
            raise ProFinderError(NO_CLAUSES)
        repeats = trained.featuriser.repeats
        parsed = ranks.from_leader(
            lambda: Exclusions.marks_alone(parsed.corpus, trained.cleaning, repeats)
        ).marked(parsed)
        assigned = Partitions(pipeline.assign(trained, parsed.partitions))
        trained, title = namer.named(trained, assigned), source.resolve().name
        sizes = pipeline.write(folder.staging, trained, parsed, assigned, title, config.output)
        if ranks.rank() == 0:
            parsed.warn()
            write_json(folder.staging / "metrics.json", {"sizes": sizes})
            folder.commit()
            print(f"{sizes['extractions']:,} extractions from {sizes['documents']:,} documents.")
            print(f"Open {job.folder / 'report.html'}\nThe tables are beside it.")


def enter(
    stack: ExitStack, job: Job, device: str, results: tuple[str, ...]
) -> tuple[torch.device, RunFolder]:
    """Join any other ranks. All write to the folder that rank 0 claims."""
    own = stack.enter_context(ranks.process_group(resolve_device(device)))
    return own, ranks.from_leader(lambda: stack.enter_context(job.claimed(results)))
