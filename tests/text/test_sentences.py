"""Model-written sentences through the real parser, to the rows that a user gets."""

import pandas as pd
import pytest


@pytest.fixture
def rows(fitted):
    return lambda text: fitted.transform([text], background=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The worker was not injured or hospitalized.", {"injured": "negated", "hospitalized": "negated"}),
        ("The operator did not lock the press or wear gloves.", {"lock": "negated", "wear": "negated"}),
        ("The driver did not stop and hit a cyclist.", {"stop": "negated", "hit": "asserted"}),
        ("Neither the driver nor the passenger wore a belt.", {"wore": "negated"}),
        ("police didnt arrest the driver", {"arrest": "negated"}),
        ("Police did not name the victim, nor did they identify the driver.", {"identify": "negated"}),
        ("No one else was hurt in the crash.", {"hurt": "negated"}),
        ("The blast did not just destroy the shed.", {"destroy": "asserted"}),
        (
            "The painter suffered injuries including but not limited to a broken wrist.",
            {"injuries": "asserted"},
        ),
        ("The foreman failed to lock the gate.", {"lock": "averted"}),
        ("The crane nearly hit the welder.", {"hit": "averted"}),
        ("The guard prevented the thief from stealing the truck.", {"stealing": "averted"}),
        ("The crane could have killed the welder.", {"killed": "possible"}),
        ("The rebels planned to bomb the bridge.", {"bomb": "planned"}),
        ("The foreman denied pushing the welder.", {"pushing": "denied"}),
        ("Police said that the thief managed to open the safe.", {"open": "asserted"}),
    ],
)
def test_did_it_happen(rows, text, expected):
    found = {r.trigger_text: "negated" if r.negated else r.modality for r in rows(text).itertuples()}
    assert expected.items() <= found.items()


@pytest.mark.parametrize(
    ("text", "trigger", "relation", "names"),
    [
        ("Police arrested and charged the driver.", "arrested", "dobj", ["the driver"]),
        ("Four people are dead.", "dead", "nsubj", ["Four people"]),
        ("The roof was repaired by Friday.", "repaired", "nsubj", []),
        ("The welder was found by the river.", "found", "nsubj", []),
        ("The mayor promised the residents to repair the dam.", "repair", "nsubj", ["The mayor"]),
        ("a clerk at a bank in Dayton, Ohio shot a guard", "shot", "nsubj", ["a clerk"]),
        ("The victim, Dana Orlick, fell from a ladder.", "fell", "nsubj", ["Dana Orlick"]),
        ("According to police, the driver hit a cyclist.", "According", "source", ["police"]),
        ("A roofer climbed a ladder. He fell and broke his wrist.", "broke", "nsubj", ["A roofer"]),
        ("Employee #1 slipped. Employee #2 fell from the roof.", "fell", "nsubj", ["Employee #2"]),
        ("John Carter, 34, and his brother were arrested.", "arrested", "dobj.poss", ["John Carter"]),
        ("Roofer arrested after warehouse fire", "arrested", "dobj", ["Roofer"]),
        ("Driver charged with fraud", "charged", "dobj", ["Driver"]),
        ("Worker Killed By Falling Beam", "Killed", "dobj", ["Worker"]),
        ("Police Arrest Driver After Crash", "Arrest", "dobj", ["Driver"]),
        ("Storm Kills Three, Floods Homes", "Floods", "dobj", ["Homes"]),
        ("Gunmen Attack Village, Kill 12", "Kill", "nsubj", ["Gunmen"]),
        ("Two Dead In House Fire", "Dead", "nsubj", ["Two"]),
        ("Crane crushes worker\nPolice closed the port on Monday.", "closed", "nsubj", ["Police"]),
        (
            "@desk firefighters rescued 2 kids \U0001f525 https://example.org/x9",
            "rescued",
            "dobj",
            ["2 kids"],
        ),
        ("#Firefighters rescued a dog #news #flood", "rescued", "dobj", ["a dog"]),
        ("Police &amp; medics rescued a driver", "rescued", "nsubj", ["Police", "medics"]),
    ],
)
def test_who_did_it(rows, text, trigger, relation, names):
    found = rows(text).query("trigger_text == @trigger")
    assert len(found)
    assert found.query("argument_relation == @relation").entity_name.tolist() == names


@pytest.mark.parametrize(
    ("text", "head", "expected"),
    [
        ("A gunman killed two people and injured five more.", "five", {"value_number": 5}),
        ("The blast killed three of the miners.", "miners", {"value_number": 3, "argument_type": "person"}),
        ("On June 4 2010 Employee #1 fell 12 feet.", "feet", {"value_unit": "ft", "time_iso": "2010-06-04"}),
        ("The roofer fell 11ft to the ground.", "ft", {"value_number": 11, "value_unit": "ft"}),
        ("A 19-year-old man entered the bar.", "man", {"entity_age": 19}),
        ("The man, 19, entered the bar.", "man", {"entity_age": 19}),
        ("The suspect, who was 23, fled.", "suspect", {"entity_age": 23}),
        ("Two men between the ages of 19 and 23 entered the bar.", "men", {"value_number": 2, "time": None}),
        ("A man in his 40s was shot.", "40s", {"value_unit": None}),
        ("Thieves stole $2.5 million.", "2.5", {"value_number": 2.5e6, "value_unit": "USD"}),
        ("Prices rose 3.5 percent.", "percent", {"value_number": 3.5, "value_unit": "%"}),
    ],
)
def test_values(rows, text, head, expected):
    row = rows(text).query("argument_head == @head").iloc[0]
    assert {key: None if pd.isna(row[key]) else row[key] for key in expected} == expected


def test_a_sentences_date_and_place_reach_all_its_clauses(rows):
    found = rows("On 3 May 2021, a crane collapsed in Leeds and crushed a van.").query(
        "trigger_text == 'crushed'"
    )
    assert {*zip(found.time_iso, found.place, strict=True)} == {("2021-05-03", "Leeds")}
