"""Two real processes on loopback."""

import json
import os
import socket
import subprocess
import sys
import time

import pytest
import torch

from profinder.extraction.trained import Trained

from samples import command, json_lines, train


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


def assert_same_model(first, second):
    """EM magnifies rounding in a few rare words' entries, so tables are compared by their mean difference."""
    first, second = (Trained.load(folder / "model") for folder in (first, second))
    assert first.model.layout == second.model.layout
    curves = [[step.log_likelihood for step in trained.history] for trained in (first, second)]
    assert curves[0] == pytest.approx(curves[1], rel=2e-5)
    differences = first.model.tables.map(torch.sub, second.model.tables).tensors()
    assert max(float(difference.abs().nanmean()) for difference in differences.values()) < 2e-3


def test_two_ranks_give_the_one_process_model(tmp_path):
    one_thread = os.environ | {"OMP_NUM_THREADS": "1"}
    command("train", "device=cpu", "wandb.mode=disabled", "hydra.run.dir=alone", cwd=tmp_path, env=one_thread)
    alone = json.loads((tmp_path / "alone" / "metrics.json").read_text())
    (tmp_path / "cwd").mkdir()
    environment = one_thread | {"PROFINDER_CACHE": str(tmp_path / "cold")}
    result = command("train", "device=cpu", cwd=tmp_path / "cwd", launcher=torchrun(), env=environment)
    [run] = (tmp_path / "cwd").glob("*/*/*")
    assert [path.name for path in (tmp_path / "cwd").iterdir()] == ["outputs"]
    assert len(list(run.glob("wandb/offline-run-*"))) == result.stdout.count("report.html") == 1
    assert_same_model(run, tmp_path / "alone")
    assert json.loads((run / "metrics.json").read_text())["log_likelihood"] == pytest.approx(
        alone["log_likelihood"], rel=1e-5
    )
    assert len(json_lines(run / "extractions.jsonl")) == alone["sizes"]["extractions"]


def test_a_dead_rank_ends_the_job_and_the_run_resumes(tmp_path):
    """The ranks are started bare, with no torchrun to notice the death for them."""
    overrides = ["device=cpu", "learning.split_iterations=60", "wandb.mode=disabled"]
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
