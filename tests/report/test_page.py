"""The report, in Chromium and in Firefox."""

import copy
import functools
import re
from pathlib import Path
from urllib.parse import quote, unquote

import pandas as pd
import polars as pl
import pytest

from profinder import sample_texts

from browsing import SHOW, counts, downloaded, found, go, in_chromium, number, table
from samples import ATTACK, MORE, REPORTED

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
VIEWS = [
    "#table", "#table&is.Region=North&sort=date&show=kind%0Adate%0ACost", "#table&search=fire", "#cross", "#cross&down=Cost&across=Seen",
    "#kind=K1", "#roles", "#role&verb=fall&role=from", "#frames", "#F1", "#BKG", "#F1.E2", "#F1.S2", "#search=fire",
    "#document=roofer&at=1", "#rows&frame=F1", "#events&verb=say", "#edits", "#learning", "#about", "#nothing",
    "#check", "#check&queue=doubtful", "#totals", "#incidents",
]  # fmt: skip


@pytest.fixture(params=["whole", "sampled"])
def run(request):
    return request.getfixturevalue(request.param)


@in_chromium
def test_counts_are_those_of_the_tables(visit, run):
    rows, events = (
        pd.read_csv(run / "extractions.csv", low_memory=False),
        pd.read_parquet(run / "tables/events.parquet"),
    )
    frames = sorted(set(rows.frame))
    views = [
        "#about",
        *(f"#{member}" for member in [*frames, *set(rows.slot), *set(events.event)]),
    ]
    shown = counts(page := visit(run), views)
    wanted = {
        "#documents": len(pd.read_parquet(run / "tables/documents.parquet")),
    }
    for frame, its in rows.groupby("frame"):
        wanted[f"#documents&frame={frame}"] = its.doc_id.nunique()
        assert its.doc_id.nunique() == len(pd.read_csv(run / f"templates/{frame}.csv"))
        wanted[f"#rows&frame={frame}"] = len(its)
    wanted |= {f"#rows&slot={slot}": n for slot, n in rows.slot.value_counts().items()}
    wanted |= {f"#events&event={event}": n for event, n in events.event.value_counts().items()}
    happened = ~rows.negated & (rows.modality == "asserted")
    apart = rows.slot[~happened].value_counts()
    wanted[f"#rows&slot={apart.index[0]}&happened=no"] = apart.iloc[0]
    crews = rows.slot[happened & rows.entity_name.str.contains("(?i)firefighters?$")].value_counts()
    wanted[f"#rows&slot={crews.index[0]}&happened=yes&filler=firefighter"] = crews.iloc[0]
    assert {address: shown.get(address) for address in wanted} == wanted

    firsts = events.groupby(["doc_id", "event"]).clause.min().unstack()
    orders = [
        (n, found)
        for address, n in shown.items()
        if (found := re.match("#documents&first=(.*)&then=(.*)", address))
    ]
    assert len(orders) > 10
    assert all(n == (firsts[pair[1]] < firsts[pair[2]]).sum() for n, pair in orders)
    for frame in frames:
        go(page, f"#{frame}&all=1")
        pairs = [
            list(map(number, re.findall(r"\d[\d,]*", line)))
            for line in page.locator(".order").all_inner_texts()
        ]
        assert all(forth >= back for forth, back in pairs)


@in_chromium
def test_every_count_leads_to_as_many_rows(visit, run):
    rows = pd.read_csv(run / "extractions.csv", low_memory=False)
    valued = rows.slot[rows.value_number.notna()].mode()[0]
    views = [
        *VIEWS,
        f"#{valued}",
        "#F2&all=1",
        "#documents&frame=F2",
        "#search=fell",
    ]
    page = visit(run)
    shown = counts(page, views)
    kinds = {}
    for address in shown:  # A few of each form.
        kinds.setdefault(re.sub("=[^&]*", "", address), []).append(address)
    assert {
        "#rows&slot&happened&unit&from&below",
        "#rows&event&role&happened&filler",
        "#table&is.kind",
        "#table&is.Cost&is.Seen",
        "#rows&verb&role&happened&filler",
    } <= kinds.keys()
    chosen = [address for addresses in kinds.values() for address in addresses[:: 1 + len(addresses) // 3]]
    ends = page.evaluate(
        "(all) => all.map((hash) => (show(hash), document.querySelector('.found b').textContent))", chosen
    )
    assert dict(zip(chosen, map(number, ends), strict=True)) == {
        address: shown[address] for address in chosen
    }


def test_a_view_survives_its_link_a_reload_and_going_back(visit, whole):
    page = visit(whole)
    page.fill("#search", "fire")
    page.wait_for_url("**/*#table&search=fire")
    everywhere = found(page)
    page.click("summary:text-is('Region')")
    page.click("aside a.count[href*=North]")
    listed, narrowed = page.url, found(page)
    page.locator("td.name a").nth(1).click()
    opened, title = page.url, page.inner_text("h1")
    assert re.search(r"#document=\d+&search=fire&is.Region=North&list=table$", opened)
    page.reload()
    assert (page.inner_text("header ~ main h1"), page.url) == (title, opened)
    assert page.locator(".text mark.match").first.inner_text().lower() in ("fire", "fires")
    page.evaluate("history.back()")
    page.wait_for_selector(".incidents")
    assert page.evaluate("document.activeElement.href") == opened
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
        ("shard OR donned", {"ear", "Zanzibar diary"}, {"shard", "donned"}),
    ]:
        go(page, "#search=" + quote(words))
        assert set(page.locator(".hits h2 a").all_inner_texts()) == titles
        assert set(page.locator(".hits mark.match").all_inner_texts()) == marked
    go(page, "#search=finis&within=text")
    assert found(page) == 0


@in_chromium
def test_a_document_has_a_row_for_every_event_with_all_its_arguments(visit, whole):
    page = visit(whole, "#document=roofer")
    rows = {line.locator(".verb").inner_text(): line for line in page.locator(".events tbody tr").all()}
    assert rows["not don"].locator(".doubt").inner_text() == "negated"
    assert page.locator(".text mark.negated").all_inner_texts() == ["donned"]
    for verb in ("not don", "slip", "break"):  # One "he" is the subject of the last two.
        assert rows[verb].locator("[data-label=Who]").inner_text().startswith("John Smith")
    assert "background" in rows["say"].inner_text()
    page.click("text=About this document")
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


@in_chromium
def test_a_background_verb_can_be_searched_in_all_its_forms(visit, whole):
    events = pd.read_parquet(whole / "tables/events.parquet").query("lemma == 'say'")
    assert (events.frame == "BKG").mean() > 0.5
    page = visit(whole, "#search=say")
    page.locator(".related a.count").first.click()
    assert found(page) == len(events)
    assert "said" in page.locator(".list mark.event").all_inner_texts()


@in_chromium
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
    go(page, "#table")
    assert found(page) == len(pd.read_csv(sampled / "incidents.csv"))
    assert f"leaves out the other {len(absent):,}" in page.inner_text(".note")
    go(page, f"#document={min(absent)}")
    assert "left out" in page.inner_text("main")
    assert (sampled / "report.html").stat().st_size <= 1e6


@in_chromium
def test_the_tables_counts_and_its_download_are_those_of_its_file(visit, run):
    rows, page = table((run / "incidents.csv").read_bytes()), visit(run)
    saved = table(downloaded(page, ".download"))
    assert len(saved.columns) > 4
    pd.testing.assert_frame_equal(saved, rows[saved.columns])
    checked, records = set(), rows.to_dict("records")
    for address, n in counts(page, ["#table", "#kind=K1", "#cross&down=Cost&across=Region"]).items():
        view, *filters = (tuple(map(unquote, part.partition("=")[::2])) for part in address.split("&"))
        if view[0] == "#table" and all(key[3:] in rows for key, _ in filters):  # Others are a frame's.
            assert n == sum(
                all(allows(row[key[3:]].removeprefix("'"), value, key) for key, value in filters)
                for row in records
            ), address
            checked |= {key for key, _ in filters}
    assert checked >= {f"is.{title}" for title in ("kind", "place", "Region", "Cost")}


@functools.cache
def allows(cell, wanted, key):
    """What a filter should mean, worked out apart from the page."""
    if "~" not in wanted:
        return (
            not cell
            if wanted == "(empty)"
            else wanted in cell.split("; ") or (wanted == "(other)" and cell[:1] == "X")
        )
    low, high = map(float, wanted.split("~"))
    sizes = {"five": "5", "12 feet": "12", "3 feet": "3", "2 metres": "6.56"}
    parts = [sizes.get(part, part) for part in cell.split("; ") if part and part[0] != "X"]
    if key in ("is.date", "is.Day", "is.Seen"):
        return any(low <= 12 * day.year + day.month - 1 < high for day in map(pd.Timestamp, parts))
    return any(low <= float(part.replace(":", ".")) < high for part in parts)


@in_chromium
def test_filters_combine_and_respect_types(visit, whole):
    rows, page = (
        table((whole / "incidents.csv").read_bytes()),
        visit(whole, "#table&show=Sex%0AHeight%0ASeen"),
    )
    page.click("summary:text-is('Sex')")
    page.get_by_label("male", exact=True).first.check()
    assert found(page) == (rows.Sex == "male").sum()
    assert page.evaluate("document.activeElement.type") == "checkbox"
    height = page.locator("aside details details", has=page.locator("> summary:text-is('Height')"))
    height.locator("> summary").click()
    height.locator("text=Another range").click()
    height.get_by_label("From").fill("4")
    height.locator("button:text-is('Filter')").click()
    assert set(page.locator("td[data-label=Height]").all_inner_texts()) == {"five"}
    go(page, "#table&show=Height%0ASeen&is.Height=4~&sort=Seen&desc=1")
    saved = table(downloaded(page, ".download"))
    assert set(saved.Height) == {"five", "12 feet", "2 metres"}
    assert pd.to_datetime(saved.Seen).is_monotonic_decreasing and list(saved) == ["doc_id", "Height", "Seen"]


def test_a_cell_opens_its_sentence(visit, whole):
    evidence = table((whole / "incident_evidence.csv").read_bytes()).query("doc_id == '0'")
    evidence = evidence[evidence["column"] != "kind"].iloc[0]  # A kind links to its page.
    page = visit(whole)
    page.locator("tbody tr").first.locator(f"td[data-label='{evidence.column}'] button").click()
    assert evidence.sentence in page.inner_text(".opened")
    page.click("text=Read it all")
    assert page.inner_text(".text mark.match") == sample_texts()[0][int(evidence.start) : int(evidence.end)]


def test_the_way_back_from_a_document_keeps_the_place_in_the_table(visit, whole):
    page = visit(whole, "#table&sort=Cost&page=2")
    ids = page.locator("td.name a").all_inner_texts()
    page.locator("td.name a").nth(3).click()
    page.click("a[rel=next]")
    page.wait_for_url(f"**/*#document={ids[4]}&*")
    page.click("a:text-is('The table')")
    page.wait_for_selector(".incidents")
    assert page.locator("td.name a").all_inner_texts() == ids


@in_chromium
def test_numbers_are_crossed_in_bins_and_a_column_of_ids_is_not_offered_first(visit, whole):
    page = visit(whole, "#cross&down=Cost&across=Region")
    assert 4 < page.locator("tbody tr").count() < 15
    go(page, "#cross")
    assert not page.inner_text("h1").endswith(("Title", "place", "Note"))


@in_chromium
def test_a_kind_opens_its_frames_roles_and_script_on_one_page(visit, whole):
    page = visit(whole)
    page.locator("td[data-label=kind] a").first.click()
    page.wait_for_selector(".script")
    rows, frame = table((whole / "incidents.csv").read_bytes()), page.inner_text("h1 .id")
    assert page.inner_text("h1") == f"{frame} {rows.kind[0]}"
    assert number(page.inner_text(".facts")) == (rows.kind == rows.kind[0]).sum()
    own = table((whole / f"incidents/{frame}.csv").read_bytes())
    roles = [title for title in own.columns[3 : list(own).index("evidence")] if any(own[title])]
    assert set(page.locator(".card h3").all_inner_texts()) == set(roles)
    assert (
        page.locator(".script > li").count() > 2
        and page.locator("[aria-label=Differences] tbody tr").count() > 1
    )
    for card in page.locator(".card").all():  # Numbers and dates too have their commonest first.
        uses = list(map(number, card.locator(".count").all_inner_texts()))
        assert uses == sorted(uses, reverse=True)


@in_chromium
def test_a_script_has_no_step_that_nouns_tell(visit, whole, fitted):
    page, clauses = visit(whole), pl.concat(part.clauses for part in fitted._assigned(sample_texts()))
    shares = dict(clauses.group_by("event").agg(pl.col("form").str.starts_with("NN").mean()).iter_rows())
    outlines, shown = {event for frame in fitted._trained.content_frames for event in frame.outline}, set()
    for frame in fitted.frames().frame:
        go(page, f"#{frame}")
        shown |= {link.get_attribute("href")[1:] for link in page.locator(".step h3 a").all()}
    assert (
        {e for e in outlines if shares[e] < 0.4}
        <= shown
        <= {e for e in outlines if shares[e] < 0.6}
        < outlines
    )


@in_chromium
def test_a_roles_fillers_are_ranked_across_slots_without_what_did_not_happen(visit, whole):
    events, arguments = (
        pd.read_parquet(whole / f"tables/{name}.parquet") for name in ("events", "arguments")
    )
    rows = arguments.merge(events, on=["doc_id", "clause"], suffixes=("", "_event"))
    page = visit(whole, "#search=" + quote("fell from"))
    assert "ladder" in page.inner_text(".related .ranking")
    go(page, "#search=fell")
    assert number(page.inner_text(".related a.count")) == (events.lemma == "fall").sum() > 2
    go(page, "#role&verb=destroy&role=" + quote("done to"))
    destroyed = rows.query(
        "lemma_event == 'destroy' and relation == 'dobj' and not negated and modality == 'asserted'"
    )
    first = page.locator(".fillers li").first.inner_text().split()
    assert (first[0], int(first[1])) == next(iter(destroyed.lemma.value_counts().items()))
    go(page, "#role&verb=don&role=" + quote("done to"))
    assert page.locator(".fillers li").count() == 0 and "Left out: 1" in page.inner_text(".apart")


@in_chromium
def test_a_scripts_box_has_each_filler_under_its_own_role(visit, whole):
    events = pd.read_parquet(whole / "tables/events.parquet").query("lemma == 'rescue'")
    page = visit(whole, f"#{events.frame.mode()[0]}&all=1")
    box = page.locator(".step", has=page.locator(f"h3 a[href='#{events.event.mode()[0]}']"))
    roles = dict(zip(*(box.locator(tag).all_inner_texts() for tag in ("dt", "dd")), strict=True))
    assert "firefighter" in roles["done by"] and "firefighter" not in roles["done to"]


def rename(page, address, name):
    go(page, "#about")
    go(page, address)
    page.locator("summary", has_text="Rename").first.click()
    page.locator("input[name=given]").first.fill(name)
    page.locator("button:text-is('Rename')").first.click()


def test_edits_survive_an_old_link_and_another_tab_and_a_second_file_applies(visit, whole, fitted, tmp_path):
    page, model = visit(whole), copy.copy(fitted)
    go(page, "#F1")
    page.click("text=Rename, merge or drop")
    page.select_option("select[name=given]", "F2")
    page.click("button:text-is('Merge')")
    bookmark = "#" + page.url.partition("#")[2]
    for name in ("Blaze", "Fire"):
        rename(page, "#kind=K1", name)
        (tmp_path / "edits.yaml").write_bytes(downloaded(page, "text=Download edits.yaml"))
        assert model.edit(tmp_path / "edits.yaml").kinds().name[0] == name
    assert "3 edits" in visit(whole, bookmark).inner_text(".edits")
    other = page.context.new_page()
    other.goto((whole / "report.html").as_uri() + bookmark)
    other.click("text=Undo")
    page.wait_for_selector("text=2 edits")
    other.close()
    assert "2 edits" in visit(whole).inner_text(".edits")


@in_chromium
def test_a_file_applies_after_an_edit_that_the_model_has_was_undone(visit, whole, fitted, tmp_path):
    page, model = visit(whole, "#F1"), copy.copy(fitted)
    page.click("text=Rename, merge or drop")
    for other in ("F2", "F3"):
        page.select_option("select[name=given]", other)
        page.click("button:text-is('Merge')")
    for frames in (["F1", "F4", "F5"], ["F1", "F3", "F4", "F5"]):
        (tmp_path / "edits.yaml").write_bytes(downloaded(page, "text=Download edits.yaml"))
        assert sorted(model.edit(tmp_path / "edits.yaml").frames().frame) == frames
        page.click("text=Undo")


@in_chromium
def test_a_link_has_a_name_that_was_given_twice(visit, whole):
    page, links = visit(whole), []
    for name in "ABA":
        rename(page, "#table&show=place", name)
        links.append("#" + page.url.partition("#")[2])
    page.evaluate("localStorage.clear()")
    assert [visit(whole, link).inner_text("thead th:last-child") for link in links[1:]] == ["B", "A"]


@in_chromium
def test_a_renamed_column_keeps_its_filter(visit, whole, fitted, tmp_path):
    page = visit(whole, "#table&is.place=(empty)&show=place")
    before = found(page)
    rename(page, "#table&is.place=(empty)&show=place", "Town")
    assert (found(page), page.inner_text("thead th:last-child")) == (before, "Town")
    (tmp_path / "edits.yaml").write_bytes(downloaded(page, "text=Download edits.yaml"))
    assert "Town" in copy.copy(fitted).edit(tmp_path / "edits.yaml").incidents(["It fell."])


def test_on_a_phone_the_filters_come_before_the_table(visit, whole):
    page = visit(whole)
    page.set_viewport_size({"width": 320, "height": 700})
    assert page.locator("aside").bounding_box()["y"] < page.locator(".incidents").bounding_box()["y"]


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
    shown = counts(visit(whole, link), ["#frames", f"#{kept}", "#F3", "#F1"])
    assert page.inner_text("h1") == f"F1 {name}"
    edited = (
        copy.copy(fitted)
        .edit(tmp_path / "edits.yaml")
        .transform([*sample_texts(), *MORE, *REPORTED.values()])
    )
    assert set(edited.frame_name[edited.frame == "F1"]) == {name}
    sizes = {
        address[-2:]: n for address, n in shown.items() if re.fullmatch(r"#documents&frame=F\d", address)
    }
    assert sizes == edited.groupby("frame").doc_id.nunique().to_dict()
    assert shown[f"#rows&slot={kept}"] == (edited.slot == kept).sum()


def test_users_text_stays_text(visit, whole):
    page = visit(whole, "#search=zeppelin")
    page.click(".hits h2 a")
    page.click("text=About this document")
    assert page.inner_text("article dd >> nth=0") == page.inner_text("h1") == ATTACK
    assert page.text_content(".text") == REPORTED[ATTACK]
    assert page.locator(".text mark.event").first.inner_text() == "rescued"  # After an emoji.
    for address in (
        "#F5",
        "#F5.S1",
        "#frames",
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
    go(page, "#documents")
    page.keyboard.press("/")
    page.keyboard.type("ear\n")
    for _ in range(5):  # The filter, the download, two controls of the search, and the first document.
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.wait_for_selector(".text")
    assert page.evaluate("document.activeElement.tagName") == "H1"
    first = page.inner_text("h1")
    page.keyboard.press("j")
    page.wait_for_selector("a[rel=prev]")
    assert {first, page.inner_text("h1")} == {"ear", "a+b & c#2"}


@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 390)])
@in_chromium
def test_axe_finds_nothing_serious(visit, whole, theme, width):
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run `npm ci`")
    page = visit(whole, "#table&edits=" + quote('[["rename","F1","Mine"]]'))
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
