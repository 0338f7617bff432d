"""Progress bars, which appear on a terminal or in a notebook and stay out of logs and pipes, and timings."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def progress(description: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances the bar by a number of steps."""
    from rich.console import Console  # The tensor-only layers run without it.
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    visible = total > 0 and os.environ.get("RANK", "0") == "0" and (console.is_jupyter or sys.stderr.isatty())
    if not visible:
        yield lambda steps: None
        return
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total)
        yield lambda steps: bar.advance(task, steps)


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
