"""Runs of the sample with their reports, and the browsers that open them."""

import copy
import datetime
import os
import shutil

import pytest

from profinder import pipeline, sample_texts
from profinder.readers.document import Document
from profinder.report import html
from profinder.settings.jobs import OutputSettings
from profinder.text.parsing import Parser

from samples import ATTACK, MORE, REPORTED

PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}


def written(model, folder, copies, more=(), **output):
    texts = [*sample_texts() * copies, *more, *REPORTED.values()]
    ids = [*map(str, range(len(texts) - len(REPORTED))), *REPORTED]
    documents = [
        Document(
            doc_id,
            text,
            {
                "Title": "Zanzibar diary" if doc_id == "roofer" else None,
                "Region": ["North", "South", "=1+1"][at % 3],
                "Day": str(datetime.date(2024, 1, 1) + datetime.timedelta(at % 175)),
                "Cost": at * 7 % 1000,
                "incident_id": "shooting 7" if "Okonkwo" in text else None,
                "Staff": 1000 if at == 5 else at % 4,
                "Sex": ["male", "Female"][at % 2],
                "Height": ["five", "12 feet", "3 feet", "2 metres"][at % 4],
                "Seen": f"{at % 28 + 1} {['March', 'April'][at % 2]} {2020 + at % 3}",
                "Note": "word " * 100 + "finis" if doc_id == "roofer" else "",
            },
        )
        for at, (doc_id, text) in enumerate(zip(ids, texts, strict=True))
    ]
    trained = model._trained
    parsed = pipeline.parse(documents, Parser(trained.featuriser.settings, 1), 200_000)
    assigned, settings = list(pipeline.assign(trained, parsed.partitions)), OutputSettings(**output)
    pipeline.write(folder, trained, parsed, assigned, "the sample", settings)
    return folder


@pytest.fixture(scope="session")
def whole(fitted, tmp_path_factory):
    """A run whose report holds every text."""
    model = copy.copy(fitted).rename({"F5": ATTACK, "F5.E1": ATTACK, "F5.S1": ATTACK})
    return written(model, tmp_path_factory.mktemp("whole"), 1, MORE)


@pytest.fixture(scope="session")
def sampled(fitted, tmp_path_factory):
    """A run whose report leaves texts out, and pools rare fillers."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(html, "_BYTES_A_COUNT", 700)
        return written(fitted, tmp_path_factory.mktemp("sampled"), 16, report_mb=1)


@pytest.fixture(scope="session")
def playwright():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="module", params=PROGRAMS)
def tab(request, playwright, tmp_path_factory):
    program = next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)
    if program is None:
        is_needed = os.environ.get("CI") and request.param == "chromium"
        (pytest.fail if is_needed else pytest.skip)(f"{request.param} is not on PATH")
    dark = {"channel": "moz-firefox", "firefox_user_prefs": {"ui.systemUsesDarkTheme": 1}}
    downloads = tmp_path_factory.mktemp("downloads")
    browser = getattr(playwright, request.param).launch(
        executable_path=program, downloads_path=downloads, **dark if request.param == "firefox" else {}
    )
    tab = browser.new_context(color_scheme="dark").new_page()
    tab.set_default_timeout(20_000)
    tab.problems, tab.name, tab.downloads = [], request.param, downloads
    tab.on("pageerror", lambda error: tab.problems.append(error))
    tab.on(
        "request",
        lambda sent: sent.url.startswith(("file:", "data:", "blob:")) or tab.problems.append(sent.url),
    )
    yield tab
    browser.close()


@pytest.fixture
def visit(tab):
    """Opens a run's report afresh at an address. Nothing may go wrong on it, or be fetched."""

    def visit(run, address=""):
        tab.goto("about:blank")
        tab.goto((run / "report.html").as_uri() + address)
        tab.wait_for_selector("header")
        return tab

    tab.problems.clear()
    tab.set_viewport_size({"width": 1280, "height": 800})
    yield visit
    tab.evaluate("location.protocol === 'file:' && localStorage.clear()")
    assert tab.problems == []
