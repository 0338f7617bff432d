"""A spaCy component: `nlp.add_pipe("profinder", config={"model": "RUN/model"})`.

It fills `doc.spans["events"]` with triggers labelled by event, `doc.spans["slots"]` with arguments
labelled by slot, `doc._.frames` with each frame's share, and `doc._.extractions` with the rows of
`extractions.jsonl`.

spaCy imports this module whenever it starts, so the rest of ProFinder is imported on first use.
"""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from profinder.errors import ProFinderError, ProFinderWarning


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
        from profinder.extraction.trained import Trained
        from profinder.model.device import resolve_device

        if self._trained is None:
            if self._folder is None:
                raise ProFinderError('Name a model: nlp.add_pipe("profinder", config={"model": "RUN/model"})')
            self._trained = Trained.load(Path(self._folder)).to(resolve_device(self._device))
        return self._trained

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        from profinder import pipeline
        from profinder.readers.document import Document
        from profinder.text.parsing import Parser

        trained = self._load()
        for group in minibatch(docs, batch_size):
            if not all(doc.has_annotation("DEP") and doc.has_annotation("POS") for doc in group):
                raise ProFinderError("The profinder component needs a tagger and a parser before it.")
            documents = (Document(str(at), doc.text, parse=doc) for at, doc in enumerate(group))
            with warnings.catch_warnings(action="ignore", category=ProFinderWarning):  # Of empty documents.
                parsed = pipeline.parse(documents, Parser(trained.featuriser.settings))
            for partition in pipeline.assign(trained, parsed.partitions):
                _annotate(group, partition, trained.labels)
            yield from group

    def to_disk(self, path: str | Path, **_: object) -> None:
        self._load().save(Path(path))

    def from_disk(self, path: str | Path, **_: object) -> Self:
        self._folder, self._trained = str(path), None
        self._load()
        return self


def _annotate(docs: Sequence[Doc], partition: Any, labels: Mapping[str, str]) -> None:
    from profinder.extraction import rows
    from profinder.extraction.assignments import IS_CONTENT

    found = rows.extractions(partition, labels, background=False).select("document", *rows.nested())
    extractions = found.drop("doc_id").rows_by_key("document", named=True)
    events = partition.clauses.filter(IS_CONTENT).rows_by_key("document", named=True)
    for number, shares in partition.documents.select("document", "frames").iter_rows():
        doc = docs[number]
        doc._.frames, doc._.extractions = shares, extractions.get(number, [])
        doc.spans["events"] = [_span(doc, row, row["event"]) for row in events.get(number, ())]
        doc.spans["slots"] = [_span(doc, row["argument"], row["slot"]) for row in doc._.extractions]


def _span(doc: Doc, offsets: Mapping[str, int], label: str) -> Span:
    span = doc.char_span(offsets["start"], offsets["end"], label=label, alignment_mode="expand")
    assert span is not None  # The offsets are those of the same `Doc`'s tokens.
    return span
