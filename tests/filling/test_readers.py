"""Each family of reader gets the inputs that it was trained on, and a cached one needs no network."""

import http.server
import os
import subprocess
import sys
import threading

import pytest
import tokenizers
import torch
import transformers

from profinder.columns import readers
from profinder.features.hub import Pretrained
from profinder.settings.model import EncoderSettings, ReaderSettings

CPU = torch.device("cpu")
WORDS = ["<s>", "<pad>", "</s>", "<unk>", "yes", "no", "where", "a", "fire", "in", "leeds"]


def tiny(folder, model, pair="<s> $A </s> $B:1 </s>:1", **options):
    """Saves a model with random weights, beside a tokenizer that opens with <s>."""
    core = tokenizers.Tokenizer(
        tokenizers.models.WordLevel({word: at for at, word in enumerate(WORDS)}, "<unk>")
    )
    core.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    core.post_processor = tokenizers.processors.TemplateProcessing(
        "<s> $A </s>", pair, [("<s>", 0), ("</s>", 2)]
    )
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, pad_token="<pad>", cls_token="<s>", **options
    )
    tokenizer.save_pretrained(folder), model.eval().save_pretrained(folder)
    return Pretrained(str(folder), None), tokenizer


@pytest.fixture(autouse=True)
def exact(monkeypatch):
    torch.manual_seed(0)
    monkeypatch.setattr(readers, "fast_dtype", lambda device: torch.float32)


@pytest.mark.parametrize("side", ["right", "left"])
def test_a_reader_gets_its_token_types_and_its_order_of_question_and_text(tmp_path, side):
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    model = transformers.BertForQuestionAnswering(
        transformers.BertConfig(vocab_size=len(WORDS), initializer_range=1.0, **sizes)
    )
    reader, tokenizer = tiny(
        tmp_path,
        model,
        padding_side=side,
        model_input_names=["input_ids", "token_type_ids", "attention_mask"],
    )
    output = model(**tokenizer(*["where", "leeds"][:: 1 if side == "right" else -1], return_tensors="pt"))
    logits = (output.start_logits + output.end_logits)[0, [3 if side == "right" else 1, 0]]
    [[answer]] = readers._read_spans(reader, "where", ["leeds"], CPU)
    assert answer == (0, 5, pytest.approx(logits.softmax(0)[0].item(), rel=1e-3))
    assert readers._read_spans(reader, "a " * 900, ["a fire in leeds"], CPU)[0]


def test_yes_or_no_is_read_after_an_opening_token(tmp_path):
    sizes = {
        f"{side}_{name}": n
        for side in ("encoder", "decoder")
        for name, n in (("layers", 1), ("attention_heads", 2), ("ffn_dim", 8))
    }
    model = transformers.BartForConditionalGeneration(
        transformers.BartConfig(vocab_size=len(WORDS), d_model=8, init_std=1.0, **sizes)
    )
    reader, tokenizer = tiny(tmp_path, model)
    inputs = tokenizer(readers.yes_no_prompt("a fire", "where"), return_tensors="pt").input_ids
    logits = model(inputs, labels=torch.tensor([[0, 4, 2]])).logits[0, 1]
    assert readers._read_yes_no(reader, "where", ["a fire"], CPU) == [
        pytest.approx((logits[4] - logits[5]).item(), abs=1e-4)
    ]


def test_cached_models_send_no_request():
    """The hub is a server on this machine that refuses everything."""
    requests = []

    class Refusing(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(403)

        do_HEAD = do_GET

    code = (
        "import torch; from profinder.features import encoder, hub; from profinder.columns import readers;"
        f"cpu = torch.device('cpu'); encoder.embed(['a'], encoder.pinned(encoder.EncoderSettings()), cpu);"
        f"readers._load(hub.Pretrained.pinned({ReaderSettings.name!r}, None, 'reader'), 'AutoModelForQuestionAnswering', cpu)"
    )
    for name, auto in (
        (EncoderSettings.name, transformers.AutoModel),
        (ReaderSettings.name, transformers.AutoModelForQuestionAnswering),
    ):
        pinned = Pretrained.pinned(name, None, "reader")
        pinned.load(auto), pinned.load(transformers.AutoTokenizer)
    with http.server.HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        hub = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "NO_PROXY": "127.0.0.1",
            "HF_HUB_OFFLINE": "0",
        }
        result = subprocess.run(
            [sys.executable, "-c", code], env=os.environ | hub, capture_output=True, text=True
        )
        server.shutdown()
    assert (result.returncode, requests) == (0, []), result.stderr
