import json
import subprocess
import sys
from dataclasses import dataclass, replace

import pytest
import torch
from torch.testing import assert_close

from profinder.errors import ProFinderError
from profinder.model.device import resolve_device
from profinder.model.emissions import ARGUMENT_HEAD, Categorical, Direction, WordDirection
from profinder.model.file import Stored, model_from_parts, model_parts, read_folder, write_folder
from profinder.model.inference import decode, expect, posterior
from profinder.model.scores import transition

from toys import categoricals, random_batch, random_model


def test_every_distribution_sums_to_one():
    model = random_model()
    tables = model.tables.map(torch.exp)
    for table in (
        tables.switch,
        tables.frame_init,
        tables.frame_tran,
        tables.event_tran,
        tables.slot,
        transition(model).dense(),
    ):
        assert_close(table.sum(-1), torch.ones(table.shape[:-1]))
    assert_close(torch.zeros(3).index_add(0, model.layout.event_frame, tables.event_init), torch.ones(3))


def test_bags_and_vectors_get_their_sufficient_statistics(engine):
    extra = (
        Categorical("bag", "slot", 5, 0.1, weight=0.5),
        Direction("context", "slot", 3, 4.0),
        Direction("event_context", "event", 3, 4.0),
        WordDirection("word", "slot", 3, 4.0, ARGUMENT_HEAD),
    )
    model, batch = random_model(emissions=categoricals() + extra), random_batch([6, 4], arity=(1, 2))
    generator = torch.Generator().manual_seed(0)
    context, event_context, words = (
        torch.randn(n, 3, generator=generator) for n in (batch.n_arguments, 10, 5)
    )
    bag = torch.randint(-1, 5, (batch.n_arguments, 3), generator=generator)
    batch = replace(
        batch,
        clause_features={**batch.clause_features, "event_context": event_context},
        argument_features={**batch.argument_features, "bag": bag, "context": context},
        lexicon={"word": words},
    )
    marginals = posterior(model, batch, "autograd")
    wanted = {
        "bag": torch.stack([(bag == value).sum(1) for value in range(5)]).float() @ marginals.slot,
        "context": context.T @ marginals.slot,
        "event_context": event_context.T @ marginals.event,
        "word": words[batch.argument_features[ARGUMENT_HEAD]].T @ marginals.slot,
    }
    counts = expect(model.to(engine.device), batch.to(engine.device), engine.backend).counts.emissions
    assert_close({name: counts[name].cpu() for name in wanted}, wanted, rtol=1e-4, atol=1e-4)


def test_a_new_emission_is_saved_with_no_other_edit(tmp_path, device):
    @dataclass(frozen=True)
    class Flattened(Categorical):
        power: float = 0.5

        def estimate(self, counts):
            return super().estimate(counts**self.power)

    model = random_model(emissions=(*categoricals(), Flattened("extra", "slot", 4, 0.1, power=0.25))).to(
        device
    )
    write_folder(tmp_path, model_parts(model))
    loaded = model_from_parts(*read_folder(tmp_path))
    assert loaded.emissions == model.emissions
    assert_close(loaded.tables.tensors(), model.to("cpu").tables.tensors(), rtol=0, atol=0)
    assert all(
        b"cuda" not in file.read_bytes() and b"cpu" not in file.read_bytes() for file in tmp_path.iterdir()
    )


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("model.json", lambda b: b[:50], "damaged"),
        ("model.json", lambda b: b"[]", "damaged"),
        ("model.json", lambda b: b.replace(b'"n_frames": 2', b'"n_frames": 3'), "damaged"),
        (
            "model.json",
            lambda b: b.replace(b'"format_version": ', b'"format_version": 9'),
            "Upgrade ProFinder",
        ),
        ("*.safetensors", lambda b: b[:-8], "damaged"),
        ("*.safetensors", lambda b: b[:-1] + bytes([b[-1] ^ 1]), "damaged"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(tmp_path, file, change, message):
    write_folder(tmp_path, model_parts(random_model()))
    path = next(tmp_path.glob(file))
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(ProFinderError, match=message):
        read_folder(tmp_path)


def test_an_interrupted_save_leaves_the_old_model(tmp_path):
    old = model_parts(random_model(0))
    write_folder(tmp_path, old)
    with pytest.raises(TypeError):
        write_folder(tmp_path, Stored({"unwritable": object()}, model_parts(random_model(1)).tensors))
    assert_close(read_folder(tmp_path).tensors, old.tensors)
    write_folder(tmp_path, model_parts(random_model(2)))
    assert {p.name for p in tmp_path.iterdir()} == {
        "model.json",
        json.loads((tmp_path / "model.json").read_text())["tensors"],
    }


def test_a_split_batch_decodes_like_the_whole():
    model, batch = random_model(), random_batch([3, 0, 9, 1, 4, 0])
    parts = batch.split(5)
    assert len(parts) > 1
    assert_close(
        torch.cat([decode(model, part).frame_mass for part in parts]), decode(model, batch).frame_mass
    )


def test_a_missing_gpu_is_a_clear_error():
    with pytest.raises(ProFinderError, match="no such GPU"):
        resolve_device("cuda:99")


@pytest.mark.skipif(torch.cuda.is_available(), reason="It needs a card that fails")
def test_a_card_with_no_kernels_is_passed_over(monkeypatch):
    def ones(*size, device):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nMore.")

    for name, stand_in in {
        "cuda.is_available": lambda: True,
        "cuda.device_count": lambda: 1,
        "ones": ones,
    }.items():
        monkeypatch.setattr(f"torch.{name}", stand_in)
    with pytest.warns(UserWarning, match="GPU 0 doesn't work.* no kernel image"):
        assert resolve_device("auto") == torch.device("cpu")
    with pytest.raises(ProFinderError, match="no kernel image"):
        resolve_device("cuda")


def test_the_engine_imports_no_text_or_config_library():
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['spacy', 'hydra', 'wandb', 'omegaconf', 'platformdirs', 'pydantic']));"
        "import profinder.model.file, profinder.model.fused.arguments, profinder.learning.trainer, profinder.learning.shards"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
