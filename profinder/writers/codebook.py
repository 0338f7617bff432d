"""The incident table's columns as a codebook, for the user to edit and to fill."""

from collections.abc import Sequence
from typing import Any

import yaml

from profinder.readers.column_spec import MOST_LABELS
from profinder.table.columns import Column
from profinder.text.english import questions

FILE = "codebook.yaml"
_ADVICE = """\
# The columns of incidents.csv. Rename, drop and add some, and reword their questions. Then:
#     profinder fill data.path=YOUR_FILE codebook=codebook.yaml
"""


def codebook(columns: Sequence[Column], kinds: Sequence[str]) -> bytes:
    entries: dict[str, Any] = {}
    if len(kinds) > 1:
        entries["kind"] = {"question": questions.WHAT_HAPPENED, "type": "category", "labels": list(kinds)}
    entries |= {column.title: _entry(column) for column in columns}
    return (
        _ADVICE + yaml.safe_dump(entries, sort_keys=False, allow_unicode=True, default_flow_style=None)
    ).encode()


def _entry(column: Column) -> dict[str, Any]:
    sorts = {source.partition(":")[0] for source in column.sources}
    words = [source.split(":")[1] for source in column.sources if ":" in source]
    entry: dict[str, Any]
    match column.type:
        case "words" if sorts and sorts <= {"noun", "verb", "main"}:
            labels = dict.fromkeys(word.replace("_", " ") for word in words)
            entry = {"type": "category", "many": True, "labels": list(labels)[:MOST_LABELS]}
        case "category" if sorts == {"sex"}:
            entry = {"type": "category", "labels": ["male", "female"]}
        case "name" | "category" | "words":
            entry = {"type": "text"}
        case "ages":
            entry = {"type": "count", "many": True}
        case "measure":
            entry = {"type": "measure", "unit": words[0]}
        case _:
            entry = {"type": column.type}
    return {"question": questions.question_for_induced(column.title, entry["type"]), **entry}
