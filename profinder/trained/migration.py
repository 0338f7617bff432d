"""Brings the content of a model's folder up to today's format, as it loads."""

from collections.abc import Collection, Sequence
from typing import Any

from torch import Tensor

from profinder.features.spellings import spelled
from profinder.learning.scripts import Scripts
from profinder.model.batch import with_prefix
from profinder.model.tables import Tables
from profinder.settings.migration import IMPLIED_BY_FORMAT_1, upgrade
from profinder.text.english.questions import induced_column
from profinder.text.english.spelling import correct_lemma

# The types that the columns of format 3 had, and no codebook has. Each with its type and its `many`.
_COLUMN_TYPES = {"name": ("text", False), "words": ("text", True), "ages": ("measure", True)}


def migrate(header: dict[str, Any], tensors: dict[str, Tensor]) -> None:
    if header["format_version"] < 2:
        _from_format_1(header, tensors)
    if header["format_version"] < 4:
        _from_format_3(header)
        _respell(header)
    header["parameters"]["settings"] = upgrade(header["parameters"]["settings"])


def _from_format_1(header: dict[str, Any], tensors: dict[str, Tensor]) -> None:
    """Spell out the settings that format 1 took for granted, and order its events by their transitions."""
    scripts = Scripts.from_transitions(Tables.from_tensors(with_prefix(tensors, "counts.")))
    tensors |= {f"scripts.{name}": tensor for name, tensor in scripts.tensors().items()}
    header["kinds"] = None
    header["clauses"]["reach"] = IMPLIED_BY_FORMAT_1["clauses.reach"]


def _from_format_3(header: dict[str, Any]) -> None:
    """The table becomes a codebook. What guidance's `wrong` taught stays in the rules."""
    table = header.get("table")
    header["table"] = table and {title: _column(title, *parts) for title, *parts in table}
    if guidance := header["parameters"]["guidance"]:
        guidance.pop("wrong", None)
        header["parameters"]["guidance"] = guidance if guidance["frames"] else None


def _column(title: str, old_type: Any, sources: Sequence[str], ignored: Sequence[str] = ()) -> dict[str, Any]:
    is_text = old_type == "category" and sources != ["sex"]
    new_type, many = ("text", False) if is_text else _COLUMN_TYPES.get(old_type, (old_type, False))
    return induced_column(title, new_type, sources, ignored, many=many).model_dump()  # type: ignore[arg-type]


def _respell(header: dict[str, Any]) -> None:
    """Earlier models learned spaCy's lemmas, such as "instal". Those that they noted get today's spelling."""
    lemmas = {}
    for lemma, shown in header["spellings"].items():
        tried = (
            correct_lemma(lemma, shown + end, is_verb) for end in ("", "s", "ed") for is_verb in (True, False)
        )
        lemmas[lemma] = next((other for other in tried if other != lemma and shown.startswith(other)), lemma)

    def respelled(symbols: Collection[str]) -> list[str]:
        """A symbol stays as it is where its new spelling is there already."""
        known = set(symbols)
        return [old if (new := spelled(old, lemmas)) in known else new for old in symbols]

    header["vocabularies"] = {name: respelled(symbols) for name, symbols in header["vocabularies"].items()}
    by_lemma = [
        header["types"],
        header.get("verb_classes", {}),
        *(edit[2] for edit in header.get("edits", ())),
    ]
    for mapping in by_lemma:
        entries = dict(zip(respelled(mapping), mapping.values(), strict=True))
        mapping.clear()
        mapping.update(entries)
