"""The settings of the FrameNet tagger and of SemFrame."""

from dataclasses import field

from profinder.settings.engine import setting
from profinder.settings.jobs import Machine, TrackingSettings
from profinder.settings.model import ClauseSettings
from profinder.settings.section import PathName, Section, section


@section
class MaxEntSettings(Section):
    prefix = "maxent."

    prior_sd: float = setting(2.0, "The standard deviation of the Gaussian prior on each weight", gt=0)


@section
class SearchSettings(Section):
    prefix = "search."

    roles: int = setting(4, "How many of an element's likeliest roles the tagger searches", ge=1, le=8)


@section
class FrameNetConfig(Machine):
    seed: int = setting(0, "Decides the order of the examples", ge=0)
    pipeline: str = setting(ClauseSettings.pipeline, "The spaCy pipeline that parses FrameNet")
    paper: bool = setting(False, "Also run the paper's experiment, on the exemplars' gold spans")
    maxent: MaxEntSettings = field(default_factory=MaxEntSettings)
    search: SearchSettings = field(default_factory=SearchSettings)
    wandb: TrackingSettings = field(default_factory=TrackingSettings)


@section
class InductionSettings(Section):
    """What the paper leaves open. The defaults were chosen on the development half of FrameNet's frames."""

    prefix = "induction."

    definition_similarity: float = setting(0.5, "The mean cosine at which definitions cluster", gt=0, le=1)
    mapping_similarity: float = setting(0.0, "The least at which a synset maps to a sense", ge=0, le=1)
    min_sources: int = setting(2, "A pair of senses with this many sources is kept", ge=2)
    min_strength: float = setting(0.6, "So is one with this much support", gt=0)
    overlap: float = setting(2.0, "Groups merge while they share this many senses, on average", gt=0)
    min_verbs: int = setting(3, "A class with fewer different verbs is dropped", ge=2)


@section
class SemFrameConfig(Section):
    dictionary: PathName | None = setting(
        None, "JSON Lines, or GCIDE's gcide.dict(.dz); null looks in PROFINDER_DATA"
    )
    evaluate: bool = setting(False, "Also score the classes against FrameNet")
    seed: int = setting(0, "Of the shuffled control. The classes themselves are not random", ge=0)
    induction: InductionSettings = field(default_factory=InductionSettings)
    wandb: TrackingSettings = field(default_factory=TrackingSettings)
