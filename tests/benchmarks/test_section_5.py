import io
import tarfile

import pytest
import spacy

from experiments.benchmarks.datasets.annotated import Annotated
from experiments.benchmarks.datasets.tac import read_source, read_tac
from experiments.benchmarks.gold_heads import maximal_noun_phrase_heads, syntactic_head
from experiments.benchmarks.slot_matching import cross_validate
from profinder import ProFinderError, ProFinderWarning, sample_texts
from profinder.readers.document import Document

from samples import train

SUMMARIES = ("The jury convicted the driver of fraud on Monday.", "A jury convicted the clerk.")


def archive(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, content in files.items():
            content = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def pyramid(topic):
    lines = [
        line
        for author, text in zip("BC", SUMMARIES, strict=True)
        for line in ("-----", f" {topic}-A.M.100.A.{author}", "-----", text)
    ]
    joined = "\n".join(lines)

    def unit(label, *parts):
        inner = "".join(
            f'<contributor label="{p}"><part label="{p}" start="{joined.index(p) + 2}" end="{joined.index(p) + len(p)}"/></contributor>'
            for p in parts
        )
        return f'<scu uid="1" label="{label}">{inner}</scu>'

    return (
        r"<pyramid><startDocumentRegEx><![CDATA[-+\s*D\d+-A\.M\.100\.A\.[A-H]\s*-+]]></startDocumentRegEx><text>"
        + "".join(f"<line>{line}</line>" for line in lines)
        + "</text>"
        + unit("Who was tried (5.1)", "the driver", "the clerk")
        + unit("The charge (5.3, 5.4)", "of fraud")
        + unit("It cost 2.1 million", "on Monday")
        + "</pyramid>"
    )


@pytest.fixture
def tac(tmp_path):
    folder, topics = tmp_path / "tac2010", ("D1001", "D1002")
    folder.mkdir()
    stories = {
        f"docs/{topics[i % 2]}A/{topics[i % 2]}A-A/XXX_ENG_20041201.{i:04}": f'<DOC id="x"><TEXT><P>{text}</P></TEXT></DOC>'
        for i, text in enumerate(sample_texts())
    }
    (folder / "documents.tgz").write_bytes(archive({"outer/inner.tar.gz": archive(stories)}))
    judged = {f"eval/manual/pyramids/{topic}-A.pyr": pyramid(topic) for topic in topics}
    (folder / "eval.tgz").write_bytes(archive(judged | {"eval/ROUGE/models/D1001-B.M.100.A.B": b"caf\xe9"}))
    listed = "".join(
        f'<topic id = "{topic}A" category = "5"><title> A trial </title></topic>' for topic in topics
    )
    (folder / "GuidedSumm10_test_topics.xml.txt").write_text(f"<TACtaskdata>{listed}</TACtaskdata>")
    return folder


def test_tac_files_are_read(tac):
    with pytest.warns(ProFinderWarning) as caught:
        sources, summaries = read_tac(tac)
    assert [str(w.message).split(",")[0] for w in caught] == [
        "2 of the content units have no known aspect",
        "1 of the model summaries are in no pyramid",
    ]
    assert sorted(document.text for document in sources) == sorted(sample_texts())
    assert [(s.document.id[-15:], s.document.text.strip(), s.fold) for s in summaries[1:3]] == [
        ("001-A.M.100.A.C", SUMMARIES[1], 1),
        ("002-A.M.100.A.B", SUMMARIES[0], 0),
    ]
    first = summaries[0]
    assert [(a.category, a.role, first.document.text[a.start : a.end]) for a in first.annotations] == [
        ("5", "WHO", "the driver"), ("5", "WHY", "of fraud"), ("5", "CHARGES", "of fraud"),
    ]  # fmt: skip
    (tac / "eval.tgz").unlink()
    with pytest.raises(ProFinderError, match="pyramids"):
        read_tac(tac)


def test_the_older_sgml_dialect():
    sgml = "<DOC><HEADER>&Cx1f;</HEADER><HEADLINE>Rain</HEADLINE><TEXT>\n\tA &amp; B\nmerged. &LR;\n\tIt rained.</TEXT></DOC>"
    assert read_source(sgml) == "A & B merged.\n\nIt rained."


@pytest.mark.filterwarnings("ignore::profinder.ProFinderWarning")
def test_the_tac_experiment_runs(tac, monkeypatch):
    monkeypatch.setenv("PROFINDER_DATA", str(tac.parent))
    scores = train(tac.parent / "run", "+experiment=tac", "model.n_frames=5")["test"]
    assert scores["5_to_1"]["f1"] >= scores["f1"] > 40


def test_gold_heads():
    doc = spacy.load("en_core_web_md")(
        "On the night of July 17, a huge wave hit the north coast of the island."
    )
    assert [word.text for word in maximal_noun_phrase_heads(doc[:])] == ["night", "wave", "coast"]
    assert [word.text for word in syntactic_head(doc[11:17])] == ["coast"]
    assert syntactic_head(doc[7:11]) == []


def test_mappings_are_fitted_on_one_fold_and_scored_on_the_other():
    documents = [
        Annotated(Document(i, ""), frozenset([c]), (), fold)
        for i, c, fold in (("a", "fire", 0), ("b", "fire", 1), ("c", "vote", 1))
    ]
    gold = {("fire", "victim"): {("a", "x"), ("a", "y"), ("b", "x")}}
    found = {"even": {("a", "x"), ("c", "x")}, "both": {("a", "y"), ("a", "z"), ("b", "x")}}
    scores = cross_validate(found, gold, documents)
    # Fold 0 picks "even", which finds nothing in b. Fold 1 picks "both", with one right of two in a.
    assert scores[1].held_out == pytest.approx((50, 100 / 3, 40))
    assert scores[1].fitted == pytest.approx((100, 200 / 3, 80))
    assert scores[2].held_out == pytest.approx((200 / 3, 200 / 3, 200 / 3))
