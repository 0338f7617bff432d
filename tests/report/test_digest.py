from pathlib import Path

import polars as pl
import pytest

from profinder import sample_texts
from profinder.report import html
from profinder.report.table import Heading, packed_columns

from samples import report_data


@pytest.mark.parametrize(
    ("cells", "scale", "keys"),
    [
        (["a", "b", ""], "category", None),
        (["10", "five", "2.0", "1,000", ""], "number", [[10], [5], [2], [1000], []]),
        (["12 feet", "3 ft", "36 inches"], "number", [[12], [3], [3]]),
        (["007", "12"], "category", None),
        (["2020-01-17T12:00:00Z", "1 June 2021"], "date", [[24240.5], [24257]]),
        (["25/3/2001", "1/3/2019 10:00"], "date", [[24014.75], [24230]]),
        (["4/3/2001", "5/3/2001"], "category", None),
        (["02:30", "7 pm"], "time", [[2.5], [19]]),
    ],
)
def test_a_users_column_has_the_scale_of_what_it_holds(cells, scale, keys):
    [column] = packed_columns(pl.DataFrame({"cells": [[cell] for cell in cells]}), [Heading("c")])
    assert (column["scale"], column["keys"]) == (scale, keys)


def test_a_text_too_long_for_the_page_is_named_and_counted(fitted, tmp_path, monkeypatch):
    small = html.Digester
    monkeypatch.setattr(html, "Digester", lambda corpus, *_: small(corpus, 400_000))
    fitted.report({"book": "He fell." + " " * 100_000, "note": sample_texts()[0]}, tmp_path / "report.html")
    data = report_data(tmp_path / "report.html")
    assert (data["tooLong"]["ids"], data["documents"]["id"], sum(data["rest"]["clauses"]["count"])) == (
        ["book"],
        ["note"],
        1,
    )


@pytest.mark.parametrize("texts", [[], ["Hello."]])
def test_texts_without_events_have_a_report(fitted, tmp_path, texts):
    fitted.report(texts, tmp_path / "report.html")
    assert report_data(tmp_path / "report.html")["documents"]["text"] == texts


def test_the_vendored_libraries_are_the_pinned_ones():
    top = Path(__file__).parents[2]
    if not (top / "node_modules").exists():
        pytest.skip("run `npm ci`")
    sources = {"preact": "preact/dist/preact.mjs", "hooks": "preact/hooks/dist/hooks.mjs", "htm": "htm/dist/htm.mjs", "dagre": "@dagrejs/dagre/dist/dagre.esm.js"}  # fmt: skip
    assert {file.stem for file in html.PAGE.glob("vendor/*.js")} == sources.keys()
    for name, source in sources.items():
        assert (
            (top / "node_modules" / source)
            .read_text()
            .startswith((html.PAGE / f"vendor/{name}.js").read_text().rstrip())
        )
