"""Which rows are most worth typing next, and which cells a look."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import cycle, islice

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

from profinder.readers.document import Document
from profinder.table.table import Row

_DOUBTFUL_BELOW, _DOUBTFUL_ROWS, _LEAST_DOUBTFUL = 0.8, 0.15, 10


def doubtful(filled: Sequence[tuple[float, int, str]]) -> set[tuple[str, int]]:
    """Each column's least sure cells, by column and row, given all cells' probability, row and column."""
    unsure = defaultdict(list)
    for probability, at, name in sorted(filled):
        if probability < _DOUBTFUL_BELOW:
            unsure[name].append((name, at))
    most = max(_DOUBTFUL_ROWS * len({at for _, at, _ in filled}), _LEAST_DOUBTFUL)
    return {cell for cells in unsure.values() for cell in cells[: max(int(most / len(unsure)), 1)]}


def worth_typing(rows: Sequence[Row], documents: Sequence[Document], count: int) -> list[tuple[int, str]]:
    """Texts' places in the corpus, each with the column that picked it.

    The columns take turns to pick the row that they are least sure of, and that is unlike those picked.
    """
    open_rows: Mapping[str, Row] = {
        documents[row.incident.document].text: row
        for row in reversed(rows)  # Of copies of a text, the first stays.
        if row.incident.kind and any(cell.status == "guessed" for cell in row.cells.values())
    }
    if not (rows := list(open_rows.values())):
        return []
    titles = list(rows[0].cells)
    chances = np.array([[cell.probability for cell in row.cells.values()] for row in rows])
    doubts = chances * (1 - chances) + 1e-9
    counts = HashingVectorizer(n_features=2**14, alternate_sign=False, norm=None).transform(open_rows)
    vectors, novelty, picked = (
        TfidfTransformer(sublinear_tf=True).fit_transform(counts),
        np.ones(len(rows)),
        [],
    )
    for column in islice(cycle(range(len(titles))), min(count, len(rows))):
        at = int(((doubts[:, column] + doubts.mean(1)) * novelty).argmax())
        picked.append((rows[at].incident.document, titles[column]))
        novelty = np.minimum(novelty, 1 - (vectors @ vectors[at].T).toarray().ravel().clip(0, 0.99))
        novelty[at] = -1
    return picked
