"""Declaring and checking settings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import Field, dataclass, field, fields
from os import PathLike, fspath
from types import UnionType
from typing import Any, Self, get_args, get_origin

from ..errors import MweError


def setting(
    default: Any,
    help: str,
    *,
    flags: Sequence[str] = (),
    minimum: float | None = None,
    also_takes: Any = None,
) -> Any:
    """Declare a setting. On the command line it is `--its-name`, unless `flags` says otherwise.

    `also_takes` is a type that Python callers may pass instead, such as a path.
    """
    metadata = {"help": help, "flags": flags, "minimum": minimum, "also_takes": also_takes}
    return field(default=default, metadata=metadata)


def flags_for(declared: Field[Any]) -> Sequence[str]:
    """Return a setting's spellings on the command line."""
    return declared.metadata["flags"] or ["--" + declared.name.replace("_", "-")]


def accepted_type(declared: Any) -> Any:
    """Return the type that Python callers may pass for a setting."""
    own = str | Iterable[str] if get_origin(declared.type) is tuple else declared.type
    other = declared.metadata["also_takes"]
    return own if other is None else other | own


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A group of settings, checked against their declared types and minimums."""

    @classmethod
    def pick(cls, options: Mapping[str, Any]) -> Self:
        """Build this group from those of the options that belong to it."""
        return cls(**{f.name: options[f.name] for f in fields(cls) if f.name in options})

    def __post_init__(self) -> None:
        for declared in fields(self):
            value = _conform(declared.name, getattr(self, declared.name), declared.type)
            minimum = declared.metadata["minimum"]
            if minimum is not None and isinstance(value, int | float) and not value >= minimum:
                raise MweError(f"{declared.name} must be at least {minimum}, not {value}.")
            object.__setattr__(self, declared.name, value)


def _conform(name: str, value: Any, declared: Any) -> Any:
    """Accept the usual spellings of a value (a path, a list, a NumPy number), or refuse it."""
    if get_origin(declared) is tuple:
        values = [value] if isinstance(value, str) or not hasattr(value, "__iter__") else value
        return tuple(_conform(name, item, get_args(declared)[0]) for item in values)
    allowed = get_args(declared) if isinstance(declared, UnionType) else (declared,)
    if isinstance(value, PathLike):
        value = fspath(value)
    elif hasattr(value, "item"):
        value = value.item()
    if float in allowed and type(value) is int:
        value = float(value)
    if not isinstance(value, tuple(get_origin(kind) or kind for kind in allowed)):
        wanted = {int: "a whole number", float: "a number", str: "text", bool: "true or false"}
        raise MweError(f"{name} must be {wanted.get(allowed[0], 'a table')}, not {value!r}.")
    return value
