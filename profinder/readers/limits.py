"""Bounds on input, far above real use, that turn a mistake into a quick refusal."""

from profinder.errors import ProFinderError

MAX_BYTES = 4 * 2**30
"""Of all the files together, and of a workbook or a Parquet file once unpacked."""
MAX_DOCUMENTS = 5_000_000
MAX_CHARACTERS = 10_000_000
"""Of one document."""


def check_bytes(what: object, size: int) -> None:
    if size > MAX_BYTES:
        raise ProFinderError(
            f"{what} holds {size / 2**30:.1f} GB, and the limit is {MAX_BYTES // 2**30} GB."
            " Train on a part of it, then extract from the rest in parts."
        )
