"""What the model makes of each document."""

from dataclasses import replace

import numpy as np
import polars as pl

from profinder.features.contextual import ARGUMENT_CONTEXT
from profinder.model.batch import ClauseBatch
from profinder.model.emissions import CASEFRAME
from profinder.model.inference import Decoding, decode
from profinder.store.tables import Partition, row_numbers
from profinder.trained.ids import BACKGROUND
from profinder.trained.model import TrainedModel

IS_CONTENT = pl.col("frame") != BACKGROUND


def assign(trained: TrainedModel, partition: Partition, backend: str = "auto") -> Partition:
    """The partition with each clause's frame and event, and each argument's slot."""
    return assign_encoded(trained, *trained.featuriser.encode(partition, trained.model.device), backend)


def assign_encoded(
    trained: TrainedModel, partition: Partition, batch: ClauseBatch, backend: str = "auto"
) -> Partition:
    """The partition with the Viterbi assignment of its `batch`, under the model's rules and edits.

    An argument's `probability` is P(slot | document), and its `specificity` P(slot | caseframe): how
    strongly its position alone points to the slot. It has its clause's frame, modelled or not.
    """
    ids, device = trained.ids, trained.model.device
    on_device = batch if batch.device == device else batch.to(device)
    found = decode(*trained.rules.applied(trained.model, partition, on_device), backend)
    found = Decoding(*(tensor.cpu() for tensor in found))
    specificity = trained.slot_given_caseframe[batch.argument_features[CASEFRAME].cpu(), found.slot]
    shares = (found.frame_mass / found.frame_mass.sum(1, keepdim=True).clamp(min=1e-9)).double().numpy()
    frame = pl.Series("frame", ids.frames).gather(found.frame.numpy())
    event = pl.Series("event", ids.events).gather(found.event.numpy())

    is_modelled = partition.arguments["modelled"]
    row = pl.Series(np.cumsum(is_modelled.to_numpy()) - 1).set(~is_modelled, None)
    slots = [
        pl.Series("slot", ids.slots).gather(found.slot.numpy()),
        pl.Series("decoded_slot", ids.slots).gather(found.slot.numpy()),
        pl.Series("probability", found.probability.double().numpy()),
        pl.Series("specificity", specificity.double().numpy()),
    ]
    if (vectors := batch.argument_features.get(ARGUMENT_CONTEXT)) is not None:
        slots.append(
            pl.Series("vector", vectors.cpu().float().numpy(), pl.Array(pl.Float32, vectors.shape[1]))
        )
    frames = pl.DataFrame(dict(zip(ids.frames, shares.T, strict=False))).to_struct("frames")
    of_clause = frame.gather(row_numbers(partition.clauses, partition.arguments, "clause"))
    partition = replace(
        partition,
        documents=partition.documents.with_columns(frames, kind="K" + (pl.col("kind") + 1).cast(str)),
        clauses=partition.clauses.hstack([frame, event, event.alias("decoded_event")]),
        arguments=partition.arguments.hstack([of_clause, *(column.gather(row) for column in slots)]),
    )
    return trained.edits[-1].applied(partition) if trained.edits else partition


def shares(partition: Partition) -> pl.DataFrame:
    """A row for each `document` and `frame`, with the frame's expected `share` of its clauses."""
    wide = partition.documents.select("document", pl.col("frames").struct.unnest())
    return wide.unpivot(index="document", variable_name="frame", value_name="share")
