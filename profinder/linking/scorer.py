"""The odds that two groups of reports are of one incident. `experiments/linker.py` fits the weights."""

import functools
import json
from importlib.resources import files
from typing import NamedTuple, Self

import numpy as np
from jaxtyping import Float

WEIGHTS = files("profinder.linking").joinpath("data/scorer.json")


class Scorer(NamedTuple):
    """A network with one hidden layer. It sees only how two groups compare, and none of their words."""

    hidden: Float[np.ndarray, "feature unit"]
    hidden_bias: Float[np.ndarray, " unit"]
    output: Float[np.ndarray, " unit"]
    bias: Float[np.ndarray, ""]

    @classmethod
    @functools.cache
    def pretrained(cls) -> Self:
        return cls(**{name: np.array(weights) for name, weights in json.loads(WEIGHTS.read_bytes()).items()})

    def log_odds(self, features: Float[np.ndarray, "pair feature"]) -> Float[np.ndarray, " pair"]:
        return np.asarray((features @ self.hidden + self.hidden_bias).clip(0) @ self.output + self.bias)
