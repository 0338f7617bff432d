"""Near duplicates, by MinHash over runs of three words (Broder, 1997), in time linear in the corpus."""

import numpy as np
import polars as pl
from jaxtyping import Int, UInt16, UInt64

SIMILARITY = 0.7
"""Texts are duplicates if they share this much of their runs, by Jaccard's measure."""
_HASHES = 96  # Bands of four find 99.9% of the pairs at that similarity.
_MIXERS = np.random.default_rng(0).integers(2**63, size=_HASHES + 2, dtype=np.uint64) * 2 + 1


def signatures(texts: pl.Series) -> UInt16[np.ndarray, "document hash"]:
    """Two texts agree in as many places as they are alike. Case, spacing and punctuation don't count."""
    words = texts.str.to_lowercase().str.extract_all(r"\w+")
    # A text of fewer than three words is one run. The blanks keep texts from running into each other.
    sizes = words.list.len().to_numpy().astype(np.int64)
    hashed = pl.select(pl.concat_list(words, pl.lit(["", "", ""])).explode().hash()).to_series().to_numpy()
    starts, counts = np.cumsum(sizes + 3) - sizes - 3, np.maximum(sizes - 2, 1)
    firsts = np.cumsum(counts) - counts
    at = np.arange(counts.sum()) + np.repeat(starts - firsts, counts)
    runs = hashed[at] + hashed[at + 1] * _MIXERS[-1] + hashed[at + 2] * _MIXERS[-2]
    least = np.stack([np.minimum.reduceat(runs * mixer, firsts) for mixer in _MIXERS[:_HASHES]], 1)
    return np.asarray(least >> np.uint64(16), np.uint16)


def split_by_key(
    signatures: UInt16[np.ndarray, "document hash"], keys: UInt64[np.ndarray, " document"]
) -> UInt16[np.ndarray, "document hash"]:
    """Signatures that are as alike as before where two documents have one key, and otherwise unrelated."""
    return np.asarray(signatures ^ (keys[:, None] * _MIXERS[:_HASHES] >> np.uint64(48)), np.uint16)


def originals(signatures: UInt16[np.ndarray, "document hash"]) -> Int[np.ndarray, " document"]:
    """For each document, the first of its duplicates, which may be itself."""
    first = np.arange(len(signatures))
    for band in signatures.view(np.uint64).T:
        _, earliest, bucket = np.unique(band, return_index=True, return_inverse=True)
        later = np.flatnonzero(earliest[bucket] < first)
        candidates = earliest[bucket[later]]
        is_alike = (signatures[later] == signatures[candidates]).mean(1) >= SIMILARITY
        first[later[is_alike]] = candidates[is_alike]
    return earliest_of_chains(first)


def earliest_of_chains(first: Int[np.ndarray, " document"]) -> Int[np.ndarray, " document"]:
    """For each document the start of its chain, where each points to itself or to an earlier one."""
    while (first[first] != first).any():
        first = first[first]
    return first
