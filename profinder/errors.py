"""The one error that users are meant to see, and checks on settings that raise it."""

import math
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from numbers import Integral, Real

NO_CLAUSES = (
    "No clauses were found: the texts have no verb or event noun with an argument."
    " ProFinder needs English sentences; check that the right column was read."
)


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


def check_positive(name: str, value: object, *, zero_allowed: bool = False) -> None:
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf or (value == 0 and not zero_allowed):
        raise ProFinderError(
            f"{name} must be a number {'from 0 up' if zero_allowed else 'above 0'}; got {value!r}."
        )


def check_flag(name: str, value: object) -> None:
    if not isinstance(value, bool):
        raise ProFinderError(f"{name} must be true or false; got {value!r}.")


def check_name(name: str, value: object) -> None:
    if not isinstance(value, str) or not value.strip():
        raise ProFinderError(f"{name} must be a name; got {value!r}.")


def check_jobs(value: object) -> None:
    if value != -1:
        check_count("n_jobs (or -1, for every core)", value, low=1)


def check_keys(given: Mapping[str, object], known: list[str], prefix: str = "") -> None:
    for key in given:
        if key not in known:
            close = get_close_matches(str(key), known, n=1, cutoff=0.5)
            hint = f" Did you mean {prefix}{close[0]}?" if close else ""
            raise ProFinderError(f"There is no setting {prefix}{key}.{hint}")
