"""A run's folder: written whole or not at all, and nothing in it is ever lost.

Results are made under `.profinder/staging`, and then moved into place. Those of an earlier run go to
`earlier/N`, and a user's file that is in the way stops the job. The moves are listed before the first is
made, so that a failure, or the next job after a kill, can undo them.
"""

import json
import logging
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from profinder.errors import ProFinderError
from profinder.store.files import SCRAPS, write_json
from profinder.store.ownership import EARLIER, PRIVATE, RECORD, checkpoint_files, results_in

log = logging.getLogger(__name__)

PENDING_HYDRA = f"{PRIVATE}/hydra"
"""Where Hydra records a job's config, which becomes `.hydra` only along with the job's results."""
_METRICS = "metrics.json"


class RunFolder:
    """The folder that a job writes its results to. `RunFolder.claimed` opens one."""

    def __init__(self, path: Path, inputs: Iterable[str | Path | None] = ()) -> None:
        self.path, self.staging = path, path / PRIVATE / "staging"
        self._inputs = [Path(given).expanduser().resolve() for given in inputs if given]
        self._journal = path / PRIVATE / "moves.json"

    @property
    def checkpoint(self) -> Path:
        """The checkpoint's folder: `checkpoint`, unless the user has something of that name."""
        usual, other = self.path / "checkpoint", self.path / PRIVATE / "checkpoint"
        is_free = not os.path.lexists(usual) or checkpoint_files(usual)
        return usual if is_free and not other.exists() else other

    @property
    def next_step(self) -> str:
        """What to do about a job that has stopped."""
        if checkpoint_files(self.checkpoint):
            return f'continue with: profinder train resume="{self.path}"'
        return "run the command again."

    def clear_checkpoint(self) -> None:
        folder = self.checkpoint
        if not (files := checkpoint_files(folder)):
            return
        for file in [*folder.glob(SCRAPS), *files]:
            file.unlink()
        with suppress(OSError):  # The user has put something there.
            folder.rmdir()

    def start_checkpoint(self, config: object) -> None:
        """Make an empty checkpoint. Its folder appears with the config in it, which marks it as ours."""
        self.clear_checkpoint()
        write_json(self.staging / "checkpoint" / "config.json", config)
        (self.staging / "checkpoint").rename(self.checkpoint)

    def check(self, names: Iterable[str]) -> None:
        """Refuse, unless results with these names can take their places."""
        ours = set(results_in(self.path))
        for name in self._files(names):
            target = self.path / name
            if target.resolve() in self._inputs:
                raise self.refusal(f"{target} is this job's input, and its results would replace it")
            blockers = [parent for parent in target.parents if parent.exists() and not parent.is_dir()]
            if os.path.lexists(target) and name not in ours:
                blockers.append(target)
            if blockers:
                raise self.refusal(f"{blockers[0]} was not written by ProFinder, and would be replaced")

    def _files(self, names: Iterable[str]) -> Iterator[str]:
        """The names, with the files in each that ends in a slash: any of those would be read as a part."""
        for name in names:
            if name.endswith("/") and (self.path / name).is_dir():
                yield from (name + file.name for file in (self.path / name).glob("[!.]*"))
            else:
                yield name

    @staticmethod
    def refusal(reason: str) -> ProFinderError:
        return ProFinderError(f"{reason}. Move it, or choose another folder with hydra.run.dir=FOLDER.")

    def commit(self) -> None:
        """Move what is in `staging` into place. `metrics.json` is the first to go and the last to come."""
        if (self.path / PENDING_HYDRA).is_dir():
            shutil.copytree(self.path / PENDING_HYDRA, self.staging / ".hydra")
        staged = (file for file in self.staging.rglob("*") if file.is_file())
        new = sorted((file.relative_to(self.staging).as_posix() for file in staged), key=_METRICS.__eq__)
        self.check(new)
        old = sorted(results_in(self.path), key=_METRICS.__ne__)
        # An earlier run's model stays where it is if this job has made none, and so does this job's input.
        has_model = any(name.startswith("model/") for name in new)
        kept = [
            name
            for name in old
            if (name.startswith("model/") and not has_model)
            or (name.startswith(".hydra/") and name not in new)
            or (self.path / name).resolve() in self._inputs
        ]
        old = [name for name in old if name not in kept]
        earlier = next(f"{EARLIER}/{n}" for n in count(1) if not (self.path / EARLIER / str(n)).exists())
        write_json(self.staging / RECORD, [*kept, *new])
        staging = self.staging.relative_to(self.path).as_posix()
        moves = [(name, f"{earlier}/{name}") for name in old]
        moves.append((RECORD, f"{earlier if old else staging + '/unused'}/{RECORD}"))
        moves += [(f"{staging}/{name}", name) for name in (RECORD, *new)]
        self._move(moves)
        shutil.rmtree(self.path / PENDING_HYDRA, ignore_errors=True)
        if old:
            log.info("The run that was in this folder is now in %s", self.path / earlier)

    def _move(self, moves: Sequence[tuple[str, str]]) -> None:
        write_json(self._journal, moves)
        try:
            for source, target in moves:
                (self.path / target).parent.mkdir(parents=True, exist_ok=True)
                (self.path / source).rename(self.path / target)
        except BaseException:
            self._undo()
            raise
        self._journal.unlink()
        self._prune(source for source, _ in moves)

    def _undo(self) -> None:
        """Undo the journal's moves whose source is gone. Going backwards frees each before it is tested."""
        if not self._journal.exists():
            return
        moves = json.loads(self._journal.read_bytes())
        for source, target in reversed(moves):
            if (self.path / target).exists() and not (self.path / source).exists():
                (self.path / target).rename(self.path / source)
        self._journal.unlink()
        self._prune(target for _, target in moves)

    def _prune(self, names: Iterable[str]) -> None:
        """Remove the folders that these files have left empty."""
        for folder in sorted({parent for name in names for parent in Path(name).parents[:-1]}, reverse=True):
            with suppress(OSError):
                (self.path / folder).rmdir()

    def _tidy(self) -> None:
        self._undo()
        shutil.rmtree(self.staging, ignore_errors=True)
        for scrap in (self.path / PRIVATE).glob(SCRAPS):
            scrap.unlink()

    @classmethod
    @contextmanager
    def claimed(cls, path: Path, names: Sequence[str], **options: Any) -> Iterator["RunFolder"]:
        """Hold the folder for one job, whose results will have these `names` among others."""
        run = cls(path, **options)
        (path / PRIVATE).mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(path / PRIVATE / "lock").acquire(blocking=False)
        except Timeout:
            raise ProFinderError(f"Another job is writing to {path}. Choose another folder.") from None
        with lock:
            run._tidy()
            config = [".hydra/config.yaml"] if (path / PENDING_HYDRA).is_dir() else []
            run.check([*names, _METRICS, *config])
            write_json(path / RECORD, results_in(path))
            try:
                yield run
            except OSError as error:
                error.add_note(
                    f"Any earlier results in {path} are whole. Once that is put right, {run.next_step}"
                )
                raise
            except KeyboardInterrupt as interrupt:
                interrupt.add_note(run.next_step[0].upper() + run.next_step[1:])
                raise
            finally:
                run._tidy()
