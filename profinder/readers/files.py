"""Any file or folder in, a stream of documents out."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

from profinder.errors import ProFinderError, warn_about
from profinder.readers import columns, decoding, records, sheets
from profinder.readers.dating import dated
from profinder.readers.document import Document
from profinder.readers.limits import check_bytes
from profinder.settings.jobs import DataSettings
from profinder.store.ownership import not_a_corpus

SAMPLE = Path(__file__).parent / "data" / "sample.jsonl"
SAMPLE_SHEET = SAMPLE.with_name("accidents.csv")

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


def read_corpus(path: Path, options: DataSettings | None = None) -> Iterator[Document]:
    path, options = path.expanduser(), options or DataSettings()
    if not path.exists():
        raise ProFinderError(f"There is no file or folder {path}.")
    files = _files_under(path) if path.is_dir() else [path]
    check_bytes(path, sum(file.stat().st_size for file in files))
    documents = partial(_documents, path, files, options)
    yield from dated(documents, options.date_column, options.date_order)


def _documents(path: Path, files: list[Path], options: DataSettings) -> Iterator[Document]:
    is_empty = True
    for file in files:
        name = (file.relative_to(path) if path.is_dir() else Path(file.name)).with_suffix("").as_posix()
        found = _read_file(file, options)
        first = list(islice(found, 2))
        for number, document in enumerate(chain(first, found), start=1):
            own_id = name if len(first) == 1 else f"{name}:{number}" if len(files) > 1 else str(number)
            yield document if document.id else replace(document, id=own_id)
            is_empty = False
    if is_empty:
        raise ProFinderError(f"{path} holds no documents.")


def _files_under(top: Path) -> list[Path]:
    """Hidden files, Office's lock files, and what our own runs wrote are no part of a corpus."""
    visible, left_out = [], set[Path]()
    for place, folders, files in os.walk(top):
        left_out |= not_a_corpus(Path(place))
        for names in (folders, files):
            names[:] = [n for n in names if not n.startswith((".", "~$")) and Path(place, n) not in left_out]
        visible += [Path(place, name) for name in files]
    visible = sorted(file for file in visible if file not in left_out and file.is_file())
    warn_about(
        [f.name for f in visible if f.suffix.lower() not in _SUFFIXES],
        "files are of other kinds, and are not read",
    )
    return [file for file in visible if file.suffix.lower() in _SUFFIXES]


def read_records(path: Path, options: DataSettings) -> columns.Records | None:
    """None, unless it is a file of rows."""
    if not path.is_file():
        return None
    check_bytes(path, path.stat().st_size)
    match path.suffix.lower():
        case ".csv" | ".tsv":
            return sheets.read_delimited(path, options.text_column)
        case ".xlsx" | ".xlsm":
            return sheets.read_workbook(path, options.text_column, options.sheet)
        case ".json" | ".jsonl" | ".ndjson":
            return partial(records.read_json, path, options.text_column)
        case ".parquet":
            return partial(records.read_parquet, path)
    return None


def _read_file(path: Path, options: DataSettings) -> Iterator[Document]:
    if rows := read_records(path, options):
        return columns.to_documents(rows, path, text_column=options.text_column, id_column=options.id_column)
    match path.suffix.lower():
        case ".conllu" | ".spacy" as suffix:
            from profinder.readers import parsed  # It imports spaCy, which takes seconds.

            return iter((parsed.read_conllu if suffix == ".conllu" else parsed.read_docbin)(path))
        case suffix if suffix in (*_TEXT, ".md"):
            if options.text_column:
                raise ProFinderError(
                    f"{path} is read as plain text, which has no columns. Name a table .csv or .tsv."
                )
            if boundary := _SPLITS[options.split]:
                return (Document("", part) for part in _parts(path, boundary) if part.strip())
            return iter([Document("", decoding.read_text(path))])
        case suffix:
            raise ProFinderError(
                f"Can't read {suffix} files, such as {path}. Use one of: {' '.join(_SUFFIXES[1:])}."
            )


def _parts(path: Path, boundary: str) -> Iterator[str]:
    """White space at the end of a block is held back, as a boundary may go on in the next."""
    rest = ""
    with decoding.open_text(path) as file:
        while block := file.read(max(decoding.BLOCK, len(rest))):
            text = rest + block
            *whole, last = re.split(boundary, body := text.rstrip())
            yield from whole
            rest = last + text[len(body) :]
    yield from re.split(boundary, rest)
