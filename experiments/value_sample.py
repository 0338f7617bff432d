"""Print a random sample of the values found in the four coded sheets and Reuters, each beside its text.

    python -m experiments.value_sample [SEED [VALUES_A_SOURCE]]

Someone then reads them and counts the wrong ones. These texts are given no date, so "Monday" has no value.
"""

import csv
import random
import sys
from collections.abc import Iterator

from profinder.store.datasets import Source, locate
from profinder.text.english.values import Value, find_values, resolve_date

SHEETS = ("gas_pipelines", "health_breaches", "mine_accidents", "storm_events")
MOST_TEXTS = 600
CONTEXT = 45


def sources() -> Iterator[tuple[str, list[str]]]:
    """Each source's name and texts."""
    from experiments.trials import reuters_stories

    folder = locate(Source("sheets", "the agencies that publish them", None))
    for name in SHEETS:
        with (folder / f"{name}.csv").open(encoding="utf-8", newline="") as file:
            yield name, [row["text"] for row in csv.DictReader(file)]
    yield "reuters", [text for text, _ in reuters_stories()]


def describe(value: Value) -> str:
    """A value's kind and what it holds, as "measure 10..12 ft"."""
    numbers = value.bounds or ([] if value.number is None else [value.number])
    date = resolve_date(value.text) if value.kind == "date" else None
    held = date or value.time or "..".join(f"{number:.12g}" for number in numbers)
    return " ".join(filter(None, (value.kind, held, value.unit)))


def in_context(text: str, value: Value) -> str:
    before, after = text[max(value.start - CONTEXT, 0) : value.start], text[value.end : value.end + CONTEXT]
    return " ".join(f"{before}[{value.text} => {describe(value)}]{after}".split())


def main(seed: int = 0, size: int = 40) -> None:
    draws = random.Random(seed)
    for name, texts in sources():
        texts = draws.sample(texts, min(len(texts), MOST_TEXTS))
        found = [(text, value) for text in texts for value in find_values(text)]
        print(f"# {name}: {size} of {len(found)} values in {len(texts)} texts")
        for text, value in draws.sample(found, size):
            print(in_context(text, value))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
