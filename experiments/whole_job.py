"""Times whole jobs as a user runs them, beside the first release and other tools. Prints a table.

    python -m experiments.whole_job [train] [muc4] [scale] [bertopic] [fill]

With no arguments it runs all. Each job runs once, in a process of its own, with a cache of its own.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import yaml

from experiments.trials import coded_sheet
from profinder.report.markdown import markdown_table
from profinder.settings.model import MINILM, ClauseSettings, ReaderSettings

ROOT, RELEASE = Path(__file__).parents[1], "a468909"
_TEXTS = "import csv; texts = [row['text'] for row in csv.DictReader(open('{}', encoding='utf-8'))]\n"
_PARSE = (
    f"import spacy; list(spacy.load('{ClauseSettings.pipeline}').pipe(texts, batch_size=32, n_process=2))"
)
_BERTOPIC = f"from bertopic import BERTopic; BERTopic(embedding_model='{MINILM}').fit_transform(texts)"
# What the question-answering pipeline did before transformers 5: one question at a time, in float32.
_PLAIN_READER = f"""
import torch, transformers
model = transformers.AutoModelForQuestionAnswering.from_pretrained('{ReaderSettings.name}').float()
tokenizer = transformers.AutoTokenizer.from_pretrained('{ReaderSettings.name}')
with torch.no_grad():
    for question in questions:
        for text in texts:
            model(**tokenizer(question, text, truncation=True, max_length=384, return_tensors='pt'))
"""
_OUR_READER = f"""
import torch
from profinder.features.hub import Pretrained
from profinder.filling.readers import answers
for question in questions:
    answers(Pretrained.pinned('{ReaderSettings.name}', None, 'reader'), question, texts, torch.device('cpu'))
"""


class Timing(NamedTuple):
    """`megabytes` is the peak of the largest process, and `stages` what the run says of its own time."""

    job: str
    seconds: str
    megabytes: int
    stages: str


class Bench:
    def __init__(self, folder: Path) -> None:
        self._folder, self._runs = folder, 0
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, capture_output=True)
        (folder / RELEASE).mkdir()
        subprocess.run(["tar", "-x", "-C", folder / RELEASE], input=archive.stdout, check=True)
        sheets = [coded_sheet(name).sheet for name in ("gas_pipelines", "health_breaches")]
        self._texts = [document.text for sheet in sheets for document in sheet.documents[:500]]
        self._reports = self._written("reports.csv", [{"text": text} for text in self._texts])

    def train(self) -> Iterator[Timing]:
        yield self._python("1,000 reports: spaCy's parse alone", _TEXTS.format(self._reports) + _PARSE)
        for release in (True, False):
            for title, seed in (("cold", 0), ("another seed", 1)):
                arguments = "train", f"data.path={self._reports}", f"seed={seed}", "wandb.mode=disabled"
                yield self._job(f"1,000 reports, {title}", arguments, "reports", release=release)

    def muc4(self) -> Iterator[Timing]:
        for release in (True, False):
            for title in ("cold", "cached"):
                yield self._job(
                    f"MUC-4, {title}",
                    ("train", "+experiment=muc4", "wandb.mode=disabled"),
                    "muc4",
                    release=release,
                )

    def scale(self) -> Iterator[Timing]:
        """Each copy has a sentence of its own, so that none is a duplicate or in the cache."""
        rows = [
            {"text": f"{text} It is case {n}-{at}."} for n in range(10) for at, text in enumerate(self._texts)
        ]
        yield self._job(
            "10,000 reports, cold", ("train", f"data.path={self._written('many.csv', rows)}"), "many"
        )

    def bertopic(self) -> Iterator[Timing]:
        yield self._python("1,000 reports: BERTopic", _TEXTS.format(self._reports) + _BERTOPIC)

    def fill(self) -> Iterator[Timing]:
        """The first 300 rows of the mines' sheet, with 40 typed, and then with 20 more."""
        coded, codebook = coded_sheet("mine_accidents"), self._folder / "codebook.yaml"
        codebook.write_text(yaml.safe_dump({name: spec.model_dump() for name, spec in coded.specs.items()}))
        for title, typed in (("first", 40), ("after 20 more rows", 60)):
            rows = [
                row if at < typed else {**row, **dict.fromkeys(coded.specs)}
                for at, row in enumerate(coded.sheet.rows[:300])
            ]
            sheet = self._written("sheet.csv", rows)
            yield self._job(
                f"`fill` of 1,500 cells, {title}",
                ("fill", f"data.path={sheet}", f"codebook={codebook}"),
                "fill",
            )
        asked = _TEXTS.format(sheet) + f"questions = {[spec.question for spec in coded.specs.values()]}"
        yield self._python("their questions: the reader in float32, one at a time", asked + _PLAIN_READER)
        yield self._python("their questions: the reader as `fill` runs it", asked + _OUR_READER)

    def _written(self, name: str, rows: Sequence[dict[str, object]]) -> Path:
        with (self._folder / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return self._folder / name

    def _job(self, title: str, arguments: Sequence[str], cache: str, *, release: bool = False) -> Timing:
        self._runs += 1
        run, source = self._folder / f"run{self._runs}", self._folder / RELEASE if release else ROOT
        command = "-m", "profinder", *arguments, "device=cpu", f"hydra.run.dir={run}"
        timing = self._timed(title + f": `{RELEASE}`" * release, command, source, f"{cache} {release}")
        stages = json.loads((run / "metrics.json").read_bytes()).get("seconds", {})
        return timing._replace(stages=", ".join(f"{name} {seconds:.1f}" for name, seconds in stages.items()))

    def _python(self, title: str, code: str) -> Timing:
        return self._timed(title, ("-c", code), ROOT, "other")

    def _timed(self, title: str, arguments: Sequence[str], source: Path, cache: str) -> Timing:
        variables = os.environ | {"PYTHONPATH": str(source), "PROFINDER_CACHE": str(self._folder / cache)}
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *arguments], cwd=source, env=variables, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{title} failed.")
        return Timing(title, f"{time.perf_counter() - started:.1f}", usage.ru_maxrss // 1024, "")


def main(parts: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench, timings = Bench(Path(folder)), []
        for part in parts or ("train", "muc4", "scale", "bertopic", "fill"):
            for timing in getattr(bench, part)():
                timings.append(timing)
                print(*timing, sep=" | ", file=sys.stderr, flush=True)
    print(markdown_table(["job", "seconds", "peak MB", "stages, in seconds"], timings))


if __name__ == "__main__":
    main(sys.argv[1:])
