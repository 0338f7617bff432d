"""An earlier run's reports, with the ids that its user has changed since."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import polars as pl

from profinder.errors import ProFinderError, warn_about
from profinder.linking.records import RECORDS, typed_id
from profinder.readers.delimited import read_delimited
from profinder.readers.table import INCIDENT_ID, as_text, fold, unguarded
from profinder.readers.workbooks import read_tabs
from profinder.settings.jobs import DataSettings

FILE = "tables/linking.parquet"
_EDITABLE = ("incidents.csv", "incidents.xlsx")
_KEY = ("doc_id", "incident", INCIDENT_ID)


class Earlier(NamedTuple):
    """`records` have the ids as they stand now, and under `stored_id` as the run wrote them.

    If it `is_linked`, all of them take part. Otherwise the run is only being replaced, and just the
    user's own decisions carry over.
    """

    records: pl.DataFrame
    is_linked: bool

    @classmethod
    def read(cls, link: str | None, own_folder: Path) -> Self | None:
        """The run that `link` names, or else the one that is in this job's own folder."""
        named = Path(link).expanduser() if link else own_folder
        folder, tables = (
            (named.parent, [named]) if named.is_file() else (named, [named / n for n in _EDITABLE])
        )
        if not (folder / FILE).is_file():
            if link:
                raise ProFinderError(
                    f"{folder} is no run's folder, or lacks {FILE}. Run extract on its texts again."
                )
            return None
        try:
            records = pl.read_parquet(folder / FILE).select(RECORDS.names()).cast(RECORDS)
        except pl.exceptions.PolarsError as error:
            raise ProFinderError(
                f"{folder / FILE} is damaged: {error}. Move it away to start afresh."
            ) from error
        records = _edited(records, [table for table in tables if table.is_file()])
        doc_id = pl.when(pl.col("document").is_not_null()).then(
            f"{folder.resolve().name}/" + pl.col("doc_id")
        )
        return cls(
            records.with_columns(document=None, doc_id=doc_id.otherwise("doc_id")).cast({"document": int}),
            bool(link),
        )


def _edited(records: pl.DataFrame, tables: Sequence[Path]) -> pl.DataFrame:
    """With the tables' ids. All the reports that a split or a join has touched then count as given."""
    stored, own = records[INCIDENT_ID].to_list(), records.with_row_index().drop_nulls("document")
    places = {(doc_id, str(n)): at for at, doc_id, n in own["index", "doc_id", "incident"].iter_rows()}
    places = {
        (doc_id.lstrip("0"), n): at for (doc_id, n), at in places.items()
    } | places  # As Excel saves 007.
    edits, lost = dict[int, str | None](), []
    for table in tables:
        for doc_id, number, id in _rows(table):
            if (at := places.get((doc_id, number))) is None:
                lost += [doc_id] * (id is not None)
            elif fold(id) != fold(stored[at]) and edits.setdefault(at, id) != id:
                raise ProFinderError(
                    f"The {INCIDENT_ID} of {doc_id} was changed to both {edits[at]} and {id}"
                    f" in {table.parent}. Make them the same."
                )
    warn_about(
        list(dict.fromkeys(lost)),
        "rows have a doc_id and an incident that their run didn't. Their ids are not used",
    )
    touched = {fold(id) for at, new in edits.items() for id in (new, stored[at]) if new}
    ids = [edits.get(at, id) for at, id in enumerate(stored)]
    is_touched = pl.Series([id is not None and fold(id) in touched for id in ids], dtype=pl.Boolean)
    now = pl.Series(ids, dtype=pl.String)
    return records.with_columns(
        stored_id=INCIDENT_ID,
        incident_id=now,
        is_given=(records["is_given"] | is_touched) & now.is_not_null(),
    )


def _rows(path: Path) -> Iterator[tuple[str, str, str | None]]:
    """The `_KEY` of each row, in every sheet that has those columns."""
    if path.suffix.lower() in (".csv", ".tsv"):
        tabs = [list(rows()) for _, rows in read_delimited(path, DataSettings(header=0)).tabs]
    else:
        tabs = [list(tab.rows) for tab in read_tabs(path)]
    has_key = False
    for rows in tabs:
        columns = None
        for row in rows:
            if columns:
                doc_id, number, id = (unguarded(row[at]) if at < len(row) else None for at in columns)
                yield as_text(doc_id), as_text(number), typed_id(id)
            elif set(map(fold, _KEY)) <= set(titles := list(map(fold, row))):
                columns, has_key = [titles.index(fold(title)) for title in _KEY], True
    if not has_key:
        raise ProFinderError(
            f"{path} has lost one of its columns {', '.join(_KEY)}. Put it back, or move the file away."
        )
