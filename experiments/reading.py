"""What the reading rules add to the time of spaCy's parse, in one process.

python -m experiments.reading CORPUS.jsonl ...
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from profinder.evaluation.gold import Gold
from profinder.report.markdown import markdown_table
from profinder.settings.model import ClauseSettings
from profinder.text.analysis import analyse
from profinder.text.english.typography import ENGLISH
from profinder.text.normalise import normalise
from profinder.text.parser import parse

BATCH_SIZE = 50


def seconds(texts: list[str]) -> dict[str, float]:
    """The CPU time of spaCy and of the rules. The two take turns, so that a busy machine slows both."""
    spent = {"spaCy": 0.0, "rules": 0.0}

    @contextmanager
    def timed(name: str) -> Iterator[None]:
        started = time.process_time()
        yield
        spent[name] += time.process_time() - started

    for start in range(0, len(texts), BATCH_SIZE):
        batch = texts[start : start + BATCH_SIZE]
        with timed("rules"):
            cleaned = [normalise(text, ENGLISH) for text in batch]
        with timed("spaCy"):
            docs = list(parse(cleaned, ClauseSettings.pipeline))
        with timed("rules"):
            for text, clean, doc in zip(batch, cleaned, docs, strict=True):
                analyse(doc, "broad", text, clean.original_span)
    return spent


def main(paths: list[str]) -> None:
    rows = []
    for path in map(Path, paths):
        texts = [document.text for document in Gold.read(path).documents]
        seconds(texts[:5])  # Loads the pipeline and the word tables.
        spent = seconds(texts)
        parsing, rules = spent["spaCy"], spent["rules"]
        rows.append([path.stem, f"{parsing:.1f}", f"{rules:.1f}", f"{rules / parsing:.0%}"])
    print(markdown_table(["seconds", "spaCy", "rules", "added"], rows))


if __name__ == "__main__":
    main(sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
