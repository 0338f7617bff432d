"""Runs a job under Hydra, and turns its failures into one line each."""

import atexit
import gc
import io
import logging
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from typing import Any

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from profinder.cli.config import CONFIGS
from profinder.cli.job import Job
from profinder.cli.messages import plain_errors
from profinder.cli.sweep import run_recorded
from profinder.errors import ProFinderError
from profinder.readers.document import Document
from profinder.settings.jobs import DataSettings, EvaluateConfig, ExtractConfig, TrainConfig
from profinder.settings.migration import upgrade_config
from profinder.settings.model import check_url
from profinder.settings.section import Name, NameOrFolder, PathName
from profinder.store.files import naming

_PACKAGE = Path(__file__).parents[1]
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"
"""The folder of configs: inside an installed package, and beside it in a clone."""

_FOLDERS = ("hydra.run.dir", "hydra.sweep.dir")
_KEPT_ON_RESUMING = ("resume", "device", "n_jobs")
_SWEEP_SYNTAX = re.compile(r"""^(choice|glob|range|shuffle|sort)\(|\\,|,\s*['"]""")


def launch(command: str) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # Frames' words are printed, whatever the terminal can show.
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.raiseExceptions = False  # A log that fills the disk would print a traceback for every line.
    with plain_errors():
        sys.argv[1:] = _prepared(sys.argv[1:], command)

    # Imports and parses make millions of small objects, which the collector would scan over and over.
    gc.set_threshold(200_000)
    atexit.register(_skip_last_collection)

    @hydra.main(config_path=str(CONF), config_name=command, version_base="1.3")
    def job(config: DictConfig) -> float | None:
        return _run(command, config)

    job()


def _skip_last_collection() -> None:
    """Save the second that the collector takes at exit, unless Triton would then report leaks."""
    if "triton" not in sys.modules:
        gc.freeze()


def _run(command: str, config: DictConfig) -> float | None:
    state = HydraConfig.get()
    sweep = " ".join(Path(state.sweep.dir).parts[-2:]) if state.mode == RunMode.MULTIRUN else None

    def work() -> float | None:
        tree: Any = OmegaConf.to_container(config, resolve=True)
        name = state.job.override_dirname.replace(",", " ").replace("+", "")[:120]
        return run(Job(command, tree, Path(state.runtime.output_dir), name or None, sweep))

    with plain_errors():
        return work() if sweep is None else run_recorded(work)


def run(job: Job) -> float | None:
    """Run the job. Its module takes seconds to import, so its settings and its input are checked first."""
    if job.tree.get("resume") is None:
        job = job.located()
        config = CONFIGS[job.command].from_tree(job.tree)
    else:
        job = job.resumed()
        config = CONFIGS[job.command].from_tree(upgrade_config(job.tree))
    if isinstance(config, ExtractConfig | EvaluateConfig):
        config.check_complete()
    if (path := job.tree.get("data", {}).get("path")) and not Path(path).expanduser().exists():
        raise ProFinderError(f"There is no file or folder {path}.")
    if isinstance(config, ExtractConfig) or (isinstance(config, TrainConfig) and not config.data.benchmark):
        job = job._replace(documents=_opened(config.data))
    score: float | None = import_module(f"profinder.cli.{job.command}_job").run(job, config)
    return score


def _opened(data: DataSettings) -> Iterator[Document]:
    """The corpus's documents. The first is read at once, as that meets most mistakes."""
    from profinder.readers.files import SAMPLE, read_corpus

    documents = read_corpus(Path(data.path or SAMPLE), data)
    return chain(list(islice(documents, 1)), documents)


def _prepared(arguments: list[str], command: str) -> list[str]:
    """The command line as Hydra should get it: checked, quoted, and with the overrides that it implies."""
    is_sweep = any(a in ("-m", "--multirun") or a.startswith("+sweep=") for a in arguments)
    paths = [*_FOLDERS, *CONFIGS[command].keys_of_type(PathName)]
    # cmd.exe passes single quotes on.
    arguments = [_expand_home(re.sub(r"^'([\w.+/]+=.*)'$", r"\1", argument), paths) for argument in arguments]
    overrides = dict(
        argument.split("=", 1) for argument in arguments if "=" in argument and argument[0] != "-"
    )
    if not any(
        argument.startswith(("-h", "--help", "--hydra-help", "-c", "--cfg", "--info"))
        for argument in arguments
    ):
        _check_overrides(overrides, command)
    added = []
    if overrides.get("resume", "null") != "null":
        if others := [key for key in overrides if key not in _KEPT_ON_RESUMING]:
            raise ProFinderError(
                f"A resumed run keeps its settings and its folder. Leave out {', '.join(others)}."
            )
        if not Path(overrides["resume"].strip("'\"")).is_dir():
            raise ProFinderError(f"There is no run in {overrides['resume']} to resume.")
        added = ["hydra.run.dir=${resume}", "hydra.output_subdir=null"]
    if int(os.environ.get("RANK", 0)) > 0:  # Under torchrun, rank 0 alone has a folder and logs.
        added = ["hydra.run.dir=.", "hydra.output_subdir=null", "hydra/job_logging=disabled"]
    # Names of files and of columns, which Hydra's grammar would choke on or reinterpret.
    literal = (*_FOLDERS, *CONFIGS[command].keys_of_type(Name, PathName, NameOrFolder))
    quoted = [_quote_names(argument, literal, is_sweep) for argument in arguments]
    # argparse wants the overrides side by side, so ours go after the last of the user's.
    at = max((i + 1 for i, a in enumerate(quoted) if "=" in a and a[0] != "-"), default=0)
    return [*quoted[:at], *added, *quoted[at:]]


def _expand_home(argument: str, paths: list[str]) -> str:
    """Expand the tilde in `hydra.run.dir=~/run`, which shells don't."""
    key, _, value = argument.partition("=")
    quote = value[:1] if value[:1] in "'\"" else ""
    if key not in paths or not (path := value.removeprefix(quote)).startswith("~"):
        return argument
    return f"{key}={quote}{os.path.expanduser(path)}"  # noqa: PTH111  (It leaves an unknown user's as it is.)


def _check_overrides(overrides: dict[str, str], command: str) -> None:
    """Refuse mistakes that Hydra would meet with a traceback, or with a puzzling message."""
    experiment = overrides.get("+experiment")
    if experiment in ("framenet", "semframe") and experiment != command:
        raise ProFinderError(
            f"That experiment has its own command: profinder {experiment} +experiment={experiment}"
        )
    if (url := overrides.get("reader.url", "null").strip("'\"")) != "null":  # Hydra would save it first.
        check_url(url)
    for key in overrides.keys() & _FOLDERS:
        folder = Path(overrides[key].strip("'\"")).absolute()
        existing = next(path for path in (folder, *folder.parents) if path.exists())
        if not existing.is_dir() or not os.access(existing, os.W_OK):
            raise ProFinderError(f"{key} must be a folder that you can write to, and {existing} is not one.")
        _check_room(existing)
    if not (overrides.keys() & _FOLDERS or "resume" in overrides):
        _check_room(Path("outputs" if Path("outputs").is_dir() else ".").absolute())


def _check_room(folder: Path) -> None:
    """Hydra writes its config before the job starts, and would meet a full disk with a traceback."""
    with naming(folder), tempfile.TemporaryFile(dir=folder) as trial:
        trial.write(bytes(2**16))


def _quote_names(argument: str, literal: tuple[str, ...], is_sweep: bool) -> str:
    """Quote a name for Hydra, so that `data.path="Reports (2024), final.csv"` arrives as it was typed.

    In a sweep, commas separate choices, unless the whole names a file.
    """
    key, _, value = argument.partition("=")
    if key == "columns" and value != "null":
        return f"columns=[{','.join(_in_quotes(name) for name in _split_names(value))}]"
    if key not in literal or value in ("", "null") or value[0] in "'\"{":
        return argument
    if is_sweep and "," in value and key not in _FOLDERS and not os.path.exists(value):  # noqa: PTH110
        if _SWEEP_SYNTAX.search(value):
            return argument
        choices = (choice.strip() for choice in re.split(r",(?![^{(]*[})])", value))
        return f"{key}={','.join(c if c == 'null' else _in_quotes(c) for c in choices)}"
    return f"{key}={_in_quotes(value)}"


def _in_quotes(value: str) -> str:
    return "'{}'".format(re.sub(r"(\\*)('|$)", lambda m: 2 * m[1] + ("\\'" if m[2] else ""), value))


def _split_names(value: str) -> list[str]:
    """The names in a list, with or without brackets: `[Age (years), # Killed, "Town, county"]`."""
    inner = re.sub(r"(?s)^\[(.*)\]$", r"\1", value.strip())
    found = re.findall(r"""\s*(?:"([^"]*)"|'([^']*)'|([^,]+?))\s*(?:,|$)""", inner)
    return [name for groups in found if (name := "".join(groups).strip())]
