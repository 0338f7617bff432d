"""The baseline for rediscovery: named entities and common caseframes, which anyone can tabulate."""

import polars as pl

from profinder.evaluation.rediscovery import Columns
from profinder.extractions.rows import PHRASE, listed
from profinder.settings.model import ClauseSettings
from profinder.store.tables import Partition
from profinder.text.parser import load_pipeline
from profinder.trained.rules import modelled_arguments

_LABELS = ("DATE", "TIME", "GPE", "ORG", "CARDINAL", "QUANTITY")
_CASEFRAMES = 10


def plain_table(assigned: Partition) -> Columns:
    """Each text's first entity of six types, and its phrases in the ten caseframes that most texts have."""
    nlp, numbers = load_pipeline(ClauseSettings.pipeline), assigned.documents["document"]
    docs = nlp.pipe(assigned.documents["text"], disable=[name for name in nlp.pipe_names if name != "ner"])
    firsts = [{entity.label_: entity.text for entity in reversed(doc.ents)} for doc in docs]
    table = {label: [first.get(label, "") for first in firsts] for label in _LABELS}
    cells = listed(modelled_arguments(assigned), ["caseframe", "document"], PHRASE)
    common = cells["caseframe"].value_counts().sort("count", "caseframe", descending=[True, False])
    for caseframe in common["caseframe"][:_CASEFRAMES]:
        found = dict(cells.filter(pl.col("caseframe") == caseframe)["document", "cell"].iter_rows())
        table[caseframe] = [found.get(number, "") for number in numbers]
    return table
