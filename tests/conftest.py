"""Shared fixtures. Nothing here imports spaCy or Hydra, so the engine's tests run without them."""

import gc
import os
from pathlib import Path
from typing import NamedTuple

import pytest
import torch

gc.set_threshold(200_000)  # As the commands do, for speed.
os.environ.pop("WANDB_MODE", None)  # The commands read it as they are imported.
os.environ.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))  # Some tests move the home.
DEVICES = ["cpu", *(["cuda"] if torch.cuda.is_available() else [])]


class Engine(NamedTuple):
    backend: str
    device: str


ENGINES = [Engine("fused", "cpu"), *(Engine(b, d) for b in ("autograd", "torch_struct") for d in DEVICES)]
ENGINES.append(Engine("triton", DEVICES[-1]))
if "cuda" not in DEVICES:
    os.environ["TRITON_INTERPRET"] = "1"


@pytest.fixture(params=ENGINES, ids="-".join, scope="session")
def engine(request):
    if request.param.backend in ("torch_struct", "triton"):
        pytest.importorskip(request.param.backend)
    return request.param


@pytest.fixture(params=DEVICES)
def device(request):
    return request.param


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Keeps the tests out of the user's cache, and out of their W&B account."""
    home = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PROFINDER_CACHE", str(home))
        for name in [name for name in os.environ if name.startswith("WANDB_")]:
            patch.delenv(name)
        for name in ("WANDB_CACHE_DIR", "WANDB_CONFIG_DIR", "WANDB_DATA_DIR"):
            patch.setenv(name, str(home / "wandb"))
        if named := os.environ.get("PROFINDER_DATA"):
            patch.setenv("PROFINDER_DATA", str(Path(named).resolve()))
        yield


@pytest.fixture(scope="session")
def real_data(own_cache):
    """The folder of public data sets. Tests that need it are skipped without it."""
    named = os.environ.get("PROFINDER_DATA")
    if not named or not Path(named).is_dir():
        pytest.skip("PROFINDER_DATA is not set")
    return Path(named)


@pytest.fixture(scope="session")
def fitted(own_cache):
    """A model of the sample corpus. Tests that change it work on a copy."""
    from profinder import ProFinder, sample_texts

    return ProFinder(n_frames=5, seed=0, device="cpu").fit(sample_texts())


@pytest.fixture(scope="session")
def saved(fitted, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved") / "model"
    fitted.save(folder)
    return folder
