"""Rewrites what misleads the parser: headlines' capitals and line breaks, links, hashtags and labels."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from profinder.text.english.lexicon import entry, is_known, stem, words
from profinder.text.english.values import find_values
from profinder.text.normalise import Edit, Style

_FUNCTION_WORDS = words(
    "a an the and or but nor of in on at to for by with from as into over after before during while than"
    " that this these those is are was were be been has have had will would not no its his her their our"
    " my he she it they we you who which when up down out off amid against about under near between said"
    " says"
)
_NUMBER_WORDS = words("one two three four five six seven eight nine ten")
_MAX_HEADLINE_WORDS = 18
_LINE = re.compile(r"[^\r\n]+")
_EMOJI = "\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\ufe0f\u200d"
LABEL = r" ?(?:#|No\.|no\.) ?(\d{1,3})\b(?![.,:/]\d)"
_CLUTTER = re.compile(
    rf"""(?P<address>\b(?:https?://|www\.)\S*[^\s.,;:!?)"']|[{_EMOJI}]+)
    |(?P<entity>&(?:[a-z]{{2,6}}|\#\d{{2,6}}|\#x[0-9a-fA-F]{{2,5}});)
    |(?P<addressees>^(?:RT\ )?(?:@\w+:?\ )+)
    |(?P<bracket><(?=\w[^<>]{{0,80}}>)|(?<=[\w.)])>)
    |(?P<hyphen>(?<=\b[Ee])-(?=[a-z]))
    |(?P<sign>(?<![\w&])[\#@](?=[^\W\d]))
    |(?P<label>(?<=[a-zA-Z]{{3}}){LABEL.replace(" ", "[ ]").replace("#", "[#]")})
    |(?P<aside>(?<=including),?\ but\ not\ limited\ to,?)""",
    re.VERBOSE,
)
_LAST_TAGS = re.compile(r"(?<![#\S])([^\s#]+)(?: #[^\W\d]\w*)+$")
_BEFORE_OPENING_DATE = re.compile(r"(?:^|[.!?] )(?:[Aa]t [^,]{3,30},? )?[Oo]n (?:or about )?")


def _breaks(text: str) -> Iterator[int]:
    """The offsets where a line ends a sentence that has no full stop.

    A line that was only wrapped had no room for the next word.
    """
    lines = list(_LINE.finditer(text))
    for at, (line, following) in enumerate(pairwise(lines)):
        before, after = line[0].split(), following[0].split()
        if not (before and after and before[-1][-1].isalnum() and after[0][0].isupper()):
            continue
        if before[-1].lower() in _FUNCTION_WORDS or len(before) > _MAX_HEADLINE_WORDS:
            continue
        width = max(len(near[0]) for near in lines[max(at - 3, 0) : at + 4])
        had_room = len(line[0]) + 1 + len(after[0]) < width * (0.5 if following[0].isupper() else 0.8)
        opens = after[0].istitle() and _is_common(after[0].lower()) and after[1:] and after[1].islower()
        is_first = at == 0 or text.count("\n", lines[at - 1].end(), line.start()) > 1
        if had_room or (
            opens and is_first and (after[0].lower() in _FUNCTION_WORDS or not before[-1].istitle())
        ):
            yield line.end()


def _is_common(word: str) -> bool:
    is_plural = word.endswith("men") and entry(word[:-2] + "an")[1] == "person"
    is_closed = word in _FUNCTION_WORDS or word in _NUMBER_WORDS
    return is_closed or is_plural or is_known(word)


def _edits(piece: str) -> Iterator[Edit]:
    for match in _CLUTTER.finditer(piece):
        following = piece[match.end() : match.end() + 30].split()[:1]
        if match["entity"]:
            after = piece[match.end() : match.end() + 2]
            is_word = match[0] == "&amp;" and after.islower() and after[0] == " "
            yield Edit(*match.span(), "and" if is_word else html.unescape(match[0]))
        elif match["bracket"]:  # They hold a code in capitals, such as a firm's ticker, or else a name.
            inside = piece[piece.rfind("<", 0, match.end()) + 1 : piece.find(">", match.start())]
            if "<" in piece[: match.end()]:
                yield Edit(*match.span(), {"<": "(", ">": ")"}[match[0]] if inside.isupper() else "")
        elif match["addressees"] and following and _is_verb(following[0]):  # The last of them is its subject.
            yield Edit(0, match[0].rindex("@") + 1, "")
        else:
            yield Edit(*match.span(), "", joins=bool(match["label"]))
    tags = _LAST_TAGS.search(piece)
    if tags and tags[1].lower() not in _FUNCTION_WORDS and not _is_verb(tags[1]):
        yield Edit(tags.end(1), tags.end(), "")
    for match in _BEFORE_OPENING_DATE.finditer(piece):
        for value in find_values(following_text := piece[match.end() : match.end() + 60])[:1]:
            if (value.kind, value.start) == ("date", 0) and re.match(
                r"\d [A-Za-z]", following_text[value.end - 1 :]
            ):
                yield Edit(match.end() + value.end, match.end() + value.end, ",")
    yield from _lowered_headline(piece)


def _is_verb(word: str) -> bool:
    return word in ("is", "was", "has", "said", "says") or (word.endswith("ed") and bool(stem(word, "verb")))


def _lowered_headline(piece: str) -> Iterator[Edit]:
    """Edits that lower-case a headline's common words, which the parser would take for names."""
    if len(piece) > 12 * _MAX_HEADLINE_WORDS:
        return
    found = list(re.finditer(r"\b[A-Za-z]{2,}\b", piece))
    content = [word[0] for word in found if word[0].lower() not in _FUNCTION_WORDS]
    if len(content) >= 3 and all(word[0].isupper() for word in content):
        common = [word for word in found[1:] if word[0].istitle() and _is_common(word[0].lower())]
        if any(stem(word[0].lower(), "verb") for word in common):
            yield from (Edit(word.start(), word.start() + 1, word[0][0].lower()) for word in common)


ENGLISH = Style(_breaks, _edits, recases=True)
