"""Where C and C++ differ from the resolver's defaults."""

from collections.abc import Sequence

from ctxe_index.languages.c.scopes import linkage, visibility
from ctxe_index.languages.c.scopes.linkage import CLASSES, FUNCTIONS, is_incomplete
from ctxe_index.languages.c.scopes.overloads import CppOverloading
from ctxe_index.languages.c.scopes.renaming import NAMING
from ctxe_index.languages.c.scopes.vocabulary import (
    ARROW,
    DEREFERENCE,
    GLOBAL,
    POINTER,
    TAG,
    CNotes,
    Expansion,
    FieldsOf,
    MacroArgument,
    key_in,
)
from ctxe_index.languages.c.signatures import declaration_start
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag, Record
from ctxe_index.model.terms import NOWHERE, Call, Term, Use
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.rules import Rules, read_prelude
from ctxe_index.resolve.values import (
    Context,
    Entity,
    External,
    File,
    Function,
    Instance,
    Namespace,
    Value,
    Values,
    merged,
    preferring,
    type_argument,
)
from ctxe_index.syntax import comments

_OPERATORS = {ARROW: "->", DEREFERENCE: "*", "item": "[]"}
_STD = key_in(GLOBAL, "std")


class CRules(Rules):
    prelude, prelude_extension = read_prelude(__file__, ".cc")
    naming = NAMING
    members_in_scope = "always"
    overloads = ties_are_possible = True
    overloading = CppOverloading
    call_member = "operator()"

    def lower(self, source: bytes, extension: str) -> Record:
        from ctxe_index.languages.c.scopes.lowering import lower

        return lower(source, extension)

    # Names

    def in_namespace(self, resolver: Resolver, key: str, use: Use, asker: File) -> list[Entity]:
        return visibility.in_namespace(resolver, key, use, asker)

    def unbound(self, resolver: Resolver, use: Use, context: Context) -> list[Entity]:
        file = context.file
        if use.space & terms.TYPE and visibility.is_opened_by_macro(resolver, use.name):
            return [resolver.stand_in(use.name, terms.Namespace(key_in(GLOBAL, use.name)), context)]
        call = file.record.calls.get(use.at)
        if call and not call.is_new and (found := _undeclared_function(resolver, use, call, context)):
            return found
        for index, host in CNotes.of(file.record).hosts.items():
            if file.scopes[index].start <= use.at < file.scopes[index].end and use is not host:
                found = [
                    one for value in resolver.types(host, context) for one in resolver.members.find(value, use, context)
                ]
                return found or visibility.through_includers(resolver, use, file)
        return visibility.through_includers(resolver, use, file)

    def missing_member(self, resolver: Resolver, receiver: Value, use: terms.Member, context: Context) -> list[Entity]:
        if receiver == Namespace(_STD):
            return resolver.standard(self, use.name)
        if isinstance(receiver, External) and receiver.is_instance and receiver.name != POINTER:
            # A header names a struct that each of its users defines in a way of its own.
            tags = visibility.in_namespace(resolver, GLOBAL, terms.implied(receiver.name, TAG), context.file)
            is_own = [tag for tag in tags if not CNotes.of(tag.file.record).is_cpp]
            types = merged(resolver.evaluation.type_named_by(tag) for tag in is_own)
            return [entity for value in types for entity in resolver.members.find(value, use, context)]
        return []

    def choose(self, resolver: Resolver, use: Use, context: Context, found: list[Entity]) -> list[Entity]:
        if any(entity.binding.kind in CLASSES and is_incomplete(entity) for entity in found):
            found = _completed(resolver, found, context.file)
        found = list({entity.identity: entity for entity in reversed(found)}.values())[::-1]
        if len(found) < 2:
            return found
        if all(entity.binding.kind == "namespace" for entity in found):
            return found[:1]
        call = context.file.record.calls.get(use.at)
        found = preferring(found, lambda entity: _is_in_force(entity, use, context.file, is_called=bool(call)))
        # A function or a typedef hides a tag of its name.
        found = preferring(found, lambda entity: entity.binding.space != TAG)
        if found[0].binding.kind == "method":
            found = _unhidden(use, found)
        if call and all(entity.binding.kind in FUNCTIONS for entity in found):
            return CppOverloading(resolver, context).among(found, call)
        return found

    def namesakes(self, resolver: Resolver, declared: Entity) -> list[Entity]:
        return linkage.namesakes(resolver, declared) if declared.binding.scope != NOWHERE else [declared]

    def destinations(self, resolver: Resolver, meant: Entity, asker: File) -> list[Entity]:
        defined = linkage.definitions(resolver, meant) if is_incomplete(meant) else []
        return linkage.nearest(defined, asker.path) or [meant]

    # Values

    def evaluate(self, resolver: Resolver, term: Term, context: Context, as_type: bool) -> Values:
        match term:
            case Expansion(value):
                return resolver.guarded(
                    (id(term), id(context.call and context.call[0])), resolver.values, value, context
                )
            case MacroArgument(scope, position) if context.call and context.owner is context.file.scopes[scope]:
                call, caller = context.call
                return merged(resolver.values(argument, caller) for argument in call.arguments[position:][:1])
            case FieldsOf(name):
                macros = [entity for entity in resolver.meanings(name, context) if entity.binding.inner != NOWHERE]
                values = [Instance(macro.context, macro.file.scopes[macro.binding.inner]) for macro in macros]
                return tuple(value for value in values if value.scope.kind == "type")
        return ()

    def part(self, resolver: Resolver, whole: Value, operation: str) -> Values:
        if isinstance(whole, External) and whole.name == POINTER:
            return (whole,) if operation in "+-" else type_argument(whole, 0) if operation.isalpha() else ()
        if isinstance(whole, External):
            # Only a smart pointer has `->`, and where it has one argument, it points to that.
            is_smart = operation == ARROW and len(whole.arguments) == 1
            return type_argument(whole, 0) if is_smart else (whole,) if whole.is_instance and operation == ARROW else ()
        if not isinstance(whole, Instance):
            return (whole,) if operation in (ARROW, DEREFERENCE) else ()
        name = "begin" if operation == "element" else "operator" + _OPERATORS.get(operation, operation)
        called = [value for value in resolver.members.get(whole, name, whole.context) if isinstance(value, Function)]
        if not called:
            # A pointer that passed through a macro's argument has lost its star.
            return (whole,) if operation in _OPERATORS else ()
        results = resolver.calls.returned(called[0])
        if following := {"element": DEREFERENCE, ARROW: ARROW}.get(operation):
            steps = (resolver.guarded((whole.scope, name), self.part, resolver, one, following) for one in results)
            return merged(steps)
        return results

    def unpacked(self, resolver: Resolver, whole: Instance, position: int) -> Values:
        bindings = [binding for namesakes in whole.scope.names.values() for binding in namesakes]
        fields = sorted((b for b in bindings if b.kind == "field" and Flag.STATIC not in b.flags), key=lambda b: b.at)
        chosen = fields[position : position + 1] if not whole.scope.bases else []
        return merged(resolver.members.get(whole, field.name, whole.context) for field in chosen)

    def doc(self, source: bytes, binding: Binding) -> str:
        return comments.comment_above(source, declaration_start(source, binding.start)[1])


def _completed(resolver: Resolver, found: list[Entity], asker: File) -> list[Entity]:
    """Forward declarations give way to the class, which need not be in sight."""
    forwards = [entity for entity in found if entity.binding.kind in CLASSES and is_incomplete(entity)]
    rest = [entity for entity in found if entity not in forwards]
    if any(entity.binding.kind in CLASSES for entity in rest):
        return rest
    seen = visibility.includes(resolver).below(asker.path)
    defined = preferring(linkage.definitions(resolver, forwards[0]), lambda entity: entity.file.path in seen)
    return rest + (defined if len({entity.file for entity in defined}) == 1 else forwards[:1])


def _undeclared_function(resolver: Resolver, use: Use, call: Call, context: Context) -> list[Entity]:
    """C++ looks in the namespaces of the arguments. C declares it on the spot, and the linker finds it."""
    file = context.file
    if CNotes.of(file.record).is_cpp:
        given = [value for argument in call.arguments for value in resolver.values(argument, context)]
        given += [inner for value in given if isinstance(value, External) for inner in type_argument(value, 0)]
        homes = [(value.context.file, value.scope.index) for value in given if isinstance(value, Instance)]
        keys = dict.fromkeys(next(visibility.keys_around(*home)) for home in homes)
        return [entity for key in keys for entity in visibility.in_namespace(resolver, key, use, file)]
    if not visibility.includes(resolver).is_closed(file.path):
        return []
    found = visibility.declared(GLOBAL, use, resolver.files(sorted(resolver.declaring(use.name))))
    linked = [
        e
        for e in found
        if e.binding.kind == "function" and Flag.PRIVATE not in e.binding.flags and not is_incomplete(e)
    ]
    return linked if len(linked) == 1 else []


def _is_in_force(entity: Entity, use: Use, file: File, *, is_called: bool) -> bool:
    """A macro counts from its definition to its `#undef`, and one with parameters only where it is called."""
    binding, at = entity.binding, use.at
    if binding.kind != "macro":
        return True
    if not is_called and binding.inner != NOWHERE and entity.file.scopes[binding.inner].kind == "function":
        return False
    if entity.file is not file:
        return True
    return bool(binding.at < at) and not any(
        binding.at < end < at for end in CNotes.of(file.record).undefined.get(use.name, ())
    )


def _unhidden(use: Use, found: Sequence[Entity]) -> list[Entity]:
    """A class's methods hide those of its bases that have their name, unless `using` brings them in."""
    nearest = found[0].context
    owner = nearest.owner
    if not owner or any(binding.kind == "import" for binding in owner.names.get(use.name, ())):
        return list(found)
    return [entity for entity in found if entity.context.owner is owner or entity.context.this != nearest.this]
