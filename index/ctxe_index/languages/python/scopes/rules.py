"""Where Python differs from the resolver's defaults."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from inspect import cleandoc
from typing import TYPE_CHECKING

from ctxe_index.base.notebooks import NOTEBOOK
from ctxe_index.languages.python import imports
from ctxe_index.languages.python.magics import without_magics
from ctxe_index.languages.python.scopes.descriptors import decorated, read_descriptors, through_class
from ctxe_index.languages.python.scopes.discriminants import having
from ctxe_index.languages.python.scopes.generics import annotated_self, class_variables, subscripted_type
from ctxe_index.languages.python.scopes.overloads import PythonOverloading
from ctxe_index.languages.python.scopes.protocols import (
    ENUMS,
    argument_by_members,
    base_name,
    inherits,
    is_protocol,
    part_of,
)
from ctxe_index.languages.python.scopes.renaming import NAMING
from ctxe_index.languages.python.scopes.vocabulary import (
    NONE,
    AnnotatedSelf,
    Constant,
    Decorated,
    FoundModule,
    Given,
    Having,
    PythonNotes,
    Subscript,
    Text,
)
from ctxe_index.model import terms
from ctxe_index.model.facts import Import
from ctxe_index.model.origins import Origin
from ctxe_index.model.record import NEVER, Binding, Flag, Record, Scope
from ctxe_index.model.terms import NOWHERE, Term, Use
from ctxe_index.resolve.rules import Rules, read_prelude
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
)
from ctxe_index.syntax import comments
from ctxe_index.syntax.parsing import one_line

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

_STRING = rb"""[rRuU]?(\"\"\"|'''|"|')((?:\\.|.)*?)\1"""
_DOCSTRING = re.compile(rb"(?>\s|#[^\n]*\n)*+" + _STRING, re.DOTALL)
_HEADER_PART = re.compile(rb"[(\[{}\]):]|#[^\n]*|" + _STRING, re.DOTALL)


class PythonRules(Rules):
    naming = NAMING
    prelude, prelude_extension = read_prelude(__file__, ".pyi")
    overloading = PythonOverloading
    members_in_scope = "body"
    declared_members_win = True
    named_arguments = True
    constructor = "__init__"
    call_member = "__call__"
    tuple_type = "tuple"

    def lower(self, source: bytes, extension: str) -> Record:
        from ctxe_index.languages.python.scopes.lowering import lower

        record, texts = lower(without_magics(source) if extension == NOTEBOOK else source)
        self.read_texts(record, texts)
        return record

    def read_texts(self, record: Record, texts: list[Text]) -> None:
        """To the language a string is no use of anything. A convention may add those that are."""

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
        members = _as_checked(members)
        if not static:
            return members
        return [] if all(member.binding.since == NEVER for member in members) else list(map(through_class, members))

    def missing_member(self, resolver: Resolver, receiver: Value, use: terms.Member, context: Context) -> list[Entity]:
        match receiver:
            case Namespace(key):
                folders = tuple(key.split("\0"))
            case Module(Context(file)) if file.path.rpartition("/")[2] in ("__init__.py", "__init__.pyi"):
                folders = imports.package_of(resolver.project.tree, file.path).folders
            case Static(instance):
                found_above = self._in_metaclass(resolver, instance, use, context)
                return found_above or resolver.members.find(instance, use, context)
            case Instance():
                return self._undeclared(resolver, receiver, use, context)
            case _:
                return []
        found = imports.find_submodule(resolver.project.tree, imports.Module(None, folders), use.name)
        return resolver.names.follow([resolver.stand_in(use.name, FoundModule(found), context)]) if found else []

    def _undeclared(self, resolver: Resolver, receiver: Instance, use: Use, context: Context) -> list[Entity]:
        """The constructor of a dataclass or the like, and what a `__getattr__` with a declared type gives."""
        value: Values = ()
        if use.name == "__init__" and (fields := _fields(receiver.scope, annotated=True)):
            constructor = Scope("function", NOWHERE, receiver.scope.index, 0, 0, parameters=fields)
            value = (Function(resolver.members.context_in(receiver, receiver), constructor),)
        elif not use.name.startswith("__"):
            getters = resolver.members.get(receiver, "__getattr__", context)
            declared = [g for g in getters if isinstance(g, Function) and not isinstance(g.scope.returns, terms.TypeOf)]
            value = resolver.calls.results(tuple(declared), context)
        return [resolver.stand_in(use.name, Given(value), context)] if value else []

    def _in_metaclass(self, resolver: Resolver, instance: Value, use: Use, context: Context) -> list[Entity]:
        for ancestor in resolver.members.lineage(instance, context) if isinstance(instance, Instance) else ():
            if isinstance(ancestor, Instance):
                term = PythonNotes.of(ancestor.context.file.record).metaclasses.get(ancestor.scope.index)
                for metaclass in resolver.types(term, ancestor.context):
                    return resolver.members.find(metaclass, use, context)
        return []

    def choose(self, resolver: Resolver, use: Use, context: Context, found: list[Entity]) -> list[Entity]:
        return _as_checked(found)

    def labelled(self, resolver: Resolver, label: terms.Label, context: Context) -> list[Entity]:
        """A decorator passes arguments on, and a library's constructor takes the fields of the class at hand."""
        declared = resolver.meanings(label.callee, context) if isinstance(label.callee, Use) else []
        functions = [function for entity in declared if (function := entity.function)]
        found = [Entity(p, f.context) for f in functions for p in f.scope.parameters if p.name == label.name]
        for callee in resolver.values(label.callee, context):
            if isinstance(callee, Static):
                constructors = resolver.calls.functions(callee, context)
                if not any(one.scope.end and one.context.file.origin is Origin.PROJECT for one in constructors):
                    found += [
                        e for e in resolver.members.find(callee.instance, label, context) if e.binding.kind == "field"
                    ]
        return found

    def evaluate(self, resolver: Resolver, term: Term, context: Context, as_type: bool) -> Values:
        match term:
            case Subscript() if as_type:
                return subscripted_type(resolver, term.subject, resolver.lazy_types(term.indices, context), context)
            case Subscript():
                return merged(_subscripted(resolver, v, term, context) for v in resolver.values(term.subject, context))
            case Constant():
                return () if term == NONE else (External("str" if term.text else "int"),)
            case Given():
                return term.values
            case FoundModule():
                return _module_value(resolver, term.module)
            case Having():
                return having(resolver, term, context)
            case Decorated():
                return decorated(resolver, context.file.scopes[term.scope], context)
            case AnnotatedSelf():
                return annotated_self(resolver, term, context)
        return super().evaluate(resolver, term, context, as_type)

    def unpacked(self, resolver: Resolver, whole: Instance, position: int) -> Values:
        for one in resolver.members.lineage(whole, whole.context):
            if isinstance(one, Instance) and any(base_name(base) == "NamedTuple" for base in one.scope.bases):
                fields = _fields(one.scope, annotated=False)[position:][:1]
                return merged(resolver.members.get(whole, field.name, whole.context) for field in fields)
        return ()

    def field(self, resolver: Resolver, field: Entity, held: Values) -> Values:
        if field.binding.since == NEVER:
            return held
        return resolver.guarded(("descriptor", field.binding), read_descriptors, resolver, held, field.context)

    def part(self, resolver: Resolver, whole: Value, operation: str) -> Values:
        return part_of(resolver, whole, operation)

    def structural_argument(self, resolver: Resolver, value: Value, wanted: Instance, position: int) -> Values:
        return argument_by_members(resolver, value, wanted, position)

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
        return scope.type_parameters or class_variables(resolver, context, scope)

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

    def is_structural(self, value: Instance) -> bool:
        return is_protocol(value)

    def is_hidden_from(self, member: Entity, header: str, path: str) -> bool:
        return member.binding.name.startswith("__") and not member.binding.name.endswith("__")

    def needs_import(self, resolver: Resolver, declared: Entity) -> bool:
        return True

    def may_use(self, text: str, name: str, *, member: bool) -> bool:
        """Outside its own file a member stands after a dot, or names an argument."""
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


def _subscripted(resolver: Resolver, value: Value, term: Subscript, context: Context) -> Values:
    if isinstance(value, Static) and not inherits(resolver, value.instance, ENUMS):
        return (resolver.evaluation.applied(value, resolver.lazy_types(term.indices, context)),)
    if isinstance(term.key, str) and inherits(resolver, value, ("TypedDict",)):
        return resolver.members.get(value, term.key, context)
    return resolver.evaluation.part(value, "item", term.key if isinstance(term.key, int) else None, context)


def _as_checked(found: list[Entity]) -> list[Entity]:
    """What `if TYPE_CHECKING` declares stands for what its other branch does."""
    return (found[1:] and [entity for entity in found if Flag.FALLBACK not in entity.binding.flags]) or found


def _fields(scope: Scope, *, annotated: bool) -> tuple[Binding, ...]:
    """Those of the class's body, in order."""
    declared = (bindings[0] for bindings in scope.names.values())
    return tuple(one for one in declared if one.kind == "field" and one.since != NEVER and (one.type or not annotated))


def _colon(source: bytes, binding: Binding) -> int:
    """Where the header of a function or class ends."""
    depth = 0
    for mark in _HEADER_PART.finditer(source, binding.at, binding.end):
        if mark[0] == b":" and not depth:
            return mark.start()
        depth += (mark[0] in b"([{") - (mark[0] in b")]}")
    return binding.end
