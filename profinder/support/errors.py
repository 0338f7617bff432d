"""The one error that users are meant to see, and checks on settings that raise it."""

import math
from collections.abc import Collection
from numbers import Integral, Real


class ProFinderError(ValueError):
    """Bad input or a bad setting. The message says what to do, and stands without a traceback."""


class ProFinderWarning(UserWarning):
    """Something about the input that changes what the result is worth."""


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ProFinderError(f"{name} must be one of {', '.join(choices)}; got {value!r}.")


def check_count(name: str, value: object, *, low: int, high: float = math.inf) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        bounds = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
        raise ProFinderError(f"{name} must be a whole number {bounds}; got {value!r}.")


def check_fraction(name: str, value: object, *, one_allowed: bool = True) -> None:
    if not isinstance(value, Real) or not 0 <= float(value) <= 1 or (value == 1 and not one_allowed):
        upper = "at most 1" if one_allowed else "below 1"
        raise ProFinderError(f"{name} must be at least 0 and {upper}; got {value!r}.")


def check_positive(name: str, value: object) -> None:
    if not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise ProFinderError(f"{name} must be a number above 0; got {value!r}.")
