"""The paper's task: given a target and its elements' spans, say each element's role."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, islice
from typing import NamedTuple

import pandas as pd
import torch
from jaxtyping import Int
from torch import Tensor

from profinder.framenet.features import Attributes, ids_of, padded
from profinder.framenet.maxent import Choices
from profinder.framenet.release import FrameEntry

# Gildea and Jurafsky's (2000) eight combinations: pt is the phrase type, and gf the grammatical function.
_PAPER = (
    "target", "target pt", "target pt gf", "pt position voice", "pt position voice target",
    "head", "head target", "head target pt",
)  # fmt: skip
# `shape` is pt and gf with any preposition, and `content` is the head after that preposition.
_EXTENDED = (
    "frame order pattern", "target order pattern", "frame shape voice core", "target shape voice core",
    "frame path marker", "target path marker", "shape path", "frame shape previous", "frame shape following",
    "frame content", "marker content", "frame marker content", "frame shape content_type",
    "frame shape content_class", "shape content_class content_type", "frame content_tag content_ending",
    "frame first", "frame last", "frame pt gap", "frame pt length", "frame preceding",
    "frame shape target_tag target_link",
)  # fmt: skip


class Condition(NamedTuple):
    """`syntax` is "annotated" or "parsed": where phrase types and grammatical functions come from."""

    syntax: str
    frame_given: bool


class Split(NamedTuple):
    """Elements in order, each annotation's side by side.

    Attributes:
        contexts: What the tagger joins the previous roles to.
        patterns: What the re-ranker counts whole sequences of roles by, the same for all of an annotation.
    """

    choices: Choices
    roles: Int[Tensor, " element"]
    lengths: Int[Tensor, " annotation"]
    contexts: Int[Tensor, "element context"]
    patterns: Int[Tensor, "element pattern"]


class Task:
    """An element's menu is its frame's roles. Without the frame, it is those of every frame that the
    lexicon lists for the target word, and the attribute `frame` is that whole list."""

    def __init__(
        self, elements: pd.DataFrame, frames: Sequence[FrameEntry], condition: Condition, device: torch.device
    ) -> None:
        self._condition = condition
        table = _in_context(elements, condition.syntax)
        if not condition.frame_given:
            evoked: dict[str, list[str]] = defaultdict(list)
            for frame in frames:
                for unit in frame.units:
                    evoked[unit].append(frame.name)
            table["frame"] = table["target"].map({unit: "|".join(names) for unit, names in evoked.items()})
        role_ids = {role: i for i, role in enumerate(sorted({r for frame in frames for r in frame.roles}))}
        roles_of = {frame.name: {role_ids[role] for role in frame.roles} for frame in frames}
        codes, lists = pd.factorize(table["frame"])
        menus = [sorted({role for name in joined.split("|") for role in roles_of[name]}) for joined in lists]
        self._menu, self._menus = torch.from_numpy(codes).to(device), padded(menus, device)
        self._roles = ids_of(table["role"].tolist(), role_ids, device)
        self._annotation = torch.tensor(table["annotation"].to_numpy(), device=device)
        self._parts = {
            part: torch.tensor((table["part"] == part).to_numpy(), device=device)
            for part in ("train", "dev", "test")
        }
        self._attributes = Attributes(table.assign(none=""), device)

    def splits(self, *, extended: bool) -> dict[str, Split]:
        """Each part's features. With the frame given, the paper's combinations are joined to it.

        Those that don't name the target also stand alone, so that frames share what they learn of roles
        such as Time.
        """
        knows_frames = self._condition.frame_given or extended
        templates = [t for t in _PAPER if "target" not in t or not knows_frames]
        contexts, patterns = ["none"], ["pattern target", "pattern"]
        if knows_frames:
            templates += [f"{template} frame" for template in _PAPER]
            contexts += ["frame"]
            patterns = [f"{pattern} frame" for pattern in patterns]
        if extended:
            templates += _EXTENDED
            contexts += ["frame shape"]
            patterns += ["shapes target frame", "shapes frame", "target frame", "frame"]
        features, by_context, by_pattern = map(self._attributes.features, (templates, contexts, patterns))
        return {
            part: Split(
                Choices(features[is_in_part], self._menu[is_in_part], self._menus),
                self._roles[is_in_part],
                self._annotation[is_in_part].unique_consecutive(return_counts=True)[1],
                by_context[is_in_part],
                by_pattern[is_in_part],
            )
            for part, is_in_part in self._parts.items()
        }

    def most_frequent_role(self) -> dict[str, float]:
        """The accuracy of giving every element its target's commonest role, or else its frame's."""
        columns = {name: self._attributes.combined(name).cpu() for name in ("target frame", "frame")}
        table = pd.DataFrame(columns | {"role": self._roles.cpu()})
        training, guess = table[self._parts["train"].cpu().numpy()], pd.Series(index=table.index, dtype=float)
        for key in columns:
            counts = training.groupby([key, "role"]).size().sort_values(kind="stable").reset_index()
            guess = guess.fillna(table[key].map(dict(zip(counts[key], counts["role"], strict=True))))
        right = (guess == table["role"]).to_numpy()
        return {part: 100 * float(right[self._parts[part].cpu()].mean()) for part in ("dev", "test")}


def _in_context(elements: pd.DataFrame, syntax: str) -> pd.DataFrame:
    """Add the attributes that an element's siblings give. A pattern reads like "NP-Ext target NP-Obj"."""
    table = elements.rename(columns={f"{syntax}_pt": "pt", f"{syntax}_gf": "gf"})
    kinds = table["pt"] + "-" + table["gf"]
    table["shape"] = kinds + "-" + table["marker"]
    items = iter(zip(kinds.tolist(), table["shape"].tolist(), table["position"].tolist(), strict=True))
    rows = []
    for _, members in groupby(table["annotation"].tolist()):
        phrases, shapes, positions = zip(*islice(items, len(list(members))), strict=True)
        at = len(phrases) - positions.count("after")
        pattern, marked = (" ".join([*words[:at], "target", *words[at:]]) for words in (phrases, shapes))
        core = " ".join(function for function in ("Ext", "Obj") if f"-{function}" in pattern)
        edged = ("", *shapes, "")
        rows += [(pattern, marked, core, str(i), edged[i], edged[i + 2]) for i in range(len(phrases))]
    names = ["pattern", "shapes", "core", "order", "previous", "following"]
    return table.join(pd.DataFrame(rows, columns=names, index=table.index))
