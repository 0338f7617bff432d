"""Converts a public annotated corpus, from its original files, to the JSON Lines of `profinder evaluate`.

python -m experiments.convert {inscript,crudeoil,phee,gum} FOLDER OUT.jsonl
"""

import json
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from profinder.store.files import write_json_lines

Record = dict[str, Any]
Spans = list[tuple[int, int]]

_BRACKETS = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "``": '"',
    "''": '"',
}
_CLOSES_UP = re.compile(r"[.,;:!?%)\]}]|n't|'(s|re|ve|ll|d|m)?", re.IGNORECASE)


def running_text(words: Sequence[str], text: str = "") -> tuple[str, Spans]:
    """The text with these words after it, and where each stands."""
    spans, words = [], [_BRACKETS.get(word, word) for word in words]
    for before, word in zip(["(", *words], words, strict=False):
        text += "" if _CLOSES_UP.fullmatch(word) or before.endswith(("(", "[", "$")) else " "
        spans.append((len(text), len(text := text + word)))
    return text, spans


def inscript(folder: Path) -> Iterator[Record]:
    """A line is a word piece, its participant, a flag, its event, a flag and its entity."""
    for file in sorted(path for path in folder.iterdir() if not path.suffix and path.is_file()):
        stories = filter(str.strip, file.read_text(encoding="utf-8").split("<end_of_story>"))
        for number, story in enumerate(stories):
            rows: list[list[str]] = []
            for piece, *labels in map(str.split, filter(str.strip, story.split("\n"))):
                if labels[0] == "X":
                    rows[-1][0] += piece
                else:
                    rows.append([piece.removeprefix("\u2581"), *labels])
            rows = [row for row in rows if row[0]]
            text, spans = running_text([row[0] for row in rows])
            events, mentions = [], []
            for (_, role, _, event, flag, entity), (start, end) in zip(rows, spans, strict=True):
                if (kind := _in_script(event, "#ScrEv_", file.name)) and flag in ("single", "yes"):
                    events.append({"type": kind, "start": start, "end": end, "arguments": []})
                if role != "none":
                    mention = {"role": _in_script(role, "@ScrPart_", file.name), "start": start, "end": end}
                    mentions.append(mention | {"entity": None if entity == "none" else entity})
            yield {
                "id": f"{file.name}-{number}",
                "text": text,
                "scenario": file.name,
                "events": events,
                "mentions": mentions,
            }


def _in_script(label: str, prefix: str, scenario: str) -> str | None:
    """The label as "scenario.name", or None if it lacks the prefix or is an "other" participant."""
    is_role = label.startswith(prefix) and not label.startswith("@ScrPart_other_")
    return f"{scenario}.{label[len(prefix) : -len(scenario) - 1]}" if is_role else None


def crudeoil(folder: Path) -> Iterator[Record]:
    for number, file in enumerate(sorted(folder.rglob("*.json"))):
        text, events = "", []
        for sentence in json.loads(file.read_bytes()):
            text, spans = running_text(sentence["words"], text and f"{text}\n\n")

            def span(item: Record, spans: Spans = spans) -> Record:
                return {"start": spans[item["start"]][0], "end": spans[item["end"] - 1][1]}

            events += [
                {
                    "type": event["event_type"].lower().replace("-", "_"),
                    **span(event["trigger"]),
                    "arguments": [
                        {"role": argument["role"].lower().rstrip("0123456789"), **span(argument)}
                        for argument in event["arguments"]
                    ],
                    **{key: event[key].lower() for key in ("polarity", "modality")},
                }
                for event in sentence["golden-event-mentions"]
            ]
        yield {"id": f"oil-{number}", "text": text, "events": events}


_PHEE_ROLES = {
    "subject": ["Subject"], "age": ["Subject", "Age"], "gender": ["Subject", "Gender"], "effect": ["Effect"],
    **{name.lower(): ["Treatment", name] for name in ("Drug", "Dosage", "Route", "Duration", "Disorder")},
}  # fmt: skip


def phee(folder: Path) -> Iterator[Record]:
    def spans(item: Record, path: Sequence[str]) -> list[Record]:
        for key in path:
            item = item.get(key, {})
        pairs = zip(item.get("text", ()), item.get("start", ()), strict=True)
        return [{"start": at, "end": at + len(text)} for (text, *_), (at, *_) in pairs]  # Its first fragment.

    for split in ("train", "dev", "test"):
        for record in map(json.loads, (folder / f"{split}.json").read_bytes().splitlines()):
            events = [
                {
                    "type": event["event_type"].lower(),
                    **spans(event, ["Trigger"])[0],
                    "arguments": [
                        {"role": role, **argument_span}
                        for role, path in _PHEE_ROLES.items()
                        for argument_span in spans(event, path)
                    ],
                }
                for event in record["annotations"][0]["events"]
            ]
            yield {"id": record["id"], "text": record["context"], "split": split, "events": events}


def gum(folder: Path) -> Iterator[Record]:
    """CoNLL-U with `Entity=` brackets, as raw text with its paragraphs."""
    for file in sorted(folder.glob("*.conllu")):
        text, gap, joined_until, opened, mentions = "", "", 0, [], []
        for line in file.read_text(encoding="utf-8").split("\n"):
            number, word, *fields = [*line.split("\t"), ""]
            if re.match(r"# newpar\b", line) and text:
                gap = "\n\n"
            elif re.fullmatch(r"\d+-\d+", number):
                joined_until, is_tight = int(number.partition("-")[2]), "SpaceAfter=No" in line
            elif number.isdigit():
                start, text = len(text + gap), text + gap + word
                gap = (
                    ""
                    if "SpaceAfter=No" in line or int(number) < joined_until + (joined_until and is_tight)
                    else " "
                )
                joined_until = joined_until if int(number) < joined_until else 0
                marks = "".join(re.findall(r"(?:^|\|)Entity=([^|]*)", fields[7]))
                for opens, is_whole, closes in re.findall(r"\((\d+)[^()]*(\))?|(\d+)\)", marks):
                    opened += [(opens, start)] if opens else []
                    if is_whole or closes:
                        at = max(at for at, bracket in enumerate(opened) if bracket[0] == (opens or closes))
                        entity, first = opened.pop(at)
                        mentions.append({"role": None, "start": first, "end": len(text), "entity": entity})
        yield {"id": file.stem, "text": text, "events": [], "mentions": mentions}


CONVERTERS = {"inscript": inscript, "crudeoil": crudeoil, "phee": phee, "gum": gum}

if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[1] not in CONVERTERS or not Path(sys.argv[2]).is_dir():
        sys.exit(__doc__)
    write_json_lines(Path(sys.argv[3]), CONVERTERS[sys.argv[1]](Path(sys.argv[2])))
