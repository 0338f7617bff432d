"""What `train` and `extract` take besides the model's own settings."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, Literal

from profinder.errors import ProFinderError
from profinder.settings.model import EncoderSettings, Settings
from profinder.settings.section import Section, setting

SPLITS = ("none", "paragraphs", "lines")


@dataclass(frozen=True)
class DataSettings(Section):
    prefix = "data."

    path: str | None = setting(None, "A file or a folder; null is the sample", names="path")
    text_column: str | None = setting(None, "Found by itself where one column is plainly it", names="part")
    id_column: str | None = setting(None, "null takes id or doc_id, or else the row's number", names="part")
    date_column: str | None = setting(None, "When each text was written. It dates 'on Monday'", names="part")
    date_order: Literal["DMY", "MDY"] | None = setting(None, "DMY or MDY, where 06/04/2010 could be either")
    title_column: str | None = setting(None, "Read as each text's headline, and put before it", names="part")
    header: int | None = setting(None, "The header's row in a sheet; 0 is none, and null finds it", low=0)
    sheet: str | None = setting(None, "Of a workbook with several sheets of text", names="part")
    split: str = setting(
        "none", "Cuts text files: none, paragraphs, lines or a regular expression", names="part"
    )
    benchmark: Literal["muc4", "casie", "tac"] | None = setting(
        None, "muc4, casie or tac, in place of a path"
    )
    partition_size: int = setting(3_000_000, "The characters that a process works on at a time", low=1000)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.benchmark and self.path:
            raise ProFinderError("A benchmark's data comes from PROFINDER_DATA. Leave data.path out.")
        if self.split not in SPLITS:
            if close := get_close_matches(self.split.lower(), SPLITS, n=1, cutoff=0.8):
                raise ProFinderError(
                    f"data.split must be none or paragraphs or lines, or a pattern. Did you mean {close[0]}?"
                )
            try:
                re.compile(self.split)
            except re.error as error:
                raise ProFinderError(f"data.split is not a valid regular expression: {error}.") from error


@dataclass(frozen=True)
class OutputSettings(Section):
    prefix = "output."

    background: bool = setting(False, "Keep the background's arguments in the extractions")
    unasserted: bool = setting(False, "Keep what was negated or didn't happen in the incidents, marked")
    excel: bool = setting(False, "Also write the extractions as a workbook, which is slow for a large corpus")
    report_mb: float = setting(
        10, "The report's greatest size. It leaves out texts to keep to it", low=1, high=100
    )


@dataclass(frozen=True)
class NameSettings(Section):
    prefix = "names."

    framenet: str | None = setting(None, "A tagger's folder. It names events and slots", names="path")
    semframe: str | None = setting(None, "SemFrame's classes.json. It names other events", names="path")
    min_share: float = setting(0.2, "A name with less of the vote is not used", low=0, high=1)


@dataclass(frozen=True)
class TrackingSettings(Section):
    prefix = "wandb."

    mode: Literal["offline", "online", "disabled"] = setting(
        "offline", "offline, online or disabled; or as WANDB_MODE says"
    )
    project: str = setting("profinder", "The project that runs are logged to", names="part")
    entity: str | None = setting(None, "The user or the team that owns it", names="part")
    group: str | None = setting(None, "null groups a sweep's runs by its folder", names="part")


@dataclass(frozen=True)
class EvaluationSettings(Section):
    prefix = "evaluation."

    filter: Literal["frames", "paper"] = setting(
        "frames", "MUC-4's document filter: frames, or paper for equations 3 and 4"
    )
    min_specificity: float = setting(0.03, "MUC-4 guesses no argument with less", low=0, high=1)
    labelled_documents: int = setting(
        0, "Learn MUC-4's roles as columns, from this many keys alone", low=0, high=1300
    )


@dataclass(frozen=True)
class BaselineSettings(Section):
    prefix = "baseline."

    name: Literal["clustering", "caseframes"] | None = setting(None, "The system to score in our place")
    min_count: int = setting(10, "Rarer event words and caseframes are not clustered", low=1)
    cluster_size: int = setting(200, "The most event words in a cluster", low=1)
    slot_similarity: float = setting(0.15, "Caseframes join while they are this alike", low=0, high=1)


@dataclass(frozen=True)
class Machine(Section):
    device: str = setting("auto", "auto, cpu, cuda or cuda:N")
    n_jobs: int = setting(-1, "Processes that parse; -1 is one for each core", low=-1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not re.fullmatch(r"auto|cpu|cuda(:\d+)?", self.device):
            raise ProFinderError(f"device must be auto, cpu, cuda or cuda:N; got {self.device!r}.")
        if self.n_jobs == 0:
            raise ProFinderError("n_jobs must be at least 1, or -1 for every core; got 0.")


@dataclass(frozen=True)
class _Extracting(Machine):
    data: DataSettings = field(default_factory=DataSettings)
    names: NameSettings = field(default_factory=NameSettings)
    output: OutputSettings = field(default_factory=OutputSettings)


@dataclass(frozen=True)
class TrainConfig(Settings, _Extracting):
    seed: int = setting(0, "The same seed, texts, device and thread count give the same model", low=0)
    guidance: str | Mapping[str, Any] | None = setting(
        None, "A YAML file of named frames, seed words and examples", names="path"
    )
    start: str | None = setting(None, "An earlier model, to correct by the guidance", names="path")
    resume: str | None = setting(None, "The folder of an interrupted run", names="path")
    evaluation: EvaluationSettings = field(default_factory=EvaluationSettings)
    baseline: BaselineSettings = field(default_factory=BaselineSettings)
    wandb: TrackingSettings = field(default_factory=TrackingSettings)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.baseline.name and not self.data.benchmark:
            raise ProFinderError("A baseline is only scored. Add +experiment=muc4 or +experiment=casie.")
        if self.start and not self.guidance:
            raise ProFinderError("start corrects a model by guidance. Add guidance=FILE, or use extract.")
        if self.evaluation.labelled_documents and self.data.benchmark != "muc4":
            raise ProFinderError(
                "evaluation.labelled_documents is for MUC-4. Give your own examples through guidance."
            )


@dataclass(frozen=True)
class ExtractConfig(_Extracting):
    model: str | None = setting(None, "A run's model folder", names="path")

    def check_complete(self) -> None:
        if self.model is None or self.data.path is None:
            raise ProFinderError("Name a model and the texts, as in: model=RUN/model data.path=reports.csv")


@dataclass(frozen=True)
class FillConfig(Machine):
    data: DataSettings = field(default_factory=DataSettings)
    columns: Sequence[Any] | None = setting(None, "As [Age,City]; null fills all that the model has")
    model: str | None = setting(None, "A run's model folder; null finds frames in the sheet", names="path")
    encoder: EncoderSettings = field(default_factory=EncoderSettings)
    seed: int = setting(0, "Of the search for those frames", low=0)

    @property
    def names(self) -> list[str]:
        given = [self.columns] if isinstance(self.columns, str) else self.columns or ()
        return [str(name).strip() for name in given]


@dataclass(frozen=True)
class EvaluateConfig(Machine):
    data: DataSettings = field(default_factory=DataSettings)
    model: str | None = setting(None, "A run's model folder; null trains one on the texts", names="path")
    seed: int = setting(0, "Of that training, and of the baseline for kinds", low=0)

    def check_complete(self) -> None:
        if self.data.path is None:
            raise ProFinderError("Name the annotated corpus, as in: profinder evaluate data.path=gold.jsonl")
