"""MUC-4's training set as saved clause tensors, for machines that have no spaCy or Hydra.

python -m experiments.tensors        writes outputs/muc4-tensors/
"""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file, save

from profinder.model.batch import ClauseBatch
from profinder.model.emissions import Emission
from profinder.store.files import write_bytes, write_json

FOLDER = Path("outputs/muc4-tensors")


def load() -> tuple[ClauseBatch, tuple[Emission, ...]]:
    if not (FOLDER / "emissions.json").exists():
        raise SystemExit(
            f"{FOLDER} is missing. Run `make tensors` where spaCy is installed, and copy it here."
        )
    emissions = json.loads((FOLDER / "emissions.json").read_text())
    saved = load_file(FOLDER / "clauses.safetensors")
    tensors = {name: t.float() if t.is_floating_point() else t.long() for name, t in saved.items()}
    return ClauseBatch.from_tensors(tensors), tuple(map(Emission.from_description, emissions))


def narrowed(tensor: torch.Tensor) -> torch.Tensor:
    """A third of the size, to carry to another machine."""
    if tensor.is_floating_point():
        return tensor.half().contiguous()
    return tensor.to(torch.int16 if tensor.max() < 2**15 else torch.int32).contiguous()


def export() -> None:
    from experiments.benchmarks.datasets import muc4
    from profinder import pipeline
    from profinder.settings.model import Settings
    from profinder.store.datasets import locate
    from profinder.text.parsing import Parser
    from profinder.training import TrainOptions

    documents, settings = muc4.read_documents(locate(muc4.SOURCE), "train"), Settings()
    parsed = pipeline.parse(documents, Parser(settings.clauses))
    features = pipeline.featurise(parsed, TrainOptions(settings, 0, torch.device("cpu")))
    tensors = ClauseBatch.joined(list(features.shards)).tensors()
    write_bytes(FOLDER / "clauses.safetensors", save({name: narrowed(t) for name, t in tensors.items()}))
    emissions = features.featuriser.emissions(settings.emissions)
    write_json(FOLDER / "emissions.json", [emission.describe() for emission in emissions])


if __name__ == "__main__":
    export()
