"""One run of a command: its config as Hydra composed it, and its folder."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

from profinder.cli.config import CONFIGS
from profinder.errors import ProFinderError
from profinder.readers.document import Document
from profinder.settings.jobs import Machine
from profinder.settings.section import NameOrFolder, PathName, Tree
from profinder.store.files import whole_if_folder
from profinder.store.ownership import is_log
from profinder.store.run_folder import RunFolder


class Job(NamedTuple):
    """`tree` is its config, `name` its overrides, and `sweep` names its sweep if it has one.

    `documents` are those of the corpus that a `train` or `extract` job names.
    """

    command: str
    tree: Tree
    folder: Path
    name: str | None = None
    sweep: str | None = None
    documents: Iterable[Document] = ()

    @contextmanager
    def claimed(self, results: Sequence[str]) -> Iterator[RunFolder]:
        """Lock and yield the job's folder, after checking that these results may be written there."""
        log = self.folder / f"{self.command}.log"
        if log.exists() and not is_log(log):
            raise RunFolder.refusal(f"{log} was not written by ProFinder, and would be added to")
        inputs = [section[key] for section, key in self._paths(self.tree)]
        with RunFolder.claimed(self.folder, results, inputs=inputs) as run:
            log.touch()
            yield run

    def resumable(self) -> Tree:
        """The config with whole paths, so that the run can be resumed from any folder."""
        saved = deepcopy(self.tree)
        for section, key in self._paths(saved):
            section[key] = str(Path(section[key]).expanduser().resolve())
        return saved

    def located(self) -> "Job":
        """The job with the whole path of any encoder or pipeline that is a folder, as a checkpoint needs."""
        tree = deepcopy(self.tree)
        for section, key in self._paths(tree, NameOrFolder):
            section[key] = whole_if_folder(section[key])
        return self._replace(tree=tree)

    def resumed(self) -> "Job":
        """The job with the interrupted run's config, but for what this command says about the machine."""
        run = Path(str(self.tree["resume"]))
        try:
            saved: Tree = json.loads((RunFolder(run).checkpoint / "config.json").read_bytes())
        except (FileNotFoundError, ValueError) as error:
            is_done = (run / "metrics.json").exists()
            state = "has finished already" if is_done else "has no checkpoint; start it again"
            raise ProFinderError(f"The run in {run} {state}.") from error
        machine = Machine.declarations()
        changed = {key: self.tree[key] for key in machine if self.tree[key] != machine[key].default}
        return self._replace(tree=saved | changed | {"resume": self.tree["resume"]})

    def _paths(self, tree: Tree, kind: Any = PathName) -> Iterator[tuple[Tree, str]]:
        """The section and the key of each setting that names a file or a folder."""
        for dotted in CONFIGS[self.command].keys_of_type(kind):
            group, _, key = dotted.rpartition(".")
            section = tree.get(group, {}) if group else tree
            if isinstance(section, dict) and isinstance(section.get(key), str | int | float):
                section[key] = str(section[key])
                yield section, key
