"""Names for induced events and slots, by the vote of their members."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import torch

from profinder.features.verb_classes import VerbClasses
from profinder.model.emissions import EVENT_HEAD
from profinder.settings.jobs import NameSettings
from profinder.store.tables import Partition
from profinder.text.tabulation import IS_OWN, clauses_of
from profinder.trained.description import Vote
from profinder.trained.model import TrainedModel

_LEAST_VOTES = 3
_CLAUSES = 20_000


class Ballots(NamedTuple):
    """An event's or a slot's members, and how many vote for each name. Some vote for none."""

    voters: float
    votes: Mapping[str, float]


class Namer:
    """Names by a tagger or by verb classes. It opens their files at once, so a wrong path fails early."""

    def __init__(self, settings: NameSettings, device: torch.device) -> None:
        self._least = settings.min_share
        self._tagger = None
        if settings.framenet:
            from profinder.framenet.tagger import Tagger  # It imports spaCy, which takes seconds.

            self._tagger = Tagger.load(Path(settings.framenet).expanduser(), device)
        self._classes = VerbClasses.load(settings.semframe) if settings.semframe else None

    def tally(self, assigned: Iterable[Partition]) -> Iterator[tuple[str, str | None, int]]:
        """Each event's or slot's id, a FrameNet frame or role, and how many of its members have that."""
        if self._tagger is None:
            return
        for partition in assigned:
            clauses, tagged = clauses_of(partition), []
            while some := list(islice(clauses, _CLAUSES)):
                tagged += self._tagger.tag(some)
            members = [*partition.clauses["event"], *partition.arguments.filter(IS_OWN)["slot"]]
            names = [*(tags.frame for tags in tagged), *(role for tags in tagged for role in tags.roles)]
            votes = Counter(zip(members, names, strict=True))
            yield from ((member, name, count) for (member, name), count in votes.items() if member)

    def name(self, trained: TrainedModel, tallies: Iterable[tuple[str, str | None, int]]) -> TrainedModel:
        """The model with the elected names. With neither a tagger nor classes, it keeps those that it has."""
        if self._tagger is None and self._classes is None:
            return trained
        votes: dict[str, Vote] = {}
        if self._classes:
            votes |= elect(_class_ballots(trained, self._classes), "semframe", self._least)
        ballots = _framenet_ballots(tallies)
        for letter in (".E", ".S"):
            votes |= elect({key: ballots[key] for key in ballots if letter in key}, "framenet", self._least)
        return replace(trained, votes=votes)


def elect(ballots: Mapping[str, Ballots], source: str, min_share: float) -> dict[str, Vote]:
    """Each member's most distinctive name, among those with `min_share` of its vote.

    A name scores its share times the log of that share over its share of all members' votes. So bombs are an
    Explosive, though more of them are a Theme.
    """
    cast = sum(ballot.voters for ballot in ballots.values())
    overall: dict[str, float] = defaultdict(float)
    for entry in ballots.values():
        for name, count in entry.votes.items():
            overall[name] += count / max(cast, 1)
    elected = {}
    for member, (voters, votes) in ballots.items():
        shares = {name: n / voters for name, n in votes.items() if n >= max(min_share * voters, _LEAST_VOTES)}
        scores = {name: share * math.log(1 + share / overall[name]) for name, share in sorted(shares.items())}
        if scores:
            name = max(scores, key=scores.__getitem__)
            elected[member] = Vote(source, name, round(shares[name], 4))
    return elected


def _framenet_ballots(tallies: Iterable[tuple[str, str | None, int]]) -> dict[str, Ballots]:
    votes: dict[str, Counter[str | None]] = defaultdict(Counter)
    for member, name, count in tallies:
        votes[member][name] += count
    return {
        member: Ballots(counter.total(), {k: n for k, n in counter.items() if k})
        for member, counter in votes.items()
    }


def _class_ballots(trained: TrainedModel, classes: VerbClasses) -> dict[str, Ballots]:
    """Each event's ballots, in which a training clause votes for the classes of its head's first sense."""
    words, ballots = trained.featuriser.vocabularies[EVENT_HEAD], {}
    names = [{verb_class.name for verb_class in classes.of(word, first_sense=True)} for word in words]
    for event, counts in zip(
        trained.ids.events, trained.counts.emissions[EVENT_HEAD].T.tolist(), strict=True
    ):
        votes: dict[str, float] = defaultdict(float)
        for choices, count in zip(names, counts, strict=True):
            for name in choices:
                votes[name] += count
        ballots[event] = Ballots(sum(counts), votes)
    return ballots
