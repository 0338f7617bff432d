"""The one error and the one warning that users are meant to see."""

import warnings
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

NO_CLAUSES = (
    "No clauses were found: the texts have no verb or event noun with an argument."
    " ProFinder needs English sentences; check that the right column was read."
)


class ProFinderError(ValueError):
    """Bad input or a bad setting. The message says what to do, and stands without a traceback."""


class ProFinderWarning(UserWarning):
    """Something about the input that changes what the result is worth."""


def warn_about(names: Sequence[str], problem: str) -> None:
    """One warning for all of them, with their count."""
    if names:
        examples = ", ".join(names[:3]) + (", ..." if len(names) > 3 else "")
        warnings.warn(f"{len(names):,} of the {problem}: {examples}", ProFinderWarning, stacklevel=2)


def check_keys(given: Iterable[str], known: Sequence[str], prefix: str = "") -> None:
    for key in given:
        if key not in known:
            close = get_close_matches(str(key), known, n=1, cutoff=0.5)
            hint = f" Did you mean {prefix}{close[0]}?" if close else ""
            raise ProFinderError(f"There is no setting {prefix}{key}.{hint}")
