"""The commands as users run them, each in a process of its own."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pandas as pd
import polars as pl
import pytest

from profinder import ProFinder, ProFinderWarning
from profinder.readers.files import SAMPLE
from profinder.writers import workbook
from profinder.writers.excel import warn_about_csv

from samples import ROOT, TEXTS, command, job, json_lines, train, wandb_records


def test_help_shows_examples(tmp_path):
    assert "profinder train data.path=" in command("--help", cwd=tmp_path).stdout
    assert "stickiness" in command("train", "--help", cwd=tmp_path).stdout
    assert not list(tmp_path.iterdir())


def test_rename_then_extract(saved, tmp_path):
    shutil.copytree(saved, tmp_path / "model")
    frame = ProFinder.load(saved).transform(TEXTS).frame[0]
    (tmp_path / "new (May), final.txt").write_text(TEXTS[0])
    command("rename", "model", f"{frame}=House fire", cwd=tmp_path)
    result = command(
        "extract", "model=model", "data.path=new (May), final.txt", "hydra.run.dir=out", cwd=tmp_path
    )
    assert json_lines(tmp_path / "out" / "extractions.jsonl")[0]["frame_name"] == "House fire"
    for name in ("report.html", "frames.json", "templates.csv"):
        assert "House fire" in (tmp_path / "out" / name).read_text()
    assert "\x1b" not in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "data.path=colours.txt"], "No clauses were found"),
        (["train", "wandb.mode=online"], "wandb login"),
        (["train", "resume=.", "seed=1"], "Leave out seed"),
        (["extract", "model=.", "data.path=colours.txt"], "damaged"),
    ],
)
def test_a_failure_is_one_line(tmp_path, arguments, message):
    (tmp_path / "colours.txt").write_text("Blue. Green.")
    (tmp_path / "model.json").write_text("{")
    result = command(
        *arguments, cwd=tmp_path, check=False, env=os.environ | {"HOME": str(tmp_path), "NETRC": "none"}
    )
    [line] = [
        line for line in result.stderr.splitlines() if not line.startswith(("No data.path", "Read", "  "))
    ]
    assert (result.returncode, line[:7]) == (1, "Error: ")
    assert message in line


def test_a_run_that_is_interrupted_and_then_killed_resumes_to_the_unbroken_runs_model(tmp_path):
    settings = ["learning.cycles=2", "learning.split_iterations=10", "device=cpu"]
    checkpoint = tmp_path / "run" / "checkpoint" / "checkpoint.json"

    def stopped(stop, *arguments):
        """Stops the run at its next checkpoint, and returns what it printed."""
        before = checkpoint.exists() and checkpoint.read_bytes()
        with subprocess.Popen(
            [sys.executable, "-m", "profinder.train", *arguments], cwd=tmp_path, stderr=subprocess.PIPE, text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        ) as process:  # fmt: skip
            while process.poll() is None and (checkpoint.exists() and checkpoint.read_bytes()) == before:
                time.sleep(0.01)
            process.send_signal(stop)
            printed = process.stderr.read()
        assert checkpoint.read_bytes() != before and not (tmp_path / "run" / "model").exists()
        return printed

    assert "resume=" in stopped(signal.SIGINT, *settings, "wandb.mode=disabled", "hydra.run.dir=run")
    assert "resume=" not in stopped(signal.SIGKILL, "resume=run")
    command("train", "resume=.", cwd=tmp_path / "run")
    train(tmp_path / "unbroken", *settings)
    resumed, unbroken = (
        json.loads((tmp_path / run / "model/model.json").read_text()) for run in ("run", "unbroken")
    )
    assert resumed == unbroken
    assert not checkpoint.parent.exists()


@pytest.mark.parametrize(
    "launcher", [[], ["hydra/launcher=joblib", "hydra.launcher.n_jobs=2"]], ids=["basic", "joblib"]
)
def test_a_sweep_outlives_a_failure_and_gives_a_wandb_run_a_job_in_one_group(tmp_path, launcher):
    """Parallel jobs start with no cache, so that they race to fill it."""
    environment = os.environ | ({"PROFINDER_CACHE": str(tmp_path / "cold")} if launcher else {})
    (tmp_path / "Reports, final.jsonl").write_bytes(b"".join(SAMPLE.read_bytes().splitlines(True)[:40]))
    arguments = (
        "seed=0,-1,2",
        "data.path=Reports, final.jsonl",
        "hydra.sweep.dir=Läufe (2024)",
        "wandb.mode=offline",
        "encoder=none",
    )
    result = command("train", "-m", *arguments, *launcher, cwd=tmp_path, env=environment, check=False)
    assert result.returncode == 1 and result.stderr.endswith("1 of the 3 jobs failed.\n")
    table = [line.split(" | ") for line in result.stdout.splitlines() if line.startswith("| ")][2:]
    assert [row[0] for row in table] == ["| 0", "| 1", "| 2"] and table[1][2].startswith(
        "failed: seed must be"
    )
    runs = []
    for seed in (0, 2):
        folder = tmp_path / "Läufe (2024)" / str(seed)
        assert (
            table[seed][2] == f"{json.loads((folder / 'metrics.json').read_text())['log_likelihood']:.4f} |"
        )
        records = list(wandb_records(folder))
        run = next(record.run for record in records if record.HasField("run"))
        config = {item.key: json.loads(item.value_json) for item in run.config.update}
        assert (config["seed"], config["model"]["background"]) == (seed, True)
        logged = {item.key or item.nested_key[0] for record in records for item in record.history.item}
        assert {
            "em/log_likelihood",
            "size/slots",
            "final/log_likelihood",
            "final/frames",
            "seconds/learn",
        } <= logged
        assert "model" in {record.artifact.type for record in records}
        assert any(record.HasField("exit") for record in records)
        runs.append(run)
    assert runs[0].run_id != runs[1].run_id
    assert runs[0].run_group == runs[1].run_group == "Läufe (2024)"


def test_a_job_returns_its_score_for_a_sweeper(tmp_path):
    score = job("train", tmp_path, "wandb.mode=disabled")
    assert score == json.loads((tmp_path / "metrics.json").read_text())["log_likelihood"]


def test_the_wheel_trains_from_another_folder(tmp_path):
    ignored = shutil.ignore_patterns(".*", "outputs", "multirun", "build", "*.egg-info", "__pycache__")
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=ignored)
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, source], check=True)
    subprocess.run(
        [*pip, "install", "--no-deps", "--target", tmp_path / "site", *tmp_path.glob("*.whl")], check=True
    )

    def files(folder):
        return {p.relative_to(folder) for p in folder.rglob("*.*") if "__pycache__" not in p.parts}

    installed = files(tmp_path / "site" / "profinder")
    assert installed == files(source / "profinder") | {"conf" / path for path in files(source / "conf")}
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    command(
        "train",
        "hydra.run.dir=run",
        "wandb.mode=disabled",
        "model.backend=autograd",
        cwd=tmp_path,
        env=environment,
    )
    assert str(tmp_path / "site") in (tmp_path / "run" / ".hydra" / "hydra.yaml").read_text()
    assert (tmp_path / "run" / "report.html").exists()


def test_help_can_be_looked_up_as_a_verb(tmp_path):
    result = command("verb", ROOT / "tests/released/classes_format_1.json", "help", cwd=tmp_path)
    assert result.stdout.startswith("V1") and "help, ransom" in result.stdout


def test_duplicates_are_marked_and_ids_reach_excel_unchanged(saved, tmp_path, monkeypatch):
    texts = [*TEXTS, TEXTS[0].upper()]
    pd.DataFrame({"id": ["00123", "b", "c", "d"], "text": texts, "n": range(4)}).to_csv(
        tmp_path / "in.csv", index=False
    )
    arguments = f"model={saved}", f"data.path={tmp_path / 'in.csv'}"
    with pytest.warns(ProFinderWarning, match="1 of the ids would be changed.*output.excel=true"):
        job("extract", tmp_path / "plain", *arguments)
    monkeypatch.setattr(workbook, "MOST_ROWS", 10)
    job("extract", tmp_path / "run", *arguments, "output.excel=true")
    rows = pd.read_csv(tmp_path / "run" / "extractions.csv", dtype=str)
    assert dict(zip(rows.doc_id, rows.duplicate_of.fillna(""), strict=True)) == {
        "00123": "",
        "b": "",
        "c": "",
        "d": "00123",
    }
    sheets = pd.read_excel(
        tmp_path / "run" / "extractions.xlsx", sheet_name=None, dtype=str, engine="openpyxl"
    )
    assert len(sheets) == -(-len(rows) // 10) > 1
    columns = ["doc_id", "slot", "argument_text", "argument_start", "n", "duplicate_of"]
    pd.testing.assert_frame_equal(pd.concat(sheets.values(), ignore_index=True)[columns], rows[columns])


def test_more_rows_than_excel_shows_get_a_warning():
    with pytest.warns(ProFinderWarning, match="1,048,576 rows.*output.excel=true"):
        warn_about_csv(pl.Series(["1", "a"]), 1_048_576)
