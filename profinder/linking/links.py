"""Gives each row of the table the id of its incident."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count

import polars as pl

from profinder.linking.clustering import cluster
from profinder.linking.earlier import Earlier
from profinder.linking.groups import Reports
from profinder.linking.records import RECORDS
from profinder.linking.scorer import Scorer
from profinder.readers.table import INCIDENT_ID, fold
from profinder.store.cache import digest
from profinder.store.tables import join

_SAME_REPORT = ["digest", "incident", "copy"]
_COPY = 2.0  # In log-odds. The scorer has seen few copies, and an agency may use one text for two incidents.
_ID_LENGTH = 8


class Links:
    """`records` are those of an earlier run that this one lacks, and then this run's, each with its id."""

    def __init__(self, parts: Iterable[pl.DataFrame], earlier: Earlier | None = None) -> None:
        records = pl.concat([RECORDS.to_frame(), *parts], rechunk=True)
        records = _after(earlier, records) if earlier else records
        given = [id and fold(id) for id in records[INCIDENT_ID]]
        texts = records.select(pl.struct("digest", _copy()).rank("dense")).to_series().to_list()
        labels = cluster(
            Reports.of(records),
            given,
            texts,
            lambda groups, _: Scorer.pretrained().log_odds(groups.features()) + _COPY * groups.are_copies(),
        )
        self.records = records.with_columns(
            incident_id=pl.Series(_ids(labels.tolist(), records), dtype=pl.String)
        )

    @cached_property
    def ids(self) -> dict[tuple[int, int], str]:
        """By a row's document and its incident there."""
        rows = self.records.drop_nulls("document")["document", "incident", INCIDENT_ID].iter_rows()
        return {(document, number): id for document, number, id in rows}


def _after(earlier: Earlier, records: pl.DataFrame) -> pl.DataFrame:
    """The records with the earlier run's. A report in both keeps its id, unless the input changes it."""
    ours, theirs = (table.with_columns(_copy()) for table in (records, earlier.records))
    kept = theirs if earlier.is_linked else theirs.filter("is_given")
    both = join(
        ours, kept.select(*_SAME_REPORT, "stored_id", old=INCIDENT_ID, was_given="is_given"), _SAME_REPORT
    )
    is_new = pl.col("stored_id").is_null() | (pl.col(INCIDENT_ID) != pl.col("stored_id"))
    id = pl.when(is_new).then(INCIDENT_ID).otherwise("old")
    both = both.with_columns(
        incident_id=id,
        is_given=id.is_not_null() & (pl.col("is_given") | pl.col("was_given").fill_null(False)),
    )
    others = join(theirs, ours, _SAME_REPORT, "anti") if earlier.is_linked else theirs.clear()
    return pl.concat(table.select(RECORDS.names()) for table in (others, both))


def _copy() -> pl.Expr:
    """A report's place among those that have the very same text."""
    return pl.int_range(pl.len()).over("digest", "incident").alias("copy")


def _ids(labels: Sequence[int], records: pl.DataFrame) -> list[str]:
    """Each record's id. A new one comes from its group's first text, so that separate runs share none."""
    rows = list(zip(labels, *records[INCIDENT_ID, "digest", "incident"], strict=True))
    ids = {label: id for label, id, _, _ in reversed(rows) if id}
    taken, tries = set(map(fold, ids.values())), dict[tuple[str, int], Iterator[int]]()
    for label, _, text, number in rows:
        while label not in ids:
            id = "i-" + digest(text, number, next(tries.setdefault((text, number), count())))[:_ID_LENGTH]
            if id not in taken:
                taken.add(ids.setdefault(label, id))
    return [ids[label] for label in labels]
