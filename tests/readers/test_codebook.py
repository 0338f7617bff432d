import pandas as pd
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


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Age:\nTown:\nage: How old?", "line 3: the column age is there twice"),
        ("Age:\n  type: count\n  type: text", "line 3: 'type' is there twice"),
        ("Age:\nHurt:\n  question: What is the # of people hurt?", "line 3: YAML drops all that follows a #"),
        (
            "Age:\nHurt: {question: What is the # of people hurt?}\nTown:",
            "line 2 is not valid YAML.* in quotes",
        ),
        ("Age:\nquestion: How old?\ntype: count", "line 2: indent 'question'"),
        ("Age: How old?\ntype: count", "line 2: indent 'type'"),
        ("Cause:\n  labels: {fall: slips, trips and falls}", "line 2: 'trips and falls' would be a label"),
        (
            "Age:\n  qestion: How old?",
            "line 2: .*Did you mean question.* keys are question, type, unit, labels, many",
        ),
        ("Age: {question: How old, in years}", "line 1: Age has no key 'in years'.* in quotes"),
        ("Age:\n  question: How old?\n  type: size", "line 3: Age.type: Input should be"),
        ("Age:\n\ttype: count", "line 2 is not valid YAML"),
        ("- Age\n- Town", "must have a line for each column"),
    ],
)
def test_a_slip_is_named_by_its_line(tmp_path, text, message):
    (path := tmp_path / "codebook.yaml").write_text(text)
    with pytest.raises(ProFinderError, match=message):
        read_codebook(path)


CODEBOOK = {
    "Age": ColumnSpec(question="How old was he?", type="count", many=True),
    "type": ColumnSpec(labels={"fall": "slips, trips", "fire": "burns"}),
    "Fatal": ColumnSpec(type="yes_no", labels=["Y", "N"]),
}


def test_a_question_needs_no_quotes_and_a_column_may_be_titled_as_a_key(tmp_path):
    (path := tmp_path / "codebook.yaml").write_text(
        "Age: {question: How old was he?, type: count, many: yes}  # Is this right?\n"
        "type: {labels: {fall: 'slips, trips', fire: burns}}\nFatal:\n  type: yes/no\n  labels: Y, N"
    )
    assert read_codebook(path) == CODEBOOK


@pytest.mark.parametrize("name", ["codebook.csv", "codebook.xlsx"])
def test_a_codebook_may_be_a_sheet(tmp_path, name):
    rows = [
        ["Codebook, version 2"],
        [],
        ["Variable", "Description", "Type", "Values", "Multiple?", "Coder"],
        ["Age", "How old was he?", "Integer", None, "x", "A"],
        ["type", None, None, "fall = slips, trips"],
        [None, None, None, "fire = burns"],
        ["Fatal", None, "Yes/No", "Y; N"],
    ]

    def save(rows):
        table = pd.DataFrame(rows)
        (table.to_csv if name.endswith("csv") else table.to_excel)(tmp_path / name, index=False, header=False)
        return tmp_path / name

    assert read_codebook(save(rows)) == CODEBOOK
    with pytest.raises(ProFinderError, match=r"row 8: Town\.type: Input should be"):
        read_codebook(save([*rows, ["Town", None, "place"]]))
    with pytest.raises(ProFinderError, match="no codebook's header"):
        read_codebook(save(rows[3:]))
