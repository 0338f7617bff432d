"""What the paper leaves open. The defaults were chosen on the development half of FrameNet's frames."""

from dataclasses import dataclass

from profinder.errors import check_count, check_fraction, check_positive


@dataclass(frozen=True)
class InductionSettings:
    """
    Attributes:
        definition_similarity: The mean cosine at which definitions still cluster.
        mapping_similarity: The least similarity at which a synset maps to a dictionary sense.
        defining_group: The most senses that a defining verb may have, and still pair them.
        min_sources, min_strength: A pair is kept if it has that many sources, or else that much support.
        overlap: Groups merge while the mean number of senses that they share is at least this.
        min_verbs: A class with fewer different verbs is dropped.
    """

    definition_similarity: float = 0.5
    mapping_similarity: float = 0.0
    defining_group: int = 40
    min_sources: int = 2
    min_strength: float = 0.6
    overlap: float = 2.0
    min_verbs: int = 3

    def __post_init__(self) -> None:
        for name in ("definition_similarity", "mapping_similarity"):
            check_fraction(f"induction.{name}", getattr(self, name))
        for name in ("definition_similarity", "min_strength", "overlap"):
            check_positive(f"induction.{name}", getattr(self, name))
        for name in ("defining_group", "min_sources", "min_verbs"):
            check_count(f"induction.{name}", getattr(self, name), low=2)
