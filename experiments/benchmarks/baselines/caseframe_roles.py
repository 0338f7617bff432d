"""The baseline for roles: each is just the caseframe that it started from, or the first of its sort."""

from dataclasses import replace

import numpy as np

from profinder.roles.features import ANCHOR, FIRST
from profinder.roles.model import RoleModel

_SURE = 20.0
_EARLIER = 2.0  # The log-odds by which each step towards a text's start is preferred.


def as_caseframes(model: RoleModel) -> RoleModel:
    weights = np.zeros_like(model.weights)
    for row, feature in enumerate(model.features):
        group, _, symbol = feature.partition(":")
        if group == "rank":
            weights[row] = -_EARLIER * float(symbol)
        elif group in (ANCHOR, FIRST):
            weights[row] = [2 * _SURE * (role.id == symbol) for role in model.roles]
    return replace(
        model, weights=weights, directions=0 * model.directions, biases=0 * model.biases - _SURE / 2
    )
