"""Progress, as bars on a terminal or in a notebook and as lines in the log elsewhere, and timings."""

import logging
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

log = logging.getLogger(__name__)
_SECONDS_A_LINE = 15
T = TypeVar("T")


@contextmanager
def progress(description: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances the bar by a number of steps."""
    from rich.console import Console  # The tensor-only layers run without it.
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    visible = total > 0 and os.environ.get("RANK", "0") == "0" and (console.is_jupyter or sys.stderr.isatty())
    if not visible:
        yield _Lines(description, total).advance
        return
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total)
        yield lambda steps: bar.advance(task, steps)


class _Lines:
    """Logs how far the work is, now and then. Tasks share one clock, so short ones are heard too."""

    last = time.monotonic()

    def __init__(self, description: str, total: int) -> None:
        self._description, self._total, self._done, self._start = description, total, 0, time.monotonic()

    def advance(self, steps: int) -> None:
        self._done, now = self._done + steps, time.monotonic()
        if self._done and now - _Lines.last >= _SECONDS_A_LINE:
            _Lines.last, left = now, (now - self._start) * (self._total / self._done - 1)
            log.info(
                f"{self._description}: {self._done:,} of {self._total:,}"
                + f", {in_words(left)} left" * (left > 0)
            )


def in_words(seconds: float) -> str:
    """A rough length of time."""
    if seconds < 90:
        return f"about {max(round(seconds / 10), 1) * 10} seconds"
    return f"about {seconds / 60:.0f} minutes" if seconds < 5400 else f"about {seconds / 3600:.1f} hours"


def tracked(items: Iterable[T], total: int, description: str) -> Iterator[T]:
    with progress(description, total) as advance:
        for item in items:
            yield item
            advance(1)


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}

    @contextmanager
    def __call__(self, stage: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[stage] = self.seconds.get(stage, 0.0) + time.perf_counter() - started
