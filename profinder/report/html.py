"""The HTML report: one file that works offline, and whose size doesn't grow with the corpus."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import jinja2

from profinder.readers.document import Document
from profinder.report import charts
from profinder.report.highlight import Piece, pieces
from profinder.extraction.description import describe, names_by_id, readable
from profinder.extraction.assignments import Mention, Reading
from profinder.extraction.rows import sentence_around
from profinder.extraction.trained import Trained
from profinder.store.files import write_bytes

DOCUMENT_BYTES = 5_000_000
_BYTES_PER_CHARACTER = 2.2  # With the markup, in typical text. The budget itself is checked exactly.
_LONGEST_DOCUMENT, _MOST_DOCUMENTS, _MOST_SLOTS = 20_000, 5000, 1500
_EXAMPLES, _EXAMPLES_KEPT = 4, 40
_COLOURS = (
    "#2563eb", "#dc2626", "#059669", "#d97706", "#7c3aed", "#0891b2", "#db2777", "#65a30d",
    "#ea580c", "#4338ca", "#0f766e", "#a16207", "#c026d3", "#0369a1", "#9f1239", "#3f6212",
)  # fmt: skip
_GREY = "#64748b"


class Example(NamedTuple):
    score: float
    doc_id: str
    lemma: str
    pieces: list[Piece]


class Report:
    """Give it every document's reading in turn, then write it."""

    def __init__(self, trained: Trained, documents: Sequence[Document], *, title: str) -> None:
        self._trained, self._title = trained, title
        self._frames = describe(trained)
        self._typical = {member.id: member.words for f in self._frames for member in f.members}
        self._examples: dict[str, list[Example]] = defaultdict(list)
        self._clauses: Counter[str] = Counter()
        self._led: Counter[str] = Counter()
        self._n_documents = self._n_extractions = self._bytes = 0
        self._shown: list[str] = []
        size = _BYTES_PER_CHARACTER * sum(
            min(len(document.text), _LONGEST_DOCUMENT) for document in documents
        )
        self._rate = min(1, DOCUMENT_BYTES / max(size, 1), _MOST_DOCUMENTS / max(len(documents), 1))

    def add(self, reading: Reading) -> None:
        content = [mention for mention in reading.mentions if not mention.is_background]
        self._clauses.update(mention.frame for mention in reading.mentions)
        self._n_extractions += sum(len(mention.fillers) for mention in content)
        frames = [frame for frame, _ in Counter(mention.frame for mention in content).most_common()]
        self._led.update(frames[:1])
        for mention in content:
            self._consider(reading, mention)
        self._n_documents += 1
        if self._n_documents * self._rate > len(self._shown):  # An even sample through the corpus.
            self._show(reading.document, content, frames)

    def _consider(self, reading: Reading, mention: Mention) -> None:
        """A good example is a short sentence with a typical trigger and typical fillers."""
        start, end = sentence_around(mention)
        score = sum(
            f.probability * (1 + (f.argument.lemma in self._typical[f.slot])) for f in mention.fillers[:3]
        )
        score += (
            3 * (mention.clause.lemma in self._typical[mention.event]) + 2 * reading.shares[mention.frame]
        )
        score -= abs(end - start - 120) / 60 + 5 * mention.clause.negated
        kept = self._examples[mention.frame]
        if len(kept) < _EXAMPLES_KEPT or score > kept[0].score:
            same = [
                m for m in reading.mentions if m.frame == mention.frame and start <= m.clause.trigger[0] < end
            ]
            marked = pieces(reading.document.text, (start, end), same)
            example = Example(score, reading.document.id[:80], mention.clause.lemma, marked)
            (heapq.heappush if len(kept) < _EXAMPLES_KEPT else heapq.heapreplace)(kept, example)

    def _show(self, document: Document, mentions: list[Mention], frames: list[str]) -> None:
        entry = {
            "id": document.id[:200],
            "frames": frames,
            "pieces": [
                p if p.member else p.text
                for p in pieces(document.text, (0, min(len(document.text), _LONGEST_DOCUMENT)), mentions)
            ],
            "cut": len(document.text) > _LONGEST_DOCUMENT,
            "metadata": [
                (k[:60], str(v).strip()[:120])
                for k, v in document.metadata.items()
                if isinstance(v, str | int | float) and str(v).strip()
            ][:12],
        }
        encoded = str(jinja2.utils.htmlsafe_json_dumps(entry, separators=(",", ":")))
        if self._bytes + len(encoded) <= DOCUMENT_BYTES:
            self._bytes += len(encoded)
            self._shown.append(encoded)

    def _best_examples(self, frame: str) -> list[Example]:
        """Of different sentences, and of different triggers while there are any."""
        ranked = sorted(self._examples[frame], reverse=True)
        by_sentence = {"".join(piece.text for piece in e.pieces).casefold(): e for e in reversed(ranked)}
        uses: Counter[str] = Counter()
        keyed: list[tuple[int, int, Example]] = []
        for example in sorted(by_sentence.values(), reverse=True):
            keyed.append((uses[example.lemma], len(keyed), example))
            uses[example.lemma] += 1
        return [example for *_, example in sorted(keyed)[:_EXAMPLES]]

    def write(self, path: Path) -> None:
        total, most = max(self._clauses.total(), 1), _MOST_SLOTS // len(self._frames)
        frames = [
            replace(
                frame,
                share=self._clauses[frame.id] / total,
                slots=sorted((slot for slot in frame.slots if slot.words), key=lambda slot: -slot.count)[
                    :most
                ],
                events=sorted(frame.events, key=lambda event: -event.count)[:most],
            )
            for frame in self._frames
        ]
        frames.sort(key=lambda frame: (frame.is_background, -frame.share))
        colours = {
            f.id: _GREY if f.is_background else _COLOURS[i % len(_COLOURS)] for i, f in enumerate(frames)
        }
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader("profinder.report"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.filters.update(readable=readable, percent="{:.0%}".format, number="{:,.0f}".format)
        page = environment.get_template("report.html").render(
            title=self._title,
            frames=[frame for frame in frames if not frame.is_background],
            background=next((frame for frame in frames if frame.is_background), None),
            colours=colours,
            names=names_by_id(self._frames),
            given=list(self._trained.chosen_names),
            led=self._led,
            examples=self._best_examples,
            charts=charts,
            history=self._trained.history,
            n_documents=self._n_documents,
            n_clauses=self._clauses.total(),
            n_extractions=self._n_extractions,
            documents=self._shown,
        )
        write_bytes(path, page.encode(errors="replace"))
