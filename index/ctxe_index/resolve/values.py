"""What terms evaluate to. These live for one request."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from ctxe_index.model.origins import Origin, origin_of
from ctxe_index.model.record import Binding, Record, Scope
from ctxe_index.model.terms import NOWHERE, Call, Term

if TYPE_CHECKING:
    from ctxe_index.resolve.rules import Rules


class File:
    def __init__(self, path: str, record: Record, rules: Rules) -> None:
        self.path, self.record, self.rules = path, record, rules
        self.origin = origin_of(path)
        self.is_prelude = self.origin is Origin.PRELUDE
        self.scopes = record.scopes
        self.context = Context(self)


@dataclass(slots=True, eq=False, repr=False)
class Context:
    """Where a term is evaluated: its file, and what is known there of the receiver, the generics and the call."""

    file: File
    outer: Context | None = None
    arguments: Mapping[str, Lazy] = field(default_factory=dict)
    owner: Scope | None = None
    """The scope that has `this` as its receiver, that `call` calls, or whose type parameters have the `arguments`."""
    this: Value | None = None
    call: tuple[Call, Context] | None = None
    memo: dict[Hashable, Any] = field(default_factory=dict)

    def chain(self) -> list[Context]:
        return [self, *self.outer.chain()] if self.outer else [self]


class Entity(NamedTuple):
    """A declaration, as seen from a use."""

    binding: Binding
    context: Context

    @property
    def file(self) -> File:
        return self.context.file

    @property
    def scope(self) -> Scope:
        return self.context.file.scopes[self.binding.scope]

    @property
    def function(self) -> Function | None:
        """The function that it declares."""
        inner = self.context.file.scopes[self.binding.inner] if self.binding.inner != NOWHERE else None
        return Function(self.context, inner) if inner and inner.kind == "function" else None

    @property
    def identity(self) -> tuple[str, int]:
        return self.context.file.path, self.binding.at

    @property
    def has_source(self) -> bool:
        """Whether the project or a library declares it. An import that is still there after resolving leads nowhere."""
        return self.binding.kind != "import" and not self.context.file.is_prelude

    @property
    def in_project(self) -> bool:
        return self.binding.kind != "import" and self.context.file.origin is Origin.PROJECT


class Known:
    """A `Lazy` that is worked out already, and equals another of the same values."""

    __slots__ = ("_hash", "_values")

    def __init__(self, values: Values) -> None:
        self._values, self._hash = values, hash(values)

    def __call__(self) -> Values:
        return self._values

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Known) and self._hash == other._hash and self._values == other._values


class Written:
    """A `Lazy` that a term spells, and that equals another of the same term in the same context."""

    __slots__ = ("_read", "context", "term")

    def __init__(self, read: Callable[[Term | None, Context], Values], term: Term | None, context: Context) -> None:
        self._read, self.term, self.context = read, term, context

    def __call__(self) -> Values:
        return self._read(self.term, self.context)

    def __hash__(self) -> int:
        return id(self.term) ^ id(self.context)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Written) and self.term is other.term and self.context is other.context


@dataclass(frozen=True, slots=True)
class Instance:
    context: Context
    scope: Scope
    arguments: tuple[Lazy, ...] = ()

    @property
    def name(self) -> str:
        return self.scope.owner.name if self.scope.owner else ""


@dataclass(frozen=True, slots=True)
class External:
    """Something that neither the project nor the prelude declares."""

    name: str
    arguments: tuple[Lazy, ...] = ()
    is_instance: bool = True
    """False for a module or a class, whose members are external too."""


@dataclass(frozen=True, slots=True)
class Tuple:
    arguments: tuple[Lazy, ...]


@dataclass(frozen=True, slots=True)
class Static:
    """A class, as opposed to its instance."""

    instance: Value


@dataclass(frozen=True, slots=True)
class Super:
    receiver: Value
    after: Scope | None = None
    """The type in which `super` stands, which the receiver may only inherit from."""


@dataclass(frozen=True, slots=True)
class Function:
    context: Context
    scope: Scope


@dataclass(frozen=True, slots=True)
class Module:
    """A file, or a namespace that one scope holds."""

    context: Context
    scope: Scope


@dataclass(frozen=True, slots=True)
class Namespace:
    """A namespace that several files make up."""

    key: str


@dataclass(frozen=True, slots=True)
class TypeVariable:
    """A type parameter with no known argument."""

    parameter: Entity


Value = Instance | External | Tuple | Static | Super | Function | Module | Namespace | TypeVariable
Values = tuple[Value, ...]
"""The alternatives. None at all means that nothing is known."""
Lazy = Callable[[], Values]
"""Values that are worked out on need, since most type arguments are never looked at."""


def merged(groups: Iterable[Iterable[Value]]) -> Values:
    values = [value for group in groups for value in group]
    return tuple(values if len(values) < 2 else dict.fromkeys(values))


def type_argument(value: Value, position: int) -> Values:
    """A negative position counts from the end."""
    arguments = value.arguments if isinstance(value, Instance | External | Tuple) else ()
    return arguments[position]() if -len(arguments) <= position < len(arguments) else ()


def instance_of(value: Value) -> Value:
    """For a class, its instance; else the value itself."""
    return value.instance if isinstance(value, Static) else value


def preferring(found: list[Entity], *tests: Callable[[Entity], object]) -> list[Entity]:
    """Those that pass the first test that any passes; else all."""
    return next(filter(None, (list(filter(test, found)) for test in tests)), found) if len(found) > 1 else found
