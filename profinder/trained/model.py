"""Everything that training leaves behind, and its form on disk."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from jaxtyping import Float
from torch import Tensor

from profinder.cleaning.repeats import Repeats
from profinder.errors import ProFinderError
from profinder.features.featuriser import Featuriser
from profinder.features.kinds import Kinds
from profinder.learning.checkpoint import Step
from profinder.learning.scripts import Scripts
from profinder.model.batch import with_prefix
from profinder.model.emissions import CASEFRAME, EVENT_HEAD, Categorical
from profinder.model.file import (
    Stored,
    damage_reported,
    model_from_parts,
    model_parts,
    read_folder,
    write_folder,
)
from profinder.model.frame_model import FrameModel
from profinder.model.tables import Tables
from profinder.readers.column_spec import Codebook, ColumnSpec
from profinder.roles.model import RoleModel
from profinder.settings.model import ClauseSettings, EncoderSettings, Settings
from profinder.trained.description import Frame, Kind, Vote, describe, describe_kinds
from profinder.trained.edited_frames import edited_frames, moved
from profinder.trained.edits import Edit, ForegroundVerb
from profinder.trained.ids import BACKGROUND, Ids
from profinder.trained.migration import migrate
from profinder.trained.rules import Rules

MOST_COLUMNS = 16
"""Of the model's own table, with the kind among them."""
FIXED_TITLES = ("doc_id", "incident", "kind", "evidence", "incident_id")
_KINDS_HEADER = ("words", "gain", "favours_opening", "names", "binds", "first_frame")


@dataclass(frozen=True, eq=False)
class TrainedModel:
    """The frame model, with all that is needed to apply it to text and to describe it.

    Attributes:
        counts: Expected counts on the training set. Frames are described from these.
        names: The user's names, by id.
        parameters: The arguments of the `ProFinder` that was fitted.
        votes: Names that were voted for, by id. The user's own come before them.
        edits: The state after each list of edits. `ids` are from before them all, and `frames` from after.
        columns: What `fill` has learned.
        roles: What gives participants their roles. Models before format 4 have none.
        table: The codebook that `train` proposed, without the kind. Models of formats 1 and 2 have none.
    """

    featuriser: Featuriser
    model: FrameModel
    counts: Tables
    scripts: Scripts
    history: tuple[Step, ...]
    parameters: Mapping[str, Any]
    names: Mapping[str, str] = field(default_factory=dict)
    votes: Mapping[str, Vote] = field(default_factory=dict)
    rules: Rules = field(default_factory=Rules)
    edits: tuple[Edit, ...] = ()
    columns: Stored | None = None
    roles: RoleModel | None = None
    table: Codebook | None = None

    @cached_property
    def ids(self) -> Ids:
        return Ids.of(self.model.layout)

    @cached_property
    def frames(self) -> list[Frame]:
        if not self.edits:
            return describe(self)
        edit, names = self.edits[-1], self.chosen_names
        counts, spellings = self.background_counts(edit.verbs), self.featuriser.spellings

        def named(member: Any) -> Any:
            return replace(member, name=names.get(member.id, member.name))

        return [
            replace(named(frame), events=list(map(named, frame.events)), slots=list(map(named, frame.slots)))
            for frame in edited_frames(describe(self), edit, counts, spellings)
        ]

    @cached_property
    def content_frames(self) -> list[Frame]:
        return [frame for frame in self.frames if not frame.is_background]

    @property
    def sizes(self) -> dict[str, int]:
        layout = self.model.layout
        return {"frames": layout.n_frames, "events": layout.n_events, "slots": layout.n_slots}

    @cached_property
    def frame_of_kind(self) -> dict[str, str]:
        """The frame that each kind is, before any edit. It is empty if they were found apart."""
        kinds = self.featuriser.kinds
        if kinds is None or kinds.first_frame is None:
            return {}
        return {f"K{at + 1}": self.ids.frames[kinds.first_frame + at] for at in range(len(kinds))}

    @cached_property
    def kinds(self) -> list[Kind]:
        """The kinds, each under the name that its frame has now."""
        of_frames, found = {frame.id: frame.name for frame in self.content_frames}, []
        for kind in describe_kinds(self):
            name = of_frames.get(self._now(kind.id)) or self.names.get(kind.id, kind.name)
            frames = moved(kind.frames, self.edits[-1]) if self.edits else kind.frames
            found.append(replace(kind, name=name, frames=frames))
        return found

    def kinds_of(self, frame: str) -> set[str]:
        """The ids of the kinds that are this frame. Merged frames have several."""
        return {kind for kind in self.frame_of_kind if self._now(kind) == frame}

    def _now(self, member: str) -> str:
        """The id of the frame that a kind is now. Any other id is its own."""
        frame = self.frame_of_kind.get(member)
        return (frame and (self.edits[-1].now(frame) if self.edits else frame)) or member

    @cached_property
    def passage(self) -> list[str]:
        """The frames, in the order in which documents come to them."""
        order = (self.ids.frames[at] for at in self.scripts.frames.script(range(self.model.layout.n_frames)))
        return [frame for frame in order if frame in self.labels]

    @cached_property
    def labels(self) -> dict[str, str]:
        """What every frame, event, slot, kind (K1) and column of the table (C1) is called, by id."""
        members = {member.id: member.name for frame in self.frames for member in (frame, *frame.members)}
        return members | self._table_labels

    @cached_property
    def _table_labels(self) -> dict[str, str]:
        titles = {f"C{at}": self.names.get(f"C{at}", title) for at, title in enumerate(self.table or (), 1)}
        return {kind.id: kind.name for kind in self.kinds} | titles

    def find(self, given: str) -> list[str]:
        """The ids that a user may mean by an id or a name. Their own names come before the others."""
        wanted = " ".join(given.casefold().split())
        members = {member: name for member, name in self.labels.items() if member not in self._table_labels}
        for names in ({member: member for member in self.labels}, self.names, members, self._table_labels):
            if found := [member for member, name in names.items() if name.casefold() == wanted]:
                return found
        return []

    def background_counts(self, verbs: Iterable[str]) -> dict[str, float]:
        """How often the background has each of these verbs, and each of their caseframes."""
        wanted, found = set(verbs), dict[str, float]()
        for name, states in ((EVENT_HEAD, self.ids.events), (CASEFRAME, self.ids.slots)):
            counts = self.counts.emissions[name][:, [state.startswith(BACKGROUND) for state in states]].sum(1)
            symbols = zip(self.featuriser.vocabularies[name], counts.tolist(), strict=True)
            found |= {
                symbol: round(n, 1)
                for symbol, n in symbols
                if n >= 0.5 and symbol.partition(">")[0] in wanted
            }
        return found

    @cached_property
    def slot_given_caseframe(self) -> Float[Tensor, "caseframe slot"]:
        prior = (self.counts.slot.sum((0, 1)) + 1e-9).log()
        return torch.softmax(self.log_probabilities(CASEFRAME) + prior, dim=1)

    @property
    def settings(self) -> Settings:
        return Settings.from_dotted(self.parameters["settings"])

    @property
    def chosen_names(self) -> dict[str, str]:
        """Every name that stands in place of an automatic label."""
        return {member: vote.name for member, vote in self.votes.items()} | dict(self.names)

    def log_probabilities(self, name: str) -> Float[Tensor, "symbol state"]:
        """A multinomial emission's table, on the CPU and without its weight."""
        return self.model.tables.emissions[name].cpu().div(self._weights[name])

    @cached_property
    def _weights(self) -> dict[str, float]:
        return {e.name: e.weight for e in self.model.emissions if isinstance(e, Categorical)}

    def with_parts(self, **parts: Any) -> "TrainedModel":
        """The model with other `roles`, `table` or `columns`. Its frames needn't be described again."""
        changed = replace(self, **parts)
        if "frames" in vars(self):
            vars(changed)["frames"] = self.frames
        return changed

    def to(self, device: torch.device) -> "TrainedModel":
        return replace(self, model=self.model.to(device))

    def renamed(self, names: Mapping[str, str | None]) -> "TrainedModel":
        """The model with these names, by id. A name that is None or blank brings the automatic label back."""
        merged, ids = dict(self.names), self.ids
        known = self.labels if self.edits else {*ids.frames, *ids.events, *ids.slots, *self._table_labels}
        for given, name in names.items():
            key = str(given).strip().upper()
            if key not in known:
                frames = ", ".join(frame.id for frame in self.content_frames)
                raise ProFinderError(
                    f"The model has no frame, event or slot {given}. Its frames are"
                    f" {frames}, with events like F1.E1 and slots like F1.S1."
                )
            merged[self._now(key)] = " ".join(str(name or "").split())
        renamed = replace(self, names={key: name for key, name in merged.items() if name})
        for letter, taken in (("K", []), ("C", FIXED_TITLES)):
            labels = {self._now(key): name for key, name in renamed._table_labels.items() if key[0] == letter}
            titles = [*taken, *labels.values()]
            if twins := [title for title in titles if titles.count(title) > 1]:
                raise ProFinderError(f"The table would have {twins[0]!r} twice. Choose another name.")
        return renamed

    def save(self, folder: Path) -> None:
        featuriser, kinds, model = self.featuriser, self.featuriser.kinds, model_parts(self.model)
        roles = self.roles and self.roles.stored()
        header = {
            "names": dict(self.names),
            "votes": {member: asdict(vote) for member, vote in self.votes.items()},
            "parameters": dict(self.parameters),
            "clauses": asdict(featuriser.settings),
            "encoder": asdict(featuriser.encoder),
            "model": model.header,
            "history": self.history,
            "first_slots": featuriser.first_slots,
            "vocabularies": featuriser.vocabularies,
            "types": featuriser.types,
            "spellings": featuriser.spellings,
            "verb_classes": featuriser.verb_classes,
            "kinds": kinds and {key: getattr(kinds, key) for key in _KINDS_HEADER},
            "repeats": {name: sorted(keys) for name, keys in asdict(featuriser.repeats).items()},
            "rules": self.rules,
            "edits": self.edits,
            "table": {title: spec.model_dump() for title, spec in (self.table or {}).items()} or None,
            "columns": self.columns and self.columns.header,
            "roles": roles and roles.header,
        }
        groups = {
            "counts": self.counts.tensors(),
            "scripts": self.scripts.tensors(),
            "kinds": {"idf": kinds.idf, "centres": kinds.centres} if kinds else {},
            "columns": self.columns.tensors if self.columns else {},
            "roles": roles.tensors if roles else {},
            "lexicon": featuriser.lexicon,
            "projection": featuriser.projections,
        }
        tensors = {f"{group}.{name}": t for group, members in groups.items() for name, t in members.items()}
        write_folder(folder, Stored(header, model.tensors | tensors))

    @classmethod
    def load(cls, folder: Path) -> "TrainedModel":
        header, tensors = read_folder(folder)
        with damage_reported(folder):
            migrate(header, tensors)
            featuriser = Featuriser(
                ClauseSettings(**header["clauses"]),
                EncoderSettings(**header["encoder"]),
                header["types"],
                header["spellings"],
                header["vocabularies"],
                header["first_slots"],
                with_prefix(tensors, "lexicon."),
                with_prefix(tensors, "projection."),
                header.get("verb_classes", {}),
                header["kinds"] and Kinds(**header["kinds"] | with_prefix(tensors, "kinds.")),
                Repeats(**{name: frozenset(keys) for name, keys in header.get("repeats", {}).items()}),
            )
            return cls(
                featuriser,
                model_from_parts(header["model"], tensors),
                counts=Tables.from_tensors(with_prefix(tensors, "counts.")),
                scripts=Scripts.from_tensors(with_prefix(tensors, "scripts.")),
                history=tuple(Step(*step) for step in header["history"]),
                parameters=header["parameters"],
                votes={member: Vote(**vote) for member, vote in header.get("votes", {}).items()},
                rules=Rules.from_lists(header["rules"]) if "rules" in header else Rules(),
                edits=tuple(
                    Edit(done, to, {verb: ForegroundVerb(*parts) for verb, parts in verbs.items()}, *rest)
                    for done, to, verbs, *rest in header.get("edits", ())
                ),
                columns=Stored(s, with_prefix(tensors, "columns.")) if (s := header.get("columns")) else None,
                roles=RoleModel.of(Stored(r, with_prefix(tensors, "roles.")))
                if (r := header.get("roles"))
                else None,
                table=header["table"]
                and {title: ColumnSpec(**spec) for title, spec in header["table"].items()},
            ).renamed(dict(header["names"]))
