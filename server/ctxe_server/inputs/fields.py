"""Checks JSON from outside against an attrs class, once, at the edge."""

import json
import math
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints

import attrs
import cattrs
from cattrs.errors import CattrsError
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

from ctxe_index.base.errors import InputError

T = TypeVar("T")

MAX_INTEGER = 2**53
STRINGS = tuple[str, ...]
EXPECTED = {str: "a string", int: "an integer", float: "a number", bool: "true or false", STRINGS: "a list of strings"}
# Tools call these by different names, and callers mix them up.
SYNONYMS = (("file", "path", "filePath", "log", "within"), ("name", "symbol", "symbols", "query", "pattern", "find"))


class Spec(NamedTuple):
    """What a field's metadata holds."""

    help: str
    positional: bool = False
    everyday: bool = False
    minimum: float | None = None
    maximum: float | None = None
    convert: Callable[[object], Any] | None = None
    """Checks a value in place of its type's check. It raises `InputError` for a bad one."""


class Field(NamedTuple):
    name: str
    wire_name: str
    type: Any
    """Without its `| None`."""
    default: Any
    spec: Spec

    @property
    def required(self) -> bool:
        return self.default is attrs.NOTHING

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.type) if get_origin(self.type) is Literal else ()

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def expected(self) -> str:
        if self.choices:
            return "one of " + ", ".join(self.choices)
        limits = (("at least", self.spec.minimum), ("at most", self.spec.maximum))
        bounds = " and ".join(f"{word} {bound}" for word, bound in limits if bound is not None)
        return EXPECTED[self.type] + (f" of {bounds}" if bounds else "")


def _read_fields(cls: type) -> tuple[Field, ...]:
    hints = get_type_hints(cls)
    return tuple(
        Field(field.name, _camel(field.name), _without_none(hints[field.name]), field.default, field.metadata[Spec])
        for field in attrs.fields(cls)
    )


fields_of: Callable[[type], tuple[Field, ...]] = cache(_read_fields)


def structure(cls: type[T], given: object) -> T:
    """Build `cls` from a JSON object. A null stands for an absent value."""
    if not isinstance(given, Mapping | NoneType):
        raise InputError(f"the arguments must be one object, not {_quoted(given)}")
    for key in given or ():
        field_named(cls, key, "argument")
    try:
        return _CONVERTER.structure({key: value for key, value in (given or {}).items() if value is not None}, cls)
    except KeyError as error:
        field = field_named(cls, error.args[0], "argument")
        raise InputError(f"{field.wire_name} is required: {field.spec.help}") from None


def unstructure(instance: object) -> dict[str, Any]:
    """Every field by its wire name, defaults filled in."""
    values: dict[str, Any] = _CONVERTER.unstructure(instance)
    return values


def field_named(cls: type, wire_name: str, noun: str) -> Field:
    for field in fields_of(cls):
        if field.wire_name == wire_name:
            return field
    known = [field.wire_name for field in fields_of(cls)]
    meant = [name for group in SYNONYMS if wire_name in group for name in known if name in group]
    cure = f"; did you mean {meant[0]}?" if meant else suggestion(wire_name, known) or f"; use {', '.join(known)}"
    raise InputError(f"unknown {noun} {_quoted(wire_name)}{cure}")


def check(field: Field, value: object, _: object = None) -> Any:
    if field.spec.convert:
        return field.spec.convert(value)
    try:
        checked = _CHECKS[field.type](value) if field.type in _CHECKS else _CONVERTER.structure(value, field.type)
        low, high = field.spec.minimum, field.spec.maximum
        if (low is not None and checked < low) or (high is not None and checked > high):
            raise ValueError(value)
    except (ValueError, TypeError, OverflowError, CattrsError):
        raise InputError(f"{field.wire_name} must be {field.expected}, not {_quoted(value)}") from None
    return checked


def suggestion(word: str, known: Iterable[str]) -> str:
    """A clause that names the nearest known words, or ""."""
    from difflib import get_close_matches

    nearest = get_close_matches(word[:200], list(known), n=3)
    return f"; did you mean {', '.join(nearest)}?" if nearest else ""


_CONVERTER = cattrs.Converter(detailed_validation=False)


@_CONVERTER.register_structure_hook_factory(attrs.has)
def _from_wire(cls: type, converter: cattrs.Converter) -> Any:
    """cattrs would take "false" for true and 5 for a name, so each field has a stricter hook."""
    fields: dict[str, Any] = {
        field.name: override(rename=field.wire_name, struct_hook=partial(check, field)) for field in fields_of(cls)
    }
    return make_dict_structure_fn(cls, converter, **fields)


@_CONVERTER.register_unstructure_hook_factory(attrs.has)
def _to_wire(cls: type, converter: cattrs.Converter) -> Any:
    fields: dict[str, Any] = {field.name: override(rename=field.wire_name) for field in fields_of(cls)}
    return make_dict_unstructure_fn(cls, converter, **fields)


def _string(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(value)
    value.encode()  # A lone surrogate raises a ValueError here, instead of deep inside a query.
    return value


def _number(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float | str) or not math.isfinite(float(value)):
        raise TypeError(value)
    return float(value)


def _integer(value: object) -> int:
    number = _number(value)
    if not number.is_integer() or abs(number) > MAX_INTEGER:
        raise ValueError(value)
    return int(number)


def _boolean(value: object) -> bool:
    if isinstance(value, str) and value.lower() in ("true", "false"):
        return value.lower() == "true"
    if not isinstance(value, bool):
        raise TypeError(value)
    return value


def _strings(value: object) -> tuple[str, ...]:
    return tuple(_string(item) for item in (value if isinstance(value, list | tuple) else [value]))


_CHECKS: dict[object, Callable[[object], Any]] = {
    str: _string,
    int: _integer,
    float: _number,
    bool: _boolean,
    STRINGS: _strings,
}


def _camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.title() for word in rest)


def _without_none(hint: Any) -> Any:
    if get_origin(hint) in (Union, UnionType):
        [hint] = [member for member in get_args(hint) if member is not NoneType]
    return hint


def _quoted(value: object) -> str:
    text = json.dumps(value, default=str)
    return text if len(text) <= 60 else text[:57] + "..."
