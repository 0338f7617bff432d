"""What can be shown about the GPU path without a GPU."""

import os
import re
import subprocess
import sys
from itertools import islice

import pytest
import torch
from torch.testing import assert_close
from torch.utils._python_dispatch import TorchDispatchMode

from profinder.errors import ProFinderError, ProFinderWarning
from profinder.learning import em, ranks
from profinder.learning.training_set import TrainingSet
from profinder.model import backends, inference, scores
from profinder.model.chain import autograd, self_check

from toys import random_batch, random_model

COMPILE = """
import subprocess, sys, triton
from pathlib import Path
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource
from profinder.model.chain import triton_kernels as kernels, triton_scan as scan
from profinder.settings.engine import ModelSettings

TYPES = {"offsets": "*i64", "log_z": "*fp64", "negligible": "fp32"}
TYPES |= dict.fromkeys(["places", "path", "flags"], "*i32") | dict.fromkeys(["states", "frames", "widest"], "i32")
dump, cubin = Path(triton.__file__).parent / "backends/nvidia/bin/cuobjdump", Path(sys.argv[1], "kernel.cubin")
constants = scan.launch_options(ModelSettings().max_events)
options = {name: constants.pop(name) for name in ("num_warps", "maxnreg")}
for card in (80, 90):
    for kernel in (kernels.forward, kernels.backward, kernels.viterbi):
        types = {name: "constexpr" if name in constants else TYPES.get(name, "*fp32") for name in kernel.arg_names}
        built = triton.compile(ASTSource(kernel, types, constants), GPUTarget("cuda", card, 32), options)
        assert f".target sm_{card}" in built.asm["ptx"]
        cubin.write_bytes(built.asm["cubin"])
        subprocess.run([dump, "--dump-resource-usage", cubin], check=True)
"""


@pytest.fixture
def triton_scan():
    pytest.importorskip("triton")
    from profinder.model.chain import triton_scan

    self_check.triton_agrees.cache_clear()
    yield triton_scan
    self_check.triton_agrees.cache_clear()


@pytest.fixture
def card():
    """Where the kernels run: a GPU, or Triton's interpreter."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def test_the_kernels_compile_for_a100_and_h100_at_the_default_size_without_spills(triton_scan, tmp_path):
    environment = os.environ | {"TRITON_INTERPRET": "0", "TRITON_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-c", COMPILE, tmp_path]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert re.findall(r"STACK:(\d+) SHARED:\d+ LOCAL:(\d+)", result.stdout) == [("0", "0")] * 6, result.stderr
    assert triton_scan.launch_options(1) == triton_scan.launch_options(256)


def test_the_kernels_pass_their_own_check(triton_scan, card):
    assert self_check.triton_agrees(card)


def failing(_):
    raise RuntimeError("Failed to find C compiler")


@pytest.mark.parametrize(
    ("name", "faulty", "cause"),
    [
        ("log_partition", failing, "C compiler"),
        ("log_partition", lambda p: autograd.log_partition(p._replace(content=p.content.detach() + 0 * p.content)), "differ"),
        ("best_path", lambda p: autograd.best_path(p._replace(background=p.background + 5)), "differ"),
    ],
)  # fmt: skip
def test_kernels_that_fail_or_differ_get_one_warning(triton_scan, card, monkeypatch, name, faulty, cause):
    for function in ("log_partition", "best_path", "predicted"):
        monkeypatch.setattr(
            triton_scan, function, faulty if function == name else getattr(autograd, function)
        )
    with pytest.warns(ProFinderWarning, match=cause) as caught:
        assert not self_check.triton_agrees(card) and not self_check.triton_agrees(card)
    assert len(caught) == 1


@pytest.mark.parametrize("agrees", [True, False])
def test_auto_follows_that_check_on_cuda(triton_scan, monkeypatch, agrees):
    monkeypatch.setattr(backends, "triton_agrees", lambda _: agrees)
    chosen, wanted = backends.get_backend("auto", torch.device("cuda")), triton_scan if agrees else autograd
    assert chosen[1:] == (wanted.log_partition, wanted.best_path, wanted.predicted)


class Counting(TorchDispatchMode):
    operations = 0

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        self.operations += 1
        return function(*args, **kwargs or {})


def test_a_long_document_costs_no_more_launches_than_a_short_one(triton_scan, card):
    model, counts = random_model().to(card), []
    for length in (3, 3, 12):  # The first fills caches.
        batch = random_batch([length], arity=(1, 1)).to(card)
        with Counting() as counter:
            inference.expect(model, batch, "triton")
            inference.decode(model, batch, "triton")
        counts.append(counter.operations)
    assert counts[2] <= counts[1] + 5  # An argument type that the short one lacks may cost a few.


@pytest.mark.parametrize("backend", ["autograd", "triton"])
def test_an_em_iteration_and_viterbi_read_nothing_back_to_the_host(triton_scan, monkeypatch, backend):
    """Tensors on the `meta` device have no values, so any attempt to read one raises an error."""
    monkeypatch.setenv("TRITON_INTERPRET", "1")
    monkeypatch.setattr(triton_scan, "_launch", lambda *_: None)
    real, model = random_batch([5, 2, 7]), random_model().to("meta")
    batch, (lengths, widths, order, document) = real.to("meta"), real.packing
    vars(batch)["packing"] = type(real.packing)(
        lengths.to("meta"), widths, order.to("meta"), document.to("meta")
    )
    vars(batch)["arguments_by_type"] = real.arguments_by_type[0].to("meta"), real.arguments_by_type[1]
    final = next(islice(em.batch_em(model, TrainingSet([batch]), backend), 1, None))
    found = [*final.model.tables.tensors().values(), *inference.decode(model, batch, backend)]
    assert {tensor.device.type for tensor in found} == {"meta"}


def with_room_for(clauses, monkeypatch):
    event_scores = scores.event_scores

    def limited(model, batch, slot_scores):
        if batch.n_clauses > clauses:
            raise torch.OutOfMemoryError("CUDA out of memory")
        return event_scores(model, batch, slot_scores)

    monkeypatch.setattr(scores, "event_scores", limited)


def test_a_batch_that_does_not_fit_is_halved(device, monkeypatch):
    model, batch = random_model().to(device), random_batch([5, 2, 0, 7, 3, 1, 6]).to(device)

    def results():
        likelihood, counts = TrainingSet([batch]).expect(model, "autograd")
        found = (work(model, batch, "autograd") for work in (inference.decode, inference.best_events))
        return likelihood, counts.tensors(), *found

    whole = results()
    with_room_for(7, monkeypatch)
    assert_close(results(), whole, rtol=1e-5, atol=1e-5)
    with_room_for(6, monkeypatch)
    with pytest.raises(ProFinderError, match=r"no room for one of the texts.*device=cpu"):
        results()


def test_more_ranks_than_cards_is_a_clear_error(monkeypatch):
    for name, value in {"WORLD_SIZE": "4", "LOCAL_WORLD_SIZE": "4", "LOCAL_RANK": "0"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    with pytest.raises(ProFinderError, match="--nproc-per-node=2"), ranks.process_group(torch.device("cuda")):
        pass
