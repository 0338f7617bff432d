"""Dates that only their own text can place: by its dateline, or by the day that it named last."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from profinder.store.tables import VALUES, Partition
from profinder.text.english import discourse
from profinder.text.english.lexicon import is_known
from profinder.text.english.values import read_value, resolve_date

_HEAD = 400  # A dateline starts within so many characters, after any headline.
_DAY = re.compile(r"\d{4}-\d\d-\d\d")

ValueRow = dict[str, Any]


def dateline(text: str) -> re.Match[str] | None:
    """Where a story was filed. A common word, or any in a text in capitals, needs a date or an agency too."""
    found = discourse.DATELINE.search(text, 0, _HEAD)
    is_doubtful = found and (text.isupper() or is_known(found["place"].lower()))
    return None if found and is_doubtful and not re.search("[(,]", found[0]) else found


def with_anchored_dates(partition: Partition) -> Partition:
    """The partition, in which a dateline dates its text, and "two days later" is a date."""
    dates = partition.values.filter(kind="date").rows_by_key("document", named=True, include_key=True)
    written, changed = list[datetime.date | None](), dict[int, list[ValueRow]]()
    for number, text, today, order in partition.documents["document", "text", "date", "date_order"].rows():
        stated, filed = dates.get(number, []), dateline(text)
        days = (one["date"] for one in stated if filed and filed.start() < one["start"] < filed.end())
        if day := next((day for day in days if _DAY.fullmatch(day or "")), None):
            today = datetime.date.fromisoformat(day)
            changed[number] = stated = [
                one | {"date": resolve_date(one["text"], today, order=order) or one["date"]} for one in stated
            ]
        if counted := list(_counted_days(text, stated)) if stated else None:
            changed[number] = [*stated, *counted]
        written.append(today)
    if not changed:
        return partition
    kept = partition.values.filter((pl.col("kind") != "date") | ~pl.col("document").is_in(list(changed)))
    new = pl.DataFrame([one for rows in changed.values() for one in rows], VALUES)
    return replace(
        partition,
        documents=partition.documents.with_columns(date=pl.Series(written, dtype=pl.Date)),
        values=pl.concat([new, kept]).sort("document", "start", maintain_order=True),
    )


def _counted_days(text: str, stated: Sequence[ValueRow]) -> Iterator[ValueRow]:
    """A value for each "two days later" or "the next morning" that follows a whole date."""
    known = [(one["start"], one["date"] or "") for one in stated]
    for found in discourse.LATER_DAY.finditer(text):
        _, last = max((pair for pair in known if pair[0] < found.start()), default=(0, ""))
        count = "1" if (found["count"] or "a").lower() == "a" else found["count"]
        days = (value := read_value(count)) and value.kind == "number" and value.number
        if days and days < 1000 and _DAY.fullmatch(last) and "0005" < last < "9990":
            is_back = (found["way"] or found["step"]).lower() in ("earlier", "previous")
            days *= (-1 if is_back else 1) * (7 if (found["unit"] or "").lower() == "week" else 1)
            day = (datetime.date.fromisoformat(last) + datetime.timedelta(days)).isoformat()
            known.append((found.start(), day))
            span = {"document": stated[0]["document"], "start": found.start(), "end": found.end()}
            yield dict.fromkeys(VALUES) | span | {"kind": "date", "text": day, "date": day}
