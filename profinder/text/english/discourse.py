"""The words with which English leaves the matter in hand: for the past, for a total, or for another case.

They are words of time, comparison and connection, and of no domain.
"""

import re

from profinder.text.english.lexicon import words
from profinder.text.english.values.dates import MONTHS

_MONTH = rf"(?:{'|'.join(MONTHS)}|(?:{'|'.join(month[:3] for month in MONTHS)}|sept)\.)"
_PERIOD = r"(?:year|month|week|decade|century|season|quarter|summer|winter|spring|autumn)"
_CAPITALS = r"[A-Z\u00c0-\u00de][A-Z\u00c0-\u00de.'-]{2,}"


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


JOINT = _any_of(
    r"(?<=[;\u2014]) ?(?=\w)",
    r"(?<=,) (?=(?:and|while|but|later|which|whose|where|when|making|bringing|raising|taking|marking)\b)",
    r"(?<=,) (?=(?:just |only )?(?:\w+ )?(?:day|week|month|year)s? after\b)",
    r"(?<=,) (?=the (?:\w+'s )?\w+(?:st|th|rd)\b)",
    r" (?=and (?:\w+ ){1,6}in (?:another|a separate|a second)\b|(?:while|and) another\b)",
)
"""Where a sentence may turn to other matter."""

# Other times than the incident's.

OVER_A_PERIOD = _any_of(
    rf"\bsince (?:\w+ ){{0,4}}(?:{_MONTH}|\d{{4}}|{_PERIOD}|\w+day|began|started|erupted|broke out)\b",
    rf"\b(?:so far this|each|every|per) {_PERIOD}\b|\b{_PERIOD} to date\b|\b(?:each|every) day\b",
    rf"\b(?:in|over|during|within) (?:the )?(?:past|last|recent)(?: \w+)? {_PERIOD}s?\b",
    rf"\b(?:in|over|during) (?:just |only )?\w+ {_PERIOD}s\b",
    r"\b(?:annually|on average|an average of|statistics|between \d{4} and|from \d{4} (?:to|through))\b",
)
OVER_CASES = _any_of(r"\bin (?:[\d,]+|those|such|separate|several|multiple) (?:\w+ ){0,2}?(?P<noun>\w+s)\b")
"""It tells of a total if its noun is an event's, as in "hurt in 17 crashes"."""
IN_THIS_PERIOD = _any_of(
    rf"\b(?:this|a|one|the same|that) {_PERIOD}\b",
    r"\b(?:nation|world|state|city)-?wide\b|\bacross the (?:nation|country|world|state|city)\b",
)
"""It tells of a total only along with other signs."""
PERFECT = _any_of(r"\b(?:has|have) (?:\w+ly |now |already )?(?:been|\w+ed|seen|lost|left|cost)\b")
EARLIER_CASE = _any_of(
    r"\b(?:similar|previous|prior|an earlier|formerly|previously|in the past|history)\b",
    r"\b(?:\w+est|worst|most \w+|first) (?:\w+ ){0,4}(?:since|on record|ever)\b",
    r"\bin a (?:series|string|spate|wave)\b|\b(?:comes?|came) (?:\w+ ){0,5}(?:week|month|year)s? after\b",
)
LONG_AGO = _any_of(
    r"\b(?:last|previous) (?:year|century|decade)\b|\b(?:year|decade)s?[ -](?:ago|earlier|before)\b"
)
LATELY = _any_of(
    rf"\b(?:last|previous) (?:{_PERIOD}|{_MONTH})\b",
    r"\b(?:week|month)s? (?:ago|earlier|before)\b|\bearlier this (?:year|month)\b",
)
REFERS_BACK = _any_of(
    r"^\W*(?:(?:in|during|after) )?(?:that|those|these|it|they|s?he|at the time|back then)\b"
)
RECENT_DAY = _any_of(r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun|yester|to)day|last night|this morning)\b")
ABOUT_THE_PAST = _any_of(r"\b(?:earlier|before|last|since|so far|original|initial|this year|\d{4})")
"""In a question, what else asks for another time than the incident's."""

# Figures that replace others, or are replaced. The patterns that end in $ stand before the figure.

WITHDRAWN = _any_of(
    r"\b(?:earlier|initial(?:ly)?|previous(?:ly)?|original(?:ly)?|at first|early) (?:\w+ ){0,2}"
    r"(?:sa(?:y|id)|report|put|estimat|thought|believ|fear|toll|figure|count|gave|given)",
    r"\b(?:said|reported) earlier\b",
)
COMPARED = _any_of(
    r"\b(?:compared (?:with|to)|vs\.?|versus|(?:up|down|revised|\w+wards?) from|instead of|rather than)"
    r"(?: (?:an? |the )?(?:\w+ ){0,2}of| about| around| just| only)? $",
    r"\b(?:to|at) \S*\d\S*(?: \w+){0,3},? (?:from|against) $",
    r"\b(?:r[io]sen?|rises|(?:climb|jump|\w+creas|rais|lower|revis)\w+|grew|grown|cut)(?: \w+){0,4} from $",
)
NEW_TOTAL = _any_of(
    r"\b(?P<noun>(?:\w+ )?(?:toll|total|count|tally)|number of (?:people |persons |those )?\w+)\b"
    r"(?:(?! since )[^.;\d]){0,70}?(?: from \d+)? (?:to|at|is now|reached|hit|was|is) (?:at least |about )?$"
)
"""A count that takes in those given before it: "bringing the death toll to"."""
QUALIFIER = _any_of(r"(?:\b(?:at least|about|around|some|more than|nearly|up to|as many as|over) )?$")

# Other incidents.

ANOTHER_CASE = _any_of(
    r"(?:^\W*(?:and |while )?|\b(?:in|after|when|during|under) )"
    r"(?:another|an? (?:separate|unrelated|different|second|third)) ([\w-]+)(?:(?<!ing) (\w+))?"
)
CASES = words("incident case event development episode occasion action transaction deal")
"""The nouns for an occurrence of any kind."""
TURNS = _any_of(
    r"^\W*(?:separately|elsewhere|in (?:a separate|an unrelated|another|a second|other))\b",
    r"\bseparately (?:said|announced|agreed)\b",
)
ADDS = _any_of(r"\b(?:also|meanwhile|in addition|additionally|at the same time)\b")

# Dates and places.

LATER_DAY = _any_of(
    r"\b(?P<count>\w+) (?P<unit>day|week)s? (?P<way>later|earlier)\b",
    r"\bthe (?P<step>next|following|previous) (?:day|morning|afternoon|evening|night)\b",
)
"""A day that is counted from the last one named."""
DATELINE = re.compile(
    rf"(?m)^[ \t]*(?P<place>{_CAPITALS}(?: {_CAPITALS}){{0,3}}"
    r"|[A-Z][a-z]+(?: [A-Z][a-z]+)?(?=, .{0,40}\) ?[-\u2013\u2014]))"
    r"(?:, ?[A-Z\d][\w. ]{1,20}?){0,3}?(?: ?\([\w &./-]{2,20}\))? ?(?:--|[\u2013\u2014]| - |(?<=\))[-:])"
)
"""Where and when a story was filed: "KAMPALA, March 12 (Reuters) -"."""
HERE = re.compile(r"\bhere\b")
SAYING = words("say tell report announce confirm add")
AFTER_AN_EVENT = r"\b(?:after|following) (?:\w+ing|an?|the|he|she|they|it|his|her|their)\b"
"""What stands before the date or the place of the event that the rest of its sentence followed from."""
