"""The chain in plain torch: the readable definition."""

import torch
from jaxtyping import Float
from torch import Tensor

from profinder.model.chain.potentials import FLOOR, NEGLIGIBLE, Path, Potentials
from profinder.model.chain.transition import Blocks


def forward(potentials: Potentials, blocks: Blocks) -> tuple[Float[Tensor, " document"], list[Tensor]]:
    """log Z, and for each step P(cell | earlier clauses, this one is content), in packed order.

    The recursion runs on probabilities, rescaled to sum to one at each step.
    """
    initial, _, content, background, packing = potentials
    content, background = content.index_select(0, packing.order), background[packing.order, None]
    peak = torch.maximum(content.amax(1, keepdim=True), background).detach()
    contents = blocks.spread((content - peak).clamp(min=FLOOR).exp()).split(packing.widths)
    backgrounds = (background - peak).exp().split(packing.widths)

    alpha = blocks.spread(initial).expand(packing.widths[0], -1)
    totals, predictions = [], []
    for step, width in enumerate(packing.widths):
        if width < len(alpha):
            alpha = alpha[:width]
        predictions.append(blocks.step(alpha) if step else alpha)
        alpha = torch.addcmul(predictions[-1] * contents[step], alpha, backgrounds[step])
        alpha = torch.threshold(alpha, NEGLIGIBLE, 0.0)
        totals.append(alpha.sum(1, keepdim=True))
        alpha = alpha / totals[-1]

    steps = (torch.cat(totals).log() + peak)[:, 0].double()
    return steps.new_zeros(len(packing.lengths)).index_add(0, packing.document, steps), predictions


def log_partition(potentials: Potentials) -> Float[Tensor, " document"]:
    return forward(potentials, Blocks.of(potentials.transition))[0]


def predicted(potentials: Potentials) -> Float[Tensor, "clause state"]:
    blocks = Blocks.of(potentials.transition)
    return torch.cat(forward(potentials, blocks)[1])[potentials.packing.order.argsort()][:, blocks.cell]


@torch.no_grad()
def best_path(potentials: Potentials) -> Path:
    """Viterbi over states and background flags."""
    initial, transition, content, background, packing = potentials
    log_transition = transition.dense().log()
    states = torch.arange(len(initial), device=initial.device)
    contents = content[packing.order].split(packing.widths)
    backgrounds = background[packing.order, None].split(packing.widths)

    # A finished document's row keeps its last scores.
    best = initial.log().repeat(packing.widths[0], 1)
    trail = []
    for step, width in enumerate(packing.widths):
        running = best[:width]
        arrival, source = (running[:, :, None] + log_transition).max(1) if step else (running, states)
        moved, stayed = arrival + contents[step], running + backgrounds[step]
        stays = stayed > moved
        scores = torch.maximum(moved, stayed)
        best[:width] = scores - scores.amax(1, keepdim=True)
        trail.append((torch.where(stays, states, source), stays))

    current = best.argmax(1, keepdim=True)
    path_states, path_flags = [], []
    for source, stays in reversed(trail):
        state = current[: len(source)].clone()
        path_states.append(state)
        path_flags.append(stays.gather(1, state))
        current[: len(source)] = source.gather(1, state)
    unpack = packing.order.argsort()
    return Path(torch.cat(path_states[::-1])[unpack, 0], torch.cat(path_flags[::-1])[unpack, 0])
