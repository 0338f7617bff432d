"""The whole product on a device other than the host: a GPU if there is one, and else a pretence of one."""

import pandas as pd
import pytest
import torch

from profinder import ProFinder, estimator, sample_texts
from profinder.columns import readers
from profinder.features.encoder import embed
from profinder.features.hub import Pretrained
from profinder.model import backends, inference
from profinder.readers.files import SAMPLE
from profinder.settings.model import EncoderSettings, ReaderSettings

from fake_device import CARD, PretendCard


@pytest.fixture
def on_card(monkeypatch):
    if torch.cuda.is_available():
        yield lambda **arguments: ProFinder(device="cuda", **arguments)
        return
    monkeypatch.setattr(estimator, "resolve_device", lambda _: CARD)
    monkeypatch.setattr(inference, "get_backend", lambda _, device: backends.get_backend("autograd", device))
    with PretendCard():
        yield ProFinder


def test_the_pretence_is_as_strict_as_a_card():
    with PretendCard():
        there, here = torch.ones(2).to(CARD) * 2, torch.ones(2)
        assert there.device == CARD and (there.cpu() + here).numpy().tolist() == [3, 3]
        for mistake in (lambda: there + here, there.numpy, lambda: here[there.long() - 1]):
            with pytest.raises((RuntimeError, TypeError)):
                mistake()


def test_a_model_is_fitted_used_edited_and_saved(on_card, fitted, tmp_path):
    texts = sample_texts()
    model = on_card(n_frames=5).fit(texts)
    assert model._trained.model.tables.slot.device != torch.device("cpu")
    assert model.predict(texts) == fitted.predict(texts)
    assert model.score(texts) == pytest.approx(fitted.score(texts), rel=1e-3)
    model.partial_fit(texts[:20]).edit([{"merge": ["F1", "F2"]}]).report(texts[:20], tmp_path / "report.html")
    model.save(tmp_path / "model")
    assert len(model.incidents(texts[:20])) >= 20


@pytest.mark.filterwarnings("ignore:The corpus is tiny")
def test_guidance_splits_restarts_and_corrections(on_card, monkeypatch):
    monkeypatch.setattr("profinder.learning.trainer._MIN_MINIBATCHES", 2)
    texts = [text[:400] for text in sample_texts()[:40]]  # The fake device is slow, and pays for each step.
    quick = {"encoder.name": None, "learning.first_iterations": 1, "learning.grow_iterations": 1}
    settings = quick | {
        "learning.cycles": 1,
        "learning.restarts": 2,
        "learning.split_iterations": 1,
        "learning.algorithm": "stepwise",
    }
    guidance = {"frames": {"Fire": {"events": ["evacuate"], "slots": {"Rescued": ["rescue>dobj"]}}}}
    model = on_card(n_frames=4, guidance=guidance, settings=settings).fit(texts)
    fires = [at for at, text in enumerate(texts) if "firefighters" in text.lower()]
    guidance["frames"]["Fire"]["slots"]["Crew"] = ["firefighter"]
    guidance["examples"] = [(at, "Crew", "firefighters") for at in fires]
    model.set_params(warm_start=True, guidance=guidance).fit(texts)
    assert "Crew" in set(on_card(n_frames=4, guidance=guidance, settings=quick).fit(texts).slots()["name"])
    assert {"Rescued", "Crew"} <= set(model.slots()["name"])


def test_columns_are_learned_and_filled(on_card):
    sheet = pd.read_csv(SAMPLE.with_name("accidents.csv"))
    filled = on_card().fill(sheet, ["Age", "Town", "Injured", "Cause"])
    assert filled.count().sum() > 1.4 * sheet.count().sum()


@pytest.mark.skipif(not torch.cuda.is_available(), reason="It needs a GPU")
def test_the_encoder_and_the_readers_agree_with_the_cpu_on_cuda():
    texts, cards = sample_texts()[:8], (torch.device("cpu"), torch.device("cuda"))
    spans, yes_no = (
        Pretrained.pinned(name, None, "reader") for name in (ReaderSettings.name, ReaderSettings.yes_no)
    )
    vectors = [embed(texts, EncoderSettings(), device) for device in cards]
    torch.testing.assert_close(*vectors, atol=0.02, rtol=0)
    best = [
        [found[0][:2] for found in readers._read_spans(spans, "What happened?", texts, device)]
        for device in cards
    ]
    assert sum(ours == theirs for ours, theirs in zip(*best, strict=True)) >= 7
    odds = [readers._read_yes_no(yes_no, "Was anyone hurt?", texts, device) for device in cards]
    assert odds[1] == pytest.approx(odds[0], abs=0.3)
