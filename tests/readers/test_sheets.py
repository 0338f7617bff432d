"""Tables as people lay them out: no row is lost, and none gets another's id."""

import io
import json
import re
import struct

import pytest
import xlsxwriter
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st

from profinder import ProFinderError, ProFinderWarning

from saving import STORIES, delimited, old_workbook, open_document, read, rezipped, workbook

NUMBERED = [[at, story] for at, story in enumerate(STORIES, 1)]
EMPTY_RESULT = b"\3\0\0\0\0\0\xff\xff"  # What xlwt saves as the result of a formula.
QUESTION = "In your own words, what happened to you in the minutes before the accident took place?"


def pairs(documents):
    return [[d.id, d.text] for d in documents]


def test_a_hidden_sheet_is_not_the_corpus(tmp_path):
    def hide(book):
        book["Old"].sheet_state = "hidden"

    content = workbook(hide, Old=[["id", "text"], *NUMBERED], New=[["id", "text"], *NUMBERED[:2]])
    assert [d.text for d in read(tmp_path, "a.xlsx", content)] == STORIES[:2]


def test_sheets_with_one_header_are_all_read(tmp_path):
    content = workbook(May=[["id", "text"], *NUMBERED[:7]], June=[["ID", "Text"], NUMBERED[7]])
    found = read(tmp_path, "a.xlsx", content)
    assert [d.text for d in found] == STORIES
    assert [d.metadata["sheet"] for d in found] == ["May"] * 7 + ["June"]


def test_merged_or_blank_ids_go_on_from_the_row_above(tmp_path):
    def merge(book):
        book["Log"].merge_cells("A2:A4")
        book["Log"].merge_cells("A5:A6")

    rows = [["id", "text"], *zip([1, None, None, 2, None, 3], STORIES, strict=False)]
    for name, content in (("a.xlsx", workbook(merge, Log=rows)), ("a.csv", delimited(rows))):
        assert [d.id for d in read(tmp_path, name, content)] == list("111223")


@pytest.mark.parametrize(
    "top",
    [[], [["id", QUESTION]], [["Note", "A sentence."], ["id", "narrative"]], [["Case", "Report"], ["id", "narrative"]],
     [["id", "narrative"], ["(number)", "(free text)"]], [["ResponseId", "Q1"], ["Response ID", QUESTION]]],
)  # fmt: skip
@pytest.mark.filterwarnings("ignore:.*labels, units or totals")
def test_what_stands_above_the_data_is_no_document(tmp_path, top):
    found = read(tmp_path, "a.csv", delimited([*top, *NUMBERED]))
    assert pairs(found) == [[str(at), story] for at, story in NUMBERED]


def test_a_row_of_data_is_never_the_header(tmp_path):
    rows = [
        ["id", "narrative", "channel"],
        *([at, story, "text" if at == 3 else "web"] for at, story in NUMBERED),
    ]
    assert [d.text for d in read(tmp_path, "a.csv", delimited(rows))] == STORIES
    assert len(read(tmp_path, "a.csv", delimited([[0, "Fell"], *NUMBERED]))) == 9


def test_a_first_row_that_could_be_either_names_the_setting(tmp_path):
    content = delimited([["Slipped on wet ice"], *([story] for story in STORIES)])
    with pytest.raises(ProFinderError, match=r"data\.header=1 .* data\.header=0"):
        read(tmp_path, "a.csv", content)
    assert [len(read(tmp_path, "a.csv", content, header=row)) for row in (0, 1)] == [9, 8]


def test_stray_quotation_marks_in_a_tsv_swallow_no_rows(tmp_path):
    texts = [f'"{STORIES[0]}', STORIES[1], 'A saw cut a board of 12"', STORIES[2]]
    content = "id\ttext\n" + "".join(f"{at}\t{text}\n" for at, text in enumerate(texts))
    assert [d.text for d in read(tmp_path, "a.tsv", content)] == texts


@pytest.mark.parametrize(
    "changes",
    [
        {rb"<fill>.*?</fill>": b"<fill/>"},
        {rb'<color theme="1" ?/>': b'<color rgb="red"/>'},
        {rb"http://schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/": rb"http://purl.oclc.org/ooxml/\1/"},
    ],
)  # fmt: skip
def test_other_programs_workbooks_open(tmp_path, changes):
    [(pattern, new)], clean = changes.items(), workbook(Log=[["id", "text"], *NUMBERED])
    content = rezipped(clean, lambda part: re.sub(pattern, new, part))
    assert content != rezipped(clean, bytes)
    assert [d.text for d in read(tmp_path, "a.xlsx", content)] == STORIES


def test_cells_are_read_as_they_are_shown_or_not_at_all(tmp_path):
    def pad(book):
        book["Log"]["A2"].number_format = "00000"

    assert read(tmp_path, "a.xlsx", workbook(pad, Log=[["id", "text"], [7, STORIES[0]]]))[0].id == "00007"
    with pytest.raises(ProFinderError, match="lost its last digits"):
        read(tmp_path, "a.xlsx", workbook(Log=[["id", "text"], [1.234567890123456789e18, STORIES[0]]]))
    with pytest.raises(ProFinderError, match="no saved value"):
        read(tmp_path, "a.xlsx", workbook(Log=[["id", "text"], [1, "=A1&A2"]]))
    with pytest.warns(ProFinderWarning, match="1 of the formulas"):
        read(tmp_path, "a.xlsx", workbook(Log=[["text", "n"], [STORIES[0], "=1+1"]]))


def zero_formulas_xls(rows):
    """As Apache POI saves a formula: with the result 0."""
    content = old_workbook(
        [[xlwt.Formula(cell[1:]) if str(cell)[0] == "=" else cell for cell in row] for row in rows]
    )
    assert EMPTY_RESULT in content
    return content.replace(EMPTY_RESULT, bytes(8))


def zero_formulas_xlsx(rows, **result):
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
        if result:
            sheet.write_formula("B3", "=1+1", **result)
    return buffer.getvalue()


@pytest.mark.parametrize(("name", "save"), [("a.xls", zero_formulas_xls), ("a.xlsx", zero_formulas_xlsx)])
def test_formulas_that_were_never_computed_are_not_zeros(tmp_path, name, save):
    with pytest.raises(ProFinderError, match="never computed"):
        read(tmp_path, name, save([["id", "text"], [1, "=A1&A2"]]))
    with pytest.warns(ProFinderWarning, match="1 of the formulas .* never computed"):
        [document] = read(tmp_path, name, save([["text", "n", "m"], [STORIES[0], "=1+1", 0]]))
    assert document.metadata == {"n": "=1+1" if name == "a.xlsx" else "=?", "m": 0}
    with pytest.warns(ProFinderWarning), pytest.raises(ProFinderError, match=r"under 'id'.* never computed"):
        read(tmp_path, name, save([["text", "id"], [STORIES[0], "=1+1"]]))


def test_a_computed_zero_stays(tmp_path):
    rows = [["text", "n"], [STORIES[0], "=1-1"], [STORIES[1], "=1+1"]]
    first, last = old_workbook([[a, xlwt.Formula(b[1:]) if b[0] == "=" else b] for a, b in rows]).rsplit(
        EMPTY_RESULT, 1
    )
    xls = first.replace(EMPTY_RESULT, bytes(8)) + struct.pack("<d", 2) + last
    for name, content in (("a.xls", xls), ("a.xlsx", zero_formulas_xlsx(rows, value=2))):
        assert [d.metadata["n"] for d in read(tmp_path, name, content)] == [0, 2]


MEASURED = [[at, story, 2.5 * at, 100 * at] for at, story in NUMBERED]


@pytest.mark.parametrize(
    ("at", "row"),
    [
        (0, ["", "", "m", "USD"]), (0, ["", "-", "(m2)", "$000"]), (0, ["#", "", "[ft]", ""]),
        (8, ["Total", "", 90, 3600]), (8, ["", "TOTAL:", 90, 3600]), (8, ["Grand total", "8 reports", "", ""]),
        (8, ["Average", "", 11.25, 450]), (4, ["North subtotal", "", 25, 1000]),
    ],
)  # fmt: skip
@pytest.mark.parametrize(
    ("name", "save"), [("a.csv", delimited), ("a.xlsx", lambda rows: workbook(Log=rows))]
)
def test_a_row_of_units_or_totals_is_left_out_and_named(tmp_path, name, save, at, row):
    rows = [["id", "text", "height", "cost"], *MEASURED[:at], row, *MEASURED[at:]]
    with pytest.warns(ProFinderWarning, match=f"1 of the rows .* units or totals.*row {at + 2}"):
        assert [d.text for d in read(tmp_path, name, save(rows))] == STORIES


@pytest.mark.parametrize(
    "row",
    [
        ["Total", "The barn burned.", 1],
        ["Partial", "Total loss", 1],
        ["", "Average", 1],
        ["Partial", "", "Total"],
    ],
)
def test_a_row_of_data_is_no_total(tmp_path, row):
    rows = [["damage", "text", "n"], *(["Partial", story, at] for at, story in NUMBERED), row]
    assert len(read(tmp_path, "a.csv", delimited(rows))) == 9


def _csv(draw, rows):
    separator, end = draw(st.sampled_from(",;\t|")), draw(st.sampled_from(["\n", "\r\n"]))
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    return delimited(rows, separator, encoding, lineterminator=end, quoting=draw(st.sampled_from([0, 1])))


WRITERS = {
    "csv": _csv,
    "xlsx": lambda draw, rows: workbook(Data=rows),
    "xls": lambda draw, rows: old_workbook(rows),
    "ods": lambda draw, rows: open_document(rows),
}
ENDINGS = [
    "",
    ' He said, "Stop".',
    ' It was 12" wide; or more.',
    "\nNobody was hurt.",
    " It cost \u00a35 | 6.",
]


@st.composite
def tables(draw):
    """A file's name and content, and the ids and texts in it."""
    texts = [story + draw(st.sampled_from(ENDINGS)) for story in STORIES[: draw(st.integers(2, 8))]]
    ids = list(map(draw(st.sampled_from(["{}", "r{}", "2024-00{}"])).format, range(1, len(texts) + 1)))
    columns = {
        draw(st.sampled_from(["id", "ID", "Doc ID"])): ids,
        draw(st.sampled_from(["text", "Narrative", "What happened?", "Beschreibung", QUESTION])): texts,
    }
    others = {"Town": ["Aldmere", "Brill", ""], "Date": ["2024-05-01", "5/1/24"], "Channel": ["text", "web"]}
    for name in draw(st.lists(st.sampled_from(list(others)), unique=True)):
        columns[name] = [draw(st.sampled_from(others[name])) for _ in texts]
    header = draw(st.permutations(list(columns)))
    rows = [[columns[name][at] for name in header] for at in range(len(texts))]
    if (suffix := draw(st.sampled_from([*WRITERS, "csv", "csv", "jsonl"]))) == "jsonl":
        content = "\n".join(json.dumps(dict(zip(header, row, strict=True))) for row in rows)
    else:
        above = draw(
            st.lists(
                st.sampled_from([[], ["Incident log"], ["Exported on 1 May."], ["Site", "North"]]), max_size=3
            )
        )
        rows.insert(draw(st.integers(0, len(rows))), draw(st.sampled_from([[], [""] * len(header)])))
        margin = [""] * draw(st.integers(0, 1))
        content = WRITERS[suffix](draw, [[*margin, *row] for row in (*above, header, *rows)])
    return f"a.{suffix}", content, [list(pair) for pair in zip(ids, texts, strict=True)]


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(tables())
def test_a_table_saved_in_any_ordinary_way_reads_back(tmp_path_factory, table):
    name, content, wanted = table
    assert pairs(read(tmp_path_factory.getbasetemp(), name, content)) == wanted


@pytest.mark.filterwarnings("ignore:1 of the rows")
@pytest.mark.parametrize(
    "groups", [["Narrative", "Victim", "Victim"], ["Report", "Coded", ""], ["", "Victim", ""]]
)
def test_a_row_of_group_titles_is_not_the_header(tmp_path, groups):
    rows = [groups, ["Report", "Age", "Height"], *([story, 20 + at, 150 + at] for at, story in NUMBERED)]
    documents = read(tmp_path, "a.csv", delimited(rows))
    assert [d.text for d in documents] == STORIES and list(documents[0].metadata) == ["Age", "Height"]
