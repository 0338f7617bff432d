"""The trivial baseline: each frequent caseframe is a slot, and there are no frames."""

from collections import Counter
from collections.abc import Iterator, Sequence

from profinder.features.symbols import View
from profinder.readers.document import Document
from profinder.benchmarks.benchmark import Finding


class CaseframeSlots:
    def __init__(self, views: Sequence[View], max_slots: int) -> None:
        counts = Counter(view.caseframe(*pair) for view in views for pair in view.arguments)
        self.slots = {caseframe for caseframe, _ in counts.most_common(max_slots)}

    def findings(self, document: Document, view: View) -> Iterator[Finding]:
        """A document is as relevant to a slot as the slot's event word is frequent in it."""
        events = Counter(clause.lemma for clause in view.clauses)
        for clause, argument in view.arguments:
            if (slot := view.caseframe(clause, argument)) in self.slots:
                head = document.text[slice(*argument.head)]
                yield Finding(
                    document.id, slot, head, argument.lemma, events[clause.lemma] / len(view.clauses)
                )
