"""A spaCy component: `nlp.add_pipe("profinder", config={"model": "RUN/model"})`.

It fills `doc.spans["events"]` with triggers labelled by event, `doc.spans["slots"]` with arguments
labelled by slot, `doc._.frames` with each frame's share, and `doc._.extractions` with the rows of
`extractions.jsonl`.

spaCy imports this module whenever it starts, so the rest of ProFinder is imported on first use.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from profinder.errors import ProFinderError


@Language.factory(
    "profinder",
    default_config={"model": None, "device": "auto"},
    requires=["token.dep", "token.pos", "token.lemma"],
    assigns=["doc.spans", "doc._.frames", "doc._.extractions"],
)
def make_component(nlp: Language, name: str, model: str | None, device: str) -> "FrameComponent":
    return FrameComponent(model, device)


class FrameComponent:
    """It reads the pipeline's own parse. The model is loaded late, so that a saved pipeline can
    bring its own copy in place of the folder that its config names."""

    def __init__(self, model: str | None, device: str) -> None:
        self._folder, self._device = model, device
        self._trained: Any = None
        for extension in ("frames", "extractions"):
            Doc.set_extension(extension, default=None, force=True)

    def _load(self) -> Any:
        from profinder.model.device import resolve_device
        from profinder.extraction.description import describe, names_by_id
        from profinder.extraction.trained import Trained

        if self._trained is None:
            if self._folder is None:
                raise ProFinderError('Name a model: nlp.add_pipe("profinder", config={"model": "RUN/model"})')
            self._trained = Trained.load(Path(self._folder)).to(resolve_device(self._device))
            self._names = names_by_id(describe(self._trained))
        return self._trained

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        from profinder.text.parsing import Chunk
        from profinder.text.english.rules import find_clauses
        from profinder.readers.document import Document
        from profinder.extraction.assignments import read
        from profinder.extraction.rows import extraction_rows

        trained = self._load()
        for group in minibatch(docs, batch_size):
            if not all(doc.has_annotation("DEP") and doc.has_annotation("POS") for doc in group):
                raise ProFinderError("The profinder component needs a tagger and a parser before it.")
            chunk = Chunk([Document("", doc.text) for doc in group], [find_clauses(doc) for doc in group])
            for doc, reading in zip(group, read(trained, [chunk]), strict=True):
                rows = list(extraction_rows(reading, self._names, background=False))
                doc._.frames = reading.shares
                doc._.extractions = [{k: v for k, v in row.items() if k != "doc_id"} for row in rows]
                content = [mention for mention in reading.mentions if not mention.is_background]
                doc.spans["events"] = [_span(doc, m.clause.trigger, m.event) for m in content]
                doc.spans["slots"] = [
                    _span(doc, f.argument.phrase, f.slot) for m in content for f in m.fillers
                ]
                yield doc

    def to_disk(self, path: str | Path, **_: object) -> None:
        self._load().save(Path(path))

    def from_disk(self, path: str | Path, **_: object) -> Self:
        self._folder, self._trained = str(path), None
        self._load()
        return self


def _span(doc: Doc, offsets: tuple[int, int], label: str) -> Span:
    span = doc.char_span(*offsets, label=label, alignment_mode="expand")
    assert span is not None  # The offsets are those of the same `Doc`'s tokens.
    return span
