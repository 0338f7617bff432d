import datetime
from pathlib import Path

import polars as pl
import pytest

from profinder import sample_texts
from profinder.readers.document import Document
from profinder.readers.tabulation import tabulate
from profinder.report import facets, html

from samples import report_data


def divided(cells):
    corpus = tabulate((Document(str(at), "Text.", {"c": cell}) for at, cell in enumerate(cells)), 10**6, None)
    found = facets.choose(corpus)
    return found and [found[0].labels[code] for code in facets.codes(found, pl.concat(corpus.documents()))[0]]


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["a", "b", " a ", None, ""], ["a", "b", "a", "(empty)", "(empty)"]),
        (["10", 2, "2.0", "1,000"], ["10", "2", "2", "1000"]),
        (["007", "007", "012"], ["007", "007", "012"]),
        (["2020-01-31T12:00:00Z", "2021-06-01"], ["2020-01", "2021-06"]),
        (["25/3/2001", "4/3/2019 10:00"], ["2001", "2019"]),
        (["4/3/2001", "4/3/2001", "5/3/2001"], ["4/3/2001", "4/3/2001", "5/3/2001"]),
        ([["x", "y"], ["x", "y"], []], ["x, y", "x, y", "(empty)"]),
        (["an id", "another", "a third"], []),
        (["same", "same"], []),
    ],
)
def test_a_column_divides_the_documents_by_what_it_holds(cells, labels):
    assert divided(cells) == labels


def test_ranges_hold_their_numbers_and_a_stray_date_stretches_no_period():
    for number, label in enumerate(divided(range(100))):
        bounds = [float(word) for word in label.split() if word[0].isdigit()]
        assert number < bounds[-1] if "under" in label else number >= bounds[0]
        assert number >= bounds[0] or label.startswith("under")
    days = [str(datetime.date(2020, 1, 1) + datetime.timedelta(at)) for at in range(300)]
    assert divided(["1020-01-01", *days])[:2] == ["earlier", "2020-01"]


def test_a_text_too_long_for_the_page_is_named_and_counted(fitted, tmp_path, monkeypatch):
    small = html.Digester
    monkeypatch.setattr(html, "Digester", lambda corpus, frames, size: small(corpus, frames, 400_000))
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
