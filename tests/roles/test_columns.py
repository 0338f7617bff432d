"""Roles as the table's columns. The corpora are model-written templates."""

import random

import openpyxl
import pandas as pd
import pytest

from profinder import ProFinder

from samples import train

pytestmark = pytest.mark.filterwarnings("ignore::profinder.ProFinderWarning")
TEMPLATES = {"cleaning.repeated_sentences": False, "cleaning.duplicates": False}
FIRMS = [
    f"{first} {second}"
    for first in ("Norvane", "Telmark", "Quillon", "Ardent", "Belmont", "Corvex", "Danforth", "Elmore")
    for second in ("Systems Inc", "Holdings Corp", "Foods Ltd", "Mining Co")
]
DEALS = [
    "{buyer} said it acquired {target} for {price} million dollars.",
    "{buyer} said it acquired {target} for {price} million dollars.",
    "{buyer} agreed to buy {target} for {price} million dollars.",
    "{target} was acquired by {buyer} for {price} million dollars.",
    "{seller} said it sold {target} to {buyer} for {price} million dollars.",
]
ASIDES = [
    "The buyer expects savings.",
    "The unit had sales of 3 million dollars.",
    "Analysts welcomed the move.",
]


def deal(draw):
    firms = [draw.choice(FIRMS[4 * at : 4 * at + 4]) for at in draw.sample(range(8), 3)]
    row = dict(zip(("buyer", "target", "seller"), firms, strict=True), price=draw.randint(5, 900))
    return row | {"text": f"{draw.choice(DEALS).format(**row)} {draw.choice(ASIDES)}"}


def complaint(draw):
    car = f"{draw.randint(2001, 2019)} {draw.choice(['Toyota Camry', 'Honda Civic', 'Chevrolet Malibu', 'Nissan Altima'])}"
    fault, miles = (
        draw.choice(["the brakes failed", "the engine stalled", "the steering seized"]),
        draw.randint(3, 190),
    )
    text = f"The contact owns a {car}. On the highway {fault}. The failure mileage was {miles},000."
    return {"text": text, "car": car, "mileage": 1000 * miles}


def accident(draw):
    dies = draw.random() < 0.5
    harm = draw.choice(
        ["fell from a roof", "touched a live wire"]
        if dies
        else ["cut his hand on a saw", "slipped on a wet floor"]
    )
    end = draw.choice(
        ["The worker was killed.", "The worker died."] if dies else ["The worker was hospitalized."]
    )
    return {
        "text": f"A worker {harm} at a {draw.choice(['mill', 'depot', 'farm', 'plant'])}. {end}",
        "dies": dies,
    }


def corpus(make, size=100):
    draw = random.Random(0)
    return pd.DataFrame([make(draw) for _ in range(size)])


@pytest.fixture(scope="module")
def deals():
    return corpus(deal)


@pytest.fixture(scope="module", params=["minilm", "none"])
def of_deals(deals, request):
    encoder = {"encoder.name": None} if request.param == "none" else {}
    return ProFinder(n_frames=1, settings=TEMPLATES | encoder).fit(deals.text)


def test_buyer_target_and_price_are_columns_in_every_wording(deals, of_deals):
    table = of_deals.incidents(deals.text)
    assert (table["buyer"] == deals.buyer).mean() > 0.9
    assert (table["organisation acquired"] == deals.target).mean() > 0.9
    assert (table["price (USD)"] == deals.price * 10**6).mean() > 0.9
    assert not (table["buyer"] == table["organisation acquired"]).any()


def test_a_stored_model_keeps_its_roles_and_reads_a_wording_that_it_never_saw(of_deals, tmp_path):
    texts = ["Fenwick Paper Co said it snapped up Garland Mills Inc.", "The weather was mild."]
    of_deals.save(tmp_path)
    table = ProFinder.load(tmp_path).incidents(texts)
    pd.testing.assert_frame_equal(table, of_deals.incidents(texts))
    assert table.loc[0, ["buyer", "organisation acquired"]].tolist() == [
        "Fenwick Paper Co",
        "Garland Mills Inc",
    ]
    assert table.loc[1, ["buyer", "organisation acquired"]].isna().all()


def test_texts_in_capitals_get_the_table_of_ordinary_case():
    cars = corpus(complaint, 60)
    for texts in (cars.text, cars.text.str.upper()):
        table = ProFinder(n_frames=1, settings=TEMPLATES).fit(texts).incidents(texts)
        assert (table["what was owned"].str.lower() == cars.car.str.lower()).mean() > 0.9
        assert (table["what was owned"] == cars.car).mean() > 0.5
        assert table["mileage"].tolist() == cars.mileage.tolist()


def test_how_a_text_ends_is_a_column():
    accidents = corpus(accident)
    table = ProFinder(n_frames=1, settings=TEMPLATES).fit(accidents.text).incidents(accidents.text)
    by_outcome = accidents.dies.groupby(table["outcome"]).mean().to_dict()
    assert by_outcome in ({"hospitalized": 0, "killed": 1}, {"hospitalized": 0, "died": 1})
    assert table["outcome"].notna().all()


def test_each_scenario_is_a_frame_with_one_name_and_a_sheet_of_its_own_roles(deals, tmp_path):
    pd.concat([deals.text[:60], corpus(complaint, 60).text]).to_csv(tmp_path / "in.csv", index=False)
    overrides = (f"{key}=false" for key in TEMPLATES)
    train(tmp_path / "run", f"data.path={tmp_path / 'in.csv'}", "model.n_frames=2", *overrides)
    model = ProFinder.load(tmp_path / "run" / "model")
    assert list(model.kinds().name) == list(model.frames().sort_values("frame").name)

    sheets = {
        tab.title: next(tab.values) for tab in openpyxl.load_workbook(tmp_path / "run" / "incidents.xlsx")
    }
    [kind] = model.predict(deals.text[:1])
    frame, name = kind.replace("K", "F"), model.kinds().set_index("kind").name[kind]
    rows = pd.read_csv(tmp_path / "run" / "incidents" / f"{frame}.csv")
    assert rows.doc_id.tolist() == list(range(1, 61))
    assert {"buyer", "mileage"} <= set(sheets["Incidents"])
    assert "buyer" in rows and "mileage" not in rows and "buyer" in sheets[name[:31]]

    for member in (kind, frame):
        renamed = model.rename({member: f"By {member}"})
        assert renamed.incidents(deals.text[:1]).kind[0] == f"By {member}"
        assert renamed.frames().set_index("frame").name[frame] == f"By {member}"
