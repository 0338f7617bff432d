"""An annotated corpus, from JSON Lines, as tables."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from profinder.errors import ProFinderError
from profinder.readers.decoding import read_text
from profinder.readers.document import Document
from profinder.text.english.lexicon import words

THIRD_PERSON = words("he him his she her hers it its they them their theirs")
PRONOUNS = THIRD_PERSON | words(
    "i me my mine myself we us our ours ourselves you your yours yourself yourselves himself herself itself"
    " themselves this that these those there here who whom which one"
)
_SPAN = {"document": pl.Int64, "start": pl.Int64, "end": pl.Int64}
_SCHEMAS: dict[str, Any] = {
    "triggers": _SPAN | {"type": pl.String, "is_doubtful": pl.Boolean},
    "roles": _SPAN | {"role": pl.String},
    "mentions": _SPAN | {"chain": pl.String, "word": pl.String},
}


class Gold(NamedTuple):
    """A corpus's texts and labels. Each table has a `document` (its position), a `start` and an `end`.

    Attributes:
        triggers: With a `type`, and whether it `is_doubtful` (negated or not asserted), if marked.
        roles: With a `role`. Pronouns are left out.
        mentions: With their `chain`, if any, and their text in lower case as `word`.
    """

    documents: Sequence[Document]
    scenarios: Sequence[str | None]
    triggers: pl.DataFrame
    roles: pl.DataFrame
    mentions: pl.DataFrame

    @classmethod
    def read(cls, path: Path) -> "Gold":
        if not path.is_file():
            raise ProFinderError(f"There is no file {path}.")
        documents: list[Document] = []
        scenarios = []
        rows: dict[str, list[tuple[Any, ...]]] = {name: [] for name in _SCHEMAS}
        for number, line in enumerate(read_text(path).split("\n"), 1):
            if not line.strip():
                continue
            try:
                record = json.loads(line)
                for name, row in _rows(record):
                    rows[name].append((len(documents), *row))
                documents.append(Document(str(record.get("id", number)), record["text"]))
                scenarios.append(_optional(record.get("scenario")))
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                cause = f"it has no {error}" if isinstance(error, KeyError) else error
                raise ProFinderError(
                    f"{path}, line {number}, is not an annotated document ({cause})."
                    " docs/evaluation.md has the form."
                ) from error
        if not (any(rows.values()) or any(scenarios)):
            raise ProFinderError(f"{path} has no events, mentions or scenarios to score against.")
        return cls(
            documents,
            scenarios,
            *(pl.DataFrame(rows[n], schema, orient="row") for n, schema in _SCHEMAS.items()),
        )


def is_annotated(path: Path) -> bool:
    """Whether a file is JSON Lines, as an annotated corpus is, and so is not taken for a sheet."""
    return path.suffix.lower() in (".jsonl", ".ndjson", ".json", ".txt")


def _optional(value: object) -> str | None:
    return None if value is None else str(value)


def _rows(record: dict[str, Any]) -> Iterator[tuple[str, tuple[Any, ...]]]:
    """The record's rows, each with the name of its table."""
    if not isinstance(text := record["text"], str):
        raise TypeError("its text is not a string")

    def span(item: dict[str, Any]) -> tuple[int, int]:
        start, end = item["start"], item["end"]
        if not (isinstance(start, int) and isinstance(end, int) and 0 <= start <= end <= len(text)):
            raise ValueError(f"{start} to {end} is not within its text")
        return start, end

    roles = []
    for event in record.get("events") or ():
        marks = [str(event[key]).lower() for key in ("polarity", "modality") if event.get(key) is not None]
        is_doubtful = bool(set(marks) - {"positive", "asserted"}) if marks else None
        yield "triggers", (*span(event), str(event["type"]), is_doubtful)
        roles += [
            (*span(argument), f"{event['type']}:{argument['role']}")
            for argument in event.get("arguments") or ()
        ]
    for mention in record.get("mentions") or ():
        start, end = span(mention)
        yield "mentions", (start, end, _optional(mention.get("entity")), text[start:end].lower())
        roles += [] if mention.get("role") is None else [(start, end, str(mention["role"]))]
    yield from (("roles", role) for role in roles if text[role[0] : role[1]].lower() not in PRONOUNS)


def join_spans(found: pl.DataFrame, spans: pl.DataFrame) -> pl.DataFrame:
    """Each row of `found` with each span that its offset lies in.

    The join is by stretches of 256 characters, so that it isn't quadratic in a long document.
    """
    stretches = pl.int_ranges(pl.col("start") // 256, pl.col("end") // 256 + 1)
    joined = found.with_columns(stretch=pl.col("at") // 256).join(
        spans.with_columns(stretch=stretches).explode("stretch"),
        on=["document", "stretch"],
        maintain_order="left_right",
    )
    return joined.filter(pl.col("at").is_between("start", "end", closed="left")).drop("stretch")
