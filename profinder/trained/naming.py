"""Names for induced events and slots, by the vote of their members."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import polars as pl
import torch

from profinder.features.verb_classes import VerbClasses
from profinder.learning import ranks
from profinder.model.emissions import EVENT_HEAD
from profinder.settings.jobs import NameSettings
from profinder.store.tables import Partition
from profinder.text.tabulation import clauses_of
from profinder.trained.description import Vote
from profinder.trained.model import TrainedModel

if TYPE_CHECKING:
    from profinder.framenet.tagger import Tagger

_LEAST_VOTES = 3
_CLAUSES = 20_000


class Ballots(NamedTuple):
    """An event's or a slot's members, and how many vote for each name. Some vote for none."""

    voters: float
    votes: Mapping[str, float]


class Namer:
    """It opens its files at once, so that a wrong path stops a job before the job's work."""

    def __init__(self, settings: NameSettings, device: torch.device) -> None:
        self._least = settings.min_share
        self._tagger = None
        if settings.framenet:
            from profinder.framenet.tagger import Tagger  # It imports spaCy, which takes seconds.

            self._tagger = Tagger.load(Path(settings.framenet).expanduser(), device)
        self._classes = VerbClasses.load(settings.semframe) if settings.semframe else None

    def named(self, trained: TrainedModel, partitions: Iterable[Partition]) -> TrainedModel:
        """With neither a tagger nor classes, the model keeps whatever votes it has. The partitions are
        this rank's, with their assignments."""
        if self._tagger is None and self._classes is None:
            return trained
        votes: dict[str, Vote] = {}
        if self._classes:
            votes |= elect(_class_ballots(trained, self._classes), "semframe", self._least)
        if self._tagger:
            for ballots in _framenet_ballots(partitions, self._tagger):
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


def _framenet_ballots(partitions: Iterable[Partition], tagger: "Tagger") -> list[dict[str, Ballots]]:
    """The events', in which each clause votes for its frame, and the slots', by their arguments' roles."""
    tallies: list[list[pl.DataFrame]] = [[], []]
    for assigned in partitions:
        clauses, tagged = clauses_of(assigned), []
        while some := list(islice(clauses, _CLAUSES)):
            tagged += tagger.tag(some)
        voters = assigned.clauses["event"], assigned.arguments["slot"]
        choices = [own.frame for own in tagged], [role for own in tagged for role in own.roles]
        for tally, members, names in zip(tallies, voters, choices, strict=True):
            cast = pl.DataFrame([members.alias("member"), pl.Series("name", names, pl.String)])
            tally.append(cast.drop_nulls("member").group_by("member", "name", maintain_order=True).len())
    return [_counted(part for own in ranks.gather(tally) for part in own) for tally in tallies]


def _counted(tallies: Iterable[pl.DataFrame]) -> dict[str, Ballots]:
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for member, name, count in (row for tally in tallies for row in tally.iter_rows()):
        votes[member][name] += count
    return {
        member: Ballots(own.total(), {k: n for k, n in own.items() if k}) for member, own in votes.items()
    }


def _class_ballots(trained: TrainedModel, classes: VerbClasses) -> dict[str, Ballots]:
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
