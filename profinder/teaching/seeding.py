"""Guidance tied to a corpus: seeds become priors, and examples become constraints on the E-step."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import torch

from profinder.text.clause import Argument, Clause, Span
from profinder.features.symbols import FEATURES, View, first_slot
from profinder.features.featuriser import Encoded, Featuriser
from profinder.text.parsing import Chunk
from profinder.readers.document import Document
from profinder.readers.files import warn_about
from profinder.teaching.guidance import Guidance
from profinder.learning.guide import LABEL, SEEDED_EVENT, SEEDED_SLOT, Guide
from profinder.model.batch import ClauseBatch
from profinder.model.emissions import ARGUMENT_HEAD, CASEFRAME, EVENT_HEAD
from profinder.model.priors import Prior
from profinder.extraction.trained import Trained
from profinder.errors import ProFinderError

# Pseudo-counts, as multiples of a word's own count in the corpus: for a slot's seed, and for the head
# that one of a named frame's events starts from. Without that anchor, the events drift towards
# whatever clauses stand near the seeds.
SEED_STRENGTH, ANCHOR = 10.0, 100.0
# Fewer with examples, since a string labels all its mentions, and the rarer heads are mostly chance ones.
MAX_EVENTS, MAX_EVENTS_FROM_EXAMPLES = 16, 6


class Resolved:
    def __init__(
        self,
        guidance: Guidance,
        featuriser: Featuriser,
        documents: Sequence[Document],
        sample: Sequence[Chunk],
    ) -> None:
        lemmas = {
            shown: lemma for lemma, shown in featuriser.spellings.items()
        }  # Users copy the report's words.
        self._frames = [frame.respelled(lemmas) for frame in guidance.frames]
        self._complete = set(guidance.complete)
        self._slots = [(at, role) for at, frame in enumerate(self._frames) for role in frame.slots]
        self._roles = list(dict.fromkeys(role for _, role in self._slots))
        self._spans = _example_spans(guidance, documents)
        # Reversed, so that the first to name a seed gets it at the start.
        self._frame_of = {word: at for at, f in reversed(list(enumerate(self._frames))) for word in f.events}
        self._slots_of = defaultdict(list)
        for number, (at, role) in enumerate(self._slots):
            for seed in self._frames[at].slots[role]:
                self._slots_of[seed].append(number)

        views = [
            (document, View(clauses, featuriser.settings, featuriser.types))
            for chunk in sample
            for document, clauses in zip(*chunk, strict=True)
        ]
        firsts = self._first_events(views)
        self._events = [(at, root) for at, words in enumerate(firsts) for root in range(len(words))]
        self._event_of = {(at, firsts[at][root]): number for number, (at, root) in enumerate(self._events)}
        kinds = [Counter[str]() for _ in self._slots]
        for document, view in views:
            for clause, argument in view.arguments:
                for number in self._matches(document, clause, argument):
                    kinds[number][first_slot(argument)] += 1
        roots = _roots(self._slots, kinds, featuriser.first_slots)
        self.guide = Guide(
            events=tuple(self._events),
            slots=tuple(roots),
            priors=tuple(self._priors(featuriser, [view for _, view in views], roots)),
            labels=tuple(1 + self._roles.index(role) for _, role in self._slots) if self._spans else (),
        )

    def _first_events(self, views: Sequence[tuple[Document, View]]) -> list[list[str]]:
        """For each named frame, the heads that get an event: those most often, and most reliably, seeded."""
        seeded = [Counter[str]() for _ in self._frames]
        chances: Counter[str] = Counter()
        for document, view in views:
            is_labelled = document.id in self._spans or document.id in self._complete
            for clause in view.clauses:
                if (frame := self._seeded_frame(document, clause)) >= 0:
                    seeded[frame][clause.lemma] += 1
                chances[clause.lemma] += frame >= 0 or is_labelled or not self._spans
        firsts = []
        for named, own in zip(self._frames, seeded, strict=True):
            if not own:
                raise ProFinderError(
                    f"The frame {named.name} has no seed or example that occurs in the corpus."
                )
            ranked = Counter({word: count * count / chances[word] for word, count in own.items()})
            found = [
                word
                for word, _ in ranked.most_common(MAX_EVENTS_FROM_EXAMPLES if self._spans else MAX_EVENTS)
            ]
            firsts.append(list(dict.fromkeys([*(word for word in named.events if word in own), *found])))
        return firsts

    def _priors(
        self, featuriser: Featuriser, views: Sequence[View], roots: Sequence[tuple[int, int]]
    ) -> Iterator[Prior]:
        ids = featuriser.ids
        counts = {
            name: Counter(item[0] for view in views for item in FEATURES[name].read(view))
            for name in (EVENT_HEAD, ARGUMENT_HEAD, CASEFRAME)
        }
        for (_, word), event in self._event_of.items():
            if word in ids[EVENT_HEAD]:
                yield Prior(
                    EVENT_HEAD, ids[EVENT_HEAD][word], *self._events[event], ANCHOR * counts[EVENT_HEAD][word]
                )
        unknown = [word for word in self._frame_of if word not in ids[EVENT_HEAD]]
        for seed, numbers in self._slots_of.items():
            name = CASEFRAME if ">" in seed else ARGUMENT_HEAD
            if seed in ids[name]:
                size = SEED_STRENGTH * counts[name][seed]
                yield from (Prior(name, ids[name][seed], *roots[number], size) for number in numbers)
            else:
                unknown.append(seed)
        warn_about(
            unknown, "seeds are not in the corpus's vocabulary (write lemmas, as in bomb or plant>dobj)"
        )

    def _label(self, document: Document, argument: Argument) -> str | None:
        spans = self._spans.get(document.id, ())
        return next(
            (role for (start, end), role in spans if start <= argument.head[0] and argument.head[1] <= end),
            None,
        )

    def _matches(self, document: Document, clause: Clause, argument: Argument) -> list[int]:
        """The named slots that an argument's label points to; or else its caseframe; or else its head."""
        if role := self._label(document, argument):
            return [number for number, (_, own) in enumerate(self._slots) if own == role]
        return self._slots_of.get(f"{clause.lemma}>{argument.relation}") or self._slots_of.get(
            argument.lemma, []
        )

    def annotate(self, chunk: Chunk, encoded: Encoded) -> ClauseBatch:
        """The batch, with the features that `Guide` describes."""
        events, slots, labels = [], [], []
        for document, view in zip(chunk.documents, encoded.views, strict=True):
            for clause in view.clauses:
                matches = [self._matches(document, clause, argument) for argument in clause.arguments]
                own = [self._label(document, argument) for argument in clause.arguments]
                frame = self._seeded_frame(document, clause)
                events.append(self._event_of.get((frame, clause.lemma), -1))
                slots += [next((n for n in numbers if self._slots[n][0] == frame), -1) for numbers in matches]
                unlabelled = 0 if document.id in self._complete else -1
                labels += [1 + self._roles.index(role) if role else unlabelled for role in own]
        batch = encoded.batch
        added = {
            SEEDED_SLOT: torch.tensor(slots, dtype=torch.long),
            LABEL: torch.tensor(labels, dtype=torch.long)[:, None],
        }
        return replace(
            batch,
            clause_features={**batch.clause_features, SEEDED_EVENT: torch.tensor(events, dtype=torch.long)},
            argument_features={**batch.argument_features, **added},
        )

    def _seeded_frame(self, document: Document, clause: Clause) -> int:
        """A head word turns up in every frame, so it decides only for a frame that has no other seeds."""
        if clause.lemma in self._frame_of:
            return self._frame_of[clause.lemma]
        for argument in clause.arguments:
            label = self._label(document, argument)
            for at in (self._slots[number][0] for number in self._matches(document, clause, argument)):
                frame = self._frames[at]
                only_heads = not frame.events and all(
                    ">" not in s for seeds in frame.slots.values() for s in seeds
                )
                if label or only_heads or f"{clause.lemma}>{argument.relation}" in self._slots_of:
                    return at
        return -1

    def named(self, trained: Trained) -> Trained:
        """Every slot that descends from a named one has its name."""
        names = {trained.ids.frames[at]: frame.name for at, frame in enumerate(self._frames)}
        roles = {root: role for root, (_, role) in zip(self.guide.slots, self._slots, strict=True)}
        for slot, lineage in zip(trained.ids.slots, trained.model.layout.slots, strict=True):
            if role := roles.get((lineage[0], lineage[1])):
                names[slot] = role
        return trained.renamed(names)


def _roots(
    slots: Sequence[tuple[int, str]], kinds: Sequence[Counter[str]], first_slots: Sequence[str]
) -> list[tuple[int, int]]:
    """A named slot takes over the broad role of most of its matches, or is new if that is taken."""
    roots: list[tuple[int, int]] = []
    for (frame, _), matched in zip(slots, kinds, strict=True):
        wanted = [first_slots.index(kind) for kind, _ in matched.most_common(1)]
        new = range(len(first_slots), len(first_slots) + len(slots))
        roots.append(next((frame, root) for root in (*wanted, *new) if (frame, root) not in roots))
    return roots


def _example_spans(guidance: Guidance, documents: Sequence[Document]) -> dict[str, list[tuple[Span, str]]]:
    """Every place in its document where an example's text stands, whatever the case and the line breaks."""
    wanted = {*(example.document for example in guidance.examples), *guidance.complete}
    texts = {document.id: document.text for document in documents if document.id in wanted}
    if missing := sorted(wanted - texts.keys()):
        raise ProFinderError(f"The guidance names the document {missing[0]}, and the corpus has no such id.")
    spans: dict[str, list[tuple[Span, str]]] = defaultdict(list)
    absent = []
    for document, role, text in guidance.examples:
        pattern = r"(?<!\w)" + r"\s+".join(map(re.escape, text.split())) + r"(?!\w)"
        found = [(match.span(), role) for match in re.finditer(pattern, texts[document], re.IGNORECASE)]
        spans[document] += found
        absent += [] if found else [f"{text!r} in {document}"]
    warn_about(absent, "examples are not in their documents, and are not used")
    return spans
