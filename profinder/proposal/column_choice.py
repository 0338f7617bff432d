"""Chooses the table's columns together, each for what it adds to the others."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from profinder.columns.selection import selected
from profinder.incidents.incident import Incidents
from profinder.proposal.candidate import Candidate, FactIndex, Sort
from profinder.proposal.event_columns import EventColumns
from profinder.proposal.role_columns import RoleColumns
from profinder.proposal.word_classes import WordVectors
from profinder.readers.column_spec import ColumnSpec, ColumnType
from profinder.store.tables import Partition
from profinder.text.english import titles
from profinder.trained.model import FIXED_TITLES, MOST_COLUMNS, TrainedModel


class _Worth(NamedTuple):
    """What a full and varied column of a sort is worth.

    Attributes:
        decay: The share of that which each further one keeps.
        enough: The number of equally common values that counts as varied.
        family: Columns of one family are not to rest on the same words.
    """

    full: float
    decay: float
    enough: int
    family: str


_WORTH: dict[Sort, _Worth] = {  # In the order in which the table has them.
    "value": _Worth(full=1.1, decay=1, enough=2, family="numbers"),
    "age": _Worth(full=1.1, decay=0.5, enough=4, family="numbers"),
    "actor": _Worth(full=1.2, decay=0.7, enough=20, family="nouns"),
    "thing": _Worth(full=0.8, decay=0.75, enough=20, family="nouns"),
    "class": _Worth(full=1.05, decay=0.9, enough=6, family="nouns"),
    "event": _Worth(full=1, decay=1, enough=3, family="events"),
    "outcome": _Worth(full=1, decay=1, enough=2, family="verbs"),
    "people": _Worth(full=2, decay=0.8, enough=3, family="numbers"),
    "number": _Worth(full=1.1, decay=0.75, enough=6, family="numbers"),
    "yes_no": _Worth(full=0.8, decay=0.85, enough=1, family="verbs"),
}
_ALWAYS = ("kind", "date", "place")
_LEAST_GAIN, _LEAST_GAIN_IN_KIND = 0.25, 0.55
_REPEATED = 0.7  # A column is dropped if a fuller one has this share of its words.
_MOST_OF_A_KIND = 6
_OWN = 0.2  # A kind has a column if it fills it this often, as a share of the kind that does so most.


class _Tried(NamedTuple):
    """A candidate, with its worth if it were full, the words that it rests on, and its rows by kind."""

    candidate: Candidate
    worth: float
    spans: set[tuple[int, int]]
    by_kind: Counter[str | None]


def choose_columns(trained: TrainedModel, sample: Partition) -> dict[str, ColumnSpec]:
    """The codebook for an assigned sample: the date, the place, the best others, and each kind's own."""
    incidents = Incidents(sample, trained)
    facts = incidents.facts.with_columns(document=pl.Series(sample.place(incidents.facts)))
    index, kinds = FactIndex(facts, len(sample.documents)), sample.documents["kind"]
    words = WordVectors.of(sample, facts, trained.featuriser.encoder, trained.model.device)
    pool = [tried for one in _candidates(incidents, index, words) if (tried := _tried(one, index, kinds))]
    sizes = Counter(kinds)
    has_scenarios = bool(trained.featuriser.kinds and trained.featuriser.kinds.are_scenarios)
    main = _best(pool, [], sizes, MOST_COLUMNS - len(_ALWAYS), _LEAST_GAIN)
    chosen = sorted(main, key=lambda tried: list(_WORTH).index(tried.candidate.sort))
    for kind, _ in sizes.most_common() if has_scenarios else ():
        chosen += _best_of_kind(pool, chosen, sizes, kind)
    columns = {
        "date": _general("date", "date", index, 0),
        "place": _general("place", "text", index, index.least),
    }
    for tried in chosen:
        spec, its_kinds = tried.candidate.spec, _kinds(tried, sizes)
        if spec.induced and has_scenarios and len(its_kinds) < len(sizes):
            spec = spec.changed(induced=spec.induced.model_copy(update={"kinds": its_kinds}))
        columns[tried.candidate.title] = spec
    return columns


def _general(name: str, type: ColumnType, index: FactIndex, least: float) -> ColumnSpec:
    """A column that every table has. Where hardly any text has a place, those few are mostly mistakes.

    A corpus that is tiny, or is read by the narrow rules, may lack the role. The plain facts then stand in.
    """
    source = f"role:{name}" if 2 * index.size(f"role:{name}") > index.size(name) else name
    return Candidate.of(titles.GENERAL[name], type, [source] * (index.size(source) >= least), "value").spec


def _candidates(incidents: Incidents, index: FactIndex, words: WordVectors) -> Iterator[Candidate]:
    assert incidents.trained.roles
    of_roles = RoleColumns(incidents, index, words)
    for role in incidents.trained.roles.roles:
        yield from of_roles.of(role)
    yield from EventColumns(index, words, incidents.participants.mentions)
    share = index.size("sex") / index.n_documents
    yield Candidate.of(titles.GENERAL["sex"], "category", ["sex"], "value", share, labels=["male", "female"])


def _tried(candidate: Candidate, index: FactIndex, kinds: pl.Series) -> _Tried | None:
    assert candidate.spec.induced
    if index.size(*(sources := candidate.spec.induced.sources)) < index.least:
        return None
    evidence, worth = selected(candidate.spec, index.of(*sources)), _WORTH[candidate.sort]
    if len(documents := evidence["document"].unique()) < index.least:
        return None
    spans, full = set(evidence["document", "end"].iter_rows()), worth.full * candidate.quality
    if candidate.sort == "yes_no":  # Every text gets an answer.
        return _Tried(candidate, full, spans, Counter(kinds))
    counts = evidence.group_by(pl.col("value").str.to_lowercase(), "number").len()["len"]
    shares = counts.sort().to_numpy() / len(evidence)
    if candidate.sort == "people":  # That there were none is news too.
        shares = np.append(shares, 1) / 2
    variety = min(float(-shares @ np.log(shares)) / math.log(worth.enough), 1)
    return _Tried(candidate, full * variety, spans, Counter(kinds.gather(documents)))


def _best(
    pool: Sequence[_Tried], before: Sequence[_Tried], sizes: Counter[str | None], most: int, least: float
) -> list[_Tried]:
    """The best columns to add for the documents of these kinds, by greedy choice.

    A column gains by being often filled and varied, and by resting on words that no chosen column has used.
    """
    chosen, taken = list[_Tried](), Counter[Sort]()
    used, names = defaultdict[str, set[tuple[int, int]]](set), {*FIXED_TITLES, *_ALWAYS}

    def take(tried: _Tried) -> None:
        used[_WORTH[tried.candidate.sort].family] |= tried.spans
        names.add(tried.candidate.title)

    def gain(tried: _Tried) -> float:
        title, _, sort, _ = tried.candidate
        filled = math.sqrt(sum(tried.by_kind[kind] for kind in sizes) / sizes.total())
        novelty = len(tried.spans - used[_WORTH[sort].family]) / len(tried.spans)
        return (title not in names) * tried.worth * filled * _WORTH[sort].decay ** taken[sort] * novelty**2

    for tried in before:
        take(tried)
    while pool and len(chosen) < most and gain(best := max(pool, key=gain)) >= least:
        take(best)
        chosen.append(best)
        taken[best.candidate.sort] += 1
    return [
        tried
        for at, tried in enumerate(chosen)
        if not any(_repeats(tried, later) for later in chosen[at + 1 :])
    ]


def _best_of_kind(
    pool: Sequence[_Tried], before: Sequence[_Tried], sizes: Counter[str | None], kind: str | None
) -> list[_Tried]:
    """The best columns to add for one kind, of those that under half of the kinds have."""
    narrow = [tried for tried in pool if kind in (its := _kinds(tried, sizes)) and 2 * len(its) < len(sizes)]
    room = _MOST_OF_A_KIND - sum(tried in narrow for tried in before)
    return _best(narrow, before, Counter({kind: sizes[kind]}), room, _LEAST_GAIN_IN_KIND)


def _repeats(tried: _Tried, other: _Tried) -> bool:
    families = {_WORTH[one.candidate.sort].family for one in (tried, other)}
    return len(families) == 1 and len(tried.spans & other.spans) >= _REPEATED * len(tried.spans)


def _kinds(tried: _Tried, sizes: Counter[str | None]) -> list[str]:
    """The kinds of document that have a column."""
    shares = {kind: tried.by_kind[kind] / (size + 1) for kind, size in sizes.items() if kind}
    return sorted(kind for kind, share in shares.items() if share >= _OWN * max(shares.values()))
