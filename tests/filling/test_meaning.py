"""Model-written sentences whose meaning is easy to miss, with no typed rows."""

import pandas as pd
import pytest

from profinder import ProFinder

KILLED = {"question": "How many people were killed?", "type": "count"}
TOWN = {"question": "In which town did it happen?"}
BUYER = {"question": "Which company is buying?", "type": "name"}
TARGET = {"question": "Which company is being bought?", "type": "name"}
PROTESTERS = {"question": "Who protested?"}
CAUSE = {"question": "What caused it?", "labels": ["fire", "fall", "vehicle"]}
PADDING = "The depot handles parcels for the whole region, and is open on weekdays. " * 55

# Each text's columns, with their entries and their right cells.
CASES = {
    "Norvane has won the battle for phone firm Telmark, beating a bid from Quillon.": {
        "target": (TARGET, "Telmark"),
    },
    "Quillon agreed to acquire Brio.": {"buyer": (BUYER, "Quillon"), "target": (TARGET, "Brio")},
    "A nurse, 52, was stabbed to death in her flat. A detective said that no suspect has been identified.": {
        "age": ({"question": "How old is the suspect?"}, None),
    },
    "A nurse, 52, was stabbed to death in her flat.": {"age": ({"question": "How old was the victim?"}, 52)},
    "Eleven people, including three children, were killed when a minibus overturned near Arusha.": {
        "killed": (KILLED, 11), "children": ({"question": "How many children were killed?"}, 3),
    },
    "Twelve people died in the raid on the barracks, including four attackers.": {
        "attackers": ({"question": "How many attackers were killed?"}, 4),
    },
    "A storm killed 300 sheep and 14 cattle on a farm near Dubbo.": {"killed": (KILLED, None)},
    "A crowd of 1,000 marched on the ministry, and police killed the lights.": {"killed": (KILLED, None)},
    "The worker was not wearing a harness when he fell from the roof.": {
        "equipment": ({"question": "What equipment was the worker wearing?"}, None),
    },
    "The offer values the club at £800m ($1.5bn).": {
        "price": ({"question": "What is the price?", "type": "money"}, "800000000 GBP"),
        "currency": ({"question": "In what currency is the price?"}, "GBP"),
    },
    "FIRST NORVANE <FNOR> BUYS BRIO <BRIO>\n\nFirst Norvane Corp said it bought Brio and Hale Inc for 40 dlrs per share, or about 5,100,000 dlrs.": {
        "buyer": (BUYER, "First Norvane Corp"), "target": (TARGET, "Brio and Hale Inc"),
        "price": ({"question": "What is the price?", "type": "money"}, "5100000 USD"),
    },
    "Three teachers, a caretaker and two pupils were killed when the roof fell in.": {"killed": (KILLED, 6)},
    "Three dockers lost their lives under a crane.": {"killed": (KILLED, 3)},
    "Two children drowned in a flooded quarry.": {"killed": (KILLED, 2)},
    "A 14-year-old female died under a fallen tree in the parish.": {"killed": (KILLED, 1)},
    "He fatally shot thirteen people.": {"killed": (KILLED, 13)},
    "Incident: boiler explosion at a laundry. Deaths: 2. Wounded: 5.": {
        "killed": (KILLED, 2), "wounded": ({"question": "How many people were wounded?"}, 5),
    },
    "Shots at a party of ~50 people. 1 dead. 6 wounded.": {"killed": (KILLED, 1)},
    "A tractor killed a walker in Stow-on-the-Wold, police said.": {"town": (TOWN, "Stow-on-the-Wold")},
    "A man is jailed in Harlow County in the stabbing of a clerk in Tadley.": {"town": (TOWN, "Tadley")},
    "A cyclist was killed on Alder Road in Wexcombe County on Monday.": {"town": (TOWN, None)},
    "Driver Killed Outside Grocery Store\n\nA driver was killed in a crash on Elm Street, Corbridge Police said.": {
        "town": (TOWN, "Corbridge"),
    },
    "Employer: Northern Steel Works Limited\nA fitter was burned when a valve failed.": {
        "employer": ({"question": "Which company was the employer?", "type": "name"}, "Northern Steel Works Limited"),
    },
    "A roofer fell to his death at a school in St. Aldric on Monday.": {"town": (TOWN, "St. Aldric")},
    "A bridge collapsed in Lyon, France, on Monday.": {
        "town": (TOWN, "Lyon"), "country": ({"question": "In which country did it happen?"}, "France"),
    },
    "The storm flooded Cork, Mallow and Fermoy, the council said.": {
        "towns": ({"question": "Which towns were flooded?", "many": True}, "Cork; Mallow; Fermoy"),
    },
    "Ada Quinn died in the blaze. Ben Osei was killed by the smoke. Cara Voss died in hospital."
    " Inspector Dan Pike asked for witnesses.": {
        "dead": ({"question": "Who was killed?", "type": "name", "many": True}, "Ada Quinn; Ben Osei; Cara Voss"),
    },
    "Hundreds of nurses peacefully marched to demand the reopening of a clinic, and guards locked the gates.": {
        "who": (PROTESTERS, "Hundreds of nurses"),
    },
    "40,000 pensioners showed their anger at the budget during a rally.": {"who": (PROTESTERS, "40,000 pensioners")},
    "The data controller (DC), Norvane Health, reported that a laptop was stolen. The DC notified its patients.": {
        "who": ({"question": "Which organisation reported the breach?"}, "Norvane Health"),
    },
    "Gunmen attacked a convoy near Gao, spokesman Ali Toure said.": {
        "who": ({"question": "Who carried out the attack?"}, "Gunmen"),
    },
    "A shell hit a bakery, according to inspector Lou Ferro.": {
        "who": ({"question": "Who carried out the attack?"}, None),
    },
    "A woman developed a rash after taking warfarin at 5 mg a day.": {
        "dosage": ({"question": "What was the dosage?"}, "5 mg a day"),
    },
    "The kidnappers demanded $2 million.": {"what": ({"question": "What was demanded?"}, "$2 million")},
    "The tank lost 300 to 500 litres of fuel.": {
        "most": ({"question": "How many litres were lost, at most?"}, 500),
        "least": ({"question": "How many litres were lost, at least?"}, 300),
        "exactly": ({"question": "How many litres were lost?"}, None),
    },
    "The boat had between 3,000 and 5,000 gallons of diesel on board.": {
        "most": ({"question": "How many gallons were on board, at most?"}, 5000),
    },
    "The barge spilled 10 barrels of oil.": {"gallons": ({"question": "How many gallons were spilled?"}, 420)},
    "A farmhand was stung by a swarm of wasps and went into shock.": {
        "cause": (CAUSE, None), "or other": (CAUSE | {"labels": [*CAUSE["labels"], "other"]}, "other"),
    },
    "A welder fell from a gantry and survived with a sprained wrist.": {
        "severity": ({"question": "How severe was it?", "labels": ["non-fatal", "fatal"]}, "non-fatal"),
    },
    "The incident was not caused by a fire, as first reported. A delivery van had rammed the shop front.": {
        "cause": (CAUSE, "vehicle"),
    },
    "Police said that a clerk was shot during a hold-up. Police are looking for two men.": {
        "motive": ({"question": "Why did it happen?", "labels": ["police", "robbery", "accident"]}, "robbery"),
    },
    f"Shelves gave way at a depot. {PADDING}Two packers lost their lives.": {
        "died": ({"question": "Did anyone die?", "type": "yes_no"}, "yes"), "killed": (KILLED, 2),
    },
}  # fmt: skip


@pytest.fixture(scope="module")
def frames(tmp_path_factory):
    ProFinder(2, n_jobs=1).fit(list(CASES)).save(folder := tmp_path_factory.mktemp("meaning") / "model")
    return folder


@pytest.mark.parametrize("text", CASES, ids=lambda text: text[:40])
def test_the_cells_are_what_the_text_means(frames, text):
    codebook = {title: entry for title, (entry, _) in CASES[text].items()}
    [row] = ProFinder.load(frames).fill(pd.DataFrame({"text": [text]}), codebook, "text").to_dict("records")
    found = {title: None if pd.isna(row[title]) else row[title] for title in codebook}
    assert found == {title: cell for title, (_, cell) in CASES[text].items()}


def test_one_firm_is_not_both_buyer_and_target(frames):
    """The reader names the target for both. Where it can't tell the buyer, that cell may stay empty."""
    texts = pd.DataFrame({"text": [next(iter(CASES))]})
    alone = ProFinder.load(frames).fill(texts, {"buyer": BUYER}, "text")
    both = ProFinder.load(frames).fill(texts, {"buyer": BUYER, "target": TARGET}, "text")
    assert alone["buyer"][0] == both["target"][0] == "Telmark"
    assert pd.isna(both["buyer"][0]) or both["buyer"][0] == "Norvane"
