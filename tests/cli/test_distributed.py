"""Two real processes on loopback."""

import json
import os
import socket
import subprocess
import sys
import time

import pytest

from profinder import sample_texts
from profinder.store.ownership import results_in

from samples import FOOTER, command, report_data, train


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return str(listener.getsockname()[1])


def torchrun():
    return [
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
        f"--master-port={free_port()}",
    ]


@pytest.fixture(autouse=True)
def on_loopback(monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo0" if sys.platform == "darwin" else "lo")


def test_two_ranks_write_the_tables_of_one(tmp_path):
    """The ranks run first, so that they share the parsing too."""
    one_thread = os.environ | {"OMP_NUM_THREADS": "1"}
    texts = [text + f" {FOOTER}" * (at % 3 == 0) for at, text in enumerate(sample_texts())]
    copied = [*texts, *texts[:60]]  # The last partition is all copies.
    (tmp_path / "copied.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in copied))
    overrides = [
        "device=cpu",
        "data.partition_size=20000",
        f"data.path={tmp_path / 'copied.jsonl'}",
        "output.excel=true",
    ]
    (tmp_path / "cwd").mkdir()
    result = command(
        "train", *overrides, "wandb.mode=offline", cwd=tmp_path / "cwd", launcher=torchrun(), env=one_thread
    )
    [run] = (tmp_path / "cwd").glob("*/*/*")
    command("train", *overrides, "wandb.mode=disabled", "hydra.run.dir=alone", cwd=tmp_path, env=one_thread)
    assert [path.name for path in (tmp_path / "cwd").iterdir()] == ["outputs"]
    assert len(list(run.glob("wandb/offline-run-*"))) == result.stdout.count("report.html") == 1

    alone, shared = (contents(folder) for folder in (tmp_path / "alone", run))
    assert sum(name.startswith("tables/events.parquet/") for name in alone) > 2
    assert alone.keys() == shared.keys()
    assert [name for name in alone if alone[name] != shared[name]] == ["report.html"]
    pages = [report_data(folder / "report.html") for folder in (tmp_path / "alone", run)]
    assert pages[0]["review"].pop("command") != pages[1]["review"].pop("command")  # It names the folder.
    assert pages[0] == pages[1]


def contents(run):
    """The model's tensors too. Its log-likelihoods, in the two JSON files, differ in their last digits."""
    names = (
        name
        for name in results_in(run)
        if not name.startswith(("metrics.json", "model/model.json", ".hydra"))
    )
    return {name: (run / name).read_bytes() for name in names}


def test_a_dead_rank_ends_the_job_and_the_run_resumes(tmp_path):
    """The ranks are started bare, with no torchrun to notice the death for them."""
    overrides = ["device=cpu", "learning.grow_iterations=20", "wandb.mode=disabled"]
    shared = os.environ | {
        "WORLD_SIZE": "2",
        "MASTER_ADDR": "127.0.0.1",
        "MASTER_PORT": free_port(),
        "OMP_NUM_THREADS": "1",
    }
    arguments = [sys.executable, "-m", "profinder.train", *overrides, "hydra.run.dir=run"]
    leader, other = (
        subprocess.Popen(
            arguments, cwd=tmp_path, env=shared | {"RANK": rank}, stderr=subprocess.PIPE, text=True
        )
        for rank in "01"
    )
    try:
        while leader.poll() is None and not (tmp_path / "run" / "checkpoint" / "checkpoint.json").exists():
            time.sleep(0.01)
        other.kill()
        message = leader.communicate(timeout=120)[1]
    finally:
        for process in (leader, other):
            process.kill()
            process.communicate()
    assert leader.returncode == 1
    assert "Lost contact with another rank" in message
    assert "Traceback" not in message

    command("train", "resume=run", cwd=tmp_path, launcher=torchrun())
    unbroken = train(tmp_path / "alone", *overrides)
    resumed = json.loads((tmp_path / "run" / "metrics.json").read_text())
    assert resumed["log_likelihood"] == pytest.approx(unbroken["log_likelihood"], rel=1e-4)
