"""The signals of whether a name is that of the place that is wanted. See `signals`."""

import re
from collections import defaultdict
from collections.abc import Mapping

from profinder.columns.documents import DocumentFeatures
from profinder.incidents.timeline import dateline
from profinder.text.english import places
from profinder.text.english.asked import is_a, singular, sort_of
from profinder.text.english.lexicon import entry
from profinder.text.english.names import has_legal_form

_WITHIN = re.compile(r"(?i)\b(in|near|outside|(north|south|east|west|city|town|village) of) (the )?(\w+ )?$")
_FROM = re.compile(r"(\bfrom|,( both| all)? of) $")
_COMMA, _REACH = re.compile(r", ?"), 30  # The last is in characters.


def place_signals(document: DocumentFeatures, noun: str | None) -> dict[str, Mapping[int, float]]:
    """What one mention shows of a name holds for all its mentions. `noun` is the question's."""
    mentions, filed = defaultdict(list), dateline(document.text)
    for run in dict.fromkeys(document.names.values()):
        mentions[document.quote(run).lower()].append(run)
    types = {argument.head: argument.type for argument in document.arguments}
    wanted, found = places.kind_of_noun(noun or ""), defaultdict[str, dict[int, float]](dict)
    for name, runs in mentions.items():
        kinds, its_types = places.kinds_of_name(name), {types.get(at) for run in runs for at in run}
        last = _last_noun(name) if noun else None
        is_region = any(_is_beside(document, run, run.start - 2) for run in runs)
        ending = _kind_by_spelling(name, last, is_region=is_region)
        is_otherwise = last and not ending and (sort_of(last) == "actor" or entry(last)[1] == "artifact")
        of_name = {
            "known place": wanted in kinds,
            "named otherwise": (wanted and kinds and wanted not in kinds)
            or (is_otherwise and not is_a(str(last), str(noun))),
            "another kind": wanted and ending and ending != wanted and wanted not in kinds,
            "typed as a place": "place" in its_types,
            "typed otherwise": "place" not in its_types and its_types & {"person", "organisation"},
            "within": any(_follows(document, run, _WITHIN) for run in runs),
            "comes from": all(_follows(document, run, _FROM) for run in runs),
            "has a region": any(_is_beside(document, run, run.stop + 1) for run in runs),
            "is a region": is_region,
            "filed at": filed and name == filed["place"].lower(),
            "wired from": all(is_wired_from(document, run) for run in runs),
        }
        for signal in (signal for signal, holds in of_name.items() if holds):
            found[signal] |= {at: 1 for run in runs for at in run}
    return dict(found)


def is_wired_from(document: DocumentFeatures, name: range) -> bool:
    """Whether it is in an agency's dateline, which names the bureau, of a story that doesn't say "here"."""
    filed = dateline(document.text) if name.start in document.hidden else None
    return bool(filed and "(" in filed[0] and filed.start() <= document.span(name)[0] < filed.end())


def _last_noun(name: str) -> str | None:
    """It may say what the place is: "Monroe County" and "Elm Street" are no towns. "Long Beach" may be."""
    *others, last = name.rstrip(".").split()
    return ("county" if last == "co" else singular(last) or last) if others else None


def _kind_by_spelling(name: str, last: str | None, *, is_region: bool) -> str | None:
    """What a name's form makes it: the "WA" of "Selah, WA" is a state. `last` is its `_last_noun`."""
    if is_region and len(name) == 2:
        return "state"
    if has_legal_form(name) and last != "county":
        return "firm"
    return last and (places.kind_of_noun(last) or ("road" if places.is_road(last) else None))


def _follows(document: DocumentFeatures, name: range, words: re.Pattern[str]) -> bool:
    start, _ = document.span(name)
    return bool(words.search(document.cased[max(start - _REACH, 0) : start]))


def _is_beside(document: DocumentFeatures, name: range, at: int) -> bool:
    """Whether only a comma parts the name from another at this token, as in "Bude, Cornwall"."""
    if not (other := document.names.get(at)):
        return False
    (_, end), (start, _) = sorted([document.span(name), document.span(other)])
    return bool(_COMMA.fullmatch(document.text[end:start]))
