"""Reports of one incident share an id, and make one distinct row. The texts are model-written."""

import datetime
import random
import shutil
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import sparse

from profinder import ProFinder, ProFinderError
from profinder.linking.distinct import Claim, reconciled
from profinder.linking.groups import Groups, Reports
from profinder.linking.terms import FIELDS
from profinder.readers.column_spec import ColumnSpec

from samples import job

REPORTS = pd.DataFrame([
    ("ferry1", "2021-03-02", "A fire on the ferry Aurelia killed four passengers off Brindisi on Tuesday. The coast guard rescued 212 people from the burning ship, which was sailing from Patras."),
    ("mine1", "2021-03-02", "A methane blast killed six miners at the Kozlu colliery near Zonguldak. Rescuers were searching the shaft for nine trapped workers."),
    ("ferry2", "2021-03-03", "Seven people died in the blaze aboard the Aurelia, a ferry from Patras, officials in Brindisi said. Coast guard crews rescued 212 passengers."),
    ("bus", "2021-03-04", "A bus ran off a mountain road near Cusco and killed 12 tourists. The driver, Raul Quispe, was arrested."),
    ("mine2", "2021-03-04", "Rescuers at the Kozlu colliery in Zonguldak have reached the nine trapped workers. The methane blast killed six miners."),
    ("ferry3", "2021-03-06", "Divers searching the ferry Aurelia in Brindisi found more bodies, bringing the death toll from the fire to 11. The ship had left Patras with 223 people."),
    ("other", "2021-08-20", "A fire on the ferry Nordkapp killed two passengers off Bergen on Friday. The coast guard rescued 80 people."),
], columns=["id", "date", "text"])  # fmt: skip
GROUPS = [{"ferry1", "ferry2", "ferry3"}, {"mine1", "mine2"}, {"bus"}, {"other"}]
COLUMNS = {
    "place": ColumnSpec.of_facts("text", ["place"]),
    "killed": ColumnSpec.of_facts("count", ["people:kill", "people:die", "people:death"]),
}


def groups(folder, name="incidents.csv", key="doc_id"):
    return [set(ids) for _, ids in pd.read_csv(folder / name).groupby("incident_id", sort=False)[key]]


@pytest.fixture(scope="module")
def extract(saved, tmp_path_factory):
    home, model = tmp_path_factory.mktemp("linking"), ProFinder.load(saved)
    model._trained = replace(model._trained, table=COLUMNS)
    model.save(home / "model")

    def run(folder, reports=REPORTS, *overrides):
        reports.to_csv(home / "in.csv", index=False)
        given = f"model={home / 'model'}", f"data.path={home / 'in.csv'}", "data.date_column=date"
        job("extract", folder, *given, *overrides)
        return folder

    return run


@pytest.fixture(scope="module")
def first(extract, tmp_path_factory):
    return extract(tmp_path_factory.mktemp("first") / "run")


def test_reports_of_one_incident_share_an_id_and_make_one_row_with_the_latest_toll(first):
    assert groups(first) == GROUPS
    assert list(pd.read_csv(first / "incidents.csv"))[-3:] == ["evidence", "incident_id", "date"]
    distinct = pd.read_csv(first / "distinct_incidents.csv")
    assert distinct.killed.tolist() == [11, 6, 12, 2] and distinct.reports.tolist() == [3, 2, 1, 1]
    ferry = distinct.iloc[0]
    assert ferry.doc_ids == "ferry1; ferry2; ferry3" and "killed: ferry3" in ferry.sources
    assert "killed: 11 (ferry3), 4 (ferry1), 7 (ferry2)" in ferry.disagreements
    assert pd.read_excel(first / "incidents.xlsx", "Distinct incidents").killed.tolist() == [11, 6, 12, 2]


def test_different_accidents_in_one_wording_stay_apart(fitted):
    draw, towns = random.Random(0), ["Leeds", "Derby", "Bristol", "Exeter", "Dundee", "Swansea"]
    texts = [
        f"On {draw.randint(1, 28)} {draw.choice(['May', 'June', 'July'])} 2019, an employee of {firm} Ltd, aged"
        f" {draw.randint(20, 60)}, was working on a roof in {draw.choice(towns)}. He fell {draw.randint(8, 40)} feet"
        " to the ground, and was taken to hospital. The inspector found that no guard rail had been fitted."
        for firm in [
            "Marlow",
            "Brio",
            "Norvane",
            "Telmark",
            "Quillon",
            "Oakhurst",
            "Fenwick",
            "Dalby",
            "Harkin",
            "Pelham",
            "Corvin",
            "Ashby",
        ]
    ]
    for some in texts, texts[:2]:
        assert fitted.incidents(some).incident_id.is_unique
    assert fitted.distinct_incidents([*texts, texts[0]]).reports.tolist() == [2] + [1] * 11


@pytest.mark.parametrize("where", ["csv", "workbook", "same folder"])
def test_a_split_and_a_join_hold_on_the_next_runs(first, extract, tmp_path, where):
    run, table = shutil.copytree(first, tmp_path / "run"), pd.read_csv(first / "incidents.csv")
    edits = {"ferry3": "mine", "other": table.incident_id[3].upper()}
    if where == "workbook":
        book = openpyxl.load_workbook(run / "incidents.xlsx")
        for row in book.active.iter_rows(min_row=2):
            cell = row[list(table).index("incident_id")]
            cell.value = edits.get(row[0].value, cell.value)
        book.save(run / "incidents.xlsx")
    else:
        table["incident_id"] = table.doc_id.map(edits).fillna(table.incident_id)
        table[::-1].to_csv(run / "incidents.csv", index=False, sep=";")
    for name in "second", "third":
        run = extract(run) if where == "same folder" else extract(tmp_path / name, REPORTS, f"link={run}")
        assert groups(run) == [{"ferry1", "ferry2"}, {"mine1", "mine2"}, {"bus", "other"}, {"ferry3"}]


def test_new_reports_join_the_incidents_of_earlier_runs(first, extract, tmp_path):
    march = extract(tmp_path / "march", REPORTS[:2])
    april = extract(tmp_path / "april", REPORTS[2:4], f"link={march}")
    may = extract(tmp_path / "may", REPORTS[4:], f"link={april}")
    distinct = pd.read_csv(may / "distinct_incidents.csv")
    assert distinct.doc_ids.tolist() == ["march/mine1; mine2", "march/ferry1; april/ferry2; ferry3", "other"]
    assert (
        distinct.incident_id[:2].tolist() == pd.read_csv(march / "incidents.csv").incident_id[::-1].tolist()
    )


def test_a_link_that_cannot_be_followed_is_refused(first, extract, tmp_path):
    with pytest.raises(ProFinderError, match="is no run's folder"):
        extract(tmp_path / "a", REPORTS, f"link={tmp_path}")
    run = shutil.copytree(first, tmp_path / "run")
    pd.read_csv(run / "incidents.csv").drop(columns="incident_id").to_csv(run / "incidents.csv")
    with pytest.raises(ProFinderError, match="has lost one of its columns"):
        extract(tmp_path / "b", REPORTS, f"link={run}")


def test_ids_that_are_edited_in_a_filled_sheet_hold(saved, tmp_path):
    def fill(name, source):
        job(
            "fill",
            tmp_path / name,
            f"data.path={source}",
            "columns=[Killed]",
            f"model={saved}",
            "data.date_column=date",
        )
        return pd.read_csv(tmp_path / name / "filled.csv")

    REPORTS.to_csv(tmp_path / "in.csv", index=False)
    sheet = fill("one", tmp_path / "in.csv")
    assert groups(tmp_path / "one", "filled.csv", "id") == GROUPS
    sheet.loc[[5, 6, 4], "incident_id"] = "mine", sheet.incident_id[3], None
    sheet.loc[0, "Killed"] = 5
    sheet.to_csv(tmp_path / "edited.csv", index=False)
    fill("two", tmp_path / "edited.csv")
    assert groups(tmp_path / "two") == [
        {"ferry1", "ferry2"},
        {"mine1", "mine2"},
        {"bus", "other"},
        {"ferry3"},
    ]
    assert pd.read_csv(tmp_path / "two" / "distinct_incidents.csv").Killed[0] == 5


@pytest.mark.parametrize(
    ("type", "values", "expected"),
    [
        ("text", ["Quispe", "Raul Quispe", "a tourist"], ["Raul Quispe", "a tourist"]),
        ("date", ["XXXX-03-02", "2021-03-02", "2021-03-04"], ["2021-03-02", "2021-03-04"]),
        ("count", [15, 15, 9], [9, 15]),
        ("category", ["fire", "fire", "fall"], ["fire", "fall"]),
    ],
)
def test_claims_are_reconciled(type, values, expected):
    claims = [
        Claim(str(at), datetime.date(2021, 3, at + 1), value, 0.6, True) for at, value in enumerate(values)
    ]
    assert [claim.value for claim in reconciled(claims, ColumnSpec(type=type))] == expected


def test_the_pairs_that_are_compared_grow_in_step_with_the_reports():
    size = 2000
    weights = sparse.csr_array(np.random.default_rng(0).random((size, 30)))  # All share every term.
    reports = Reports(weights, np.full(30, FIELDS.index("name")), np.full(size, np.nan))
    assert size <= Groups(reports, np.arange(size)).pairs.shape[1] <= 9 * size
