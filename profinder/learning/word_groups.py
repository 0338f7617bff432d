"""Groups of words that mean much the same in a corpus."""

from typing import NamedTuple

import torch
from jaxtyping import Float, Int
from scipy.cluster.hierarchy import fcluster, linkage
from torch import Tensor
from torch.nn.functional import normalize

from profinder.model.batch import ClauseBatch
from profinder.model.emissions import POSITION, Direction, Emission, WordDirection


class Groups(NamedTuple):
    """Each word's group, and each group's mean direction and total weight."""

    member: Int[Tensor, " word"]
    centres: Float[Tensor, "group size"]
    weights: Float[Tensor, " group"]


def cluster(
    vectors: Float[Tensor, "word size"], weights: Float[Tensor, " word"], similarity: float
) -> Groups:
    """Cluster words by average link, down to that cosine. Each counts once, so frequent synonyms do join."""
    member = torch.zeros(len(vectors), dtype=torch.long, device=vectors.device)
    if len(vectors) > 1:
        pairs = torch.triu_indices(len(vectors), len(vectors), 1, device=vectors.device)
        distances = (1 - vectors @ vectors.T)[pairs[0], pairs[1]].clamp(min=0).cpu().double().numpy()
        labels = fcluster(linkage(distances, "average"), 1 - similarity, "distance")
        member = torch.from_numpy(labels).to(member) - 1
    count = int(member.max()) + 1
    return Groups(
        member, directions(vectors * weights[:, None].sqrt(), member, count), totals(weights, member, count)
    )


def totals(
    values: Float[Tensor, "item ..."], group: Int[Tensor, " item"], count: int
) -> Float[Tensor, "group ..."]:
    return values.new_zeros(count, *values.shape[1:]).index_add_(0, group, values)


def directions(
    vectors: Float[Tensor, "item size"], group: Int[Tensor, " item"], count: int
) -> Float[Tensor, "group size"]:
    return normalize(totals(vectors, group, count), dim=1)


def word_vectors(
    batch: ClauseBatch, emissions: tuple[Emission, ...], owner: str, word: Int[Tensor, " item"]
) -> dict[str, Float[Tensor, "item size"]]:
    """A unit vector for each item, from the "corpus" and from the "encoder", if the model has them.

    The encoder's is the mean over the uses of its `word`, unless that is unknown.
    """
    found = {}
    for emission in emissions:
        if isinstance(emission, WordDirection) and emission.owner == owner:
            found["corpus"] = emission.vectors(batch)
        elif isinstance(emission, Direction) and emission.owner == owner and emission.name != POSITION:
            in_context = emission.vectors(batch).float()
            means = directions(in_context, word, int(word.max()) + 1)[word]
            found["encoder"] = torch.where(word[:, None] > 0, means, in_context)
    return found
