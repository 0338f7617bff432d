"""Word vectors from the corpus's own co-occurrences, which let "slay" share what is learned of "kill"."""

from collections.abc import Callable, Mapping

import numpy as np
import polars as pl
import scipy.sparse
import torch
from jaxtyping import Float
from sklearn.utils.extmath import randomized_svd
from torch import Tensor
from torch.nn.functional import normalize

from profinder.features.symbols import Items
from profinder.model.emissions import ARGUMENT_HEAD, EVENT_HEAD
from profinder.store.tables import join, look_up_ids

Contexts = list[pl.DataFrame]
"""Tables of an occurrence's `item`, the hash of a `context` that it has, and its `place` among them."""

_NEIGHBOURS = (-2, -1, 1, 2)
_ROW = pl.int_range(pl.len())


def _context(table: pl.DataFrame, kind: str, *parts: str | pl.Expr, place: pl.Expr | int = 0) -> pl.DataFrame:
    context = pl.concat_str(pl.lit(kind), *parts, separator="\t")
    order = (pl.lit(place) if isinstance(place, int) else place).cast(pl.Int64)
    return table.select("item", place=order, context=pl.when(context.is_not_null()).then(context.hash()))


def _event_contexts(items: Items) -> Contexts:
    """Each clause's contexts: the event heads on either side, and its arguments."""
    clauses, document = items.clauses.with_columns(item=_ROW), pl.col("document")
    around = (pl.when(document.shift(-by) == document).then(pl.col("lemma").shift(-by)) for by in _NEIGHBOURS)
    return [
        *(_context(clauses, "near", neighbour) for neighbour in around),
        _context(items.arguments, "head", "symbol", place=1 + _ROW),
        _context(items.arguments, "filler", "relation", "symbol", place=1 + _ROW),
        _context(items.arguments, "type", "relation", "type", place=1 + _ROW),
    ]


def _argument_contexts(items: Items) -> Contexts:
    """Each argument's contexts: its caseframe, type and modifiers, and the words conjoined with it."""
    arguments = items.arguments.with_columns(clause="item", item=_ROW)
    modified = arguments.filter(pl.col("modifiers") != "").select("item", pl.col("modifiers").str.split("\t"))
    alike = arguments.select("item", "clause", "relation", "symbol")
    conjoined = join(alike.drop("symbol"), alike, ["clause", "relation"])
    return [
        _context(arguments, "caseframe", "caseframe"),
        _context(arguments, "relation", "relation"),
        _context(arguments, "type", "type"),
        _context(modified.explode("modifiers"), "modifier", "modifiers"),
        _context(conjoined.filter(pl.col("item") != pl.col("item_right")), "and", "symbol"),
    ]


VECTORS: dict[str, tuple[str, Callable[[Items], Contexts]]] = {
    "event_vector": (EVENT_HEAD, _event_contexts),
    "argument_vector": (ARGUMENT_HEAD, _argument_contexts),
}
"""For each emission, the feature whose words it has vectors for, and their contexts."""


def word_vectors(name: str, items: Items, ids: Mapping[str, int], size: int) -> Float[Tensor, "word size"]:
    """A truncated SVD of positive PMI, centred and of unit length. The unknown word's row is zero."""
    feature, contexts = VECTORS[name]
    words = look_up_ids(items.symbols([feature])[feature][0], ids, 0)
    # Contexts are numbered in reading order, so that the SVD's random start means the same for any hash.
    found = pl.concat(contexts(items)).drop_nulls().sort("item", "place", maintain_order=True)
    found = found.filter(words[found["item"].to_numpy()] > 0)
    if found.is_empty():
        return torch.zeros(len(ids), 1)
    rows = words[found["item"].to_numpy()]
    first = pl.col("index").min().over("context")
    columns = found.with_row_index().select(first.rank("dense") - 1).to_series().to_numpy()

    shape = len(ids), int(columns.max()) + 1
    pairs = scipy.sparse.csr_array(
        (np.ones(len(rows), np.float32), (rows, columns.astype(np.int64))), shape=shape
    ).tocoo()
    of_word, of_context = pairs.sum(1), pairs.sum(0) ** 0.75
    pmi = np.log(pairs.data / of_word[pairs.row] / (of_context / of_context.sum())[pairs.col])
    pairs.data = np.maximum(pmi, 0) * np.log1p(pairs.data)
    # Frequent words, whose contexts are better known, decide the axes.
    weight = np.log1p(of_word) ** 1.5 / (np.sqrt((pairs * pairs).sum(1)) + 1e-9)
    left, scale, _ = randomized_svd(
        scipy.sparse.diags_array(weight) @ pairs.tocsr(), min(size, *shape), random_state=0
    )

    seen = torch.from_numpy(np.asarray((pairs * pairs).sum(1) > 0))[:, None]
    vectors = normalize(torch.from_numpy(left * scale**0.5).float(), dim=1) * seen
    mass = torch.from_numpy(np.bincount(words[words > 0], minlength=len(ids)))[:, None].sqrt() * seen
    return normalize((vectors - (vectors * mass).sum(0) / mass.sum().clamp(min=1)) * seen, dim=1)
