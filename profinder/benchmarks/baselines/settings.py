"""Which baseline runs, and its thresholds."""

from dataclasses import dataclass

from profinder.errors import check_choice, check_count, check_fraction


@dataclass(frozen=True)
class BaselineSettings:
    """
    Attributes:
        name: `clustering` or `caseframes`. None runs ProFinder itself.
        min_count: Rarer event words and caseframes are not clustered.
        cluster_size: The most event words in a cluster.
        slot_similarity: Clusters of caseframes are joined while they are at least this alike.
    """

    name: str | None = None
    min_count: int = 10
    cluster_size: int = 200
    slot_similarity: float = 0.15

    def __post_init__(self) -> None:
        if self.name is not None:
            check_choice("baseline.name", self.name, ("clustering", "caseframes"))
        check_count("baseline.min_count", self.min_count, low=1)
        check_count("baseline.cluster_size", self.cluster_size, low=1)
        check_fraction("baseline.slot_similarity", self.slot_similarity)
