"""The base of every group of settings. Pydantic checks a group as it is made."""

import os
from collections.abc import Mapping
from dataclasses import MISSING, Field, field, fields
from functools import wraps
from numbers import Real
from typing import Annotated, Any, ClassVar, Self, TypeVar, dataclass_transform, get_args

from pydantic import BeforeValidator, ConfigDict, ValidationError, field_validator
from pydantic.dataclasses import dataclass

from profinder.errors import ProFinderError, check_keys

Tree = dict[str, Any]
T = TypeVar("T")


def _as_text(value: Any) -> Any:
    if isinstance(value, str) and not value.strip():
        raise ValueError("Input should be a name")
    return str(value) if isinstance(value, os.PathLike | Real) else value


Name = Annotated[str, BeforeValidator(_as_text)]
"""A name that the user chose, such as a column's. It is text even if it looks like a number."""
PathName = Annotated[Name, "path"]
NameOrFolder = Annotated[Name, "name or folder"]
"""A folder where there is one, and otherwise the name of a published model."""

_CONFIG = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False, revalidate_instances="always")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def section(cls: type[T]) -> type[T]:
    """Make a frozen pydantic dataclass that reports a bad value as a `ProFinderError`."""
    checked: Any = dataclass(cls, frozen=True, config=_CONFIG)
    validate, names = checked.__init__, [f.name for f in fields(checked)]

    @wraps(validate)
    def init(self: "Section", *arguments: Any, **values: Any) -> None:
        try:
            validate(self, **dict(zip(names, arguments, strict=False)), **values)
        except ValidationError as error:
            raise ProFinderError(self._explain(error)) from None

    checked.__init__ = init
    return checked  # type: ignore[no-any-return]


@section
class Section:
    """Its fields are settings, or groups of settings. `prefix` is what their keys start with."""

    prefix: ClassVar[str] = ""

    @field_validator("*", mode="before", check_fields=False)
    @classmethod
    def _from_numpy(cls, value: Any) -> Any:
        """Searches over parameters hand out NumPy's scalars, which strict checking would refuse."""
        return value.item() if isinstance(value, Real) and hasattr(value, "item") else value

    @classmethod
    def groups(cls) -> dict[str, Any]:
        """The class of each group of settings in it, by name."""
        return {f.name: f.default_factory for f in fields(cls) if f.default_factory is not MISSING}

    @classmethod
    def declarations(cls) -> dict[str, Field[Any]]:
        """The field of each setting, its groups' included, by dotted key."""
        found, groups = dict[str, Field[Any]](), cls.groups()
        for outer in fields(cls):
            if outer.name in groups:
                found |= {f"{outer.name}.{inner.name}": inner for inner in fields(groups[outer.name])}
            else:
                found[outer.name] = outer
        return found

    @classmethod
    def keys_of_type(cls, *types: Any) -> list[str]:
        declared = cls.declarations().items()
        return [key for key, f in declared if any(kind in types for kind in (f.type, *get_args(f.type)))]

    @classmethod
    def from_tree(cls, tree: Mapping[str, Any]) -> Self:
        """Build it from nested dictionaries. What they lack keeps its default."""
        check_keys(tree, [f.name for f in fields(cls)], cls.prefix)
        values = dict(tree)
        for name, group in cls.groups().items():
            if not isinstance(given := tree.get(name, {}), Mapping):
                raise ProFinderError(f"{name} is a group of settings. Set one with {name}.KEY=VALUE.")
            check_keys(given, [f.name for f in fields(group)], f"{name}.")
            values[name] = group(**given)
        return cls(**values)

    @classmethod
    def from_dotted(cls, values: Mapping[str, Any]) -> Self:
        """Build it from keys such as `model.stickiness`."""
        check_keys(values, list(cls.declarations()))
        tree: Tree = {}
        for key, value in values.items():
            group, _, name = key.rpartition(".")
            (tree.setdefault(group, {}) if group else tree)[name] = value
        return cls.from_tree(tree)

    @classmethod
    def _explain(cls, error: ValidationError) -> str:
        """One line about the first bad setting. Pydantic gives an error for each type that it may have."""
        first, *_ = errors = error.errors()
        if isinstance(cause := first.get("ctx", {}).get("error"), ProFinderError):
            return str(cause)
        path = first["loc"][: 2 if first["loc"][0] in cls.groups() else 1]
        messages = (each["msg"] for each in errors if each["loc"][: len(path)] == path)
        wanted = " or ".join(message.split("Input should be ")[-1] for message in messages)
        return f"{cls.prefix}{'.'.join(map(str, path))} must be {wanted}; got {first['input']!r:.80}."
