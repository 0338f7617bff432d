"""Regenerates the tables in docs/results.md and the README, as means over seeds 0 to 4.

    python -m experiments.results [PATTERN ...]     runs the missing rows that match, or all of them

A row is a corpus and some overrides. Finished rows are kept in outputs/results/, so that the tables can be
made in several sittings. They count only while the code, the configs and the libraries' versions stay.
"""

import gc
import json
import re
import statistics
import sys
from collections.abc import Iterable, Mapping, Sequence
from importlib import metadata
from pathlib import Path

import profinder
from experiments import trials
from profinder.cli.launch import CONF
from profinder.report.markdown import markdown_table
from profinder.store.cache import digest
from profinder.store.files import write_json

ROOT = Path(__file__).parents[1]
START = "learning.first_iterations=0 learning.grow_iterations=0"
ANNOTATED = {"inscript": "InScript", "crudeoil": "CrudeOil", "phee": "PHEE"}
VARIANTS = {
    "**ProFinder**": "",
    "the start alone": START,
    "no encoder": "encoder=none",
    "no growth": "learning.grow=false",
    "no ties between mentions": "emissions.entity_caseframes=0 emissions.other_caseframes=0",
}
MUC4 = {
    **{name: f"muc4 {overrides}".strip() for name, overrides in VARIANTS.items()},
    "without the instrument role": "muc4 learning.instrument_role=false",
    "with five seeds a role": "muc4_guided",
    "the paper read literally": "muc4_paper",
    "baseline: clustering": "muc4 baseline=clustering baseline.cluster_size=600",
    "baseline: a slot a caseframe": "muc4 baseline=caseframes",
}
CASIE = {
    **{name: f"casie {VARIANTS[name]}".strip() for name in list(VARIANTS)[:3]},
    "baseline: clustering": "casie baseline=clustering",
    "baseline: a slot a caseframe": "casie baseline=caseframes",
}
ROWS = [
    *(f"{corpus} {overrides}".strip() for overrides in VARIANTS.values() for corpus in ANNOTATED),
    *MUC4.values(), *CASIE.values(), "kinds casie", "kinds reuters",
]  # fmt: skip
MUC4_COLUMNS = {
    "slots": "sizes.slots", "dev F1": "dev.f1", "P": "test.precision", "R": "test.recall",
    "test F1": "test.f1±", "4-to-1": "test.four_to_one.f1", "1-to-1": "test.one_to_one.f1",
    "gold documents (oracle)": "test.gold_documents_oracle.f1",
}  # fmt: skip
CASIE_COLUMNS = {
    "slots": "sizes.slots", "fitted F1": "dev.f1", "P": "test.precision", "R": "test.recall",
    "test F1": "test.f1±", "5-to-1": "test.5_to_1.f1",
}  # fmt: skip
PUBLISHED = {
    "published: ProFinder (2013)": {"P": 32, "R": 37, "test F1": 34, "gold documents (oracle)": 43},
    "published: Chambers and Jurafsky (2011)": {"P": 48, "R": 25, "test F1": 33},
    "published: Chambers (2013)": {"test F1": 41},
}


def code_digest() -> str:
    """Of all that decides a row, but for the data."""
    package = Path(profinder.__file__).parent
    files = [*package.rglob("*.py"), *package.rglob("*.gz"), *CONF.rglob("*.yaml")]
    libraries = sorted(f"{own.name} {own.version}" for own in metadata.distributions())
    return digest(Path(trials.__file__), *sorted(files), *libraries)


class Tables:
    def __init__(self, saved: Mapping[str, Sequence[trials.Metrics]]) -> None:
        self._saved = saved

    def cell(self, row: str, key: str) -> str:
        """The mean of a dotted key. A last ± adds the standard deviation."""
        values = list(self._saved[row.strip()])
        for part in key.removesuffix("±").split("."):
            values = [value[part] for value in values]
        spread = f" ± {statistics.stdev(values):.1f}" if key.endswith("±") and len(values) > 1 else ""
        digits = 0 if key.startswith("sizes") or key.endswith("pairs") else 1
        return f"{statistics.mean(values):.{digits}f}{spread}"

    def benchmark(
        self, rows: Mapping[str, str], columns: Mapping[str, str], extra: Iterable[list] = ()
    ) -> str:
        own = [
            [name, f"`{row}`", *(self.cell(row, key) for key in columns.values())]
            for name, row in rows.items()
        ]
        return markdown_table(["system", "`+experiment=`", *columns], [*own, *extra])

    def by_part(self, measure: str, corpora: Sequence[str], baseline: str) -> str:
        def line(overrides: str, whole: str, part: str) -> list[str]:
            keys = (f"{measure}.{whole}", f"dev.{measure}.{part}", f"rest.{measure}.{part}")
            return [self.cell(f"{corpus} {overrides}", key) for corpus in corpora for key in keys]

        rows = [[name, *line(overrides, "f1±", "f1")] for name, overrides in VARIANTS.items()]
        header = [title for corpus in corpora for title in (ANNOTATED[corpus], "dev", "rest")]
        return markdown_table(
            ["system", *header], [*rows, [baseline, *line("", "baseline.f1", "baseline.f1")]]
        )

    def headline(self) -> str:
        cells = ("", "cells.f1"), (START, "cells.f1"), ("", "cells.baseline.f1")
        rows = [
            [f"{title}, cells", *(self.cell(f"{corpus} {own}", key) for own, key in cells)]
            for corpus, title in ANNOTATED.items()
        ]
        for title, corpus, key in (
            ("MUC-4 test, up to four slots a role", "muc4", "test.f1"),
            ("MUC-4 test, one slot a role", "muc4", "test.one_to_one.f1"),
            ("CASIE, one slot a role", "casie", "test.f1"),
        ):
            rows.append(
                [title, *(self.cell(f"{corpus} {own}", key) for own in ("", START, "baseline=caseframes"))]
            )
        return markdown_table(["F1 on", "ProFinder", "the start alone, without EM", "plain baseline"], rows)

    def reading(self) -> str:
        measures = {
            "reach of cells": "cells.reach", "reach of triggers": "events.reach",
            "modality F1": "modality.f1", "modality F1 of negation alone": "modality.baseline.f1",
        }  # fmt: skip
        rows = (
            [name, *(self.cell(c, key) if key.split(".")[0] in self._saved[c][0] else "" for c in ANNOTATED)]
            for name, key in measures.items()
        )
        return markdown_table(["", *ANNOTATED.values()], rows)

    def all(self) -> dict[str, str]:
        sizes = ("sizes.frames", "sizes.events", "sizes.slots", "order.pairs", "order.share")
        modelled = {"inscript": "InScript", "crudeoil": "CrudeOil", "muc4": "MUC-4", "casie": "CASIE"}
        kinds = {"inscript": "InScript", "kinds casie": "CASIE", "kinds reuters": "Reuters"}
        published = (
            [name, "", *(str(own.get(c, "")) for c in MUC4_COLUMNS)] for name, own in PUBLISHED.items()
        )
        return {
            "headline": self.headline(),
            "reading": self.reading(),
            "cells": self.by_part("cells", list(ANNOTATED), "baseline: a column a lemma or caseframe"),
            "events": self.by_part("events", list(ANNOTATED)[:2], "baseline: an event a lemma"),
            "order": markdown_table(
                ["corpus", "frames", "events", "slots", "clear pairs", "in the script's order (%)"],
                ([title, *(self.cell(row, key) for key in sizes)] for row, title in modelled.items()),
            ),
            "kinds": markdown_table(
                ["corpus", "ProFinder", "baseline: NMF"],
                (
                    [title, *(self.cell(row, f"kinds.{key}") for key in ("nmi±", "baseline.nmi±"))]
                    for row, title in kinds.items()
                ),
            ),
            "muc4": self.benchmark(MUC4, MUC4_COLUMNS, published),
            "casie": self.benchmark(CASIE, CASIE_COLUMNS),
        }


def main(patterns: list[str]) -> None:
    gc.set_threshold(200_000)
    folder = Path("outputs/results", code_digest()[:16])
    files = {row: folder / f"{row}.json" for row in ROWS}
    for row, file in files.items():
        if not file.exists() and (not patterns or any(re.search(own, row) for own in patterns)):
            write_json(file, trials.run(row))
            print(row, flush=True)
    if missing := [row for row, file in files.items() if not file.exists()]:
        sys.exit(f"The docs are left as they are until these rows have run too: {'; '.join(missing)}")
    tables = Tables({row: json.loads(file.read_bytes()) for row, file in files.items()}).all()
    for page in (ROOT / "README.md", ROOT / "docs" / "results.md"):
        marked = re.compile(r"<!-- (\w+) -->\n.*?<!-- end -->", re.DOTALL)
        text = marked.sub(
            lambda own: f"<!-- {own[1]} -->\n{tables[own[1]]}<!-- end -->", page.read_text(encoding="utf-8")
        )
        page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
