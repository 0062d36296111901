"""What a Kotlin name means. Candidates come in levels, and the first level that has a fitting one wins."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec.structs import replace

from ctxe_index.languages.jvm.overloads import as_instance
from ctxe_index.languages.jvm.rules import JvmRules, function_of, scopes_around
from ctxe_index.languages.jvm.vocabulary import FUNCTIONS, METHOD
from ctxe_index.languages.kotlin.scopes.receivers import applied_to, implicit_receivers
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import NOWHERE, TYPE, VALUE, Use, in_space
from ctxe_index.resolve.names import visible_at
from ctxe_index.resolve.overloads import UNKNOWN
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.values import Context, Entity, External, Function, Instance, Namespace, Static, Value, Values

Level = list[Entity]


class Tower:
    def __init__(self, rules: JvmRules, resolver: Resolver, use: Use, context: Context) -> None:
        self._rules, self._resolver, self._context = rules, resolver, context
        self._call = context.file.record.calls.get(use.at) if use.space == METHOD else None
        self._use = in_space(use, METHOD | VALUE | TYPE) if use.space == METHOD else use

    def name(self) -> list[Entity]:
        if found := self._first_fitting(_without_extensions(self._locals())):
            return found
        is_uncertain = False
        for scope, receiver in self._receivers():
            levels = (level for value in receiver for level in self._members(value))
            if found := self._first_fitting(levels):
                # The lambda's receiver may have a member of the name as well.
                return [] if is_uncertain and found[0].binding.space != TYPE else found
            if receiver and (found := self._extensions(receiver, certain=True)):
                return found
            is_uncertain |= not scope.owner and scope.kind == "function" and not all(map(_is_known, receiver or [None]))
        found = self._first_fitting(_without_extensions(self._top_level))
        return found or self._by_unknown_receiver()

    def member(self, use: terms.Member, *, every: bool) -> list[Entity]:
        """An import takes `every` member of the name."""
        receiver = self._resolver.values(use.receiver, self._context)
        if packages := [value for value in receiver if isinstance(value, Namespace)]:
            use = in_space(use, self._use.space)
            return self._fitting(self._rules.missing_member(self._resolver, packages[0], use, self._context))
        if every:
            levels = [level for v in receiver for kind in (False, True) for level in self._members(v, extensions=kind)]
            return list({entity.identity: entity for level in levels for entity in level}.values())
        found = [entity for value in receiver for entity in self._first_fitting(self._members(value))]
        return list(dict.fromkeys(found)) or self._extensions(receiver, certain=False) or self._function_values()

    # Levels

    def _locals(self) -> Iterator[Level]:
        name, at, space = self._use.name, self._use.at, self._use.space
        for scope in scopes_around(self._use, self._context.file):
            if scope.kind != "type" and name in scope.names:
                bindings = [binding for binding in visible_at(scope.names[name], at, space) if self._exists(binding)]
                yield [Entity(binding, self._context) for binding in bindings]

    def _exists(self, binding: Binding) -> bool:
        """A lambda has an `it` only where it is given an argument."""
        if binding.name != "it" or Flag.HIDDEN not in binding.flags:
            return True
        expected = self._resolver.calls.expected_functions(self._context.file.scopes[binding.scope], self._context)
        return not expected or any(function.scope.parameters for function in expected)

    def _receivers(self) -> Iterator[tuple[Scope, Values]]:
        use, context = self._use, self._context
        if use.space == TYPE:
            classes = (scope for scope in scopes_around(use, context.file) if scope.kind == "type")
            for scope in classes:
                yield scope, self._resolver.members.this(scope, context)
                yield from self._companions(scope)
            return
        for position, (scope, values) in enumerate(implicit_receivers(self._resolver, use.scope, context)):
            if not position and "this" in context.file.record.facts:
                yield scope, self._resolver.values(terms.Name("this", use.at, use.scope, VALUE), context)
            yield scope, values
            yield from self._companions(scope)

    def _companions(self, scope: Scope) -> Iterator[tuple[Scope, Values]]:
        """Inside a class, its own and those of its ancestors are seen."""
        own = Instance(self._context, scope)
        for owner in self._resolver.members.lineage(own, self._context) if scope.kind == "type" else ():
            if isinstance(owner, Instance) and owner.scope.companion != NOWHERE:
                yield scope, (Instance(owner.context, owner.context.file.scopes[owner.scope.companion]),)

    def _members(self, receiver: Value, *, extensions: bool = False) -> Iterator[Level]:
        rules, resolver, use, context = self._rules, self._resolver, self._use, self._context
        for value in dict.fromkeys([as_instance(receiver), receiver]):
            for space in (METHOD, VALUE, TYPE):
                if use.space & space:
                    found = rules.members(resolver, value, in_space(use, space), context)
                    yield [entity for entity in found if (Flag.EXTENSION in entity.binding.flags) == extensions]
        if not extensions and use.space & (VALUE | METHOD):
            yield [] if self._call else self._java_accessors(receiver)
            yield rules.of_object(resolver, use, context) if isinstance(receiver, Instance | External) else []

    def _java_accessors(self, receiver: Value) -> Level:
        name = self._use.name
        written = self._context.file.record.roles.get(self._use.at) == "write"
        for prefix in ("set", "get") if written else ("get",):
            spelled = prefix + name[0].upper() + name[1:]
            if name.startswith("is") and name[2:3].isupper():
                spelled = name if prefix == "get" else prefix + name[2:]
            found = self._rules.members(self._resolver, receiver, terms.implied(spelled, METHOD), self._context)
            for entity in found:
                is_java = entity.file.rules is not self._rules and entity.binding.kind == "method"
                if is_java and len(function_of(entity).scope.parameters) == (prefix == "set"):
                    return [Entity(replace(entity.binding, flags=Flag.GETTER), entity.context)]
        return []

    @cached_property
    def _top_level(self) -> list[Level]:
        resolver, use = self._resolver, self._use
        standard = [entity for entity in resolver.standard(self._rules, use.name) if entity.binding.space & use.space]
        return [*self._rules.top_level(resolver, use, self._context.file), standard]

    @cached_property
    def _extension_levels(self) -> list[Level]:
        if self._use.space == TYPE:
            return []
        holders = [values for _, values in self._receivers()] if self._resolver.declaring(self._use.name) else []
        members = [level for values in holders for value in values for level in self._members(value, extensions=True)]
        levels = [*self._locals(), *members, *self._top_level]
        return [
            kept for level in levels if (kept := [entity for entity in level if Flag.EXTENSION in entity.binding.flags])
        ]

    # Extensions

    def _extensions(self, receiver: Values, *, certain: bool) -> list[Entity]:
        """Those that surely take the receiver, or else, unless `certain`, those that may."""
        doubtful: list[Entity] = []
        for level in self._extension_levels:
            applied = [fit for entity in level if (fit := applied_to(self._resolver, entity, receiver, self._context))]
            for cost in sorted({cost for cost, _ in applied} - {UNKNOWN}):
                if found := self._fitting([entity for other, entity in applied if other == cost]):
                    return found
            doubtful += [entity for cost, entity in applied if cost == UNKNOWN]
        return [] if certain else self._if_unrivalled(doubtful, receiver)

    def _if_unrivalled(self, doubtful: list[Entity], receiver: Values) -> list[Entity]:
        """With a receiver of unknown type, an extension counts only where no member is likely to be meant."""
        own = [entity for entity in doubtful if entity.in_project]
        if not own:
            return [entity for entity in doubtful if _takes_anything(entity)][:1]
        fitting = [entity for one in own for entity in self._fitting([one])]
        if any(
            isinstance(value, Instance) or (isinstance(value, External) and value.is_instance) for value in receiver
        ):
            return fitting
        file, name = self._context.file, self._use.name
        is_chosen = name in file.scopes[0].names or all(entity.file is file for entity in own)
        homes = {(entity.file.path, entity.file.record.position(entity.binding.at)[0]) for entity in own}
        namesakes = self._resolver.project.symbols_named(name)
        has_rivals = any(symbol.container and (path, symbol.line) not in homes for path, symbol in namesakes)
        return fitting if is_chosen and not has_rivals else []

    def _by_unknown_receiver(self) -> list[Entity]:
        if not self._extension_levels:
            return []
        attempts = (self._extensions(receiver, certain=False) for _, receiver in self._receivers())
        return next(filter(None, attempts), None) or self._if_unrivalled(self._extension_levels[0], ())

    def _function_values(self) -> list[Entity]:
        """In `a.block()`, a variable of a function type with a receiver."""
        for level in self._locals() if self._call else ():
            for entity in level:
                values = self._resolver.evaluation.value_of(entity)
                if any(isinstance(value, Function) and "this" in value.scope.names for value in values):
                    return [entity]
        return []

    # Fitting

    def _first_fitting(self, levels: Iterable[Level]) -> list[Entity]:
        return next(filter(None, map(self._fitting, levels)), [])

    def _fitting(self, level: Level) -> list[Entity]:
        if not level or not self._call:
            return level
        resolver, context = self._resolver, self._context
        callees = {function_of(entity): entity for entity in level if entity.binding.kind in FUNCTIONS}
        others = [entity for entity in level if entity.binding.kind not in FUNCTIONS]
        for entity in others if callees else ():
            for value in resolver.evaluation.value_of(entity) if entity.binding.space == TYPE else ():
                callees |= dict.fromkeys(resolver.calls.functions(value, context), entity)
        chosen = resolver.calls.overloading(context).best(callees, self._call)
        return list(dict.fromkeys(callees[function] for function in chosen)) or list(filter(self._is_callable, others))

    def _is_callable(self, entity: Entity) -> bool:
        if entity.binding.space == TYPE or entity.binding.kind == "import":
            return True
        values = self._resolver.evaluation.value_of(entity)
        return any(self._resolver.calls.functions(value, self._context) for value in values) or (
            not values and entity.scope.kind != "type"
        )


def _without_extensions(levels: Iterable[Level]) -> Iterator[Level]:
    return ([entity for entity in level if Flag.EXTENSION not in entity.binding.flags] for level in levels)


def _is_known(receiver: Value | None) -> bool:
    return isinstance(receiver, Instance | Static)


def _takes_anything(extension: Entity) -> bool:
    scope = function_of(extension).scope
    return terms.last_name(scope.names["this"][0].type) in (*scope.type_parameters, "Any")
