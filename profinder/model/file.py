"""The model on disk: `model.json`, and one safetensors file named after its checksum.

The tensors are written first and `model.json` last, so a folder always holds one whole model, even
if saving over it is interrupted. Nothing names a device, and nothing is pickled.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from profinder.errors import ProFinderError
from profinder.model import class_prior  # noqa: F401  (It adds a kind of emission.)
from profinder.model.batch import with_prefix
from profinder.model.emissions import Emission
from profinder.model.frame_model import FrameModel
from profinder.model.layout import Layout
from profinder.model.priors import Prior
from profinder.model.tables import Tables
from profinder.store.files import is_marked, write_bytes, write_json
from profinder.store.ownership import TENSORS

FORMAT_VERSION = 4


class Stored(NamedTuple):
    """What a model or a checkpoint folder holds: JSON, and tensors by name."""

    header: dict[str, Any]
    tensors: dict[str, Tensor]


def model_parts(model: FrameModel) -> Stored:
    header = {
        "n_frames": model.layout.n_frames,
        "events": model.layout.events,
        "slots": model.layout.slots,
        "emissions": [emission.describe() for emission in model.emissions],
        "stickiness": model.stickiness,
        "structure_smoothing": model.structure_smoothing,
        "priors": model.priors,
    }
    return Stored(header, {f"tables.{name}": t for name, t in model.tables.tensors().items()})


def model_from_parts(header: Mapping[str, Any], tensors: Mapping[str, Tensor]) -> FrameModel:
    events, slots = (tuple(map(tuple, header[name])) for name in ("events", "slots"))
    return FrameModel(
        Layout(header["n_frames"], events, slots, torch.device("cpu")),
        tuple(map(Emission.from_description, header["emissions"])),
        Tables.from_tensors(with_prefix(tensors, "tables.")),
        header["stickiness"],
        header["structure_smoothing"],
        tuple(Prior(*prior) for prior in header["priors"]),
    )


def write_folder(folder: Path, stored: Stored, *, kind: str = "model") -> None:
    if (path := folder / f"{kind}.json").exists() and not is_marked(path, kind):
        raise ProFinderError(
            f"{path} is not a ProFinder {kind}, and would be replaced. Choose another folder."
        )
    content = to_bytes(stored.tensors)
    name = _tensor_file(content)
    write_bytes(folder / name, content)
    header = {
        "format": f"profinder-{kind}",
        "format_version": FORMAT_VERSION,
        "tensors": name,
        **stored.header,
    }
    write_json(path, {**header, "checksum": _checksum(header)})
    for stale in folder.glob(TENSORS):
        if stale.name != name:
            stale.unlink()


def read_folder(folder: Path, *, kind: str = "model") -> Stored:
    if not (folder / f"{kind}.json").is_file():
        hint = f" Did you mean {folder / kind}?" if (folder / kind / f"{kind}.json").is_file() else ""
        raise ProFinderError(f"{folder} is not a ProFinder {kind}: it has no {kind}.json.{hint}")
    with damage_reported(folder, kind):
        header = json.loads((folder / f"{kind}.json").read_bytes())
        if header["format_version"] > FORMAT_VERSION:
            raise ProFinderError(
                f"{folder} has format version {header['format_version']}, and this ProFinder reads up to"
                f" {FORMAT_VERSION}. Upgrade ProFinder to open it."
            )
        content = (folder / Path(header["tensors"]).name).read_bytes()
        if header.pop("checksum") != _checksum(header) or header["tensors"] != _tensor_file(content):
            raise ValueError("its checksum is wrong")
        return Stored(header, load(content))


@contextmanager
def damage_reported(folder: Path, kind: str = "model") -> Iterator[None]:
    try:
        yield
    except ProFinderError:
        raise
    except (ValueError, KeyError, TypeError, FileNotFoundError, SafetensorError) as error:
        raise ProFinderError(
            f"The {kind} in {folder} is damaged ({error}). Restore it, or train again."
        ) from error


def to_bytes(tensors: Mapping[str, Tensor]) -> bytes:
    """The tensors in the safetensors format, which refuses any that share memory."""
    plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    users = Counter(tensor.untyped_storage().data_ptr() for tensor in plain.values())
    return save({n: t.clone() if users[t.untyped_storage().data_ptr()] > 1 else t for n, t in plain.items()})


def _tensor_file(content: bytes) -> str:
    return f"tensors-{hashlib.sha256(content).hexdigest()[:16]}.safetensors"


def _checksum(header: Mapping[str, Any]) -> str:
    """A hash of the header's content, as Git may change its bytes. Users may edit the names."""
    fixed = {key: value for key, value in header.items() if key != "names"}
    return hashlib.sha256(json.dumps(fixed, sort_keys=True).encode()).hexdigest()[:16]
