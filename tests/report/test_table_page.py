"""The report's table, its summaries, its crossing and its search, in Chromium."""

import re
from urllib.parse import quote

import pandas as pd
import pytest

from browsing import counts, found, go, in_chromium, number, table

pytestmark = in_chromium
BOX = "document.querySelector('.scroll:has(.incidents)')"


@pytest.fixture
def rows(whole):
    return table((whole / "incidents.csv").read_bytes())


def test_another_page_or_order_starts_at_its_first_row_and_back_keeps_the_place(visit, whole):
    page = visit(whole)
    for control, address in (("a[rel=next]", "page=2"), ("th a:text-is('place')", "sort=place")):
        page.evaluate(f"{BOX}.scrollTop = 900")
        page.locator(control).dispatch_event("click")
        page.wait_for_url(f"**/*{address}")
        page.wait_for_function(f"() => {BOX}.scrollTop === 0")
    link = page.locator("td.name > a:first-child").nth(40)
    link.scroll_into_view_if_needed()
    place = page.evaluate(f"{BOX}.scrollTop")
    link.click()
    page.wait_for_selector(".reader")
    page.evaluate("history.back()")
    page.wait_for_selector(".incidents")
    assert page.evaluate(f"{BOX}.scrollTop") == place > 500


def test_a_crossing_obeys_a_filter_on_its_own_column_and_has_every_row(visit, whole, rows):
    page = visit(whole, "#cross&down=Region&across=Staff&is.Staff=3~")
    assert number(page.inner_text("tbody tr:last-child td:last-child")) == (rows.Staff.astype(int) >= 3).sum()
    for address, n in list(counts(page, [page.url.partition("html")[2]]).items())[:3]:
        go(page, address)
        assert found(page) == n
    go(page, "#cross&down=Region&across=place")
    assert page.locator("thead th").all_inner_texts()[-2:] == ["others", "all"]
    last = page.locator("tbody tr:last-child .count").all_inner_texts()
    assert sum(map(number, last[:-1])) == number(last[-1]) == len(rows)


def test_each_kind_has_its_share_under_a_filter(visit, whole, rows):
    page, shares = visit(whole, "#table&is.Region=North"), (rows.Region == "North").groupby(rows.kind).mean()
    lines = page.locator("aside .ranking").first.locator("li:has(.part)").all()
    shown = {
        line.locator(".label").inner_text().strip(): number(line.locator(".part").inner_text())
        for line in lines
    }
    assert len(shown) > 3 and shown == pytest.approx({kind: 100 * shares[kind] for kind in shown}, abs=0.51)


def test_what_people_fell_from_takes_in_off_and_edges_and_leaves_out_things(visit, whole):
    for address in ("#role&verb=fall&role=from", "#search=" + quote("fell off")):
        page = visit(whole, address)
        assert re.search(r"roof\s+3\b", page.inner_text("main .ranking"))
        assert "edge" not in page.inner_text("main .ranking")
        assert "Left out: 1 where a thing" in page.inner_text("main")


def test_search_knows_not_or_and_a_verbs_forms(visit, whole):
    page, texts = visit(whole), pd.read_parquet(whole / "tables/documents.parquet").text

    def has(words):
        return texts.str.contains(rf"(?i)\b(?:{words})\b")

    for words, wanted in [
        ("fell NOT roof", has("fell") & ~has("roofs?")),
        ("killed or died", has("killed|died")),
        ("fall", has("fall|falls|fell|fallen|falling")),
    ]:
        go(page, "#search=" + quote(words))
        assert found(page) == wanted.sum() > 0, words


def test_every_block_of_a_filtered_view_obeys_the_filter_or_says_that_it_does_not(visit, whole):
    page = visit(whole, "#table&search=rescue")
    everywhere = number(page.inner_text(".related a.count"))
    go(page, "#table&search=rescue&is.Region=North")
    assert 0 < number(page.inner_text(".related a.count")) < everywhere
    page.click("summary:text-is('Region')")
    page.wait_for_selector("text=leave out this column's own filter")


def test_one_wild_value_is_pointed_out(visit, whole):
    page = visit(whole)
    page.click("summary:text-is('Staff')")
    assert "One value, 1,000," in page.inner_text("details:has(> summary:text-is('Staff')) .outlier")
    page.click("details:has(> summary:text-is('Staff')) .outlier a")
    page.wait_for_url("**/*is.Staff=*")
    assert found(page) == 1


def test_a_narrow_screen_can_sort(visit, whole, rows):
    page = visit(whole, "#table&show=Cost")
    page.set_viewport_size({"width": 700, "height": 800})
    page.get_by_label("Sort by").select_option("-Cost")
    assert number(page.locator("td[data-label=Cost]").first.text_content()) == rows.Cost.astype(int).max()


def test_the_keyboard_reaches_the_rows_in_two_presses_and_its_focus_stays_in_view(visit, whole):
    page = visit(whole)
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    for key in ["Tab"] * 90 + ["Shift+Tab"] * 60:
        page.keyboard.press(key)
    assert page.evaluate(
        """() => { const own = document.activeElement, { x, y, height } = own.getClientRects()[0];
        return Boolean(own.closest(".incidents")) && own.contains(document.elementFromPoint(x + 2, y + height / 2)) }"""
    )


def test_a_document_keeps_its_list_and_the_chosen_columns(visit, whole):
    page = visit(whole, "#table&is.Region=North&show=Cost")
    size = found(page)
    page.locator("td.name a").first.click()
    page.click("a[rel=next]")
    page.wait_for_selector(f"text=2 of {size}")
    page.click("a:text-is('The table')")
    page.wait_for_selector("tr.here")
    assert page.locator("thead th").all_inner_texts() == ["Document", "Cost"]
    go(page, "#events&verb=rescue")
    ids = list(dict.fromkeys(page.locator("a.source").all_inner_texts()))
    page.locator("a.source").first.click()
    page.wait_for_selector(f"text=1 of {len(ids)}")


def test_the_fuller_columns_come_first_and_the_id_stays_in_view(visit, whole, rows):
    page = visit(whole)
    shares = [(rows[title] != "").mean() for title in page.locator("thead th").all_inner_texts()[1:]]
    assert min(shares[:2]) >= 0.25 > shares[-1] and [s >= 0.25 for s in shares] == sorted(
        (s >= 0.25 for s in shares), reverse=True
    )
    before = page.locator("td.name").first.bounding_box()["x"]
    assert page.evaluate(f"({BOX}.scrollLeft = 200, {BOX}.scrollLeft)") > 0
    assert page.locator("td.name").first.bounding_box()["x"] == pytest.approx(before, abs=1)


def test_an_incident_has_a_page_with_all_its_reports(visit, whole):
    merged = table((whole / "distinct_incidents.csv").read_bytes()).query("reports != '1'")
    page = visit(whole, "#table&search=Okonkwo")
    page.locator("a.reports").first.click()
    page.wait_for_selector("table.reports")
    incident = merged.set_index("incident_id").loc["shooting 7"]
    assert ["Okonkwo" in text for text in page.locator(".text").all_inner_texts()] == [True, True]
    assert page.locator("tbody tr").first.locator("[data-label=place]").inner_text() == incident.place
    go(page, "#incidents")
    assert found(page) == len(merged)
