"""How teaching sees a corpus of which this process may hold only a part."""

from collections.abc import Callable, Iterable
from typing import Any

Collect = Callable[[Iterable[Any]], list[Any]]
"""Joins what was found in this process's partitions with what was found in the others'."""
