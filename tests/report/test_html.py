"""The report, in headless Chromium."""

import copy
import os
import shutil

import pytest

from profinder import sample_texts

ATTACK = '</script><script>window.hacked = 1</script><img src=x onerror="window.hacked = 1"><!--'
HOSTILE = f"\U0001f525 Firefighters rescued two residents. {ATTACK} The blaze destroyed the <b>zeppelin</b>."


@pytest.fixture(scope="module")
def page(fitted, tmp_path_factory):
    browser = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if browser is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    path = tmp_path_factory.mktemp("report") / "report.html"
    frames = fitted.frames().set_index("frame")
    names = dict.fromkeys(["F1", *frames.events["F1"], *fitted.slots().slot], ATTACK)
    copy.copy(fitted).rename(names).report({ATTACK: HOSTILE, **dict(enumerate(sample_texts()))}, path)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser).new_page()
        page.problems = []
        page.on("pageerror", lambda error: page.problems.append(error))
        page.on("console", lambda message: page.problems.append(message.text))
        page.on("request", lambda request: request.url == path.as_uri() or page.problems.append(request.url))
        page.goto(path.as_uri())
        yield page


def test_every_frame_has_its_script_slots_and_examples(page):
    assert page.locator(".overview tbody tr").count() == page.locator(".frame").count() == 5
    for frame in page.locator(".frame").all():
        for part in (
            ".script rect",
            ".script .edge",
            ".slots tbody tr",
            "blockquote mark.trigger",
            ".trees li",
        ):
            assert frame.locator(part).count() > 0, part
    assert page.locator(".curve polyline").get_attribute("points").count(",") > 5


def test_users_text_stays_text_and_nothing_is_fetched(page):
    page.fill("#search", "Zeppelin  blaze")
    assert page.inner_text("#count") == "1 found"
    assert page.inner_text("#reader h3") == ATTACK
    assert page.text_content("#reader .text") == HOSTILE
    assert page.locator("#reader mark.trigger").first.inner_text() == "rescued"
    assert page.locator("#reader mark[data-slot]").first.inner_text().endswith("Firefighters")
    assert page.evaluate("window.hacked") is None
    assert page.locator("img").count() == 0
    assert page.problems == []


def test_a_frames_link_filters_the_documents(page):
    page.click("#F2 [data-frame]")
    assert 0 < int(page.inner_text("#count").split()[0]) < 176
    page.locator("#hits button").nth(1).click()
    assert page.locator("#reader h5 .id").first.inner_text() == "F2"
    page.fill("#search", "no such words")
    assert page.inner_text("#reader") == "No document matches."


def test_a_large_corpus_is_sampled_to_under_ten_megabytes(fitted, tmp_path):
    """Each of these characters takes twelve bytes in the page's JSON."""
    text = sample_texts()[0] + " " + "\U0001f525" * 3000
    fitted.report([text] * 1000, tmp_path / "report.html")
    assert (tmp_path / "report.html").stat().st_size < 10_000_000
    assert "of the 1,000" in (tmp_path / "report.html").read_text()
