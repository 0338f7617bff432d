"""Readings as rows: one an argument, or one a frame instance."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from profinder.text.clause import Argument, Span
from profinder.readers.document import Document
from profinder.readers.files import warn_about
from profinder.extraction.description import Frame
from profinder.extraction.assignments import Mention, Reading

Row = dict[str, Any]

EXTRACTION_COLUMNS = (
    "doc_id", "frame", "frame_name", "event", "event_name", "slot", "slot_name", "probability", "specificity",
    "negated", "trigger_text", "trigger_start", "trigger_end", "argument_text", "argument_start",
    "argument_end", "argument_head", "argument_lemma", "argument_relation", "argument_type",
    "time", "place", "sentence_text", "sentence_start", "sentence_end",
)  # fmt: skip
TEMPLATE_COLUMNS = ("doc_id", "frame", "frame_name", "share", "events", "time", "place")

# A text with no full stops is one sentence, which would otherwise be repeated whole on every row.
_MAX_SENTENCE = 1000
MAX_METADATA = 1000


def extraction_rows(reading: Reading, names: Mapping[str, str], *, background: bool) -> Iterator[Row]:
    """The lines of `extractions.jsonl`, before their metadata is added."""
    document = reading.document

    def quoted(span: Span) -> Row:
        return {"text": document.text[span[0] : span[1]], "start": span[0], "end": span[1]}

    for mention in reading.mentions:
        if not mention.fillers or (mention.is_background and not background):
            continue
        clause = mention.clause
        time, place = (_joined(document.text, mention.circumstances(kind)) for kind in ("time", "place"))
        for argument, slot, probability, specificity in mention.fillers:
            yield {
                "doc_id": document.id,
                "frame": mention.frame,
                "frame_name": names[mention.frame],
                "event": mention.event,
                "event_name": names[mention.event],
                "slot": slot,
                "slot_name": names[slot],
                "probability": round(probability, 4),
                "specificity": round(specificity, 4),
                "negated": clause.negated,
                "trigger": quoted(clause.trigger),
                "argument": quoted(argument.phrase)
                | {
                    "head": quoted(argument.head)["text"],
                    "lemma": argument.lemma,
                    "relation": argument.relation,
                    "type": argument.entity_type,
                },
                "time": time,
                "place": place,
                "sentence": quoted(sentence_around(mention)),
            }


def sentence_around(mention: Mention) -> Span:
    (start, end), trigger = mention.clause.sentence, mention.clause.trigger
    if end - start <= _MAX_SENTENCE:
        return start, end
    return max(start, trigger[0] - _MAX_SENTENCE // 2), min(end, trigger[1] + _MAX_SENTENCE // 2)


def flattened(row: Row) -> Row:
    """An extraction with `EXTRACTION_COLUMNS`."""
    flat = {}
    for name, value in row.items():
        if isinstance(value, dict):
            for field, item in value.items():
                flat[f"{name}_{field}"] = item
        else:
            flat[name] = value
    return flat


def slot_columns(frame: Frame) -> dict[str, str]:
    """Each slot's column in a template, busiest first. Slots that have one name share a column."""
    slots = sorted(frame.slots, key=lambda slot: -slot.count)
    return {slot.id: f"{frame.id}: {slot.name}" for slot in slots}


def template_rows(reading: Reading, frames: Mapping[str, Frame]) -> Iterator[Row]:
    """A row for each frame that has a filled slot in the document. Negated clauses are marked."""
    text = reading.document.text
    for frame_id in dict.fromkeys(m.frame for m in reading.mentions if m.fillers and not m.is_background):
        mentions = [mention for mention in reading.mentions if mention.frame == frame_id]
        columns = slot_columns(frames[frame_id])
        cells: dict[str, list[str]] = {}
        for mention in mentions:
            for filler in mention.fillers:
                marked = _phrase(text, filler.argument) + " (negated)" * mention.clause.negated
                cells.setdefault(columns[filler.slot], []).append(marked)
        events = ("not " * m.clause.negated + m.clause.lemma.replace("_", " ") for m in mentions)
        yield {
            "doc_id": reading.document.id,
            "frame": frame_id,
            "frame_name": frames[frame_id].name,
            "share": round(reading.shares[frame_id], 4),
            "events": _listed(events),
            **{
                kind: _joined(text, (a for m in mentions for a in m.circumstances(kind)))
                for kind in ("time", "place")
            },
            **{column: _listed(phrases) for column, phrases in cells.items()},
        }


def metadata_columns(documents: Sequence[Document], own: Sequence[str]) -> dict[str, str]:
    """The column for each metadata key: the key itself, unless one of our columns has that name.

    A key with any value over `MAX_METADATA` characters gets none: it would be repeated on every row.
    """
    longest: dict[str, int] = {}
    for document in documents:
        for key, value in document.metadata.items():
            longest[key] = max(longest.get(key, 0), len(str(value)))
    warn_about(
        [key for key, size in longest.items() if size > MAX_METADATA],
        "columns have long values, and are only in documents.jsonl",
    )
    return {
        key: f"metadata.{key}" if key in own else key for key, size in longest.items() if size <= MAX_METADATA
    }


def _phrase(text: str, argument: Argument) -> str:
    return " ".join(text[argument.phrase[0] : argument.phrase[1]].split())


def _joined(text: str, arguments: Iterable[Argument]) -> str | None:
    return _listed(_phrase(text, argument) for argument in arguments) or None


def _listed(phrases: Iterable[str]) -> str:
    distinct: dict[str, str] = {}
    for phrase in phrases:
        distinct.setdefault(phrase.casefold(), phrase)
    return "; ".join(distinct.values())
