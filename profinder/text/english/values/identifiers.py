"""Digits that name something and count nothing: "#3", "Highway 61", "B-52", "00731", a phone number."""

import re

from profinder.text.english.lexicon import words
from profinder.text.english.values.numerals import SCALE
from profinder.text.english.values.passage import Passage, is_plural, noun_class
from profinder.text.english.values.unit_senses import read_unit
from profinder.text.english.values.value import Value

_TOKEN = re.compile(r"(?:# ?)?\w+(?:(?:[-/]|[.:,](?=\d{1,2}\b)|\.(?=\d))\w*\d\w*)*")
_CODE = re.compile(
    r"(?:\+\d{1,3}[ .-]?|1[ -])?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[ .-]\d{4}\b|\d{3} \d{3} \d{4}\b"
    r"|(?:\+\d{1,3}|0\d{2,4})(?: \d{2,6}){2,4}\b|\d{3}-(?!\d\d00)\d{4}\b|\d+(?:-\d+){2,}\b(?!/)"
    r"|(?!\d{1,3}(?:\.\d{3}){2,3}\b(?!\.\d))\d+(?:\.\d+){2,}|\d{16,}|\d{1,2}-[a-z]\b(?!-)|\d+\([a-z]\)"
)
_LABELS = words("""
    no nos number highway hwy route rte interstate flight room suite apartment apt version chapter section
    article paragraph page figure fig exhibit appendix serial model id zip code ext extension box category
    type phase stage grade level class form rule channel gate platform seat ward district precinct marker""")
_WEAK_LABELS = words("""
    part item unit line building floor lot site station track engine employee worker victim patient case
    order ticket invoice account report table step group zone area road exit block plant tank pump day week
    call called calling dial dialed dialled us sr""")
_STREET = (
    r" (?:[nsew]\.? |(?:north|south|east|west) )?(?P<name>(?:\w+ ){1,2})"
    r"(?:street|st|avenue|ave|road|rd|boulevard|blvd|drive|dr|lane|ln|court|ct|place|way|parkway|circle)| block"
)
_FUNCTION_WORDS = words("the a an of on in at to from and or by for with near into were was had are as")


def read_identifier(passage: Passage, start: int) -> Value | None:
    if code := _CODE.match(passage.text, start):
        if not (code[0].count("-") == 1 and read_unit(passage, start, code.end())):
            return Value(start, code.end(), "identifier")
    token = _TOKEN.match(passage.text, start)
    if not token or not re.search(r"\d", token[0]):
        return None
    is_identifier = _is_named(passage, start, token.end()) if token[0][0].isdigit() else token[0][0] == "#"
    return Value(start, token.end(), "identifier") if is_identifier else None


def read_code(passage: Passage, start: int) -> Value | None:
    """Reads letters with digits after them, as in "B-52" and "H1N1"."""
    token = _TOKEN.match(passage.text, start)
    if (
        not token
        or not re.search(r"\d", token[0])
        or passage.after(start, r"(?:mid|pre|post|end|late|early)-")
    ):
        return None
    return Value(start, token.end(), "identifier")


def _is_named(passage: Passage, start: int, end: int) -> bool:
    """Whether the words around a token that opens with a digit make it a name."""
    token, label, noun = passage.text[start:end], passage.last_word(start), passage.next_word(end)
    if passage.after(end, rf"[ -]?{SCALE}|,\d{{3}}| 0\d\d|[ -]\d/\d| (?:to|or) \d|[ -]?y/?o[mf]?"):
        return False
    if read_unit(passage, start, end) or re.match(r"\d/\d|[\d.]+(?:[a-z]{2}|[km]$)", token):
        return False
    if re.match(r"0\d", token):
        return True
    if (street := passage.after(end, _STREET)) and token.isdigit():
        name = (street["name"] or "").split()
        is_capitalised = not name or passage.cased[street.start("name")].isupper() or name[0][0].isdigit()
        if is_capitalised and not _FUNCTION_WORDS.intersection(name) and (name or token.endswith("00")):
            return True
    if passage.before(start, r"nos?\.? ?|(?:number|id|code):? "):
        return True
    if not passage.before(start, r"[a-z]+ "):
        return False
    cased_label = passage.cased[start - len(label) - 1 : start - 1]
    is_capitalised = cased_label[0].isupper() and not passage.is_caseless(start)
    if label in _LABELS and is_capitalised:
        return True
    if is_plural(noun) or noun in ("of", "more", "other"):
        return False
    if label in _LABELS or (label in _WEAK_LABELS and "." not in token):
        return True
    # "A Boeing 737", but not "In Ohio 12 died" or "Sales 12.5".
    is_in_a_phrase = passage.before(start - len(label) - 1, r"(?:an?|the|his|her|its|their|two) (?:\w+ )?")
    return is_capitalised and is_in_a_phrase and token.isalnum() and noun_class(label) != "time"
