import shutil
from pathlib import Path

import huggingface_hub
import pandas as pd
import pytest
import torch
import transformers

from profinder import ProFinder, ProFinderError, pipeline, sample_texts
from profinder.columns.words import marked_words
from profinder.features import contextual
from profinder.features.encoder import Sentence, _load, encode, pinned
from profinder.features.hub import _commit
from profinder.features.selection import selected
from profinder.readers.document import Document
from profinder.settings.model import ClauseSettings, EncoderSettings
from profinder.text import parsing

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
    # bfloat16 keeps two to three digits.
    torch.testing.assert_close(vectors.float(), states[0, [2, 5]], atol=3e-2, rtol=1e-2)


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


def test_every_word_of_a_very_long_sentence_has_its_own_vector(encoder, device):
    words = ["jury", "driver", "storm", "fire", "judge"] * 200
    text, settings = " ".join(words), EncoderSettings(encoder, layer=1)
    starts = [len(" ".join(words[:at])) + bool(at) for at in range(len(words))]
    vectors = encode([Sentence(text, [(at, at) for at in starts])], settings, torch.device(device)).float()
    assert (vectors.norm(dim=1) > 1).all()
    means = vectors[:200].unflatten(0, (-1, 5)).mean(0)
    assert ((vectors @ means.T).argmax(1) == torch.arange(1000) % 5).float().mean() > 0.9


@pytest.mark.parametrize("kind", ["Bert", "Roberta"])
def test_an_encoder_with_few_positions_reads_a_long_sentence_in_windows(encoder, tmp_path, kind):
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)
    tokenizer.save_pretrained(tmp_path)
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "vocab_size": len(tokenizer)}
    config = getattr(transformers, f"{kind}Config")(**sizes, max_position_embeddings=24)
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
    sentence = Sentence("jury " * 100, [(at, at) for at in range(0, 500, 5)])
    vectors = encode([sentence], EncoderSettings(str(tmp_path), layer=1), torch.device("cpu"))
    assert len(vectors) == 100 and vectors.abs().sum(1).all()


def test_damaged_weights_are_refused(encoder, tmp_path):
    folder = shutil.copytree(encoder, tmp_path / "damaged")
    (folder / "model.safetensors").write_bytes(b"damaged")
    with pytest.raises(ProFinderError, match="Could not load the encoder"):
        encode([], EncoderSettings(str(folder), layer=1), torch.device("cpu"))


@pytest.mark.parametrize("kind", ["T5", "GPT2", "ViT"])
def test_another_kind_of_model_works_or_is_refused(encoder, tmp_path, kind):
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)
    tokenizer.save_pretrained(tmp_path)
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "vocab_size": len(tokenizer)}
    getattr(transformers, f"{kind}Model")(getattr(transformers, f"{kind}Config")(**sizes)).save_pretrained(
        tmp_path
    )
    sentences = [Sentence("the jury convicted the driver", [(4, 4), (19, 28)]), Sentence("fire", [(0, 0)])]
    arguments = sentences, EncoderSettings(str(tmp_path), layer=1), torch.device("cpu")
    if kind == "ViT":
        with pytest.raises(ProFinderError, match="Name a text encoder"):
            encode(*arguments)
    else:
        assert encode(*arguments).shape == (3, 8) and encode(*arguments).abs().sum(1).all()


def test_a_model_finds_its_encoders_folder_from_anywhere(encoder, tmp_path, monkeypatch):
    monkeypatch.chdir(Path(encoder).parent)
    settings = {"encoder.name": Path(encoder).name, "encoder.layer": 2, "encoder.size": 8}
    ProFinder(n_frames=5, settings=settings).fit(sample_texts()).save(tmp_path)
    monkeypatch.chdir(tmp_path)
    _load.cache_clear()
    assert len(ProFinder.load(tmp_path).transform(["A jury convicted the beekeeper."])) == 2


def test_an_encoder_that_changes_on_its_hub_is_pinned(encoder, tmp_path, monkeypatch):
    """The hub's client answers from its own cache, where the two commits are put."""
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    for name, value in (
        ("TRANSFORMERS_CACHE", str(tmp_path)),
        ("_is_offline_mode", True),
    ):  # Version 4's own.
        monkeypatch.setattr(transformers.utils.hub, name, value, raising=False)
    repository, text = tmp_path / "models--maker--tiny", "the jury convicted the driver"
    (repository / "refs").mkdir(parents=True)

    def published(commit):
        model = transformers.AutoModel.from_config(transformers.AutoConfig.from_pretrained(encoder))
        model.save_pretrained(shutil.copytree(encoder, repository / "snapshots" / commit))
        (repository / "refs" / "main").write_text(commit)
        for remembering in (_commit, _load):
            remembering.cache_clear()
        return pinned(EncoderSettings("maker/tiny", layer=1))

    def vector(settings, text):
        return next(contextual.word_vectors([(text, {4: (0, len(text))})], settings, torch.device("cpu")))

    old = published("a" * 40)
    before = vector(old, text)
    new = published("b" * 40)
    assert (old.revision, new.revision) == ("a" * 40, "b" * 40)
    assert torch.equal(vector(old, text + " "), before) and not torch.equal(vector(new, text), before)


def test_a_saved_model_keeps_its_encoders_commit(saved):
    assert len(ProFinder.load(saved)._trained.featuriser.encoder.revision) == 40


def test_no_sentence_is_encoded_twice(encoder, monkeypatch):
    from profinder.features import contextual

    asked, text = [], "The roof fell. The crew left."
    monkeypatch.setattr(
        contextual, "encode", lambda found, *more: asked.extend(s.text for s in found) or encode(found, *more)
    )
    settings, first, second = EncoderSettings(encoder, layer=2), {9: (0, 14)}, {24: (15, 29)}
    one, both, again = (
        next(contextual.word_vectors([(text, words)], settings, torch.device("cpu")))
        for words in (first, second | first, second)
    )
    assert asked == ["The roof fell.", "The crew left."]
    assert torch.equal(both, torch.cat([again, one]))


def test_a_sentences_vectors_do_not_depend_on_the_others():
    sentences = [Sentence(text, [(0, 0), (len(text) - 1,) * 2]) for text in sample_texts()[:40]]
    sentences += [Sentence(text[:60], [(0, 0)]) for text, _ in sentences] * 2
    arguments = pinned(EncoderSettings()), torch.device("cpu")
    apart = [encode([sentence], *arguments) for sentence in sentences]
    assert torch.equal(encode(sentences, *arguments), torch.cat(apart))


def test_texts_are_encoded_while_workers_parse_and_not_again(encoder, tmp_path, monkeypatch, recwarn):
    monkeypatch.setenv("PROFINDER_CACHE", str(tmp_path))
    for name in ("_TASK", "_WORTH_A_WORKER"):
        monkeypatch.setattr(parsing, name, 2000)
    documents = [Document(str(at), text) for at, text in enumerate(sample_texts()[:30])]
    parser, cpu = parsing.Parser(ClauseSettings(), 2), torch.device("cpu")
    with pytest.raises(ProFinderError, match="has 2 layers"):
        pipeline.parse(documents, parser, encoder=(EncoderSettings(encoder, layer=3), cpu))
    assert not [warning for warning in recwarn if "cancelled" in str(warning.message)]

    settings = EncoderSettings(encoder, layer=1)
    [partition] = pipeline.parse(documents, parser, encoder=(settings, cpu)).partitions
    monkeypatch.setattr(contextual, "_encode", None)
    found = contextual.fit_projections(selected(partition, ClauseSettings(), {}), settings, cpu)
    assert found["event_context"].abs().sum() > 0


def test_one_pass_over_a_sentence_serves_the_frames_and_the_columns(encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("PROFINDER_CACHE", str(tmp_path))
    documents = [Document(str(at), text) for at, text in enumerate(sample_texts()[:10])]
    settings, cpu, parser = (
        EncoderSettings(encoder, layer=1),
        torch.device("cpu"),
        parsing.Parser(ClauseSettings(), 1),
    )
    [partition] = pipeline.parse(documents, parser, encoder=(settings, cpu), words=marked_words).partitions
    with monkeypatch.context() as patch:
        patch.setattr(contextual, "_encode", None)
        contextual.fit_projections(selected(partition, ClauseSettings(), {}), settings, cpu)
        together = list(contextual.word_vectors(marked_words(partition), settings, cpu))
    monkeypatch.setenv("PROFINDER_CACHE", str(tmp_path / "other"))
    apart = contextual.word_vectors(marked_words(partition), settings, cpu)
    assert torch.allclose(torch.cat(together), torch.cat(list(apart)), atol=1e-2)
