"""Web pages, Markdown, Word and PDF give what a person sees, and only that. The texts are model-written."""

import pytest

from profinder import ProFinderError

from saving import STORIES, pdf, read, word_file


def text_of(folder, name, content):
    [document] = read(folder, name, content)
    return document.text


@pytest.mark.parametrize("name", ["a.html", "a.md"])
@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("It hurt 14<sup>3</sup> men.", "It hurt 14 [3] men."),
        ("It hurt 14<sup><a href='#n'>[120]</a></sup> men.", "It hurt 14 [120] men."),
        ("The 4<sup>th</sup> room had 40 m<sup>2</sup> of CO<sub>2</sub>.", "The 4th room had 40 m\u00b2 of CO2."),
        ("It fell in<sup>2</sup> the dam<sup>3</sup>.", "It fell in [2] the dam [3]."),
        ("It cost 3 x 10<sup>6</sup>.", "It cost 3 x 10^6."),
        ("A 2<sup>1</sup>&frasl;<sub>2</sub> inch cut.", "A 2 1/2 inch cut."),
        ("It hurt <del>12</del><ins>15</ins> <s>boys</s> men.", "It hurt 15 men."),
        ("It hurt<br>men.<br><br>It fell.", "It hurt\nmen.\n\nIt fell."),
        ("It fell on <time datetime='2024-05-01'>1 May</time>.", "It fell on 1 May."),
        ("<div>Two died.</div><div>12</div><ul><li>345 fled</li><li>One hid</li></ul>", "Two died.\n\n12\n\n345 fled\n\nOne hid"),
        ("<table><tr><th>Dead</th><td>12</td><td>345</td></tr></table>", "Dead\n\n12\n\n345"),
        ("<div>R&amp;D cost&nbsp;&pound;5 &lt; 6, un&shy;paid.</div>", "R&D cost \u00a35 < 6, unpaid."),
        ("It <b>f</b>ell<!-- 7 --><script>8</script><span hidden>9</span><i style='DISPLAY: none'>0</i>.", "It fell."),
        ("<style>/* x */ .a, p#b {display:none} @media print {.c {display:none}}</style><p class='a'>1</p><p id='b'>2</p><p class='c'>It fell.</p>", "It fell."),
        ("<style>.tab {display:none} .tab.on {display:block}</style><div class='tab on'>It fell.</div>", "It fell."),
        ("<span style='display:block'>12</span><span style='display:block'>34</span>", "12\n\n34"),
        ("<p class='sr-only'>Skip</p><p class='hidden md:block'>It fell.</p><template>1</template><noscript>2</noscript>", "It fell."),
        ("<p>Age <input value='34'><input type='hidden' value='9'><select><option>Cut<option selected>Burn</select></p>", "Age 34\n\nBurn"),
    ],
)  # fmt: skip
def test_html_gives_what_a_browser_shows(tmp_path, name, html, text):
    assert text_of(tmp_path, name, html) == text


@pytest.mark.parametrize(
    "page",
    [
        "<header><a href='/'>Courier</a></header><p>Est. 1901</p><main>{}</main>",
        "<div class='sidebar-left'>{}<div id='sidebar'>Most read</div></div><div class='cookie-banner'>We use cookies.</div>",
        "<div><a href='/'>Home</a> <a href='/s'>Sport</a></div>{}<div id='comments'>" + "<p>So sad to hear.</p>" * 20 + "</div>",
        "<article>{}<div class='share'><a href='/f'>Share this story</a></div></article><p>Courier Ltd</p>",
        "<html><body><form>{}</form></body></html><footer>Courier Ltd</footer>",
        "<html><body></body></html>" + "<font>" * 400 + "{}",
    ],
    ids=lambda page: page[:25],
)  # fmt: skip
def test_a_page_keeps_all_its_article_and_nothing_around_it(tmp_path, page):
    article = f"<header><h1>Clerk hurt</h1><time>1 May 2024</time></header><div>{STORIES[0]}</div><ul><li>Two hurt</li></ul>"
    assert (
        text_of(tmp_path, "a.html", page.format(article))
        == f"Clerk hurt\n\n1 May 2024\n\n{STORIES[0]}\n\nTwo hurt"
    )


@pytest.mark.parametrize(
    ("declaration", "encoding", "name"),
    [
        ("<meta charset='iso-8859-2'>", "iso-8859-2", "\u0141\u00f3d\u017a"),
        ("<meta http-equiv='Content-Type' content='text/html; charset=windows-1251'>", "cp1251", "\u041e\u043c\u0441\u043a"),
        ("<?xml version='1.0' encoding='Shift_JIS'?>", "shift_jis", "\u6771\u4eac"),
        ("<meta charset='iso-8859-1'>", "cp1252", "O\u2019Hare"),
        ("<meta charset='iso-8859-1'>", "utf-8", "Z\u00fcrich"),
        ("<meta charset='iso-8859-2'>", "utf-8-sig", "\u0141\u00f3d\u017a"),
    ],
)  # fmt: skip
def test_a_page_is_decoded_by_its_charset(tmp_path, declaration, encoding, name):
    text = f"A forklift struck a clerk in {name} on Monday."
    assert text_of(tmp_path, "a.html", f"{declaration}<p>{text}</p>".encode(encoding)) == text


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("It fell.\n\n    Two died.\n\n\tOne hid.", "It fell.\n\nTwo died.\n\nOne hid."),
        ("R&amp;D \\*paid\\* &#163;5 for `a&b`.", "R&D *paid* \u00a35 for a&b."),
        ("It hurt ~~12~~15 ![a crane](a.png) men.", "It hurt 15 men."),
        ("It hurt 14[^1] men.\n\n[^1]: Unconfirmed", "It hurt 14 [1] men.\n\n[1] Unconfirmed"),
        ("1998. It cost ~5 or ~6~.", "1998. It cost ~5 or ~6~."),
        ("The <title> tag broke.\n\nTwo died.", "The <title> tag broke.\n\nTwo died."),
        ("A 2*4 and a 2*6 fell.", "A 2\u00d74 and a 2\u00d76 fell."),
        ("+++\ntitle = 'x'\n+++\n| Dead | Hurt |\n| - | - |\n| 12 | 345 |", "Dead\n\nHurt\n\n12\n\n345"),
    ],
)
def test_markdown_gives_what_is_rendered(tmp_path, markdown, text):
    assert text_of(tmp_path, "a.md", markdown) == text


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*content):
    return f"<w:p>{''.join(part if part[0] == '<' else run(part) for part in content)}</w:p>"


RAISED = '<w:vertAlign w:val="superscript"/>'
BOX = f"<w:txbxContent>{paragraph('One hid.')}</w:txbxContent>"
WORD_PARTS = {
    "styles": '<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>',
    "footnotes": f'<w:footnote w:id="1">{paragraph("One died.")}</w:footnote><w:footnote w:id="2">{paragraph("Unused.")}</w:footnote>',
    "endnotes": f'<w:endnote w:id="1">{paragraph("Two fled.")}</w:endnote>',
}


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (paragraph("It hurt", "<w:r><w:br/></w:r>", "two", "<w:r><w:tab/></w:r>", "men."), "It hurt two men."),
        (paragraph("Age: 34", "<w:r><w:cr/></w:r>", "Town: Brill"), "Age: 34\nTown: Brill"),
        (paragraph("It hurt 14", '<w:r><w:footnoteReference w:id="1"/></w:r>', " men.", '<w:r><w:endnoteReference w:id="1"/></w:r>'), "It hurt 14 men.\n\nOne died.\n\nTwo fled."),
        (paragraph("It hurt 14", run("1", RAISED), run("2", RAISED), " on the 4", run("th", RAISED)), "It hurt 14 [12] on the 4th"),
        (paragraph("It hurt ", '<w:del><w:r><w:delText>12</w:delText><w:footnoteReference w:id="2"/></w:r></w:del>', f"<w:ins>{run('15')}</w:ins>"), "It hurt 15"),
        (paragraph(f"<w:moveFrom>{run('fell ')}</w:moveFrom>", "It ", f"<w:moveTo>{run('fell')}</w:moveTo>"), "It fell"),
        (paragraph("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>", "It ") + paragraph("fell"), "It fell"),
        (paragraph(run("1", "<w:vanish/>"), run("2", "<w:dstrike/>"), run("3", '<w:rStyle w:val="Secret"/>'), run("It fell", '<w:strike w:val="0"/>')), "It fell"),
        (paragraph("It ", f"<w:r><mc:AlternateContent><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback></mc:AlternateContent></w:r>", "fell."), "It fell.\n\nOne hid."),
        (f"<w:tbl><w:tr><w:tc>{paragraph('12')}</w:tc><w:tc>{paragraph('345')}</w:tc></w:tr><w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph('6')}</w:tc></w:tr></w:tbl>", "12\n\n345"),
        (paragraph("<w:r><w:instrText>DATE</w:instrText></w:r>", "twenty", "<w:r><w:noBreakHyphen/></w:r>", "five at 40", '<w:r><w:sym w:font="Symbol" w:char="F0B0"/></w:r>', "C"), "twenty-five at 40\u00b0C"),
        (paragraph("A cut of 2", "<m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>", " in"), "A cut of 2 1/2 in"),
        (paragraph(f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('Click here')}</w:sdtContent></w:sdt>", f"<w:sdt><w:sdtContent>{run('Brill')}</w:sdtContent></w:sdt>"), "Brill"),
    ],
    ids=lambda value: "" if "<" in value else value,
)  # fmt: skip
def test_word_gives_what_its_page_shows(tmp_path, body, text):
    assert text_of(tmp_path, "a.docx", word_file(body, **WORD_PARTS)) == text


@pytest.mark.parametrize(
    ("start", "end", "joined"),
    [
        ("twenty-", "five", "twenty-five"), ("one-", "third", "one-third"), ("six-", "teen", "sixteen"),
        ("ten-", "sion", "tension"), ("left-", "hand", "left-hand"), ("fore-", "man", "foreman"),
        ("10-", "15", "10-15"), ("anti-", "Soviet", "anti-Soviet"), ("AMBU-", "LANCE", "AMBULANCE"),
        ("fell -", "twice", "fell - twice"), ("with-", "out", "without"), ("some-", "thing", "something"),
    ],
)  # fmt: skip
def test_a_hyphen_at_a_pdf_lines_end_stays_only_in_a_compound(tmp_path, start, end, joined):
    assert text_of(tmp_path, "a.pdf", pdf([[f"It was {start}", f"{end} then."]])) == f"It was {joined} then."


def test_a_superscript_in_a_pdf_joins_no_number(tmp_path):
    page = b"BT /F1 11 Tf 72 740 Td (It hurt 14) Tj /F1 7 Tf 4 Ts (3) Tj /F1 11 Tf 0 Ts ( men.) Tj ET"
    assert text_of(tmp_path, "a.pdf", pdf([page])) == "It hurt 14 [3] men."


def test_a_pdf_keeps_the_facts_at_its_pages_edges(tmp_path):
    pages = [["Safety Review", f"Injured: {n}", story, "He later died.", str(12 * n), str(40 + at)] for at, (n, story) in enumerate([(3, STORIES[0]), (4, STORIES[1])])]  # fmt: skip
    kept = " ".join(line for page in pages for line in page[1:-1])
    assert text_of(tmp_path, "a.pdf", pdf(pages)).split() == kept.split()


def test_a_pdf_form_gives_its_answers(tmp_path):
    annotations = b"""<< /Subtype /Widget /FT /Tx /T (f1_01[0]) /V (The clerk fell.) >>
        << /Subtype /Widget /Parent << /FT /Tx /T (f2) /TU (Age:) /V (34) >> >>
        << /Subtype /Widget /FT /Ch /T (Injury) /V (2) /Opt [[(1) (Cut)] [(2) (Burn)]] >>
        << /Subtype /Widget /FT /Btn /T (Admitted) /V /Yes >> << /Subtype /Widget /FT /Btn /T (Fatal) /V /Off >>
        << /Subtype /Widget /FT /Tx /T (Key) /V (7) /F 2 >> << /Subtype /Widget /FT /Tx /T (Town) >>
        << /Subtype /FreeText /T (Ann) /Contents (Seen by a nurse.) >> << /Subtype /Text /Contents (Check this.) >>"""
    assert text_of(tmp_path, "a.pdf", pdf([["Accident form"]], annotations)).split("\n\n") == [
        "Accident form", "The clerk fell.", "Age: 34", "Injury: Burn", "Admitted: Yes", "Seen by a nurse.",
    ]  # fmt: skip


def test_a_pdf_with_a_damaged_page_is_refused(tmp_path):
    content = bytearray(pdf([STORIES[:4], STORIES[4:]]))
    content[content.rindex(b"endstream") - 20] ^= 1
    with pytest.raises(ProFinderError, match=r"a\.pdf is damaged"):
        read(tmp_path, "a.pdf", content)


@pytest.mark.parametrize(
    "page",
    [
        "<a href='#c'>Skip to content</a><div id='onetrust-banner-sdk'>We store cookies.</div><div class='post comments-open'>{}</div>",
        "<div>{}</div><div class='related-posts'><a href='/1'>Man dies in a crane collapse</a><time>3 May</time></div>",
        "<div class='header-fixed menu-open'><nav><a href='/'>Home</a></nav>{}</div>",
        "<div>{}</div><div class='widget-area'><h2>Recent</h2></div><ol class='comment-list'><li>So sad.</li></ol>",
        "<header><nav><a href='/'>Home</a></nav><time>9 June</time></header><main>{}<div class='c-newsletter'>Join</div></main>",
        "<main><article>{}</article><section><h2>More</h2><article><h3><a href='/1'>Fire</a></h3><p>Three died.</p></article></section></main>",
    ],
    ids=lambda page: page[:25],
)  # fmt: skip
def test_a_page_is_told_from_its_banners_and_teasers(tmp_path, page):
    headline = "h1" if "<article>" in page else "h2"
    article = f"<{headline}>Clerk hurt</{headline}><span>Ann Lee</span><span>1 May</span><div class='comment-from-firm'>{STORIES[0]}</div>"
    assert text_of(tmp_path, "a.html", page.format(article)) == f"Clerk hurt\n\nAnn Lee 1 May\n\n{STORIES[0]}"


def test_a_pdf_keeps_a_subscript_with_its_word_and_cells_apart(tmp_path):
    formula = b"BT /F1 11 Tf 72 740 Td (It was CO) Tj /F1 7 Tf -4 Ts (2) Tj /F1 11 Tf 0 Ts ( gas.) Tj ET"
    assert text_of(tmp_path, "a.pdf", pdf([formula])) == "It was CO2 gas."
    for left, text in ((300, "Hurt 12 | 345"), (113, "Hurt 12 345")):
        row = b"BT /F1 11 Tf 72 740 Td (Hurt 12) Tj ET BT /F1 11 Tf %d 740 Td (345) Tj ET" % left
        assert text_of(tmp_path, "a.pdf", pdf([row])) == text
