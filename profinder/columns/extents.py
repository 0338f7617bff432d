"""The spans that suggest how far a value extends: the reader's answers, made into whole phrases."""

from collections.abc import Iterator
from itertools import groupby

from profinder.columns.documents import DocumentFeatures
from profinder.columns.question import Question, Spans
from profinder.columns.signals import Reading
from profinder.text.english.asked import Asked, singular

_UNREAD = 1e-6  # The weight of a phrase that the reader didn't give.


def extents(reading: Reading, question: Question | None) -> Spans:
    """A column of names takes whole names. Any other takes the reader's answers, or the table's."""
    document, answers = reading.hinted.document, reading.answers
    names = list(dict.fromkeys(document.names.values()))
    if question and (sort := question.asked.sort):
        cuts = {one.trigger for one in document.arguments} - document.holders.keys() - document.names.keys()
        cuts.update(_beside_things(document, question.asked) if sort == "thing" else document.sums)
        answers = [(phrase, p) for run, p in answers for phrase in _phrases(document, run, cuts)]
        own = (_without_opening(document, run) for run in dict.fromkeys(document.phrases.values()))
        answers += [(run, _UNREAD) for run in (*names, *own)]
    if question and question.spec.type == "name":
        others = [(run, p) for run, p in answers if document.names.keys().isdisjoint(run)]
        return [*others, *((run, 1.0) for run in names)]
    runs = (list(run) for _, run in groupby(enumerate(reading.hinted.answer), lambda pair: pair[1] - pair[0]))
    spans = [*answers, *((range(run[0][1], run[-1][1] + 1), 1.0) for run in runs)]
    return [(document.with_whole_words(run), probability) for run, probability in spans]


def _beside_things(document: DocumentFeatures, asked: Asked) -> Iterator[int]:
    """The tokens of amounts and of the event: of "a spill of 70 gallons of oil" only the oil was spilled."""
    for value, run in document.values:
        after = document.tokens[run.stop : run.stop + 1]
        if value.kind == "measure" and after and after[0].text.lower() == "of":
            yield from run
    yield from (
        at
        for at in document.candidates
        if asked.verb and singular(document.tokens[at].text.lower()) == asked.verb
    )


def _phrases(document: DocumentFeatures, answer: range, cuts: set[int]) -> Iterator[range]:
    """The answer's parts between the `cuts`. One that stops short of its noun, as "40,000", gets it."""
    for is_cut, part in groupby(answer, cuts.__contains__):
        tokens = list(part)
        if not is_cut and (
            nominal := [at for at in tokens if at in document.holders or at in document.names]
        ):
            first = tokens[0] if tokens[0] == answer.start else nominal[0]
            last = tokens[-1] if tokens[-1] == answer[-1] else nominal[-1]
            if (holder := document.holders.get(last)) and last not in document.names:
                last = max(last, holder.head)
            yield range(first, last + 1)


def _without_opening(document: DocumentFeatures, phrase: range) -> range:
    return range(next((at for at in phrase if at in document.rows), phrase.start), phrase.stop)
