"""Scores the raw-text tagger on FrameNet's held-out documents.

Those documents leave many targets unannotated, so only clauses whose head is an annotated target count.
"""

from typing import Any

import pandas as pd

from profinder.framenet.examples import Examples
from profinder.framenet.tagger import Tagger
from profinder.scores import Score


def score(tagger: Tagger, examples: Examples, part: str) -> dict[str, Any]:
    """Percentages, but for the numbers of `clauses` and `arguments`.

    Returns:
        verb_targets, noun_targets: The annotated targets that head a clause.
        frame_accuracy: The clauses given their right frame; `ambiguous` is of those that had a choice.
        reachable: Those targets' elements that hold the head of one of the clause's arguments.
        roles: Under the chosen frames. A role is right if its frame is, and the argument's head lies in an
            element with that role. Recall is over all the targets' elements, reachable or not.
        roles_given_frame: The same, under the annotated frames.
    """
    clauses, arguments, targets = (
        table[(table["genre"] == "document") & (table["part"] == part)]
        for table in (examples.clauses, examples.arguments, examples.targets)
    )
    frames = pd.Series(tagger.choose("frames", clauses), index=clauses["annotation"]).fillna("")
    right = (frames.to_numpy() == clauses["frame"]).astype(bool)
    ambiguous = clauses["unit"].map(lambda unit: len(tagger.frames_of.get(unit, ())) > 1).astype(bool)
    n_elements = int(clauses["elements"].sum())

    def roles(chosen: "pd.Series[str]") -> dict[str, float]:
        guesses = pd.Series(tagger.choose("roles", arguments.assign(frame=chosen)), index=arguments.index)
        hits = arguments[(guesses == arguments["role"]) & (chosen == arguments["frame"])]
        guessed = int(guesses.notna().sum())
        return Score.of(right=len(hits), guessed=guessed, found=_elements(hits), wanted=n_elements)._asdict()

    found = {
        f"{name}_targets": _percent(
            *(int(units.str.endswith(tag).sum()) for units in (clauses["target"], targets["unit"]))
        )
        for name, tag in (("verb", ".v"), ("noun", ".n"))
    }
    return found | {
        "clauses": len(clauses),
        "arguments": len(arguments),
        "frame_accuracy": _percent(int(right.sum()), len(right)),
        "ambiguous": _percent(int(right[ambiguous].sum()), int(ambiguous.sum())),
        "reachable": _percent(_elements(arguments[arguments["element"] >= 0]), n_elements),
        "roles": roles(arguments["annotation"].map(frames)),
        "roles_given_frame": roles(arguments["frame"]),
    }


def _elements(arguments: pd.DataFrame) -> int:
    """Conjoined arguments share an element."""
    return len(arguments.drop_duplicates(["annotation", "element"]))


def _percent(count: int, total: int) -> float:
    return 100 * count / max(total, 1)
