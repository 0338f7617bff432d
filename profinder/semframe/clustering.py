"""Average-link clustering (Voorhees 1986), on sparse similarities."""

import heapq
from collections.abc import Collection, Hashable, Sequence

import numpy as np
import scipy.sparse


def incidence(sets: Sequence[Collection[Hashable]]) -> scipy.sparse.csr_array:
    """A row of ones for each set, and a column for each member."""
    columns: dict[Hashable, int] = {}
    indices = [
        columns.setdefault(member, len(columns)) for members in sets for member in sorted(members, key=str)
    ]
    starts = np.cumsum([0, *map(len, sets)])
    return scipy.sparse.csr_array((np.ones(len(indices)), indices, starts), shape=(len(sets), len(columns)))


def average_link(vectors: scipy.sparse.csr_array, threshold: float, *, floor: float = 0) -> list[list[int]]:
    """Merge the two clusters of rows with the highest mean inner product, while it is above `threshold`.

    Products up to `floor` count as zero, which keeps the graph sparse.
    """
    members = {row: [row] for row in range(vectors.shape[0])}
    sums: dict[int, dict[int, float]] = {row: {} for row in members}
    for start in range(0, len(members), 1000):
        block = (vectors[start : start + 1000] @ vectors.T).tocoo()
        kept = (block.data > floor) & (block.row + start != block.col)
        for row, column, value in zip(
            *(a[kept].tolist() for a in (block.row, block.col, block.data)), strict=True
        ):
            sums[start + row][column] = value
    heap = [
        (-value, a, b)
        for a, row_sums in sums.items()
        for b, value in row_sums.items()
        if a < b and value > threshold
    ]
    heapq.heapify(heap)
    merged = len(members)
    while heap:
        _, a, b = heapq.heappop(heap)
        if a not in members or b not in members:
            continue
        members[merged], sums[merged] = members.pop(a) + members.pop(b), {}
        for old in (a, b):
            for other, value in sums.pop(old).items():
                if other in members:
                    sums[merged][other] = sums[merged].get(other, 0) + value
                    del sums[other][old]
        for other, value in sums[merged].items():
            sums[other][merged] = value
            if (mean := value / (len(members[merged]) * len(members[other]))) > threshold:
                heapq.heappush(heap, (-mean, other, merged))
        merged += 1
    return sorted(map(sorted, members.values()))
