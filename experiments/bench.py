"""The engine's benchmark, on MUC-4's saved clause tensors. Writes outputs/bench.json.

    python -m experiments.bench [--device cuda] [--engine-only]

Each system runs in a process of its own, one after another, so that no library's threads or
memory count against another's. Times are medians, after a warm-up.
"""

import argparse
import json
import multiprocessing
import os
import platform
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import torch

from experiments import chains, tensors
from profinder.learning.em import batch_em
from profinder.learning.trainer import Trainer
from profinder.learning.training_set import TrainingSet
from profinder.model.backends import get_backend
from profinder.model.chain.self_check import random_potentials
from profinder.model.device import reproducible
from profinder.model.inference import expect
from profinder.settings.engine import LearningSettings, ModelSettings
from profinder.store.files import write_json

STATES, HEADLINE = (16, 48, 128), 48
EVENTS = 8  # In each frame.
PEERS = ("dynamax", "pomegranate", "hmmlearn", "torch_struct")


def timed(work: Callable[[], Any], device: str = "cpu", seconds: float = 2.0) -> tuple[float, Any]:
    """The median milliseconds of as many runs as fit in `seconds`, and the last result."""
    wait = torch.cuda.synchronize if device == "cuda" else lambda: None
    times: list[float] = []
    while len(times) < 2 or sum(times[1:]) < seconds:
        wait()
        started = time.perf_counter()
        result = work()
        wait()
        times.append(time.perf_counter() - started)
    return 1000 * statistics.median(times[1:]), result


def peak_mb(device: str = "cpu", who: int = resource.RUSAGE_SELF) -> float:
    if device == "cuda":
        return torch.cuda.max_memory_allocated() / 2**20
    return resource.getrusage(who).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def difference(found: Any, wanted: Any) -> float:
    """The largest error, relative for counts over 1 and absolute below."""
    found, wanted = (
        np.asarray(x.cpu() if torch.is_tensor(x) else x, dtype=np.float64) for x in (found, wanted)
    )
    return float(np.max(np.abs(found - wanted) / np.maximum(np.abs(wanted), 1)))


def chain(system: str, device: str) -> dict[int, dict[str, float]]:
    lengths, results, checks = tensors.load()[0].lengths, {}, {}
    for k in STATES:
        chosen = lengths[lengths > 1][:: chains.stride(system, k)]  # pomegranate fails on a single step.
        potentials = random_potentials(chosen, (EVENTS,) * (k // EVENTS))
        moved = chains.mapped(potentials, lambda tensor: tensor.to(device))
        milliseconds, counts = timed(chains.PREPARE[system](moved), device)
        checks[k] = potentials, counts() if callable(counts) else counts
        results[k] = {
            "ms": milliseconds * int(lengths.sum()) / int(chosen.sum()),
            "documents": len(chosen),
            "peak_mb": peak_mb(device),
        }
        if system in ("fused", "autograd", "triton"):
            best_path = get_backend(system, torch.device(device)).best_path
            results[k]["viterbi_ms"] = timed(lambda: best_path(moved), device, 0.5)[0]  # noqa: B023
    for k, (potentials, counts) in checks.items():  # Last, so that the check's memory isn't counted.
        exact = chains.ours("autograd", chains.mapped(potentials, torch.Tensor.double))()
        if system in PEERS[:3]:
            frame = potentials.transition.frame.numpy()
            counts = counts._replace(transitions=counts.transitions[frame[:, None] == frame])
        results[k]["error"] = max(map(difference, counts, exact))
        if results[k]["error"] > 5e-3:
            raise SystemExit(f"{system} disagrees with the exact counts at K = {k}: {results[k]['error']}")
    return results


def em_iteration(backends: list[str], device: str) -> dict[str, Any]:
    """An E-step and an M-step of the default model, trained."""
    batch, emissions = tensors.load()
    batch = batch.to(device)
    model = (
        Trainer(emissions, ModelSettings(), LearningSettings(), 0, torch.device(device)).fit([batch]).model
    )
    exact = expect(model.to(device, torch.float64), batch, "autograd").counts.tensors()
    results: dict[str, Any] = {
        "states": model.layout.n_content_events,
        "slots": model.layout.n_slots,
        "ms": {},
        "error": {},
    }
    data = TrainingSet([batch])
    with reproducible():
        for backend in backends:
            results["ms"][backend] = timed(lambda: next(batch_em(model, data, backend)), device, 4.0)[0]  # noqa: B023
            counts = expect(model, batch, backend).counts.tensors()
            results["error"][backend] = max(difference(counts[name], exact[name]) for name in exact)
    return results


def floors(device: str) -> dict[int, float]:
    """6 N K^2 operations, at the rate of a large float32 matrix product."""
    square = torch.randn(2048, 2048, device=device)
    per_operation = timed(lambda: square @ square, device, 1.0)[0] / (2 * 2048**3)
    return {k: 6 * tensors.load()[0].n_clauses * k * k * per_operation for k in STATES}


def whole_run() -> dict[str, float]:
    """Seconds by stage of `+experiment=muc4`, with the parse cached."""
    with tempfile.TemporaryDirectory() as folder:
        command = [
            sys.executable,
            "-m",
            "profinder.train",
            "+experiment=muc4",
            "device=cpu",
            f"hydra.run.dir={folder}",
        ]
        for _ in range(2):  # The first fills the caches.
            started = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True)
        stages = json.loads(Path(folder, "metrics.json").read_text())["seconds"]
    return stages | {"total": time.perf_counter() - started, "peak_mb": peak_mb(who=resource.RUSAGE_CHILDREN)}


def apart(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call the function in a new process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--engine-only", action="store_true", help="leave out the peers and the whole run")
    options = parser.parse_args()
    device, tensors_here = options.device, tensors.load()[0]
    backends = ["fused", "autograd"] if device == "cpu" else ["triton", "autograd"]
    peers = [] if options.engine_only or device == "cuda" else list(PEERS)
    if missing := [peer for peer in peers if not find_spec(peer)]:
        sys.exit(f'{", ".join(missing)} not installed. Run: pip install ".[bench]"')

    floor, by_system = apart(floors, device), {}
    for system in [*backends, "dense", *peers] if device == "cpu" else backends:
        by_system[system] = apart(chain, system, device)
        for k, result in by_system[system].items():
            result["times_floor"] = result["ms"] / floor[k]
            print(
                f"{system:<13} K={k:<4}",
                "  ".join(f"{name} {value:.4g}" for name, value in result.items()),
                flush=True,
            )
    iteration = apart(em_iteration, backends, device)
    report = {
        "machine": torch.cuda.get_device_name()
        if device == "cuda"
        else f"{platform.machine()}, {os.cpu_count()} cores",
        "torch": torch.__version__,
        "clauses": tensors_here.n_clauses,
        "chain_ms": {system: results[HEADLINE]["ms"] for system, results in by_system.items()},
        "em_iteration_ms": iteration.pop("ms"),
        "em_iteration": iteration,
        "floor_ms": floor,
        "whole_run_s": apart(whole_run) if peers else None,
    }
    print(json.dumps(report, indent=1))
    write_json(
        Path("outputs", "bench.json" if device == "cpu" else "bench-cuda.json"), report | {"chain": by_system}
    )


if __name__ == "__main__":
    main()
