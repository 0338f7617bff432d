"""Ways to drive the report in a browser."""

import io
import re

import pandas as pd
import pytest

SHOW = "window.show = (hash) => { history.pushState(null, '', hash); dispatchEvent(new PopStateEvent('popstate')) }"
COUNTS = """(views) => views.flatMap((hash) => {
    show(hash);
    return [...document.querySelectorAll("a.count")].map((own) => [own.getAttribute("href"), own.textContent]);
})"""


def number(text):
    return int(re.match(r"[\d,]+", text)[0].replace(",", ""))


def counts(page, views):
    """Every count in these views, by the address that it leads to."""
    page.evaluate(f"() => {{ {SHOW} }}")
    found = {}
    for address, text in page.evaluate(COUNTS, views):
        address = re.sub(r"&edits=.*", "", address)
        assert found.setdefault(address, number(text)) == number(text), address
    return found


def found(page):
    return number(page.inner_text(".found b"))


def go(page, address):
    page.evaluate(f"(hash) => {{ {SHOW}; show(hash) }}", address)


def downloaded(page, button):
    """From the browser's folder, as Firefox's driver announces no download that a page makes itself."""
    page.click(button)
    for _ in range(400):
        page.wait_for_timeout(50)
        files = list(page.downloads.iterdir())
        if (
            len(files) == 1
            and files[0].suffix not in (".part", ".crdownload")
            and (content := files[0].read_bytes())
        ):
            files[0].unlink()
            return content
    pytest.fail("Nothing was downloaded")


def table(content):
    return pd.read_csv(io.BytesIO(content), dtype=str, keep_default_na=False)


in_chromium = pytest.mark.parametrize("tab", ["chromium"], indirect=True)
"""For what is worked out in the page, which is the same in any browser. Firefox opens every view too."""
