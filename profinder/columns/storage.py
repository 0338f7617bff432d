"""The columns that `fill` made, as JSON and tensors, for the model's folder."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from torch import Tensor
from torch.nn.functional import pad

from profinder.columns.abstention import Floors
from profinder.columns.cell_format import STYLES, CellFormat
from profinder.columns.classifier import Classifier
from profinder.columns.column import Column
from profinder.columns.documents import Indexes
from profinder.columns.induced import InducedColumn
from profinder.columns.label_signals import LABEL_SIGNALS
from profinder.columns.learner import ColumnLearner
from profinder.columns.log_linear import LogLinearColumn
from profinder.columns.matrices import FeatureIndex
from profinder.columns.options import OptionScorer
from profinder.columns.quality import Calibration, Quality
from profinder.columns.question import Question
from profinder.columns.signals import SIGNALS
from profinder.columns.spans import SpanModel
from profinder.features.hub import Pretrained
from profinder.model.batch import with_prefix
from profinder.model.file import Stored
from profinder.readers.column_spec import ColumnSpec
from profinder.settings.model import EncoderSettings


def store_columns(columns: Mapping[str, Column]) -> Stored:
    # Columns that were learned from the same rows share their indexes, which are stored once.
    shared = list(dict.fromkeys(c.indexes for c in columns.values() if isinstance(c, LogLinearColumn)))
    groups: dict[str, Mapping[str, Tensor]] = {
        f"spaces.{at}.{kind}": vars(index)
        for at, indexes in enumerate(shared)
        for kind, index in indexes._asdict().items()
    }
    header: dict[str, dict[str, Any]] = {}
    for at, (name, column) in enumerate(columns.items()):
        if not isinstance(column, ColumnLearner):
            header[name] = {"spec": column.spec.model_dump(), "quality": column.quality._asdict()}
            continue
        described = (style := column.format.style) and {"kind": type(style).__name__, **vars(style)}
        header[name] = {
            "number": at,
            "question": column.question and _stored(column.question),
            "form": asdict(column.format) | {"style": described},
            "bar": column.calibration.threshold,
            "ceiling": column.calibration.ceiling,
            "quality": column.quality._asdict(),
        }
        groups[f"{at}"] = {"calibration": column.calibration.weights}
        if isinstance(column, Classifier):
            header[name] |= {"encoder": asdict(column.encoder), "floors": column.floors}
            groups[f"{at}.classifier"] = {k: v for k, v in vars(column).items() if isinstance(v, Tensor)}
        elif isinstance(column, LogLinearColumn):
            header[name]["spaces"], groups[f"{at}.choice"] = shared.index(column.indexes), vars(column.scorer)
            if column.spans:
                groups[f"{at}.extent"] = {"weights": column.spans.weights, **vars(column.spans.index)}
    return Stored(header, {f"{name}.{key}": t for name, group in groups.items() for key, t in group.items()})


def _stored(question: Question) -> tuple[object, ...]:
    return question.spec.model_dump(), *question._replace(roles=dict(question.roles))[1:]


def load_columns(stored: Stored | None) -> dict[str, Column]:
    header, tensors = stored or Stored({}, {})
    shared = {
        at: Indexes(*(FeatureIndex(**with_prefix(tensors, f"spaces.{at}.{k}.")) for k in Indexes._fields))
        for at in {entry["spaces"] for entry in header.values() if "spaces" in entry}
    }
    return {
        name: _load_column(entry, with_prefix(tensors, f"{entry['number']}."), shared)
        if "form" in entry
        else InducedColumn(ColumnSpec(**entry["spec"]), Quality(**entry["quality"]))
        for name, entry in header.items()
    }


def _load_column(
    entry: Mapping[str, Any], tensors: dict[str, Tensor], shared: Mapping[int, Indexes]
) -> ColumnLearner:
    style, spans, asked = (
        dict(entry["form"]["style"] or {}),
        with_prefix(tensors, "extent."),
        entry.get("question"),
    )
    if "hours" in style:
        style = _upgrade_numbers(style, entry["form"]["spellings"])
    if asked and isinstance(asked[0], str):  # Format 3 has a question, a type, a reader and a unit.
        unit = asked[3] if asked[1] in ("count", "measure") else None
        asked = {"question": asked[0], "type": asked[1], "unit": unit}, asked[2]
    common: dict[str, Any] = {
        "question": asked
        and Question(ColumnSpec(**asked[0]), asked[1] and Pretrained(*asked[1]), *asked[2:]),
        "format": CellFormat(
            **entry["form"] | {"style": STYLES[style.pop("kind")](**style) if style else None}
        ),
        "calibration": Calibration(tensors["calibration"], entry["bar"], entry.get("ceiling", 1.0)),
        "quality": Quality(**entry["quality"]),
    }
    if "encoder" in entry:
        common |= with_prefix(tensors, "classifier.")
        common["trust"] = pad(common["trust"], (0, len(LABEL_SIGNALS) - len(common["trust"])))
        common["floors"] = entry.get("floors") and Floors(*entry["floors"])
        return Classifier(encoder=EncoderSettings(**entry["encoder"]), **common)
    choice = with_prefix(tensors, "choice.")
    if "trust" in choice:  # An older column weighs no newer signal, except that it avoids the background.
        n_known, choice["trust"] = (
            len(choice["trust"]),
            pad(choice["trust"], (0, len(SIGNALS) - len(choice["trust"]))),
        )
        choice["trust"][SIGNALS.index("hidden")] -= 5 * ("hidden" in SIGNALS[n_known:])
    return LogLinearColumn(
        indexes=shared[entry["spaces"]],
        scorer=OptionScorer(**choice),
        spans=SpanModel(FeatureIndex(spans["features"], spans["centre"]), spans["weights"])
        if spans
        else None,
        **common,
    )


def _upgrade_numbers(style: dict[str, Any], typed: Iterable[str]) -> dict[str, Any]:
    """A style of numbers that was saved without its sources, with those that it may have been taught from."""
    sources = ["unit", "bare", "ordinal", "hour"] if style.pop("hours") else ["unit", "bare", "ordinal"]
    if not (style["implied"] or any(style["forms"])):
        are_years = all(re.fullmatch(r"(1[5-9]|20)\d\d|\D+", cell) for cell in typed)
        sources += ["count"] if style["counts"] else ["count", "year" if are_years else "identifier"]
    group = "," if style.pop("grouped") else ""
    return style | {"sources": sources, "scale": 1, "group": group}
