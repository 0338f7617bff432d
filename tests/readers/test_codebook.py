import pytest
import yaml

from profinder import ProFinderError
from profinder.readers.codebook import read_codebook
from profinder.readers.column_spec import ColumnSpec


def test_a_codebook_that_a_yaml_library_wrote_is_its_dict(tmp_path):
    entries = {
        "cause": {
            "question": None,
            "type": "category",
            "unit": None,
            "labels": {"Fire": None},
            "many": False,
        },
        "city": None,
    }
    (path := tmp_path / "codebook.yaml").write_text(yaml.safe_dump(entries))
    expected = {"cause": ColumnSpec(type="category", labels={"Fire": ""}), "city": ColumnSpec()}
    assert read_codebook(path) == read_codebook(entries) == expected


def test_a_key_that_does_not_fit_the_type_is_named():
    with pytest.raises(ProFinderError, match=r"^The codebook: day: a column of the type date has no unit\.$"):
        read_codebook({"day": {"type": "date", "unit": "inch"}})
