"""Checking cells in the report, and the totals that come of it."""

import shlex
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest

from profinder.cli.next_fill import next_fill
from profinder.readers.files import SAMPLE_SHEET
from profinder.settings.jobs import FillConfig

from browsing import downloaded, found, go, in_chromium, number, table
from samples import job

SAVE = "text=Download corrections.csv"


@pytest.fixture(scope="module")
def filled(saved, tmp_path_factory):
    folder = tmp_path_factory.mktemp("checking")
    sheet = pd.read_csv(SAMPLE_SHEET, dtype=str)
    # One row must be open to doubt.
    sheet.loc[59, "Report"] = (
        "A van was damaged in Ripon, or in Selby, or in Thirsk, or in Otley. Nine workers were injured."
    )
    sheet.assign(Seen=["3 May 2020", "4 May 2021"] * 30).to_csv(folder / "in.csv", index=False)
    overrides = (
        f"data.path={folder / 'in.csv'}",
        "columns=[Town,Injured,Cause]",
        "audit.rows=24",
        "reader.name=null",
    )
    job("fill", folder / "run", f"model={saved}", *overrides)
    return folder / "run"


def run_its_command(page, folder, *more):
    """Downloads the corrections, and does as the page says."""
    (folder / "corrections.csv").write_bytes(downloaded(page, SAVE))
    _, command, *words = shlex.split(page.inner_text(".next-step pre"))
    settings = dict(word.split("=", 1) for word in words) | {"corrections": folder / "corrections.csv"}
    new = folder / settings.pop("hydra.run.dir").rpartition("/")[2]
    job(command, new, *(f"{key}={value}" for key, value in settings.items()), *more)
    return new


def fields(page):
    return [field.input_value() for field in page.locator(".cells input").all()]


def test_cells_are_accepted_corrected_and_emptied_by_keyboard_and_survive_reloads_and_tabs(visit, filled):
    page, audit = visit(filled, "#check"), table((filled / "audit.csv").read_bytes()).query("to_check != ''")
    first, second = audit.iloc[0], audit.iloc[1]
    assert page.inner_text(".checker .text") == first.text and f"Row {first.row} " in page.inner_text("h2")
    town = fields(page)[0]
    for keys in ("Enter", "Delete Enter", "v e Enter"):
        for key in keys.split():
            page.keyboard.press(key)
    page.wait_for_selector(f"text=Row {second.row} of")
    page.keyboard.type("=Ely\n")
    other = page.context.new_page()
    other.goto(page.url)
    other.wait_for_selector(".current input")
    other.keyboard.type("many\n")
    assert "no number" in other.inner_text("[role=alert]")
    other.keyboard.press("Control+a")
    other.keyboard.type("12\n")
    page.wait_for_selector("text=5 cells checked")
    other.close()
    page.reload()
    page.wait_for_selector(".cells")
    assert fields(page)[:2] == ["=Ely", "12"]
    assert table(downloaded(page, SAVE)).sort_values(["row", "column"]).values[:, 1:4].tolist() == sorted([
        [first.row, "Town", town], [first.row, "Injured", ""], [first.row, "Cause", "vehicle"],
        [second.row, "Town", "'=Ely"], [second.row, "Injured", "12"],
    ])  # fmt: skip
    page.locator(".current input").press("ArrowUp")
    page.wait_for_selector(".current:has-text('Injured')")
    page.locator(".current input").press("Escape")
    page.wait_for_selector("text=4 cells checked")


@in_chromium
def test_an_audit_checked_in_the_page_gives_quality_and_totals(visit, filled, tmp_path, capsys):
    page = visit(filled, "#totals")
    assert set(page.locator("td[data-label=Estimate]").all_inner_texts()) == {"none"}
    go(page, "#check=31&cell=Injured")
    page.locator(".checker .text mark").dblclick()
    page.keyboard.press("Enter")
    go(page, "#check")
    while page.locator(".current input").count():
        page.locator(".current input").press("Shift+Enter")
    assert "24 of 24 rows done" in page.inner_text(".queues")
    again = run_its_command(page, tmp_path)
    assert "selected\r\n" in (tmp_path / "corrections.csv").read_bytes().decode()
    assert "95% interval" in capsys.readouterr().out
    quality, totals = pd.read_csv(again / "quality.csv"), pd.read_csv(again / "totals.csv")
    assert (
        list(quality.audited) == [24] * 3
        and (quality.f1_low < quality.f1).all()
        and (quality.alpha > 0.5).all()
    )
    assert table((again / "audit.csv").read_bytes()).to_check.eq("").all()
    assert (totals.low <= totals.estimate).all() and (totals.estimate < totals.high).all()

    page = visit(again, "#totals")
    assert not page.locator(".checks").count()
    assert list(map(number, page.locator("td[data-label=Estimate]").all_inner_texts())) == list(
        totals.estimate
    )
    picture = ElementTree.fromstring(downloaded(page, ".plot button >> nth=1"))
    assert len(picture.findall("{http://www.w3.org/2000/svg}circle")) == 6
    page.get_by_label("Group by").select_option("Seen")
    by_year = table(downloaded(page, ".download")).query("column == 'Injured'")
    assert list(by_year.group) == ["2020", "2021"] and "this group" in page.inner_text(".leaves-out")
    assert by_year.sum_of_cells.astype(int).sum() == totals.sum_of_cells[0]


@in_chromium
def test_guesses_are_counted_marked_listed_and_told_apart_in_the_download(visit, filled):
    page, quality = visit(filled), pd.read_csv(filled / "quality.csv")
    n_filled = quality.filled[0]
    assert (
        page.locator(".quality")
        .first.inner_text()
        .startswith(f"30 typed. {n_filled} guessed. {30 - n_filled} left empty.")
    )
    assert "not measured" in page.inner_text(".quality") and "Raw sum of guesses" in page.inner_text(
        ".spread"
    )
    saved, sheet = table(downloaded(page, ".download")), table((filled / "filled.csv").read_bytes())
    assert list(saved.row.astype(int)) == list(range(2, 62)) and list(saved.Town) == list(sheet.Town)
    assert list(saved.guessed.str.contains("Town")) == [
        at >= 30 and bool(town) for at, town in enumerate(sheet.Town)
    ]
    page.locator(".quality a.count").nth(1).click()
    page.wait_for_url("**/*status.Town=guessed")
    assert page.locator("td[data-label=Town] .guess").count() == found(page) == n_filled
    page.locator("td[data-label=Town] button").first.click()
    assert "% sure" in page.inner_text(".opened")
    page.click("text=Correct it")
    assert page.inner_text(".current b") == "Town" and "Row 32 of the sheet" in page.inner_text("h2")
    go(page, "#table&sort=Injured&desc=1")
    shaded = [
        cell
        for row in openpyxl.load_workbook(filled / "filled.xlsx").active
        for cell in row
        if cell.fill.patternType
    ]
    assert page.inner_text("a:has(.doubtful)").startswith(f"Check {len(shaded)} doubtful cell")
    assert page.locator("td .doubtful").count() > 0
    page.click("a:has(.doubtful)")
    page.wait_for_selector("text=type_next.csv")


@in_chromium
def test_trains_table_is_checked_in_the_same_way(visit, saved, tmp_path):
    job("extract", tmp_path / "run", f"model={saved}", f"data.path={SAMPLE_SHEET}")
    page = visit(tmp_path / "run", "#check&show=place")
    text = page.inner_text(".checker .text")
    page.keyboard.type("Ely\n")
    again = run_its_command(page, tmp_path, "reader.name=null")
    assert table((again / "filled.csv").read_bytes()).set_index("Report").place[text] == "Ely"
    assert table((again / "audit.csv").read_bytes()).text[0] == text


def test_the_command_is_quoted_and_names_no_server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "run-2").mkdir()
    config = FillConfig.from_dotted(
        {"reader.url": "http://localhost:1/v1", "reader.name": "m", "seed": 3, "first_rows": 5}
    )
    command = next_fill(
        config, tmp_path / "run", {"data.path": tmp_path / "a $b.csv", "columns": ["A b", "c, d"]}
    )
    assert shlex.split(command)[2:] == [
        "seed=3", "data.path=a $b.csv", "columns=[A b,'c, d']", "corrections=corrections.csv", "hydra.run.dir=run-3",
    ]  # fmt: skip
