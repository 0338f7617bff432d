"""What guidance does to a trained model: rules and corrections, columns from the examples, and the audit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from profinder.learning import ranks
from profinder.model.batch import ClauseBatch
from profinder.store.tables import Partition
from profinder.teaching import correcting
from profinder.teaching.audit import Entry, audit, warn_of
from profinder.teaching.constraints import rules_for
from profinder.teaching.example_columns import learn_columns
from profinder.teaching.examples import Examples
from profinder.teaching.guidance import Guidance
from profinder.text.parsed import Parsed
from profinder.trained.assignments import assign_encoded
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
    entries = audit(
        guidance, examples, trained, (assign_encoded(unedited, *own, backend) for own in corpus())
    )
    if ranks.rank() == 0:
        warn_of(entries)
    if not examples.right:
        return trained, entries

    trained, columns = learn_columns(
        trained,
        examples,
        parsed.partitions,
        lambda items: [x for part in ranks.gather(list(items)) for x in part],
    )
    return trained, entries + columns
