"""Columns that start from a question, a title or their labels' names. All texts are model-written."""

import copy
import warnings

import pandas as pd
import pytest

from profinder import ProFinder
from profinder.cleaning.language import is_foreign_question
from profinder.text.english import questions

TEXTS = [
    "A bus overturned near Leeds on 4 June 2021 at 0230 hours. Three people were killed and 12 were injured.",
    "A fire destroyed a bakery in Derby on 9 May 2019. A man and his son died, and no one else was hurt.",
    "A roofer, 34, fell 6 metres from a ladder in Hull and broke his wrist. He was taken to hospital.",
    "Two workers died when a wall collapsed in York. Another worker died later. The firm employs 80 people.",
    "N/A",
    "See attached.",
]
CODEBOOK = {
    "killed": {"question": "How many people were killed?", "type": "count"},
    "fall": {"question": "How far did the person fall?", "type": "measure", "unit": "feet"},
    "clock": {"question": "At what time did it happen?", "type": "time"},
    "sort": {"labels": {"Road/rail": "a vehicle crash", "Fire": "", "Fall": "", "Collapse": ""}},
    "Fatal": None,
}


def cells(column):
    return [None if pd.isna(cell) else cell for cell in column]


@pytest.fixture(scope="module")
def asked(fitted):
    model = copy.copy(fitted)
    return model, model.fill(pd.DataFrame({"text": TEXTS}), CODEBOOK)


@pytest.mark.parametrize(
    ("column", "right"),
    [
        ("killed", [3, 2, None, 3]),
        ("fall", [None, None, 19.7, None]),
        ("clock", ["02:30", None, None, None]),
        ("sort", ["Road/rail", "Fire", "Fall", "Collapse"]),
        ("Fatal", ["yes", "yes", "no", "yes"]),
    ],
)
def test_a_codebook_needs_no_typed_rows_and_a_text_that_states_nothing_gets_no_cell(asked, column, right):
    assert cells(asked[1][column]) == [*right, None, None]


def test_nothing_is_claimed_that_was_not_measured(asked):
    found = asked[0].filling_
    assert found["quality"].note.str.startswith("not measured").all() and found["quality"].f1.isna().all()
    assert found["evidence"].probability.max() < 0.9


def test_the_columns_are_saved(asked, tmp_path):
    asked[0].save(tmp_path)
    again = ProFinder.load(tmp_path, device="cpu").fill(pd.DataFrame({"text": TEXTS}))
    pd.testing.assert_frame_equal(again, asked[1])


def test_neither_the_dead_nor_wounds_are_counted_as_hurt_people(fitted):
    texts = {
        "A guard was shot at the gate. The guard died later.": None,
        "A man was attacked at dawn. He received two bullet wounds.": 1,
        "A guard was shot at the gate, and is recovering.": 1,
    }
    assert cells(copy.copy(fitted).fill(pd.DataFrame({"text": list(texts)}), "Wounded").Wounded) == list(
        texts.values()
    )


def test_a_title_is_a_question(fitted):
    filled = copy.copy(fitted).fill(pd.DataFrame({"text": TEXTS[:4]}), ["Injured", "City", "Date", "Age"])
    assert cells(filled.City) == ["Leeds", "Derby", "Hull", "York"]
    assert (filled.Injured[0], filled.Date[1], filled.Age[2]) == (12, pd.Timestamp("2019-05-09"), 34)


@pytest.mark.parametrize(
    ("title", "wanted", "question"),
    [
        ("Killed", "count", "How many people were killed?"),
        ("people_affected", "count", "How many people were affected?"),
        ("Injuries", "count", "How many injuries were there?"),
        ("Number of homes", "count", "How many homes were there?"),
        ("Fatal", "yes_no", "Was it fatal?"),
        ("ignited", "yes_no", "Was anyone or anything ignited?"),
        ("Height (ft)", "measure", "What was the height?"),
        ("Town?", "text", "In which town did it happen?"),
        ("Cause?", "text", "What was the cause?"),
        ("Driver's name?", "text", "What was the driver's name?"),
        ("Anyone hurt?", "yes_no", "Was anyone hurt?"),
        ("BodyPart", "text", "What was the body part?"),
        ("Did the number of cases rise", "yes_no", "Did the number of cases rise?"),
    ],
)
def test_titles_are_worded_as_questions(title, wanted, question):
    assert questions.type_of(title, of_things={"ignite"}) == wanted
    assert questions.question_for(title, wanted) == question


@pytest.mark.parametrize(
    "question", ["Taser used?", "Was Boko Haram involved?", "ICU?", "Children?", "Which opioids?"]
)
def test_a_question_with_a_rare_word_is_english(question):
    assert not is_foreign_question(question)


def reports(size=48):
    parts = [
        "knee",
        "ankle",
        "wrist",
        "elbow",
        "shoulder",
        "finger",
        "thumb",
        "toe",
        "hip",
        "neck",
        "back",
        "eye",
    ]
    return parts, pd.DataFrame(
        {"text": [f"Fitter {at} slipped and hurt his {parts[at % 12]}." for at in range(size)]}
    )


def test_a_category_may_have_many_labels_and_each_gets_a_score(fitted):
    (parts, table), model = reports(72), copy.copy(fitted)
    table["text"] += [" It was cut." if at % 24 < 12 else " It was bruised." for at in range(72)]
    labels = [f"{parts[at % 12].title()}/{'cut' if at % 24 < 12 else 'bruise'}" for at in range(72)]
    filled = model.fill(table.assign(part=pd.Series(labels[:48])), "part").part[48:]
    assert filled.tolist() == labels[48:]
    assert set(labels) == set(model.filling_["labels"].label)
    assert model.filling_["labels"].examples.tolist() == [2] * 24


def test_a_cell_may_have_several_labels(fitted):
    texts = [
        "Thieves stole a laptop.",
        "A letter was lost in the post.",
        "Thieves stole a laptop, and a letter was lost.",
    ]
    typed = ["Theft", "Loss", "Theft; Loss"]
    table = pd.DataFrame({"text": [f"{text} It was case {at}." for at, text in enumerate(texts * 9)]})
    filled = copy.copy(fitted).fill(
        table.assign(sort=pd.Series(typed * 8)), {"sort": {"labels": typed[:2], "many": True}}
    )
    assert [set(cell.split("; ")) for cell in filled["sort"][24:]] == [
        set(cell.split("; ")) for cell in typed
    ]


def test_a_date_that_several_typed_rows_share_is_not_invented(fitted):
    texts = [f"Crane {at} fell on {at + 1} March 2020." for at in range(8)] + [
        f"Hoist {at} jammed." for at in range(12)
    ]
    typed = [f"2020-03-{at + 1:02}" for at in range(8)] + ["2020-01-01"] * 8
    assert (
        copy.copy(fitted)
        .fill(pd.DataFrame({"text": texts, "day": pd.Series(typed).reindex(range(20))}), "day")
        .day[16:]
        .isna()
        .all()
    )


def test_zeros_do_not_hide_that_nothing_is_found(fitted):
    model, table = copy.copy(fitted), reports()[1]
    with pytest.warns(match="killed"):
        model.fill(table.assign(killed=pd.Series([0] * 38 + [2, 3])), "killed")
    assert model.filling_["quality"].typed_f1[0] == 0


def test_a_count_that_is_stated_but_not_given_is_no_zero(fitted):
    texts = [f"Storm {at} felled trees." for at in range(12)] + ["The storm killed two people."]
    texts += ["Storm 40 felled trees.", "The storm killed several people."]
    table = pd.DataFrame({"text": texts}).assign(killed=pd.Series([0] * 12 + [2]))
    assert cells(copy.copy(fitted).fill(table, "killed").killed[13:]) == [0, None]


@pytest.mark.parametrize(
    ("sentence", "cell", "right"),
    [
        ("Sales rose {}% in the year.", lambda n: n / 100, 0.47),
        ("About 02{} local time, it landed.", "02:{}".format, "02:47"),
    ],
    ids=["percentages as Excel keeps them", "clock times"],
)
def test_values_are_learned_in_another_form_than_the_texts(fitted, sentence, cell, right):
    numbers = [12, 23, 35, 19, 52, 28, 41, 15, 47]
    table = pd.DataFrame({"text": map(sentence.format, numbers), "it": [*map(cell, numbers[:-1]), None]})
    assert copy.copy(fitted).fill(table, "it").it[8] == right


def test_a_count_that_no_text_spells_out_competes_with_another(fitted):
    texts = [f"A gale felled {n + 2} trees{' on a house' * (n % 3 == 0)}." for n in range(24)]
    typed = pd.Series([1, None, None] * 4).reindex(range(24))
    table = pd.DataFrame({"text": texts, "killed": typed, "injured": typed.shift(1)})
    codebook = {
        verb: {"question": f"How many people were {verb}?", "type": "count"} for verb in ("killed", "injured")
    }
    model = copy.copy(fitted)
    with warnings.catch_warnings(action="ignore"):
        model.fill(table, codebook, reader=None)
    offers = model.filling_["offers"]
    assert len(offers) and (offers.end - offers.start < 10).all()


@pytest.mark.parametrize(
    ("question", "event"), [("Was anything stolen?", "steal"), ("Was a bone broken?", "break")]
)
def test_an_irregular_participle_names_an_event(question, event):
    assert questions.event_of(question) == event
