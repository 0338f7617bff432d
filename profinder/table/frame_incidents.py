"""Each frame's own table. A row is the frame's clauses in one document that tell of one incident."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import polars as pl

from profinder.store.tables import Partition, look_up, row_numbers
from profinder.table.frame_columns import choose_columns
from profinder.table.rows import PHRASE, SETTING
from profinder.table.templates import MARK
from profinder.trained.assignments import IS_CONTENT
from profinder.trained.description import Frame

BEFORE, AFTER = ("doc_id", "incident"), ("date", "place", "events", "evidence")
_LEAST_CELLS = 2
_MOST_VALUES, _MOST_EVIDENCE = 6, 1500


class FrameIncident(NamedTuple):
    """A row. `cells` follow its frame's header, and `sentences` are the offsets of its evidence."""

    document: int
    frame: str
    cells: list[object]
    sentences: list[int]


@dataclass
class _Passage:
    """What one sentence, or a run of them, says under one frame."""

    sentences: list[tuple[int, str]] = field(default_factory=list)
    events: list[str] = field(default_factory=list)
    cells: list[tuple[str, object]] = field(default_factory=list)
    entities: set[int] = field(default_factory=set)
    times: list[tuple[str | None, str]] = field(default_factory=list)
    places: list[tuple[bool, str]] = field(default_factory=list)

    def add(self, other: "_Passage") -> None:
        for name, items in vars(self).items():
            (items.update if isinstance(items, set) else items.extend)(getattr(other, name))

    def agrees(self, other: "_Passage") -> bool:
        """Whether both may be of one incident.

        Another date alone may be the next day's arrest, and another place the hospital. So a new incident
        also has other people, and repeats an event of this one.
        """
        dates = ({iso or text.lower() for iso, text in passage.times} for passage in (self, other))
        names = ({text.lower() for is_name, text in passage.places if is_name} for passage in (self, other))
        differs = _differ(*dates) or _differ(*names)
        return not differs or bool(self.entities & other.entities) or not set(self.events) & set(other.events)


def _differ(some: set[str], others: set[str]) -> bool:
    return bool(some and others) and not any(a in b or b in a for a in some for b in others)


class FrameTables:
    """The columns of each frame's table, and the rows that an assigned partition gives them.

    What was negated or didn't happen is left out, or with `unasserted` is kept and marked.

    Attributes:
        columns: For each frame, the slots under each title.
        headers: For each frame, the titles of all its columns.
    """

    def __init__(
        self, frames: Sequence[Frame], names: Mapping[str, str], *, unasserted: bool = False
    ) -> None:
        self.frames, self._unasserted = frames, unasserted
        self.columns = {frame.id: choose_columns(frame, names, (*BEFORE, *AFTER)) for frame in frames}
        self.headers = {frame: [*BEFORE, *columns, *AFTER] for frame, columns in self.columns.items()}
        self._titles = {
            slot: title for columns in self.columns.values() for title in columns for slot in columns[title]
        }
        self._named = {self._titles[slot] for slot in names if slot in self._titles}

    def rows(self, partition: Partition) -> list[FrameIncident]:
        return list(self._rows(partition))

    def _rows(self, partition: Partition) -> Iterator[FrameIncident]:
        doc_ids = dict(partition.documents.select("document", "doc_id").iter_rows())
        openings = partition.arguments.filter(SETTING, clause=0).drop_nulls("value_date").reverse()
        opening_dates = {
            n: (iso, text) for n, iso, text in openings.select("document", "value_date", PHRASE).rows()
        }
        for (document, frame), sentences in self._passages(partition).items():
            passages = (p for p in _grouped(list(sentences.values())) if self._is_enough(p, frame))
            for number, passage in enumerate(passages, start=1):
                if number == 1 and not passage.times and document in opening_dates:
                    passage.times.append(opening_dates[document])
                cells = [doc_ids[document], number, *self._cells(passage, frame)]
                yield FrameIncident(document, frame, cells, [start for start, _ in passage.sentences])

    def _is_enough(self, passage: _Passage, frame: str) -> bool:
        titles = {title for title, _ in passage.cells}
        return len(titles) >= min(_LEAST_CELLS, len(self.columns[frame]) or 1) or bool(titles & self._named)

    def _passages(self, partition: Partition) -> dict[tuple[int, str], dict[int, _Passage]]:
        """For each document and frame, a passage for each sentence, by the sentence's start."""
        clauses = partition.clauses.with_columns(mark=MARK)
        is_kept = (
            IS_CONTENT
            & pl.col("frame").is_in(list(self.columns))
            & ((pl.col("mark") == "") | self._unasserted)
        )
        found: dict[tuple[int, str], dict[int, _Passage]] = defaultdict(dict)
        of_clause = {}
        verb = pl.col("lemma").str.replace_all("_", " ", literal=True) + pl.col("mark")
        columns = "index", "document", "frame", "whole_start", "sentence_start", "sentence_text", verb, "mark"
        for item, document, frame, start, shown_from, text, event, mark in (
            clauses.with_row_index().filter(is_kept).select(columns).iter_rows()
        ):
            if start not in (sentences := found[document, frame]):
                sentences[start] = _Passage([(shown_from, text)])
            sentences[start].events.append(event)
            of_clause[item] = sentences[start], mark
        for row in self._arguments(partition, list(of_clause)).iter_rows(named=True):
            passage, mark = of_clause[row["item"]]
            if row["title"]:
                passage.cells.append((row["title"], f"{_value(row)}{mark}" if mark else _value(row)))
            if not row["is_setting"]:
                passage.entities.update([row["entity"]] * (row["type"] == "person"))
            elif row["type"] == "place":
                passage.places.append((row["is_name"], row["phrase"]))
            elif row["is_date"]:
                passage.times.append((row["value_date"], row["phrase"]))
        return found

    def _arguments(self, partition: Partition, items: Sequence[int]) -> pl.DataFrame:
        """The arguments of the clauses at `items`, each with the `title` of the column that it fills.

        A time, or a part of another argument that is no number, fills only a column that the user named.
        """
        arguments, is_number = partition.arguments, pl.col("value_number").is_not_null()
        title = pl.lit(look_up(arguments["slot"], self._titles))
        is_minor = (
            (pl.col("type") == "time") | pl.col("relation").str.contains(".", literal=True)
        ) & ~is_number
        fills = (pl.col("type") != "pronoun") & (~is_minor | title.is_in(list(self._named)))
        entities = partition.entities[row_numbers(partition.entities, arguments, "entity")]
        arguments = arguments.select(
            "entity", "type", "is_name", "is_date", "value_number", "value_unit", "value_date", "value_time",
            item=row_numbers(partition.clauses, arguments, "clause"),
            title=pl.when(fills).then(title),
            name=entities.select(pl.col("name").str.replace_all(r"\s+", " ")).to_series(),
            phrase=PHRASE,
            is_setting=SETTING,
        )  # fmt: skip
        is_wanted = pl.col("title").is_not_null() | pl.col("is_setting") | (pl.col("type") == "person")
        return arguments.filter(pl.col("item").is_in(items), is_wanted)

    def _cells(self, passage: _Passage, frame: str) -> Iterator[object]:
        for title in self.columns[frame]:
            yield _cell([value for column, value in passage.cells if column == title])
        dates = [_date(iso) if iso[0] != "-" else text for iso, text in passage.times if iso]
        yield next(iter(dates or [text for _, text in passage.times]), None)
        yield _cell(
            [text for is_name, text in passage.places if is_name] or [t for _, t in passage.places[:1]]
        )
        yield "; ".join(dict.fromkeys(passage.events))
        yield joined_sentences(text for _, text in passage.sentences)


def joined_sentences(sentences: Iterable[str]) -> str:
    """The sentences on one line, cut short if they are very long."""
    text = " ".join(" ".join(sentences).split())
    return text if len(text) <= _MOST_EVIDENCE else text[:_MOST_EVIDENCE] + "\u2026"


def _grouped(sentences: Sequence[_Passage]) -> list[_Passage]:
    """A sentence goes to the latest incident that has one of its people, or else stays with the last."""
    incidents = [current := sentences[0]]
    for sentence in sentences[1:]:
        sharing = (known for known in (current, *incidents[::-1]) if known.entities & sentence.entities)
        current = next(sharing, current)
        if current.agrees(sentence):
            current.add(sentence)
        else:
            incidents.append(current := sentence)
    return incidents


def _value(argument: Mapping[str, Any]) -> object:
    number, unit, date = argument["value_number"], argument["value_unit"], argument["value_date"]
    if number is not None and (unit or argument["type"] == "number"):
        return f"{number:.15g} {unit}" if unit else int(number) if number.is_integer() else number
    if argument["type"] == "time":
        return _date(date) if date and date[0] != "-" else argument["value_time"] or argument["phrase"]
    return argument["name"] or argument["phrase"]


def _date(iso: str) -> datetime.date | str:
    return datetime.date.fromisoformat(iso) if len(iso) == len("2000-01-01") else iso


def _cell(values: Sequence[object]) -> object:
    """Each value once, and none that is part of another."""
    if len(values) < 2:
        return next(iter(values), None)
    distinct = {f" {str(value).lower()} ": value for value in values}
    kept = [value for key, value in distinct.items() if not any(key in other != key for other in distinct)]
    if len(kept) == 1:
        return kept[0]
    return "; ".join([*map(str, kept[:_MOST_VALUES]), *(["\u2026"] if kept[_MOST_VALUES:] else [])])
