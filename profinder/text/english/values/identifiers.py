"""Digits that name something and count nothing: "#3", "Highway 61", "B-52", "00731", a phone number."""

import re

from profinder.text.english.lexicon import entry, words
from profinder.text.english.values.dates import is_count_not_year
from profinder.text.english.values.numerals import SCALE
from profinder.text.english.values.passage import FUNCTION_WORDS, Passage, is_plural, noun_class
from profinder.text.english.values.unit_senses import read_unit
from profinder.text.english.values.value import Value

_TOKEN = re.compile(
    r"(?:# ?)?\w++(?:(?:[-/]|[.:,](?=\d\d?\b)|\.(?=\d))(?=[a-z]*\d|[a-z]+-\d)\w++)*(?: ?\+ ?\d+)?"
)
_CODE = re.compile(
    r"""(?:\+\d{1,3}[ .-]?|1[ -])? (?:\(\d{3}\)[ ]?|\d{3}[.-]) \d{3}[ .-]\d{4}\b  # Telephone numbers.
    | \d{3}[ ]\d{3}[ ]\d{4}\b | (?:\+\d{1,3}|0\d{2,4})(?:[ ]\d{2,6}){2,4}\b | \d{3}-(?!\d{3}0)\d{4}\b
    | \d+(?:-\d+){2,}+(?!/) | \d{16,} | \d\d?-[a-z]\b(?!-) | \d+\([a-z]\)  # 12-345-6, 10-K, 401(k).
    | (?!\d{1,3}(?:\.\d{3}){2,3}\b(?!\.\d)) \d+(?:\.\d+){2,}  # Versions, but not 1.234.567.
    """,
    re.VERBOSE,
)
_GOES_ON = rf"[ -]?{SCALE}|,\d{{3}}| 0\d\d|[ -]\d/\d| (?:to|or|x) \d+| vs"
_LABELS = words("""
    highway route interstate flight room suite version chapter section article paragraph page figure exhibit
    serial model code category type phase stage grade level class form rule channel gate part item unit line
    floor lot employee victim patient case order report table step group block day week call called calling
    dial dialed dialled us""")
"""Words that a name in digits so often follows that their part of speech doesn't matter."""
_BEFORE_AMOUNTS = words("age aged ages least most total all net up down minus plus just now then")
_LABEL = r"(?<!')(?P<label>[a-z]+(?:-[a-z]+)?) (?P<others>(?:(?<=s )(?:\d+, )+)?(?:\d+,? (?:and|&) )?)"
_NUMBER_SIGN = r"(?:nos?|ext|fig|apt)\. ?|(?:no|numbers?):? |(?:id|code|pin|zip)(?::| is| was) |\d+/ "
_STREET = (
    r"(?:(?:, \d+)*,? (?:and|&) \d+)? (?:[nsew]\.? )?(?P<name>(?:\w+\.? ){1,3}?)"
    r"(?:street|st|avenue|ave|road|rd|boulevard|blvd|drive|dr|lane|ln|court|ct|place|way|parkway|circle)"
)
_BEFORE_A_NOUN = "(?:the|an?|at|in|on|near|of|from|with|by|into|for|when|won|[a-z]+ed) "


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
    if token.isdigit() and _is_address(passage, end):
        return True
    if read_unit(passage, start, end):
        return False
    if re.match(r"0\d", token):
        return len(token) > 2 or not passage.counts_something(end, within=1)
    if passage.before(start, _NUMBER_SIGN) or (
        len(token) > 4 and passage.before(start, "number (?:is|was) ")
    ):
        return True
    if len(token) < 3 and passage.before(start, r"\w*(?:\. |\n)|^") and passage.after(end, r"[.)] [a-z]+"):
        return not passage.before(start, r"(?:approx|vs|est)\. ")  # It numbers an item in a list.
    other = passage.after(end, rf" (?:and|&) (\d{{{len(token)}}})(?!\d)")  # "At 2507 and 2807 Highway 9".
    if other and len(token) > 2 and _is_unlike_a_count(passage, *other.span(1)):
        return True
    return has_label(passage, start, end) or _is_unlike_a_count(passage, start, end)


def _is_address(passage: Passage, end: int) -> bool:
    if not (street := passage.after(end, _STREET)):
        return False
    name = street["name"].split()
    is_named = not passage.cased[street.start("name")].islower() and FUNCTION_WORDS.isdisjoint(name)
    return is_named and (not is_plural(name[0]) or street[0].endswith((" st", " ave", " rd", " blvd")))


def has_label(passage: Passage, start: int, end: int) -> bool:
    """Whether a noun before a number says what it names, as in "Room 12", "belts 4 and 5" or "Apollo 11"."""
    found = passage.before(start, _LABEL)
    if not found or found["label"] in FUNCTION_WORDS | _BEFORE_AMOUNTS or found["label"].endswith("ly"):
        return False
    label, cased = found["label"], passage.cased[slice(*found.span("label"))]
    if found["others"] or passage.after(end, r"(?:, \d+)*,? (?:and|&) \d+"):
        label = label.removesuffix("s")
    marks, word_class = entry(label)
    is_capitalised = cased[0].isupper() and not passage.is_caseless(start)
    is_noun = word_class not in ("", "time") and not marks & {"verbal", "adjective", "measure"}
    if passage.counts_something(end) or (not found["others"] and passage.after(end, " (?:were|are|have)")):
        is_bare = is_noun and not passage.before(found.start(), "(?:the|an?) ")
        is_in_a_name = is_capitalised and is_noun and passage.cased[end + 1 : end + 3].istitle()
        return is_in_a_name or (label in _LABELS and (is_capitalised or is_bare) and not found["others"])
    if label in _LABELS or len(label) == 1 or (cased.isupper() and not re.search("[aeiou]", label)):
        return True
    if not passage.text[start:end].isalnum() or word_class == "time" or label.endswith("ed"):
        return False
    if passage.before(found.start(), "in (?:[a-z]+ )?") and passage.next_word(end).endswith("ed"):
        return False  # "In town 3 died".
    if is_noun or "-" in label or not re.search("[aeiou]", label):
        return True
    if passage.before(found.start(), r'[a-z]*[.!?:"\n] ?|^'):  # A sentence's first word.
        return bool(word_class) or not ("adjective" in marks or label.endswith("ing"))
    is_object = word_class and "measure" not in marks and passage.before(found.start(), _BEFORE_A_NOUN)
    return is_capitalised or bool(is_object)


def _is_unlike_a_count(passage: Passage, start: int, end: int) -> bool:
    """Whether digits count nothing, and look like a year or a code, or qualify one thing ("a 747 jet")."""
    token, noun = passage.text[start:end], passage.next_word(end)
    if re.fullmatch(r"\d\d?[-.]\d\d?", token) and passage.before(start, "on "):  # It may be a date.
        return not passage.counts_something(end)
    if not token.isdigit() or token == passage.text:
        return False
    if re.fullmatch(r"(?:19\d|20[0-3])\d", token):
        return not is_count_not_year(passage, start, end)
    if passage.counts_something(end):
        return False
    is_quoted = passage.text[start - 1 : start] == passage.text[end : end + 1] == '"'
    if is_quoted or noun in ("north", "south", "east", "west"):
        return True
    if passage.before(start, r"(?<![\d'.])[a-z](?:, |\.)"):  # "Part D.2".
        return True
    word = passage.last_word(start)
    is_governed = word in FUNCTION_WORDS or word.endswith(("ed", "ly", "ing"))
    if token == "911" or (len(token) > (7 if is_governed else 4) and not token.endswith("00")):
        return True
    if not noun or noun in FUNCTION_WORDS or noun.endswith(("ed", "ly")) or noun_class(noun) == "time":
        return False
    if word in ("a", "an") and len(token) < 3:  # "A 3 car crash".
        return False
    if word in ("a", "an", "the", "at", "near", "on"):
        return bool(noun_class(noun) or not entry(noun)[0])
    is_singular = noun_class(noun) and not entry(noun)[0] & {"adjective", "verbal", "measure"}
    return token != "1" and bool(is_singular or passage.after(end, " [a-z](?!\\.\\w|-\\d)"))
