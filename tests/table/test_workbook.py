import datetime

import openpyxl

from profinder.writers.workbook import Workbook, pack_row, unpack_row


def test_a_workbook_keeps_text_numbers_and_dates_apart(tmp_path):
    row = [
        "=1+1",
        "007",
        "https://example.org",
        20,
        datetime.date(2019, 6, 4),
        10**17,
        {"date": 1},
        [1, "a"],
    ]
    with Workbook(tmp_path / "book.xlsx") as book:
        for title in ("a/b: " + "c" * 40, "A/B: " + "c" * 40):
            book.add(title, list("abcdefgh"), [unpack_row(pack_row(row))])
    first, second = openpyxl.load_workbook(tmp_path / "book.xlsx")
    assert [cell.value for cell in first[2]] == [
        "=1+1", "007", "https://example.org", 20, datetime.datetime(2019, 6, 4), str(10**17), '{"date": 1}', '[1, "a"]',
    ]  # fmt: skip
    assert first["A2"].data_type == "s"
    assert second.title.lower() != first.title.lower()
