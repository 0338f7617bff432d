"""The report, in Chromium and in Firefox."""

import copy
import io
import re
from pathlib import Path
from urllib.parse import quote

import pandas as pd
import pytest

from profinder import sample_texts

from samples import ATTACK, REPORTED

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
VIEWS = [
    "#overview", "#overview&by=in.Region&of=kinds", "#frames", "#F1", "#BKG", "#F1.E2", "#F1.S2", "#incidents=F1&mine=1",
    "#search=fire", "#document=roofer&at=1", "#rows&frame=F1", "#events&verb=say", "#edits", "#learning", "#about", "#nothing",
]  # fmt: skip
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


@pytest.fixture(params=["whole", "sampled"])
def run(request, tab):
    if (tab.name, request.param) == ("firefox", "sampled"):
        pytest.skip("The sums are the same in any browser")
    return request.getfixturevalue(request.param)


def test_counts_are_those_of_the_tables(visit, run):
    rows, events = (
        pd.read_csv(run / "extractions.csv", low_memory=False),
        pd.read_parquet(run / "tables/events.parquet"),
    )
    frames = sorted(set(rows.frame))
    views = [
        "#overview&by=in.Region",
        *(f"#{member}" for member in [*frames, *set(rows.slot), *set(events.event)]),
    ]
    shown = counts(visit(run), views)
    wanted = {
        "#documents": len(pd.read_parquet(run / "tables/documents.parquet")),
        "#rows": len(rows),
        "#events": len(events),
    }
    for frame, found in rows.groupby("frame"):
        wanted[f"#documents&frame={frame}"] = found.doc_id.nunique()
        assert found.doc_id.nunique() == len(pd.read_csv(run / f"templates/{frame}.csv"))
        wanted[f"#incidents={frame}"] = len(pd.read_csv(run / f"incidents/{frame}.csv"))
        wanted[f"#documents&frame={frame}&in.Region=North"] = found[found.Region == "North"].doc_id.nunique()
    wanted |= {f"#rows&slot={slot}": n for slot, n in rows.slot.value_counts().items()}
    wanted |= {f"#events&event={event}": n for event, n in events.event.value_counts().items()}
    crews = rows.slot[rows.entity_name.str.contains("(?i)firefighters?$")].value_counts()
    wanted[f"#rows&slot={crews.index[0]}&filler=firefighter"] = crews.iloc[0]
    assert {address: shown.get(address) for address in wanted} == wanted

    firsts = events.groupby(["doc_id", "event"]).clause.min().unstack()
    orders = [
        (n, found)
        for address, n in shown.items()
        if (found := re.match("#documents&first=(.*)&then=(.*)", address))
    ]
    assert len(orders) > 10
    assert all(n == (firsts[pair[1]] < firsts[pair[2]]).sum() for n, pair in orders)


def test_every_count_leads_to_as_many_rows(visit, run):
    rows = pd.read_csv(run / "extractions.csv", low_memory=False)
    valued = rows.slot[rows.value_number.notna()].mode()[0]
    views = [
        *VIEWS,
        f"#{valued}",
        "#overview&by=in.Cost",
        "#F2&all=1",
        "#documents&frame=F2",
        "#documents&kind=K1",
    ]
    page = visit(run)
    shown = counts(page, views)
    kinds = {}
    for address in shown:  # A few of each form.
        kinds.setdefault(re.sub("=[^&]*", "", address), []).append(address)
    assert {
        "#rows&slot&unit&from&below",
        "#rows&slot&event&filler",
        "#documents&kind&in.Region",
        "#documents&frame&in.Day",
    } <= kinds.keys()
    chosen = [address for addresses in kinds.values() for address in addresses[:: 1 + len(addresses) // 3]]
    ends = page.evaluate(
        "(all) => all.map((hash) => (show(hash), document.querySelector('.found b').textContent))", chosen
    )
    assert dict(zip(chosen, map(number, ends), strict=True)) == {
        address: shown[address] for address in chosen
    }


def test_a_view_survives_its_link_a_reload_and_going_back(visit, whole):
    page = visit(whole, "#documents")
    page.fill("#search", "fire")
    page.wait_for_url("**/*#search=fire")
    everywhere = found(page)
    page.locator("aside a.count[href*=Day]").first.click()
    listed, narrowed = page.url, found(page)
    page.locator(".hits h2 a").nth(1).click()
    opened, title = page.url, page.inner_text("h1")
    assert re.search(r"#document=\d+&in.Day=2024-\d\d&search=fire$", opened)
    page.reload()
    assert (page.inner_text("header ~ main h1"), page.url) == (title, opened)
    assert page.locator(".text mark.match").first.inner_text().lower() in ("fire", "fires")
    page.evaluate("history.back()")
    page.wait_for_selector(".hits")
    assert (page.url, page.input_value("#search"), found(page)) == (listed, "fire", narrowed)
    assert page.locator(".filters a").count() == 2
    assert 0 < narrowed < everywhere
    assert visit(whole, "#document=" + quote("a+b & c#2")).inner_text("h1") == "a+b & c#2"


def test_search_finds_whole_words_plurals_phrases_and_titles(visit, whole):
    page = visit(whole)
    for words, titles, marked in [
        ("ear", {"ear", "a+b & c#2"}, {"ear", "ears"}),
        ('"fell from" ladder', {"Zanzibar diary"}, {"fell from", "ladder"}),
        ("ZANZIBAR", {"Zanzibar diary"}, {"Zanzibar"}),
        ("cafe man -ladder ears", {"a+b & c#2"}, {"caf\u00e9", "men", "ears"}),
        ("finis", {"Zanzibar diary"}, {"finis"}),
    ]:
        go(page, "#search=" + quote(words))
        assert set(page.locator(".hits h2 a").all_inner_texts()) == titles
        assert set(page.locator(".hits mark.match").all_inner_texts()) == marked


def test_a_document_has_a_row_for_every_event_with_all_its_arguments(visit, whole):
    page = visit(whole, "#document=roofer")
    rows = {line.locator(".verb").inner_text(): line for line in page.locator(".events tbody tr").all()}
    assert rows["not don"].locator(".doubt").inner_text() == "negated"
    assert page.locator(".text mark.negated").all_inner_texts() == ["donned"]
    for verb in ("not don", "slip", "break"):  # One "he" is the subject of the last two.
        assert rows[verb].locator("[data-label=Who]").inner_text().startswith("John Smith")
    assert "background" in rows["say"].inner_text()
    assert page.locator(".metadata dd").last.inner_text().endswith("word finis")
    page.uncheck("text=Background events")
    assert "say" not in page.locator(".verb").all_inner_texts()

    arguments = pd.read_parquet(whole / "tables/arguments.parquet")
    ids = sorted(set(arguments.doc_id))[::6]
    slots = page.evaluate(
        f"""(ids) => {{ {SHOW}; return ids.map((id) => (show("#document=" + encodeURIComponent(id)),
            [...document.querySelectorAll("[data-slot]")].map((own) => own.dataset.slot).sort())) }}""",
        ids,
    )
    assert slots == [sorted(arguments.slot[arguments.doc_id == doc_id]) for doc_id in ids]


def test_a_background_verb_can_be_searched_in_all_its_forms(visit, whole):
    events = pd.read_parquet(whole / "tables/events.parquet").query("lemma == 'say'")
    assert (events.frame == "BKG").mean() > 0.5
    page = visit(whole, "#search=say")
    page.click(".related a.count")
    assert found(page) == len(events)
    assert "said" in page.locator(".list mark.event").all_inner_texts()


def test_all_of_a_frames_documents_can_be_opened_and_the_left_out_are_named(visit, sampled):
    page = visit(sampled, "#documents&frame=F1")
    held, seen = number(page.inner_text(".found").split("holds ")[1]), []
    assert 200 < held < found(page)
    while True:
        seen += page.locator(".hits h2 a").all_inner_texts()
        if not page.locator("a[rel=next]").count():
            break
        page.keyboard.press("j")
        page.wait_for_selector(f"text=Page {len(seen) // 50 + 1} of")
    assert len(set(seen)) == held
    ids = set(pd.read_parquet(sampled / "tables/documents.parquet").doc_id)
    go(page, "#documents")
    absent = ids - set(table(downloaded(page, ".download")).doc_id)
    go(page, "#overview")
    assert f"leaves out the other {len(absent):,}" in page.inner_text(".note")
    go(page, f"#document={min(absent)}")
    assert "left out" in page.inner_text("main")
    assert (sampled / "report.html").stat().st_size <= 1e6


def test_incidents_are_sorted_filtered_and_downloaded_as_the_run_wrote_them(visit, whole):
    page = visit(whole)
    for frame in ("F1", "F2", "F5"):
        go(page, f"#incidents={frame}")
        wanted = table((whole / f"incidents/{frame}.csv").read_bytes())
        pd.testing.assert_frame_equal(table(downloaded(page, ".download")), wanted)
    page.check("text=Your columns")
    page.get_by_label(re.compile("^In(?!cidents)")).select_option("Cost")
    page.fill("#filter", ">500")
    for _ in ("ascending", "descending"):
        page.click("th a:text-is('Cost')")
    page.wait_for_selector("[aria-sort=descending]")
    costs = sorted((int(cost) for cost in wanted.Cost if int(cost) > 500), reverse=True)
    assert 0 < len(costs) < len(wanted)
    assert list(map(int, page.locator("td[data-label=Cost]").all_inner_texts())) == costs
    assert list(map(int, table(downloaded(page, ".download")).Cost)) == costs


def test_edits_show_at_once_and_the_model_takes_their_file(visit, whole, fitted, tmp_path):
    name = 'Caf\u00e9 \U0001f525: "no", {F1} # \\'
    page = visit(whole, "#F1")
    page.click("text=Rename, merge or drop")
    page.fill("input[name=given]", name)
    page.click("button:text-is('Rename')")
    page.select_option("select[name=given]", "F2")
    page.click("button:text-is('Merge')")
    rows = pd.read_csv(whole / "extractions.csv")
    kept, joined, dropped = (rows.slot[rows.frame == frame].mode()[0] for frame in ("F1", "F2", "F3"))
    go(page, f"#{kept}")
    page.click("text=Rename, merge or drop")
    page.select_option("select[name=given]", joined)
    page.click("button:text-is('Merge')")
    for member in (dropped, "F4", "F5"):
        go(page, f"#{member}")
        page.click("text=Rename, merge or drop")
        page.click("button:text-is('Drop')")
    assert page.inner_text("h1") == "F5 was dropped"
    page.click("text=Undo")
    (tmp_path / "edits.yaml").write_bytes(downloaded(page, "text=Download edits.yaml"))

    link = "#" + page.url.partition("#")[2]
    page.evaluate("localStorage.clear()")
    shown = counts(visit(whole, link), ["#overview", f"#{kept}", "#F3", "#F1"])
    assert page.inner_text("h1") == f"F1 {name}"
    edited = copy.copy(fitted).edit(tmp_path / "edits.yaml").transform([*sample_texts(), *REPORTED.values()])
    assert set(edited.frame_name[edited.frame == "F1"]) == {name}
    sizes = {
        address[-2:]: n for address, n in shown.items() if re.fullmatch(r"#documents&frame=F\d", address)
    }
    assert sizes == edited.groupby("frame").doc_id.nunique().to_dict()
    assert (shown["#rows"], shown[f"#rows&slot={kept}"]) == (len(edited), (edited.slot == kept).sum())


def test_users_text_stays_text(visit, whole):
    page = visit(whole, "#search=zeppelin")
    page.click(".hits h2 a")
    assert page.inner_text("article dd >> nth=0") == page.inner_text("h1") == ATTACK
    assert page.text_content(".text") == REPORTED[ATTACK]
    assert page.locator(".text mark.event").first.inner_text() == "rescued"  # After an emoji.
    for address in (
        "#F5",
        "#F5.S1",
        "#frames",
        "#incidents=F5",
        "#" + quote(ATTACK),
        "#search=" + quote(ATTACK),
    ):
        go(page, address)
        assert ATTACK in page.text_content("main")
        assert page.locator("img").count() == 0
    assert page.evaluate("window.hacked") is None
    go(page, "#documents")
    saved = table(downloaded(page, ".download"))
    assert "'" + REPORTED["a+b & c#2"] in set(saved.text)
    assert set(saved.Region) == {"North", "South", "'=1+1"}


@pytest.mark.parametrize("width", [320, 390])
def test_a_narrow_screen_clips_nothing_and_labels_are_plain(visit, whole, width):
    page = visit(whole)
    page.set_viewport_size({"width": width, "height": 700})
    for address in VIEWS:
        go(page, address)
        faults = page.evaluate(
            """() => [...document.querySelectorAll("header > :not(.skip), main *")].filter((own) => own.checkVisibility() && own.tagName !== "OPTION"
                && (own.getBoundingClientRect().right > innerWidth + 1 || parseFloat(getComputedStyle(own).fontSize) < 12)).map((own) => own.outerHTML.slice(0, 80))"""
        )
        assert faults == [], address
        assert not re.search(
            r"caseframe|nsubj|dobj|npadvmod|prep_|undefined|NaN|\bnull\b", page.inner_text("main")
        ), address


def test_the_theme_follows_the_system_and_the_keyboard_needs_few_keys(visit, whole):
    page = visit(whole)

    def brightness():
        return number(page.evaluate("getComputedStyle(document.body).backgroundColor")[4:].split(",")[0])

    assert brightness() < 40
    page.click(".theme")
    page.wait_for_function("() => document.documentElement.style.colorScheme")
    assert brightness() > 230
    page.keyboard.press("/")
    page.keyboard.type("ear\n")
    for key in ("Tab", "Tab", "Tab"):  # The filter, the download, and the first document.
        page.keyboard.press(key)
    page.keyboard.press("Enter")
    page.wait_for_selector(".text")
    assert page.evaluate("document.activeElement.tagName") == "H1"
    first = page.inner_text("h1")
    page.keyboard.press("j")
    page.wait_for_selector("a[rel=prev]")
    assert {first, page.inner_text("h1")} == {"ear", "a+b & c#2"}


@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 390)])
@pytest.mark.parametrize("tab", ["chromium"], indirect=True)
def test_axe_finds_nothing_serious(visit, whole, theme, width):
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run `npm ci`")
    page = visit(whole, "#overview&edits=" + quote('[["rename","F1","Mine"]]'))
    page.set_viewport_size({"width": width, "height": 800})
    page.evaluate(AXE.read_text())
    for address in VIEWS:
        go(page, address)
        faults = page.evaluate(
            """async (theme) => {
                document.documentElement.style.colorScheme = theme;
                for (const row of document.querySelectorAll(":is(tbody, .list) > :nth-child(n + 9)")) row.hidden = true;
                const { violations } = await axe.run({ resultTypes: ["violations"] });
                return violations.filter((own) => ["serious", "critical"].includes(own.impact)).map((own) => [own.id, own.nodes[0].html, own.nodes[0].failureSummary]);
            }""",
            theme,
        )
        assert faults == [], address
