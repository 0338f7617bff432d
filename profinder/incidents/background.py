"""Tells a text's background from what it reports: earlier events, running totals and statistics."""

import datetime
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from profinder.incidents.segments import Segment, Told
from profinder.text.english import discourse, taxonomy
from profinder.text.english.lexicon import stem

_PRIOR = -2.5
_WEIGHTS = {  # What each sign adds to the log-odds that a segment is background.
    "over a period": 2.5, "in this period": 1.0, "long ago": 1.9, "lately": 1.2,
    "earlier case": 1.5, "perfect": 0.8, "figure": 0.3, "rival figure": 0.7, "same event": 0.8,
    "same day": -3.0, "same person": -2.0,
}  # fmt: skip
_STAYS = {"": 3.0, "sentence": 1.6, "paragraph": 0.0}  # What follows background is likelier to be some too.
_REFERS_BACK = 1.5
_SCENE = 4  # In segments.
_LONG_AGO, _LATELY = 200, 10  # In days.
_AFTER_FIGURE = re.compile(r"(?: \w+){0,2} (?:in |for )?(?:an? |the )?")
_BEFORE_FIGURE = 60  # In characters.


def asks_for_background(question: str) -> bool:
    """Whether a question is itself about another time, as "What was last year's profit?" is."""
    cues = discourse.OVER_A_PERIOD, discourse.EARLIER_CASE, discourse.LONG_AGO, discourse.LATELY
    return any(cue.search(question) for cue in (*cues, discourse.WITHDRAWN, discourse.ABOUT_THE_PAST))


def lead_of(segments: Sequence[Segment], today: datetime.date | None) -> int:
    """The place of the first segment that has an event, unless it only sets the scene for a recent one."""
    first = next((at for at, segment in enumerate(segments) if segment.told.events), 0)
    if not discourse.RECENT_DAY.search(segments[first].text):
        for at, later in enumerate(segments[first + 1 : first + _SCENE], first + 1):
            if later.told.events and discourse.RECENT_DAY.search(later.text):
                return at if Background(later, today).takes(segments[first], later.told) else first
    return first


class Background:
    """A chain of two states over one text's segments. The `lead` is what the text reports, by definition."""

    def __init__(self, lead: Segment, today: datetime.date | None) -> None:
        self._days = list(filter(None, [today, *map(_last_day, lead.told.dates)]))
        self._dates, self._is_in = lead.told.dates, False
        self._of_lead = set(self._signs(lead, Told())) & {"over a period", "in this period", "long ago"}

    def takes(self, segment: Segment, reported: Told) -> bool:
        """Whether the next segment is background, given all that the text has `reported` so far."""
        odds = _PRIOR + sum(_WEIGHTS[s] for s in self._signs(segment, reported) if s not in self._of_lead)
        if self._is_in:
            refers_back = bool(discourse.REFERS_BACK.match(segment.text))
            odds += _STAYS[segment.break_before] + _REFERS_BACK * refers_back
        self._is_in = odds > 0
        if not (self._is_in or self._days):
            self._days = [day for date in segment.told.dates if len(date) == 10 and (day := _last_day(date))]
        return self._is_in

    def _signs(self, segment: Segment, reported: Told) -> Iterable[str]:
        text, told = segment.text, segment.told
        ages = [self._age(date) for date in told.dates - self._dates]
        nouns = (stem(found["noun"].lower(), "noun") for found in discourse.OVER_CASES.finditer(text))
        is_total = discourse.OVER_A_PERIOD.search(text) or any(map(taxonomy.is_event, filter(None, nouns)))
        may_be_total = is_total or discourse.IN_THIS_PERIOD.search(text)
        is_same_day = told.dates & self._dates or any(age is not None and 0 <= age < _LATELY for age in ages)
        is_old = discourse.LONG_AGO.search(text) or any((age or 0) >= _LONG_AGO for age in ages)
        signs = {
            "over a period": is_total,
            "in this period": may_be_total and not is_total,
            "long ago": is_old and not is_total,
            "lately": not is_old
            and (discourse.LATELY.search(text) or any((a or 0) >= _LATELY for a in ages)),
            "earlier case": discourse.EARLIER_CASE.search(text),
            "perfect": may_be_total and discourse.PERFECT.search(text),
            "figure": segment.figures,
            "rival figure": told.units & reported.units,
            "same event": told.events & reported.events,
            "same day": is_same_day and not (is_old or may_be_total),
            "same person": told.people & reported.people,
        }
        return (sign for sign, holds in signs.items() if holds)

    def _age(self, date: str) -> int | None:
        """The least number of days by which a date is before the text's own. A bare year is long ago."""
        if not (day := _last_day(date)):
            return None
        if not self._days:
            return _LONG_AGO if len(date) == 4 else None
        return min((own - day).days for own in self._days)


def superseded(text: str, segment: Segment, segments: Sequence[Segment]) -> Iterator[tuple[int, int]]:
    """The spans of a segment's figures that are only for comparison, or that a later account replaces."""
    is_withdrawn = discourse.WITHDRAWN.search(segment.text) and any(
        other.told.units & segment.told.units and not discourse.WITHDRAWN.search(other.text)
        for other in segments
    )
    for rank, (start, end) in enumerate(segment.figures):
        before = " ".join(text[max(start - _BEFORE_FIGURE, 0) : start].split()) + " "
        after = _AFTER_FIGURE.match(text, end)
        is_old = rank and after and discourse.LONG_AGO.search(text, end, after.end() + len("years earlier"))
        if is_withdrawn or is_old or discourse.COMPARED.search(before):
            qualifier = discourse.QUALIFIER.search(text, max(start - _BEFORE_FIGURE, segment.start), start)
            yield qualifier.start() if qualifier else start, end


def _last_day(date: str) -> datetime.date | None:
    """The last day of an ISO year or month, roughly, or an ISO day itself."""
    with suppress(ValueError):
        return datetime.date.fromisoformat(date + "-12-28"[len(date) - 4 :] if len(date) > 3 else "")
    return None
