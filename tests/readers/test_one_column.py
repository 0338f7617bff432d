"""A CSV file whose only column has texts of several lines."""

import pandas as pd
import pytest

from profinder.readers.files import read_corpus
from profinder.settings.jobs import DataSettings


@pytest.mark.parametrize(
    "texts",
    [
        ["A fire broke out.\nCrews came.\nCall 555 0100", "A bus crashed.\nTwo were hurt.\nIt was towed."],
        ["A fire broke out.\n\nCrews came.\n\nCopyright 2016", "A bus crashed into a wall."],
    ],
)
def test_a_text_that_ends_in_a_digit_is_not_taken_for_rows_that_end_in_inches(tmp_path, texts):
    pd.DataFrame({"text": texts}).to_csv(tmp_path / "news.csv", index=False)
    assert [document.text for document in read_corpus(tmp_path / "news.csv", DataSettings())] == texts
