"""A row for each incident: a frame's clauses in one document, as far as their dates and places agree."""

import datetime
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import polars as pl

from profinder.store.tables import Partition, look_up, row_numbers
from profinder.table.incident_columns import slot_titles
from profinder.table.rows import PHRASE, SETTING
from profinder.table.templates import MARK
from profinder.trained.assignments import IS_CONTENT
from profinder.trained.description import Frame

BEFORE, AFTER = ("doc_id", "incident"), ("date", "place", "events", "evidence")
_LEAST_CELLS = 2
_MOST_VALUES, _MOST_EVIDENCE = 6, 1500


class Quantity(NamedTuple):
    number: float
    unit: str

    def __str__(self) -> str:
        return f"{self.number:.15g} {self.unit}".strip()


class Incident(NamedTuple):
    """`cells` are in the order of its frame's header. `sentences` are the starts of its evidence's."""

    document: int
    frame: str
    cells: list[object]
    sentences: list[int]


@dataclass
class _Telling:
    """What one sentence, or a run of them, says under one frame."""

    sentences: list[tuple[int, str]] = field(default_factory=list)
    events: list[str] = field(default_factory=list)
    cells: list[tuple[str, object]] = field(default_factory=list)
    entities: set[int] = field(default_factory=set)
    times: list[tuple[str | None, str]] = field(default_factory=list)
    places: list[tuple[bool, str]] = field(default_factory=list)

    def add(self, other: "_Telling") -> None:
        for name, own in vars(self).items():
            (own.update if isinstance(own, set) else own.extend)(getattr(other, name))

    def agrees(self, other: "_Telling") -> bool:
        """Another date alone may be the next day's arrest, and another place the hospital. So a new incident
        has other people too, and tells of an event that this one has had."""
        dates, theirs = ({iso or text.lower() for iso, text in own.times} for own in (self, other))
        names, others = ({text.lower() for is_name, text in own.places if is_name} for own in (self, other))
        differs = _differ(dates, theirs) or _differ(names, others)
        return not differs or bool(self.entities & other.entities) or not set(self.events) & set(other.events)


def _differ(some: set[str], others: set[str]) -> bool:
    return bool(some and others) and not any(a in b or b in a for a in some for b in others)


class Incidents:
    """Without `unasserted`, what was negated or didn't happen is left out. With it, it is marked."""

    def __init__(
        self, frames: Sequence[Frame], names: Mapping[str, str], *, unasserted: bool = False
    ) -> None:
        titles = {frame.id: slot_titles(frame, names, (*BEFORE, *AFTER)) for frame in frames}
        self._titles = {slot: title for own in titles.values() for slot, title in own.items()}
        self._slots = {frame: list(dict.fromkeys(own.values())) for frame, own in titles.items()}
        self._named, self._unasserted = (
            {self._titles[own] for own in names if own in self._titles},
            unasserted,
        )
        self.columns = {
            frame: {title: [slot for slot in own if own[slot] == title] for title in self._slots[frame]}
            for frame, own in titles.items()
        }
        self.headers = {frame: [*BEFORE, *own, *AFTER] for frame, own in self._slots.items()}

    def of(self, partition: Partition) -> Iterator[Incident]:
        doc_ids = dict(partition.documents.select("document", "doc_id").iter_rows())
        for (document, frame), sentences in self._tellings(partition).items():
            found = [own for own in _grouped(list(sentences.values())) if self._is_enough(own, frame)]
            for number, own in enumerate(found, start=1):
                cells = [doc_ids[document], number, *self._cells(own, frame)]
                yield Incident(document, frame, cells, [start for start, _ in own.sentences])

    def _is_enough(self, telling: _Telling, frame: str) -> bool:
        titles = {title for title, _ in telling.cells}
        return len(titles) >= min(_LEAST_CELLS, len(self._slots[frame]) or 1) or bool(titles & self._named)

    def _tellings(self, partition: Partition) -> dict[tuple[int, str], dict[int, _Telling]]:
        """By document and frame, and then by sentence."""
        clauses = partition.clauses.with_columns(mark=MARK)
        is_kept = (
            IS_CONTENT
            & pl.col("frame").is_in(list(self._slots))
            & ((pl.col("mark") == "") | self._unasserted)
        )
        found: dict[tuple[int, str], dict[int, _Telling]] = defaultdict(dict)
        of_clause = {}
        verb = pl.col("lemma").str.replace_all("_", " ", literal=True) + pl.col("mark")
        columns = "index", "document", "frame", "whole_start", "sentence_start", "sentence_text", verb, "mark"
        for item, document, frame, start, shown_from, text, event, mark in (
            clauses.with_row_index().filter(is_kept).select(columns).iter_rows()
        ):
            if start not in (sentences := found[document, frame]):
                sentences[start] = _Telling([(shown_from, text)])
            sentences[start].events.append(event)
            of_clause[item] = sentences[start], mark
        for row in self._arguments(partition, list(of_clause)).iter_rows(named=True):
            telling, mark = of_clause[row["item"]]
            if row["title"]:
                telling.cells.append((row["title"], f"{_value(row)}{mark}" if mark else _value(row)))
            if not row["is_setting"]:
                telling.entities.update([row["entity"]] * (row["type"] == "person"))
            elif row["type"] == "place":
                telling.places.append((row["is_name"], row["phrase"]))
            elif row["value_date"] or row["value_number"] is None:  # And not how long it took.
                telling.times.append((row["value_date"], row["phrase"]))
        return found

    def _arguments(self, partition: Partition, items: Sequence[int]) -> pl.DataFrame:
        """A time, or a part of another argument that is no number, fills only a column with a name."""
        arguments, is_number = partition.arguments, pl.col("value_number").is_not_null()
        title = pl.lit(look_up(arguments["slot"], self._titles))
        is_minor = (
            (pl.col("type") == "time") | pl.col("relation").str.contains(".", literal=True)
        ) & ~is_number
        fills = (pl.col("type") != "pronoun") & (~is_minor | title.is_in(list(self._named)))
        entities = partition.entities[row_numbers(partition.entities, arguments, "entity")]
        arguments = arguments.select(
            "entity", "type", "is_name", "value_number", "value_unit", "value_date",
            item=row_numbers(partition.clauses, arguments, "clause"),
            title=pl.when(fills).then(title),
            name=entities.select(pl.col("name").str.replace_all(r"\s+", " ")).to_series(),
            phrase=PHRASE,
            is_setting=SETTING,
        )  # fmt: skip
        is_wanted = pl.col("title").is_not_null() | pl.col("is_setting") | (pl.col("type") == "person")
        return arguments.filter(pl.col("item").is_in(items), is_wanted)

    def _cells(self, telling: _Telling, frame: str) -> Iterator[object]:
        for title in self._slots[frame]:
            yield _cell([value for own, value in telling.cells if own == title])
        dates = [_date(iso) if iso[0] != "-" else text for iso, text in telling.times if iso]
        yield next(iter(dates or [text for _, text in telling.times]), None)
        yield _cell(
            [text for is_name, text in telling.places if is_name] or [t for _, t in telling.places[:1]]
        )
        yield "; ".join(dict.fromkeys(telling.events))
        evidence = " ".join(" ".join(text for _, text in telling.sentences).split())
        yield evidence if len(evidence) <= _MOST_EVIDENCE else evidence[:_MOST_EVIDENCE] + "\u2026"


def _grouped(sentences: Sequence[_Telling]) -> list[_Telling]:
    """A sentence goes to the latest incident that has one of its people, or else stays with the last."""
    incidents = [current := sentences[0]]
    for own in sentences[1:]:
        current = next(
            (known for known in (current, *incidents[::-1]) if known.entities & own.entities), current
        )
        if current.agrees(own):
            current.add(own)
        else:
            incidents.append(current := own)
    return incidents


def _value(argument: Mapping[str, Any]) -> object:
    number, unit, date = argument["value_number"], argument["value_unit"], argument["value_date"]
    if number is not None and (unit or argument["type"] == "number"):
        return Quantity(number, unit) if unit else int(number) if number.is_integer() else number
    if argument["type"] == "time":
        return _date(date) if date and date[0] != "-" else argument["phrase"]
    return argument["name"] or argument["phrase"]


def _date(iso: str) -> datetime.date | str:
    return datetime.date.fromisoformat(iso) if len(iso) == len("2000-01-01") else iso


def _cell(values: Sequence[object]) -> object:
    """Each value once, and none that is part of another."""
    if len(values) < 2:
        return next(iter(values), None)
    distinct = {f" {str(own).lower()} ": own for own in values}
    kept = [own for key, own in distinct.items() if not any(key in other != key for other in distinct)]
    return (
        kept[0]
        if len(kept) == 1
        else "; ".join(map(str, kept[:_MOST_VALUES])) + "; \u2026" * bool(kept[_MOST_VALUES:])
    )


def written(cell: object) -> str:
    return "" if cell is None else str(cell)


def packed(cells: Sequence[object]) -> bytes:
    """A line of JSON that keeps quantities and dates apart from text."""

    def tagged(cell: object) -> object:
        if isinstance(cell, datetime.date):
            return {"date": cell.isoformat()}
        return {"value": cell} if isinstance(cell, dict | list) else cell

    return json.dumps(list(map(tagged, cells))).encode() + b"\n"


def unpacked(line: bytes) -> list[object]:
    def untagged(cell: Any) -> object:
        if isinstance(cell, dict):
            return _date(cell["date"]) if "date" in cell else cell["value"]
        return Quantity(*cell) if isinstance(cell, list) else cell

    return list(map(untagged, json.loads(line)))
