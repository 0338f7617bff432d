"""Model-written texts for the tests, and ways to run the commands."""

import base64
import gzip
import json
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
TEXTS = [
    "Firefighters rescued two residents from a caf\u00e9 on Monday, and the blaze destroyed the roof.",
    "The jury convicted the driver; the judge didn\u2019t grant bail after the trial.",
    'Shareholders approved the "final" offer of \u00a3300 million at a meeting in London.',
]


def command(*arguments, cwd, launcher=(), check=True, **options):
    """Run `profinder ...` in a process of its own."""
    result = subprocess.run(
        [sys.executable, *launcher, "-m", "profinder", *map(str, arguments)],
        cwd=cwd, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=600, **options,
    )  # fmt: skip
    assert "Traceback" not in result.stderr, result.stderr
    assert not check or result.returncode == 0, result.stderr
    return result


def compose(*overrides, name="train"):
    from hydra import compose, initialize_config_dir
    from omegaconf import OmegaConf

    from profinder.cli.launch import CONF

    with initialize_config_dir(str(CONF), version_base="1.3"):
        return OmegaConf.to_container(compose(name, list(overrides)), resolve=True)


def job(name, folder, *overrides):
    """Run a job in this process, and return its score."""
    from profinder.cli.job import Job
    from profinder.cli.launch import run

    folder.mkdir(parents=True, exist_ok=True)
    return run(Job(name, compose(*overrides, name=name), folder))


def train(folder, *overrides):
    """Run a training job in this process, and return its metrics."""
    job("train", folder, "wandb.mode=disabled", *overrides)
    return json.loads((folder / "metrics.json").read_text())


def parse(*texts, n_jobs=-1, **settings):
    """The texts as one partition."""
    from profinder import pipeline
    from profinder.readers.document import Document
    from profinder.settings.model import ClauseSettings
    from profinder.store.tables import Partition
    from profinder.text.parsing import Parser

    documents = (Document(str(i), text) for i, text in enumerate(texts))
    return Partition.joined(pipeline.parse(documents, Parser(ClauseSettings(**settings), n_jobs)).partitions)


def json_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def wandb_records(folder):
    from wandb.proto.wandb_internal_pb2 import Record

    [log] = folder.glob("wandb/offline-run-*/*.wandb")
    data, at, pending = log.read_bytes(), 7, b""
    # LevelDB's log format: blocks of 32 KB, with a 7-byte header on each fragment.
    while at + 7 <= len(data):
        if 32768 - at % 32768 < 7:
            at += 32768 - at % 32768
            continue
        length, kind = int.from_bytes(data[at + 4 : at + 6], "little"), data[at + 6]
        pending, at = pending + data[at + 7 : at + 7 + length], at + 7 + length
        if kind in (1, 4):
            yield Record.FromString(pending)
            pending = b""


def report_data(path):
    """What is packed in a report."""
    [packed] = re.findall(r'<script id="data"[^>]*>(.*?)<', path.read_text())
    return json.loads(gzip.decompress(base64.b64decode(packed)))


ATTACK = '</script><script>window.hacked = 1</script><img src=x onerror="window.hacked = 1"><!--'
REPORTED = {
    ATTACK: f"\U0001f525 Firefighters rescued two residents. {ATTACK} The blaze destroyed the <b>zeppelin</b>.",
    "roofer": "John Smith fell from a ladder on Monday. He had not donned his fall protection. Police said that he slipped and broke an ankle.",
    "a+b & c#2": "=The fire burned his ears. The men fell 20 feet, and ran from the caf\u00e9.",
    "ear": "A shard cut the ear of a guard, who fell 12 feet.",
}
"""Texts for the report, by id."""


STOCK = ["No comment", "Nothing to add.", "I do not know"]
FOOTER = (
    "Subscribe to our newsletter to receive the latest stories. We value your privacy and never share your address."
    " Click the link below to manage your preferences."
)
FOREIGN = {
    "de": "Die Polizei teilte mit, dass der Fahrer und die Beifahrerin in die Klinik gebracht wurden.",
    "es": "Los bomberos apagaron el incendio y rescataron a dos vecinos.",
    "fi": "Palokunta sammutti tulipalon, eikä kukaan loukkaantunut.",
    "nl": "De man was in de auto en is over de brug het water in gereden.",
    "fr": "Un camion a renversé un cycliste devant la gare.",
    "zh": "消防员在凌晨扑灭了大火，并从楼里救出了两名居民，无人受伤。",  # noqa: RUF001
}


MORE = [
    "A painter fell off the roof of a barn.",
    "A tiler fell from the edge of the roof.",
    "The welder falls from a roof.",
    "A pipe fell from the roof.",
    "Gunmen shot Nadia Okonkwo, 41, in Tromsdalen on 3 May 2021, and wounded two guards.",
    "Gunmen shot Nadia Okonkwo, 41, in Tromsdalen on 3 May 2021, and wounded two guards, police said.",
]
