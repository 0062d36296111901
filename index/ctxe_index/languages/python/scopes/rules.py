"""Where Python differs from the resolver's defaults."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from inspect import cleandoc
from typing import TYPE_CHECKING

from ctxe_index.base.notebooks import NOTEBOOK
from ctxe_index.languages.python import imports
from ctxe_index.languages.python.magics import without_magics
from ctxe_index.languages.python.scopes.discriminants import having
from ctxe_index.languages.python.scopes.prelude import PRELUDE
from ctxe_index.languages.python.scopes.recovery import parse_with_recovery
from ctxe_index.languages.python.scopes.renaming import NAMING
from ctxe_index.languages.python.scopes.statements import Statements
from ctxe_index.languages.python.scopes.vocabulary import FoundModule, Having, PythonNotes, Subscript
from ctxe_index.model import terms
from ctxe_index.model.facts import Import
from ctxe_index.model.record import NEVER, Binding, Record, Scope
from ctxe_index.model.terms import NOWHERE, Term, Use
from ctxe_index.resolve.rules import Rules
from ctxe_index.resolve.values import (
    Context,
    Entity,
    External,
    File,
    Function,
    Instance,
    Lazy,
    Module,
    Namespace,
    Static,
    Super,
    Tuple,
    Value,
    Values,
    merged,
    type_argument,
)
from ctxe_index.syntax import comments
from ctxe_index.syntax.parsing import one_line

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

_STRING = rb"""[rRuU]?(\"\"\"|'''|"|')((?:\\.|.)*?)\1"""
_DOCSTRING = re.compile(rb"(?>\s|#[^\n]*\n)*+" + _STRING, re.DOTALL)
_HEADER_PART = re.compile(rb"[(\[{}\]):]|#[^\n]*|" + _STRING, re.DOTALL)
_ENUMS = ("Enum", "Flag")
_PROTOCOLS = {"element": ("__iter__", "__aiter__", "__getitem__"), "item": ("__getitem__",)}


class PythonRules(Rules):
    naming = NAMING
    prelude = PRELUDE
    members_in_scope = "body"
    declared_members_win = True
    named_arguments = True
    constructor = "__init__"
    call_member = "__call__"
    tuple_type = "tuple"

    def lower(self, source: bytes, extension: str) -> Record:
        source = without_magics(source) if extension == NOTEBOOK else source
        root, fragments = parse_with_recovery(source)
        return Statements(source, fragments).build(root)

    def module(self, resolver: Resolver, file: File, statement: Import) -> Values:
        tree, specifier = resolver.project.tree, statement.specifier
        found = imports.find_module(tree, file.path, specifier)
        if not (found and found.file) and (installed := imports.find_installed(tree, file.path, specifier)):
            # A namespace package may have portions in both.
            found = (
                installed if installed.file or not found else imports.Module(None, found.folders + installed.folders)
            )
        return _module_value(resolver, found) if found else super().module(resolver, file, statement)

    def namespace_files(self, resolver: Resolver, key: str, name: str) -> Iterable[str]:
        return ()

    def passes_wildcard(self, source: Module, name: str) -> bool:
        listed = PythonNotes.of(source.context.file.record).exported
        return not name.startswith("_") if listed is None else name in listed

    def reachable(self, members: list[Entity], *, static: bool) -> list[Entity]:
        """What only methods assign is the last resort of a class: `missing_member` tries its metaclass first."""
        return [] if static and all(member.binding.since == NEVER for member in members) else members

    def missing_member(self, resolver: Resolver, receiver: Value, use: terms.Member, context: Context) -> list[Entity]:
        match receiver:
            case Namespace(key):
                folders = tuple(key.split("\0"))
            case Module(Context(file)) if file.path.rpartition("/")[2] in ("__init__.py", "__init__.pyi"):
                folders = imports.package_of(resolver.project.tree, file.path).folders
            case Static(instance):
                found_above = self._in_metaclass(resolver, instance, use, context)
                return found_above or resolver.members.find(instance, use, context)
            case _:
                return []
        found = imports.find_submodule(resolver.project.tree, imports.Module(None, folders), use.name)
        return resolver.names.follow([resolver.stand_in(use.name, FoundModule(found), context)]) if found else []

    def _in_metaclass(self, resolver: Resolver, instance: Value, use: Use, context: Context) -> list[Entity]:
        for ancestor in resolver.members.lineage(instance, context) if isinstance(instance, Instance) else ():
            if isinstance(ancestor, Instance):
                term = PythonNotes.of(ancestor.context.file.record).metaclasses.get(ancestor.scope.index)
                for metaclass in resolver.types(term, ancestor.context):
                    return resolver.members.find(metaclass, use, context)
        return []

    def evaluate(self, resolver: Resolver, term: Term, context: Context, as_type: bool) -> Values:
        if isinstance(term, FoundModule):
            return _module_value(resolver, term.module)
        if isinstance(term, Having):
            return having(resolver, term, context)
        if not isinstance(term, Subscript):
            return super().evaluate(resolver, term, context, as_type)
        subject, indices, position = term.subject, term.indices, term.key
        if as_type:
            return resolver.evaluation.named_types(subject, resolver.lazy_types(indices, context), context)

        def subscripted(value: Value) -> Values:
            if isinstance(value, Static) and not _inherits(resolver, value.instance, _ENUMS):
                return (resolver.evaluation.applied(value, resolver.lazy_types(indices, context)),)
            if isinstance(position, str) and _inherits(resolver, value, ("TypedDict",)):
                return resolver.members.get(value, position, context)
            return resolver.evaluation.part(value, "item", position if isinstance(position, int) else None, context)

        return merged(map(subscripted, resolver.values(subject, context)))

    def unpacked(self, resolver: Resolver, whole: Instance, position: int) -> Values:
        if not any(terms.last_name(base) == "NamedTuple" for base in whole.scope.bases):
            return ()
        fields = [name for name, (binding, *_) in whole.scope.names.items() if binding.kind == "field"]
        return merged(resolver.members.get(whole, name, whole.context) for name in fields[position:][:1])

    def field(self, resolver: Resolver, field: Entity, held: Values) -> Values:
        """A descriptor in the class's body gives what its `__get__` returns."""
        if field.binding.since == NEVER:
            return held

        def read(value: Value) -> Values:
            getters = resolver.members.get(value, "__get__", field.context) if isinstance(value, Instance) else ()
            # Overloads tell reading from an instance apart from reading from the class, which comes first by custom.
            return resolver.calls.results(getters[:2][-1:], field.context) or (value,)

        return resolver.guarded(("descriptor", field.binding), lambda: merged(map(read, held))) or held

    def part(self, resolver: Resolver, whole: Value, operation: str) -> Values:
        if isinstance(whole, Static):
            return (whole.instance,) if _inherits(resolver, whole.instance, _ENUMS) else ()
        if not isinstance(whole, Instance):
            return type_argument(whole, 0) if operation == "unwrap" else ()
        members, context = resolver.members, whole.context
        if operation == "unwrap":
            [awaitable] = resolver.evaluation.standard("Awaitable", (), context)
            ancestor = members.as_ancestor(whole, awaitable, context) if isinstance(awaitable, Instance) else None
            return type_argument(ancestor, 0) if ancestor else (whole,)
        for method in _PROTOCOLS[operation]:
            if found := members.get(whole, method, context):
                results = resolver.calls.results(found, context)
                if method == "__getitem__":
                    return results
                step = "__next__" if method == "__iter__" else "__anext__"
                items = resolver.calls.results(merged(members.get(r, step, context) for r in results), context)
                return items if step == "__next__" else merged(self.part(resolver, i, "unwrap") for i in items)
        return ()

    def assigned(self, resolver: Resolver, declared: Values, value: Lazy) -> Values:
        """The assigned value narrows the declared type, unless it would lose type arguments."""
        if any(isinstance(option, Instance | External | Tuple) and option.arguments for option in declared):
            return declared
        return tuple(option for option in value() if isinstance(option, Instance | Static)) or declared

    def guarded(self, resolver: Resolver, guard: Function, subject: Values, context: Context, holds: bool) -> Values:
        """That a `TypeGuard` is false shows nothing, unlike a `TypeIs`."""
        if not holds and guard.scope.index in PythonNotes.of(guard.context.file.record).one_way_guards:
            return subject
        return super().guarded(resolver, guard, subject, context, holds)

    def type_parameters(self, resolver: Resolver, context: Context, scope: Scope) -> Sequence[str]:
        """Without brackets of its own, a class has the type variables that its bases mention."""
        if scope.type_parameters:
            return scope.type_parameters
        listing = [
            base for base in scope.bases if isinstance(base, Subscript) and terms.last_name(base.subject) == "Generic"
        ]
        found = [
            entity.binding for name in _names_in(listing or scope.bases) for entity in resolver.meanings(name, context)
        ]
        return list(dict.fromkeys(binding.name for binding in found if binding.kind == "type parameter"))

    def parameter(self, resolver: Resolver, parameter: Entity) -> Values:
        """A method with no annotations has those of the method that it overrides."""
        binding, context = parameter
        method = parameter.scope.owner
        holder = context.file.scopes[method.scope] if method and method.kind in ("method", "constructor") else None
        if method and holder and holder.bases:
            for inherited in resolver.members.get(Super(Instance(context, holder)), method.name, context):
                for other in inherited.scope.parameters if isinstance(inherited, Function) else ():
                    if other.name == binding.name and other.type and isinstance(inherited, Function):
                        return resolver.types(other.type, inherited.context)
        return super().parameter(resolver, parameter)

    def is_hidden_from(self, member: Entity, header: str, path: str) -> bool:
        return member.binding.name.startswith("__") and not member.binding.name.endswith("__")

    def needs_import(self, declared: Entity) -> bool:
        return True

    def may_use(self, text: str, name: str, *, member: bool) -> bool:
        """External its own file a member stands after a dot, or names an argument."""
        word = re.escape(name)
        pattern = rf"{word}\b(?<!\w{word})(?<!def {word})"
        if member:
            pattern += rf"(?:(?<=\.{word})|(?<=\. {word})|(?=\s*=))"
        return re.search(pattern, text) is not None

    def signature(self, source: bytes, binding: Binding) -> str:
        if binding.inner == NOWHERE or binding.kind == "type":
            return comments.header(source, binding.start, binding.end)
        return one_line(source, source.rfind(b"\n", 0, binding.at) + 1, _colon(source, binding))

    def doc(self, source: bytes, binding: Binding) -> str:
        start = (
            0 if binding.kind == "module" else binding.end if binding.inner == NOWHERE else _colon(source, binding) + 1
        )
        if docstring := _DOCSTRING.match(source, start):
            return cleandoc(docstring[2].decode(errors="replace"))
        return "" if binding.kind == "module" else comments.comment_above(source, binding.start)


def _module_value(resolver: Resolver, found: imports.Module) -> Values:
    if not found.file:
        return (Namespace("\0".join(found.folders)),)
    module = resolver.module(found.file)
    return (module,) if module else ()


def _inherits(resolver: Resolver, value: Value, suffixes: tuple[str, ...]) -> bool:
    return isinstance(value, Instance) and any(
        isinstance(ancestor, External) and ancestor.name.endswith(suffixes)
        for ancestor in resolver.members.lineage(value, value.context)
    )


def _names_in(types: Iterable[Term | None]) -> list[Term]:
    """The names that stand as type arguments, at any depth."""
    names: list[Term] = []
    for term in types:
        match term:
            case Subscript(indices=inner) | terms.Union(inner) | terms.Tuple(inner):
                pass
            case _:
                inner = (term.instance,) if isinstance(term, terms.Static) else ()
        for argument in inner:
            names += [argument] if isinstance(argument, Use) else _names_in([argument])
    return names


def _colon(source: bytes, binding: Binding) -> int:
    """Where the header of a function or class ends."""
    depth = 0
    for mark in _HEADER_PART.finditer(source, binding.at, binding.end):
        if mark[0] == b":" and not depth:
            return mark.start()
        depth += (mark[0] in b"([{") - (mark[0] in b")]}")
    return binding.end
