"""What the report shows of a corpus: counts, examples and a sample of documents. Its size is bounded."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl
from jinja2.utils import htmlsafe_json_dumps

from profinder.extraction.assignments import IS_CONTENT, shares
from profinder.extraction.trained import Trained
from profinder.report.highlight import FILLER, TRIGGER, Piece, pieces
from profinder.store.corpus import Corpus
from profinder.store.tables import CLAUSE, Partition, join

DOCUMENT_BYTES = 5_000_000
_BYTES_PER_CHARACTER = 2.2  # With the markup, in typical text. The budget itself is checked exactly.
_LONGEST_DOCUMENT, _MOST_DOCUMENTS = 20_000, 5000
_EXAMPLES, _EXAMPLES_KEPT = 4, 40


class Example(NamedTuple):
    score: float
    doc_id: str
    lemma: str
    pieces: list[Piece]


@dataclass
class Digest:
    """Those of consecutive partitions add up.

    Attributes:
        clauses: By frame.
        led: The number of documents in which each frame is the largest.
        shown: The sampled documents, each as JSON.
    """

    sizes: Counter[str] = field(default_factory=Counter)
    clauses: Counter[str] = field(default_factory=Counter)
    led: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[Example]] = field(default_factory=dict)
    shown: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, partition: Partition, trained: Trained, corpus: Corpus) -> "Digest":
        content, fillers = (
            partition.clauses.filter(IS_CONTENT),
            partition.arguments.filter("modelled", IS_CONTENT),
        )
        sized = content.group_by("document", "frame", maintain_order=True).len()
        frames = sized.sort("len", descending=True, maintain_order=True).group_by("document").agg("frame")
        return cls(
            Counter(documents=len(partition.documents), extractions=len(fillers)),
            Counter(dict(partition.clauses["frame"].value_counts().iter_rows())),
            Counter(frames["frame"].list.first().to_list()),
            _examples(partition, content, fillers, trained),
            list(_shown(join(_sampled(partition, corpus), frames, "document"), content, fillers)),
        )

    @classmethod
    def total(cls, parts: Iterable["Digest"]) -> "Digest":
        whole, room = cls(), DOCUMENT_BYTES
        for part in parts:
            whole.sizes += part.sizes
            whole.clauses += part.clauses
            whole.led += part.led
            for frame, own in part.examples.items():
                ranked = sorted([*whole.examples.get(frame, ()), *own], key=lambda example: -example.score)
                whole.examples[frame] = ranked[:_EXAMPLES_KEPT]
            for entry in part.shown:
                if len(entry) <= room:
                    room -= len(entry)
                    whole.shown.append(entry)
        return whole

    def best_examples(self, frame: str) -> list[Example]:
        """Of different sentences, and of different triggers while there are any."""
        ranked = sorted(self.examples.get(frame, ()), reverse=True)
        by_sentence = {"".join(piece.text for piece in e.pieces).casefold(): e for e in reversed(ranked)}
        uses: Counter[str] = Counter()
        keyed: list[tuple[int, int, Example]] = []
        for example in sorted(by_sentence.values(), reverse=True):
            keyed.append((uses[example.lemma], len(keyed), example))
            uses[example.lemma] += 1
        return [example for *_, example in sorted(keyed)[:_EXAMPLES]]


def _examples(
    partition: Partition, content: pl.DataFrame, fillers: pl.DataFrame, trained: Trained
) -> dict[str, list[Example]]:
    """A good example is a short sentence with a typical trigger and typical fillers."""
    typical = [f"{member.id} {word}" for f in trained.frames for member in f.members for word in member.words]

    def is_typical(member: str) -> pl.Expr:
        return pl.concat_str(member, "lemma", separator=" ").is_in(typical).cast(pl.Float64)

    worth = fillers.select(*CLAUSE, filled=pl.col("probability") * (1 + is_typical("slot")))
    filled = worth.filter(pl.int_range(pl.len()).over(CLAUSE) < 3).group_by(CLAUSE).sum()
    length = pl.col("sentence_end") - pl.col("sentence_start")
    score = pl.col("filled").fill_null(0) + 3 * is_typical("event") + 2 * pl.col("share")
    score -= (length - 120).abs() / 60 + 5 * pl.col("negated")
    scored = join(join(content, filled, CLAUSE), shares(partition), ["document", "frame"])
    ranked = scored.with_columns(score=score).sort("score", descending=True, maintain_order=True)
    best = ranked.filter(pl.int_range(pl.len()).over("frame") < _EXAMPLES_KEPT).with_row_index("example")

    places = best.select("example", "document", "frame", "sentence_start", "sentence_end")
    same = join(places, content.select(*CLAUSE, "frame", *TRIGGER), ["document", "frame"], "inner")
    same = same.filter(pl.col("start").is_between("sentence_start", "sentence_end", closed="left"))
    triggers = same.select("example", *TRIGGER).rows_by_key("example")
    theirs = join(same.select("example", *CLAUSE), fillers, CLAUSE, "inner")
    arguments = theirs.select("example", *FILLER).rows_by_key("example")
    doc_ids = partition.documents["doc_id"][partition.place(best)]
    found: dict[str, list[Example]] = {}
    for row in best.with_columns(doc_ids).iter_rows(named=True):
        own = triggers[row["example"]], arguments.get(row["example"], ())
        marked = pieces(row["sentence_text"], row["sentence_start"], *own)
        found.setdefault(row["frame"], []).append(
            Example(row["score"], row["doc_id"][:80], row["lemma"], marked)
        )
    return found


def _sampled(partition: Partition, corpus: Corpus) -> pl.DataFrame:
    """The partition's part of an even sample through the corpus."""
    size = _BYTES_PER_CHARACTER * int(corpus.index["characters"].clip(0, _LONGEST_DOCUMENT).sum())
    rate = min(1.0, DOCUMENT_BYTES / max(size, 1), _MOST_DOCUMENTS / len(corpus.index))
    number = pl.col("document")
    return partition.documents.filter(((number + 1) * rate).ceil() > (number * rate).ceil())


def _shown(documents: pl.DataFrame, content: pl.DataFrame, fillers: pl.DataFrame) -> Iterator[str]:
    marks = [
        join(table.select("document", *columns), documents, "document", "semi").rows_by_key("document")
        for table, columns in ((content, TRIGGER), (fillers, FILLER))
    ]
    for row in documents.iter_rows(named=True):
        marked = pieces(row["text"][:_LONGEST_DOCUMENT], 0, *(own.get(row["document"], ()) for own in marks))
        entry = {
            "id": row["doc_id"][:200],
            "frames": row["frame"] or [],
            "pieces": [piece if piece.member else piece.text for piece in marked],
            "cut": len(row["text"]) > _LONGEST_DOCUMENT,
            "metadata": [
                (key[:60], str(value).strip()[:120])
                for key, value in json.loads(row["metadata"]).items()
                if isinstance(value, str | int | float) and str(value).strip()
            ][:12],
        }
        yield str(htmlsafe_json_dumps(entry, separators=(",", ":")))
