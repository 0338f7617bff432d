"""How long a sheet should take to fill, from its texts' lengths and a brief trial of the device."""

import time
from collections.abc import Sequence

import torch

from profinder.columns.excerpts import LONGEST_WHOLE, SIZE
from profinder.model.device import fast_dtype
from profinder.readers.column_spec import Codebook
from profinder.readers.document import Document
from profinder.text.english.questions import type_of

_TO_START, _A_CHARACTER = 12.0, 5e-5  # In seconds: imports and models; parsing, frames and features.
_ENCODER, _READER, _YES_NO = 1e7, 2.6e7, 6e7  # Operations for a character, at the rate of a matrix product.
_QUESTION, _TRIAL = 60, 1024  # In characters; the side of the trial's matrix.


def seconds_to_fill(
    documents: Sequence[Document], codebook: Codebook, device: torch.device, *, has_reader: bool
) -> float:
    """With nothing cached and nothing screened out, and without a language model."""
    lengths = [len(document.text) for document in documents]
    read = sum(_QUESTION + (SIZE if length > LONGEST_WHOLE else length) for length in lengths)
    asked = {title: spec for title, spec in codebook.items() if has_reader and not spec.induced}
    are_yes_no = [
        spec.screen or (spec.type or type_of(spec.question or title)) == "yes_no"
        for title, spec in asked.items()
    ]
    operations = _ENCODER * sum(lengths) * has_reader + read * sum(
        _YES_NO if is_so else _READER for is_so in are_yes_no
    )
    return _TO_START + _A_CHARACTER * sum(lengths) + operations / _operations_a_second(device)


def _operations_a_second(device: torch.device) -> float:
    matrix, seconds = torch.ones(_TRIAL, _TRIAL, dtype=fast_dtype(device), device=device), []
    for _ in range(3):
        started = time.perf_counter()
        float((matrix @ matrix)[0, 0])
        seconds.append(time.perf_counter() - started)
    return 2 * _TRIAL**3 / min(seconds)
