"""Which clauses the model sees, and what it sees of them."""

import os
from dataclasses import dataclass, fields

from profinder.errors import ProFinderError, check_count, check_flag, check_name, check_positive


@dataclass(frozen=True)
class ClauseSettings:
    """
    Attributes:
        pipeline: The spaCy pipeline that parses, by name or folder.
        min_count: A word or caseframe seen less often is unknown.
        pronouns: Keep arguments that are pronouns.
        times: Let the model see times. Extractions report them either way.
        pool_names: Let all people's names share one symbol.
        caseframes: Emit an argument's event head with its relation, and not the relation alone.
        linked_mentions: Also count appositions, partitives and organisations that modify a noun.
    """

    pipeline: str = "en_core_web_md"
    min_count: int = 2
    pronouns: bool = False
    times: bool = True
    pool_names: bool = True
    caseframes: bool = True
    linked_mentions: bool = False

    def __post_init__(self) -> None:
        check_name("clauses.pipeline", self.pipeline)
        check_count("clauses.min_count", self.min_count, low=1)
        for name in ("pronouns", "times", "pool_names", "caseframes", "linked_mentions"):
            check_flag(f"clauses.{name}", getattr(self, name))


@dataclass(frozen=True)
class EmissionSettings:
    """A weight for each multinomial and a concentration for each vector; 0 leaves an emission out.
    `features.py` and `word_vectors.py` say what each one is."""

    event_head: float = 1.5
    event_form: float = 2.0
    event_vector: float = 15.0
    argument_head: float = 0.7
    caseframe: float = 0.4
    entity_type: float = 0.5
    determiner: float = 1.0
    modifiers: float = 1.0
    other_caseframes: float = 0.5
    first_mention: float = 1.0
    argument_vector: float = 5.0
    event_smoothing: float = 0.6
    slot_smoothing: float = 0.2
    vector_size: int = 60

    def __post_init__(self) -> None:
        required = ("event_head", "argument_head", "caseframe", "event_smoothing", "slot_smoothing")
        for field in fields(self):
            check_positive(
                f"emissions.{field.name}", getattr(self, field.name), zero_allowed=field.name not in required
            )
        check_count("emissions.vector_size", self.vector_size, low=1, high=1000)


@dataclass(frozen=True)
class VerbClassSettings:
    """SemFrame's classes as a prior on event heads. Without a `path` there is none.

    Attributes:
        strength: The extra sightings that a word gets, among the events where its classmates were seen.
    """

    path: str | None = None
    strength: float = 2.0

    def __post_init__(self) -> None:
        if isinstance(self.path, os.PathLike):
            object.__setattr__(self, "path", os.fspath(self.path))  # Settings are saved as JSON.
        if self.path is not None:
            check_name("verb_classes.path", self.path)
        check_positive("verb_classes.strength", self.strength, zero_allowed=True)


@dataclass(frozen=True)
class EncoderSettings:
    """Contextual vectors from a Hugging Face encoder, by name or folder. None leaves them out.

    Attributes:
        size: The number of principal components kept.
        events, arguments: The concentration of each one's emission; 0 leaves it out.
    """

    name: str | None = None
    layer: int = 6
    size: int = 48
    events: float = 35.0
    arguments: float = 10.0

    def __post_init__(self) -> None:
        check_count("encoder.layer", self.layer, low=1)
        check_count("encoder.size", self.size, low=1)
        check_positive("encoder.events", self.events, zero_allowed=True)
        check_positive("encoder.arguments", self.arguments, zero_allowed=True)
        if self.name is not None:
            check_name("encoder.name", self.name)
            if not (self.events or self.arguments):
                raise ProFinderError(
                    "encoder.events and encoder.arguments are both 0. Set encoder.name=null."
                )
