"""The incident table. The texts are model-written."""

import datetime
import json
import random
import shutil
from dataclasses import replace

import openpyxl
import pandas as pd
import pytest
import yaml

from profinder import ProFinder, sample_texts
from profinder.readers.codebook import read_codebook
from profinder.readers.column_spec import ColumnSpec
from profinder.readers.files import SAMPLE_SHEET

from samples import ROOT, job, train

COLUMNS = {
    "date": ColumnSpec.of_facts("date", ["date"]),
    "place": ColumnSpec.of_facts("text", ["place"], ["england"]),
    "time": ColumnSpec.of_facts("time", ["time"]),
    "killed": ColumnSpec.of_facts("count", ["people:kill", "people:die", "people:death", "people:fatality"]),
    "injured": ColumnSpec.of_facts("count", ["people:injure", "people:injury"]),
    "age": ColumnSpec.of_facts("measure", ["age"], many=True),
    "sex": ColumnSpec.of_facts("category", ["sex"]),
    "feet": ColumnSpec.of_facts("measure", ["amount:ft"]),
    "part": ColumnSpec.of_facts("text", ["noun:knee", "noun:wrist", "noun:foot"], many=True),
    "fire": ColumnSpec.of_facts("yes_no", ["event:ignite"]),
}
CELLS = [
    ("Two workers were killed and five were injured.", {"killed": 2, "injured": 5}),
    ("The blast killed a guard and two drivers.", {"killed": 3, "injured": None}),
    ("One person was killed when a tree fell. Two others died in the flood.", {"killed": 3}),
    ("Three people died. A 60-year-old woman died in her car.", {"killed": 3, "age": 60}),
    ("Officials reported two deaths.", {"killed": 2}),
    ("The storm caused four indirect fatalities.", {"killed": 4}),
    ("There were no injuries.", {"injured": 0}),
    ("A driver and several passengers were injured.", {"injured": None}),
    ("The attack could have killed 40 people.", {"killed": None}),
    ("On 4 June 2019 at 7:40 pm, a roofer fell 20 feet in Leeds.", {"date": datetime.date(2019, 6, 4), "time": "19:40", "feet": 20, "place": "Leeds"}),
    ("The river rose over 20 feet before midnight.", {"feet": None, "time": None}),
    ("The wall fell shortly before 5 pm.", {"time": "17:00"}),
    ("The mill closed on March 3.", {"date": "XXXX-03-03"}),
    ("The pipe was laid in 1965 and burst.", {"date": None}),
    ("A pipe burst. " + "The crew shut the valve and waited. " * 8 + "It was repaired on 4 June 2019.", {"date": None}),
    ("A wall fell in England, and then a tower fell in Derby.", {"place": "Derby"}),
    ("A 34-year-old man and a 9-year-old boy escaped.", {"age": "34; 9", "sex": "male"}),
    ("She helped him to his feet.", {"sex": None}),
    ("He broke his wrist and twisted his knee.", {"part": "wrist; knee"}),
    ("He stood on a 16-foot extension ladder.", {"part": None}),
    ("He did not hurt his knee.", {"part": None}),
    ("The gas ignited.", {"fire": "yes"}),
    ("The gas did not ignite.", {"fire": "no"}),
    ("", {"kind": None, "fire": None, "evidence": None}),
]  # fmt: skip


def records(table):
    return table.astype(object).where(table.notna(), None).to_dict("records")


@pytest.fixture(scope="module")
def model(saved):
    """The sample's model, with columns that are given, so that cells are tested apart from their choice."""
    loaded = ProFinder.load(saved, device="cpu")
    loaded._trained = replace(loaded._trained, table=COLUMNS)
    return loaded


@pytest.fixture(scope="module")
def rows(model):
    with pytest.warns(match="empty"):
        return records(model.incidents([text for text, _ in CELLS]))


@pytest.mark.parametrize("at", range(len(CELLS)), ids=[text[:40] for text, _ in CELLS])
def test_cells(rows, at):
    assert len(rows) == len(CELLS)
    assert {title: rows[at][title] for title in CELLS[at][1]} == CELLS[at][1]


def test_what_did_not_happen_is_marked_if_it_is_asked_for(model):
    [row] = records(model.incidents(["He did not hurt his knee. The gas did not ignite."], unasserted=True))
    assert (row["part"], row["fire"]) == ("knee (negated)", "no")


def test_only_a_second_incident_gets_a_second_row(model):
    texts = [
        "Gunmen killed two guards in Leeds. In a separate attack, a bomb killed a farmer in Derby.",
        "Gunmen killed two guards in Leeds on 4 June 2019. Police arrested a suspect in Derby on 9 June 2019.",
    ]
    table = model.incidents(texts)[["doc_id", "incident", "place", "killed"]]
    assert table.to_numpy().tolist() == [["0", 1, "Leeds", 2], ["0", 2, "Derby", 1], ["1", 1, "Leeds", 2]]


def test_a_date_in_digits_takes_no_order_from_the_other_texts(model):
    shown = [f"On 6/{day}/2019 a pipe burst." for day in (14, 20, 28)]
    dates = model.incidents(
        ["On 6/4/2019 a pipe burst.", *shown, f"On 6/4/2019 a pipe burst. {shown[0]}"]
    ).date
    assert pd.isna(dates[0]) and dates[4] == datetime.date(2019, 6, 4)


@pytest.fixture(scope="module")
def accidents():
    """Reports in which the dead and the hurt are counted in several wordings, and the part fits the work."""
    draw, rows = random.Random(0), []
    scenes = {
        "knee": "slipped on the icy stairs", "ankle": "jumped from the loading dock", "eye": "ground a rusty bracket",
        "finger": "sliced a cardboard carton", "shoulder": "lifted a heavy crate", "wrist": "turned a stiff valve",
    }  # fmt: skip
    for _ in range(120):
        part, killed, hurt = draw.choice(list(scenes)), draw.randint(2, 6), draw.randint(7, 30)
        dead = draw.choice(["{} workers were killed.", "{} people died.", "Officials reported {} deaths."])
        wounded = draw.choice(["The blast injured {} residents.", "Later, {} neighbours were wounded."])
        text = f"A fitter {scenes[part]} and bruised his {part}. {dead.format(killed)} {wounded.format(hurt)}"
        rows.append({"text": text, "part": part, "dead": killed, "hurt": hurt})
    return pd.DataFrame(rows)


@pytest.mark.filterwarnings("ignore::profinder.ProFinderWarning")
def test_the_killed_and_the_hurt_get_a_column_each_and_a_class_of_words_gets_its_name(accidents):
    table = (
        ProFinder(n_frames=2, settings={"cleaning.repeated_sentences": False})
        .fit(accidents.text)
        .incidents(accidents.text)
    )
    counts = {title: table[title].tolist() for title in table if title.endswith("(count)")}
    assert accidents.dead.tolist() in (counts.get("killed (count)"), counts.get("died (count)"))
    assert accidents.hurt.tolist() in (counts.get("injured (count)"), counts.get("wounded (count)"))
    assert table["body part"].tolist() == accidents.part.tolist()


@pytest.mark.filterwarnings("ignore::profinder.ProFinderWarning")
def test_the_killed_share_a_slot_under_any_verb_and_the_hurt_have_another(accidents):
    model = ProFinder(n_frames=1, settings={"cleaning.repeated_sentences": False})
    rows = model.fit_transform(accidents.text).query("argument_type == 'person'")
    slots = rows.groupby("trigger_text").slot.agg(set)
    assert slots["killed"] == slots["died"] != slots["injured"] == slots["wounded"]
    assert len(slots["killed"]) == len(slots["injured"]) == 1


def test_a_model_keeps_its_columns_and_puts_named_slots_first(fitted, saved):
    columns = list(fitted.incidents(sample_texts()).columns)
    assert columns[:5] == ["doc_id", "incident", "kind", "date", "place"] and columns[-2:] == [
        "evidence",
        "incident_id",
    ]
    assert 12 <= len(columns) - 4 <= 16
    model, text = ProFinder.load(saved), "Firefighters rescued two residents."
    assert list(model.incidents([text]).columns) == columns
    table = model.rename({model.transform([text]).slot[0]: "Rescuer"}).incidents([text])
    assert (table.columns[5], table.Rescuer[0]) == ("Rescuer", "Firefighters") and len(table.columns) <= 20


@pytest.mark.parametrize("name", ["model_format_1", "model_format_2"])
def test_a_model_that_has_no_columns_chooses_them_from_the_texts(name):
    sheet = pd.read_csv(SAMPLE_SHEET).dropna(ignore_index=True)
    table = ProFinder.load(ROOT / "tests" / "released" / name, device="cpu").incidents(sheet.Report)
    assert table.kind.notna().all()
    assert (table.place == sheet.Town).mean() > 0.7
    counts = table["injured (count)"].dropna()
    assert len(counts) > 0.8 * len(sheet) and counts.tolist() == sheet.Injured[counts.index].tolist()


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    with pytest.warns(match="tiny"):
        train(folder, f"data.path={SAMPLE_SHEET}")
    return folder


def test_the_files_agree_and_each_cell_has_its_evidence(run):
    table, sheet = pd.read_csv(run / "incidents.csv", dtype=str), pd.read_csv(SAMPLE_SHEET, dtype=str)
    assert list(table.columns[-6:]) == ["evidence", "incident_id", "Age", "Town", "Injured", "Cause"]
    assert table.doc_id.tolist() == [str(number + 1) for number in sheet.index]
    evidence = pd.read_csv(run / "incident_evidence.csv", dtype={"doc_id": str, "value": str})
    cells = table.iloc[:, :-6].drop(columns="incident").melt("doc_id").dropna().query("value != 'no'")
    assert set(zip(cells.doc_id, cells.variable, strict=True)) == set(
        zip(evidence.doc_id, evidence.column, strict=True)
    )
    assert evidence.probability.between(0, 1, inclusive="neither").all()
    for row in evidence.itertuples():
        span = sheet.Report[int(row.doc_id) - 1][row.start : row.end]
        assert span in row.sentence and (row.column != "place" or row.value in span)

    whole, *kinds, _ = openpyxl.load_workbook(run / "incidents.xlsx")
    header, *body = whole.values
    assert list(header) == list(table.columns) and len(body) == len(table)
    assert body[0][header.index("injured (count)")] == 2
    assert {tab.title: tab.max_row - 1 for tab in kinds} == table.kind.value_counts().to_dict()


def test_evaluate_scores_a_coded_sheet_with_or_without_a_codebook(run, tmp_path, capsys):
    (tmp_path / "codebook.yaml").write_text("injured: {type: Count}\nTown:\n")
    given = f"data.path={SAMPLE_SHEET}", f"model={run / 'model'}"
    job("evaluate", tmp_path / "all", *given, "reader.name=null")
    job("evaluate", tmp_path / "two", *given, f"codebook={tmp_path / 'codebook.yaml'}")
    every, two = (pd.read_json(tmp_path / name / "metrics.json").rediscovery for name in ("all", "two"))
    assert list(every["columns"]) == ["Age", "Town", "Injured", "Cause"]
    assert two["columns"] == {name: every["columns"][name] for name in ("Injured", "Town")}
    assert [match["column"] for match in two["columns"].values()] == ["injured (count)", "place"]
    assert two["mean"] > 80 and 0 < two["baseline"]["mean"] < two["mean"]
    assert "| Injured | count |" in capsys.readouterr().out
    filled = json.loads((tmp_path / "two" / "metrics.json").read_bytes())["filling"]
    assert list(filled) == ["0 rows", "10 rows", "10 rows, no codebook", "reader alone", "commonest value"]
    assert filled["10 rows"]["mean"] > 80 > 50 > filled["commonest value"]["mean"] > 0


def test_a_runs_codebook_fills_the_tables_columns(run):
    codebook = yaml.safe_load((run / "codebook.yaml").read_bytes())
    assert list(codebook) == list(pd.read_csv(run / "incidents.csv"))[2 : 2 + len(codebook)]
    assert len(read_codebook(run / "codebook.yaml")) > 3
    texts = pd.DataFrame({"text": ["A crane fell in Derby on 4 June 2021, and three people were injured."]})
    edited = {"Hurt": codebook["injured (count)"], "Day": codebook["date"], "Town": codebook["place"]}
    filled = ProFinder.load(run / "model").fill(texts, edited)
    assert filled.iloc[0, 1:4].tolist() == [3, pd.Timestamp("2021-06-04"), "Derby"]


@pytest.mark.parametrize("is_beside_its_model", [True, False])
def test_filling_a_runs_own_codebook_gives_that_runs_table(run, tmp_path, is_beside_its_model):
    pd.read_csv(SAMPLE_SHEET).Report.to_csv(tmp_path / "in.csv", index=False)
    codebook = run / "codebook.yaml" if is_beside_its_model else shutil.copy(run / "codebook.yaml", tmp_path)
    job("fill", tmp_path / "out", f"data.path={tmp_path / 'in.csv'}", f"codebook={codebook}")
    job("fill", tmp_path / "next", f"data.path={tmp_path / 'in.csv'}", f"model={tmp_path / 'out/model'}")
    table, titles = pd.read_csv(run / "incidents.csv", dtype=str), list(read_codebook(codebook))
    for name in ("out/incidents.csv", "out/filled.csv", "next/filled.csv"):
        pd.testing.assert_frame_equal(pd.read_csv(tmp_path / name, dtype=str)[titles], table[titles])


def test_a_reworded_column_follows_its_new_question(run):
    codebook = yaml.safe_load((run / "codebook.yaml").read_bytes())
    reworded = codebook["injured (count)"] | {"question": "How many people were killed?"}
    texts = pd.DataFrame({"text": ["A crane fell. Two people were killed, and three people were injured."]})
    filled = ProFinder.load(run / "model").fill(texts, {"old": codebook["injured (count)"], "new": reworded})
    assert filled.loc[0, ["old", "new"]].tolist() == [3, 2]


def test_typed_cells_improve_a_column_and_the_models_table_follows(run):
    """The facts give the first place in a text, and the user wants the second."""
    towns = pd.read_csv(SAMPLE_SHEET).Town.dropna().tolist()[:24]
    texts = [
        f"A fitter fell in {a}. He was taken to a hospital in {b}."
        for a, b in zip(towns, towns[::-1], strict=True)
    ]
    model, codebook = ProFinder.load(run / "model"), yaml.safe_load((run / "codebook.yaml").read_bytes())
    table, before = (
        pd.DataFrame({"text": texts, "place": towns[::-1][:16] + [None] * 8}),
        model.incidents(texts).place,
    )
    filled = model.fill(table, {"place": codebook["place"]})
    right = pd.Series(towns[::-1])[16:]
    assert (filled.place[16:] == right).mean() > 0.8 > 0.2 > (before[16:] == right).mean()
    assert model.incidents(texts).place[16:].tolist() == filled.place[16:].tolist()


def test_a_frames_table_is_the_tables_rows_that_have_the_frame(fitted):
    texts = sample_texts()[:30]
    table, extractions = fitted.incidents(texts), fitted.transform(texts).query("argument_type != 'pronoun'")
    rows = fitted.incidents(texts, "F2")
    assert list(rows)[:5] == list(table)[:5] and 0 < len(rows) < len(table)
    assert set(rows.kind) == {fitted.frames().set_index("frame").name["F2"]}
    assert set(rows.doc_id) <= set(extractions.query("frame == 'F2'").doc_id)
    assert rows.evidence.tolist() == table.merge(rows[["doc_id", "incident"]]).evidence.tolist()
