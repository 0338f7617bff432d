"""The whole of a name, which the parser often cuts short: "Bank of New York Co", "Vodafone España, S.A.U."."""

import re

from profinder.text.clause import Span
from profinder.text.english.lexicon import is_known
from profinder.text.english.stop_words import STOP_WORDS

_REACH = 120  # In characters.
_WORD = re.compile(r"\([A-Z][a-z]+(?: [A-Z][a-z]+)?\)(?= [A-Z])|(?:\w+\.(?=\w))*\w+(?:[-/'\u2019&]\w+)*(?:(?<=\b[A-Z])\.|(?<=\.\w)\.)?|&")
_LINKS = frozenset("of and & for by de del della degli di du des der la le e y van von".split())
_LEGAL_FORM = re.compile(r"(?i)(inc|corp|co|ltd|llc|llp|plc|gmbh|ag|sa|spa|srl|(\w{1,2}\.)+\w\.?)")
_DETERMINER = re.compile(r"(?i)^(the|an?|his|her|its|their|my|our|this|that|these|some) (?=\S)")
_APPOSITION = re.compile(r"(?: \(\w+\))?, (?=[A-Z])")


def without_determiner(phrase: str) -> str:
    """The phrase on one line, without its article or its possessive ending."""
    return _DETERMINER.sub("", re.sub(r"['\u2019]s$", "", " ".join(phrase.split())))


def whole_name(text: str, head: Span, phrase: Span) -> Span:
    """The run of capitalised words around a name's head. If its head has no capital, that is its `phrase`."""
    offset = max(phrase[0] - _REACH, 0)
    words = list(_WORD.finditer(text, offset, phrase[1] + _REACH))
    at = next((at for at, word in enumerate(words) if word.end() > head[0]), None)
    inside = [n for n, word in enumerate(words) if phrase[0] <= word.start() < phrase[1] and word[0][0].isupper()]
    if at is None or not inside:
        return phrase
    first, last = (at, at) if at in inside else (inside[0], max(at, inside[0]))
    while step := next((n for n in (1, 2, 3) if first >= n and _joins(text, words[first - n : first + 1], -1)), 0):
        first -= step
    while step := next((n for n in (1, 2, 3) if words[last + n :] and _joins(text, words[last : last + n + 1], 1)), 0):
        last += step
    has_year = first and words[first - 1].start() >= phrase[0] and re.fullmatch(r"(19|20)\d\d", words[first - 1][0])
    start = words[first - bool(has_year)].start()
    return (start, words[last].end()) if at in inside else (min(start, phrase[0]), max(words[last].end(), phrase[1]))


def name_after(text: str, end: int) -> Span | None:
    """The name that is set off by commas after a description, as in "the operator (OP), Norvane Gas, said"."""
    if not (comma := _APPOSITION.match(text, end)) or not (word := _WORD.match(text, comma.end())):
        return None
    _, last = whole_name(text, word.span(), word.span())
    return (word.start(), last) if re.match(r"\.?(,| \()", text[last : last + 3]) else None


def _joins(text: str, run: list[re.Match[str]], step: int) -> bool:
    """Whether a name goes on from one end of this run of words to the other, by only linking words."""
    new, links = run[-1] if step > 0 else run[0], [word[0] for word in run[1:-1]]
    gaps = [text[left.end() : right.start()] for left, right in zip(run, run[1:], strict=False)]
    if step > 0 and not links and _LEGAL_FORM.fullmatch(new[0]) and gaps[0].strip() in ("", ","):
        return True
    if any(gap.strip() or gap.count("\n") > 1 for gap in gaps) or not new[0].lstrip("(")[0].isupper():
        return False
    if links and (not _LINKS.issuperset(links[:1]) or not {*_LINKS, "the"}.issuperset(links) or (_LEGAL_FORM.fullmatch(run[0][0]) and (step > 0 or links != ["of"]))):
        return False
    if step > 0:  # A currency's code belongs to the sum after it.
        return not re.match(r"[A-Z]{3} ?\d", text[new.start() : new.end() + 2])
    opens = not re.search(r"[\w,;:(] *\n? *$", text[max(new.start() - 4, 0) : new.start()])
    return not (opens and (new[0].lower() in STOP_WORDS or (links and is_known(new[0].lower()) and links[0] != "of")))
