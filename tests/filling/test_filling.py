import copy
import datetime
import random

import pandas as pd
import pytest

from profinder import ProFinder, ProFinderError, ProFinderWarning, sample_texts
from profinder.readers.files import SAMPLE_SHEET

COLUMNS = ["Age", "Town", "Injured", "Cause"]
WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
TOOLS = ["hammer", "chisel", "wrench", "drill", "saw", "shovel", "crowbar", "mallet", "trowel", "rake", "axe"]


@pytest.fixture
def model(fitted):
    return copy.copy(fitted)


@pytest.fixture(scope="module")
def sheet():
    return pd.read_csv(SAMPLE_SHEET)


@pytest.fixture(scope="module")
def taught(fitted, sheet):
    model = copy.copy(fitted)
    return model, model.fill(sheet, COLUMNS)


def test_the_sample_sheet_is_filled_and_its_typed_rows_stay(taught, sheet):
    filled = taught[1]
    pd.testing.assert_frame_equal(filled.loc[:29, sheet.columns], sheet[:30])
    assert sheet.Age[30:].isna().all()
    assert filled.loc[30, COLUMNS].tolist() == [46, "Bolton", 2, "fall"]
    assert filled.loc[38, COLUMNS].tolist() == [64, "Edinburgh", 10, "fire"]
    assert (filled.Cause[30:] == ["fall", "fire", "vehicle", *["fall", "vehicle", "fire"] * 9]).mean() > 0.8
    assert pd.isna(filled.Town[48])
    assert "at 6 pm" in sheet.Report[43] and filled.Age[43] != 6


def test_every_filled_cell_has_its_evidence(taught, sheet):
    model, filled = taught
    evidence = model.filling_["evidence"]
    assert len(evidence) == filled.loc[30:, COLUMNS].notna().sum().sum()
    assert evidence.probability.between(0, 1).all()
    for row in evidence.itertuples():
        words = sheet.Report[int(row.doc_id)][row.start : row.end]
        assert words and words in row.sentence
        assert words.startswith(row.value) or row.column in ("Injured", "Cause")


def test_it_says_how_good_the_columns_are_and_what_to_type_next(taught):
    quality, rows = taught[0].filling_["quality"], taught[0].filling_["type_next"].doc_id
    assert quality.type.tolist() == ["measure", "name", "count", "category"]
    assert (quality.typed_f1 > 80).all() and quality.f1.isna().all()  # The audit is only half done.
    assert sorted(map(int, rows)) == list(range(30, 60))


def test_a_saved_model_needs_no_examples_and_edits_do_not_upset_it(taught, sheet, tmp_path):
    copy.copy(taught[0]).edit({"merge": "F1, F2"}).save(tmp_path / "model")
    later = ProFinder.load(tmp_path / "model", device="cpu").fill(sheet.loc[30:, ["Report"]])
    pd.testing.assert_frame_equal(later[sheet.columns], taught[1].loc[30:, sheet.columns], check_dtype=False)


def varied(cell, size=60, typed=30):
    """Model-written reports from one pattern, and what the user would type for each."""
    draw, texts, cells = random.Random(0), [], []
    for _ in range(size):
        n, feet, tools = draw.randint(2, 9), draw.randint(10, 60), draw.sample(TOOLS, draw.randint(1, 2))
        day = datetime.date(draw.randint(2001, 2020), draw.randint(1, 12), draw.randint(1, 28))
        texts.append(
            f"On {day:%B} {day.day}, {day.year}, a platform dropped {feet} feet and {WORDS[n]} workers were hurt."
            f" They were carrying a {' and a '.join(tools)}. The firm employs {draw.randint(70, 99)} people."
        )
        cells.append(cell(n=n, feet=feet, tools=tools, day=day))
    return pd.DataFrame({"text": texts, "it": cells[:typed] + [None] * (size - typed)}), cells[typed:]


@pytest.mark.parametrize(
    "cell",
    [
        lambda n, **_: str(n),
        lambda n, **_: WORDS[n],
        lambda feet, **_: f"{feet} ft",
        lambda feet, **_: f"{feet * 0.3048:.1f} m",
        lambda day, **_: f"{day:%d/%m/%Y}",
        lambda day, **_: f"{day.month}/{day.day}/{day:%y}",
        lambda day, **_: pd.Timestamp(day),
        lambda tools, **_: tools[0].upper(),
        lambda tools, **_: ", ".join(sorted(tools)),
        lambda tools, **_: sorted(tools),
        lambda n, **_: n in (2, 3, 4),
    ],
    ids=["digits", "words", "feet", "metres", "dmy", "mdy", "timestamp", "upper", "commas", "list", "flag"],
)
def test_cells_are_filled_in_the_users_own_way(model, cell):
    def in_order(value):
        if isinstance(value, str):
            return ", ".join(sorted(value.split(", ")))
        return sorted(value) if isinstance(value, list) else value

    table, wanted = varied(cell)
    found = model.fill(table, "it").it[30:]
    assert sum(in_order(value) == right for value, right in zip(found, wanted, strict=True)) >= 24


def test_a_count_is_read_from_a_man_and_from_nobody(model):
    who = [
        ("A man was", 1),
        ("Nobody was", 0),
        ("Three people were", 3),
        ("A man and a woman were", 2),
        ("No one was", 0),
    ]
    rows = [
        (f"A van crashed on route {20 + at}. {subject} injured.", n)
        for at, (subject, n) in enumerate(who * 6)
    ]
    table = pd.DataFrame(rows, columns=["text", "hurt"])
    assert model.fill(table.assign(hurt=table.hurt[:25]), "hurt").hurt[25:].tolist() == [1, 0, 3, 2, 0]


def test_a_value_that_is_not_in_its_text_is_reported(model, sheet):
    model.fill(sheet.assign(Town=sheet.Town.replace("Hull", "Atlantis")), "town")
    assert model.filling_["not_found"].to_numpy().tolist() == [["5", "Town", "Atlantis"]]


def test_a_column_that_cannot_be_learned_is_left_while_the_others_are_filled(model, sheet):
    with pytest.warns(ProFinderWarning, match="Code .* not in the texts"):
        filled = model.fill(sheet.assign(Code=pd.Series([f"x{at}q" for at in range(30)])), ["Code", "Age"])
    assert filled.Code[30:].isna().all()
    assert filled.Age[30] == 46


@pytest.mark.parametrize("seed", range(4))
def test_a_column_of_random_labels_stays_empty(model, sheet, seed):
    clerk = pd.Series(random.Random(seed).choices(["AB", "CD", "EF"], k=30))
    with pytest.warns(ProFinderWarning, match="Clerk .* no better than"):
        filled = model.fill(sheet.assign(Clerk=clerk), ["Clerk", "Age"])
    assert filled.Clerk[30:].isna().all()
    assert filled.Age[30] == 46


@pytest.mark.parametrize("odd", ["34 years", "3.4E+01", "$34", "034", "about 34", "34,5"])
def test_one_odd_cell_changes_no_guess(model, taught, sheet, odd):
    filled = model.fill(sheet.assign(Age=[odd, *sheet.Age[1:]]), "Age")
    assert filled.Age[0] == odd
    assert filled.Age[30:].astype(float).equals(taught[1].Age[30:])


def test_a_comma_between_two_ages_is_no_decimal_mark(model):
    texts = [f"Two boys, aged {age} and {age + 1}, were hurt." for age in range(9, 16)]
    table = pd.DataFrame({"text": [*texts, "A boy, aged 8 months, was hurt."]})
    assert (
        model.fill(table.assign(age=[*(f"{n},{n + 1}" for n in range(9, 16)), None]), "age").age[7] == "0.67"
    )


@pytest.mark.parametrize(
    ("change", "columns", "message"),
    [
        (lambda table: table, {"Muertos": "\u00bfHubo muertos?"}, "'Muertos' is not in English"),
        (lambda table: table, ["Was ist passiert?"], "is not in English"),
        (lambda table: table, {"Age": "\u0436" * 270}, "is not in English"),
        (lambda table: table, {"Age": "How old was the " + "very " * 150 + "old man?"}, "Cut it to 600"),
        (lambda table: table, ["Twon"], "no column 'Twon'. Did you mean Town"),
        (lambda table: table, None, "Name the columns"),
        (lambda table: table, {"Age": {"type": "size"}}, "Age.type: Input should be"),
        (lambda table: table, {"Age": {"type": "date", "labels": ["a"]}}, "has no labels"),
        (lambda table: table, {"Depth": {"unit": "smoots"}}, "'smoots' is no unit"),
        (lambda table: table, {"Sort": {"type": "category"}}, "has no labels in the codebook"),
        (
            lambda table: table.rename(columns={"Report": "text"})[["text"]],
            ["text"],
            "no column of sentences",
        ),
        (lambda table: table[:0], ["Age"], "has no rows"),
        (lambda table: table.Report, ["Age"], "takes a pandas DataFrame"),
    ],
)
def test_mistakes_get_clear_messages(model, sheet, change, columns, message):
    with pytest.raises(ProFinderError, match=message):
        model.fill(change(sheet), columns)


def test_with_no_reader_a_column_needs_examples(model, sheet):
    with pytest.raises(ProFinderError, match="Too few examples: 3 "):
        model.fill(sheet[27:], "Age", reader=None)
    assert model.fill(sheet, "Age", reader=None).Age[30] == 46


def test_a_count_that_is_mostly_zero_is_still_read(model):
    hurt = [number % 7 + 2 if number % 6 == 0 else 0 for number in range(72)]
    texts = [
        f"A {TOOLS[number % 11]} fell from a shelf." + f" It injured {WORDS[n]} workers." * bool(n)
        for number, n in enumerate(hurt)
    ]
    filled = model.fill(pd.DataFrame({"text": texts, "hurt": hurt[:36] + [None] * 36}), "hurt")
    assert filled.hurt.tolist() == hurt


def test_a_column_of_hours_reads_clock_times(model):
    hours = [number % 11 + 1 for number in range(40)]
    texts = [f"A {TOOLS[at % 7]} hit {at + 20} shelves at {hour} pm." for at, hour in enumerate(hours)]
    filled = model.fill(pd.DataFrame({"text": texts, "hour": hours[:20] + [None] * 20}), "hour")
    assert filled.hour.tolist() == hours


def test_a_label_is_one_however_it_is_typed(model, sheet):
    typed = sheet.Cause.copy()
    typed[[0, 1, 3]] = "Fall.", "\uff46ire", "FALL "
    model.fill(sheet.assign(Cause=typed), "Cause", reader=None)
    assert sorted(model.filling_["labels"].label) == ["fall", "fire", "vehicle"]


def test_the_audit_is_scored_on_guesses_that_did_not_learn_from_it(fitted):
    """Random labels can be learned by heart, and can't be guessed."""
    texts, draw = sample_texts()[:60], random.Random(0)
    table = pd.DataFrame({"text": texts, "lot": [draw.choice(["red", "blue", "green"]) for _ in texts]})
    model, codebook = copy.copy(fitted), {"lot": {"question": "Which colour was drawn?", "type": "category"}}
    with pytest.warns(match="not to be trusted"):
        model.fill(table, codebook, reader=None)
    [quality] = model.filling_["quality"].itertuples()
    assert quality.audited == 60 and quality.f1 < 50 and quality.alpha < 0.25


def test_totals_by_group_by_year_and_over_distinct_incidents(fitted, sheet):
    table = (
        sheet[:30]
        .fillna({"Injured": 0})
        .assign(Day=["2019-05-03", "4 May 2021"] * 15, incident_id=["a", "a", *map(str, range(28))])
    )
    model = copy.copy(fitted)
    with pytest.raises(ProFinderError, match="Call fill first"):
        model.totals()
    model.fill(table, ["Injured", "Cause"], reader=None)
    injured = {by: model.totals(by).query("column == 'Injured'") for by in (None, "day", "Cause")}
    assert injured[None][["estimate", "low", "high"]].values.tolist() == [[table.Injured.sum()] * 3]
    assert (
        dict(injured["Cause"][["group", "estimate"]].values) == table.groupby("Cause").Injured.sum().to_dict()
    )
    assert dict(injured["day"][["group", "estimate"]].values)["2021"] == table.Injured[1::2].sum()
    distinct = model.totals(distinct=True).iloc[0]
    assert (
        distinct.estimate
        == model.filling_["distinct_incidents"].Injured.astype(float).sum()
        < table.Injured.sum()
    )
    assert "wrong links" in distinct.leaves_out
    with pytest.raises(ProFinderError, match="no column 'Region' to group by"):
        model.totals("Region")
