import pandas as pd
import pytest
import torch
import transformers

from profinder import ProFinder, ProFinderError, sample_texts
from profinder.features import contextual
from profinder.settings.model import EncoderSettings

from samples import TEXTS


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    """A tiny BERT with random weights, whose vocabulary is the sample's words."""
    folder = tmp_path_factory.mktemp("encoder")
    words = sorted({word.strip('.,"') for text in sample_texts() for word in text.lower().split()} - {""})
    (folder / "vocab.txt").write_text("\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]))
    transformers.BertTokenizerFast.from_pretrained(folder).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(words) + 5, **sizes)).save_pretrained(
        folder
    )
    return str(folder)


def test_a_heads_vector_is_the_layers_state_at_its_word(encoder, device):
    text = "IT RAINED.\n\nTHE   JURY\nCONVICTED THE DRIVER"
    words = {text.index(word): (12, len(text)) for word in ("JURY", "DRIVER")}
    [vectors] = contextual._encode([(text, words)], EncoderSettings(encoder, layer=1), torch.device(device))
    inputs = transformers.AutoTokenizer.from_pretrained(encoder)(
        "the jury convicted the driver", return_tensors="pt"
    )
    states = transformers.AutoModel.from_pretrained(encoder)(
        **inputs, output_hidden_states=True
    ).hidden_states[1]
    torch.testing.assert_close(vectors.float(), states[0, [2, 5]], atol=5e-3, rtol=5e-3)


def test_vectors_are_emitted_cached_and_saved(encoder, tmp_path, monkeypatch):
    model = ProFinder(n_frames=5, settings={"encoder.name": encoder, "encoder.layer": 2, "encoder.size": 8})
    rows = model.fit(sample_texts()).transform([*TEXTS, "Blue."])
    tables = model._trained.model.tables.emissions
    assert len(tables["event_context"]) == len(tables["argument_context"]) == 8
    model.save(tmp_path)
    monkeypatch.setattr(contextual, "_encode", None)
    pd.testing.assert_frame_equal(ProFinder.load(tmp_path).transform([*TEXTS, "Blue."]), rows)


def test_no_encoder_is_loaded_when_there_is_none(monkeypatch):
    monkeypatch.setattr(contextual, "_vectors", None)
    assert ProFinder(settings={"encoder.name": None}).fit(sample_texts()).n_frames_ == 5


def test_a_layer_that_the_encoder_lacks_is_refused(encoder):
    with pytest.raises(ProFinderError, match="has 2 layers"):
        ProFinder(settings={"encoder.name": encoder, "encoder.layer": 3}).fit(TEXTS)
