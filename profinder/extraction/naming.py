"""Names for induced events and slots, by the vote of their members."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import torch

from profinder.text.parsing import Chunk
from profinder.features.verb_classes import VerbClasses
from profinder.framenet.tagger import Tagger
from profinder.model.emissions import EVENT_HEAD
from profinder.extraction.assignments import read
from profinder.extraction.trained import Trained, Vote
from profinder.errors import check_fraction, check_name

_LEAST_VOTES = 3
_CLAUSES = 20_000


@dataclass(frozen=True)
class NameSettings:
    """
    Attributes:
        framenet: The folder of a trained tagger.
        semframe: A file of verb classes. They name the events that FrameNet doesn't.
        min_share: A name with less of the vote is not used.
    """

    framenet: str | None = None
    semframe: str | None = None
    min_share: float = 0.2

    def __post_init__(self) -> None:
        for key in ("framenet", "semframe"):
            if getattr(self, key) is not None:
                check_name(f"names.{key}", getattr(self, key))
        check_fraction("names.min_share", self.min_share)


class Ballots(NamedTuple):
    """An event's or a slot's members, and how many vote for each name. Some vote for none."""

    voters: float
    votes: Mapping[str, float]


class Namer:
    """It opens its files at once, so that a wrong path stops a job before the job's work."""

    def __init__(self, settings: NameSettings, device: torch.device) -> None:
        self._least = settings.min_share
        self._tagger = (
            Tagger.load(Path(settings.framenet).expanduser(), device) if settings.framenet else None
        )
        self._classes = VerbClasses.load(settings.semframe) if settings.semframe else None

    def named(self, trained: Trained, chunks: Iterable[Chunk], backend: str = "auto") -> Trained:
        """With neither a tagger nor classes, the model keeps whatever votes it has."""
        if self._tagger is None and self._classes is None:
            return trained
        votes: dict[str, Vote] = {}
        if self._classes:
            votes |= elect(_class_ballots(trained, self._classes), "semframe", self._least)
        if self._tagger:
            for ballots in _framenet_ballots(trained, chunks, self._tagger, backend):
                votes |= elect(ballots, "framenet", self._least)
        return replace(trained, votes=votes)


def elect(ballots: Mapping[str, Ballots], source: str, min_share: float) -> dict[str, Vote]:
    """Of the names with enough of a member's vote, the most distinctive wins: its votes times the log of
    their share over its share of all members' votes. So bombs are an Explosive, though more are a Theme."""
    cast = sum(own.voters for own in ballots.values())
    overall: dict[str, float] = defaultdict(float)
    for own in ballots.values():
        for name, count in own.votes.items():
            overall[name] += count / max(cast, 1)
    elected = {}
    for member, (voters, votes) in ballots.items():
        shares = {name: n / voters for name, n in votes.items() if n >= max(min_share * voters, _LEAST_VOTES)}
        scores = {name: share * math.log(1 + share / overall[name]) for name, share in sorted(shares.items())}
        if scores:
            name = max(scores, key=scores.__getitem__)
            elected[member] = Vote(source, name, round(shares[name], 4))
    return elected


def _framenet_ballots(
    trained: Trained, chunks: Iterable[Chunk], tagger: Tagger, backend: str
) -> list[dict[str, Ballots]]:
    """The events', in which each clause votes for its frame, and the slots', by their arguments' roles."""
    events: dict[str, Counter[str | None]] = defaultdict(Counter)
    slots: dict[str, Counter[str | None]] = defaultdict(Counter)
    mentions = ((m, one.document.text) for one in read(trained, chunks, backend) for m in one.mentions)
    while some := list(islice(mentions, _CLAUSES)):
        for (mention, _), tagged in zip(
            some, tagger.tag([(m.clause, text) for m, text in some]), strict=True
        ):
            events[mention.event][tagged.frame] += 1
            roles = dict(zip((a.head for a in mention.clause.arguments), tagged.roles, strict=True))
            for filler in mention.fillers:
                slots[filler.slot][roles[filler.argument.head]] += 1
    return [
        {member: Ballots(own.total(), {k: n for k, n in own.items() if k}) for member, own in kind.items()}
        for kind in (events, slots)
    ]


def _class_ballots(trained: Trained, classes: VerbClasses) -> dict[str, Ballots]:
    """Each training clause votes for the classes of its head's first sense that has any."""
    words, ballots = trained.featuriser.vocabularies[EVENT_HEAD], {}
    names = [{own.name for own in classes.of(word, first_sense=True)} for word in words]
    for event, counts in zip(
        trained.ids.events, trained.counts.emissions[EVENT_HEAD].T.tolist(), strict=True
    ):
        votes: dict[str, float] = defaultdict(float)
        for own, count in zip(names, counts, strict=True):
            for name in own:
                votes[name] += count
        ballots[event] = Ballots(sum(counts), votes)
    return ballots
