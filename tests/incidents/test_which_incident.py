"""Which incident a cell is of, and which texts have none. The texts are model-written."""

import datetime

import pandas as pd
import pytest

from profinder import ProFinder, ProFinderError

from samples import job

CODEBOOK = {
    "killed": {"question": "How many people were killed?", "type": "count"},
    "town": {"question": "In which town did it happen?"},
    "date": {"question": "On what date did it happen?", "type": "date"},
}
DATED = "2023-05-18"
CASES = [
    ("A gas blast killed two people at a dye works in Surat. In 2009 a similar blast killed 40 people.", [(2, "Surat", None)]),
    ("Gunmen killed four farmers near Jos. More than 300 people have been killed in the region since January.", [(4, "Jos", None)]),
    ("A bus crash killed five people in Cusco. Road accidents kill about 3,000 people every year.", [(5, "Cusco", None)]),
    ("A fire killed a woman in Perth. Last year 26 people died in house fires.", [(1, "Perth", None)]),
    ("A landslide killed six people in Enga, the worst such disaster since 2012, when 60 people died.", [(6, "Enga", None)]),
    ("A man was killed in Leeds. Twelve people were killed in 17 shootings across the city.", [(1, "Leeds", None)]),
    ("Floods have killed 90 people so far this year. On Tuesday a flood killed three people in Bari.", [(3, "Bari", "2023-05-16")]),
    ("Two more passengers died in hospital, bringing the death toll from the ferry fire to 11.", [(11, None, None)]),
    ("The death toll from the quake in Van rose from 12 to 31, officials said.", [(31, "Van", None)]),
    ("Officials initially said 15 people had died in the collapse. They later confirmed that nine were killed.", [(9, None, None)]),
    ("Three people were killed in a crash in Bergen, and one person was killed in another crash in Stavanger.", [(3, "Bergen", None), (1, "Stavanger", None)]),
    ("A bomb killed four people in Homs on Monday. Elsewhere, a mine killed two children in Hama on Tuesday.", [(4, "Homs", "2023-05-15"), (2, "Hama", "2023-05-16")]),
    ("Two climbers died in Chamonix on Sunday. On Wednesday, an avalanche killed three skiers in Zermatt.", [(2, "Chamonix", "2023-05-14"), (3, "Zermatt", "2023-05-17")]),
    ("Gunmen killed two guards in Leeds on Monday. Police arrested a suspect in Derby on Wednesday.", [(2, "Leeds", "2023-05-15")]),
    ("A mine that was closed on 2 May 1998 collapsed on 17 August 2022, killing three scrap collectors.", [(3, None, "2022-08-17")]),
    ("KAMPALA, March 12, 2021 (Reuters) - A landslide killed nine people in Bududa on Tuesday, the Red Cross said.", [(9, "Bududa", "2021-03-09")]),
    ("Police said on Thursday that a gunman killed two people at a farm on Monday.", [(2, None, "2023-05-15")]),
    ("Police said on Thursday that a gunman had killed two people at a farm.", [(2, None, None)]),
    ("A boy died at a clinic in Kisumu after he was hit by a lorry in Ahero.", [(1, "Ahero", None)]),
    ("A cyclist died on Wednesday after being hit by a van on Sunday.", [(1, None, "2023-05-14")]),
    ("KARACHI (AP) \u2014 A bomb exploded outside a bank here, killing three people, police said.", [(3, "Karachi", None)]),
    ("NAIROBI (AP) \u2014 A boat sank on a lake, killing seven people.", [(7, None, None)]),
    ("A woman sits in a church.", [(None, None, None)]),
]  # fmt: skip


def cells(table):
    return [tuple(row) for row in table.astype(object).where(table.notna(), None).to_numpy()]


@pytest.fixture(scope="module")
def run(saved, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    pd.DataFrame({"text": [text for text, _ in CASES], "written": DATED}).to_csv(
        folder / "in.csv", index=False
    )
    pd.DataFrame(CODEBOOK).T.rename_axis("column").to_csv(folder / "codebook.csv")
    given = f"data.path={folder / 'in.csv'}", f"codebook={folder / 'codebook.csv'}", f"model={saved}"
    job("fill", folder / "run", *given, "data.date_column=written")
    return folder / "run"


@pytest.mark.parametrize("at", range(len(CASES)), ids=[text[:40] for text, _ in CASES])
def test_a_row_has_the_cells_of_its_own_incident(run, at):
    table = pd.read_csv(run / "incidents.csv")
    assert cells(table[table.doc_id == at + 1][list(CODEBOOK)]) == CASES[at][1]


def test_the_workbook_keeps_its_rows_has_the_main_incident_and_says_where_there_are_more(run):
    table, sheet = pd.read_csv(run / "incidents.csv"), pd.read_excel(run / "filled.xlsx")
    assert cells(sheet[["killed", "town"]]) == [rows[0][:2] for _, rows in CASES]
    assert sheet.incident_id.tolist() == table.query("incident == 1").incident_id.tolist()
    assert (
        sheet["ProFinder more incidents"].dropna().tolist()
        == table.query("incident == 2").incident_id.tolist()
    )
    linked = table[table.incident_id.duplicated(keep=False)]
    assert all("gunman" in CASES[at - 1][0] for at in linked.doc_id), linked.doc_id


@pytest.fixture(scope="module")
def ask(saved):
    def answers(entry, *texts, typed=()):
        sheet = pd.DataFrame({"text": texts, "it": [*typed, *[None] * (len(texts) - len(typed))]})
        return [cell for (cell,) in cells(ProFinder.load(saved).fill(sheet, {"it": entry})[["it"]])]

    return answers


def test_a_day_is_counted_from_the_last_one_named(ask):
    text = "The strike began on 10 February 2020. Two days later, police opened fire on the pickets and killed three people."
    assert ask("What was the date of the shooting?", text) == [datetime.datetime(2020, 2, 12)]


def test_last_years_figure_is_background_unless_it_is_asked_for(ask):
    text = "Norvane made a profit of $5m, up from $3m last year. Three years ago it made a profit of $9m."
    assert ask("What was the profit?", text) + ask("What was the profit last year?", text) == ["$5m", "$3m"]


def test_typed_cells_can_ask_for_the_background(ask):
    texts = [
        f"A blast killed {n} people. In 2009 a similar blast killed {n + 30} people." for n in range(2, 14)
    ]
    assert ask({"question": "How many were killed?", "type": "count"}, *texts, typed=range(32, 41))[9:] == [
        41,
        42,
        43,
    ]


def test_two_deals_get_a_row_each(saved):
    text = "Norvane agreed to buy Telmark for $50 million. Separately, Quillon agreed to acquire Brio for $8 million."
    model = ProFinder.load(saved)
    model.fill(
        pd.DataFrame({"text": [text]}),
        {"target": "Which company is being bought?", "price": {"type": "measure", "unit": "USD"}},
    )
    assert cells(model.filling_["incidents"][["target", "price"]]) == [("Telmark", 50e6), ("Brio", 8e6)]


def test_a_category_stays_empty_or_is_other_where_no_label_fits(ask):
    police = {
        "question": "What did the police do?",
        "labels": ["arrests", "tear gas", "beatings", "shootings"],
        "many": True,
    }
    texts = (
        "A bank announces cheaper loans.",
        "A woman sits in a church.",
        "Police fired tear gas at the crowd.",
    )
    assert ask(police, *texts) == [None, None, "tear gas"]
    texts = (
        "A farmhand was stung by a swarm of wasps and went into shock.",
        "A cook was burned when oil ignited.",
    )
    cause = {"question": "What caused it?", "labels": ["fire", "fall", "vehicle"]}
    assert ask(cause, *texts) == [None, "fire"]
    assert ask(cause | {"labels": [*cause["labels"], "other"]}, *texts) == ["other", "fire"]


SCREENED = {
    "takeover": {"question": "Is one company buying another?", "screen": True},
    "company": "Which company is buying?",
}
NEWS = [
    "Norvane said it has agreed to buy Telmark for $50 million.",
    "Quillon said its quarterly profit fell as wheat prices rose.",
    "Brio Foods will acquire its rival Oakhurst in a cash deal.",
    "Marlow Steel named a new finance director.",
]


def test_a_screened_text_gets_no_cells_no_reading_and_no_incident(saved, monkeypatch):
    from profinder.columns import readers

    read, answers = [], readers.answers
    monkeypatch.setattr(readers, "answers", lambda *given: read.extend(given[2]) or answers(*given))
    model = ProFinder.load(saved)
    filled = model.fill(pd.DataFrame({"text": NEWS}), SCREENED)
    assert filled.takeover.tolist() == ["yes", "no", "yes", "no"]
    assert filled.company.notna().tolist() == [True, False, True, False]
    assert set(read) == {NEWS[0], NEWS[2]}
    assert (
        model.filling_["incidents"].doc_id.tolist()
        == ["0", "2"]
        == model.filling_["distinct_incidents"].doc_ids.tolist()
    )

    filled.loc[0, "takeover"], filled.loc[1, "takeover"] = "no", "yes"
    assert model.fill(filled, SCREENED).company.notna().tolist()[::2] == [False, True]
    assert model.filling_["incidents"].doc_id.tolist() == ["1", "2"]


def test_a_saved_screen_still_screens(saved, tmp_path):
    model = ProFinder.load(saved)
    model.fill(pd.DataFrame({"text": NEWS}), SCREENED)
    model.save(tmp_path / "model")
    filled = ProFinder.load(tmp_path / "model").fill(pd.DataFrame({"text": NEWS[1::2]}))
    assert filled.takeover.tolist() == ["no", "no"] and filled.company.isna().all()


def test_a_screen_must_be_of_yes_or_no(saved):
    with pytest.raises(ProFinderError, match="a screen is a column of yes or no"):
        ProFinder.load(saved).fill(pd.DataFrame({"text": NEWS}), {"n": {"type": "count", "screen": True}})
