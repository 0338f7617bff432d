"""Vectors for the corpus's own words, from the company that they keep in it.

They let "slay" share what is learned of "kill", with nothing pretrained.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence

import numpy as np
import scipy.sparse
import torch
from jaxtyping import Float
from sklearn.utils.extmath import randomized_svd
from torch import Tensor
from torch.nn.functional import normalize

from profinder.features.symbols import View
from profinder.model.emissions import ARGUMENT_HEAD, EVENT_HEAD

Contexts = Iterator[tuple[str, list[Hashable]]]
"""Each occurrence of a word, with its contexts there."""

_NEIGHBOURS = 2


def _event_contexts(view: View) -> Contexts:
    """Its arguments, and the event heads on either side."""
    heads = [clause.lemma for clause in view.clauses]
    for at, clause in enumerate(view.clauses):
        contexts: list[Hashable] = [
            *heads[max(0, at - _NEIGHBOURS) : at],
            *heads[at + 1 : at + 1 + _NEIGHBOURS],
        ]
        for argument in clause.arguments:
            head = view.head(argument)
            contexts += [
                (head,),
                (argument.relation, head),
                ("type", argument.relation, argument.entity_type),
            ]
        yield clause.lemma, contexts


def _argument_contexts(view: View) -> Contexts:
    """Its caseframe, type and modifiers, and the words conjoined with it."""
    for clause, argument in view.arguments:
        contexts: list[Hashable] = [
            view.caseframe(clause, argument),
            (argument.relation,),
            ("type", argument.entity_type),
        ]
        contexts += [("modifier", word) for word in argument.modifiers]
        contexts += [
            ("and", view.head(other))
            for other in clause.arguments
            if other.relation == argument.relation and other is not argument
        ]
        yield view.head(argument), contexts


VECTORS: dict[str, tuple[str, Callable[[View], Contexts]]] = {
    "event_vector": (EVENT_HEAD, _event_contexts),
    "argument_vector": (ARGUMENT_HEAD, _argument_contexts),
}
"""For each emission, the feature whose words it has vectors for, and their contexts."""


def word_vectors(
    name: str, views: Sequence[View], ids: Mapping[str, int], size: int
) -> Float[Tensor, "word size"]:
    """A truncated SVD of positive PMI, centred and of unit length. The unknown word's row is zero."""
    frequency: Counter[int] = Counter()
    context_ids: dict[Hashable, int] = {}
    rows, columns = [], []
    for view in views:
        for word, contexts in VECTORS[name][1](view):
            if row := ids.get(word):
                frequency[row] += 1
                rows += [row] * len(contexts)
                columns += [context_ids.setdefault(context, len(context_ids)) for context in contexts]
    if not rows:
        return torch.zeros(len(ids), 1)

    shape = len(ids), len(context_ids)
    pairs = scipy.sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape).tocoo()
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
    mass = torch.tensor([frequency[row] for row in range(len(ids))])[:, None].sqrt() * seen
    return normalize((vectors - (vectors * mass).sum(0) / mass.sum().clamp(min=1)) * seen, dim=1)
