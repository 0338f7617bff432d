"""The user's own workbook, with cells filled in and guesses marked."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from profinder.columns.cell import Cell
from profinder.errors import ProFinderError
from profinder.filling.result import FillResult
from profinder.readers.errors import ZIP_ERRORS
from profinder.readers.sheet import Sheet
from profinder.readers.table import (
    AUDIT,
    CHECKED,
    GUESSES,
    INCIDENT_ID,
    MORE_INCIDENTS,
    Layout,
    as_text,
    is_added,
    storable,
)
from profinder.writers.grid_workbook import cell_value, grid_workbook
from profinder.xlsx.formulas import Place
from profinder.xlsx.notes import change_notes, read_notes
from profinder.xlsx.package import Element
from profinder.xlsx.references import LAST_COLUMN, LAST_ROW, Area
from profinder.xlsx.sort_range import SortRange
from profinder.xlsx.workbook import OpenWorkbook, style_of
from profinder.xlsx.worksheet import has_content

_AUTHOR, _INK, _SHADE = "ProFinder", "FF1F4E9E", "FFFFE699"
# Our notes are known by their words, as LibreOffice drops their author.
_NOTE = re.compile(r"(?m)^(Guess|Perhaps): .* \(\d+%\)\r?\n.*")
_WORTH_A_LOOK = 0.2
_MALFORMED = (SyntaxError, LookupError, ValueError, TypeError, AttributeError, *ZIP_ERRORS)

Columns = Mapping[str, Mapping[int, object]]
"""New cells, by their column's title and their row's place."""


class UserWorkbook:
    """The sheet's .xlsx file, or a new one with any other file's cells.

    It is opened, and given its new columns, before any work is done, so that `losses` can name what it
    can't keep.
    """

    def __init__(self, sheet: Sheet, names: Sequence[str]) -> None:
        self._sheet, self._names, self.losses = (
            sheet,
            [*names, CHECKED, GUESSES, AUDIT, INCIDENT_ID, MORE_INCIDENTS],
            list[str](),
        )
        if max(sheet.numbers) > LAST_ROW:
            raise ProFinderError(f"A workbook holds {LAST_ROW:,} rows at most. Fill the sheet in parts.")
        if sheet.workbook:
            try:
                self._open(book := OpenWorkbook(sheet.workbook), {title: title for title in sheet.tabs})
                self.losses += book.losses
                return
            except ProFinderError:
                raise
            except _MALFORMED as error:
                self.losses = [f"all but its values, as its XML is malformed ({error})"]
        book, cut = grid_workbook(sheet)
        self._open(book, {title: tab.title for title, tab in zip(sheet.tabs, book.sheets, strict=True)})
        self.losses += cut

    def filled(self, result: FillResult, marks: Columns) -> tuple[bytes, Columns]:
        """The workbook, and the sheet's formulas whose results are now out of date."""
        doubtful, changed = result.doubtful(), list[Place]()
        notes = {title: dict[tuple[int, int], str]() for title in self._tabs}
        for name, cells in result.guesses.items():
            known = result.plan.statuses.known[name]
            typed = next((at for at in known if as_text(self._sheet.rows[at].get(name))), None)
            code = (
                "General"
                if typed is None
                else self._book.styles.number_format(style_of(self._cell(typed, name)))
            )
            for at in known:
                self._unmark(self._cell(at, name))
            for at, cell in cells.items():
                self._style_guess(
                    at, name, code, is_empty=cell.value is None, is_doubtful=(name, at) in doubtful
                )
                notes[self._sheet.places[at][0].title][self._place(at, name)] = _note(cell)
        for name, new in {**result.new_cells, **marks}.items():
            for at, value in new.items():
                changed += self._put(at, name, value)
        for title in self._tabs:
            self._renew_notes(title, notes[title], list(result.values))
        stale, formulas = self._book.drop_stale_results(changed), defaultdict[str, dict[int, object]](dict)
        for at, (layout, _) in enumerate(self._sheet.places if stale else ()):
            for name in self._sheet.rows[at].keys() & layout.columns.keys():
                if formula := stale.get((self._tabs[layout.title].title, *self._place(at, name))):
                    formulas[name][at] = formula
        return self._book.save(), formulas

    def _open(self, book: OpenWorkbook, titles: Mapping[str, str]) -> None:
        layouts = {layout.title: layout for layout, _ in self._sheet.places}
        self._book, self._tabs = book, {title: book.sheet(titles[title]) for title in layouts}
        self._added = {title: self._add_columns(layout) for title, layout in layouts.items()}
        self._notes = {title: read_notes(tab) for title, tab in self._tabs.items()}

    def _add_columns(self, layout: Layout) -> dict[str, int]:
        """Adds the columns that the tab lacks, within its table or filter, and returns where they are."""
        tab, header = self._tabs[layout.title], layout.header or 1
        titles = {column + 1: name for name, column in layout.columns.items()}
        if not layout.header:  # The new columns can't do without titles.
            self._book.insert_first_row(tab)
            for column, name in titles.items():
                self._book.put(tab, header, column, name)
        sort_range = SortRange.around(tab, Area(header, min(titles), header + 1, max(titles)))
        taken = {column for row, column, cell in tab.cells() if row >= header and has_content(cell)}
        taken.update(
            c for area in tab.merged() if area.bottom >= header for c in range(area.left, area.right + 1)
        )
        new = [name for name in self._names if layout.column(name) is None]
        own = [at + 1 for name in self._names if (at := layout.column(name)) is not None]
        last = max(
            [
                sort_range.area.right if sort_range and sort_range.area.right < LAST_COLUMN else max(titles),
                *own,
            ]
        )
        first = next(c for c in range(last + 1, LAST_COLUMN + 2) if taken.isdisjoint(range(c, c + len(new))))
        added = {name: column for column, name in enumerate(new, first)}
        if first + len(new) > LAST_COLUMN + 1:
            raise ProFinderError(f"The sheet {tab.title!r} has no room for {len(new)} more columns.")
        for name, column in added.items():
            tab.cell(header, column).set(
                "s", str(style_of(tab.cell(header, max(c for c in titles if c < first))))
            )
            self._book.put(tab, header, column, storable(name))
            tab.size_column(column, max(len(name) + 3, 14), is_hidden=name == GUESSES)
        cells = self._sheet.tabs[layout.title][header - 1] if layout.header else []
        titles = {at: cell for at, cell in enumerate(cells, 1) if isinstance(cell, str)} if cells else titles
        titles |= {column: storable(name) for name, column in added.items()}
        if sort_range and not sort_range.widen(max([*own, *added.values()]), titles):
            self.losses.append(
                f"whole rows if you sort {tab.title!r} by its table, which can't take new columns"
            )
        return added

    def _place(self, at: int, name: str) -> tuple[int, int]:
        layout = self._sheet.places[at][0]
        column = layout.column(name)
        return self._sheet.numbers[at], self._added[layout.title][name] if column is None else column + 1

    def _cell(self, at: int, name: str) -> Element:
        return self._tabs[self._sheet.places[at][0].title].cell(*self._place(at, name))

    def _put(self, at: int, name: str, value: object) -> list[Place]:
        """Writes a cell, and returns its place if its value is another."""
        layout, old = self._sheet.places[at][0], self._sheet.rows[at].get(name)
        if layout.column(name) is None and name not in self._added[layout.title]:
            return []  # It is a record from a merge, in another tab.
        tab, place = self._tabs[layout.title], self._place(at, name)
        self._book.put(tab, *place, cell_value(value))
        if tab.is_protected and (name == CHECKED or not is_added(name)):
            cell = tab.cell(*place)
            cell.set("s", str(self._book.styles.unlocked(style_of(cell))))
        return [(tab.title, *place)] if as_text(old) != as_text(value) else []

    def _style_guess(self, at: int, name: str, code: str, *, is_empty: bool, is_doubtful: bool) -> None:
        """`code` is the number format of the column's typed cells."""
        styles, cell = self._book.styles, self._cell(at, name)
        style = styles.without_ink(style_of(cell), _INK, _SHADE)
        if not is_empty:
            if code != "General" == styles.number_format(style):
                style = styles.with_number_format(style, code)
            style = styles.with_ink(styles.shaded(style, _SHADE) if is_doubtful else style, _INK)
        cell.set("s", str(style))

    def _unmark(self, cell: Element) -> None:
        if (style := self._book.styles.without_ink(style_of(cell), _INK, _SHADE)) != style_of(cell):
            cell.set("s", str(style))

    def _renew_notes(self, title: str, new: Mapping[tuple[int, int], str], names: Sequence[str]) -> None:
        """Replaces our notes in these columns. What the user wrote in a note stays, and gets no guess."""
        at = next(at for at, (layout, _) in enumerate(self._sheet.places) if layout.title == title)
        columns, old = {self._place(at, name)[1] for name in names}, self._notes[title]
        texts: dict[tuple[int, int], str | None] = {
            p: text for p, text in new.items() if text and p not in old
        }
        for place, text in old.items():
            if place[1] in columns and _NOTE.search(text):
                texts[place] = _NOTE.sub("", text).strip() or new.get(place)
        change_notes(self._tabs[title], texts, _AUTHOR)


def _note(cell: Cell) -> str:
    """An empty cell's note has its best offer, unless that is too unlikely to be worth a look."""
    offers = [one for one in cell.offers[:1] if one.probability >= _WORTH_A_LOOK]
    word, shown = ("Guess", cell.evidence) if cell.evidence else ("Perhaps", offers)
    lines = (
        f"{word}: {' '.join(as_text(one.value).split())} ({one.probability:.0%})\n{one.sentence}"
        for one in shown
    )
    return storable("\n\n".join(lines))
