"""MUC-4's training set as saved clause tensors, for machines that have no spaCy or Hydra.

python -m experiments.tensors        writes outputs/muc4-tensors/
"""

import json
from contextlib import closing
from pathlib import Path

import torch

from profinder.model.batch import ClauseBatch
from profinder.model.emissions import Emission
from profinder.store.files import write_json

FOLDER = Path("outputs/muc4-tensors")


def load() -> tuple[ClauseBatch, tuple[Emission, ...]]:
    if not (FOLDER / "emissions.json").exists():
        raise SystemExit(
            f"{FOLDER} is missing. Run `make tensors` where spaCy is installed, and copy it here."
        )
    emissions = json.loads((FOLDER / "emissions.json").read_text())
    return ClauseBatch.load(FOLDER / "clauses.safetensors"), tuple(map(Emission.from_description, emissions))


def export() -> None:
    from profinder.benchmarks.datasets import muc4
    from profinder.store.datasets import locate
    from profinder.pipeline import Induction
    from profinder.settings import Settings

    documents, settings = muc4.read_documents(locate(muc4.SOURCE), "train"), Settings()
    with closing(Induction(documents, settings, device=torch.device("cpu"))) as induction:
        [batch] = induction.shards
        batch.save(FOLDER / "clauses.safetensors")
        emissions = induction.featuriser.emissions(settings.emissions)
    write_json(FOLDER / "emissions.json", [emission.describe() for emission in emissions])


if __name__ == "__main__":
    export()
