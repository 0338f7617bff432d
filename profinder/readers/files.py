"""Any file or folder in, a stream of documents out."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple

from profinder.errors import ProFinderError, ProFinderWarning, warn_about
from profinder.readers import archives, delimited, records, texts, workbooks
from profinder.readers.columns import Columns
from profinder.readers.document import Document
from profinder.readers.document_dates import with_dates
from profinder.readers.limits import check_bytes
from profinder.readers.read_report import with_report
from profinder.readers.table import Table
from profinder.settings.jobs import SPLITS, DataSettings
from profinder.store.cache import cache_folder
from profinder.store.ownership import left_by_runs

SAMPLE = Path(__file__).parent / "data" / "sample.jsonl"
SAMPLE_SHEET = SAMPLE.with_name("accidents.csv")

_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".json", ".jsonl", ".ndjson", ".parquet")
_DATA = (*texts.PLAIN, *_TABLES, ".conllu", ".spacy")
_SKIPPABLE = (*texts.FORMATTED, ".xls", ".ods", *archives.SUFFIXES)
"""A folder may have such files beside its corpus, so there one that can't be read is only a warning."""
_KNOWN = (*_DATA, *_SKIPPABLE)
_IGNORED = (".", "~$", "__MACOSX", "_SUCCESS", "_committed_", "_started_", "_metadata", "_common_metadata")
_MAX_NESTED_ARCHIVES = 2


class _File(NamedTuple):
    """A file of the corpus. `name` is its place in the corpus, and `path` where it lies, perhaps unpacked."""

    name: Path
    path: Path
    is_one_of_many: bool


def read_corpus(path: Path, options: DataSettings | None = None) -> Iterator[Document]:
    options = options or DataSettings()
    with _CorpusReader(path, options) as reader:
        dated = with_dates(reader.documents, options.date_column, options.date_order)
        yield from with_report(dated, path.expanduser(), reader.choices)


@contextmanager
def only_table(path: Path, options: DataSettings) -> Iterator[Table | None]:
    """The table in a file of rows, or in a folder or an archive with just one such file. Otherwise None."""
    with _CorpusReader(path, options) as reader:
        with warnings.catch_warnings(action="ignore", category=ProFinderWarning):  # `read_corpus` warns.
            files = reader.list_files()
        yield _table(files[0], options) if len(files) == 1 else None


def _table(file: _File, options: DataSettings) -> Table | None:
    """The file's rows, with a column for each folder above it that is named like year=2024."""
    match (path := file.path).suffix.lower():
        case ".csv" | ".tsv":
            table = delimited.read_delimited(path, options)
        case ".xlsx" | ".xlsm" | ".xls" | ".ods":
            table = workbooks.read_workbook(path, options)
        case ".json" | ".jsonl" | ".ndjson":
            table = Table(partial(records.read_json, path, options.text_column))
        case ".parquet":
            table = Table(partial(records.read_parquet, path))
        case _:
            return None
    if not (keys := records.partition_keys(file.name)):
        return table
    return table._replace(records=lambda: ({**row, **keys} for row in table.records()))


class _CorpusReader(ExitStack):
    """Lists and reads the files under a path. Archives stay unpacked until its `with` block ends."""

    def __init__(self, path: Path, options: DataSettings) -> None:
        super().__init__()
        self._path, self._options = path.expanduser(), options
        if not self._path.exists():
            raise ProFinderError(f"There is no file or folder {self._path}.")
        self.push(self._reraise)
        self.choices: dict[str, tuple[str, ...]] = {}
        self._files: list[_File] | None = None
        self._unpacked: dict[str, str] = {}
        self._unread: list[str] = []
        self._size = 0

    def documents(self) -> Iterator[Document]:
        if self._files is not None:  # A second pass has nothing new to warn of.
            with warnings.catch_warnings(action="ignore", category=ProFinderWarning):
                yield from self._documents(self._files)
            return
        top, self._files, count = self._path, self.list_files(), 0
        for document in self._documents(self._files):
            count += 1
            yield document
        if not count:
            raise ProFinderError(" ".join([f"{top} holds no documents.", *self._unread[:1]]))
        if self._options.split not in SPLITS and count == len(self._files):
            raise ProFinderError(f"data.split={self._options.split} cuts no file of {top} into parts.")
        warn_about([problem.rstrip(".") for problem in self._unread], "files could not be read")

    def list_files(self) -> list[_File]:
        if (top := self._path).is_dir():
            return list(self._walk(top, Path(), 0, {}))
        return list(self._unpack(_File(Path(top.name), top, False), 0))

    def _name_archives(self, error: BaseException) -> str:
        """The error's message, with each archive's path in place of the folder that it was unpacked in."""
        message = str(error)
        for folder, archive in reversed(self._unpacked.items()):
            message = message.replace(folder, archive)
        return message

    def _reraise(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, ProFinderError):
            raise ProFinderError(self._name_archives(error)) from error

    def _documents(self, files: list[_File]) -> Iterator[Document]:
        for file in files:
            try:
                found = iter(self._read(file))
                first = list(islice(found, 2))
            except ProFinderError as error:
                self._skip_or_raise(file, error)
                continue
            name = file.name.with_suffix("").as_posix()
            for number, document in enumerate(chain(first, found), start=1):
                default_id = (
                    name if len(first) == 1 else f"{name}:{number}" if len(files) > 1 else str(number)
                )
                yield document if document.id else replace(document, id=default_id)

    def _skip_or_raise(self, file: _File, error: ProFinderError) -> None:
        if not file.is_one_of_many or file.path.suffix.lower() not in _SKIPPABLE:
            raise error
        self._unread.append(self._name_archives(error))

    def _read(self, file: _File) -> Iterable[Document]:
        path, suffix, choices = file.path, file.path.suffix.lower(), tuple[str, ...]()
        documents: Iterable[Document]
        if table := _table(file, self._options):
            columns = Columns(table, path, self._options)
            documents, choices = columns.documents(), columns.choices
        elif suffix in (".conllu", ".spacy"):
            from profinder.readers import parsed  # It imports spaCy, which takes seconds.

            documents = (parsed.read_conllu if suffix == ".conllu" else parsed.read_docbin)(path)
        elif suffix in (*texts.PLAIN, *texts.FORMATTED):
            documents, choices = texts.read_texts(path, self._options)
        else:
            raise ProFinderError(
                f"Can't read {suffix} files, such as {path}. Use one of: {' '.join(_KNOWN[1:])}."
            )
        self.choices[str(file.name)] = choices
        return documents

    @cached_property
    def _scratch(self) -> str:
        (scratch := cache_folder() / "scratch").mkdir(exist_ok=True)
        return self.enter_context(TemporaryDirectory(dir=scratch))

    def _unpack(self, file: _File, depth: int) -> Iterator[_File]:
        """The file, or those that are packed in it."""
        if file.path.suffix.lower() not in archives.SUFFIXES:
            self._size += file.path.stat().st_size
            check_bytes(self._path, self._size)
            yield file
            return
        folder = Path(mkdtemp(dir=self._scratch))
        self._unpacked[str(folder)] = str(file.path)
        try:
            if depth >= _MAX_NESTED_ARCHIVES:
                raise ProFinderError(f"{file.path} is inside {depth} other archives. Unpack those first.")
            names = archives.unpack(file.path, folder)
        except ProFinderError as error:
            self._skip_or_raise(file, error)
            return
        self._unpacked |= {str(p): str(file.path / n) for p, n in names.items() if p != folder / n}
        if archives.is_one_file(file.path):
            [path] = names
            yield from self._unpack(file._replace(name=file.name.with_suffix(""), path=path), depth + 1)
        else:
            prefix = file.name.with_suffix("") if file.is_one_of_many else Path()
            yield from self._walk(folder, prefix, depth + 1, names)

    def _walk(self, top: Path, prefix: Path, depth: int, names: Mapping[Path, Path]) -> Iterator[_File]:
        """Yields the files under `top`. `names` has their names in the archive, if they came from one."""
        named = ((names.get(path) or path.relative_to(top), path) for path in _files_under(top))
        files = sorted(
            (name, path) for name, path in named if not any(p.startswith(_IGNORED) for p in name.parts)
        )
        others = [name.name for name, _ in files if name.suffix.lower() not in _KNOWN]
        warn_about(others, "files are of other kinds, and are not read")
        for name, path in files:
            if name.suffix.lower() in _KNOWN:
                yield from self._unpack(_File(prefix / name, path, True), depth)


def _files_under(top: Path) -> list[Path]:
    """The files in a folder, without hidden ones, other programs' markers, and what our own runs wrote."""
    visible, left_out, seen = [], set[Path](), set[Path]()
    for place, folders, files in os.walk(top, followlinks=True):
        if (real := Path(place).resolve()) in seen:  # Through a link.
            folders.clear()
            continue
        seen.add(real)
        left_out |= left_by_runs(Path(place))
        for names in (folders, files):
            names[:] = [n for n in names if not n.startswith(_IGNORED) and Path(place, n) not in left_out]
        folders.sort(key=lambda folder: (Path(place, folder).is_symlink(), folder))
        visible += [Path(place, name) for name in files]
    return [file for file in visible if file not in left_out and file.is_file()]
