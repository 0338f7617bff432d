"""One forward-backward pass in each of our back ends and in each peer, on the same potentials.

Each `prepare` function does all the set-up that can be done once, and returns the work to time.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch

from profinder.model.backends import get_backend
from profinder.model.chain.potentials import Packing, Potentials
from profinder.model.chain.transition import Transition


class Counts(NamedTuple):
    """log Z, each clause's posterior of being content in each state, and the expected transitions
    within frames. The peers give all transitions."""

    log_z: float
    states: Any
    transitions: Any


Work = Callable[[], Counts]


def mapped(potentials: Potentials, function: Callable[[torch.Tensor], torch.Tensor]) -> Potentials:
    initial, transition, content, background, packing = potentials
    moved = function(initial), transition.map(function), function(content), function(background)
    return Potentials(*moved, Packing.of(packing.lengths.to(moved[0].device)))


def ours(backend: str, potentials: Potentials) -> Work:
    log_partition = get_backend(backend, potentials.content.device).log_partition
    leaves = mapped(potentials, lambda tensor: tensor.detach().requires_grad_())
    within, between, entry, _ = leaves.transition
    same = leaves.transition.frame[:, None] == leaves.transition.frame

    def work() -> Counts:
        log_z = log_partition(leaves).sum()
        content, d_within, *_ = torch.autograd.grad(log_z, [leaves.content, within, between, entry])
        return Counts(log_z.item(), content, (d_within * within.detach())[same])

    return work


def dense(potentials: Potentials) -> Work:
    """The fused kernel, told that all the states are of one frame."""
    initial, transition, *_ = potentials
    whole = Transition(transition.dense(), torch.zeros(1, 1), transition.entry, (len(initial),))
    work, same = (
        ours("fused", potentials._replace(transition=whole)),
        transition.frame[:, None] == transition.frame,
    )
    return lambda: (found := work())._replace(transitions=found.transitions[same.flatten()])


def as_plain_hmm(potentials: Potentials) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """The same chain as an HMM of 2K states: K that have just moved, and K that have just stayed."""
    dense = potentials._replace(transition=potentials.transition.dense())
    initial, transition, content, background = (tensor.numpy() for tensor in dense[:4])
    step = np.hstack([transition, np.eye(len(initial), dtype=np.float32)]) / 2
    scores = np.hstack([content, np.repeat(background[:, None], len(initial), 1)]) + np.float32(np.log(2))
    return (
        np.tile(initial, 2) / 2,
        np.vstack([step, step]),
        np.split(scores, potentials.packing.lengths.cumsum(0)[:-1]),
    )


def from_plain_hmm(log_z: float, states: list[np.ndarray], transitions: np.ndarray) -> Counts:
    k = len(transitions) // 2
    return Counts(
        float(log_z),
        np.concatenate([document[:, :k] for document in states]),
        transitions[:k, :k] + transitions[k:, :k],
    )


def dynamax(potentials: Potentials) -> Work:
    """`hmm_smoother`, jitted and vectorised over documents, in buckets of like length."""
    import jax
    from dynamax.hidden_markov_model import hmm_smoother

    initial, transition, documents = as_plain_hmm(potentials)

    @jax.jit
    def smooth(scores: Any, is_padding: Any) -> Any:
        found = jax.vmap(partial(hmm_smoother, initial, transition))(scores)
        # Padding emits with probability 1, so only its transitions have to be taken off again.
        spurious = (found.smoothed_probs[:, :-1] * is_padding[:, 1:, None]).sum((0, 1))[:, None] * transition
        return found.marginal_loglik.sum(), found.smoothed_probs, found.trans_probs.sum(0) - spurious

    buckets = []
    for members in np.array_split(np.argsort([len(document) for document in documents]), 20):
        longest = max(len(documents[i]) for i in members)
        scores = np.stack([np.pad(documents[i], ((0, longest - len(documents[i])), (0, 0))) for i in members])
        is_padding = np.arange(longest) >= np.array([len(documents[i]) for i in members])[:, None]
        buckets.append((members, jax.device_put(scores), jax.device_put(is_padding)))

    def work() -> Callable[[], Counts]:
        results = jax.block_until_ready([smooth(scores, is_padding) for _, scores, is_padding in buckets])

        def unpack() -> Counts:  # Putting documents back in order is our need, so it isn't timed.
            states = {
                i: posteriors
                for (members, *_), r in zip(buckets, results, strict=True)
                for i, posteriors in zip(members, np.asarray(r[1]), strict=True)
            }
            in_order = [states[i][: len(document)] for i, document in enumerate(documents)]
            return from_plain_hmm(
                sum(float(r[0]) for r in results), in_order, sum(np.asarray(r[2]) for r in results)
            )

        return unpack

    return work


def hmmlearn(potentials: Potentials) -> Work:
    """Its scaling implementation, which is the faster of its two."""
    from hmmlearn.base import BaseHMM

    initial, transition, documents = as_plain_hmm(potentials)
    likelihoods = np.exp(np.concatenate(documents).astype(np.float64))

    class Given(BaseHMM):
        def _compute_likelihood(self, rows: np.ndarray) -> np.ndarray:
            return rows

        def _accumulate_sufficient_statistics(
            self, stats: Any, rows: Any, lattice: Any, posteriors: Any, *rest: Any
        ) -> None:
            super()._accumulate_sufficient_statistics(stats, rows, lattice, posteriors, *rest)
            stats.setdefault("states", []).append(posteriors)

    model = Given(len(initial), implementation="scaling", params="st")
    model.startprob_, model.transmat_ = initial.astype(np.float64), transition.astype(np.float64)

    def work() -> Counts:
        stats, log_z = model._do_estep(likelihoods, [len(document) for document in documents])
        return from_plain_hmm(log_z, stats["states"], stats["trans"])

    return work


def pomegranate(potentials: Potentials) -> Work:
    """`DenseHMM.forward_backward` on given emissions, with documents of one length batched."""
    from pomegranate.distributions import Normal
    from pomegranate.hmm import DenseHMM

    initial, transition, documents = as_plain_hmm(potentials)
    model = DenseHMM([Normal([0.0], [1.0], "diag") for _ in initial], edges=transition, starts=initial)
    model.ends = torch.nn.Parameter(torch.zeros(len(initial)), requires_grad=False)  # Any state may end.
    groups = [
        [i for i, document in enumerate(documents) if len(document) == n]
        for n in {len(document) for document in documents}
    ]
    batches = [torch.from_numpy(np.stack([documents[i] for i in group])) for group in groups]

    def work() -> Counts:
        log_z, states, transitions = 0.0, {}, 0
        for group, scores in zip(groups, batches, strict=True):
            expected, log_states, _, _, log_p = model.forward_backward(emissions=scores)
            log_z, transitions = log_z + float(log_p.sum()), transitions + expected.sum(0)
            states.update(zip(group, log_states.exp().numpy(), strict=True))
        return from_plain_hmm(log_z, [states[i] for i in range(len(documents))], transitions.numpy())

    return work


PREPARE: dict[str, Callable[[Potentials], Any]] = {
    **{name: partial(ours, name) for name in ("fused", "autograd", "triton", "torch_struct")},
    "dense": dense,
    "dynamax": dynamax,
    "hmmlearn": hmmlearn,
    "pomegranate": pomegranate,
}


def stride(system: str, k: int) -> int:
    """A peer that would take minutes gets every so-manyth document, and its time is scaled up by clauses."""
    return {
        "torch_struct": {16: 20, 48: 130, 128: 650},
        "pomegranate": {48: 4, 128: 20},
        "hmmlearn": {128: 5},
    }.get(system, {}).get(k, 1)
