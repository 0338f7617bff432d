"""Groups of settings that check themselves."""

import math
import os
from collections.abc import Iterator, Mapping
from dataclasses import MISSING, dataclass, field, fields
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, ClassVar, Literal, NamedTuple, Self, Union, get_args, get_origin

from profinder.errors import ProFinderError, check_keys

Tree = dict[str, Any]


class Rules(NamedTuple):
    """
    Attributes:
        low, high: A number's bounds, which it may reach.
        above, below: Bounds that it may not reach.
        names: What of the user's the value names. Such a value is text, even if it looks like a number.
            `either` is a folder where there is one, and otherwise the name of something published.
        format_1: For a setting that models and checkpoints of format 1 lack, the value that they behave as.
    """

    description: str
    low: float = -math.inf
    high: float = math.inf
    above: float = -math.inf
    below: float = math.inf
    names: Literal["path", "part", "either"] | None = None
    format_1: Any = ...

    def allows(self, kind: Any, value: object) -> bool:
        if get_origin(kind) is Literal:
            return isinstance(value, str) and value in get_args(kind)
        if kind in (int, float):
            if isinstance(value, bool) or not isinstance(value, Integral if kind is int else Real):
                return False
            number: Any = value
            return bool(self.low <= number <= self.high and self.above < number < self.below)
        return isinstance(value, get_origin(kind) or kind) and (kind is not str or bool(str(value).strip()))

    def spelled(self, kind: Any) -> str:
        if get_origin(kind) is Literal:
            return " or ".join(get_args(kind))
        if kind in (int, float):
            limits = {"at least": self.low, "above": self.above, "at most": self.high, "below": self.below}
            bounds = " and ".join(f"{word} {n}" for word, n in limits.items() if math.isfinite(n))
            return f"a {'whole ' * (kind is int)}number ({bounds})"
        return {NoneType: "null", bool: "true or false", str: "a name"}.get(kind, "lines of `name: value`")


def setting(default: Any, description: str, **rules: Any) -> Any:
    """A field of a `Section`. Its annotation is its type, and the keywords are those of `Rules`."""
    return field(default=default, metadata={"rules": Rules(description, **rules)})


class Setting(NamedTuple):
    key: str
    default: Any
    rules: Rules


@dataclass(frozen=True)
class Section:
    """Its fields are settings, or further sections. `prefix` is what their keys start with."""

    prefix: ClassVar[str] = ""

    def __post_init__(self) -> None:
        for own in fields(self):
            if (rules := own.metadata.get("rules")) is None:
                continue
            value = getattr(self, own.name)
            if rules.names and isinstance(value, os.PathLike | Real):
                object.__setattr__(self, own.name, value := str(value))
            kinds = get_args(own.type) if get_origin(own.type) in (Union, UnionType) else (own.type,)
            if not any(rules.allows(kind, value) for kind in kinds):
                wanted = " or ".join(map(rules.spelled, kinds))
                raise ProFinderError(f"{self.prefix}{own.name} must be {wanted}; got {value!r:.80}.")

    @classmethod
    def settings(cls) -> Iterator[Setting]:
        """Its own and its sections'."""
        for own in fields(cls):
            if own.default_factory is MISSING:
                yield Setting(cls.prefix + own.name, own.default, own.metadata["rules"])
            else:
                yield from cls.sections()[own.name].settings()

    @classmethod
    def added(cls) -> dict[str, Any]:
        """What format 1 means by leaving out the later settings, by dotted key."""
        return {own.key: own.rules.format_1 for own in cls.settings() if own.rules.format_1 is not ...}

    @classmethod
    def sections(cls) -> dict[str, Any]:
        return {own.name: own.default_factory for own in fields(cls) if own.default_factory is not MISSING}

    @classmethod
    def from_tree(cls, tree: Mapping[str, Any]) -> Self:
        """From nested dictionaries. What they lack keeps its default."""
        check_keys(tree, [own.name for own in fields(cls)], cls.prefix)
        values = dict(tree)
        for name, kind in cls.sections().items():
            if not isinstance(values.setdefault(name, {}), Mapping):
                raise ProFinderError(f"{name} is a group of settings. Set one with {name}.KEY=VALUE.")
            values[name] = kind.from_tree(values[name])
        return cls(**values)

    @classmethod
    def from_dotted(cls, values: Mapping[str, Any]) -> Self:
        """From keys such as `model.stickiness`."""
        check_keys(values, [own.key for own in cls.settings()])
        tree: Tree = {}
        for key, value in values.items():
            group, _, name = key.rpartition(".")
            (tree.setdefault(group, {}) if group else tree)[name] = value
        return cls.from_tree(tree)
