"""The model's shape, and how it is learned."""

from dataclasses import dataclass

from profinder.model.backends import BACKENDS
from profinder.errors import check_choice, check_count, check_flag, check_fraction, check_positive

MAX_FRAMES = 200


@dataclass(frozen=True)
class ModelSettings:
    """`n_frames` is a number, "auto" to choose by held-out likelihood, or None to go by the corpus's size."""

    n_frames: int | str | None = None
    stickiness: float = 0.99
    background: bool = True
    structure_smoothing: float = 0.5
    max_slots: int = 200
    backend: str = "auto"

    def __post_init__(self) -> None:
        if self.n_frames not in (None, "auto"):
            check_count("model.n_frames (or auto, or null)", self.n_frames, low=1, high=MAX_FRAMES)
        check_fraction("model.stickiness", self.stickiness, one_allowed=False)
        check_flag("model.background", self.background)
        check_positive("model.structure_smoothing", self.structure_smoothing)
        check_count("model.max_slots", self.max_slots, low=1, high=5000)
        check_choice("model.backend", self.backend, BACKENDS)


@dataclass(frozen=True)
class LearningSettings:
    """EM runs `first_iterations` passes from each start. Each cycle then splits, runs
    `split_iterations`, merges back the share `merge_back` of the splits, and runs `merge_iterations`."""

    algorithm: str = "batch"
    minibatches: int = 8
    step_decay: float = 0.7
    start: str = "informed"
    restarts: int = 1
    combine: str = "consensus"
    background_share: float = 0.4
    first_iterations: int = 4
    cycles: int = 1
    split_noise: float = 0.5
    split_iterations: int = 6
    merge_back: float = 0.5
    merge_iterations: int = 2

    def __post_init__(self) -> None:
        check_choice("learning.algorithm", self.algorithm, ("batch", "incremental", "stepwise"))
        check_choice("learning.start", self.start, ("informed", "random"))
        check_choice("learning.combine", self.combine, ("consensus", "likeliest"))
        for name in ("minibatches", "restarts", "first_iterations", "split_iterations"):
            check_count(f"learning.{name}", getattr(self, name), low=1)
        check_count("learning.cycles", self.cycles, low=0, high=8)
        check_count("learning.merge_iterations", self.merge_iterations, low=0)
        for name in ("step_decay", "merge_back"):
            check_fraction(f"learning.{name}", getattr(self, name))
        for name in ("background_share", "split_noise"):
            check_fraction(f"learning.{name}", getattr(self, name), one_allowed=False)
