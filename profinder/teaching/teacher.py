"""What guidance does to a trained model: rules and corrections, columns from the examples, and the audit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from profinder.filling.filler import Filler
from profinder.learning import ranks
from profinder.model.batch import ClauseBatch
from profinder.store.tables import Partition
from profinder.teaching import correcting
from profinder.teaching.audit import Entry, audit, warn_of
from profinder.teaching.constraints import rules_for
from profinder.teaching.examples import Examples
from profinder.teaching.guidance import Guidance
from profinder.text.parsed import Parsed
from profinder.trained.assignments import assigned
from profinder.trained.model import TrainedModel


def taught(
    trained: TrainedModel,
    guidance: Guidance,
    parsed: Parsed,
    batches: Sequence[ClauseBatch],
    backend: str,
    *,
    is_earlier: bool,
) -> tuple[TrainedModel, list[Entry]]:
    """A model that `is_earlier` was trained without this guidance, and takes one step towards it."""
    examples, given = Examples(guidance, parsed.corpus), guidance.as_dict()
    guidance = guidance.respelled(trained.featuriser.spellings)

    def corpus() -> Iterator[tuple[Partition, ClauseBatch]]:
        return zip(map(trained.featuriser.select, parsed.partitions), batches, strict=True)

    trained = correcting.with_roles(trained, guidance) if is_earlier else trained
    rules = rules_for(guidance, examples, trained, parsed.partitions)
    if is_earlier:
        seeded = rules._replace(seeds=correcting.new_seeds(guidance, trained))
        trained = correcting.corrected(trained, seeded, corpus(), backend)
    trained = replace(trained, rules=rules, parameters={**trained.parameters, "guidance": given})
    unedited = replace(trained, edits=())
    entries = audit(guidance, examples, trained, (assigned(unedited, *own, backend) for own in corpus()))
    if ranks.rank() == 0:
        warn_of(entries)
    if not examples.right:
        return trained, entries

    filler = Filler(trained)
    own = [page for pages in filler.pages(parsed.partitions, examples.labelled) for page in pages]
    pages = [page for some in ranks.gather(own) for page in some]
    columns, refused, *_ = filler.learn_from(pages, cells := examples.cells())
    for role, typed in cells.items():
        note = f"F1 {columns[role].quality.f1:.0f} by cross-validation" if role in columns else refused[role]
        entries.append(
            Entry(
                "column", "", role, "", "", role in columns, len(typed), len(typed) * (role in columns), note
            )
        )
    return filler.keeping(columns), entries
