"""Applies guidance to a trained model, and checks what became of each part of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from profinder.features.featuriser import Encoded
from profinder.model.batch import ClauseBatch
from profinder.teaching import constraints, correction, usage
from profinder.teaching.collect import Collect
from profinder.teaching.examples import learn_columns, typed_cells
from profinder.teaching.guidance import Guidance
from profinder.text.parsed import Parsed
from profinder.trained.assignments import assign_encoded
from profinder.trained.model import TrainedModel


def teach(
    trained: TrainedModel,
    guidance: Guidance,
    parsed: Parsed,
    batches: Sequence[ClauseBatch],
    *,
    backend: str,
    is_correction: bool,
    collect: Collect,
) -> tuple[TrainedModel, list[usage.Entry]]:
    """The model with the guidance's constraints and its examples' columns, and the rows of `guidance.csv`.

    In a correction the model was trained without this guidance, and takes one step of EM towards it.
    """
    cells = typed_cells(guidance, parsed.corpus)

    def corpus() -> Iterator[Encoded]:
        return map(Encoded, map(trained.featuriser.select, parsed.partitions), batches)

    if is_correction:
        trained = correction.add_missing_slots(trained, guidance)
    roles = constraints.Roles(guidance, trained)
    rules = constraints.word_rules(guidance, roles, trained.featuriser.spellings)
    rules = rules._replace(pins=trained.rules.pins)
    if is_correction:
        seeded = rules._replace(seeds=constraints.new_seeds(guidance, roles, trained))
        trained = correction.step_towards(trained, seeded, corpus(), backend)
    trained = replace(trained, rules=rules, parameters={**trained.parameters, "guidance": guidance.as_dict()})

    unedited = replace(trained, edits=())
    assigned = (assign_encoded(unedited, *encoded, backend) for encoded in corpus())
    entries = usage.entries(guidance, trained, assigned, collect)
    if cells:
        assigned = (assign_encoded(trained, *encoded, backend) for encoded in corpus())
        trained, of_examples = learn_columns(trained, cells, assigned, collect)
        entries += of_examples
    usage.warn_of_failures(entries)
    return trained, entries
