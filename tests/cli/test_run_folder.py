"""A run's folder is written whole or not at all, and nothing of the user's is ever lost."""

import errno
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from profinder import ProFinder, ProFinderError, sample_texts
from profinder.cli.launch import _prepared
from profinder.readers.files import read_corpus
from profinder.store.files import write_json_lines
from profinder.store.ownership import PRIVATE
from profinder.store.run_folder import RunFolder

from samples import TEXTS, command, job, json_lines, train

QUICK = ["model.n_frames=2", "learning.cycles=0", "device=cpu"]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    train(folder := tmp_path_factory.mktemp("finished"), *QUICK)
    return folder


@pytest.fixture
def run(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "run")


def contents(folder):
    """What a user sees in it, but for the log and any checkpoint."""
    files = (file for file in folder.rglob("*") if file.is_file() and file.suffix != ".log")
    named = {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
    return {name: content for name, content in named.items() if not name.startswith((PRIVATE, "checkpoint/"))}


def test_a_job_refuses_to_replace_its_input(saved, tmp_path):
    write_json_lines(corpus := tmp_path / "documents.jsonl", [{"text": text} for text in TEXTS])
    before = contents(tmp_path)
    with pytest.raises(ProFinderError, match=r"documents\.jsonl is this job's input"):
        job("extract", tmp_path, f"model={saved}", f"data.path={corpus}")
    assert contents(tmp_path) == before


def test_the_users_own_checkpoint_folder_is_left_alone(tmp_path):
    (tmp_path / "checkpoint").mkdir()
    for name in ("config.json", "weights.bin"):
        (tmp_path / "checkpoint" / name).write_text("{}")
    train(tmp_path, *QUICK)
    assert contents(tmp_path / "checkpoint") == {"config.json": b"{}", "weights.bin": b"{}"}


def test_a_users_files_among_the_results_are_left_alone(run):
    files = [
        run / name for name in ("templates/F2024.csv", "model.json", "model/notes.txt", "tables/mine.csv")
    ]
    for file in files:
        file.write_text("mine")
    train(run, *QUICK)
    assert [file.read_text() for file in files] == ["mine"] * 4


@pytest.mark.parametrize(
    "name",
    ["report.html", "metrics.json", "model/model.json", "templates/F2.csv", "tables", "tables/events.parquet/mine", "train.log"],
)  # fmt: skip
def test_a_users_file_in_a_results_place_stops_the_job(tmp_path, name):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(ProFinderError, match=f"{name} was not written by ProFinder"):
        train(tmp_path, *QUICK)
    assert (tmp_path / name).read_text() == "mine"
    assert contents(tmp_path).keys() <= {name}


def test_a_model_is_not_saved_over_a_users_model_json(fitted, tmp_path):
    (tmp_path / "model.json").write_text('{"layers": 3}')
    with pytest.raises(ProFinderError, match=r"model\.json"):
        fitted.save(tmp_path)
    assert contents(tmp_path) == {"model.json": b'{"layers": 3}'}


def test_training_again_keeps_the_named_model(run):
    ProFinder.load(run / "model").rename({"F1": "Fire"}).save(run / "model")
    before = contents(run)
    assert train(run, *QUICK, "model.n_frames=3")["sizes"]["frames"] == 3
    assert contents(run / "earlier" / "1") == before
    assert "Fire" in set(ProFinder.load(run / "earlier" / "1" / "model").frames().name)
    assert "Fire" not in set(ProFinder.load(run / "model").frames().name)


def test_extracting_into_the_training_run_keeps_its_results(run, tmp_path):
    (tmp_path / "new.txt").write_text(TEXTS[0])
    before = contents(run)
    job("extract", run, f"model={run / 'model'}", f"data.path={tmp_path / 'new.txt'}")
    assert [line["id"] for line in json_lines(run / "documents.jsonl")] == ["new"]
    model = {f"model/{name}": content for name, content in contents(run / "model").items()}
    assert contents(run / "earlier" / "1") | model == before


def test_a_full_disk_leaves_the_old_run_whole_and_says_how_to_go_on(run):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    before = contents(run)
    limit = len(before["extractions.jsonl"]) // 2
    arguments = [*QUICK, "wandb.mode=disabled", "hydra.run.dir=run"]
    error = command(
        "train", *arguments, cwd=run.parent, check=False, preexec_fn=small_disk
    ).stderr.splitlines()[-1]
    assert ": File too large" in error
    assert "profinder train resume=" in error
    assert contents(run) == before


def test_whichever_move_fails_the_old_results_stay(tmp_path, monkeypatch):
    """Windows won't move a file that Excel has open."""
    names, rename = ["a.csv", "templates/F1.csv", "metrics.json"], Path.rename

    def write(text):
        with RunFolder.claimed(tmp_path, names) as folder:
            for name in names:
                (folder.staging / name).parent.mkdir(parents=True, exist_ok=True)
                (folder.staging / name).write_text(text)
            folder.commit()

    write("old")
    for failing in range(8):
        calls = count()

        def locked(source, target, calls=calls, failing=failing):
            if next(calls) == failing:
                raise PermissionError(errno.EACCES, "In use", str(source))
            return rename(source, target)

        monkeypatch.setattr(Path, "rename", locked)
        with pytest.raises(PermissionError, match="run the command again"):
            write("new")
        assert contents(tmp_path) == dict.fromkeys(names, b"old")


KILLED = """
import os, pathlib, signal
from profinder.cli import main
move = pathlib.Path.{method}
pathlib.Path.{method} = lambda a, b: os.kill(os.getpid(), signal.SIGKILL) if "{name}" in a.name else move(a, b)
main()
"""


@pytest.mark.parametrize(
    ("method", "name"), [("replace", "report.html"), ("rename", "frames.json")], ids=["writing", "moving"]
)
def test_a_kill_leaves_nothing_over_after_resuming(run, method, name):
    before = contents(run)
    arguments = ["train", *QUICK, "wandb.mode=disabled", "hydra.run.dir=."]
    killed = subprocess.run(
        [sys.executable, "-c", KILLED.format(method=method, name=name), *arguments], cwd=run
    )
    assert killed.returncode == -signal.SIGKILL
    assert not (run / "metrics.json").exists() or contents(run) == before
    train(run, f"resume={run}")
    assert contents(run / "earlier" / "1") == before
    assert {name for name in contents(run) if not name.startswith(("earlier/1/", ".hydra/"))} == before.keys()
    assert sorted(file.name for file in (run / PRIVATE).iterdir() if file.name != "lock") == ["results.json"]
    assert not [*run.rglob("*.partial"), *run.glob("checkpoint")]


def test_a_run_inside_its_corpus_does_not_read_its_own_results(run, tmp_path):
    write_json_lines(tmp_path / "news.jsonl", [{"text": text} for text in sample_texts()])
    train(run, *QUICK, f"data.path={tmp_path}")
    assert [line["text"] for line in json_lines(run / "documents.jsonl")] == list(sample_texts())
    assert (run / "earlier" / "1" / "documents.jsonl").exists()
    assert [document.text for document in read_corpus(tmp_path)] == list(sample_texts())


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert _prepared(["hydra.run.dir=~/run", "data.path='~/a b.csv'"], "train") == [
        f"hydra.run.dir='{tmp_path}/run'",
        f"data.path='{tmp_path}/a b.csv'",
    ]


def test_an_offline_run_writes_nowhere_but_in_its_folder(tmp_path):
    (home := tmp_path / "home").mkdir()
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("WANDB_", "XDG_"))}
    command(
        "train",
        *QUICK,
        "wandb.mode=offline",
        "hydra.run.dir=~/run",
        cwd=home,
        env=environment | {"HOME": str(home)},
    )
    assert [file for file in home.rglob("*") if file.is_file() and home / "run" not in file.parents] == []
    assert json.loads((home / "run" / "metrics.json").read_text())["sizes"]["frames"] == 2
    assert list((home / "run" / "wandb").glob("offline-run-*"))


def test_two_jobs_cannot_share_a_folder(tmp_path):
    with RunFolder.claimed(tmp_path, []), pytest.raises(ProFinderError, match="Another job is writing"):
        train(tmp_path, *QUICK)
