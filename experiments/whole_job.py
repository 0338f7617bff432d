"""Times whole jobs as a user runs them, beside the latest release and other tools. Prints a table.

    python -m experiments.whole_job [train] [bertopic] [muc4] [fill] [news] [formatted] [scale]

With no arguments it runs all. Each job has a process of its own. The jobs of a part take turns, so that a
change in the machine's speed meets them alike, and the table has each one's median.
"""

import csv
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import xlsxwriter
import yaml

from experiments.incidents import Corpus
from experiments.trials import coded_sheet
from profinder.readers.files import SAMPLE_SHEET
from profinder.report.markdown import markdown_table
from profinder.settings.model import MINILM, ClauseSettings, ReaderSettings
from profinder.xlsx.references import LAST_ROW

ROOT, RELEASE, ROUNDS = Path(__file__).parents[1], "55d0070", 3
_RELEASE_NEEDS = ("pillow", "text2num")
_PIPELINE_NEEDS = ("transformers<5",)  # Later versions have no question-answering pipeline.
_TEXTS = "import csv; texts = [row['text'] for row in csv.DictReader(open({!r}, encoding='utf-8'))]\n"
_PARSE = (
    f"import spacy; list(spacy.load('{ClauseSettings.pipeline}').pipe(texts, batch_size=32, n_process=2))"
)
_BERTOPIC = f"from bertopic import BERTopic; BERTopic(embedding_model='{MINILM}').fit_transform(texts)"
_PIPELINE = f"""
from transformers import pipeline
reader = pipeline('question-answering', '{ReaderSettings.name}', device='cpu')
ask = lambda question, texts: reader(question=[question] * len(texts), context=texts)
"""
_READER = f"""
import torch
from profinder.features.hub import Pretrained
from profinder.columns.readers import answers
reader = Pretrained.pinned('{ReaderSettings.name}', None, 'reader')
ask = lambda question, texts: answers(reader, question, texts, torch.device('cpu'))
"""
_ASK = """
import json, time
ask('What is this?', texts[:2])
started = time.perf_counter()
for question in {!r}:
    ask(question, texts)
print(json.dumps({{'answering': time.perf_counter() - started}}))
"""
_OF_SHOOTINGS = """
killed: {question: "How many people were killed?", type: count}
victim: {question: "Who was shot?", type: text}
town: {question: "In which town did it happen?", type: text}
motive: {question: "Why did it happen?", labels: [robbery, argument, accident, police, other]}
arrest: {question: "Was anyone arrested?", type: yes_no}
"""


class Timing(NamedTuple):
    """`megabytes` is the peak of the largest process, and `stages` what the job says of its own seconds."""

    job: str
    seconds: float
    megabytes: int
    stages: dict[str, float]


class Bench:
    def __init__(self, folder: Path) -> None:
        self._folder, self._run = folder, folder / "run"
        sheets = [coded_sheet(name).sheet for name in ("gas_pipelines", "health_breaches")]
        self._texts = [document.text for sheet in sheets for document in sheet.documents[:500]]
        self._reports = self._written("reports.csv", [{"text": text} for text in self._texts])
        release = self._installed(RELEASE, _RELEASE_NEEDS)
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, capture_output=True)
        subprocess.run(["tar", "-x", "-C", release], input=archive.stdout, check=True)
        self._versions = {f", `{RELEASE}`": release, "": ROOT}
        # The first run of an installation compiles the kernels.
        for source in self._versions.values():
            self._command("The sample", ["train"], source, is_cold=True)

    def train(self) -> Iterator[Timing]:
        texts = _TEXTS.format(str(self._reports))
        for _ in range(ROUNDS):
            yield self._timed("1,000 reports, spaCy's parse alone", ["-c", texts + _PARSE])
            for seed, title in enumerate(("1,000 reports, cold", "the same with another seed")):
                for version, source in self._versions.items():
                    arguments = ["train", f"data.path={self._reports}", f"seed={seed}"]
                    yield self._command(title + version, arguments, source, is_cold=not seed)

    def bertopic(self) -> Iterator[Timing]:
        yield self._timed("1,000 reports, BERTopic", ["-c", _TEXTS.format(str(self._reports)) + _BERTOPIC])

    def muc4(self) -> Iterator[Timing]:
        for title in ("MUC-4, cold", *["MUC-4, cached"] * ROUNDS):
            for version, source in self._versions.items():
                yield self._command(title + version, ["train", "+experiment=muc4"], source)

    def fill(self) -> Iterator[Timing]:
        """The first 300 rows of the mines' sheet, with 40 typed, and then with 20 more."""
        coded, codebook = coded_sheet("mine_accidents"), self._folder / "codebook.yaml"
        codebook.write_text(yaml.safe_dump({name: spec.model_dump() for name, spec in coded.specs.items()}))
        for title, typed in (("`fill`, first", 40), ("`fill`, after 20 more rows", 60)):
            rows = [
                row if at < typed else {**row, **dict.fromkeys(coded.specs)}
                for at, row in enumerate(coded.sheet.rows[:300])
            ]
            sheet = self._written("sheet.csv", rows)
            yield self._command(title, ["fill", f"data.path={sheet}", f"codebook={codebook}"])
        texts, ask = _TEXTS.format(str(sheet)), _ASK.format([spec.question for spec in coded.specs.values()])
        peer = self._installed("pipeline", _PIPELINE_NEEDS)
        yield self._timed(
            "every cell's question, the `transformers` pipeline", ["-c", texts + _PIPELINE + ask], peer
        )
        yield self._timed("every cell's question, our reader", ["-c", texts + _READER + ask], is_cold=True)

    def news(self) -> Iterator[Timing]:
        """`fill` on the first 100 reports of shootings that have 2,000 characters, by five columns, cold."""
        texts = [
            document.text for document in Corpus.read("gun_violence").documents if len(document.text) >= 2000
        ]
        (codebook := self._folder / "codebook.yaml").write_text(_OF_SHOOTINGS)
        arguments = [
            "fill",
            f"data.path={self._written('news.csv', [{'text': text} for text in texts[:100]])}",
            f"codebook={codebook}",
        ]
        for version, source in self._versions.items():
            yield self._command(f"`fill`, 100 articles{version}", arguments, source, is_cold=True)

    def formatted(self) -> Iterator[Timing]:
        """`fill` on the sample as a workbook, and on the same with every row of the sheet formatted."""
        sheets = {
            n_rows: _formatted_sample(self._folder / f"{n_rows}.xlsx", n_rows) for n_rows in (61, LAST_ROW)
        }
        fill = ["fill", "columns=[Age,Town,Injured,Cause]"]
        self._command("The sample sheet", fill)  # It fills the cache.
        for _ in range(ROUNDS):
            for n_rows, sheet in sheets.items():
                yield self._command(f"`fill`, {n_rows:,} formatted rows", [*fill, f"data.path={sheet}"])

    def scale(self) -> Iterator[Timing]:
        """`extract` and `fill` follow `train`, so they find the texts parsed."""
        for copies in (1, 10):
            # Each copy has a number in every sentence, so that none is a duplicate or in the cache.
            rows = [
                {"text": t.replace(". ", f" ({n}). ") + f" ({n})"} for n in range(copies) for t in self._texts
            ]
            data, model = f"data.path={self._written('many.csv', rows)}", self._folder / f"model{copies}"
            yield self._command(f"`train`, {len(rows):,} reports", ["train", data], is_cold=True)
            (self._run / "model").rename(model)
            yield self._command(f"`extract`, {len(rows):,} reports", ["extract", data, f"model={model}"])
            yield self._command(f"`fill`, {len(rows):,} reports", ["fill", data, "columns=[Cause]"])

    def _written(self, name: str, rows: Sequence[dict[str, object]]) -> Path:
        """A sheet with ids, since the release takes each line of a file of one column for a text."""
        rows = [{"id": at, **row} for at, row in enumerate(rows)]
        with (self._folder / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return self._folder / name

    def _installed(self, name: str, requirements: Sequence[str]) -> Path:
        """A folder of packages that only another system needs."""
        install = sys.executable, "-m", "pip", "install", "--quiet", "--target", str(self._folder / name)
        subprocess.run([*install, f"numpy=={np.__version__}", *requirements], check=True)
        return self._folder / name

    def _command(
        self, title: str, arguments: list[str], source: Path = ROOT, *, is_cold: bool = False
    ) -> Timing:
        shutil.rmtree(self._run, ignore_errors=True)
        command = ["-m", "profinder", *arguments, "device=cpu", f"hydra.run.dir={self._run}"]
        timing = self._timed(title, command, source, is_cold=is_cold)
        return timing._replace(
            stages=json.loads((self._run / "metrics.json").read_bytes()).get("seconds", {})
        )

    def _timed(
        self, title: str, arguments: list[str], source: Path = ROOT, *, is_cold: bool = False
    ) -> Timing:
        """Runs Python in `source`, with that folder's own cache."""
        cache, printed = self._folder / "caches" / source.name, self._folder / "printed"
        if is_cold:
            shutil.rmtree(cache, ignore_errors=True)
        variables = os.environ | {"PYTHONPATH": str(source), "PROFINDER_CACHE": str(cache)}
        variables.pop("PYTHONDONTWRITEBYTECODE", None)
        with printed.open("wb") as output:
            started = time.perf_counter()
            process = subprocess.Popen([sys.executable, *arguments], cwd=source, env=variables, stdout=output)
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{title} failed.")
        stages = json.loads(text) if (text := printed.read_bytes()).startswith(b"{") else {}
        return Timing(title, time.perf_counter() - started, usage.ru_maxrss // 1024, stages)


def _formatted_sample(path: Path, n_rows: int) -> Path:
    rows = csv.reader(SAMPLE_SHEET.read_text(encoding="utf-8").splitlines())
    with xlsxwriter.Workbook(path, {"constant_memory": True, "strings_to_numbers": True}) as book:
        tab, bordered = book.add_worksheet(), book.add_format({"border": 1})
        for number in range(n_rows):
            tab.write_row(number, 0, next(rows, [""] * 5), bordered)
    return path


def _row(timings: Sequence[Timing]) -> list[object]:
    seconds = [timing.seconds for timing in timings]
    middle = timings[seconds.index(statistics.median_low(seconds))]
    spread = f" ({min(seconds):.0f} to {max(seconds):.0f})" if len(seconds) > 1 else ""
    stages = ", ".join(f"{name} {taken:.1f}" for name, taken in middle.stages.items() if taken >= 0.05)
    return [middle.job, f"{middle.seconds:.1f}{spread}", f"{middle.megabytes:,}", stages]


def main(parts: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench, by_job = Bench(Path(folder)), defaultdict(list)
        for part in parts or ("train", "bertopic", "muc4", "fill", "news", "formatted", "scale"):
            for timing in getattr(bench, part)():
                by_job[timing.job].append(timing)
                print(*_row([timing]), sep=" | ", file=sys.stderr, flush=True)
    print(
        markdown_table(["job", "seconds", "peak MB", "stages, in seconds"], list(map(_row, by_job.values())))
    )


if __name__ == "__main__":
    main(sys.argv[1:])
