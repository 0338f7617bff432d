"""One tensor for each of the paper's distributions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields

from jaxtyping import Float
from torch import Tensor

from profinder.model.batch import with_prefix

CONTENT, BACKGROUND = 0, 1


@dataclass(frozen=True, eq=False)
class Tables:
    """Log-probabilities, or expected counts of the same shapes. What a frame rules out (another
    frame's slot, say) has log-probability minus infinity and count zero.

    Attributes:
        switch: P_BKG(B), indexed by `CONTENT` and `BACKGROUND`.
        frame_init: P_F-INIT(F).
        frame_tran: P_F-TRAN(next | previous), indexed [previous, next], before stickiness.
        event_init: P_E-INIT(E | F). For the background, the prior of its events at every clause.
        event_tran: P_E-TRAN(next | previous) within a frame, indexed [previous, next].
        slot: P_SLOT(S | E, A).
        emissions: By name, P_E-HEAD, P_A-HEAD, P_A-DEP and any others, indexed [value, state].
    """

    switch: Float[Tensor, "2"]
    frame_init: Float[Tensor, " frame"]
    frame_tran: Float[Tensor, "frame frame"]
    event_init: Float[Tensor, " event"]
    event_tran: Float[Tensor, "content_event content_event"]
    slot: Float[Tensor, "argument_type event slot"]
    emissions: Mapping[str, Float[Tensor, "_size _state"]]

    def structure(self) -> dict[str, Tensor]:
        """Every table but the emissions."""
        return {f.name: getattr(self, f.name) for f in fields(self) if f.name != "emissions"}

    def tensors(self) -> dict[str, Tensor]:
        return self.structure() | {f"emission.{name}": t for name, t in self.emissions.items()}

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, Tensor]) -> "Tables":
        structure = {name: tensor for name, tensor in tensors.items() if "." not in name}
        return cls(**structure, emissions=with_prefix(tensors, "emission."))

    def map(self, function: Callable[..., Tensor], *others: "Tables") -> "Tables":
        """Apply `function` to each table, along with its counterparts in `others`."""
        rest = [other.tensors() for other in others]
        return self.from_tensors(
            {name: function(t, *(other[name] for other in rest)) for name, t in self.tensors().items()}
        )
