"""Train MUC-4 on CUDA from saved clause tensors, and compare the result with the CPU's.

python -m experiments.gpu_check [DEVICE]
"""

import sys
import time

import torch

from experiments import tensors
from profinder.errors import ProFinderError
from profinder.learning.trainer import Trainer
from profinder.model.chain.self_check import triton_agrees
from profinder.model.device import resolve_device
from profinder.model.inference import decode
from profinder.settings.engine import LearningSettings, ModelSettings


def train(device: torch.device, backend: str) -> tuple[float, torch.Tensor]:
    """The log-likelihood per clause, and each clause's frame."""
    batch, emissions = tensors.load()
    batch, started = batch.to(device), time.perf_counter()
    learned = Trainer(emissions, ModelSettings(backend=backend), LearningSettings(), 0, device).fit([batch])
    print(
        f"{device} {backend}: {learned.log_likelihood:.5f} a clause, in {time.perf_counter() - started:.1f} s"
    )
    return learned.log_likelihood, decode(learned.model, batch, backend).frame.cpu()


def main(name: str = "cuda") -> None:
    try:
        device = resolve_device(name)
    except ProFinderError as error:
        sys.exit(str(error))
    is_gpu = device.type == "cuda"
    print(torch.cuda.get_device_name(device) if is_gpu else "No GPU: comparing the CPU's two back ends")
    cpu_likelihood, cpu_frames = train(torch.device("cpu"), "fused")
    if is_gpu and not triton_agrees(device):
        sys.exit("The Triton kernels fail their own check on this card.")
    for backend in ["triton", "autograd"] if is_gpu else ["autograd"]:
        likelihood, frames = train(device, backend)
        agreement = float((frames == cpu_frames).float().mean())
        print(f"  {agreement:.2%} of clauses have the CPU's frame")
        if abs(likelihood / cpu_likelihood - 1) > 1e-3 or agreement < 0.98:
            sys.exit(f"{backend} on {device} differs from the CPU.")
        if is_gpu and train(device, backend)[0] != likelihood:
            sys.exit(f"{backend} on {device} gave two results for one seed.")


if __name__ == "__main__":
    main(*sys.argv[1:])
