"""Whatever a user does between two runs of `fill`, a typed cell stays, and a guess is never an example."""

import io
import tempfile
from pathlib import Path

import pandas as pd
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from profinder import ProFinderError
from profinder.readers.table import CHECKED, GUESSES, as_text
from profinder.review.respelling import plain_form

from reviewing import fill_file, fill_frame, report, value

NAMES = ["Age", "Town", "Day", "Depth"]
EDITS = {
    "Age": [lambda age: f"{age} months", lambda age: 900],
    "Town": [lambda town: str(town).upper() + "!", lambda town: "Perth"],
    "Day": [lambda day: "1999-12-31"],
    "Depth": [lambda depth: 55.5],
}
ROWS, COLUMNS, SEEDS = st.integers(0, 999), st.sampled_from(NAMES), st.integers(0, 99)


class Review(RuleBasedStateMachine):
    """`typed` has each example by its row's number and its column, or None for one that is not stated."""

    @initialize()
    def start(self):
        self.titles, self.next_number = {name: name for name in NAMES}, 30
        self.typed = {(number, name): value(name, number) for number in range(8) for name in NAMES}
        rows = [
            {"n": n, "Report": report(n), **{c: self.typed.get((n, c)) for c in NAMES}} for n in range(30)
        ]
        self.table, self.is_fresh = pd.DataFrame(rows), False
        self.fill("frame")

    def _row(self, row):
        return self.table.index[row % len(self.table)], self.table.n.iloc[row % len(self.table)]

    def _is_there(self, name):
        return self.titles[name] in self.table

    @rule(row=ROWS, name=COLUMNS, way=st.integers(0, 2))
    def change_or_delete_a_cell(self, row, name, way):
        label, number = self._row(row)
        if self._is_there(name) and pd.notna(cell := self.table.loc[label, self.titles[name]]):
            new = EDITS[name][way % len(EDITS[name])](cell) if way < 2 else None
            self.table.loc[label, self.titles[name]] = self.typed[number, name] = new

    @rule(row=ROWS)
    def check_a_row(self, row):
        label, number = self._row(row)
        if isinstance(self.table.loc[label, GUESSES], str):
            self.table.loc[label, CHECKED] = "x"
            for name in filter(self._is_there, NAMES):
                self.typed.setdefault((number, name), self.table.loc[label, self.titles[name]])

    @rule(seed=SEEDS)
    def sort(self, seed):
        self.table = self.table.sample(frac=1, random_state=seed).reset_index(drop=True)

    @rule(row=ROWS, size=st.integers(1, 3))
    def insert_rows(self, row, size):
        numbers, at = range(self.next_number, self.next_number + size), row % len(self.table)
        new, self.next_number = pd.DataFrame({"n": numbers, "Report": map(report, numbers)}), numbers.stop
        self.table = pd.concat([self.table[:at], new.astype(object), self.table[at:]], ignore_index=True)

    @rule(row=ROWS)
    def delete_a_row(self, row):
        self.table = self.table.drop(self._row(row)[0])

    @rule(row=ROWS)
    def edit_a_text(self, row):
        self.table.loc[self._row(row)[0], "Report"] += " It rained."

    @rule()
    def merge_with_another_table(self):
        other = pd.DataFrame({"n": self.table.n, f"extra {len(self.table.columns)}": "a remark"})
        self.table = self.table.drop(columns=other.columns[1], errors="ignore").merge(other, on="n")

    @rule(name=COLUMNS)
    def rename_a_column(self, name):
        self.table = self.table.rename(columns={self.titles[name]: self.titles[name] + " too"})
        self.titles[name], self.is_fresh = self.titles[name] + " too", False

    @rule(name=COLUMNS)
    def delete_a_column(self, name):
        self.table = self.table.drop(columns=self.titles[name], errors="ignore")
        self.typed = {key: cell for key, cell in self.typed.items() if key[1] != name}

    @precondition(lambda self: self.is_fresh)
    @rule(what=st.sampled_from(["Report", GUESSES, "Age"]), seed=SEEDS, is_cleared=st.booleans())
    def spoil_a_copy(self, what, seed, is_cleared):
        """Sorting one column alone, or emptying some records, is refused."""
        table = self.filled.copy()
        if is_cleared:
            table.loc[table.sample(10, random_state=seed).index, GUESSES] = None
        else:
            title = self.titles.get(what, what)
            table[title] = table[title].sample(frac=1, random_state=seed).to_numpy()
        try:
            result, _ = fill_frame(table, list(self.titles.values()))
        except ProFinderError as error:
            assert GUESSES in str(error) or "no longer fits its rows" in str(error)
        else:
            raise AssertionError(result.plan.statuses.known)

    @rule(way=st.sampled_from(["frame", "to_csv", "xlsx", "csv", "formatted csv"]))
    def fill(self, way):
        titles, table = list(self.titles.values()), self.table.copy()
        if way == "formatted csv":
            table = self._formatted(table)
        if way == "to_csv":
            table = pd.read_csv(io.StringIO(table.to_csv(index=False)))
        if way in ("frame", "to_csv"):
            result, filled = fill_frame(table, titles)
        else:
            result, filled = self._fill_file(table, titles, "xlsx" if way == "xlsx" else "csv")
        for name, title in self.titles.items():
            numbers = [int(number) for number in table.n]
            assert set(result.plan.statuses.known[title]) == {
                at for at, n in enumerate(numbers) if (n, name) in self.typed
            }
            for at, number in enumerate(numbers):
                right = table[title].iloc[at] if (number, name) in self.typed else value(name, number)
                assert text(filled[title].iloc[at]) == text(right)
        self.filled = filled.assign(n=filled.n.astype(int)).astype(object)
        self.table, self.is_fresh = self.filled.copy(), True

    def teardown(self):
        self.fill("xlsx")

    def _formatted(self, table):
        """As a spreadsheet saves days that are shown as d-mmm, and depths with no decimals."""
        formats = {"Day": lambda day: f"{day.day}-{day:%b}", "Depth": lambda depth: f"{depth:.0f}"}
        for name in filter(self._is_there, formats):
            read = (
                pd.to_numeric
                if name == "Depth"
                else lambda cell, errors: pd.to_datetime(cell, errors=errors, format="ISO8601")
            )
            cells = [(cell, read(cell, errors="coerce")) for cell in table[self.titles[name]]]
            table[self.titles[name]] = [
                cell if pd.isna(known) else formats[name](known) for cell, known in cells
            ]
        return table

    def _fill_file(self, table, titles, suffix):
        with tempfile.TemporaryDirectory() as name:
            source, filled = Path(name, f"in.{suffix}"), Path(name, f"filled.{suffix}")
            table.to_csv(source, index=False) if suffix == "csv" else table.to_excel(
                source, index=False, engine="xlsxwriter"
            )
            result, _ = fill_file(source, Path(name), titles)
            return result, pd.read_csv(filled, dtype=str) if suffix == "csv" else pd.read_excel(
                filled, dtype=object, engine="calamine"
            )


def text(cell):
    return (
        ""
        if pd.isna(cell)
        else plain_form(as_text(cell.to_pydatetime() if isinstance(cell, pd.Timestamp) else cell))
    )


TestReview = Review.TestCase
TestReview.settings = settings(
    max_examples=25,
    stateful_step_count=25,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],
)
