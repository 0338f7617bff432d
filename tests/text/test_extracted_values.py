"""Values and words as `extract` writes them, from model-written sentences dated 2023-05-17."""

import pandas as pd
import pytest

from profinder.features.selection import selected
from profinder.features.symbols import Items
from profinder.settings.model import ClauseSettings

from samples import job, parse

AMOUNTS = {
    "The firm paid $12MM.": [(12e6, "USD")],
    "The firm paid $5m.": [(5e6, "USD")],
    "The fire cost two and a half million dollars.": [(2.5e6, "USD")],
    "The repair cost $3-4 million.": [],
    "Crews measured 3 to 5 inches of snow.": [],
    "The court fined the firm 40,000 pounds.": [(40_000, "GBP")],
    "The mine produced 640 000 tonnes.": [(640_000, "t")],
    "He touched a 7 200 volt line.": [(7200, "V")],
    "The bar measured 2\u00bd inches.": [(2.5, "in")],
    "The outage lasted one hour and 20 minutes.": [(80, "minute")],
    "The car reached 100 miles an hour.": [(100, "mph")],
    "The freezer reached -18\u00b0C.": [(-18, "\u00b0C")],
    "The runner finished 4th.": [],
    "The oven reached 40C.": [(40, "\u00b0C")],
    "The firm paid 5k.": [(5000, "")],
    "The storm displaced 2m people.": [(2e6, "")],
    "The ship drifted 12 NM.": [(12, "nmi")],
    'A backhoe struck a 2" gas main.': [(2, "in")],
    "The flood killed half of the herd.": [],
    "Hundreds of protesters blocked the road.": [],
    "Employee #3 fell.": [],
    "The clerk ordered part 00731.": [],
    "The fire spread to 211 Washington Street.": [],
    "The pump failed on 3/14.": [],
    "Crews met at 60 Knolls Crescent.": [],
    "He repaired 952 Kawasaki loader.": [],
    "They filed a one-call request.": [],
    "The blast hurt one worker and 12 staff.": [(1, ""), (12, "")],
    "The price rose to $85 and then fell.": [(85, "USD")],
    "The pilot spent one hour and 20 minutes circling.": [(80, "minute")],
}
DESCRIBED = {
    "The bolt was 1\u00bd inches long.": ("bolt", 1.5, "in"),
    "Police seized drugs worth $2m.": ("drugs", 2e6, "USD"),
    "The cabin reached -10F.": ("'-10F.", -10, "\u00b0F"),
    "The reading fell to -6\u00b0C on Monday.": ("reading", -6, "\u00b0C"),
    "The rate rose to 5\u00bc%.": ("5\u00bc", 5.25, "%"),
    "The fryer reached 375F.": ("375F.", 375, "\u00b0F"),
    "The mercury sank to -20F.": ("'-20F.", -20, "\u00b0F"),
}
DATES = {
    "The fair ran March 9-13, 2019.": "2019-03-09",
    "The plant closed on 3 March last year.": "2022-03-03",
    "The roof fell the day before yesterday.": "2023-05-15",
    "The mill closed twenty five years ago.": "1998",
    "The firm moved forty-five years ago.": "1978",
    "The pump failed on 3/14.": "2023-03-14",
    "The pump failed on 3/14 and flooded the cellar.": "2023-03-14",
    "The pump failed on 2021/03/14.": "2021-03-14",
    "The pump failed on 3/14/15.": "2015-03-14",
    "The dam burst on 3/14/55.": "1955-03-14",
    "The pump failed on 29 February.": "",
    "The valve may have stuck.": "",
    "He drove a 2009 pickup.": "",
    "The pump failed on Monday.": "2023-05-15",
    "The pump may have failed on Monday.": "2023-05-15",
    "On Monday, the mayor will resign and leave the city.": "2023-05-22",
    "ON 6/14/2010 EMPLOYEE SLIPPED AND BROKE HIS WRIST.": "2010-06-14",
    "6/14/10 crew damaged the line.": "2010-06-14",
    "June 14, 2010. A crane collapsed and crushed a van.": "2010-06-14",
    "At 3:30 p.m. on Dec. 3, 2019 Acme crews repaired the pipe.": "2019-12-03",
}
AGES = {
    "14 MONTH OLD F FELL FROM A CHAIR.": 1.17,
    "A 25 YOM CUT HIS FINGER.": 25,
    "14 M/O F SWALLOWED A COIN.": 1.17,
}
NEGATED = {
    "He left w/o calling police.": "calling",
    "HE LEFT W/O LOCKING THE GATE.": "LOCKING",
    "She drove off w/out paying.": "paying",
    "He shut the valve instead of opening it.": "opening",
}
TYPES = {
    "A conveyor caught his sleeve.": ("conveyor", "object"),
    "A loader struck the berm.": ("loader", "object"),
    "The printer jammed.": ("printer", "object"),
    "He was operating the grader.": ("grader", "object"),
    "The blade cut his thumb.": ("blade", "object"),
    "The printer said that he was late.": ("printer", "person"),
    "The driver hit a post.": ("driver", "person"),
    "A rock struck the operator.": ("operator", "person"),
    "The robber pushed a teller.": ("teller", "person"),
}
PRONOUNS = {
    "A roofer climbed a ladder. He fell.": "A roofer",
    "The conveyor started. He fell.": "He",
    "A roofer and a painter argued. He fell.": "He",
}
ASIDE = "The mill that opened forty-two years ago burned down."
WORDS = "Crews installed a ramp on the flatbed, and the debris caused injuries."


@pytest.fixture(scope="module")
def extracted(saved, tmp_path_factory):
    """Each text's rows."""
    folder = tmp_path_factory.mktemp("values")
    texts = list(
        {**AMOUNTS, **DESCRIBED, **DATES, **AGES, **NEGATED, **TYPES, WORDS: None, ASIDE: None, **PRONOUNS}
    )
    pd.DataFrame({"id": range(len(texts)), "text": texts, "written": "2023-05-17"}).to_csv(
        sheet := folder / "texts.csv", index=False
    )
    options = "data.date_column=written", "output.background=true"
    job("extract", folder / "run", f"model={saved}", f"data.path={sheet}", *options)
    rows = pd.read_csv(folder / "run" / "extractions.csv", dtype=str, keep_default_na=False)
    return {text: rows[rows.doc_id == str(at)] for at, text in enumerate(texts)}


@pytest.mark.parametrize("text", AMOUNTS)
def test_an_amount_is_whole_and_given_once_or_not_at_all(extracted, text):
    rows = extracted[text].drop_duplicates(["argument_start", "argument_head", "value_number"])
    assert len(rows)
    found = [(float(row.value_number), row.value_unit) for row in rows.itertuples() if row.value_number]
    assert found == AMOUNTS[text]


@pytest.mark.parametrize("text", DESCRIBED)
def test_an_amount_is_an_argument_or_goes_to_what_it_describes(extracted, text):
    rows = extracted[text].query("value_number != ''")
    found = [(row.argument_head, float(row.value_number), row.value_unit) for row in rows.itertuples()]
    assert found == [DESCRIBED[text]]


@pytest.mark.parametrize("text", DATES)
def test_every_clause_has_its_sentences_date(extracted, text):
    assert set(extracted[text].time_iso) == {DATES[text]}
    assert set(extracted[text].value_date) <= {DATES[text], ""}


@pytest.mark.parametrize("text", AGES)
def test_an_age_in_shorthand_is_in_years(extracted, text):
    assert {float(age) for age in extracted[text].entity_age if age} == {AGES[text]}
    assert {float(number) for number in extracted[text].value_number if number} <= {AGES[text]}


@pytest.mark.parametrize("text", NEGATED)
def test_the_kin_of_without_negate(extracted, text):
    assert set(extracted[text].query("negated.str.lower() == 'true'").trigger_text) == {NEGATED[text]}


@pytest.mark.parametrize("text", TYPES)
def test_a_machine_is_not_a_person(extracted, text):
    head, expected = TYPES[text]
    assert set(extracted[text][extracted[text].argument_head == head].argument_type) == {expected}


@pytest.mark.parametrize("text", PRONOUNS)
def test_a_doubtful_pronoun_is_shown_as_itself(extracted, text):
    assert extracted[text].query("argument_head == 'He'").entity_name.tolist() == [PRONOUNS[text]]


def test_lemmas_are_words(extracted):
    assert {"flatbed", "debris", "injury"} <= set(extracted[WORDS].argument_lemma)


def test_a_relative_clause_keeps_its_date_to_itself(extracted):
    assert dict(extracted[ASIDE][["trigger_text", "time_iso"]].to_numpy()) == {"opened": "1981", "burned": ""}


def test_models_learn_the_lemmas_and_types_that_users_see():
    items = Items.of(selected(parse("Crews installed a conveyor."), ClauseSettings(), {}), ClauseSettings())
    assert items.arguments["caseframe", "type"].row(-1) == ("install>dobj", "object")
