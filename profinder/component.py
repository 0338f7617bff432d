"""A spaCy component: `nlp.add_pipe("profinder", config={"model": "RUN/model"})`.

It fills `doc.spans["events"]` with triggers labelled by event, `doc.spans["slots"]` with arguments
labelled by slot, `doc._.frames` with each frame's share, and `doc._.extractions` with the rows of
`extractions.jsonl`.

spaCy imports this module whenever it starts, so the rest of ProFinder is imported on first use.
"""

import functools
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from multiprocessing.util import Finalize
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span
from spacy.util import minibatch

from profinder.errors import ProFinderError, ProFinderWarning

Findings = tuple[dict[str, float], list[dict[str, Any]], list[dict[str, Any]]]
"""A document's shares of the frames, its extractions and its events."""
_FIRST_PROCESS = os.getpid()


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

    def _named(self) -> str:
        if self._folder is None:
            raise ProFinderError('Name a model: nlp.add_pipe("profinder", config={"model": "RUN/model"})')
        return self._folder

    def _load(self) -> Any:
        if self._trained is None:
            self._trained = _loaded(self._named(), self._device)
        return self._trained

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        from profinder.readers.parsed import check_lemmas

        for group in minibatch(docs, batch_size):
            for doc in group:
                if not (doc.has_annotation("DEP") and doc.has_annotation("POS")):
                    raise ProFinderError("The profinder component needs a tagger and a parser before it.")
                check_lemmas(doc)
            if os.getpid() == _FIRST_PROCESS:
                found = _findings(self._load(), group)
            else:
                sent = DocBin(docs=group).to_bytes()
                found = (
                    _helper(os.getpid()).submit(_findings_apart, self._named(), self._device, sent).result()
                )
            for doc, (shares, extractions, events) in zip(group, found, strict=True):
                doc._.frames, doc._.extractions = shares, extractions
                doc.spans["events"] = [_span(doc, row, row["event"]) for row in events]
                doc.spans["slots"] = [_span(doc, row["argument"], row["slot"]) for row in extractions]
            yield from group

    def to_disk(self, path: str | Path, **_: object) -> None:
        self._load().save(Path(path))

    def from_disk(self, path: str | Path, **_: object) -> Self:
        self._folder, self._trained = str(Path(path).absolute()), None
        self._load()
        return self


def _loaded(folder: str, device: str) -> Any:
    from profinder.model.device import resolve_device
    from profinder.trained.model import TrainedModel

    return TrainedModel.load(Path(folder)).to(resolve_device(device))


def _findings(trained: Any, docs: Sequence[Doc]) -> list[Findings]:
    from profinder import pipeline
    from profinder.extractions import rows
    from profinder.readers.document import Document
    from profinder.text.parsing import Parser
    from profinder.trained.assignments import IS_CONTENT

    documents = (Document(str(at), doc.text, parse=doc) for at, doc in enumerate(docs))
    with warnings.catch_warnings(action="ignore", category=ProFinderWarning):  # Of empty documents.
        parsed = pipeline.parse(documents, Parser(trained.featuriser.settings))
    findings = []
    for partition in pipeline.assign(trained, parsed.partitions):
        found = rows.extractions(partition, trained.labels, background=False).select(
            "document", *rows.nested()
        )
        extractions = found.drop("doc_id").rows_by_key("document", named=True)
        events = partition.clauses.filter(IS_CONTENT).rows_by_key("document", named=True)
        for number, shares in partition.documents.select("document", "frames").iter_rows():
            findings.append((shares, extractions.get(number, []), events.get(number, [])))
    return findings


@functools.cache
def _helper(process: int) -> Any:
    """`nlp.pipe(n_process=2)` forks, and the threads of torch and polars don't survive that, nor does CUDA.
    So a forked process hands the model's work to a fresh one, which ends when it has been idle a while."""
    from joblib.externals.loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(1, timeout=30)
    Finalize(pool, pool.shutdown, exitpriority=100)  # Or this process would wait that long to end.
    return pool


_kept = functools.cache(_loaded)


def _findings_apart(folder: str, device: str, docs: bytes) -> list[Findings]:
    from spacy.lang.en import English

    return _findings(_kept(folder, device), list(DocBin().from_bytes(docs).get_docs(English().vocab)))


def _span(doc: Doc, offsets: Mapping[str, int], label: str) -> Span:
    span = doc.char_span(offsets["start"], offsets["end"], label=label, alignment_mode="expand")
    assert span is not None  # The offsets are those of the same `Doc`'s tokens.
    return span
