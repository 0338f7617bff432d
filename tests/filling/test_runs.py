"""What a run of `fill` offers, says as it goes, and tells of the run before."""

import logging

import openpyxl
import pandas as pd
import pytest
import yaml

from profinder import ProFinder, progress
from profinder.columns import readers
from profinder.features.hub import Pretrained
from profinder.model.device import resolve_device
from profinder.settings.model import SPAN_READER

from samples import job

TEXTS = [
    "A bus crash killed five people in Cusco.",
    "Rescuers pulled 18 villagers from the mud.",
    "A gas blast killed two people in Surat.",
    "A landslide killed six people in Enga.",
]
KILLED = {"killed": {"question": "How many people were killed?"}}


@pytest.fixture
def fill(saved, tmp_path):
    pd.DataFrame({"text": TEXTS}).to_csv(tmp_path / "news.csv", index=False)

    def run(folder, source="news.csv", *overrides, codebook=KILLED):
        (tmp_path / "codebook.yaml").write_text(yaml.safe_dump(codebook))
        job(
            "fill",
            tmp_path / folder,
            f"data.path={tmp_path / source}",
            f"codebook={tmp_path / 'codebook.yaml'}",
            f"model={saved}",
            *overrides,
        )
        return lambda name: pd.read_csv(tmp_path / folder / f"{name}.csv", dtype=str, keep_default_na=False)

    return run


def test_a_doubtful_number_is_offered_and_not_written(fill, tmp_path):
    read = fill("run")
    assert list(read("filled")["killed"]) == ["5", "", "2", "6"]
    [offer] = read("offers").query("row == '3'").to_dict("records")
    assert offer["value"] == "18" and 0.1 <= float(offer["probability"]) < 0.5
    assert min(map(float, read("evidence")["probability"])) >= 0.5
    assert (
        openpyxl.load_workbook(tmp_path / "run/filled.xlsx")
        .active["B3"]
        .comment.text.startswith("Perhaps: 18")
    )


def test_the_first_rows_can_be_tried_and_the_rest_filled_later(fill, capsys):
    assert list(fill("trial", "news.csv", "first_rows=1")("filled")["killed"]) == ["5", "", "", ""]
    read = fill("rest", "trial/filled.xlsx")
    assert list(read("filled")["killed"]) == ["5", "", "2", "6"] and read("changes").empty
    assert list(fill("again", "rest/filled.xlsx", "first_rows=1")("filled")["killed"]) == ["5", "", "2", "6"]
    assert list(fill("last", "again/filled.xlsx")("quality")["examples"]) == ["0"]


@pytest.mark.parametrize(("folder", "source"), [("next", "run/filled.csv"), ("run", "news.csv")])
def test_a_second_run_says_which_guesses_changed(fill, capsys, folder, source):
    fill("run", "news.csv", "first_rows=1")
    changes = fill(
        folder, source, "first_rows=1", codebook={"killed": {"question": "How many horses were sold?"}}
    )("changes")
    assert changes.to_numpy().tolist() == [["1", "2", "killed", "5", ""]]
    assert "have changed since the last run (changes.csv): killed 1" in capsys.readouterr().out


def test_a_typed_name_is_not_guessed_for_its_rival(saved):
    codebook = {
        "buyer": {"question": "Which company is buying?", "type": "name"},
        "target": {"question": "Which company is being bought?", "type": "name"},
    }
    sheet = pd.DataFrame({"text": ["Quillon agreed to acquire Brio."], "buyer": ["Brio"]})
    assert ProFinder.load(saved).fill(sheet, codebook, "text")["target"][0] != "Brio"


def test_progress_goes_to_the_log_where_there_is_no_terminal(caplog, monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_A_LINE", 0)
    with caplog.at_level(logging.INFO):
        list(progress.tracked("ab", 2, "Reading"))
    assert caplog.messages == ["Reading: 1 of 2, about 10 seconds left", "Reading: 2 of 2"]


def test_an_interrupted_reader_keeps_its_answers(monkeypatch):
    asked, reader = [], Pretrained.pinned(SPAN_READER, None, "reader")

    def read(reader, question, texts, device):
        asked.extend(texts)
        if len(asked) == 4:
            raise KeyboardInterrupt
        return [[] for _ in texts]

    monkeypatch.setattr(readers, "_read_spans", read)
    monkeypatch.setattr(readers, "_TEXTS_AT_ONCE", 2)
    with pytest.raises(KeyboardInterrupt):
        readers.answers(reader, "Was it interrupted?", TEXTS, resolve_device("cpu"))
    readers.answers(reader, "Was it interrupted?", TEXTS, resolve_device("cpu"))
    assert asked == [*TEXTS, *TEXTS[2:]]
