"""The user's own file, filled, corrected and filled again."""

import copy
import csv
import datetime
import io
import zipfile

import openpyxl
import pandas as pd
import pytest
import xlsxwriter

from profinder import ProFinderError, ProFinderWarning
from profinder.readers.files import SAMPLE_SHEET, read_corpus
from profinder.readers.table import CHECKED

from samples import job

SHEET = pd.read_csv(SAMPLE_SHEET)
TOP = 4  # The rows above the first record: a title, two blank ones and the header.


def fill(saved, source, folder, columns="[Age,Town]"):
    job("fill", folder, f"data.path={source}", f"model={saved}", f"columns={columns}")
    return pd.read_csv(folder / "quality.csv").set_index("column")


def write_workbook(path, more=lambda book, tab: None):
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet("Notes").write_formula("A1", "=COUNTA(Data!A:A)", None, 62)
        tab = book.add_worksheet("Data")
        tab.write("A1", "Accidents, 2024", book.add_format({"bold": True}))
        tab.write_row(TOP - 1, 0, ["Report", "Age", "Town", "Length", "Seen", "Source"])
        clock, age = book.add_format({"num_format": "hh:mm"}), book.add_format({"num_format": "0.0"})
        for at, row in enumerate(SHEET.fillna("").itertuples(), TOP):
            tab.write_row(at, 0, [row.Report, "", row.Town])
            tab.write(at, 1, row.Age, age if row.Age else None)
            tab.write_formula(at, 3, f"=LEN(A{at + 1})", None, len(row.Report))
            tab.write_datetime(at, 4, datetime.time(2, 30), clock)
            tab.write_url(at, 5, "https://example.org/", string="link")
        more(book, tab)


@pytest.fixture(scope="module")
def first(saved, tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    write_workbook(folder / "in.xlsx")
    before = (folder / "in.xlsx").read_bytes()
    quality = fill(saved, folder / "in.xlsx", folder / "out")
    assert (folder / "in.xlsx").read_bytes() == before
    return folder, quality


def test_the_workbook_keeps_its_sheets_formulas_formats_links_and_rows(first):
    for computed in (False, True):
        given, filled = (
            openpyxl.load_workbook(first[0] / name, data_only=computed)
            for name in ("in.xlsx", "out/filled.xlsx")
        )
        assert filled.sheetnames == ["Notes", "Data"]
        for cell in (cell for tab in given for row in tab for cell in row if cell.value is not None):
            kept = filled[cell.parent.title][cell.coordinate]
            assert (kept.value, kept.number_format, kept.font.b) == (
                cell.value,
                cell.number_format,
                cell.font.b,
            )
    assert filled["Data"]["F9"].hyperlink.target == "https://example.org/"


def test_a_guess_is_marked_with_its_evidence(first):
    tab = openpyxl.load_workbook(first[0] / "out/filled.xlsx")["Data"]
    evidence = pd.read_csv(first[0] / "out/evidence.csv")
    cells = [tab.cell(one.row, {"Age": 2, "Town": 3}[one.column]) for one in evidence.itertuples()]
    assert [str(cell.value) for cell in cells] == evidence.value.tolist()
    assert {cell for row in tab for cell in row if cell.font.i} == set(cells)
    assert all(sentence in cell.comment.text for cell, sentence in zip(cells, evidence.sentence, strict=True))
    assert tab.cell(TOP + 31, 2).number_format == "0.0"
    for one in pd.read_csv(first[0] / "out/type_next.csv").itertuples():
        assert tab.cell(one.row, 1).value == one.text


def test_the_few_most_doubtful_guesses_are_shaded(first, saved, tmp_path):
    fill(saved, first[0] / "in.xlsx", tmp_path, "[Cause]")
    tab, evidence = (
        openpyxl.load_workbook(tmp_path / "filled.xlsx")["Data"],
        pd.read_csv(tmp_path / "evidence.csv"),
    )
    shaded = pd.Series([bool(tab.cell(row, 7).fill.fill_type) for row in evidence.row])
    assert 0 < shaded.sum() <= 10 and (evidence.probability[shaded] < 0.8).all()
    assert shaded[evidence.probability.idxmin()]


def test_rows_that_the_user_chose_give_no_quality(first):
    assert first[1][["precision", "recall", "f1", "f1_low", "alpha"]].isna().all(axis=None)
    assert first[1].note.str.startswith("not measured: 30 of the audit's 60 rows").all()


def test_only_corrected_and_checked_cells_become_examples(first, saved, tmp_path):
    book = openpyxl.load_workbook(first[0] / "out/filled.xlsx")
    tab = book["Data"]
    assert tab.cell(TOP, 7).value == CHECKED
    tab.cell(TOP + 31, 2, 47), tab.cell(TOP + 33, 7, "x")
    book.save(tmp_path / "checked.xlsx")
    assert (
        fill(saved, tmp_path / "checked.xlsx", tmp_path / "out").examples - first[1].examples
    ).tolist() == [2, 1]
    tab = openpyxl.load_workbook(tmp_path / "out/filled.xlsx")["Data"]
    assert [tab.cell(TOP + 31, column).font.i for column in (2, 3)] == [False, True]
    assert (tab.cell(TOP + 31, 2).value, tab.cell(TOP + 33, 7).value, tab.max_column) == (47, "Age; Town", 11)


def test_a_csv_file_keeps_its_guesses_apart_when_it_is_saved_again(first, saved, tmp_path):
    pd.read_csv(first[0] / "out/filled.csv").to_csv(tmp_path / "again.csv", sep=";", index=False)
    pd.testing.assert_frame_equal(fill(saved, tmp_path / "again.csv", tmp_path / "out"), first[1])


def test_a_filled_sheet_can_be_read_as_a_corpus(first):
    assert [document.text for document in read_corpus(first[0] / "out/filled.xlsx")] == SHEET.Report.tolist()


def test_a_data_frame_keeps_its_guesses_apart(fitted):
    model = copy.copy(fitted)
    filled = model.fill(SHEET, "Age")
    filled.loc[40, "Age"] = 99
    assert model.fill(pd.read_csv(io.StringIO(filled[::-1].to_csv(index=False))), "Age").Age[19] == 99
    assert model.filling_["quality"].examples[0] == 31


def test_the_input_is_never_replaced(first, saved):
    with pytest.raises(ProFinderError, match="its own input"):
        fill(saved, first[0] / "out/filled.xlsx", first[0] / "out")


def test_what_cannot_be_kept_is_named_before_any_work(saved, tmp_path, monkeypatch):
    write_workbook(tmp_path / "in.xlsx", lambda book, tab: book.add_vba_project(io.BytesIO(b"macro"), True))
    monkeypatch.setattr("profinder.pipeline.parse", lambda *_, **options: pytest.exit("It got this far"))
    with pytest.warns(ProFinderWarning, match="It loses: macros"), pytest.raises(pytest.exit.Exception):
        fill(saved, tmp_path / "in.xlsx", tmp_path / "out")


def test_untouched_cells_stay_as_they_were_and_none_can_run(saved, tmp_path, capsys):
    notes = ["+44 20 7946 0000", "-3,5", "-", "=1+1", "-2+cmd|x", "word " * 8500]
    table = SHEET[:6].assign(Note=notes, Age=None)
    (tmp_path / "in.csv").write_text("Accidents\n\n" + table.to_csv(index=False))
    with pytest.warns(ProFinderWarning, match="row 9 past 32,767"):
        job(
            "fill",
            tmp_path / "out",
            f"data.path={tmp_path / 'in.csv'}",
            "data.text_column=Report",
            f"model={saved}",
            "columns=[Age]",
        )
    assert "Their quality is not measured" in capsys.readouterr().out
    with (tmp_path / "out/filled.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["Note"] for row in csv.DictReader(file)] == [*notes[:3], "'=1+1", "'-2+cmd|x", notes[5]]
    assert [row[5] for row in openpyxl.load_workbook(tmp_path / "out/filled.xlsx").active.values][
        3:8
    ] == notes[:5]
    assert b"<f>" not in zipfile.ZipFile(tmp_path / "out/filled.xlsx").read("xl/worksheets/sheet1.xml")


def test_other_rules_find_no_frames_in_the_cache(tmp_path, monkeypatch):
    from profinder import pipeline

    trained, train = [], pipeline.frames_to_fill
    monkeypatch.setattr(pipeline, "frames_to_fill", lambda *given: trained.append(1) or train(*given))
    for run, rules in enumerate("aab"):
        monkeypatch.setattr("profinder.cli.fill_stages.rules_digest", lambda rules=rules: rules)
        job("fill", tmp_path / str(run), "columns=[Age]", "encoder=none")
    assert len(trained) == 2
