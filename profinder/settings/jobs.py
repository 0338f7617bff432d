"""The settings of the commands: what they read, what they write, and where they run."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import field
from difflib import get_close_matches
from typing import Any, Literal

from profinder.errors import ProFinderError
from profinder.settings.engine import check_device, setting
from profinder.settings.model import NO_READER, EncoderSettings, ReaderSettings, Settings
from profinder.settings.section import Name, PathName, Section, section

SPLITS = ("none", "paragraphs", "lines")


@section
class DataSettings(Section):
    prefix = "data."

    path: PathName | None = setting(None, "A file or a folder; null is the sample")
    text_column: Name | None = setting(None, "Found by itself where one column is plainly it")
    id_column: Name | None = setting(None, "null takes id or doc_id, or else the row's number")
    date_column: Name | None = setting(None, "When each text was written. It dates 'on Monday'")
    date_order: Literal["DMY", "MDY"] | None = setting(None, "DMY or MDY, where 06/04/2010 could be either")
    title_column: Name | None = setting(None, "Read as each text's headline, and put before it")
    header: int | None = setting(None, "The header's row in a sheet; 0 is none, and null finds it", ge=0)
    sheet: Name | None = setting(None, "Of a workbook with several sheets of text")
    split: Name = setting("none", "Cuts text files: none, paragraphs, lines or a regular expression")
    benchmark: Literal["muc4", "casie", "tac"] | None = setting(
        None, "muc4, casie or tac, in place of a path"
    )
    partition_size: int = setting(1_000_000, "The characters that a process works on at a time", ge=1000)

    def __post_init__(self) -> None:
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


@section
class OutputSettings(Section):
    prefix = "output."

    background: bool = setting(False, "Keep the background's arguments in the extractions")
    unasserted: bool = setting(False, "Keep what was negated or didn't happen in the incidents, marked")
    excel: bool = setting(False, "Also write the extractions as a workbook, which is slow for a large corpus")
    report_mb: float = setting(
        10, "The report's greatest size. It leaves out texts to keep to it", ge=1, le=100
    )


@section
class AuditSettings(Section):
    prefix = "audit."

    rows: int = setting(60, "The random rows to check, for the quality and the totals; 0 is none", ge=0)


@section
class NameSettings(Section):
    prefix = "names."

    framenet: PathName | None = setting(None, "A tagger's folder. It names events and slots")
    semframe: PathName | None = setting(None, "SemFrame's classes.json. It names other events")
    min_share: float = setting(0.2, "A name with less of the vote is not used", ge=0, le=1)


@section
class TrackingSettings(Section):
    prefix = "wandb."

    mode: Literal["disabled", "offline", "online"] = setting(
        "disabled", "disabled, offline or online; or as WANDB_MODE says"
    )
    project: Name = setting("profinder", "The project that runs are logged to")
    entity: Name | None = setting(None, "The user or the team that owns it")
    group: Name | None = setting(None, "null groups a sweep's runs by its folder")


@section
class EvaluationSettings(Section):
    prefix = "evaluation."

    filter: Literal["frames", "paper"] = setting(
        "frames", "MUC-4's document filter: frames, or paper for equations 3 and 4"
    )
    split_by_type: bool = setting(False, "Divide each slot by its fillers' types before the mapping")
    min_specificity: float = setting(0.03, "MUC-4 guesses no argument with less", ge=0, le=1)
    labelled_documents: int = setting(
        0, "Learn MUC-4's roles as columns, from this many keys alone", ge=0, le=1300
    )


@section
class BaselineSettings(Section):
    prefix = "baseline."

    name: Literal["clustering", "caseframes"] | None = setting(None, "The system to score in our place")
    min_count: int = setting(10, "Rarer event words and caseframes are not clustered", ge=1)
    cluster_size: int = setting(200, "The most event words in a cluster", ge=1)
    slot_similarity: float = setting(0.15, "Caseframes join while they are this alike", ge=0, le=1)


@section
class Machine(Section):
    device: str = setting("auto", "auto, cpu, cuda or cuda:N")
    n_jobs: int = setting(-1, "Processes that parse; -1 is one for each core", ge=-1)

    def __post_init__(self) -> None:
        check_device(self.device)
        if self.n_jobs == 0:
            raise ProFinderError("n_jobs must be at least 1, or -1 for every core; got 0.")


@section
class _Tabulating(Machine):
    link: PathName | None = setting(
        None, "An earlier run's folder. Its incident ids hold, and new reports join them"
    )


@section
class _Extracting(_Tabulating):
    data: DataSettings = field(default_factory=DataSettings)
    names: NameSettings = field(default_factory=NameSettings)
    output: OutputSettings = field(default_factory=OutputSettings)


@section
class TrainConfig(Settings, _Extracting):
    seed: int = setting(0, "The same seed, texts, device and thread count give the same model", ge=0)
    guidance: PathName | Mapping[str, Any] | None = setting(
        None, "A YAML file of named frames, seed words and examples"
    )
    start: PathName | None = setting(None, "An earlier model, to correct by the guidance")
    resume: PathName | None = setting(None, "The folder of an interrupted run")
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


@section
class ExtractConfig(_Extracting):
    model: PathName | None = setting(None, "A run's model folder")

    def check_complete(self) -> None:
        if self.model is None or self.data.path is None:
            raise ProFinderError("Name a model and the texts, as in: model=RUN/model data.path=reports.csv")


@section
class FillConfig(_Tabulating):
    data: DataSettings = field(default_factory=DataSettings)
    columns: Sequence[Any] | str | None = setting(
        None, "As [Age,City]; null is the codebook's, or the model's"
    )
    codebook: PathName | None = setting(
        None, "A YAML file or a sheet of each column's question, type and labels"
    )
    reader: ReaderSettings = field(default_factory=ReaderSettings)
    model: PathName | None = setting(None, "A run's model folder; null finds frames in the sheet")
    encoder: EncoderSettings = field(default_factory=EncoderSettings)
    seed: int = setting(0, "Of the search for those frames, and of the audit's first drawing", ge=0)
    corrections: PathName | None = setting(None, "The report's corrections.csv. Its cells count as typed")
    audit: AuditSettings = field(default_factory=AuditSettings)
    first_rows: int | None = setting(None, "Fill only so many rows, to try a codebook out", ge=1)

    @property
    def names(self) -> list[str]:
        given = [self.columns] if isinstance(self.columns, str) else self.columns or ()
        return [str(name).strip() for name in given]

    @property
    def used_reader(self) -> ReaderSettings:
        """With no encoder, no pretrained model is run on this machine."""
        return self.reader if self.encoder.name or self.reader.url else NO_READER


@section
class EvaluateConfig(Machine):
    data: DataSettings = field(default_factory=DataSettings)
    model: PathName | None = setting(None, "A run's model folder; null trains one on the texts")
    codebook: PathName | None = setting(
        None, "A YAML file or a sheet of each column's question, type and labels"
    )
    reader: ReaderSettings = field(default_factory=ReaderSettings)
    seed: int = setting(0, "Of that training, and of the baseline for kinds", ge=0)

    def check_complete(self) -> None:
        if self.data.path is None:
            raise ProFinderError("Name a coded sheet or an annotated corpus, as in: data.path=coded.xlsx")
