"""MUC-4's training set as saved clause tensors, for machines that have no spaCy or Hydra.

python -m experiments.tensors        writes outputs/muc4-tensors/
"""

import json
from pathlib import Path

import torch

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
    return ClauseBatch.from_bytes((FOLDER / "clauses.safetensors").read_bytes()), tuple(
        map(Emission.from_description, emissions)
    )


def export() -> None:
    from profinder import pipeline
    from profinder.benchmarks.datasets import muc4
    from profinder.settings.model import Settings
    from profinder.store.datasets import locate
    from profinder.text.parsing import Parser
    from profinder.training import Training

    documents, settings = muc4.read_documents(locate(muc4.SOURCE), "train"), Settings()
    parsed = pipeline.parse(documents, Parser(settings.clauses))
    featuriser, _, [batch] = Training(settings, 0, torch.device("cpu")).features(parsed)
    write_bytes(FOLDER / "clauses.safetensors", batch.to_bytes())
    emissions = featuriser.emissions(settings.emissions)
    write_json(FOLDER / "emissions.json", [emission.describe() for emission in emissions])


if __name__ == "__main__":
    export()
