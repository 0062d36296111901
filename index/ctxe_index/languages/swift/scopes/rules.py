"""Where Swift differs from the resolver's defaults."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import astuple

from ctxe_index.languages.swift.scopes.choosing import Choice
from ctxe_index.languages.swift.scopes.lookup import Lookup
from ctxe_index.languages.swift.scopes.overloads import SwiftOverloading
from ctxe_index.languages.swift.scopes.renaming import NAMING
from ctxe_index.languages.swift.scopes.vocabulary import Literal, OptionalOf, Payload, Result, Spread, SwiftNotes
from ctxe_index.model import terms
from ctxe_index.model.record import Flag, Record, Scope
from ctxe_index.model.terms import TYPE, Call, Term, Use
from ctxe_index.resolve.overloads import kind_of, standard_name
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.rules import Rules, extension_key, read_prelude
from ctxe_index.resolve.values import (
    Context,
    Entity,
    External,
    Function,
    Instance,
    Namespace,
    Static,
    TypeVariable,
    Value,
    Values,
    instance_of,
    merged,
    type_argument,
)


class SwiftRules(Rules):
    prelude, prelude_extension = read_prelude(__file__, ".swift")
    naming = NAMING
    members_in_scope = "always"
    overloads = True
    overloading = SwiftOverloading
    ties_are_possible = True
    open_types = True
    named_arguments = True
    constructor = "init"
    call_member = "callAsFunction"

    def lower(self, source: bytes, extension: str) -> Record:
        from ctxe_index.languages.swift.scopes.lowering import lower

        return lower(source)

    # Names

    def unbound(self, resolver: Resolver, use: Use, context: Context) -> list[Entity]:
        for scope in context.file.record.scopes_around(use.scope) if use.space & TYPE else ():
            for extended in _extended(resolver, scope, context):
                if use.name in extended.scope.type_parameters:
                    return [Entity(extended.scope.names[use.name][0], extended.context)]
        lookup = Lookup(resolver, context.file)
        if groups := lookup.top_level(use):
            return groups[0]
        is_module = use.space & TYPE and lookup.module_named(use.name)
        return [resolver.stand_in(use.name, terms.Namespace(use.name), context)] if is_module else []

    def missing_member(self, resolver: Resolver, receiver: Value, use: terms.Member, context: Context) -> list[Entity]:
        if isinstance(receiver, Namespace):
            lookup = Lookup(resolver, context.file)
            module = lookup.module_named(receiver.key)
            return lookup.in_module(module, use) if module else []
        instance = instance_of(receiver)
        others = type_argument(instance, 0) if standard_name(instance) == "Optional" else ()
        if isinstance(instance, TypeVariable) or (isinstance(use.receiver, terms.This)):
            name = instance.parameter.binding.name if isinstance(instance, TypeVariable) else "Self"
            others += _constrained(resolver, name, use, context)
        wrapped = map(Static, others) if isinstance(receiver, Static) else others
        return [entity for value in wrapped for entity in resolver.members.find(value, use, context)]

    def choose(self, resolver: Resolver, use: Use, context: Context, found: list[Entity]) -> list[Entity]:
        if not found and isinstance(use, terms.Name):
            others = _constrained(resolver, "Self", use, context)
            found = [entity for value in others for entity in resolver.members.find(value, use, context)]
        return Choice(resolver, use, context).among(found)

    def namesakes(self, resolver: Resolver, declared: Entity) -> list[Entity]:
        """Declarations in one scope that no call can tell apart stand in branches of `#if`."""
        others = declared.scope.names.get(declared.binding.name, []) if declared.binding.at >= 0 else []
        if declared.binding.kind in ("variable", "parameter") and declared.scope.kind != "module":
            return [declared]
        entities = [Entity(other, declared.context) for other in others if Flag.HIDDEN not in other.flags]
        return [declared, *(other for other in entities if _signature(other) == _signature(declared))]

    def other_names(self, declared: Entity) -> Iterable[str]:
        is_added = declared.binding.kind == "constructor" and declared.scope.extends
        return [terms.last_name(declared.scope.extends)] if is_added else []

    def extends_external(self, resolver: Resolver, member: Entity) -> bool:
        extended = resolver.types(member.scope.extends, member.file.context)
        return any(
            isinstance(value, External) or standard_name(value) or kind_of(value) == "interface" for value in extended
        )

    # Values

    def type_parameters(self, resolver: Resolver, context: Context, scope: Scope) -> Sequence[str]:
        return next((extended.scope for extended in _extended(resolver, scope, context)), scope).type_parameters

    def evaluate(self, resolver: Resolver, term: Term, context: Context, as_type: bool) -> Values:
        match term:
            case OptionalOf():
                wrapped = resolver.types(term.wrapped, context)
                if not wrapped or isinstance(wrapped[0], Function):
                    return wrapped
                return resolver.evaluation.standard("Optional", (lambda: wrapped,), context)
            case Literal():
                return resolver.values(term.value, context)
            case Payload():
                cases = [case for case in resolver.values(term.case, context) if isinstance(case, Function)]
                return merged(
                    resolver.types(p.type, c.context) for c in cases for p in c.scope.parameters[term.position :][:1]
                )
            case Spread():
                wanted = resolver.calls.expected_functions(context.file.scopes[term.scope], context)
                tuples = (
                    resolver.types(f.scope.parameters[0].type, f.context)
                    for f in wanted
                    if len(f.scope.parameters) == 1
                )
                return merged(
                    resolver.evaluation.part(whole, "item", term.position, context) for whole in merged(tuples)
                )
            case Result():
                return _result(resolver, term.call, context)
        return ()

    def part(self, resolver: Resolver, whole: Value, operation: str) -> Values:
        if operation in ("unwrap", "listed"):
            plain = type_argument(whole, 0) if standard_name(whole) == "Optional" else (whole,)
            # The items of an option set's literal are of the set's own type.
            items = merged(self.part(resolver, value, "element") for value in plain) if operation == "listed" else ()
            return items or plain
        if operation == "element" and isinstance(whole, Instance):
            return resolver.members.get(whole, "_element", whole.context)
        return ()

    def unpacked(self, resolver: Resolver, whole: Instance, position: int) -> Values:
        return merged(resolver.types(item.type, whole.context) for item in whole.scope.parameters[position:][:1])


def _result(resolver: Resolver, call: Call, context: Context) -> Values:
    callees = resolver.values(call.callee, context)
    if isinstance(call.callee, terms.Member) and call.callee.name == "init":
        receivers = resolver.values(call.callee.receiver, context)
        plain = merged(
            context.file.rules.part(resolver, r.instance, "unwrap") for r in receivers if isinstance(r, Static)
        )
        return plain or resolver.values(call, context)
    # A capitalised external name may be a function. It is a type if the project extends it or labels its arguments.
    is_unsure = any(
        isinstance(c, External) and not resolver.project.tree.providers(extension_key(c.name)) for c in callees
    )
    if isinstance(call.callee, terms.Member) and call.callee.name == "subscript" and len(callees) > 1:
        results = {
            terms.last_name(f.scope.returns)
            for f in resolver.calls.targets(call, context)
            if not f.context.file.is_prelude
        }
        is_unsure = len(results) > 1
    return () if is_unsure and not all(map(str.isidentifier, call.labels)) else resolver.values(call, context)


def _extended(resolver: Resolver, scope: Scope, context: Context) -> Iterator[Instance]:
    return (value for value in resolver.types(scope.extends, context.file.context) if isinstance(value, Instance))


def _constrained(resolver: Resolver, name: str, use: Use, context: Context) -> Values:
    """What the `where` clauses around a use say that a name is."""
    constraints = SwiftNotes.of(context.file.record).constraints
    around = context.file.record.scopes_around(use.scope) if constraints else ()
    return merged(
        resolver.types(bound, context) for s in around for bound in constraints.get(s.index, {}).get(name, ())
    )


def _signature(entity: Entity) -> object:
    binding, function = entity.binding, entity.function and entity.function.scope
    taken = [(p.name, _spelling(p.type)) for p in function.parameters] if function else None
    return binding.kind, binding.flags, taken, function and _spelling(function.returns)


def _spelling(written: object) -> object:
    """A type's term without the offsets of its names."""
    match written:
        case terms.Member():
            return written.name, _spelling(written.receiver)
        case Use():
            return written.name
        case Term():
            return type(written), _spelling(astuple(written))
    return tuple(map(_spelling, written)) if isinstance(written, tuple) else written
