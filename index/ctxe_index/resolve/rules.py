"""How a language plugs in: `ctxe_index.languages.<module>.scopes` has `RULES`, an instance of a `Rules` subclass."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from ctxe_index.model import terms
from ctxe_index.model.facts import Import
from ctxe_index.model.naming import Naming, Shorthand
from ctxe_index.model.record import Binding, Record, Scope
from ctxe_index.model.terms import Term, Use
from ctxe_index.resolve.overloads import Overloading
from ctxe_index.resolve.values import (
    Context,
    Entity,
    External,
    File,
    Function,
    Instance,
    Lazy,
    Module,
    Value,
    Values,
    type_argument,
)
from ctxe_index.syntax import comments

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

_PRIVATE = re.compile(r"\b(?:file)?private\b(?!\s*\(|\s+protected)[^\n]*\Z")


def extension_key(type_name: str) -> str:
    """What a file puts in `Facts.provides` if it adds to a type of this name, or holds a part of one."""
    return f"extends:{type_name}"


def read_prelude(beside: str, extension: str) -> tuple[str, str]:
    """`Rules.prelude` and its extension, from the file `prelude<extension>` beside a module."""
    return Path(beside).with_name(f"prelude{extension}").read_text("utf-8"), extension


class Rules:
    """Only `lower` has no default. Rules keep no state."""

    family = ""
    """Languages that use each other's declarations, such as those of the JVM, share a name here."""
    only_uses = False
    """Whether its files use another language's declarations, and have none that navigation knows."""
    prelude = ""
    """Source that declares the standard types as far as inference needs them. It is never an answer."""
    prelude_extension = ""
    members_in_scope: Literal["always", "never", "body"] = "never"
    """Where a member needs no receiver: anywhere in its type, nowhere, or only directly in the type's body."""
    overloads = False
    """Whether functions of one name are different declarations, told apart by their arguments."""
    overloading = Overloading
    """The rules by which arguments pair with parameters, and choose among overloads."""
    ties_are_possible = False
    """Whether a use that `choose` leaves several meanings is only a possible use of each."""
    open_types = False
    """Whether a type gets members from scopes with `extends`, or from parts with its `key`."""
    declared_members_win = False
    """Whether a member that is only assigned yields to one that a base declares."""
    named_arguments = False
    """Whether a call can name a parameter, which makes it a use of the parameter."""
    constructor = ""
    """The name of constructors, where it is not the type's."""
    call_member = ""
    """The member that runs when an instance is called."""
    tuple_type = ""
    """The prelude's type that gives a tuple its members."""
    valueless: Collection[str] = ()
    """External types that say nothing about a value, such as `any`. A term that is read as a value leaves them out."""
    nameless_exports: Collection[str] = ()
    """Names under which a module exports what importers name as they like."""
    naming = Naming()

    def lower(self, source: bytes, extension: str) -> Record:
        """Runs in a worker, on UTF-8 with LF line ends. Broken source yields what parsed."""
        raise NotImplementedError

    # Names

    def module(self, resolver: Resolver, file: File, statement: Import) -> Values:
        """What `terms.Module` evaluates to."""
        found: list[Value] = []
        for link in resolver.project.link(file.path, statement):
            if link.status == "external":
                found.append(External(statement.specifier, is_instance=False))
            elif link.target and (module := resolver.module(link.target)):
                found.append(module)
        return tuple(found)

    def namespace_files(self, resolver: Resolver, key: str, name: str) -> Iterable[str]:
        """The files that may declare a name in a namespace."""
        providers = resolver.project.tree.providers(key)
        return sorted(resolver.declaring(name).intersection(providers)) if providers else ()

    def in_namespace(self, resolver: Resolver, key: str, use: Use, asker: File) -> list[Entity] | None:
        """What a namespace holds for one file, where files see different parts of it. None is all of it."""
        return None

    def extension_files(self, resolver: Resolver, type_name: str, home: File) -> Iterable[str]:
        """The files that may add to a type, besides its own: `home`, which for an external type is the asking file."""
        return resolver.project.tree.providers(extension_key(type_name))

    def other_parts(self, resolver: Resolver, value: Instance | External) -> list[Instance] | None:
        """The further declarations of an open type. None looks for them in `extension_files`."""
        return None

    def passes_wildcard(self, source: Module, name: str) -> bool:
        """Whether a wildcard import of a module brings in this name."""
        return True

    def lookup(self, resolver: Resolver, use: Use, context: Context) -> list[Entity] | None:
        """What a name means, where the order of search is not that of the scopes. None goes by the scopes."""
        return None

    def spelled(self, resolver: Resolver, meaning: Term | None, context: Context) -> list[Entity] | None:
        """What the meaning of a `terms.Spelled` refers to, where it is a term of the language's own."""
        return None

    def is_built_in(self, name: str) -> bool:
        """Whether a name that means nothing is external, and not a member of a receiver that is unknown."""
        return True

    def unbound(self, resolver: Resolver, use: Use, context: Context) -> list[Entity]:
        """The declarations of a name that no scope binds. The prelude is tried after this."""
        return []

    def reachable(self, members: list[Entity], *, static: bool) -> list[Entity]:
        """Of one type's members of a name, those that the type itself has (`static`), or else an instance."""
        return members

    def derived_members(
        self, resolver: Resolver, value: Instance, this: Value, use: Use, context: Context, *, static: bool
    ) -> list[Entity]:
        """The members that a type with `Scope.derived` has from others."""
        return []

    def missing_member(self, resolver: Resolver, receiver: Value, use: terms.Member, context: Context) -> list[Entity]:
        """The fallback for a member that the receiver lacks: a submodule, an extension function, a wrapped value's."""
        return []

    def choose(self, resolver: Resolver, use: Use, context: Context, found: list[Entity]) -> list[Entity]:
        """Filter or replace the declarations that lookup found for a use: by overload or visibility, say."""
        return found

    def labelled(self, resolver: Resolver, label: terms.Label, context: Context) -> list[Entity]:
        """What a named argument is for that no parameter of the function called takes."""
        return []

    def namesakes(self, resolver: Resolver, declared: Entity) -> list[Entity]:
        """All declarations of the same thing, this one included: a prototype and its definition, say."""
        return resolver.names.redeclarations(declared)

    def destinations(self, resolver: Resolver, meant: Entity, asker: File) -> list[Entity]:
        """Where go-to-definition leads for a declaration that a use means: from a prototype to its body, say."""
        return [meant]

    # Values

    def evaluate(self, resolver: Resolver, term: Term, context: Context, as_type: bool) -> Values:
        """Evaluate a term of a class of the language's own."""
        raise NotImplementedError(type(term).__name__)

    def named_type(
        self, resolver: Resolver, found: list[Entity], arguments: tuple[Lazy, ...], context: Context
    ) -> Values | None:
        """The type that a name spells, given its declarations. None takes each of them as an alternative."""
        return None

    def instantiated(self, resolver: Resolver, generic: Value, arguments: tuple[Lazy, ...]) -> Values:
        """A generic function or class, with the type arguments that an expression gives it."""
        return (resolver.evaluation.applied(generic, arguments),)

    def infer(self, resolver: Resolver, name: str, inside: Context) -> Values | None:
        """As `Calls.infer`, for a language with rules of its own."""
        return None

    def part(self, resolver: Resolver, whole: Value, operation: str) -> Values:
        """See `terms.part`. By default a subscript gets the last type argument, and the rest get the first."""
        return type_argument(whole, -1 if operation == "item" else 0)

    def unpacked(self, resolver: Resolver, whole: Instance, position: int) -> Values:
        """What destructuring gets from a type that is no tuple, yet has its fields in an order."""
        return ()

    def field(self, resolver: Resolver, field: Entity, held: Values) -> Values:
        """What reading a field gives, when it holds these values."""
        return held

    def widened(self, name: str) -> str:
        """The type of an external value that stands for a literal."""
        return name

    def assigned(self, resolver: Resolver, declared: Values, value: Lazy) -> Values:
        """What a variable with a declared type is after an assignment."""
        return declared

    def guarded(self, resolver: Resolver, guard: Function, subject: Values, context: Context, holds: bool) -> Values:
        """What a value is, given that a type guard was true of it, or false."""
        return resolver.evaluation.narrowed(subject, resolver.calls.tested(guard), context, holds=holds)

    def expected(self, resolver: Resolver, literal: Scope, context: Context) -> Values:
        """The types that the context of a literal or a lambda expects."""
        return resolver.values(literal.expected, context)

    def type_parameters(self, resolver: Resolver, context: Context, scope: Scope) -> Sequence[str]:
        return scope.type_parameters

    def structural_argument(self, resolver: Resolver, value: Value, wanted: Instance, position: int) -> Values:
        """A type argument of `wanted`, for a value that has that type by its members and not by inheriting it."""
        return ()

    def parameter(self, resolver: Resolver, parameter: Entity) -> Values:
        """The value of a parameter that has no declared type, and gets none from its context."""
        return resolver.values(parameter.binding.value, parameter.context)

    # Searching

    def implicit_subtypes(self, resolver: Resolver, value: Instance) -> Iterable[Instance]:
        """The types that are subtypes of this one without saying so."""
        return ()

    def is_structural(self, value: Instance) -> bool:
        """Whether any type that has its members passes for it. For those that `implicit_subtypes` does not cover."""
        return False

    def may_mean(self, use: Use, found: Sequence[Entity], declared: Entity) -> bool:
        """Whether a use that resolves to `found`, which may be nothing, is still a possible use of a declaration."""
        return False

    def is_hidden_from(self, member: Entity, header: str, path: str) -> bool:
        """Whether another file cannot use a member. `header` is what stands before its name."""
        return member.binding.name.startswith("#") or bool(_PRIVATE.search(header))

    def other_names(self, declared: Entity) -> Iterable[str]:
        """Other names that refer to a declaration, such as a getter's for a property."""
        return ()

    def extends_external(self, resolver: Resolver, member: Entity) -> bool:
        """Whether a value of an external type may have this member, since the project adds it to such a type."""
        return False

    def needs_import(self, resolver: Resolver, declared: Entity) -> bool:
        """Whether only files that import its file, directly or not, can use a declaration."""
        return False

    def may_use_unimported(self, path: str, text: str, declared: Entity, name: str) -> bool:
        """For a declaration that `needs_import`: whether a convention may let this file use it all the same."""
        return False

    def may_use(self, text: str, name: str, *, member: bool) -> bool:
        """A quick test that spares parsing a file. It may say yes too often, but never no."""
        return name in text

    # Text

    def shorthand_at(self, record: Record, offset: int) -> Shorthand | None:
        """For a name in markup that is a shorthand, of another form than `naming` has."""
        return None

    def signature(self, source: bytes, binding: Binding) -> str:
        """Asked only for declarations that are no symbols, such as local ones."""
        return comments.header(source, binding.start, binding.end)

    def doc(self, source: bytes, binding: Binding) -> str:
        return comments.comment_above(source, binding.start)


def related(one: Rules, other: Rules | None) -> bool:
    return one is other or bool(other and one.family and one.family == other.family)
