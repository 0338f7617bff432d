"""Progress bars that appear on a terminal or in a notebook, and stay out of logs and pipes."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(description: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances the bar by a number of steps."""
    from rich.console import Console  # The tensor-only layers run without it.
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    visible = total > 0 and (console.is_jupyter or sys.stderr.isatty())
    if not visible:
        yield lambda steps: None
        return
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total)
        yield lambda steps: bar.advance(task, steps)
