"""How time and memory grow with the corpus.

python -m experiments.scale sampled      1, 10 and 100 times MUC-4's clauses, from saved tensors
python -m experiments.scale reuters      Reuters-21578 and ten times that, from text to report
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import torch

from experiments import tensors
from experiments.bench import apart, peak_mb
from profinder.learning.shards import Shards
from profinder.learning.trainer import Trainer
from profinder.model.batch import ClauseBatch
from profinder.model.emissions import ARGUMENT_HEAD, CASEFRAME, EVENT_HEAD
from profinder.settings.engine import LearningSettings, ModelSettings
from profinder.store.files import write_json_lines

OPEN_CLASSES = (EVENT_HEAD, ARGUMENT_HEAD, CASEFRAME, "modifiers", "other_caseframes", "entity_caseframes")
HEAPS_EXPONENT = 0.6
# A vocabulary comes from a sample of at most `training.SAMPLE_CHARACTERS`, five times MUC-4's.
SAMPLE_TIMES = 5
COMMON = 200


def sampled(times: int) -> dict[str, float]:
    """Resample MUC-4's documents. In each, a word outside the commonest may become a new word."""
    base, emissions = tensors.load()
    growth = min(times, SAMPLE_TIMES) ** HEAPS_EXPONENT
    old = {emission.name: emission.size for emission in emissions if emission.name in OPEN_CLASSES}
    new = {name: round(size * growth) for name, size in old.items()}
    emissions = tuple(replace(e, size=new.get(e.name, e.size)) for e in emissions)
    lexicon = {
        e.name: base.lexicon[e.name][torch.arange(new[e.word]) % old[e.word]]
        for e in emissions
        if e.name in base.lexicon
    }
    generator = torch.Generator().manual_seed(0)

    def varied(name: str, ids: torch.Tensor) -> torch.Tensor:
        if name not in old:
            return ids
        twins = ids + old[name] * torch.randint(int(growth) + 1, ids.shape, generator=generator)
        return torch.where((ids >= COMMON) & (twins < new[name]), twins, ids)

    def batches() -> Iterator[ClauseBatch]:
        for part in torch.randint(base.n_documents, (times * base.n_documents,), generator=generator).split(
            2 * base.n_documents
        ):
            batch = base.select(part)
            features = (
                {name: varied(name, ids) for name, ids in by_name.items()}
                for by_name in (batch.clause_features, batch.argument_features)
            )
            yield ClauseBatch(batch.lengths, batch.argument_clause, batch.argument_type, *features, lexicon)

    trainer = Trainer(emissions, ModelSettings(), LearningSettings(), 0, torch.device("cpu"))
    shards = Shards(batches(), trainer.device, Path("outputs"))
    trainer.fit([shards[0].select(torch.arange(100))])  # Loads the kernels.
    started = time.perf_counter()
    trainer.fit(shards)
    seconds, clauses = time.perf_counter() - started, sum(batch.n_clauses for batch in shards)
    return {
        "times": times,
        "clauses": clauses,
        "symbols": sum(new.values()),
        "seconds": seconds,
        "microseconds_a_clause": 1e6 * seconds / clauses,
        "peak_mb": peak_mb(),
    }


def reuters(times: int) -> dict[str, object]:
    """The stories are repeated, so the cache, which goes by a document's text, has every copy's parse.

    Memory is the highest sum over the job and its workers, read ten times a second (Linux).
    """
    from experiments.trials import reuters_stories

    stories = [text for text, _ in reuters_stories()]
    with tempfile.TemporaryDirectory() as run:
        write_json_lines(Path(run, "stories.jsonl"), ({"text": story} for story in stories * times))
        command = [
            sys.executable,
            "-m",
            "profinder.train",
            f"data.path={run}/stories.jsonl",
            f"hydra.run.dir={run}",
        ]
        started, peak = time.perf_counter(), 0.0
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as job:
            while job.poll() is None:
                peak = max(peak, _resident_mb(job.pid))
                time.sleep(0.1)
        metrics = json.loads(Path(run, "metrics.json").read_text())
        report = Path(run, "report.html").stat().st_size / 1e6
    return metrics | {"total_seconds": time.perf_counter() - started, "peak_mb": peak, "report_mb": report}


def _resident_mb(pid: int) -> float:
    try:
        resident = re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
        children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
    except OSError:  # It has just ended.
        return 0.0
    return (int(resident[1]) / 1024 if resident else 0.0) + sum(
        _resident_mb(int(child)) for child in children.split()
    )


if __name__ == "__main__":
    if sys.argv[1:] == ["reuters"]:
        for multiple in (1, 1, 10):  # The first parses, unless the cache has the stories.
            print(json.dumps(reuters(multiple)), flush=True)
    elif sys.argv[1:] == ["sampled"]:
        for multiple in (1, 10, 100):
            print(json.dumps(apart(sampled, multiple)), flush=True)
    else:
        sys.exit(__doc__)
