"""Digits that name something and count nothing: "#3", "Highway 61", "B-52", "00731", a phone number."""

import re

from profinder.text.english.lexicon import entry, words
from profinder.text.english.values.numerals import SCALE
from profinder.text.english.values.passage import FUNCTION_WORDS, Passage, is_plural, noun_class
from profinder.text.english.values.unit_senses import read_unit
from profinder.text.english.values.value import Value

_TOKEN = re.compile(
    r"(?:# ?)?\w++(?:(?:[-/]|[.:,](?=\d\d?\b)|\.(?=\d))(?=[a-z]*\d|[a-z]+-\d)\w++)*(?: \+ \d+)?"
)
_CODE = re.compile(
    r"""(?:\+\d{1,3}[ .-]?|1[ -])? (?:\(\d{3}\)[ ]?|\d{3}[.-]) \d{3}[ .-]\d{4}\b  # Telephone numbers.
    | \d{3}[ ]\d{3}[ ]\d{4}\b | (?:\+\d{1,3}|0\d{2,4})(?:[ ]\d{2,6}){2,4}\b | \d{3}-(?!\d{3}0)\d{4}\b
    | \d+(?:-\d+){2,}+(?!/) | \d{16,} | \d\d?-[a-z]\b(?!-) | \d+\([a-z]\)  # 12-345-6, 10-K, 401(k).
    | (?!\d{1,3}(?:\.\d{3}){2,3}\b(?!\.\d)) \d+(?:\.\d+){2,}  # Versions, but not 1.234.567.
    """,
    re.VERBOSE,
)
_GOES_ON = rf"[ -]?{SCALE}|,\d{{3}}| 0\d\d|[ -]\d/\d| (?:to|or) \d+| vs"
_LABELS = words("""
    highway hwy route rte interstate flight room suite apartment apt version chapter section article
    paragraph page figure fig exhibit appendix serial model id zip code ext extension box category type
    phase stage grade level class form rule channel gate platform seat ward district precinct marker part
    item unit line floor lot site track employee worker victim patient case order ticket invoice account
    report table step question group zone area exit block plant day week call called calling dial dialed
    dialled us sr badge""")
_STREET = (
    r"(?:(?:, \d+)*,? (?:and|&) \d+)? (?:[nsew]\.? )?(?P<name>(?:\w+\.? ){1,3}?)"
    r"(?:street|st|avenue|ave|road|rd|boulevard|blvd|drive|dr|lane|ln|court|ct|place|way|parkway|circle)"
)


def read_identifier(passage: Passage, start: int) -> Value | None:
    code = _CODE.match(passage.text, start)
    if code and not (code[0].count("-") == 1 and read_unit(passage, start, code.end())):
        return Value(start, code.end(), "identifier")
    token = _TOKEN.match(passage.text, start)
    if token and (token[0][0] == "#" or (token[0][0].isdigit() and _is_name(passage, start, token.end()))):
        return Value(start, token.end(), "identifier")
    return None


def read_code(passage: Passage, start: int) -> Value | None:
    """Reads what is left that has digits in it, such as "B-52" and "H1N1"."""
    token = _TOKEN.match(passage.text, start)
    if token and re.search(r"\d", token[0]) and not re.match("(?:mid|pre|post|end|late|early)-", token[0]):
        return Value(start, token.end(), "identifier")
    return None


def _is_name(passage: Passage, start: int, end: int) -> bool:
    """Whether the words around a token that opens with a digit make it a name."""
    token = passage.text[start:end]
    if re.match(r"\d/\d|[\d.]+(?:-?[a-z]{2}(?!.*\d-)|[kmbs]$)", token) or passage.after(end, _GOES_ON):
        return False
    if read_unit(passage, start, end) and not passage.after(end, _STREET):
        return False
    if re.fullmatch(r"0\d", token) and passage.counts_something(end, within=1):
        return False
    if re.match(r"0\d", token) or passage.before(
        start, r"(?:nos?|ext|fig|apt)\. ?|numbers?:? |(?:id|code|pin|zip)(?::| is| was) "
    ):
        return True
    if token.isdigit() and _is_address(passage, start, end):
        return True
    if len(token) < 3 and passage.before(start, r"\w*(?:\. |\n)|^") and passage.after(end, r"[.)] [a-z]+"):
        return not passage.before(start, r"(?:approx|vs|est)\. ")  # It numbers an item in a list.
    return _has_label(passage, start, end) or _is_unlike_a_count(passage, start, end)


def _is_address(passage: Passage, start: int, end: int) -> bool:
    if passage.text[end - 2 : end] == "00" and passage.after(end, " block"):
        return True
    if street := passage.after(end, _STREET):
        name = street["name"].split()
        is_named = not passage.cased[street.start("name")].islower() and FUNCTION_WORDS.isdisjoint(name)
        return is_named and (not is_plural(name[0]) or street[0].endswith((" st", " ave", " rd", " blvd")))
    return end - start > 2 and bool(passage.after(end, r" [nsew]\.? \w+"))


def _has_label(passage: Passage, start: int, end: int) -> bool:
    """Whether a word before the token says what it names, as in "Room 12", "belts 4 and 5" or "Apollo 11"."""
    found = passage.before(
        start, r"(?P<label>[a-z]+) (?P<others>(?:(?<=s )(?:\d+, )+)?(?:\d+,? (?:and|&) )?)"
    )
    if not found or found["label"] in FUNCTION_WORDS or found["label"] in ("age", "aged", "ages"):
        return False
    label, token = found["label"], passage.text[start:end]
    is_capitalised = passage.cased[found.start()].isupper() and not passage.is_caseless(start)
    if label in _LABELS and is_capitalised and not found["others"]:
        return True
    if passage.counts_something(end) or (not found["others"] and passage.after(end, " (?:were|are|have)")):
        return False
    is_list = found["others"] or passage.after(end, r"(?:,| and| &) \d+")
    if label in _LABELS or (is_list and label.removesuffix("s") in _LABELS):
        return True
    if "." in token or "," in token or noun_class(label) == "time":
        return False
    if is_capitalised:  # Not "In Ohio 12 died", or a sentence's first word.
        is_acronym = passage.cased[found.start() : found.end("label")].isupper()
        is_opening = passage.before(found.start(), r"(?:in|on|at)(?: [a-z]+)? |[a-z]*[.!?:\"\n] ?|^")
        if is_acronym or not is_opening:
            return True
    if not noun_class(label) or entry(label)[0] & {"adjective", "verbal"} or label.endswith("ed"):
        return False
    if not is_capitalised and passage.before(found.start(), "(?:at|in|on|near) "):
        return not passage.next_word(end).endswith("ed")  # "At junction 60", but not "in town 3 died".
    classes = ("artifact", "person") if is_capitalised and not is_plural(label) else ("artifact",)
    return noun_class(label) in classes


def _is_unlike_a_count(passage: Passage, start: int, end: int) -> bool:
    """Whether the token is a long run of digits, as a postal code is, or a model's, as in "a 747 jet"."""
    token = passage.text[start:end]
    if not token.isdigit() or token.endswith("00") or token == passage.text or passage.counts_something(end):
        return False
    if len(token) > 4:
        word = passage.last_word(start)
        return len(token) > 7 or not (word in FUNCTION_WORDS or word.endswith(("ed", "ly", "ing")))
    if token == "911":
        return True
    noun = passage.next_word(end)
    if not noun or noun in FUNCTION_WORDS or noun.endswith(("ed", "ly")) or "adjective" in entry(noun)[0]:
        return False
    is_model = len(token) > 2 and passage.before(start, "(?:an?|the|on) ")
    is_place = passage.before(start, "(?:at|near) ") and not entry(noun)[0] - {"noun", "thing"}
    return bool(is_place or (is_model and (noun_class(noun) or not entry(noun)[0])))
