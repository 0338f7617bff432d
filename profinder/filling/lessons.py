"""Which texts a language model is asked to read: some typed rows, a random sample, and the doubtful rows."""

import random
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

import polars as pl

from profinder.columns.excerpts import excerpts
from profinder.columns.learner import ColumnLearner
from profinder.columns.taught import form_entry
from profinder.errors import ProFinderError, warn_about
from profinder.filling.filler import Filler, Learned, Replies
from profinder.filling.suggestions import worth_typing
from profinder.language_model.prompt import Reply
from profinder.language_model.teacher import Teacher
from profinder.readers.document import Document
from profinder.store.tables import Partition
from profinder.table.table import Table

_EXCERPT = 5000  # In characters.
_TYPED_SHARE, _SAMPLE_SHARE = 0.1, 0.6  # Of the texts that it may read. The rest are the doubtful ones.
_POOL = 10  # The doubtful rows are sought among so many times their number.


class Lessons:
    """A teacher's replies for a sheet. Cached ones count towards its limit, so a second run asks nothing."""

    def __init__(
        self, teacher: Teacher, filler: Filler, documents: Sequence[Document], assigned: Sequence[Partition]
    ) -> None:
        self._teacher, self._filler, self._documents, self._assigned = teacher, filler, documents, assigned

    def taught(
        self, learned: Learned, typed: Collection[int], learn: Callable[[Replies], Learned]
    ) -> Learned:
        """The columns that `learn` makes with the replies. The `typed` rows have no cell left to fill."""
        columns = {name: c for name, c in learned.columns.items() if isinstance(c, ColumnLearner)}
        if not columns:
            return learned
        self._form, self._asked = {name: form_entry(column) for name, column in columns.items()}, set[str]()
        most, order = (
            self._teacher.max_texts,
            random.Random(0).sample(range(len(self._documents)), len(self._documents)),
        )
        self._asked.update(
            self._documents[at].text for at, known in enumerate(self._known()) if len(known) == len(columns)
        )
        untyped = [at for at in order if at not in typed]
        self._read((at for at in order if at in typed), int(_TYPED_SHARE * most))
        self._read(untyped, most if len(untyped) + len(self._asked) <= most else int(_SAMPLE_SHARE * most))
        unread = [at for at in untyped if self._documents[at].text not in self._asked]
        if unread and (room := most - len(self._asked)) > 0:
            table = Table(self._filler.trained, learn(self._replies(self._known())).columns)
            pool = pl.Series(unread[: _POOL * room], dtype=pl.Int64)
            rows = [
                row
                for part in self._assigned
                for row in table.rows(part.within(pool))
                if row.incident.number == 1
            ]
            self._read([*(at for at, _ in worth_typing(rows, self._documents, room)), *unread], most)
        replies = self._replies(of_texts := self._known())
        if self._teacher.requests and not any(replies.values()):
            raise ProFinderError(
                f"No reply of {self._teacher.model.name} could be read. Name a model that can write JSON."
            )
        lacking = [
            d.id
            for d, known in zip(self._documents, of_texts, strict=True)
            if d.text in self._asked and len(known) < len(columns)
        ]
        warn_about(
            lacking, "texts got no whole reply from the language model. The columns filled in the rest"
        )
        return learn(replies)

    def _read(self, rows: Iterable[int], limit: int) -> None:
        """Asks about these rows, in order, until it has asked about so many texts in all."""
        chosen = []
        for at in rows:
            if (
                len(self._asked) < limit
                and (text := self._documents[at].text).strip()
                and text not in self._asked
            ):
                self._asked.add(text)
                chosen.append(at)
        whole = [replace(d, incident=None) for d in self._filler.featurise(self._assigned, sorted(chosen))]
        questions = " ".join(str(spec.question) for spec in self._form.values())
        passages = excerpts(questions, whole, self._filler.trained.model.device, size=_EXCERPT)
        self._teacher.read(self._form, {d.text: passage for d, passage in zip(whole, passages, strict=True)})

    def _known(self) -> list[dict[str, Reply]]:
        return self._teacher.known(self._form, [document.text for document in self._documents])

    def _replies(self, known: Sequence[dict[str, Reply]]) -> Replies:
        return {name: {at: row[name] for at, row in enumerate(known) if name in row} for name in self._form}
