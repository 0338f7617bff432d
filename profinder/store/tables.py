"""The tables that a corpus is made of.

Rows are keyed by `document`, its place in the corpus, and by `clause` or `entity`, their places in the
document. Every table is in the order of its keys. Offsets count characters of the document's text.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from itertools import repeat
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

_INT, _REAL, _TEXT, _FLAG = pl.Int64(), pl.Float64(), pl.String(), pl.Boolean()

CLAUSE, ENTITY = ["document", "clause"], ["document", "entity"]
"""What the tables are joined on."""

DOCUMENTS = pl.Schema({
    "document": _INT, "doc_id": _TEXT, "text": _TEXT,
    "metadata": _TEXT,  # The user's other columns, as a JSON object.
    "analysis": pl.Binary(),  # Its clauses, if it came parsed.
    "date": pl.Date(), "date_order": _TEXT,  # When it was written, and how the corpus spells 06/04/2010.
})  # fmt: skip
CLAUSES = pl.Schema({
    "document": _INT, "clause": _INT, "lemma": _TEXT, "negated": _FLAG, "modality": _TEXT, "form": _TEXT,
    "start": _INT, "end": _INT, "text": _TEXT,  # Of its head.
    "whole_start": _INT, "whole_end": _INT,  # Of its sentence.
    "sentence_start": _INT, "sentence_end": _INT, "sentence_text": _TEXT,  # The same, cut short if huge.
})  # fmt: skip
ARGUMENTS = pl.Schema({
    "document": _INT, "clause": _INT, "entity": _INT, "lemma": _TEXT, "relation": _TEXT,
    "referent": _TEXT,  # Its lemma, or for a pronoun its noun's.
    "value_number": _REAL, "value_unit": _TEXT, "value_date": _TEXT, "value_time": _TEXT,
    "is_date": _FLAG,  # Even one with no `value_date`, such as "Monday" in a document that has no date.
    "word_type": _TEXT,  # Its type by this mention alone.
    "noun_class": _TEXT, "is_name": _FLAG, "link": _TEXT, "determiner": _TEXT, "position": _INT,
    "modifiers": _TEXT,  # Joined by tabs.
    "head_start": _INT, "head_end": _INT, "head": _TEXT,
    "start": _INT, "end": _INT, "text": _TEXT,  # Of its whole phrase.
})  # fmt: skip
ENTITIES = pl.Schema({
    "document": _INT, "entity": _INT, "name": _TEXT, "type": _TEXT, "age": _REAL, "mentions": _INT,
    "start": _INT, "end": _INT, "head_start": _INT, "head_end": _INT,  # Of the mention that is its name.
})  # fmt: skip
VALUES = pl.Schema({  # All that the parser of values finds, whether or not it is an argument.
    "document": _INT, "start": _INT, "end": _INT, "kind": _TEXT, "number": _REAL, "unit": _TEXT,
    "time": _TEXT, "text": _TEXT, "date": _TEXT,
})  # fmt: skip
RECASED = pl.Schema({"document": _INT, "text": _TEXT})  # Each text that is in capitals, in ordinary case.


@dataclass(frozen=True, eq=False)
class Partition:
    """Consecutive documents, few enough to hold in memory, and what the stages have found in them.

    The features stage adds `modelled` and `type` to the arguments, and `kind` and
    `kind_support` to the documents.
    Decoding adds `frame` and `event` to the clauses; `frame`, `slot`, `probability` and `specificity` to
    the arguments; and `frames`, each frame's expected share of the clauses, to the documents.
    `decoded_event` and `decoded_slot` are from before any edit. With an encoder, arguments have a `vector`.
    """

    documents: pl.DataFrame
    clauses: pl.DataFrame = field(default_factory=CLAUSES.to_frame)
    arguments: pl.DataFrame = field(default_factory=ARGUMENTS.to_frame)
    entities: pl.DataFrame = field(default_factory=ENTITIES.to_frame)
    values: pl.DataFrame = field(default_factory=VALUES.to_frame)
    recased: pl.DataFrame = field(default_factory=RECASED.to_frame)

    def tables(self) -> dict[str, pl.DataFrame]:
        return {table.name: getattr(self, table.name) for table in fields(self)}

    def packed(self, without: str = "") -> bytes:
        """Its tables in Arrow's format, as the cells of one more table."""
        tables = {name: [_arrow(table)] for name, table in self.tables().items() if name != without}
        return pl.DataFrame(tables).write_ipc(None).getvalue()

    @classmethod
    def unpacked(cls, content: bytes, **others: pl.DataFrame) -> "Partition":
        return cls(**{cell.name: pl.read_ipc(cell[0]) for cell in pl.read_ipc(content)}, **others)

    def place(self, table: pl.DataFrame) -> NDArray[np.int64]:
        """The row of the documents that each of a table's rows belongs to."""
        return np.searchsorted(self.documents["document"].to_numpy(), table["document"].to_numpy())

    def count(self, table: pl.DataFrame) -> NDArray[np.int64]:
        """How many of a table's rows each document has."""
        return np.bincount(self.place(table), minlength=len(self.documents))

    def cased_texts(self) -> dict[int, str]:
        """Each document's text in ordinary case, with the same offsets."""
        return dict(pl.concat([self.documents[RECASED.names()], self.recased]).iter_rows())

    def unassigned(self) -> "Partition":
        """Its tables as the parser gave them."""
        schemas = DOCUMENTS, CLAUSES, ARGUMENTS, ENTITIES, VALUES, RECASED
        return Partition(*(t[s.names()] for t, s in zip(self.tables().values(), schemas, strict=True)))

    def within(self, documents: pl.Series) -> "Partition":
        is_chosen = pl.col("document").is_in(documents.implode())
        return Partition(*(table.filter(is_chosen) for table in self.tables().values()))

    @classmethod
    def joined(cls, parts: Sequence["Partition"]) -> "Partition":
        tables = zip(*(part.tables().values() for part in parts), strict=True)
        return cls(*(pl.concat(same_tables, rechunk=True) for same_tables in tables))


def _arrow(table: pl.DataFrame) -> bytes:
    return table.write_ipc(None, compression="lz4").getvalue()


def join(left: pl.DataFrame, right: pl.DataFrame, on: str | Sequence[str], how: Any = "left") -> pl.DataFrame:
    """A join that keeps the order of the rows, which polars doesn't unless it is asked."""
    order: Any = "left" if how in ("semi", "anti") else "left_right"
    return left.join(right, on=on, how=how, maintain_order=order)


def look_up(keys: pl.Series, values: Mapping[Any, Any], default: Any = None) -> pl.Series:
    """The text that each key maps to. A join would hash the whole mapping on every call."""
    return pl.Series(keys.name, list(map(values.get, keys.to_list(), repeat(default))), pl.String)


def look_up_ids(keys: pl.Series, ids: Mapping[str, int], default: int) -> NDArray[np.int64]:
    return np.fromiter(map(ids.get, keys.to_list(), repeat(default)), np.int64, len(keys))


def row_numbers(table: pl.DataFrame, referring: pl.DataFrame, key: str) -> NDArray[np.int64]:
    """The row of the clauses or of the entities, by `key`, that each of the `referring` rows belongs to."""
    first = np.searchsorted(table["document"].to_numpy(), referring["document"].to_numpy())
    return np.asarray(first + referring[key].to_numpy(), np.int64)
