"""The settings that decide a model. A saved model keeps them."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from profinder.errors import ProFinderError
from profinder.settings.section import Section, setting

MAX_FRAMES = 200
MINILM = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass(frozen=True)
class ClauseSettings(Section):
    prefix = "clauses."

    pipeline: str = setting(
        "en_core_web_md", "The spaCy pipeline that parses, by name or folder", names="either"
    )
    reach: Literal["broad", "narrow"] = setting(
        "broad", "narrow reads only verbs, plain event nouns and their direct arguments", format_1="narrow"
    )
    min_count: int = setting(2, "A word or caseframe that is seen less often is unknown", low=1)
    pronouns: bool = setting(False, "Keep the pronouns that stand for nobody known too")
    times: bool = setting(True, "Let the model see times. Extractions report them either way")
    pool_names: bool = setting(True, "Let all people's names share one symbol")
    caseframes: bool = setting(True, "Emit an argument's relation with its event's head, and not alone")
    linked_mentions: bool = setting(False, "Also count appositions, partitives and modifying organisations")


@dataclass(frozen=True)
class CleaningSettings(Section):
    prefix = "cleaning."

    duplicates: bool = setting(True, "Count exact and near duplicates once in learning", format_1=False)
    repeated_sentences: bool = setting(True, "Don't learn from footers and stock answers", format_1=False)
    other_languages: bool = setting(True, "Don't learn from texts that aren't in English", format_1=False)


@dataclass(frozen=True)
class EmissionSettings(Section):
    """A weight for each multinomial and a concentration for each vector. 0 leaves an emission out."""

    prefix = "emissions."

    event_head: float = setting(1.2, "The weight of a clause's lemma", above=0)
    event_form: float = setting(3.0, "The weight of its tense and negation", low=0)
    event_vector: float = setting(17.0, "The concentration of its lemma's vector", low=0)
    lightness: float = setting(
        3.0, "The weight of whether it is a light or reporting verb", low=0, format_1=0.0
    )
    position: float = setting(3.0, "The concentration of its place in the document", low=0, format_1=0.0)
    kind: float = setting(
        5.0, "The weight of its document's kind, if kinds are scenarios", low=0, format_1=0.0
    )
    argument_head: float = setting(0.8, "The weight of an argument's lemma", above=0)
    caseframe: float = setting(0.5, "The weight of its relation to its clause's lemma", above=0)
    entity_type: float = setting(0.7, "The weight of its type", low=0)
    determiner: float = setting(0.8, "The weight of its determiner and number", low=0)
    modifiers: float = setting(0.8, "The weight of its adjectives", low=0)
    other_caseframes: float = setting(0.4, "The weight of its lemma's other caseframes", low=0)
    entity_caseframes: float = setting(
        0.3, "The weight of its entity's other caseframes", low=0, format_1=0.0
    )
    first_mention: float = setting(1.0, "The weight of how early it is first mentioned", low=0)
    argument_vector: float = setting(3.0, "The concentration of its lemma's vector", low=0)
    event_smoothing: float = setting(0.6, "What is added to each count of an event's symbols", above=0)
    slot_smoothing: float = setting(0.25, "What is added to each count of a slot's symbols", above=0)
    vector_size: int = setting(60, "The dimensions of a lemma's vector", low=1, high=1000)


@dataclass(frozen=True)
class EncoderSettings(Section):
    prefix = "encoder."

    name: str | None = setting(
        MINILM, "A Hugging Face encoder with a fast tokenizer, by name or folder", names="either"
    )
    revision: str | None = setting(
        None, "Its branch, tag or commit on the hub. A model keeps the commit", names="part", format_1=None
    )
    layer: int = setting(4, "The layer whose states are the heads' vectors", low=1)
    size: int = setting(48, "The number of principal components kept", low=1)
    sample: int | None = setting(200, "The most documents that those are fitted on", low=1, format_1=None)
    events: float = setting(45.0, "The concentration of an event head's vector; 0 leaves it out", low=0)
    arguments: float = setting(8.0, "The concentration of an argument's vector; 0 leaves it out", low=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.name and not (self.events or self.arguments):
            raise ProFinderError("encoder.events and encoder.arguments are both 0. Set encoder.name=null.")


@dataclass(frozen=True)
class ModelSettings(Section):
    prefix = "model."

    n_frames: int | Literal["auto"] | None = setting(
        None,
        "null goes by the corpus's kinds and size, and auto by held-out likelihood",
        low=1,
        high=MAX_FRAMES,
    )
    n_kinds: int | None = setting(
        None,
        "The number of kinds of document. null lets the data decide",
        low=1,
        high=MAX_FRAMES,
        format_1=None,
    )
    stickiness: float = setting(0.5, "The prior chance of staying in the same frame", low=0, below=1)
    background: bool = setting(True, "Have a frame for the clauses that are common to all")
    structure_smoothing: float = setting(0.5, "What is added to each count of a transition", above=0)
    max_events: int = setting(256, "Bounds growth", low=1, high=5000, format_1=256)
    max_slots: int = setting(
        1000, "Bounds growth, splitting, and a chosen number of frames", low=1, high=5000
    )
    backend: Literal["auto", "fused", "autograd", "triton", "torch_struct"] = setting(
        "auto", "The engine: auto, fused, autograd, triton or torch_struct"
    )


@dataclass(frozen=True)
class LearningSettings(Section):
    prefix = "learning."

    algorithm: Literal["batch", "incremental", "stepwise"] = setting(
        "batch", "The kind of EM: batch, incremental or stepwise"
    )
    minibatches: int = setting(8, "The fewest parts that the last two cut the corpus into", low=1)
    step_decay: float = setting(0.7, "How fast stepwise EM's steps shrink", low=0, high=1)
    start: Literal["informed", "random"] = setting("informed", "informed (topics and broad roles) or random")
    restarts: int = setting(1, "The number of starts", low=1)
    combine: Literal["consensus", "likeliest"] = setting(
        "consensus", "What is kept of several starts: their consensus, or the likeliest"
    )
    background_share: float = setting(0.3, "The background's share in an informed start", low=0, below=1)
    first_iterations: int = setting(4, "Passes of EM from each start", low=0)
    grow: bool = setting(
        True, "Then make events and slots of the corpus's groups of like words", format_1=False
    )
    event_similarity: float = setting(
        0.45, "The cosine down to which heads share an event", low=0, high=1, format_1=0.3
    )
    min_event_count: int = setting(6, "The clauses that a new event needs", low=1, format_1=8)
    slot_similarity: float = setting(
        0.55, "The cosine down to which fillers share a slot", low=0, high=1, format_1=0.5
    )
    min_slot_share: float = setting(
        0.05, "The share of its frame's documents that a new slot's word needs", low=0, high=1, format_1=0.05
    )
    grow_iterations: int = setting(3, "Passes of EM after growth", low=0, format_1=3)
    cycles: int = setting(0, "Cycles of split and merge after that. More give finer events", low=0, high=8)
    split_noise: float = setting(0.5, "How far a split moves each parameter", low=0, below=1)
    split_iterations: int = setting(6, "Passes of EM after a split", low=0)
    merge_back: float = setting(0.5, "The share of the splits that is undone", low=0, high=1)
    merge_iterations: int = setting(2, "Passes of EM after a merge", low=0)
    instrument_role: bool = setting(
        True, "Start instruments in a slot apart from other things", format_1=True
    )


@dataclass(frozen=True)
class VerbClassSettings(Section):
    prefix = "verb_classes."

    path: str | None = setting(None, "SemFrame's classes.json, as a prior on event heads", names="path")
    strength: float = setting(2.0, "A word's extra sightings, among the events of its classmates", low=0)


@dataclass(frozen=True)
class Settings(Section):
    clauses: ClauseSettings = field(default_factory=ClauseSettings)
    cleaning: CleaningSettings = field(default_factory=CleaningSettings)
    emissions: EmissionSettings = field(default_factory=EmissionSettings)
    encoder: EncoderSettings = field(default_factory=EncoderSettings)
    model: ModelSettings = field(default_factory=ModelSettings)
    learning: LearningSettings = field(default_factory=LearningSettings)
    verb_classes: VerbClassSettings = field(default_factory=VerbClassSettings)

    def dotted(self) -> dict[str, Any]:
        """The inverse of `Settings.from_dotted`, with every default spelled out."""
        return {
            f"{name}.{key}": value
            for name in Settings.sections()
            for key, value in asdict(getattr(self, name)).items()
        }
