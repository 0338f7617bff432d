"""Prints errors and warnings as one line each."""

import logging
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from omegaconf.errors import OmegaConfBaseException

from profinder.errors import ProFinderError, ProFinderWarning

USER_ERRORS = (ProFinderError, OSError, OmegaConfBaseException)
"""The errors that a user's input or machine may cause, which need no traceback."""


@contextmanager
def plain_errors() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.simplefilter("always", ProFinderWarning)
        warnings.showwarning = lambda message, *_, **__: logging.getLogger("profinder").warning(
            "Warning: %s", message
        )
        try:
            yield
        except USER_ERRORS as error:
            print("Error:", one_line(error), file=sys.stderr)
            raise SystemExit(1) from None
        except KeyboardInterrupt as interrupt:
            print("Interrupted.", *getattr(interrupt, "__notes__", ()), file=sys.stderr)
            raise SystemExit(130) from None


def one_line(error: Exception) -> str:
    is_about_a_file = isinstance(error, OSError) and error.filename
    cause = f"{error.filename}: {error.strerror}." if is_about_a_file else str(error)  # type: ignore[attr-defined]
    return " ".join(" ".join([cause, *getattr(error, "__notes__", ())]).split())
