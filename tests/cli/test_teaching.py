"""`fill`, `edit` and guided training, as commands."""

import csv
import datetime
import shutil

import openpyxl
import pandas as pd
import pytest

from profinder import ProFinder
from profinder.cli.launch import _prepared
from profinder.readers.files import SAMPLE_SHEET

from samples import TEXTS, command, job


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_workbook_is_filled_and_next_months_file_needs_no_examples(tmp_path):
    sheet = pd.read_csv(SAMPLE_SHEET).rename(columns={"Age": "Age (years)"})
    book = openpyxl.Workbook()
    for row in (["Accidents, 2024"], [], ["Filed", "Note", *sheet.columns]):
        book.active.append(row)
    for row in sheet.astype(object).where(sheet.notna(), None).to_numpy().tolist():
        book.active.append([datetime.datetime(2024, 5, 1), "+44 113", *row])
    book.save(tmp_path / "in.xlsx")
    columns = "columns=[age (years), Town, Injured]"
    result = command("fill", "data.path=in.xlsx", columns, "hydra.run.dir=out", cwd=tmp_path)
    assert "Age (years)  measure" in result.stdout
    assert "Warning" not in result.stdout + result.stderr

    filled = list(openpyxl.load_workbook(tmp_path / "out" / "filled.xlsx").active)
    assert [tuple(cell.value for cell in row[:7]) for row in filled[:33]] == list(book.active.values)[:33]
    assert [cell.value for cell in filled[33][3:7]] == [46, "Bolton", 2, None]
    assert rows(tmp_path / "out" / "filled.csv")[30]["Note"] == "+44 113"

    (tmp_path / "june.csv").write_text(
        "id;Report\nJ1;A 41-year-old baker fell in Derby. Three people were injured.\n"
    )
    job("fill", tmp_path / "june", f"data.path={tmp_path / 'june.csv'}", f"model={tmp_path / 'out/model'}")
    [row] = rows(tmp_path / "june" / "filled.csv")
    assert [row[key] for key in ("id", "Age (years)", "Town", "Injured")] == ["J1", "41", "Derby", "3"]


@pytest.mark.parametrize(
    ("typed", "quoted"),
    [
        ("[Age,City]", "['Age','City']"),
        ("Age, # killed", "['Age','# killed']"),
        ('["Town, county", Victim\'s age, 2020]', "['Town, county','Victim\\'s age','2020']"),
    ],
)
def test_columns_are_named_as_people_type_them(typed, quoted):
    assert _prepared([f"columns={typed}"], "fill") == [f"columns={quoted}"]


def test_edit_then_correct_then_undo(saved, tmp_path):
    shutil.copytree(saved, tmp_path / "model")
    (tmp_path / "edits.yaml").write_text("- merge: [F1, F2]\n- rename: {F1: Both, F1.S1: crew}\n")
    assert "Merged F2 into F1." in command("edit", "model", "edits.yaml", cwd=tmp_path).stdout
    first = ProFinder.load(tmp_path / "model").transform(TEXTS).iloc[0]
    (tmp_path / "guide.yaml").write_text("frames: {Both: {slots: {crew: {always: rescue>nsubj}}}}")
    pd.DataFrame({"text": TEXTS, "Filed": 7}).to_csv(tmp_path / "in.csv", index=False)
    command("train", "data.path=in.csv", "start=model", "guidance=guide.yaml", "hydra.run.dir=out", "wandb.mode=disabled", cwd=tmp_path)  # fmt: skip
    assert [(row["kind"], row["used"]) for row in rows(tmp_path / "out" / "guidance.csv")] == [
        ("always", "True")
    ]
    assert ProFinder.load(tmp_path / "out" / "model").transform(TEXTS).slot[0] != first.slot

    book = openpyxl.load_workbook(tmp_path / "out" / "incidents.xlsx")
    assert not (tmp_path / "out" / "incidents" / "F2.csv").exists()
    assert {row["Filed"] for file in (tmp_path / "out" / "incidents").iterdir() for row in rows(file)} == {
        "7"
    }
    header, *body = book["Incidents"].values
    assert (header[-1], [row[-1] for row in body]) == ("Filed", ["7"] * len(TEXTS))
    assert "Undone: Merged" in command("edit", "out/model", "undo", cwd=tmp_path).stdout
