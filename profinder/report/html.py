"""The HTML report: one file that works offline, and whose size doesn't grow with the corpus."""

from dataclasses import replace
from pathlib import Path

import jinja2

from profinder.extraction.description import readable
from profinder.extraction.trained import Trained
from profinder.report import charts
from profinder.report.digest import Digest
from profinder.store.files import write_bytes

_MOST_SLOTS = 1500
_COLOURS = (
    "#2563eb", "#dc2626", "#059669", "#d97706", "#7c3aed", "#0891b2", "#db2777", "#65a30d",
    "#ea580c", "#4338ca", "#0f766e", "#a16207", "#c026d3", "#0369a1", "#9f1239", "#3f6212",
)  # fmt: skip
_GREY = "#64748b"


def write_report(path: Path, trained: Trained, digest: Digest, *, title: str) -> None:
    total, most = max(digest.clauses.total(), 1), _MOST_SLOTS // len(trained.frames)
    frames = [
        replace(
            frame,
            share=digest.clauses[frame.id] / total,
            slots=sorted((slot for slot in frame.slots if slot.words), key=lambda slot: -slot.count)[:most],
        )
        for frame in trained.frames
    ]
    frames.sort(key=lambda frame: (frame.is_background, -frame.share))
    colours = {f.id: _GREY if f.is_background else _COLOURS[i % len(_COLOURS)] for i, f in enumerate(frames)}
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("profinder.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(readable=readable, percent="{:.0%}".format, number="{:,.0f}".format)
    page = environment.get_template("report.html").render(
        title=title,
        frames=[frame for frame in frames if not frame.is_background],
        background=next((frame for frame in frames if frame.is_background), None),
        kinds=trained.kinds,
        colours=colours,
        names=trained.labels,
        given=list(trained.chosen_names),
        led=digest.led,
        examples=digest.best_examples,
        charts=charts,
        history=trained.history,
        n_documents=digest.sizes["documents"],
        n_clauses=digest.clauses.total(),
        n_extractions=digest.sizes["extractions"],
        documents=digest.shown,
    )
    write_bytes(path, page.encode(errors="replace"))
