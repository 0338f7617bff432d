"""The user's workbook comes back as it was, but for the cells that are filled."""

import io
import re
from itertools import pairwise

import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from lxml import etree
from PIL import Image

from profinder.readers.table import AUDIT, CHECKED, GUESSES, INCIDENT_ID, MORE_INCIDENTS
from profinder.xlsx.references import lowered

from reviewing import (
    examples,
    fill_file,
    needs_libreoffice,
    parts,
    repack,
    replace_in,
    report,
    through_libreoffice,
    value,
)

SHEET, STYLES, BOOK = "xl/worksheets/sheet1.xml", "xl/styles.xml", "xl/workbook.xml"
N_ROWS, N_TYPED = 20, 8


def write(path, more=lambda book, tab: None, header=("Report", "Age", "Town"), **options):
    with xlsxwriter.Workbook(path, options) as book:
        tab = book.add_worksheet("The data")
        tab.write_row(0, 0, header)
        for n in range(N_ROWS):
            tab.write_row(
                n + bool(header), 0, [report(n), *[value(name, n) for name in header[1:3] if n < N_TYPED]]
            )
        more(book, tab)
    return path


def opened(path, **options):
    return openpyxl.load_workbook(path, **options)["The data"]


def cell_xml(path):
    return {cell.get("r"): etree.tostring(cell) for cell in etree.fromstring(parts(path)[SHEET]).iter("{*}c")}


def check_package(path):
    """What Excel would call damage: a link to nothing, a part with no type, or column ranges that overlap."""
    found = parts(path)
    types = found["[Content_Types].xml"].decode()
    for name, content in found.items():
        assert f'"/{name}"' in types or f'Extension="{name.rpartition(".")[2]}"' in types
        for link in etree.fromstring(content) if name.endswith(".rels") else ():
            target = link.get("Target").rpartition("/")[2]
            assert link.get("TargetMode") or any(other.endswith(target) for other in found)
    assert all(name.lstrip("/") in found for name in re.findall(r'PartName="(.*?)"', types))
    edges = [(int(c.get("min")), int(c.get("max"))) for c in etree.fromstring(found[SHEET]).iter("{*}col")]
    assert all(low <= high for low, high in edges) and all(a[1] < b[0] for a, b in pairwise(edges))


def everything(book, tab):
    bold, picture = book.add_format({"bold": True}), io.BytesIO()
    Image.new("RGB", (4, 4)).save(picture, "png")
    tab.set_column("A:XFD", 11, book.add_format({"font_name": "Georgia"}))
    tab.write("D1", "Remark")
    tab.write_rich_string("D2", bold, "very", " ", bold, "bad")
    tab.write_number("D3", 777)
    tab.write_number("D4", 20240105, book.add_format({"num_format": "yyyy-mm-dd"}))
    tab.write_formula("D5", "=DATE(2020,1,2)", book.add_format({"num_format": "yyyy-mm-dd"}), 42370)
    tab.write_string("D6", "odd \uffff sign")
    tab.insert_checkbox("D7", True)
    tab.write_comment("D8", "Mine", {"width": 444, "height": 333})
    tab.insert_textbox("K2", "Draft")
    tab.set_header("&L&G", {"image_left": "logo.png", "image_data_left": picture})
    other = book.add_worksheet("Summary")
    other.write_dynamic_array_formula("A1:A2", "=UNIQUE('The data'!A2:A3)", None, report(0))
    chart = book.add_chart({"type": "bar"})
    chart.add_series({"values": "='The data'!$B$2:$B$21"})
    other.insert_chart("C1", chart)
    book.set_custom_property("MSIP_Label_1_Name", "Confidential")


@pytest.fixture(scope="module")
def rich(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rich")
    source = write(folder / "in.xlsx", everything, date_1904=True)
    replace_in(source, SHEET, rb"<v>777</v>", rb"<v>1234567890123456789</v>")
    replace_in(source, STYLES, rb"</fills>", rb"<fill/></fills>")
    link = b'<externalLink xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><alternateUrls/></externalLink>'
    repack(
        source,
        lambda found: (
            found | {"customXml/item1.xml": b"<a> b </a>", "xl/externalLinks/externalLink1.xml": link}
        ),
    )
    assert fill_file(source, folder, ["Age", "Town", "Day"])[1] == []
    return source, folder / "filled.xlsx"


def test_only_the_parts_and_the_cells_that_must_change_do(rich):
    before, after = map(parts, rich)
    notes = {"xl/comments1.xml", "xl/drawings/vmlDrawing1.vml"}
    assert {name for name in before | after if before.get(name) != after.get(name)} == {SHEET, STYLES, *notes}
    assert cell_xml(rich[0]).items() <= cell_xml(rich[1]).items()
    assert after["xl/drawings/vmlDrawing1.vml"].startswith(
        before["xl/drawings/vmlDrawing1.vml"].removesuffix(b"</xml>")
    )
    for old, new in zip(*(etree.fromstring(found[STYLES]) for found in (before, after)), strict=False):
        assert list(map(etree.tostring, old)) == list(map(etree.tostring, new))[: len(old)]
    sheets = [etree.fromstring(found[SHEET]) for found in (before, after)]
    rest = [
        [etree.tostring(e) for e in sheet if not e.tag.endswith(("sheetData", "cols", "dimension"))]
        for sheet in sheets
    ]
    assert rest[0] == rest[1]
    check_package(rich[1])


def test_new_cells_take_their_columns_font_and_the_workbooks_epoch(rich, tmp_path):
    day = pd.read_excel(rich[1], engine="calamine").Day[3]
    assert day == value("Day", 3)
    sheet = etree.fromstring(parts(rich[1])[SHEET])
    assert [(c.get("min"), c.get("max")) for c in sheet.iter("{*}col") if c.get("hidden") == "1"] == [
        ("7", "7")
    ]
    assert examples(fill_file(rich[1], tmp_path, ["Age", "Town", "Day"])[0]) == {
        "Age": N_TYPED,
        "Town": N_TYPED,
        "Day": 0,
    }


def as_table(book, tab):
    tab.add_table(0, 0, N_ROWS, 2, {"columns": [{"header": name} for name in ("Report", "Age", "Town")]})


@pytest.mark.parametrize(
    "more", [as_table, lambda book, tab: tab.autofilter(0, 0, N_ROWS, 2)], ids=["table", "filter"]
)
def test_a_table_or_a_filter_takes_in_the_new_columns_and_can_be_sorted(more, tmp_path):
    source = write(tmp_path / "in.xlsx", lambda book, tab: (more(book, tab), tab.write("K3", "aside")))
    fill_file(source, tmp_path, ["Age", "Town", "Depth"])
    tab = opened(tmp_path / "filled.xlsx")
    ranges = [(t.ref, t.autoFilter.ref, t.column_names) for t in tab.tables.values()]
    assert (
        ranges == [("A1:I21", "A1:I21", [cell.value for cell in tab[1][:9]])]
        or tab.auto_filter.ref == "A1:I21"
    )
    assert ranges or b"$A$1:$I$21" in parts(tmp_path / "filled.xlsx")[BOOK]
    for row, values in zip(
        tab["A2:H21"],
        sorted([[c.value for c in row] for row in tab["A2:H21"]], key=lambda row: row[2]),
        strict=True,
    ):
        for cell, new in zip(row, values, strict=True):
            cell.value = new
    tab.parent.save(tmp_path / "sorted.xlsx")
    assert examples(fill_file(tmp_path / "sorted.xlsx", tmp_path / "again")[0]) == {
        "Age": N_TYPED,
        "Town": N_TYPED,
    }


def test_a_table_that_cannot_be_widened_is_named(tmp_path):
    source = write(tmp_path / "in.xlsx", lambda book, tab: (as_table(book, tab), tab.write("D3", "aside")))
    assert "can't take new columns" in fill_file(source, tmp_path)[1][0]


def headless(book, tab):
    tab.write_formula("B3", "=LEN(A3)", None, 7)
    tab.write_url("B4", "https://example.org/", string="link")
    tab.merge_range("B5:B6", "both", book.add_format())
    tab.write_comment("A2", "Second")
    tab.data_validation("B1:B20", {"validate": "custom", "value": "=LEN(A1)>0"})
    book.define_name("Texts", "='The data'!$A$1:$A$20")
    book.add_worksheet("Summary").write_formula("A1", "=LEN('The data'!A1)+A2", None, 7)
    tab.set_row(N_ROWS, 30), tab.set_row(N_ROWS + 1, 40)


def test_a_sheet_with_no_header_gets_one_and_all_moves_down_together(tmp_path):
    fill_file(write(tmp_path / "in.xlsx", headless, header=()), tmp_path, header=0)
    tab = opened(tmp_path / "filled.xlsx")
    assert [cell.value for cell in tab[1]] == [
        "column_1",
        "column_2",
        "Age",
        "Town",
        CHECKED,
        GUESSES,
        AUDIT,
        INCIDENT_ID,
        MORE_INCIDENTS,
    ]
    assert [(row[0].value, row[2].value) for row in tab["A2:C21"]] == [
        (report(n), 20 + n) for n in range(N_ROWS)
    ]
    assert (tab["B4"].value, tab["B5"].hyperlink.target, str(tab.merged_cells)) == (
        "=LEN(A4)",
        "https://example.org/",
        "B6:B7",
    )
    assert tab["A3"].comment.text == "Second" and report(0) in tab["C2"].comment.text
    assert [(str(rule.sqref), rule.formula1) for rule in tab.data_validations.dataValidation] == [
        ("B2:B21", "LEN(A2)>0")
    ]
    assert tab.parent.defined_names["Texts"].value == "'The data'!$A$2:$A$21"
    assert tab.parent["Summary"]["A1"].value == "=LEN('The data'!A2)+A2"
    rows = re.findall(rb'<row r="(\d+)"', parts(tmp_path / "filled.xlsx")[SHEET])
    assert list(map(int, rows)) == list(range(1, N_ROWS + 3))
    assert pd.read_csv(tmp_path / "evidence.csv").row[0] == 2
    assert examples(fill_file(tmp_path / "filled.xlsx", tmp_path / "again", header=0)[0]) == {
        "Age": 0,
        "Town": 0,
    }


@pytest.mark.parametrize(
    ("formula", "right"),
    [
        ('IF(A1="B2",LOG10($C$3),Data!A:A)', 'IF(A2="B2",LOG10($C$4),Data!A:A)'),
        (
            "Other!A1+data!2:3+[1]Data!A1+T1[[#This Row],[Q1]]",
            "Other!A1+data!3:4+[1]Data!A1+T1[[#This Row],[Q1]]",
        ),
        ("SUM(A1:A1048576)*1E5", "SUM(A2:A1048576)*1E5"),
    ],
)
def test_only_references_to_the_sheet_move(formula, right):
    assert lowered(formula, "Data", is_own=True) == right


def sums(book, tab):
    as_table(book, tab)
    tab.write_row("D1", ["Twice", "Length"])
    for row in range(2, N_ROWS + 2):
        tab.write_formula(f"D{row}", f"=2*B{row}", None, 1)
        tab.write_formula(f"E{row}", f"=LEN(A{row})", None, 5)
    book.define_name("Ages", "='The data'!$B$2:$B$21")
    other = book.add_worksheet("Summary")
    formulas = [
        "A2+1",
        "SUM('The data'!B:B)",
        "SUM(Ages)",
        "SUM(Table1[Age])",
        "COUNTA(Table1[Report])",
        "SUM('The data'!B2:B5)",
    ]
    for row, formula in enumerate(formulas):
        other.write_formula(row, 0, formula, None, 1)


def test_no_result_is_kept_of_a_formula_that_reads_a_filled_cell(tmp_path):
    source = write(tmp_path / "in.xlsx", sums)
    replace_in(source, SHEET, rb"<f>2\*B2</f>", rb'<f t="shared" ref="D2:D21" si="0">2*B2</f>')
    replace_in(source, SHEET, rb"<f>2\*B\d+</f>", rb'<f t="shared" si="0"/>')
    fill_file(source, tmp_path)
    tab = opened(tmp_path / "filled.xlsx", data_only=True)
    assert [cell.value for cell in tab["D"][1:]] == [1] * N_TYPED + [None] * (N_ROWS - N_TYPED)
    assert [cell.value for cell in tab["E"][1:]] == [5] * N_ROWS
    assert [tab.parent["Summary"].cell(row, 1).value for row in range(1, 7)] == [None] * 4 + [1, 1]
    assert pd.read_csv(tmp_path / "filled.csv").Twice[N_TYPED] == "'=2*B10"


def test_a_merged_cell_or_a_formula_with_no_value_is_left_alone_and_is_no_example(tmp_path):
    def more(book, tab):
        tab.merge_range("B12:B13", "", book.add_format())
        tab.write_formula("B15", '=""', None, "X")
        tab.write_formula("C15", "=1/0", None, "#DIV/0!")

    source = write(tmp_path / "in.xlsx", more)
    replace_in(source, SHEET, rb"<v>X</v>", rb"<v></v>")
    for folder in (tmp_path / "1", tmp_path / "2"):
        assert examples(fill_file(source, folder)[0]) == {"Age": N_TYPED, "Town": N_TYPED}
        tab = opened(source := folder / "filled.xlsx")
        assert [tab[at].value for at in ("B12", "B13", "B14", "B15", "C15")] == [
            None,
            None,
            32,
            '=""',
            "=1/0",
        ]


def test_on_a_protected_sheet_the_guesses_can_be_corrected_and_checked(tmp_path):
    fill_file(write(tmp_path / "in.xlsx", lambda book, tab: tab.protect()), tmp_path)
    tab = opened(tmp_path / "filled.xlsx")
    assert tab.protection.sheet and [cell.protection.locked for cell in tab[15][:5]] == [
        True,
        False,
        False,
        False,
        True,
    ]
    assert tab["B2"].protection.locked


def strict(found):
    names = {
        b"schemas.openxmlformats.org/spreadsheetml/2006/main": b"purl.oclc.org/ooxml/spreadsheetml/main",
        b"schemas.openxmlformats.org/officeDocument/2006/relationships": b"purl.oclc.org/ooxml/officeDocument/relationships",
    }
    return {name: re.sub(b"|".join(names), lambda m: names[m[0]], content) for name, content in found.items()}


def prefixed(found):
    sheet = re.sub(rb"<(/?)(?=\w)", rb"<\1x:", found[SHEET]).replace(b"xmlns=", b"xmlns:x=")
    return found | {SHEET: sheet}


def without_styles(found):
    return {name: content for name, content in found.items() if name != STYLES}


def without_addresses(found):
    return found | {SHEET: re.sub(rb' r="\w+"', b"", found[SHEET])}


@pytest.mark.parametrize("change", [strict, prefixed, without_styles, without_addresses])
def test_a_workbook_as_other_programs_write_it_is_filled_again_and_again(change, tmp_path):
    repack(source := write(tmp_path / "in.xlsx"), change)
    for folder in (tmp_path / "1", tmp_path / "2"):
        result, losses = fill_file(source, folder)
        assert (examples(result), losses) == ({"Age": N_TYPED, "Town": N_TYPED}, [])
        source = folder / "filled.xlsx"
        assert pd.read_excel(source, engine="calamine").Age[15] == 35


def test_a_workbook_that_cannot_be_edited_is_copied_and_that_is_named(tmp_path):
    source = write(tmp_path / "in.xlsx", lambda book, tab: tab.write_comment("A2", "Mine"))
    repack(source, lambda found: found | {"xl/comments1.xml": b"<comments"})
    assert "all but its values" in fill_file(source, tmp_path)[1][0]
    assert opened(tmp_path / "filled.xlsx")["B17"].value == 35


def test_macros_are_named_and_leave_a_sound_package(tmp_path):
    source = write(tmp_path / "in.xlsm", lambda book, tab: book.add_vba_project(io.BytesIO(b"macro"), True))
    assert fill_file(source, tmp_path)[1] == ["macros"]
    assert b"macroEnabled" not in parts(tmp_path / "filled.xlsx")["[Content_Types].xml"]
    check_package(tmp_path / "filled.xlsx")


def test_formatted_empty_rows_are_kept_and_never_parsed(tmp_path):
    source, rows = (
        write(tmp_path / "in.xlsx"),
        b"".join(b"<row  r='%d' s='0'><c r='A%d'/></row >" % (n, n) for n in range(22, 2000)),
    )
    replace_in(source, SHEET, b"</sheetData>", rows + b"</sheetData>")
    fill_file(source, tmp_path)
    assert (
        rows + b"</sheetData>" in parts(tmp_path / "filled.xlsx")[SHEET]
    )  # A parser would tidy their spelling.


def test_a_corrected_cell_gets_its_own_look_back_and_a_users_words_in_a_note_stay(tmp_path):
    def more(book, tab):
        tab.set_column("B:B", 9, book.add_format({"font_name": "Georgia", "font_color": "red"}))

    fill_file(write(tmp_path / "in.xlsx", more), tmp_path)
    tab = opened(tmp_path / "filled.xlsx")
    assert tab["B12"].font.i and tab["B12"].fill.fill_type and tab["B12"].font.name == "Georgia"
    tab["B12"], tab["B13"].comment.text = 99, tab["B13"].comment.text + "\nAsk Sam"
    tab.parent.save(tmp_path / "edited.xlsx")
    fill_file(tmp_path / "edited.xlsx", tmp_path / "again")
    tab = opened(tmp_path / "again/filled.xlsx")
    assert (repr(tab["B12"].font), tab["B12"].fill.fill_type, tab["B12"].comment) == (
        repr(tab["B2"].font),
        None,
        None,
    )
    assert tab["B13"].comment.text == "Ask Sam"
    assert (
        len(re.findall(b'ObjectType="Note"', b"".join(parts(tmp_path / "again/filled.xlsx").values()))) == 23
    )


@needs_libreoffice
def test_libreoffice_opens_the_results_and_what_it_saves_can_be_filled_again(rich, tmp_path):
    sources = {
        "sums": write(tmp_path / "a.xlsx", sums),
        "headless": write(tmp_path / "b.xlsx", headless, header=()),
    }
    repack(sources.setdefault("strict", write(tmp_path / "c.xlsx")), strict)
    for name, source in sources.items():
        fill_file(source, tmp_path, header=0 if name == "headless" else None)
        (tmp_path / "filled.xlsx").rename(tmp_path / f"{name}.xlsx")
    through_libreoffice(
        saved := tmp_path / "saved", rich[1], *(tmp_path / f"{name}.xlsx" for name in sources)
    )
    assert opened(saved / "sums.xlsx", data_only=True).parent["Summary"]["A2"].value == sum(range(20, 40))
    assert opened(saved / "headless.xlsx", data_only=True)["B4"].value in (7, len(report(2)))
    assert opened(saved / "filled.xlsx")["E5"].value == value("Day", 3)
    for name in ("filled", "sums", "strict"):
        assert examples(fill_file(saved / f"{name}.xlsx", tmp_path / name)[0]) == {
            "Age": N_TYPED,
            "Town": N_TYPED,
        }
    replace_in(saved / "strict.xlsx", "xl/sharedStrings.xml", b"Report 15 ", b"Report 44 ")
    fill_file(saved / "strict.xlsx", tmp_path)
    cell = opened(tmp_path / "filled.xlsx")["C17"]
    assert cell.value == "York" and cell.comment.text.startswith("Guess: York")
