"""One extraction job: a saved model applied to new text."""

from pathlib import Path

from profinder.cli.config import ExtractConfig
from profinder.cli.launch import Job
from profinder.cli.outputs import write_outputs
from profinder.text.parsing import ParsedCorpus
from profinder.readers.files import read_corpus, warn_about
from profinder.model.device import resolve_device
from profinder.extraction.naming import Namer
from profinder.extraction.assignments import Reading
from profinder.extraction.trained import Trained
from profinder.errors import NO_CLAUSES, ProFinderError
from profinder.store.files import write_json


def extract(job: Job) -> None:
    config = ExtractConfig.from_tree(job.config)
    trained = Trained.load(config.model).to(resolve_device(config.device))
    namer = Namer(config.names, trained.model.device)
    source = Path(str(config.data.path))
    corpus = ParsedCorpus(
        read_corpus(source, config.data), trained.featuriser.settings.pipeline, n_jobs=config.n_jobs
    )
    if not any(clauses for chunk in corpus for clauses in chunk.clauses):
        raise ProFinderError(NO_CLAUSES)
    trained, bare = namer.named(trained, corpus), []

    def note(reading: Reading) -> None:
        if not reading.mentions and reading.document.text.strip():
            bare.append(reading.document.id)

    title, background = source.resolve().name, config.output.background
    counts = write_outputs(job.folder, trained, corpus, title=title, background=background, on_reading=note)
    warn_about(bare, "documents have no clause, and give no extractions")
    write_json(job.folder / "metrics.json", {"sizes": counts})
    print(f"{counts['extractions']:,} extractions from {counts['documents']:,} documents.")
    print(f"Open {job.folder / 'report.html'}\nThe tables are beside it.")
