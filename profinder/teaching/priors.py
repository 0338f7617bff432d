"""Turns the guidance's seeds into Dirichlet priors, and into a start for the named frames."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import polars as pl
import torch

from profinder.errors import ProFinderError
from profinder.features.featuriser import Featuriser
from profinder.features.symbols import Items
from profinder.learning.guide import SEEDED_EVENT, SEEDED_SLOT, Guide
from profinder.model.batch import ClauseBatch
from profinder.model.emissions import ARGUMENT_HEAD, CASEFRAME, EVENT_HEAD
from profinder.model.priors import Prior
from profinder.store.tables import Partition, join, look_up_ids
from profinder.teaching.guidance import Guidance
from profinder.trained.model import TrainedModel

# Pseudo-counts, as multiples of a word's own count in the corpus: for a slot's seed, and for the head
# that one of a named frame's events starts from. Without that anchor, the events drift towards
# whatever clauses stand near the seeds.
SEED_STRENGTH, ANCHOR = 10.0, 100.0
MAX_EVENTS = 16


class SeedPriors:
    """The named frames in the terms of a corpus's vocabularies. `guide` is what the trainer takes.

    An argument's cue points to a named slot. It is its caseframe if that is a seed, and else its head.
    """

    def __init__(self, guidance: Guidance, featuriser: Featuriser, sample: Partition) -> None:
        self._frames = [frame.in_symbols(featuriser.spellings) for frame in guidance.frames]
        self._settings = featuriser.settings
        self._slots = [(at, role) for at, frame in enumerate(self._frames) for role in frame.slots]
        # Reversed, so that the first to name a seed gets it at the start.
        self._frame_of = {word: at for at, f in reversed(list(enumerate(self._frames))) for word in f.events}
        self._cues = pl.DataFrame(
            list(self._cue_rows()), {"cue": str, "slot": int, "frame": int, "decides": bool}, orient="row"
        )

        items = Items.of(featuriser.select(sample), self._settings)
        clauses, matches = self._matched(items)
        firsts = self._first_events(clauses)
        self._events = [(at, root) for at, words in enumerate(firsts) for root in range(len(words))]
        self._event_of = {(at, firsts[at][root]): number for number, (at, root) in enumerate(self._events)}
        broad = featuriser.roles(items).gather(matches["argument"])
        kinds = [Counter(broad.filter(matches["slot"] == number)) for number in range(len(self._slots))]
        # A slot for whom some verbs befall must leave the broad slot to all the other patients.
        for (at, role), found in zip(self._slots, kinds, strict=True):
            if self._frames[at].is_outcome(role) and 2 * found["patient"] > found.total():
                found.clear()
        roots = _roots(self._slots, kinds, featuriser.first_slots)
        self.guide = Guide(
            events=tuple(self._events),
            slots=tuple(roots),
            priors=tuple(self._priors(featuriser, items, roots)),
        )

    def _cue_rows(self) -> Iterator[tuple[str, int, int, bool]]:
        """Each cue, with its slot, its frame, and whether it decides the frame of the argument's clause.

        A head word turns up in every frame, so it decides only for a frame that has no other seeds.
        """
        for number, (at, role) in enumerate(self._slots):
            frame = self._frames[at]
            only_heads = not frame.events and all(
                ">" not in s for seeds in frame.slots.values() for s in seeds
            )
            yield from ((seed, number, at, only_heads or ">" in seed) for seed in frame.slots[role])

    def _matched(self, items: Items) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The clauses, each with its seeded `frame` or -1, and the named `slot` of each `argument`'s cue."""
        caseframe = pl.col("verb") + ">" + pl.col("relation")
        seeded = pl.when(caseframe.is_in(self._cues["cue"].to_list())).then(caseframe)
        cues = items.arguments.select(
            "item",
            argument=pl.int_range(pl.len()),
            cue=pl.coalesce(seeded, "lemma"),
        )
        matches = join(cues, self._cues, "cue", "inner")
        decided = matches.filter("decides").unique("item", keep="first").select("item", "frame")
        by_head = pl.lit(pl.Series(look_up_ids(items.clauses["lemma"], self._frame_of, -1)))
        clauses = join(items.clauses.with_columns(item=pl.int_range(pl.len())), decided, "item")
        frame = pl.when(by_head >= 0).then(by_head).otherwise(pl.col("frame").fill_null(-1))
        return clauses.with_columns(frame=frame), matches

    def _first_events(self, clauses: pl.DataFrame) -> list[list[str]]:
        """For each named frame, the heads that get an event: those most often, and most reliably, seeded."""
        chances, firsts = Counter(clauses["lemma"]), []
        for at, named in enumerate(self._frames):
            if not (heads := Counter(clauses.filter(frame=at)["lemma"])):
                raise ProFinderError(f"The frame {named.name} has no seed that occurs in the corpus.")
            ranked = Counter({word: count * count / chances[word] for word, count in heads.items()})
            found = [word for word, _ in ranked.most_common(MAX_EVENTS)]
            firsts.append(list(dict.fromkeys([*(word for word in named.events if word in heads), *found])))
        return firsts

    def _priors(
        self, featuriser: Featuriser, items: Items, roots: Sequence[tuple[int, int]]
    ) -> Iterator[Prior]:
        ids, symbols = featuriser.ids, items.symbols([EVENT_HEAD, ARGUMENT_HEAD, CASEFRAME])
        counts = {name: Counter(columns[0].to_list()) for name, columns in symbols.items()}
        for (_, word), event in self._event_of.items():
            if word in ids[EVENT_HEAD]:
                size = ANCHOR * counts[EVENT_HEAD][word]
                frame, root = self._events[event]
                yield Prior(EVENT_HEAD, ids[EVENT_HEAD][word], frame, root, size)
        for seed, numbers in self._cues.group_by("cue", maintain_order=True).agg("slot").iter_rows():
            name = CASEFRAME if ">" in seed else ARGUMENT_HEAD
            if seed in ids[name]:
                size = SEED_STRENGTH * counts[name][seed]
                yield from (Prior(name, ids[name][seed], *roots[int(n)], size) for n in numbers)

    def annotate(self, partition: Partition, batch: ClauseBatch) -> ClauseBatch:
        """The partition's batch, with the features that `Guide` describes."""
        clauses, matches = self._matched(Items.of(partition, self._settings))
        first_events = pl.DataFrame(
            [(*key, number) for key, number in self._event_of.items()],
            ["frame", "lemma", "event"],
            orient="row",
        )
        events = join(clauses, first_events, ["frame", "lemma"])["event"].fill_null(-1)
        in_frame = join(matches, clauses.select("item", "frame"), ["item", "frame"], "semi")
        chosen = in_frame.unique("argument", keep="first")
        slots = torch.full((batch.n_arguments,), -1).index_put(
            (_longs(chosen["argument"]),), _longs(chosen["slot"])
        )
        return replace(
            batch,
            clause_features={**batch.clause_features, SEEDED_EVENT: _longs(events)},
            argument_features={**batch.argument_features, SEEDED_SLOT: slots},
        )

    def names(self, trained: TrainedModel) -> dict[str, str]:
        """The user's names, by id. Every slot that descends from a named one has its name."""
        names = {trained.ids.frames[at]: frame.name for at, frame in enumerate(self._frames)}
        roles = {root: role for root, (_, role) in zip(self.guide.slots, self._slots, strict=True)}
        for slot, lineage in zip(trained.ids.slots, trained.model.layout.slots, strict=True):
            if role := roles.get((lineage[0], lineage[1])):
                names[slot] = role
        return names


def _roots(
    slots: Sequence[tuple[int, str]], kinds: Sequence[Counter[str]], first_slots: Sequence[str]
) -> list[tuple[int, int]]:
    """Each named slot's frame and first slot: the broad role of most of its matches, or else a new one."""
    roots: list[tuple[int, int]] = []
    for (frame, _), matched in zip(slots, kinds, strict=True):
        wanted = [first_slots.index(kind) for kind, _ in matched.most_common(1)]
        new = range(len(first_slots), len(first_slots) + len(slots))
        roots.append(next((frame, root) for root in (*wanted, *new) if (frame, root) not in roots))
    return roots


def _longs(values: pl.Series) -> torch.Tensor:
    return torch.from_numpy(values.cast(pl.Int64).to_numpy(writable=True))
