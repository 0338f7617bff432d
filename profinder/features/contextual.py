"""Vectors of event heads and argument heads in their sentences, from a Hugging Face encoder."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Literal

import numpy as np
import polars as pl
import torch
from jaxtyping import Float, Int
from safetensors.torch import load, save
from torch import Tensor

from profinder.features.encoder import Sentence, embed, encode, pinned
from profinder.features.hub import Pretrained
from profinder.progress import progress
from profinder.settings.model import EncoderSettings
from profinder.store.cache import Cache
from profinder.store.tables import Partition, row_numbers
from profinder.text.clause import Span
from profinder.text.normalise import normalise
from profinder.text.tabulation import IS_OWN

EVENT_CONTEXT, ARGUMENT_CONTEXT = "event_context", "argument_context"

Marked = tuple[str, Mapping[Any, Span]]
"""A text, and some of its words with their sentences. A word is its start, or its span."""
Marker = Callable[[Partition], Sequence[Marked]]

_DOCUMENTS_AT_ONCE = 250
_OPENING = 1000  # In characters.


def emissions(settings: EncoderSettings) -> dict[str, tuple[Literal["event", "slot"], float]]:
    """Each contextual emission's owner and concentration."""
    return {EVENT_CONTEXT: ("event", settings.events), ARGUMENT_CONTEXT: ("slot", settings.arguments)}


def fit_projections(
    partition: Partition, settings: EncoderSettings, device: torch.device
) -> dict[str, Float[Tensor, "size_plus_one hidden"]]:
    """For each emission, the mean of its vectors, and then their first principal axes."""
    wanted = [name for name, (_, concentration) in emissions(settings).items() if concentration]
    moments: dict[str, Any] = dict.fromkeys(wanted, 0.0)
    step = -(-len(partition.documents) // (settings.sample or len(partition.documents)))
    for vectors in _vectors(partition.within(partition.documents["document"][::step]), settings, device):
        for name in wanted:
            with_one = torch.nn.functional.pad(vectors[name].float(), (1, 0), value=1.0)
            moments[name] += (with_one.T @ with_one).double()
    projections = {}
    for name, moment in moments.items():
        moment = moment / moment[0, 0].clamp(min=1)
        mean = moment[0, 1:]
        axes = torch.linalg.eigh(moment[1:, 1:] - mean.outer(mean)).eigenvectors.flip(1)[:, : settings.size]
        projections[name] = torch.cat([mean[None], axes.T]).float()
    return projections


def project(
    partition: Partition,
    settings: EncoderSettings,
    projections: Mapping[str, Tensor],
    device: torch.device,
) -> dict[str, Float[Tensor, "item size"]]:
    """Unit vectors for all the clauses, and for all the arguments."""
    parts = {name: [projection.new_zeros(0, len(projection) - 1)] for name, projection in projections.items()}
    for vectors in _vectors(partition, settings, device):
        for name, projection in projections.items():
            parts[name].append((vectors[name].float() - projection[0]) @ projection[1:].T)
    return {name: torch.nn.functional.normalize(torch.cat(rows), dim=1) for name, rows in parts.items()}


def encode_ahead(
    settings: EncoderSettings, device: torch.device, words: Marker | None, partitions: Iterator[Partition]
) -> None:
    """`encode_once` while workers are still parsing, on half of the cores."""
    if settings.name is None:
        return
    threads = torch.get_num_threads()
    torch.set_num_threads(max(threads // 2, 1))
    try:
        encode([], pinned(settings), device)  # Loads the model while the workers load theirs.
        for partition in partitions:
            encode_once(settings, device, words, partition)
    finally:
        torch.set_num_threads(threads)


def encode_once(
    settings: EncoderSettings,
    device: torch.device,
    words: Marker | None,
    partition: Partition,
    advance: Callable[[int], None] = lambda steps: None,
) -> None:
    """Put new texts' heads in the cache, and their `words` too, from one pass over each sentence."""
    if settings.name is None:
        return
    cache, heads = _cache(settings := pinned(settings)), _heads(partition)
    new = [at for at, document in enumerate(heads) if _key(document) not in cache]
    advance(len(heads) - len(new))
    for group in (
        new[start : start + _DOCUMENTS_AT_ONCE] for start in range(0, len(new), _DOCUMENTS_AT_ONCE)
    ):
        others = words(partition.within(partition.documents["document"][group])) if words else []
        _completed([*(heads[at] for at in group), *others], cache, settings, device)
        advance(len(group))


def mean_head_vectors(
    partition: Partition,
    groups: Int[Tensor, " head"],
    n_groups: int,
    settings: EncoderSettings,
    device: torch.device,
) -> Float[Tensor, "group hidden"]:
    """The mean vector of each group of heads. They are the clauses' and then the modelled arguments'.

    A head of the group -1 is in none. With no encoder the vectors have no dimensions.
    """
    if settings.name is None or not n_groups:
        return torch.zeros(n_groups, 0)
    found = list(_vectors(partition, settings, device))
    vectors = torch.cat([of_document[name] for name in emissions(settings) for of_document in found])
    kept = groups >= 0
    sums = torch.zeros(n_groups, vectors.shape[1]).index_add_(0, groups[kept], vectors[kept].float())
    return sums / torch.bincount(groups[kept], minlength=n_groups)[:, None]


def _vectors(
    partition: Partition, settings: EncoderSettings, device: torch.device
) -> Iterator[dict[str, Float[Tensor, "item hidden"]]]:
    """Each document's vectors by emission. The cache holds every head, to serve any clause settings."""
    documents = _heads(partition)
    found = _cached(documents, settings, device)
    wanted = (
        np.split(table[column].to_numpy(), partition.count(table).cumsum())[:-1]
        for table, column in (
            (partition.clauses, "start"),
            (partition.arguments.filter("modelled"), "head_start"),
        )
    )
    for document, vectors, *starts in zip(documents, found, *wanted, strict=True):
        rows = (torch.from_numpy(np.searchsorted(list(document[1]), heads)) for heads in starts)
        yield {name: vectors[at] for name, at in zip((EVENT_CONTEXT, ARGUMENT_CONTEXT), rows, strict=True)}


def word_vectors(
    documents: Sequence[Marked], settings: EncoderSettings, device: torch.device
) -> Iterator[Float[Tensor, "word hidden"]]:
    """The vectors of each document's marked words. With no encoder they have no dimensions."""
    if settings.name is None:
        return (torch.zeros(len(words), 0, dtype=torch.float16) for _, words in documents)
    return _cached(documents, settings, device)


def text_vectors(
    texts: Sequence[str], settings: EncoderSettings, device: torch.device
) -> Float[Tensor, "text hidden"]:
    """A unit vector for each text's opening. With no encoder they have no dimensions."""
    if settings.name is None:
        return torch.zeros(len(texts), 0)
    settings = pinned(settings)
    cache = Cache("vectors", *Pretrained(str(settings.name), settings.revision).identity, compress=False)

    def encoded(group: Sequence[str]) -> list[bytes]:
        openings = [" ".join(normalise(text[:_OPENING]).pieces) for text in group]
        return [vector.half().numpy().tobytes() for vector in embed(openings, settings, device)]

    return torch.from_numpy(
        np.stack([np.frombuffer(v, np.float16) for v in cache.get_many(texts, encoded)])
    ).float()


def _cached(
    documents: Sequence[Marked], settings: EncoderSettings, device: torch.device
) -> Iterator[Float[Tensor, "word hidden"]]:
    cache = _cache(settings := pinned(settings))
    new = [document for document in documents if document[1] and _key(document) not in cache]
    with progress("Encoding", len(new)) as advance:
        for start in range(0, len(new), _DOCUMENTS_AT_ONCE):
            advance(len(_completed(new[start : start + _DOCUMENTS_AT_ONCE], cache, settings, device)))
    for start in range(0, len(documents), _DOCUMENTS_AT_ONCE):
        yield from _completed(documents[start : start + _DOCUMENTS_AT_ONCE], cache, settings, device)


def _cache(settings: EncoderSettings) -> Cache:
    identity = Pretrained(str(settings.name), settings.revision).identity
    return Cache("vectors", *identity, settings.layer, "by text", compress=False)


def _completed(
    documents: Sequence[Marked], cache: Cache, settings: EncoderSettings, device: torch.device
) -> list[Float[Tensor, "word hidden"]]:
    """The documents' vectors. The cache has a text's words so far, so no sentence is encoded twice."""
    stored = [load(content) if (content := cache.find(_key(document))) else {} for document in documents]
    wanted = [[list(_place(*pair)) for pair in words.items()] for _, words in documents]
    # Mostly the cache has just these words, in this order.
    others = [
        at for at, of_text in enumerate(stored) if not of_text or of_text["words"].tolist() != wanted[at]
    ]
    rows = {
        at: {tuple(word): row for row, word in enumerate(stored[at]["words"].tolist())} if stored[at] else {}
        for at in others
    }
    lacking = {
        at: (documents[at][0], missing)
        for at in others
        if (missing := {w: s for w, s in documents[at][1].items() if _place(w, s) not in rows[at]})
        or not stored[at]
    }
    encoded = _encode(list(lacking.values()), settings, device) if lacking else []
    for (at, (_, words)), vectors in zip(lacking.items(), encoded, strict=True):
        rows[at] |= {_place(*pair): row for row, pair in enumerate(words.items(), len(rows[at]))}
        joined = torch.cat([stored[at].get("vectors", vectors[:0]), vectors])
        stored[at] = {"words": torch.tensor(list(rows[at]), dtype=torch.int32), "vectors": joined}
        cache.put(_key(documents[at]), save(stored[at]))
    return [
        of_text["vectors"][[rows[at][tuple(place)] for place in wanted[at]]]
        if at in rows
        else of_text["vectors"]
        for at, of_text in enumerate(stored)
    ]


def _key(document: Marked) -> str:
    """Heads, which are marked by their starts, are kept apart from the many more words that `fill` marks."""
    text, words = document
    return f"{isinstance(next(iter(words), 0), int)} {text}"


def _place(word: int | Span, sentence: Span) -> tuple[int, ...]:
    return (word, *sentence) if isinstance(word, int) else (*word, *sentence)


def _heads(partition: Partition) -> list[Marked]:
    """Each text, with where each of its heads starts, in order, and that head's sentence."""
    triggers = partition.clauses.select("document", "start", "whole_start", "whole_end")
    arguments = partition.arguments.filter(IS_OWN)
    heads = triggers[row_numbers(triggers, arguments, "clause")]
    heads = pl.concat([triggers, heads.with_columns(start=arguments["head_start"])])
    found = heads.sort("document", "start", maintain_order=True).rows_by_key("document")
    texts = partition.documents["document", "text"].iter_rows()
    return [(text, {s: (a, b) for s, a, b in found.get(number, ())}) for number, text in texts]


def _encode(
    documents: Sequence[Marked], settings: EncoderSettings, device: torch.device
) -> list[Float[Tensor, "word hidden"]]:
    """Each document's vectors: the state of the piece at a word's start, or the mean over its span."""
    sentences, rows, sizes = [], list[int](), [len(words) for _, words in documents]
    for text, words in documents:
        clean, members = normalise(text), defaultdict(list)
        joined = " ".join(clean.pieces)
        for row, (word, sentence) in enumerate(words.items(), len(rows)):
            start, last = (word, word) if isinstance(word, int) else (word[0], word[1] - 1)
            members[sentence].append((row, *(bisect_left(clean.starts, offset) for offset in (start, last))))
        for sentence, heads in members.items():
            first, last = (bisect_left(clean.starts, offset) for offset in sentence)
            sentences.append(Sentence(joined[first:last], [(a - first, b - first) for _, a, b in heads]))
            rows += [row for row, _, _ in heads]
    return list(encode(sentences, settings, device)[np.argsort(rows)].split(sizes))
