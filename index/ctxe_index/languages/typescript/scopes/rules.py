"""Where TypeScript and JavaScript differ from the resolver's defaults."""

from __future__ import annotations

import re
from collections.abc import Iterable
from importlib.resources import files
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript.probing import TYPESCRIPT
from ctxe_index.languages.typescript.scopes import (
    derived,
    generics,
    inference,
    literals,
    merging,
    narrowing,
    tuples,
    type_operators,
    vocabulary,
)
from ctxe_index.languages.typescript.scopes.assignability import Signatures
from ctxe_index.languages.typescript.scopes.literals import solid
from ctxe_index.languages.typescript.scopes.recovery import trees_of
from ctxe_index.languages.typescript.scopes.renaming import NAMING
from ctxe_index.languages.typescript.scopes.vocabulary import CALL_SIGNATURE, INDEX_SIGNATURE, ScriptNotes
from ctxe_index.model import terms
from ctxe_index.model.facts import Import
from ctxe_index.model.origins import Origin, is_library
from ctxe_index.model.record import Binding, Flag, Record, Scope
from ctxe_index.model.terms import NOWHERE, TYPE, Term, Use
from ctxe_index.resolve.members import sources_of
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
    Static,
    TypeVariable,
    Value,
    Values,
    merged,
    type_argument,
)

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

_ONLY_AS_WRITTEN = (vocabulary.WHOLE_EXPORT, INDEX_SIGNATURE, CALL_SIGNATURE, "constructor", *vocabulary.ITERATORS)
_CAPITAL = re.compile("[A-Z]")
_DECLARATION_FILES = (".d.ts", ".d.mts", ".d.cts")


class TypeScriptRules(Rules):
    naming = NAMING
    family = "script"
    prelude = files(__package__).joinpath("prelude.d.ts").read_text("utf-8")
    prelude_extension = ".ts"
    overloading = Signatures
    open_types = True
    constructor = "constructor"
    call_member = CALL_SIGNATURE
    tuple_type = "Array"
    valueless = literals.VALUELESS
    nameless_exports = (vocabulary.DEFAULT, vocabulary.WHOLE_EXPORT)

    def lower(self, source: bytes, extension: str) -> Record:
        from ctxe_index.languages.typescript.scopes.lowering.program import Lowering  # Only workers need it.

        return Lowering(source, is_javascript="js" in extension).lower(trees_of(source, extension))

    # Names

    def module(self, resolver: Resolver, file: File, statement: Import) -> Values:
        """An ambient module stands for an asset, a package's JavaScript, or a file that is no module itself."""
        targets = [link.target for link in resolver.project.link(file.path, statement) if link.target]
        code = [path for path in targets if resolver.project.rules_for(path)]
        is_typed = any(path.endswith(TYPESCRIPT) or not is_library(path) for path in code)
        found = super().module(resolver, file, statement) if is_typed else ()
        if any(not isinstance(one, Module) or not merging.is_script(one.context.file) for one in found):
            return found
        blocks = resolver.cached(file.context, merging.ambient_modules, file, statement.specifier)
        return blocks or found or super().module(resolver, file, statement)

    def in_namespace(self, resolver: Resolver, key: str, use: Use, asker: File) -> list[Entity] | None:
        return merging.globals_named(resolver, use, asker)

    def unbound(self, resolver: Resolver, use: Use, context: Context) -> list[Entity]:
        return merging.around(resolver, use, context.file)

    def other_parts(self, resolver: Resolver, value: Instance | External) -> list[Instance] | None:
        return merging.other_parts(resolver, value) if isinstance(value, Instance) else []

    def namesakes(self, resolver: Resolver, declared: Entity) -> list[Entity]:
        principal = merging.principal(resolver, [declared])
        parts = merging.declarations(resolver, principal) if principal else []
        return [*super().namesakes(resolver, declared), *(part for part in parts if part.binding.space & TYPE)]

    def choose(self, resolver: Resolver, use: Use, context: Context, found: list[Entity]) -> list[Entity]:
        if not found and isinstance(use, terms.Member) and use.at != NOWHERE and context.file.origin is Origin.PROJECT:
            return merging.from_plugins(resolver, use, context)
        return found

    def destinations(self, resolver: Resolver, meant: Entity, asker: File) -> list[Entity]:
        """A member that only an index signature allows is defined by that signature."""
        is_unwritten = meant.binding.kind == "import" and meant.binding.scope != NOWHERE
        signatures = meant.scope.names.get(INDEX_SIGNATURE, []) if is_unwritten else []
        return [Entity(one, meant.context) for one in signatures if one.at == meant.binding.at] or [meant]

    def passes_wildcard(self, source: Module, name: str) -> bool:
        return name not in self.nameless_exports

    def is_structural(self, value: Instance) -> bool:
        """An interface or a type literal. An object literal extends the type that is expected of it."""
        scope = value.scope
        return scope.owner.kind == "interface" if scope.owner else not scope.extends

    def needs_import(self, resolver: Resolver, declared: Entity) -> bool:
        """A member can be reached through a type that only a comment imports."""
        is_member = declared.binding.scope != NOWHERE and declared.scope.kind == "type"
        return not is_member and not any(root for root, _ in ScriptNotes.of(declared.file.record).containers.values())

    def other_names(self, declared: Entity) -> Iterable[str]:
        """A Vue template may spell a component's property `max-size`."""
        binding, owner = declared.binding, declared.scope.owner
        is_prop = binding.kind == "field" and (
            declared.file.path.endswith(".vue") or "Prop" in (owner.name if owner else "")
        )
        spelled = _CAPITAL.sub(r"-\g<0>", binding.name).lower()
        return [spelled] if is_prop and spelled != binding.name else []

    # Members

    def reachable(self, members: list[Entity], *, static: bool) -> list[Entity]:
        owner = members[0].scope.owner
        # A literal has no sides, and may have been mixed into a class.
        has_sides = not static or (owner and owner.inner != NOWHERE)
        fitting = [member for member in members if (Flag.STATIC in member.binding.flags) == static]
        return fitting if has_sides else fitting or members

    def derived_members(
        self, resolver: Resolver, value: Instance, this: Value, use: Use, context: Context, *, static: bool
    ) -> list[Entity]:
        if static:  # A class may extend what constructs an intersection, as mixins do.
            return [one for side in sources_of(value) for one in resolver.members.find(Static(side), use, context)]
        return derived.members(resolver, value, this, use)

    def missing_member(self, resolver: Resolver, receiver: Value, use: terms.Member, context: Context) -> list[Entity]:
        if use.name in _ONLY_AS_WRITTEN:
            return []
        if isinstance(receiver, Module):
            return self._missing_export(resolver, receiver, use, context)
        holder = receiver.instance if isinstance(receiver, Static) else receiver
        if not isinstance(holder, Instance | Function):
            return []
        if found := self._exported_beside(resolver, receiver, holder.context, use):
            return found
        if (
            isinstance(receiver, Instance)
            and receiver.name == "Window"
            and holder.context.file.origin is Origin.PRELUDE
        ):
            return merging.globals_named(resolver, use, context.file)
        signatures = resolver.members.find(receiver, terms.implied(INDEX_SIGNATURE), context)
        return [_through_signature(use.name, signature) for signature in signatures]

    def _missing_export(self, resolver: Resolver, module: Module, use: terms.Member, context: Context) -> list[Entity]:
        file = module.context.file
        whole = resolver.members.resolve(module, terms.implied(vocabulary.WHOLE_EXPORT), context)
        if use.name == vocabulary.DEFAULT:
            return whole or [resolver.names.declaration_of(module)]
        values = (value for value in resolver.evaluation.values_of(whole) if value != module)
        found = [entity for value in values for entity in resolver.members.find(value, use, context)]
        if not whole and file.path.endswith(_DECLARATION_FILES) and module.scope.index == file.record.module.inner:
            # A declaration file also exports what it does not say so of.
            found = [
                one for one in resolver.names.in_module(Module(file.context, file.scopes[0]), use) if one.has_source
            ]
        return resolver.names.follow(found or merging.in_other_blocks(resolver, module, use))

    def _exported_beside(self, resolver: Resolver, receiver: Value, home: Context, use: Use) -> list[Entity]:
        """After `module.exports = f`, `exports.g = 1` adds to `f`."""
        module = Module(home.file.context, home.file.scopes[home.file.record.module.inner])
        if use.name in module.scope.names and receiver in resolver.members.get(module, vocabulary.WHOLE_EXPORT, home):
            return resolver.names.follow(resolver.names.in_module(module, use))
        return []

    # Types and values

    def named_type(
        self, resolver: Resolver, found: list[Entity], arguments: tuple[Lazy, ...], context: Context
    ) -> Values | None:
        return generics.named_type(resolver, found, arguments, context)

    def instantiated(self, resolver: Resolver, generic: Value, arguments: tuple[Lazy, ...]) -> Values:
        return generics.instantiated(resolver, generic, arguments)

    def infer(self, resolver: Resolver, name: str, inside: Context) -> Values | None:
        return resolver.cached(inside, inference.from_call, name, inside)

    def evaluate(self, resolver: Resolver, term: Term, context: Context, as_type: bool) -> Values:
        return type_operators.evaluate(resolver, term, context, as_type)

    def part(self, resolver: Resolver, whole: Value, operation: str) -> Values:
        members = resolver.members
        if isinstance(whole, TypeVariable) and operation != "unwrap":
            return merged(
                self.part(resolver, one, operation) for one in members.concrete(whole, whole.parameter.context)
            )
        if not isinstance(whole, Instance):
            return (whole,) if operation == "unwrap" else ()
        home = whole.context
        if operation == "unwrap":
            return resolver.guarded(("awaited", whole), self._awaited, resolver, whole)
        if tuples.is_array(whole):
            return type_argument(whole, 0)
        if operation == "item":
            return members.get(whole, INDEX_SIGNATURE, home)
        iterators = resolver.calls.results(merged(members.get(whole, one, home) for one in vocabulary.ITERATORS), home)
        return merged(type_argument(iterator, 0) for iterator in iterators)

    def _awaited(self, resolver: Resolver, whole: Instance) -> Values:
        """Anything with a `then` gives what that passes to its callback."""
        calls, home = resolver.calls, whole.context
        thens = [one for held in resolver.members.get(whole, "then", home) for one in calls.functions(held, home)]
        if not thens:
            return (whole,)
        callbacks = (one for taken in calls.type_at(thens[0], 0) for one in calls.functions(taken, home))
        passed = merged(calls.type_at(callback, 0) for callback in callbacks)
        return merged(self.part(resolver, value, "unwrap") for value in passed)

    def unpacked(self, resolver: Resolver, whole: Instance, position: int) -> Values:
        items = tuples.as_tuple(resolver, whole) if whole.scope.derived else None
        return type_argument(items, position) if items else ()

    def widened(self, name: str) -> str:
        return literals.widened(name)

    def assigned(self, resolver: Resolver, declared: Values, value: Lazy) -> Values:
        """An assignment picks among the alternatives of a union."""
        declared = solid(declared)
        return declared or value() if len(declared) < 2 else narrowing.assigned(resolver, declared, value())

    def guarded(self, resolver: Resolver, guard: Function, subject: Values, context: Context, holds: bool) -> Values:
        return narrowing.guarded(resolver, subject, solid(resolver.calls.tested(guard)), context, holds=holds)

    def expected(self, resolver: Resolver, literal: Scope, context: Context) -> Values:
        return type_operators.expected(resolver, literal, context)


def _through_signature(name: str, signature: Entity) -> Entity:
    """As an import that leads nowhere, it has a type, yet is no declaration whose uses could be listed."""
    at, scope, held = signature.binding.at, signature.binding.scope, terms.typed(signature.binding.type)
    return Entity(Binding(name, "import", at, scope, at, at, flags=Flag.HIDDEN, value=held), signature.context)
