"""Splits an export from LexisNexis, Nexis Uni, ProQuest or Factiva into its articles."""

import re
from collections.abc import Iterator

from profinder.readers.document import Document

_OPENING = r"(?:\d+ of \d+ DOCUMENTS?|Document \d+ of \d+)"
_CLOSING = r"(?:End of Document|Document (?=[A-Za-z]*\d)[A-Za-z0-9]{20,30})"
_BOUNDARY = re.compile(rf"(?m)(?:^|(?<=\r))[^\S\r\n]*(?:({_OPENING})|{_CLOSING})[^\S\r\n]*(?=[\r\n]|\Z)")
_LABELS = (
    "byline|section|length|dateline|load-date|language|publication-type|document-type|journal-code|graphic"
    "|highlight|subject|geographic|organization|company|person|industry|ticker|country|state|city|source|url"
    "|type|headline|author|title|publication (?:title|date|year|info|subject)|publisher|place of publication"
    "|country of publication|source type|document (?:type|url)|proquest document id|language of publication"
    "|last updated|database|copyright|abstract|links|location|people|pages|volume|issue|issn|credit"
    "|company / organization"
)
_FIELD = re.compile(rf"(?i)({_LABELS}): *(.*)")
_BODY = re.compile(r"(?i)body:?$|full text:\s*")
_COPYRIGHT = re.compile(
    r"(?i)(copyright (\(c\) |\u00a9 ?)?\d{4}|\u00a9|\(c\) (copyright )?\d{4})|.{0,80}all rights reserved\W*$"
)
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DATE = re.compile(rf"(?:\w+day,? )?({_MONTH} \d\d?, \d{{4}}|\d\d? {_MONTH} \d{{4}})(?!.*[a-z]\.$).{{0,60}}$")
_WORD_COUNT = re.compile(r"[\d,]+ words$")
_RULE = re.compile(r"[_=-]{10,}$|Classification$")
_SENTENCE_END = re.compile(r"[a-z\d][.!]\W*$")
_MAX_HEAD_LINES, _WRAPPED_LENGTH = 12, 70


def is_export(text: str) -> bool:
    return ("Document" in text or "DOCUMENT" in text) and bool(_BOUNDARY.search(text))


def articles(text: str) -> Iterator[Document]:
    """Yields the export's articles. What stands before the first numbered one is a cover page."""
    start, is_numbered = 0, False
    for boundary in _BOUNDARY.finditer(text):
        if (is_numbered or not boundary[1]) and text[start : boundary.start()].strip():
            yield _article(text[start : boundary.start()], last_line=boundary[0].strip())
        start, is_numbered = boundary.end(), bool(boundary[1])
    if is_numbered or _SENTENCE_END.search(text[start:][-200:].strip()):
        yield _article(text[start:])


def _article(text: str, last_line: str = "") -> Document:
    """An article, with its labelled lines and those above its text (publication, date, title) as metadata."""
    metadata: dict[str, str] = {}
    head: list[str] = []
    body: list[str] = []
    open_field, is_head = "", True

    def note(key: str, value: str) -> None:
        metadata[key] = f"{metadata[key]} {value}".strip() if key in metadata else value

    for line in map(str.strip, text.splitlines()):
        if line and open_field:
            note(open_field, line)
        elif field := _FIELD.match(line):
            note(open_field := field[1].lower(), field[2])
        elif _COPYRIGHT.match(line):
            note("copyright", line)
        elif is_head and (_DATE.match(line) or _WORD_COUNT.match(line)):
            note("length" if _WORD_COUNT.match(line) else "date", (_DATE.match(line) or [line, line])[1])
        elif opening := _BODY.match(line):
            head, body, is_head = [*head, *filter(None, body)], [line[opening.end() :]], False
        elif not _RULE.match(line):
            body.append(line)
            is_head = is_head and not _SENTENCE_END.search(line)
        # What stands above a field, and has no sentence, is not the text.
        if (
            is_head
            and metadata
            and body
            and body[-1] != line
            and len(head) + sum(map(bool, body)) <= _MAX_HEAD_LINES
        ):
            head, body = [*head, *filter(None, body)], []
        open_field = open_field if len(line) >= _WRAPPED_LENGTH or line.endswith(";") else ""
    if not any(body):
        head, body = [], head
    if head:
        # LexisNexis numbers its articles, and names the publication first. The others start with the title.
        is_lexis = bool(re.search(r"(?m)^\s*(LENGTH|LOAD-DATE):", text)) and len(head) > 1
        title, *others = [head[-1], *head[:-1]] if is_lexis else head
        metadata = {"title": title, **({"publication": "; ".join(others)} if others else {})} | metadata
    if last_line.startswith("Document ") and " of " not in last_line:
        metadata["accession"] = last_line.split()[1]
    return Document("", re.sub(r"\n{3,}", "\n\n", "\n".join(body)).strip(), metadata)
