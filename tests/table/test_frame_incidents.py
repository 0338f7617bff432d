import datetime

import openpyxl
import pytest

from profinder import ProFinder, sample_texts
from profinder.writers.workbook import Workbook, pack_row, unpack_row

GUIDANCE = {
    "frames": {
        "rescue": {
            "slots": {
                "rescued": {"always": ["rescue>dobj", "fall>nsubj"]},
                "rescuer": {"always": "rescue>nsubj"},
                "height": {"always": ["fall>dobj", "fall>npadvmod", "fall>extent"], "type": "measure"},
            }
        }
    }
}


@pytest.fixture(scope="module")
def incidents():
    with pytest.warns(match="rules were not used"):
        model = ProFinder(n_frames=5, guidance=GUIDANCE).fit(sample_texts())
    return lambda text, **options: model.incidents([text], "rescue", **options)


def test_a_row_has_each_entitys_best_mention_once_and_values_as_values(incidents):
    [row] = incidents(
        "Maria Lopez fell twenty feet in Leeds on 4 June 2019. Firefighters rescued her. They rescued Lopez quickly."
    ).itertuples()
    assert (row.rescued, row.rescuer, row.height) == ("Maria Lopez", "Firefighters", "20 ft")
    assert (row.date, row.place) == (datetime.date(2019, 6, 4), "Leeds")
    assert row.evidence.startswith("Maria Lopez fell")


def test_a_document_may_hold_several_incidents(incidents):
    rows = incidents(
        "Police rescued a boy in Leeds on Monday. In Bristol, divers rescued a sailor on Friday."
        " The sailor fell 12 feet."
    )
    assert rows[["incident", "rescued", "place"]].to_numpy().tolist() == [
        [1, "a boy", "Leeds"],
        [2, "a sailor", "Bristol"],
    ]
    assert rows.height.fillna("").tolist() == ["", "12 ft"]


def test_a_texts_opening_date_is_its_incidents_date_and_other_times_are_not(incidents):
    rows = incidents("On 4 June 2019, a witness said so. Police rescued a boy at a high rate of speed.")
    assert rows.date.tolist() == [datetime.date(2019, 6, 4)]
    assert incidents("Police rescued a boy in the nick of time.").date.isna().all()


def test_another_day_with_the_same_people_is_the_same_incident(incidents):
    assert len(incidents("Maria Lopez fell in Leeds on Monday. Police rescued Lopez on Tuesday.")) == 1


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("Police did not rescue the boy.", "the boy (negated)"),
        ("Police failed to rescue the boy.", "the boy (averted)"),
    ],
)
def test_what_did_not_happen_is_left_out_unless_it_is_asked_for(incidents, text, marked):
    assert incidents(text).empty
    assert incidents(text, unasserted=True).rescued.tolist() == [marked]


def test_a_frame_has_at_most_a_dozen_columns_of_slots(fitted):
    for frame in fitted.frames().frame[:2]:
        rows = fitted.incidents(sample_texts(), frame)
        slots = rows.columns[4:-4]
        assert 6 <= len(slots) <= 12
        assert rows[slots].notna().any(axis=1).all() and set(rows.frame) == {frame}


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
