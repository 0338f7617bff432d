"""Running text in office formats, web pages and news databases' exports. All of it is model-written."""

import gzip

import pytest

from profinder import ProFinderError, ProFinderWarning
from profinder.readers.files import read_corpus

from samples import TEXTS
from saving import STORIES, pdf, read, word

PAGE = """<!doctype html><html><head><title>The Courier</title><script>track("Visitors read this page.")</script></head><body>
<nav><a href="/">Home</a> <a href="/sport">Subscribe to our newsletter today</a></nav>
<article>{}</article><aside><p>Readers also enjoyed these other stories.</p></aside>
<footer><p>We use cookies to improve this site.</p></footer></body></html>"""
FORMS = {
    "a.docx": word(TEXTS),
    "a.html": PAGE.format("".join(f"<p>{text}</p>" for text in TEXTS).replace("jury", "<a href='/j'>jury</a>")),
    "a.md": "---\ntitle: Notes\n---\n" + "\n\n```\ncode()\n```\n\n".join(TEXTS).replace("jury", "[**jury**](http://x.example)"),
    "a.txt.gz": gzip.compress("\n\n".join(TEXTS).encode()),
    "a.txt": "\n\n".join(TEXTS).encode("utf-16-be"),
}  # fmt: skip


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_its_paragraphs_alone(tmp_path, name):
    assert [(d.id, d.text) for d in read(tmp_path, name, FORMS[name])] == [("a", "\n\n".join(TEXTS))]
    assert [d.text for d in read(tmp_path, name, FORMS[name], split="paragraphs")] == TEXTS


def test_a_short_text_in_utf_16_needs_no_mark(tmp_path):
    text = "A forklift struck the clerk.\n"
    assert read(tmp_path, "a.txt", text.encode("utf-16-le"))[0].text == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "in hurt near \u00a35 dock and \u20ac9 and.",
        "\u00a35 and",
        "The oven was at 40\u00b0C.",
        "It cost \u00a35.\f\x1a",
    ],
)
def test_a_short_text_keeps_its_signs(tmp_path, text, encoding):
    assert read(tmp_path, "a.txt", text.encode(encoding))[0].text == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_file_whose_first_33_mb_are_ascii_keeps_its_signs(tmp_path, encoding):
    content = (b"Rain fell. " * 2**16 + b"\n") * 49 + "It cost \u00a35.".encode(encoding)
    assert read(tmp_path, "a.txt", content, split="lines")[-1].text == "It cost \u00a35."


def test_a_pdf_loses_its_headers_footers_and_hyphenation(tmp_path):
    bodies = [
        ["A forklift struck a 34-year-old clerk near the dock, and the super-", "visor called an ambulance. The police questioned a 52-year-"],
        ["old driver, who said that the brakes on his truck had failed."],
        [STORIES[0]],
    ]  # fmt: skip
    pages = [["Quarterly Safety Review", *body, f"Page {at} of 3"] for at, body in enumerate(bodies, 1)]
    assert " ".join(read(tmp_path, "a.pdf", pdf(pages))[0].text.split()) == (
        "A forklift struck a 34-year-old clerk near the dock, and the supervisor called an ambulance. The police"
        f" questioned a 52-year-old driver, who said that the brakes on his truck had failed. {STORIES[0]}"
    )


def test_a_scan_is_named_and_does_not_stop_its_folder(tmp_path):
    with pytest.raises(ProFinderError, match=r"no text layer.*OCR"):
        read(tmp_path, "scan.pdf", pdf([b"0 0 100 100 re f"]))
    (tmp_path / "note.docx").write_bytes(word(TEXTS))
    with pytest.warns(ProFinderWarning, match=r"1 of the files could not be read: .*scan\.pdf has no text"):
        assert [d.id for d in read_corpus(tmp_path)] == ["note"]


EXPORTS = {
    "LexisNexis": "Download Request: Selected Items\n\n" + 2 * (
        "          {} of 2 DOCUMENTS\n\n          The Courier\n\n       May 1, 2024 Wednesday\n\nClerk hurt at depot\n\n"
        "SECTION: NEWS; Pg. 4\n\nLENGTH: 12 words\n\n{}\n\nLOAD-DATE: May 2, 2024\n\nLANGUAGE: ENGLISH\n\n"
        "     Copyright 2024 Courier Press\n     All Rights Reserved\n\n"),
    "Nexis Uni": 2 * (
        "{!s:.0}Clerk hurt at depot\nThe Courier\nMay 1, 2024 Wednesday\n\nCopyright 2024 Courier Press All Rights Reserved\n"
        "Section: NEWS; Pg. 4\nLength: 12 words\nBody\n\n{}\n\nLoad-Date: May 2, 2024\n\nEnd of Document\n"),
    "ProQuest": 2 * (
        "_" * 60 + "\nDocument {} of 2\n\nClerk hurt at depot\n\nAuthor: Staff\n\nFull text: {}\n\nLength: 12 words\n\n"
        "Publication date: May 1, 2024\n\n"),
    "Factiva": 2 * (
        "Clerk hurt at depot\n12 words\n1 May 2024\nThe Courier\nEnglish\n(c) 2024 Courier Press\n\n{!s:.0}{}\n\n"
        "Document COUR000020240501ek5100001\n\n"),
}  # fmt: skip


@pytest.mark.parametrize("database", EXPORTS)
def test_an_export_is_its_articles_with_their_fields(tmp_path, database):
    content = EXPORTS[database].format(1, TEXTS[0], 2, TEXTS[1])
    for name, saved in (("a.txt", content.replace("\n", "\r\n")), ("a.docx", word(content.splitlines()))):
        found = read(tmp_path, name, saved)
        assert [d.text for d in found] == TEXTS[:2]
        assert {(d.metadata["title"], d.metadata["length"]) for d in found} == {
            ("Clerk hurt at depot", "12 words")
        }
