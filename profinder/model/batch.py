"""Documents as tensors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate

import torch
from jaxtyping import Int
from torch import Tensor

from profinder.model.chain.potentials import Packing

ARGUMENT_TYPES = ("subject", "object", "other")
FIRST_SLOT = "first_slot"
"""The argument feature that says in which of a frame's slots an informed start puts the argument."""
OUTCOME = "outcome"
"""For a person whom something befalls, the id of the commonest event head with that outcome. Otherwise 0."""
SIDE = "side"
"""The argument feature that keeps agents from patients in growth: for a word that is mostly of people or
organisations, 1 plus its argument type; 0 for any other; and -1 for a pooled name, which starts no slot."""
DENSE_CLAUSES = 8000
"""The batch size for work on [argument, slot] tensors, which is slow once they leave the cache."""


@dataclass(frozen=True, eq=False)
class ClauseBatch:
    """The clauses of some documents, end to end, and those clauses' arguments, end to end.

    Features are keyed by the name of the emission that scores them. A document may be empty. The
    lexicon holds a row for each word, and not for each clause or argument. `packing` lays the
    clauses out by document and time for the chain.
    """

    lengths: Int[Tensor, " document"]
    argument_clause: Int[Tensor, " argument"]
    argument_type: Int[Tensor, " argument"]
    clause_features: Mapping[str, Tensor]
    argument_features: Mapping[str, Tensor]
    lexicon: Mapping[str, Tensor] = field(default_factory=dict)

    @property
    def device(self) -> torch.device:
        return self.lengths.device

    @property
    def n_documents(self) -> int:
        return len(self.lengths)

    @property
    def n_clauses(self) -> int:
        return len(next(iter(self.clause_features.values())))

    @property
    def n_arguments(self) -> int:
        return len(self.argument_clause)

    def features(self, owner: str) -> Mapping[str, Tensor]:
        """The clauses' features if `owner` is "event", and the arguments' if it is "slot"."""
        return self.clause_features if owner == "event" else self.argument_features

    @cached_property
    def clause_document(self) -> Int[Tensor, " clause"]:
        return torch.repeat_interleave(self.lengths, output_size=self.n_clauses)

    @cached_property
    def clause_time(self) -> Int[Tensor, " clause"]:
        """Each clause's position in its document."""
        first = self.lengths.cumsum(0) - self.lengths
        return torch.arange(self.n_clauses, device=self.device) - first[self.clause_document]

    @cached_property
    def argument_offsets(self) -> Int[Tensor, " clause_plus_one"]:
        """The number of arguments before each clause."""
        return torch.searchsorted(self.argument_clause, torch.arange(self.n_clauses + 1, device=self.device))

    @cached_property
    def packing(self) -> Packing:
        return Packing.of(self.lengths)

    @cached_property
    def _stacked(self) -> dict[object, Tensor]:
        return {}

    def stacked_ids(self, tables: Mapping[str, Tensor], owner: str = "slot") -> Int[Tensor, "item lookup"]:
        """Each item's rows in these features' tables, were they laid end to end. -1s come last."""
        sizes = tuple((feature, len(table)) for feature, table in tables.items())
        if (owner, sizes) not in self._stacked:
            items = self.n_clauses if owner == "event" else self.n_arguments
            columns, offset = [self.lengths.new_empty(items, 0)], 0
            for feature, size in sizes:
                ids = self.features(owner)[feature]
                ids = ids[:, None] if ids.dim() == 1 else ids
                columns.append(torch.where(ids < 0, -1, ids + offset))
                offset += size
            self._stacked[owner, sizes] = torch.cat(columns, 1).int().sort(1, descending=True).values
        return self._stacked[owner, sizes]

    @cached_property
    def arguments_by_type(self) -> tuple[Int[Tensor, " argument"], list[int]]:
        """The arguments in order of type, and how many each type has."""
        sizes = torch.bincount(self.argument_type, minlength=len(ARGUMENT_TYPES))
        return self.argument_type.argsort(stable=True), sizes.tolist()

    def to(self, device: torch.device | str) -> "ClauseBatch":
        return self.from_tensors({name: tensor.to(device) for name, tensor in self.tensors().items()})

    def select(self, documents: Int[Tensor, " chosen"]) -> "ClauseBatch":
        """The given documents, in the given order."""
        documents = documents.to(self.device)
        clauses = _members(self.lengths, documents)
        arity = self.argument_offsets.diff()
        arguments = _members(arity, clauses)
        return ClauseBatch(
            self.lengths[documents],
            torch.repeat_interleave(arity[clauses]),
            self.argument_type[arguments],
            {name: values[clauses] for name, values in self.clause_features.items()},
            {name: values[arguments] for name, values in self.argument_features.items()},
            self.lexicon,
        )

    @classmethod
    def joined(cls, parts: Sequence["ClauseBatch"]) -> "ClauseBatch":
        """One batch of the parts' documents, with the first part's lexicon."""
        if len(parts) == 1:
            return parts[0]
        starts = accumulate((part.n_clauses for part in parts), initial=0)
        shifted = [
            replace(part, argument_clause=part.argument_clause + start, lexicon={}).tensors()
            for part, start in zip(parts, starts, strict=False)
        ]
        whole = cls.from_tensors({name: torch.cat([part[name] for part in shifted]) for name in shifted[0]})
        return replace(whole, lexicon=parts[0].lexicon)

    def split(self, max_clauses: int = 160_000) -> list["ClauseBatch"]:
        """Consecutive runs of documents with about `max_clauses` each, to bound a pass's memory."""
        if self.n_clauses <= max_clauses:
            return [self]
        part = (self.lengths.cumsum(0) - 1).clamp(min=0) // max_clauses
        sizes = part.unique_consecutive(return_counts=True)[1].tolist()
        return [self.select(run) for run in torch.arange(self.n_documents, device=self.device).split(sizes)]

    def tensors(self) -> dict[str, Tensor]:
        return {
            "lengths": self.lengths,
            "argument_clause": self.argument_clause,
            "argument_type": self.argument_type,
            **{f"clause.{name}": values for name, values in self.clause_features.items()},
            **{f"argument.{name}": values for name, values in self.argument_features.items()},
            **{f"lexicon.{name}": rows for name, rows in self.lexicon.items()},
        }

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, Tensor]) -> "ClauseBatch":
        return cls(
            tensors["lengths"],
            tensors["argument_clause"],
            tensors["argument_type"],
            with_prefix(tensors, "clause."),
            with_prefix(tensors, "argument."),
            with_prefix(tensors, "lexicon."),
        )


def with_prefix(tensors: Mapping[str, Tensor], prefix: str) -> dict[str, Tensor]:
    """The entries whose names start with `prefix`, renamed without it."""
    return {name.removeprefix(prefix): t for name, t in tensors.items() if name.startswith(prefix)}


def _members(sizes: Int[Tensor, " group"], groups: Int[Tensor, " chosen"]) -> Int[Tensor, " member"]:
    """Positions of the members of the chosen groups, where groups lie end to end."""
    chosen = sizes[groups]
    shift = (sizes.cumsum(0) - sizes)[groups] - (chosen.cumsum(0) - chosen)
    shifts = shift.repeat_interleave(chosen)
    return torch.arange(len(shifts), device=sizes.device) + shifts
