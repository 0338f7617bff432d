"""The whole of a name, which the parser often cuts short: "Bank of New York Co", "Norvane, S.A."."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from profinder.text.clause import Span
from profinder.text.english.grammar import NO_NOUNS
from profinder.text.english.lexicon import entry, is_known, words
from profinder.text.english.stop_words import STOP_WORDS

NO_PHRASES = sorted({*NO_NOUNS, "it", "its", ""})
_REACH = 120  # In characters.
_WORD = re.compile(
    r"""\([A-Z][a-z]+(?:\ [A-Z][a-z]+)?\)(?=\ [A-Z])  # As in "Norvane (Pacific) Ltd".
    |(?:\w+\.(?=\w))*\w+(?:[-/'\u2019&]\w+)*(?:(?<=\b[A-Z])\.|(?<=\.\w)\.)?
    |&""",
    re.VERBOSE,
)
_LINKS = words("of and & for de del della degli di du des der la las le los e y van von upon")
LEGAL_FORMS = "inc|corp|co|ltd|llc|llp|plc|gmbh|ag|sa|spa|srl"
_LEGAL_FORM = re.compile(rf"(?i){LEGAL_FORMS}|(\w{{1,2}}\.)+\w\.?")
_DETERMINER = re.compile(r"(?i)^(the|an?|his|her|its|their|my|our|this|that|these|some) (?=\S)")
_APPOSITION = re.compile(r"(?: \(\w+\))?, (?=[A-Z])")


def without_determiner(phrase: str) -> str:
    """The phrase on one line, without its article or its possessive ending."""
    return _DETERMINER.sub("", re.sub(r"['\u2019]s$", "", " ".join(phrase.split())))


def without_brackets(text: str) -> str:
    """The text, as long as it was, with no angle brackets. A code in them, as in "<KLM.A>", ends a name."""
    return re.sub("[<>]", " ", re.sub(r"<([A-Z. ]+)>", r"(\1)", text))


def without_number(phrase: str) -> str:
    """ "Protesters" for "about 500 protesters"."""
    return re.sub(r"(?i)^(\w+ ){0,3}?[\d,.]+ (million )?", "", phrase)


def whole_name(text: str, head: Span, phrase: Span) -> Span:
    """The run of capitalised words around a name's head. If the head has no capital, it has all the `phrase`.

    It starts with the phrase's year, if there is one: "2011 Ford Focus".
    """
    found = list(_WORD.finditer(text, max(phrase[0] - _REACH, 0), phrase[1] + _REACH))
    at = next((at for at, word in enumerate(found) if word.end() > head[0]), None)
    inside = [n for n, word in enumerate(found) if phrase[0] <= word.start() < phrase[1]]
    capitals = [n for n in inside if found[n][0][0].isupper()]
    if at is None or not capitals:
        return phrase
    first, last = (at, at) if at in capitals else (capitals[0], max(at, capitals[0]))
    years = (n for n in inside if re.fullmatch(r"(19|20)\d\d", found[n][0]))
    start = found[min(_end_of_name(text, found, first, -1), next(years, first))].start()
    end = found[_end_of_name(text, found, last, 1)].end()
    return (start, end) if at in capitals else (min(start, phrase[0]), max(end, phrase[1]))


def names_in(text: str) -> list[Span]:
    """The runs of capitalised words, without a person's title.

    "And" parts two names, unless they share one legal form, and the second never stands alone.
    """
    spans, found = list(_runs(re.sub(r"(?<=\s)and(?=\s)", " ; ", re.sub("[<>]", ";", text)))), list[Span]()
    uses = Counter(text[start:end].split()[0].lower() for start, end in spans)
    uses.subtract(text[b:c].split()[0].lower() for (_, a), (b, c) in pairwise(spans) if _is_and(text[a:b]))
    for start, end in spans:
        name = text[start:end]
        is_second_half = found and _is_and(text[found[-1][1] : start]) and not uses[name.split()[0].lower()]
        if is_second_half and has_legal_form(name) and not has_legal_form(text[slice(*found[-1])]):
            start, _ = found.pop()
        found.append((start, end))
    return found


def has_legal_form(name: str) -> bool:
    return len(parts := name.split()) > 1 and bool(_LEGAL_FORM.fullmatch(parts[-1]))


def _is_and(gap: str) -> bool:
    return gap.strip().lower() == "and"


def _runs(text: str) -> Iterator[Span]:
    found, at = list(_WORD.finditer(text)), 0
    while at < len(found):
        word, last = found[at][0], at
        is_compound = re.fullmatch(r"\w+(-[a-z]+){2,}", word)  # As "Two-year-old" is.
        if (
            word[0].isupper()
            and not is_compound
            and (word.lower() not in STOP_WORDS or _opens_firm(text, found, at))
        ):
            run = found[at : (last := _end_of_name(text, found, at, 1)) + 1]
            opens = _opens_sentence(text, run[0].start())
            marks = [entry(one[0].lower())[0] for one in run]
            is_alone = len(run) == 1 or (run[1][0].islower() and entry(word.lower())[1] != "group")
            if (
                opens
                and is_alone
                and is_known(word.lower())
                and not re.search(rf"[a-z,] {re.escape(word)}\b", text)
            ):
                last = at  # A sentence's first word has its capital anyway.
            else:
                has_title = len(run) > 2 and "personal" in marks[0] and not _LEGAL_FORM.fullmatch(run[-1][0])
                end = run[-1].end() - 2 * run[-1][0].endswith(("'s", "\u2019s"))
                yield run[int(has_title and run[1][0][0].isupper() and not marks[-1])].start(), end
        at = last + 1


def _opens_firm(text: str, found: list[re.Match[str]], at: int) -> bool:
    """Whether the word is an ordinal that is part of a name, as in "First Norvane Corp"."""
    is_ordinal = found[at][0] in ("First", "Second", "Third")
    return is_ordinal and has_legal_form(
        text[found[at].start() : found[_end_of_name(text, found, at, 1)].end()]
    )


def name_after(text: str, end: int) -> Span | None:
    """The name that is set off by commas after a description, as in "the operator, Norvane, said"."""
    if not (comma := _APPOSITION.match(text, end)) or not (word := _WORD.match(text, comma.end())):
        return None
    _, last = whole_name(text, word.span(), word.span())
    return (word.start(), last) if re.match(r"\.?(,| \()", text[last : last + 3]) else None


def with_region(text: str, end: int, places: Iterable[Span]) -> int:
    """Where a place's name ends with its region, if that follows: "Dillingham, AK", "Lugano, Switzerland"."""
    if code := re.match(r", ?[A-Z]{2}\b", text[end : end + 5]):
        return end + code.end()
    is_listed = re.compile(r",? (and|or) |, [A-Z]").match
    return next(
        (last for first, last in places if text[end:first].strip() == "," and not is_listed(text, last)), end
    )


def _opens_sentence(text: str, start: int) -> bool:
    return not re.search(r"[\w,;:(]\s*$", text[max(start - 4, 0) : start])


def _end_of_name(text: str, found: list[re.Match[str]], at: int, step: int) -> int:
    """The last word of the name from the word `at`, going forwards (1) or backwards (-1)."""
    for other in range(at + step, at + 4 * step, step):
        if 0 <= other < len(found) and _joins(text, found[min(at, other) : max(at, other) + 1], step):
            return _end_of_name(text, found, other, step)
    return at


def _joins(text: str, run: list[re.Match[str]], step: int) -> bool:
    """Whether a name goes on from one end of this run of words to the other, by only linking words."""
    new, links = run[-1] if step > 0 else run[0], [word[0] for word in run[1:-1]]
    gaps = [text[left.end() : right.start()] for left, right in pairwise(run)]
    if step > 0 and not links and _LEGAL_FORM.fullmatch(new[0]) and gaps[0].strip() in ("", ","):
        return True
    if not links and gaps[0].rstrip() == "." and _opens_name(text, *run):
        return True
    is_apart = any(gap.strip() or gap.count("\n") > 1 for gap in gaps)
    are_links = _LINKS.issuperset(links[:1]) and {*_LINKS, "the"}.issuperset(links)
    has_ended = _LEGAL_FORM.fullmatch(run[0][0]) and (step > 0 or links not in ([], ["of"]))
    if is_apart or has_ended or not are_links or not new[0].lstrip("(")[0].isupper():
        return False
    if step > 0 and "\n" in gaps[-1] and new[0].lower() in STOP_WORDS:  # It opens the next line's sentence.
        return False
    if step > 0:  # A currency's code belongs to the sum after it.
        return not re.match(r"[A-Z]{3} ?\d", text[new.start() : new.end() + 2])
    opens = _opens_sentence(text, new.start())
    is_common = new[0].lower() in STOP_WORDS or (links[:1] not in ([], ["of"]) and is_known(new[0].lower()))
    return not (opens and is_common)  # A sentence's first word has its capital anyway.


def _opens_name(text: str, short: re.Match[str], following: re.Match[str]) -> bool:
    """Whether an abbreviation opens a name, as in "St. Paul". After a street's name it may end a sentence."""
    if short[0].title() not in ("St", "Ste", "Mt", "Ft") or not following[0][0].isupper():
        return False
    is_street = re.search(r"\b[A-Z\d]\w* $", text[max(short.start() - 30, 0) : short.start()])
    return not (following[0].lower() in STOP_WORDS or (is_street and is_known(following[0].lower())))
