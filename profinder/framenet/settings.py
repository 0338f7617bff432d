"""How the FrameNet models are trained and decoded."""

from dataclasses import dataclass

from profinder.errors import check_count, check_positive


@dataclass(frozen=True)
class MaxEntSettings:
    """
    Attributes:
        prior_sd: The standard deviation of the Gaussian prior on each weight.
        damping: What AdaGrad's sums of squares start from. It keeps a rare feature's first steps short.
    """

    prior_sd: float = 2.0
    learning_rate: float = 0.5
    damping: float = 1.0
    max_epochs: int = 12

    def __post_init__(self) -> None:
        for name in ("prior_sd", "learning_rate", "damping"):
            check_positive(f"maxent.{name}", getattr(self, name))
        check_count("maxent.max_epochs", self.max_epochs, low=1)


@dataclass(frozen=True)
class SearchSettings:
    """The tagger searches each element's likeliest `roles`, and hands the re-ranker its best `sequences`."""

    roles: int = 4
    sequences: int = 10

    def __post_init__(self) -> None:
        check_count("search.roles", self.roles, low=1, high=8)
        check_count("search.sequences", self.sequences, low=1, high=100)
