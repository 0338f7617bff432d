"""Hydra's composed config as typed settings. A bad value fails here, by name, before any work."""

from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar

from profinder.benchmarks.baselines.settings import BaselineSettings
from profinder.readers.files import ReadOptions
from profinder.benchmarks.benchmark import EvaluationSettings
from profinder.framenet.settings import MaxEntSettings, SearchSettings
from profinder.model.device import check_device_name
from profinder.extraction.naming import NameSettings
from profinder.report.tracking import TrackingSettings
from profinder.semframe.settings import InductionSettings
from profinder.settings import Settings
from profinder.errors import (
    ProFinderError,
    check_choice,
    check_count,
    check_flag,
    check_jobs,
    check_keys,
    check_name,
)

T = TypeVar("T")
Tree = dict[str, Any]


@dataclass(frozen=True)
class DataConfig(ReadOptions):
    """`benchmark` names a public data set with gold labels. With no path either, the sample is read."""

    path: str | None = None
    benchmark: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.benchmark is not None:
            check_choice("data.benchmark", self.benchmark, ("muc4", "casie", "tac"))
            if self.path is not None:
                raise ProFinderError("A benchmark's data comes from PROFINDER_DATA. Leave data.path out.")


@dataclass(frozen=True)
class OutputConfig:
    """`background` keeps the arguments of background clauses in the extractions."""

    background: bool = False

    def __post_init__(self) -> None:
        check_flag("output.background", self.background)


@dataclass(frozen=True)
class TrainConfig:
    settings: Settings
    data: DataConfig
    evaluation: EvaluationSettings
    baseline: BaselineSettings
    output: OutputConfig
    names: NameSettings
    wandb: TrackingSettings
    guidance: str | Tree | None
    seed: int
    device: str
    n_jobs: int

    @classmethod
    def from_tree(cls, tree: Tree) -> "TrainConfig":
        groups = [group.name for group in fields(Settings)]
        check_keys(tree, [*groups, "resume", *(field.name for field in fields(cls)[1:])])
        dotted = {f"{group}.{key}": value for group in groups for key, value in _group(tree, group).items()}
        return cls(
            Settings.from_dotted(dotted),
            _data(tree),
            _section(EvaluationSettings, tree, "evaluation"),
            _section(BaselineSettings, tree, "baseline"),
            _section(OutputConfig, tree, "output"),
            _section(NameSettings, tree, "names"),
            _section(TrackingSettings, tree, "wandb"),
            *(tree[name] for name in ("guidance", "seed", "device", "n_jobs")),
        )

    def __post_init__(self) -> None:
        check_count("seed", self.seed, low=0)
        check_device_name(self.device)
        check_jobs(self.n_jobs)
        if self.baseline.name and not self.data.benchmark:
            raise ProFinderError("A baseline is only scored. Add +experiment=muc4 or +experiment=casie.")
        if self.evaluation.labelled_documents and self.data.benchmark != "muc4":
            raise ProFinderError(
                "evaluation.labelled_documents is for MUC-4. Give your own examples through guidance."
            )


@dataclass(frozen=True)
class ExtractConfig:
    model: Path
    data: DataConfig
    output: OutputConfig
    names: NameSettings
    device: str
    n_jobs: int

    @classmethod
    def from_tree(cls, tree: Tree) -> "ExtractConfig":
        check_keys(tree, [field.name for field in fields(cls)])
        data = _data(tree)
        if tree["model"] is None or data.path is None:
            raise ProFinderError("Name a model and the texts, as in: model=RUN/model data.path=reports.csv")
        check_device_name(tree["device"])
        check_jobs(tree["n_jobs"])
        model = Path(str(tree["model"])).expanduser()
        output, names = _section(OutputConfig, tree, "output"), _section(NameSettings, tree, "names")
        return cls(model, data, output, names, tree["device"], tree["n_jobs"])


@dataclass(frozen=True)
class FrameNetConfig:
    maxent: MaxEntSettings
    search: SearchSettings
    wandb: TrackingSettings
    paper: bool
    pipeline: str
    seed: int
    device: str
    n_jobs: int

    @classmethod
    def from_tree(cls, tree: Tree) -> "FrameNetConfig":
        return _sections(cls, tree)

    def __post_init__(self) -> None:
        check_flag("paper", self.paper)
        check_name("pipeline", self.pipeline)
        check_count("seed", self.seed, low=0)
        check_device_name(self.device)
        check_jobs(self.n_jobs)


@dataclass(frozen=True)
class SemFrameConfig:
    induction: InductionSettings
    wandb: TrackingSettings
    dictionary: str | None
    evaluate: bool
    seed: int

    @classmethod
    def from_tree(cls, tree: Tree) -> "SemFrameConfig":
        return _sections(cls, tree)

    def __post_init__(self) -> None:
        if self.dictionary is not None:
            check_name("dictionary", self.dictionary)
        check_flag("evaluate", self.evaluate)
        check_count("seed", self.seed, low=0)


def _sections(kind: type[T], tree: Tree) -> T:
    """A config in which each field is a plain value, or a group of them."""
    types: dict[str, Any] = {field.name: field.type for field in fields(kind)}  # type: ignore[arg-type]
    check_keys(tree, list(types))
    return kind(
        **{
            name: _section(own, tree, name) if isinstance(own, type) and is_dataclass(own) else tree[name]
            for name, own in types.items()
        }
    )


def _group(tree: Tree, name: str) -> Tree:
    if not isinstance(tree.get(name), dict):
        raise ProFinderError(f"{name} is a group of settings. Set one with {name}.KEY=VALUE.")
    return dict(tree[name])


def _section(kind: type[T], tree: Tree, name: str) -> T:
    values = _group(tree, name)
    check_keys(values, [field.name for field in fields(kind)], f"{name}.")  # type: ignore[arg-type]
    return kind(**values)


def _data(tree: Tree) -> DataConfig:
    """Hydra reads a folder or a column named 2024 as a number."""
    names = {key: None if value is None else str(value) for key, value in _group(tree, "data").items()}
    return _section(DataConfig, {"data": names}, "data")
