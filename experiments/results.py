"""Regenerates the marked tables of docs/results.md and the README, as means over seeds 0 to 4.

Finished rows are kept, so the tables can be made in several sittings. A table is written once all of its
rows are there.
"""

import argparse
import functools
import gc
import json
import multiprocessing
import os
import re
import statistics
import sys
import time
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from importlib import metadata
from pathlib import Path

from experiments import totals, trials
from profinder.report.markdown import markdown_table
from profinder.store.cache import digest
from profinder.store.files import write_json

ROOT = Path(__file__).parents[1]
PAGES = (ROOT / "README.md", ROOT / "docs" / "results.md")
START = "learning.first_iterations=0 learning.grow_iterations=0"
ANNOTATED = {"inscript": "InScript", "crudeoil": "CrudeOil", "phee": "PHEE"}
VARIANTS = {
    "**ProFinder**": "",
    "the start alone": START,
    "no growth": "learning.grow=false",
}
NO_ENCODER = {"no encoder": "encoder=none"}
SHEETS = dict(
    zip(trials.SHEETS, ("gas", "breaches", "mines", "storms", "fines", "oil", "protests"), strict=True)
)
SHEET_VARIANTS = dict(list(VARIANTS.items())[:2]) | NO_ENCODER
HARD = {
    "held_out_sentences": "short texts, held out", "sentences": "short texts, fitted to",
    "held_out_takeovers": "takeovers, held out", "takeovers": "takeovers, fitted to",
}  # fmt: skip
LINKED = {"gun_violence": "Gun Violence Corpus", "ecb_plus": "ECB+", "newswire": "Reuters, by its tags"}
SCREENED = {"reuters": "Reuters, takeovers", "muc4": "MUC-4, terrorist attacks"}
MUC4 = {
    **{name: f"muc4 {overrides}".strip() for name, overrides in (VARIANTS | NO_ENCODER).items()},
    "with five seeds a role": "muc4_guided",
    "the paper read literally": "muc4_paper",
    "baseline: clustering": "muc4 baseline=clustering baseline.cluster_size=600",
    "baseline: a slot a caseframe": "muc4 baseline=caseframes",
}
CASIE = {
    "**ProFinder**": "casie",
    "the start alone": f"casie {START}",
    "baseline: clustering": "casie baseline=clustering",
    "baseline: a slot a caseframe": "casie baseline=caseframes",
}
# They run in this order: the headline's first.
ROWS = list(dict.fromkeys([
    *(f"{sheet} {overrides}".strip() for overrides in SHEET_VARIANTS.values() for sheet in SHEETS),
    "muc4", "casie", *ANNOTATED, "muc4 baseline=caseframes", "casie baseline=caseframes", "gum",
    *(f"{corpus} {overrides}".strip() for overrides in VARIANTS.values() for corpus in ANNOTATED),
    *CASIE.values(), *MUC4.values(), *(f"filling {name}" for name in (*SHEETS, "phee")),
    *(f"{measure} {name}" for measure in ("totals", "reviewed") for name in SHEETS),
    *(f"hard {name}" for name in HARD), "kinds casie",
    *(f"incidents {part}" for part in (*LINKED, "sheets", "several", *SCREENED)),
]))  # fmt: skip
MUC4_COLUMNS = {
    "slots": "sizes.slots", "dev F1": "dev.f1", "P": "test.precision", "R": "test.recall",
    "test F1": "test.f1±", "4-to-1": "test.four_to_one.f1", "1-to-1": "test.one_to_one.f1",
    "gold documents (oracle)": "test.gold_documents_oracle.f1",
}  # fmt: skip
CASIE_COLUMNS = {
    "slots": "sizes.slots", "fitted F1": "dev.f1", "P": "test.precision", "R": "test.recall",
    "test F1": "test.f1±", "5-to-1": "test.5_to_1.f1",
}  # fmt: skip
TOTALS = (
    "totals of", "intervals", "that hold", "the sample's alone that hold", "median width, against a sample's",
    "median error", "the sample's", "the raw sum's",
)  # fmt: skip
AUDITED = ("columns", "untouched F1 in the interval", "mean gap to the printed F1", "mean gap to `typed_f1`")
PUBLISHED = {
    "published: ProFinder (2013)": {"P": 32, "R": 37, "test F1": 34, "gold documents (oracle)": 43},
    "published: Chambers and Jurafsky (2011)": {"P": 48, "R": 25, "test F1": 33},
    "published: Chambers (2013)": {"test F1": 41},
}
_THREAD_VARIABLES = [f"{name}_NUM_THREADS" for name in ("OMP", "MKL", "OPENBLAS", "NUMBA", "RAYON")]


class MissingRowError(Exception):
    """A table needs a row that has not been run."""


class Tables:
    """The tables, from the rows that are saved in a folder."""

    def __init__(self, folder: Path) -> None:
        self._saved = {file.stem: json.loads(file.read_bytes()) for file in folder.glob("*.json")}

    def makers(self) -> dict[str, Callable[[], str]]:
        """By the name that marks each table's place in a page."""
        published = [
            [name, "", *(str(figures.get(column, "")) for column in MUC4_COLUMNS)]
            for name, figures in PUBLISHED.items()
        ]
        return {
            "headline": self.headline,
            "rediscovery": lambda: self.rediscovery(SHEET_VARIANTS),
            "rediscovered": lambda: self.rediscovery(dict(list(SHEET_VARIANTS.items())[:2])),
            "columns": self.coded_columns,
            "filled": self.filled_sheets,
            "hard": self.hard_cells,
            "totals": lambda: markdown_table(TOTALS, totals.lines(self.of_sheets("totals"))),
            "audited": lambda: markdown_table(AUDITED, totals.quality_lines(self.of_sheets("reviewed"))),
            "phee": self.filled_phee,
            "linking": self.linking,
            "counting": self.counting,
            "screening": self.screening,
            "cells": lambda: self.by_part("cells", ANNOTATED, "baseline: a column a lemma or caseframe"),
            "events": lambda: self.by_part("events", ["inscript", "crudeoil"], "baseline: an event a lemma"),
            "order": self.order,
            "kinds": self.kinds,
            "reading": self.reading,
            "pronouns": self.pronouns,
            "muc4": lambda: self.benchmark(MUC4, MUC4_COLUMNS, published),
            "casie": lambda: self.benchmark(CASIE, CASIE_COLUMNS),
        }

    def runs(self, row: str) -> list[trials.Metrics]:
        if row.strip() not in self._saved:
            raise MissingRowError(row.strip())
        return list(self._saved[row.strip()])

    def of_sheets(self, measure: str) -> list[trials.Metrics]:
        return [self.runs(f"{measure} {sheet}")[0] for sheet in SHEETS]

    def cell(self, row: str, key: str) -> str:
        """The mean of a dotted key over the row's seeds. A last ± adds the standard deviation."""
        path = key.removesuffix("±").split(".")
        values = [functools.reduce(lambda tree, name: tree[name], path, run) for run in self.runs(row)]
        spread = f" ± {statistics.stdev(values):.1f}" if key.endswith("±") and len(values) > 1 else ""
        digits = 0 if key.startswith("sizes") or key.endswith("pairs") else 1
        return f"{statistics.mean(values):.{digits}f}{spread}"

    def headline(self) -> str:
        columns = ("", "cells.f1"), (START, "cells.f1"), ("", "cells.baseline.f1")
        lines = [
            [f"{title}, cells", *(self.cell(f"{corpus} {overrides}", key) for overrides, key in columns)]
            for corpus, title in ANNOTATED.items()
        ]
        for title, corpus, key in (
            ("MUC-4 test, slots mapped per template", "muc4", "test.f1"),
            ("MUC-4 test, one slot a role", "muc4", "test.one_to_one.f1"),
            ("CASIE, one slot a role", "casie", "test.f1"),
        ):
            rows = (corpus, f"{corpus} {START}", f"{corpus} baseline=caseframes")
            lines.append([title, *(self.cell(row, key) for row in rows)])
        return markdown_table(["F1 on", "ProFinder", "the start alone, without EM", "plain baseline"], lines)

    def rediscovery(self, variants: Mapping[str, str]) -> str:
        def line(overrides: str, key: str) -> list[str]:
            cells = [self.cell(f"{sheet} {overrides}", key) for sheet in SHEETS]
            return [*cells, f"{statistics.mean(float(cell.split()[0]) for cell in cells):.1f}"]

        lines = [[name, *line(overrides, "rediscovery.mean±")] for name, overrides in variants.items()]
        lines.append(["baseline: a column a caseframe", *line("", "caseframes.mean")])
        lines.append(["baseline: the plain table", *line("", "rediscovery.baseline.mean")])
        return markdown_table(["rediscovery", *SHEETS.values(), "mean"], lines)

    def coded_columns(self) -> str:
        lines = [
            [
                f"{title}: {name}",
                self.cell(sheet, f"rediscovery.columns.{name}.score"),
                f"`{match['column']}`",
                self.cell(sheet, f"rediscovery.baseline.columns.{name}.score"),
            ]
            for sheet, title in SHEETS.items()
            for name, match in self.runs(sheet)[0]["rediscovery"]["columns"].items()
        ]
        return markdown_table(["coded column", "ProFinder", "from, with seed 0", "plain table"], lines)

    def filled_sheets(self) -> str:
        runs, lines = self.of_sheets("filling"), []
        # By place and not by name, as a sheet with uncoded rows has a smaller third.
        for name, *systems in zip(runs[0], *(run.values() for run in runs), strict=True):
            means = [system["mean"] for system in systems]
            right, sure = (sum(system.get(key, 0) for system in systems) for key in ("sure_right", "sure"))
            scores = (f"{mean:.1f}" for mean in (*means, statistics.mean(means)))
            lines.append([name, *scores, f"{right / sure:.0%} of {sure:,}" if sure else ""])
        return markdown_table(["F1 of `fill`", *SHEETS.values(), "mean", "right at 0.8 or more"], lines)

    def filled_phee(self) -> str:
        first = self.runs("filling phee")[0]
        keys = [key + "±" * (key == "mean") for key in first["no rows"]]
        lines = [[name, *(self.cell("filling phee", f"{name}.{key}") for key in keys)] for name in first]
        header = ["typed", *keys[:-2], "mean", "right at 0.9 or more (%)"]
        return markdown_table(header, [[*line[:-1], line[-1] if float(line[-1]) else ""] for line in lines])

    def hard_cells(self) -> str:
        columns = {
            "right (%)": "right",
            "wrong (%)": "wrong",
            "empty (%)": "empty",
            "right if all were empty (%)": "baseline",
        }
        return self._by_corpus({title: f"hard {name}" for name, title in HARD.items()}, columns)

    def linking(self) -> str:
        columns = {"all texts": "linker.whole", "the unseen half": "linker.unseen"}
        columns |= {"tf-idf, all texts": "baseline.whole", "tf-idf, the unseen half": "baseline.unseen"}
        return self._by_corpus({title: f"incidents {name}" for name, title in LINKED.items()}, columns)

    def counting(self) -> str:
        shares = ", ".join(f"{title} {self.cell('incidents sheets', name)}" for name, title in SHEETS.items())
        dead, several = self.runs("incidents gun_violence")[0]["dead"], "incidents several"
        lines = [
            [
                "The dead of the shootings, summed over distinct incidents",
                str(dead["distinct"]),
                f"{dead['rows']} summed over rows; {dead['coded']} were coded",
            ],
            ["Rows of the coded sheets that are linked to another (%)", shares, "0 with no linking"],
            [
                "MUC-4 test documents with as many rows as templates (%)",
                self.cell(several, "right"),
                f"{self.cell(several, 'baseline')} with always one row",
            ],
        ]
        return markdown_table(["measure", "ProFinder", "to compare"], lines)

    def screening(self) -> str:
        columns = {"F1, no rows": "0.f1", "F1, 40 rows": "40.f1", "F1 of passing all": "baseline"}
        columns |= {"let in, no rows (%)": "0.let_in", "let in, 40 rows (%)": "40.let_in"}
        return self._by_corpus({title: f"incidents {name}" for name, title in SCREENED.items()}, columns)

    def by_part(self, measure: str, corpora: Iterable[str], baseline: str) -> str:
        """Each variant's F1 on each corpus: the whole, the development part, and the rest."""

        def line(overrides: str, whole: str, part: str) -> list[str]:
            keys = (f"{measure}.{whole}", f"dev.{measure}.{part}", f"rest.{measure}.{part}")
            return [self.cell(f"{corpus} {overrides}", key) for corpus in corpora for key in keys]

        lines = [[name, *line(overrides, "f1±", "f1")] for name, overrides in VARIANTS.items()]
        lines.append([baseline, *line("", "baseline.f1", "baseline.f1")])
        header = [title for corpus in corpora for title in (ANNOTATED[corpus], "dev", "rest")]
        return markdown_table(["system", *header], lines)

    def order(self) -> str:
        corpora = {"InScript": "inscript", "CrudeOil": "crudeoil", "MUC-4": "muc4", "CASIE": "casie"}
        columns = {name: f"sizes.{name}" for name in ("kinds", "frames", "events", "slots")}
        columns |= {"clear pairs": "order.pairs", "in the script's order (%)": "order.share"}
        return self._by_corpus(corpora, columns)

    def kinds(self) -> str:
        corpora = {"InScript": "inscript", "CASIE": "kinds casie"}
        columns = {"ProFinder": "kinds.nmi_given_number±", "baseline: NMF": "kinds.baseline.nmi±"}
        return self._by_corpus(corpora, columns)

    def _by_corpus(self, corpora: Mapping[str, str], columns: Mapping[str, str]) -> str:
        lines = [
            [title, *(self.cell(row, key) for key in columns.values())] for title, row in corpora.items()
        ]
        return markdown_table(["corpus", *columns], lines)

    def reading(self) -> str:
        measures = {
            "reach of cells": "cells.reach", "reach of triggers": "events.reach",
            "modality F1": "modality.f1", "modality F1 of negation alone": "modality.baseline.f1",
        }  # fmt: skip
        lines = [
            [name, *(self.cell(c, key) if key.split(".")[0] in self.runs(c)[0] else "" for c in ANNOTATED)]
            for name, key in measures.items()
        ]
        return markdown_table(["", *ANNOTATED.values()], lines)

    def pronouns(self) -> str:
        lines = [
            [name, *(self.cell("gum", f"{prefix}.{key}") for key in ("precision", "recall"))]
            for name, prefix in (
                ("ProFinder", "pronouns"),
                ("baseline: the last subject", "pronouns.baseline"),
            )
        ]
        return markdown_table(["system", "precision", "recall"], lines)

    def benchmark(
        self, rows: Mapping[str, str], columns: Mapping[str, str], more: Iterable[list[str]] = ()
    ) -> str:
        lines = [
            [name, f"`{row}`", *(self.cell(row, key) for key in columns.values())]
            for name, row in rows.items()
        ]
        return markdown_table(["system", "`+experiment=`", *columns], [*lines, *more])


def write_tables(folder: Path, pages: Iterable[Path]) -> list[str]:
    """Put each table whose rows are all in the folder between its marks. Returns the names of the others."""
    tables, incomplete = {}, []
    for name, make in Tables(folder).makers().items():
        try:
            tables[name] = f"<!-- {name} -->\n{make()}<!-- end -->"
        except MissingRowError:
            incomplete.append(name)
    marked = re.compile(r"<!-- (\w+) -->\n.*?<!-- end -->", re.DOTALL)
    for page in pages:
        text = marked.sub(lambda match: tables.get(match[1], match[0]), page.read_text(encoding="utf-8"))
        page.write_text(text, encoding="utf-8")
    return incomplete


def group_rows(rows: Iterable[str]) -> list[list[str]]:
    """The rows that can share their features, in the order of each group's first."""
    groups = defaultdict(list)
    for row in rows:
        groups[trials.feature_key(row)].append(row)
    return list(groups.values())


def run_group(rows: Sequence[str], folder: Path) -> float:
    """Run the rows, and save each as a file. Returns the seconds that it took."""
    gc.set_threshold(200_000)
    started = time.perf_counter()
    for row, runs in zip(rows, trials.run(rows), strict=True):
        write_json(folder / f"{row}.json", runs)
    return time.perf_counter() - started


def code_digest() -> str:
    """A hash of all that decides a row, but for the data: the code, the configs and the libraries."""
    patterns = (
        "profinder/**/*.py",
        "profinder/**/*.gz",
        "profinder/**/*.json",
        "conf/**/*.yaml",
        "experiments/benchmarks/**/*.py",
    )
    files = [file for pattern in (*patterns, "experiments/trials.py") for file in sorted(ROOT.glob(pattern))]
    return digest(
        *files, *sorted(f"{library.name} {library.version}" for library in metadata.distributions())
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m experiments.results", description=__doc__)
    parser.add_argument("patterns", nargs="*", help="run only the rows that match one of these expressions")
    parser.add_argument("--jobs", type=int, default=2, help="the number of processes, of one thread each")
    parser.add_argument(
        "--folder",
        type=Path,
        help="where rows are kept, whatever the code; by default any edit starts afresh",
    )
    arguments = parser.parse_args()
    folder = arguments.folder or Path("outputs/results", code_digest()[:16])
    wanted = [row for row in ROWS if any(re.search(pattern, row) for pattern in arguments.patterns or [""])]
    groups = group_rows(row for row in wanted if not (folder / f"{row}.json").exists())

    print(f"Rows are kept in {folder}", flush=True)
    os.environ |= dict.fromkeys([*_THREAD_VARIABLES, "POLARS_MAX_THREADS"], "1")
    with ProcessPoolExecutor(arguments.jobs, multiprocessing.get_context("spawn")) as pool:
        futures = {pool.submit(run_group, rows, folder): "; ".join(rows) for rows in groups}
        for future in as_completed(futures):
            if error := future.exception():  # Such as a missing data set. The other rows go on.
                traceback.print_exception(error)
            print(f"{futures[future]}: {'failed' if error else f'{future.result():.0f} s'}", flush=True)
            write_tables(folder, PAGES)
    if incomplete := write_tables(folder, PAGES):
        sys.exit(f"These tables lack some rows, and are left as they were: {', '.join(incomplete)}")


if __name__ == "__main__":
    main()
