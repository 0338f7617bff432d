"""The trivial baseline: each frequent caseframe is a slot, and there are no frames."""

from collections import Counter

import polars as pl

from profinder.features.symbols import Items


class CaseframeSlots:
    def __init__(self, items: Items, max_slots: int) -> None:
        counts = Counter(items.arguments["caseframe"].to_list())
        self.slots = [caseframe for caseframe, _ in counts.most_common(max_slots)]

    def assign(self, items: Items) -> tuple[pl.Series, pl.Series]:
        """Each clause's template, which is its own word, and each argument's slot or null."""
        caseframes = items.arguments["caseframe"]
        return items.clauses["lemma"], caseframes.set(~caseframes.is_in(self.slots), None)
