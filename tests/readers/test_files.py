import csv
import datetime
import gzip
import json

import pandas as pd
import pytest
import spacy
from spacy.tokens import Doc, DocBin

from profinder import ProFinderError, ProFinderWarning
from profinder.readers import limits, tabulation
from profinder.readers.files import read_corpus
from profinder.readers.sheet import Sheet
from profinder.settings.jobs import DataSettings
from profinder.text.english.narrow.rules import find_clauses

from samples import TEXTS
from saving import (
    HEADER,
    RECORDS,
    ROWS,
    WANTED,
    delimited,
    old_workbook,
    open_document,
    read,
    workbook,
    zipped,
)


def tabulated(documents):
    return tabulation.tabulate(documents, 1000, analyse=None)


TITLED = [
    ["Incident log, 2024"],
    ["Exported", "2024-05-01"],
    [],
    HEADER,
    ROWS[0],
    ["", "", ""],
    *ROWS[1:],
    [],
]
FILES = {
    "plain.csv": delimited([HEADER, *ROWS]),
    "bom.CSV": delimited([HEADER, *ROWS], encoding="utf-8-sig", quoting=csv.QUOTE_ALL),
    "windows.csv": delimited([HEADER, *ROWS], ";", "cp1252"),
    "unicode.tsv": delimited([HEADER, *ROWS], "\t", "utf-16"),
    "mac.csv": delimited([HEADER, *ROWS], lineterminator="\r"),
    "hint.csv": b"sep=;\n" + delimited([HEADER, *ROWS], ";"),
    "fenced.csv": b"```csv\n" + delimited([HEADER, *ROWS]) + b"```\n",
    "titled.csv": delimited(TITLED),
    "padded.csv": delimited([["", *row, *[""] * (5 - len(row))] for row in TITLED]),
    "pasted.csv": delimited([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "titled.xlsx": workbook(Cover=[["Log"]], Data=TITLED),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "array.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"version": 2, "reports": RECORDS}),
    "keyed.json": json.dumps({doc_id: {"Narrative": text, "Town": town} for doc_id, text, town in ROWS}),
    "table.parquet": pd.DataFrame(RECORDS).to_parquet(),
    "binary.parquet": pd.DataFrame(RECORDS).assign(Narrative=[text.encode() for text in TEXTS]).to_parquet(),
    "columns.json": json.dumps(pd.DataFrame(RECORDS).to_dict("list")),
    "pandas.json": pd.DataFrame(RECORDS).to_json(),
    "split.json": pd.DataFrame(RECORDS).to_json(orient="split"),
    "joined.csv": delimited([HEADER, ROWS[0]], encoding="utf-8-sig")
    + delimited([HEADER, *ROWS[1:]], encoding="utf-8-sig"),
    "joined.jsonl": b"".join((json.dumps(record) + "\n").encode("utf-8-sig") for record in RECORDS),
    "unmarked.csv": delimited([HEADER, *ROWS], encoding="utf-16-le"),
    "old.xls": old_workbook(TITLED),
    "open.ods": open_document(TITLED),
    "packed.csv.gz": gzip.compress(delimited([HEADER, *ROWS])),
    "packed.zip": zipped({"log/may.csv": delimited([HEADER, *ROWS]), "__MACOSX/._may.csv": b"\0"}),
}


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_clean_files_documents(tmp_path, name):
    assert [(d.id, d.text, d.metadata) for d in read(tmp_path, name, FILES[name])] == WANTED


@pytest.mark.parametrize("name", ["packed.csv.gz", "packed.zip", "old.xls"])
def test_a_sheet_to_fill_keeps_its_columns_in_an_archive_or_a_folder(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    for path in (tmp_path / name, tmp_path):
        sheet = Sheet.read(path, DataSettings(), ["Town"])
        assert (sheet.names, sheet.rows) == (HEADER, RECORDS)


@pytest.mark.parametrize(
    "content",
    [
        delimited([["Narrative"], *([text] for text in TEXTS)]),
        "\n".join(["Narrative", *TEXTS]),
        delimited([[text] for text in TEXTS]),
        delimited([[i, text] for i, text in enumerate(TEXTS)]),
        delimited([["What happened in your own words", "n"], *([text, 1] for text in TEXTS)]),
    ],
)
def test_one_column_no_header_or_a_wordy_header_loses_no_row(tmp_path, content):
    assert [(d.id, d.text) for d in read(tmp_path, "a.csv", content)] == list(zip("123", TEXTS, strict=True))


def test_cells_keep_line_breaks_and_dates(tmp_path):
    rows = [["text", "when"], ["Rain fell.\r\nRoads closed.", datetime.datetime(2024, 5, 1)]]
    assert read(tmp_path, "a.csv", delimited(rows))[0].text == rows[1][0]
    assert read(tmp_path, "a.xlsx", workbook(Data=rows))[0].metadata == {"when": "2024-05-01"}


def test_leading_spaces_are_the_texts_own_unless_the_whole_file_is_spaced(tmp_path):
    assert read(tmp_path, "a.csv", "id,text\n1,  Rain fell.\n")[0].text == "  Rain fell."
    assert read(tmp_path, "a.csv", 'id, text\n1, "Rain, then snow."\n')[0].text == "Rain, then snow."


def test_a_nested_folder_is_read_and_other_files_are_reported(tmp_path):
    (tmp_path / "may").mkdir()
    for name, content in {
        "b.txt": TEXTS[0],
        "may/a.TXT": TEXTS[1],
        ".DS_Store": "\0",
        "scan.png": "x",
    }.items():
        (tmp_path / name).write_text(content, encoding="cp1252")
    with pytest.warns(ProFinderWarning, match=r"1 of the files .* scan\.png"):
        assert [(d.id, d.text) for d in read_corpus(tmp_path)] == [("b", TEXTS[0]), ("may/a", TEXTS[1])]


def test_a_folder_may_have_links_and_other_programs_markers(tmp_path):
    for name in ("corpus", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "elsewhere" / "part-00000.parquet").write_bytes(FILES["table.parquet"])
    (tmp_path / "elsewhere" / "_SUCCESS").touch()
    (tmp_path / "elsewhere" / "back").symlink_to(tmp_path / "corpus")
    (tmp_path / "corpus" / "may").symlink_to(tmp_path / "elsewhere")
    assert [d.text for d in read_corpus(tmp_path / "corpus")] == TEXTS


def test_what_was_read_is_told(tmp_path, caplog):
    with caplog.at_level("INFO", "profinder"):
        read(tmp_path, "log.xlsx", FILES["titled.xlsx"])
    count, chosen, first = caplog.messages[0].splitlines()
    assert count == f"Read 3 documents from {tmp_path / 'log.xlsx'}"
    assert chosen == "  log.xlsx: sheet 'Data'; header in row 4; text from 'Narrative'; ids from 'ID'"
    assert first == f"  The first, 'r0', begins: {TEXTS[0]!r}"


def test_nested_fields_are_found_and_a_title_can_head_the_text(tmp_path):
    records = json.dumps(
        [
            {"title": f"What the paper said on day {at}", "fields": {"body": text}}
            for at, text in enumerate(TEXTS)
        ]
    )
    for options in ({}, {"text_column": "fields.body"}):
        assert [d.text for d in read(tmp_path, "a.json", records, **options)] == TEXTS
    assert (
        read(tmp_path, "a.json", records, title_column="Title")[0].text
        == f"What the paper said on day 0\n\n{TEXTS[0]}"
    )


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_text_file_is_one_document_unless_it_is_split(tmp_path, end):
    content = (2 * end).join(TEXTS)
    assert [d.text for d in read(tmp_path, "a.txt", f"{end}====={end}".join(TEXTS), split="^=+$")] == TEXTS
    assert [d.text for d in read(tmp_path, "a.txt", content)] == [content]
    assert [d.text for d in read(tmp_path, "a.txt", content, split="paragraphs")] == TEXTS


def test_empty_and_repeated_documents_are_kept_and_counted(tmp_path):
    rows = [["id", "text"], ["a", TEXTS[0]], ["b", ""], ["a", TEXTS[1]], ["a#2", TEXTS[2]], ["c", " "]]
    with pytest.warns(ProFinderWarning) as caught:
        corpus = tabulated(read(tmp_path, "a.csv", delimited(rows)))
    assert [doc_id for table in corpus.documents() for doc_id in table["doc_id"]] == [
        "a",
        "b",
        "a#3",
        "a#2",
        "c",
    ]
    assert [str(warning.message)[:31] for warning in caught] == [
        "1 of the documents repeat an ea",
        "2 of the documents are empty, a",
    ]


TWO_TEXTS = delimited([["Summary", "Narrative"], *([text, text] for text in TEXTS)])


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", TWO_TEXTS, {}, "several columns of text .Summary, Narrative"),
        ("a.csv", FILES["plain.csv"], {"text_column": "Story"}, "no column 'Story'. Its columns are: ID, Narrative, Town"),
        ("a.csv", "a,b\n1,2\n", {}, "no column of sentences"),
        ("a.csv", f"id,text\n1,{TEXTS[1]}\n2,{TEXTS[0]}\n", {}, "line 3: 3 cells under a header of 2"),
        ("a.csv", 'id,text\n1,"Rain fell\n2,Snow fell\n', {}, "line 2: a quotation mark"),
        ("a.csv", "", {}, "no documents"),
        ("a.txt", bytes(range(256)) * 9, {}, "binary"),
        ("a.jsonl", '{"text": "Rain fell."}\n{"text": oops}\n', {}, "line 2: not valid JSON"),
        ("a.json", "[1, 2]", {}, "record 1"),
        ("a.xlsx", b"not a zip", {}, "not an .xlsx"),
        ("a.xlsx", workbook(May=[HEADER, *ROWS], June=[["Story"], *([text] for text in TEXTS)]), {}, "several sheets .* May, June"),
        ("a.parquet", b"PAR1", {}, "not a .parquet file .*4 bytes"),
        ("a.spacy", b"junk", {}, "not a .spacy file .*DocBin"),
        ("a.conllu", "1\tRain\n", {}, "line 1"),
        ("a.conllu", "1\ta\ta\tX\t_\t_\t2\tdep\t_\t_\n2\tb\tb\tX\t_\t_\t1\tdep\t_\t_\n", {}, "don't form a tree"),
        ("a.docx", b"PK", {}, "not a .docx"),
        ("a.doc", b"PK", {}, "Can't read .doc files"),
        ("a.zip", b"PK", {}, "not a .zip"),
        ("a.json", "[" * 600 + "]" * 600, {}, "record 1 is not an object"),
        ("a.json", '{"a":' * 600 + "1" + "}" * 600, {}, "nested .* too deeply"),
        ("a.json", '{"text": "Rain fell.", "n": ' + "9" * 5000 + "}", {}, "thousands of digits"),
        ("a.csv", 'id,text\n1,"Rain fell." \n', {}, "line 2: a space or more text follows a closing"),
        ("a.csv", workbook(May=[HEADER, *ROWS]), {}, "is a workbook"),
        ("a.txt", TEXTS[0], {"split": "^=+$"}, "cuts no file"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)  # fmt: skip
def test_bad_input_names_its_cause(tmp_path, name, content, options, message):
    with pytest.raises(ProFinderError, match=message):
        read(tmp_path, name, content, **options)


def test_a_named_column_and_sheet_match_in_any_case(tmp_path):
    assert read(tmp_path, "a.csv", TWO_TEXTS, text_column="narrative ")[0].metadata == {"Summary": TEXTS[0]}
    assert (
        len(read(tmp_path, "a.xlsx", workbook(May=[HEADER, *ROWS], June=[HEADER, ROWS[0]]), sheet="june"))
        == 1
    )


@pytest.mark.parametrize(
    ("module", "limit"),
    [(limits, "MAX_BYTES"), (tabulation, "MAX_DOCUMENTS"), (limits, "MAX_CHARACTERS")],
)
def test_limits(tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(ProFinderError, match="the limit is"):
        tabulated(read(tmp_path, "a.csv", FILES["plain.csv"]))


def test_conllu_rebuilds_its_text_and_needs_no_parser(tmp_path):
    words = """# newdoc id = first
        1 Rain rain NOUN NN _ 4 nsubj _ _
        2-3 didn't _ _ _ _ _ _ _ _
        2 did do AUX VBD _ 4 aux _ _
        3 n't not PART RB _ 4 advmod _ _
        4 stop stop VERB VB _ 0 root _ SpaceAfter=No
        4.1 stop stop VERB VB _ _ _ _ _
        5 . . PUNCT . _ 4 punct _ SpaceAfter=No

        # newdoc id = second
        1 Run run VERB VB _ 0 root _ _"""
    lines = [line if "#" in line else "\t".join(line.split()) for line in map(str.strip, words.splitlines())]
    first, second = read(tmp_path, "a.conllu", "\r\n".join(lines))
    assert (first.id, first.text, second.id) == ("first", "Rain didn't stop.", "second")
    [clause] = find_clauses(first.parse)
    assert (clause.lemma, clause.negated, clause.arguments[0].head) == ("stop", True, (0, 4))


def test_docbin_keeps_its_parse_and_user_data(tmp_path):
    nlp = spacy.blank("en")
    doc = Doc(nlp.vocab, ["Rain", "fell"], heads=[1, 1], deps=["nsubj", "ROOT"], pos=["NOUN", "VERB"])
    with pytest.raises(ProFinderError, match="no lemmas"):
        read(tmp_path, "a.spacy", DocBin(docs=[doc]).to_bytes())
    doc[0].lemma_, doc[1].lemma_ = "rain", "fall"
    doc.user_data.update(id="x", town="Aldmere")
    parsed, raw = read(
        tmp_path, "a.spacy", DocBin(docs=[doc, nlp("Snow fell")], store_user_data=True).to_bytes()
    )
    assert (parsed.id, parsed.metadata, parsed.parse[0].dep_, raw.parse) == (
        "x",
        {"town": "Aldmere"},
        "nsubj",
        None,
    )


@pytest.mark.parametrize("index", [[7, 3, 5], pd.RangeIndex(101, 104), ["a", "b", "c"]])
def test_parquet_keeps_a_pandas_index(tmp_path, index):
    content = pd.DataFrame({"text": TEXTS}, index=index).rename_axis("id").to_parquet()
    assert [d.id for d in read(tmp_path, "a.parquet", content)] == list(map(str, index))
    assert read(tmp_path, "a.parquet", pd.DataFrame({"text": TEXTS}).to_parquet())[0].metadata == {}


def test_parquet_keeps_the_columns_of_its_partition_folders(tmp_path):
    keys = {"year": [2023, 2024, 2024], "site": ["North/East", None, "007"]}
    pd.DataFrame({"text": TEXTS, **keys}).to_parquet(tmp_path, partition_cols=["year", "site"])
    assert {d.text: d.metadata for d in read_corpus(tmp_path)} == {
        text: {"year": year, "site": site} for text, year, site in zip(TEXTS, *keys.values(), strict=True)
    }
