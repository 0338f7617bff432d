import csv
import json

import pandas as pd
import pytest

from profinder import ProFinder, sample_texts
from profinder.evaluation.gold import PRONOUNS
from profinder.store.files import write_json_lines
from profinder.writers.formats import cells

from samples import TEXTS, json_lines, train

FORMULA = '=HYPERLINK("x")'


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    texts = [*sample_texts(), TEXTS[0].replace(" ", "\n"), ""]
    table = pd.DataFrame(
        {
            "id": [f"@{i}" for i in range(len(texts))],
            "story": texts,
            "frame": "own",
            "@note": FORMULA,
            "log": "x" * 2000,
        }
    )
    table.to_csv(folder / "news.csv", index=False)
    with pytest.warns(UserWarning, match="are empty|long values"):
        train(folder, f"data.path={folder / 'news.csv'}", "model.n_frames=5")
    return folder, dict(zip(table.id, texts, strict=True))


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_extractions_quote_the_documents_and_name_known_slots(run):
    folder, texts = run
    frames = json.loads((folder / "frames.json").read_text())["frames"]
    members = {member["id"] for frame in frames for member in (frame, *frame["events"], *frame["slots"])}
    lines = json_lines(folder / "extractions.jsonl")
    for line in lines:
        assert {line["frame"], line["event"], line["slot"]} <= members
        assert line["slot"].startswith(line["frame"] + ".")
        assert line["argument"]["head"] in line["argument"]["text"]
        for span in (line["trigger"], line["argument"], line["sentence"]):
            assert texts[line["doc_id"]][span["start"] : span["end"]] == span["text"]
    sizes = json.loads((folder / "metrics.json").read_text())["sizes"]
    assert (sizes["documents"], sizes["empty_documents"], sizes["extractions"]) == (177, 1, len(lines))
    assert (
        len(lines)
        == len(rows(folder / "extractions.csv"))
        == len(ProFinder.load(folder / "model").transform(list(texts.values())[:-1]))
    )
    assert {line["id"]: line["text"] for line in json_lines(folder / "documents.jsonl")} == texts


def test_the_parquet_tables_join_into_the_extractions(run):
    folder, texts = run
    documents, events, arguments, entities = (
        pd.read_parquet(folder / "tables" / f"{name}.parquet")
        for name in ("documents", "events", "arguments", "entities")
    )
    assert dict(zip(documents.doc_id, documents.text, strict=True)) == texts
    assert len(events) == json.loads((folder / "metrics.json").read_text())["sizes"]["clauses"]
    assert "BKG" in set(events.frame) & set(arguments.frame)
    joined = arguments.merge(
        events, on=["doc_id", "clause", "frame"], suffixes=("", "_trigger"), validate="m:1"
    )
    joined = joined.merge(entities, on=["doc_id", "entity"], validate="m:1").query("frame != 'BKG'")
    assert joined[["doc_id", "slot", "text", "text_trigger"]].to_numpy().tolist() == [
        [line["doc_id"], line["slot"], line["argument"]["text"], line["trigger"]["text"]]
        for line in json_lines(folder / "extractions.jsonl")
    ]


def test_a_template_is_a_frame_in_a_document(run):
    folder, _ = run
    lines, templates = json_lines(folder / "extractions.jsonl"), rows(folder / "templates.csv")
    by_instance = {(row["doc_id"][1:], row["frame"]): row for row in templates}
    assert (
        len(by_instance)
        == len(templates)
        == sum(len(rows(path)) for path in (folder / "templates").iterdir())
    )
    assert set(by_instance) == {(line["doc_id"], line["frame"]) for line in lines}
    for line in lines:
        cell = by_instance[line["doc_id"], line["frame"]][f"{line['frame']}: {line['slot_name']}"]
        phrases = [line["argument"]["text"]]
        if (
            line["argument"]["head"].lower() in PRONOUNS
        ):  # It stays itself only if its entity has no better name.
            phrases = [line["entity_name"], *phrases * (line["entity_name"].lower() in PRONOUNS)]
        assert any(" ".join(phrase.lower().split()) in cell.lower() for phrase in phrases)


def test_metadata_is_carried_through_and_no_cell_is_a_formula(run):
    folder, _ = run
    assert json_lines(folder / "extractions.jsonl")[0]["metadata"] == {"frame": "own", "@note": FORMULA}
    assert json_lines(folder / "documents.jsonl")[0]["metadata"]["log"] == "x" * 2000
    for path in [folder / "extractions.csv", folder / "templates.csv", *(folder / "templates").iterdir()]:
        for row in rows(path):
            assert (row["'@note"], row["metadata.frame"]) == ("'" + FORMULA, "own")
            assert "log" not in row
            assert not any(cell.startswith(("=", "+", "-", "@")) for cell in (*row, *row.values()))


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        ("-1+1", "'-1+1"),
        (" =A1", "' =A1"),
        ("\tx", "'\tx"),
        ("-2.5", "-2.5"),
        (-3, "-3"),
        ("+44 (0)20 79", "+44 (0)20 79"),
        ("+A1", "'+A1"),
    ],
)
def test_inert(value, cell):
    assert cells([value]).to_list() == [cell]


def test_a_failed_write_leaves_the_old_file_and_no_scraps(tmp_path):
    write_json_lines(tmp_path / "rows.jsonl", [1])
    with pytest.raises(TypeError):
        write_json_lines(tmp_path / "rows.jsonl", [2, object()])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["1\n"]
