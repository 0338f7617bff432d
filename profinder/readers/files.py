"""Any file or folder in, documents with unique ids out."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from profinder.readers import columns
from profinder.readers import records
from profinder.readers import sheets
from profinder.readers.decoding import read_text
from profinder.readers.document import Document
from profinder.readers.limits import MAX_CHARACTERS, MAX_DOCUMENTS, check_bytes
from profinder.errors import ProFinderError, ProFinderWarning, check_choice

SAMPLE = Path(__file__).parent / "data" / "sample.jsonl"

_TEXT = ("", ".txt", ".text")
_SUFFIXES = (
    *_TEXT,
    ".csv",
    ".tsv",
    ".xlsx",
    ".xlsm",
    ".json",
    ".jsonl",
    ".ndjson",
    ".parquet",
    ".conllu",
    ".spacy",
)
_SPLITS = {"none": None, "paragraphs": r"(?:\r?\n[^\S\n]*){2,}", "lines": r"[\r\n]+"}
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class ReadOptions:
    """Columns and sheets are found by themselves where they are plain. `split` cuts text files."""

    text_column: str | None = None
    id_column: str | None = None
    sheet: str | None = None
    split: str = "none"

    def __post_init__(self) -> None:
        check_choice("data.split", self.split, _SPLITS)


def read_corpus(path: Path, options: ReadOptions | None = None) -> list[Document]:
    path, options = path.expanduser(), options or ReadOptions()
    if not path.exists():
        raise ProFinderError(f"There is no file or folder {path}.")
    files = _files_under(path) if path.is_dir() else [path]
    check_bytes(path, sum(file.stat().st_size for file in files))
    documents = []
    for file in files:
        name = (file.relative_to(path) if path.is_dir() else Path(file.name)).with_suffix("").as_posix()
        found = _read_file(file, options)
        for number, document in enumerate(found, start=1):
            own_id = name if len(found) == 1 else f"{name}:{number}" if len(files) > 1 else str(number)
            documents.append(document if document.id else replace(document, id=own_id))
    if not documents:
        raise ProFinderError(f"{path} holds no documents.")
    return checked(documents)


def checked(documents: Sequence[Document]) -> list[Document]:
    """The same documents with unique ids. Repeated ids and empty texts each get one warning."""
    if len(documents) > MAX_DOCUMENTS:
        raise ProFinderError(f"There are {len(documents):,} documents, and the limit is {MAX_DOCUMENTS:,}.")
    taken = {document.id for document in documents}
    uses: Counter[str] = Counter()
    unique, renamed = [], []
    for document in documents:
        if len(document.text) > MAX_CHARACTERS:
            raise ProFinderError(
                f"Document {document.id} has {len(document.text):,} characters, and the limit is"
                f" {MAX_CHARACTERS:,}. For a text file, try data.split=paragraphs or data.split=lines."
            )
        doc_id = document.id
        uses[doc_id] += 1
        if uses[doc_id] > 1:
            while (doc_id := f"{document.id}#{uses[document.id]}") in taken:
                uses[document.id] += 1
            renamed.append(doc_id)
        # Half an emoji, as a cut-off JSON string leaves, can't be parsed or written out.
        unique.append(replace(document, id=doc_id, text=_SURROGATE.sub("\ufffd", document.text)))
    warn_about(renamed, "documents repeat an earlier id, and are kept under a new one")
    warn_about([d.id for d in unique if not d.text.strip()], "documents are empty, and give no extractions")
    return unique


def warn_about(names: Sequence[str], problem: str) -> None:
    if names:
        examples = ", ".join(names[:3]) + (", ..." if len(names) > 3 else "")
        warnings.warn(f"{len(names):,} of the {problem}: {examples}", ProFinderWarning, stacklevel=2)


def _files_under(folder: Path) -> list[Path]:
    """Hidden files, and the lock files that Office leaves, are no part of a corpus."""
    visible = sorted(
        file
        for file in folder.rglob("*")
        if file.is_file() and not any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
    )
    warn_about(
        [f.name for f in visible if f.suffix.lower() not in _SUFFIXES],
        "files are of other kinds, and are not read",
    )
    return [file for file in visible if file.suffix.lower() in _SUFFIXES]


def _read_file(path: Path, options: ReadOptions) -> list[Document]:
    rows: Iterable[columns.Record]
    match path.suffix.lower():
        case ".conllu" | ".spacy" as suffix:
            from profinder.corpus import parsed  # It imports spaCy, which takes seconds.

            return (parsed.read_conllu if suffix == ".conllu" else parsed.read_docbin)(path)
        case ".csv" | ".tsv":
            rows = sheets.read_delimited(path, options.text_column)
        case ".xlsx" | ".xlsm":
            rows = sheets.read_workbook(path, options.text_column, options.sheet)
        case ".json" | ".jsonl" | ".ndjson":
            rows = records.read_json(path, options.text_column)
        case ".parquet":
            rows = records.read_parquet(path)
        case suffix if suffix in (*_TEXT, ".md"):
            if options.text_column:
                raise ProFinderError(
                    f"{path} is read as plain text, which has no columns. Name a table .csv or .tsv."
                )
            text, boundary = read_text(path), _SPLITS[options.split]
            parts = [part for part in re.split(boundary, text) if part.strip()] if boundary else [text]
            return [Document("", part) for part in parts]
        case suffix:
            raise ProFinderError(
                f"Can't read {suffix} files, such as {path}. Use one of: {' '.join(_SUFFIXES[1:])}."
            )
    return columns.to_documents(rows, path, text_column=options.text_column, id_column=options.id_column)
