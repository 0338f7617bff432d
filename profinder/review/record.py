"""The record of guesses: what each row held when it was last filled. It travels in a column of the sheet."""

import base64
import hashlib
import heapq
import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self

from pydantic import TypeAdapter

from profinder.readers.table import fold
from profinder.review.respelling import plain_form

_TEXT_LENGTH = 8_000  # Of a longer text, a spreadsheet may cut the end off.
_TITLE_DIGEST = 3
_STORED = TypeAdapter(tuple[str, str, str, dict[str, str], dict[str, str], str] | dict[str, str | None])


class Record(NamedTuple):
    """One row's record. In format 3 it has only `guesses`, and the cells that were not stated.

    Attributes:
        text: The digest of the row's text, which shows whether the record is still beside it.
        following: That of the next text with a guess, which shows if that row has lost its record.
        titles: The digests of the sheet's titles, which tell a renamed column from one that was there.
        guesses: Each guessed cell, by its column's title. "" is a cell for which nothing was found.
        typed: The digest of each cell that was an example. "" is one that was left empty.
        lot: What decides whether the row is in the audit. See `lots`.
    """

    text: str
    following: str
    titles: str
    guesses: Mapping[str, str]
    typed: Mapping[str, str]
    lot: str = ""

    @classmethod
    def loads(cls, cell: str) -> Self:
        """It raises `ValueError` if the cell is no record."""
        if isinstance(stored := _STORED.validate_json(cell), tuple):
            return cls(*stored)
        guesses = {name: guess for name, guess in stored.items() if guess is not None}
        return cls("", "", "", guesses, {name: "" for name in stored if name not in guesses})

    def dumps(self) -> str:
        return json.dumps(self, separators=(",", ":"))  # In ASCII, so that no choice of encoding changes it.

    @property
    def digests(self) -> dict[str, str]:
        """The digest of each recorded cell, guessed or typed."""
        return {name: cell_digest(guess) for name, guess in self.guesses.items()} | dict(self.typed)

    def had(self, title: str) -> bool:
        return _digest(fold(title), _TITLE_DIGEST) in re.findall("." * _TITLE_DIGEST, self.titles)

    def retitled(self, titles: Mapping[str, str]) -> Self:
        """The record of these columns alone, under their new titles."""
        guesses, typed = (
            {titles[name]: cell for name, cell in cells.items() if name in titles}
            for cells in (self.guesses, self.typed)
        )
        return self._replace(guesses=guesses, typed=typed)


NO_RECORD = Record("", "", "", {}, {})


def tied(records: Sequence[Record], texts: Iterable[str], titles: Iterable[str]) -> list[Record]:
    """The records of a whole sheet, tied to its texts and its titles."""
    digests, header = list(map(text_digest, texts)), "".join(_digest(fold(t), _TITLE_DIGEST) for t in titles)
    pairs, found = list(zip(records, digests, strict=True)), []
    following = next((digest for record, digest in pairs if any(record.guesses.values())), "")
    for record, digest in reversed(pairs):
        found.append(record._replace(text=digest, following=following, titles=header))
        following = digest if any(record.guesses.values()) else following
    return found[::-1]


def lots(texts: Iterable[str], seed: int, recorded: Sequence[str] = ()) -> list[str]:
    """A random key for each row, which no sorting changes. A blank text has none.

    A row keeps its `recorded` one, even if its text was edited. Each copy of a text has its own.
    """
    taken, copies, found = set[str](), Counter[str](), []
    kept = {lot: at for at, lot in reversed(list(enumerate(recorded))) if lot}
    for at, text in enumerate(texts):
        lot, digest = recorded[at] if recorded else "", text_digest(text)
        if not text.strip():
            lot = ""
        elif kept.get(lot) != at:
            while not lot or lot in kept or lot in taken:
                copies[digest] += 1
                lot = _digest(f"{seed} {digest} {copies[digest]}", 8)
        taken.add(lot)
        found.append(lot)
    return found


def drawn(lots: Sequence[str], size: int) -> list[int]:
    """The places of the audit's rows, in the order of their drawing. A larger audit starts with a smaller."""
    return heapq.nsmallest(size, (at for at, lot in enumerate(lots) if lot), key=lots.__getitem__)


def text_digest(text: str) -> str:
    """It goes by ASCII's letters and digits, which survive any encoding and any line ends."""
    return _digest("".join(re.findall("[A-Za-z0-9]+", text))[:_TEXT_LENGTH], 8)


def cell_digest(cell: str) -> str:
    return cell and _digest(plain_form(cell), 4)


def _digest(text: str, length: int) -> str:
    return base64.b64encode(hashlib.sha256(text.encode(errors="replace")).digest()).decode()[:length]
