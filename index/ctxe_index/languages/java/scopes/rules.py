"""How Java looks names up."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from ctxe_index.languages.java.scopes.renaming import NAMING
from ctxe_index.languages.jvm.overloads import JavaOverloading
from ctxe_index.languages.jvm.rules import JvmRules, function_of, scopes_around
from ctxe_index.languages.jvm.vocabulary import CONSTRUCTOR, FUNCTIONS, METHOD, OR_NAME, Accessor
from ctxe_index.model import terms
from ctxe_index.model.record import Flag, Record, Scope
from ctxe_index.model.terms import NOWHERE, TYPE, VALUE, Use, in_space
from ctxe_index.resolve.names import visible_at
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.rules import read_prelude
from ctxe_index.resolve.values import Context, Entity, External, Instance, Static, Value

_ACCESSOR = re.compile(r"(?:get|set)([A-Z]\w*)|is[A-Z]\w*")


class JavaRules(JvmRules):
    prelude, prelude_extension = read_prelude(__file__, ".java")
    naming = NAMING
    overloading = JavaOverloading

    def lower(self, source: bytes, extension: str) -> Record:
        from ctxe_index.languages.java.scopes.lowering import lower

        return lower(source)

    def lookup(self, resolver: Resolver, use: Use, context: Context) -> list[Entity]:
        if use.space == CONSTRUCTOR:
            return self.constructors(resolver, use, context)
        if use.space == VALUE | TYPE:
            # A variable hides a type, however far out it is declared.
            variables = self.lookup(resolver, in_space(use, VALUE), context)
            return variables or self.lookup(resolver, in_space(use, TYPE), context)
        for scope in scopes_around(use, context.file):
            if found := self._in_scope(resolver, scope, use, context):
                return found
        groups = self.top_level(resolver, use, context.file)
        return next(filter(None, groups), None) or self.unbound(resolver, use, context)

    def _in_scope(self, resolver: Resolver, scope: Scope, use: Use, context: Context) -> list[Entity]:
        if scope.kind != "type":
            return [
                Entity(binding, context) for binding in visible_at(scope.names.get(use.name, []), use.at, use.space)
            ]
        found = [
            entity
            for this in resolver.members.this(scope, context)
            for entity in resolver.members.find(this, use, context)
            if entity.scope is scope or Flag.PRIVATE not in entity.binding.flags
        ]
        return found or self.of_object(resolver, use, context)

    def reachable(self, members: list[Entity], *, static: bool) -> list[Entity]:
        """The static methods of an interface are not inherited."""
        holder, this = members[0].scope, members[0].context.this
        if (
            not holder.owner
            or holder.owner.kind != "interface"
            or (isinstance(this, Instance) and this.scope is holder)
        ):
            return members
        return [
            member for member in members if member.binding.kind != "method" or Flag.STATIC not in member.binding.flags
        ]

    def missing_member(self, resolver: Resolver, receiver: Value, use: terms.Member, context: Context) -> list[Entity]:
        found = self._of_kotlin(resolver, receiver, use, context)
        return found or super().missing_member(resolver, receiver, use, context)

    def _of_kotlin(self, resolver: Resolver, receiver: Value, use: Use, context: Context) -> list[Entity]:
        """The instance of an object, and the accessors of a property."""
        if use.name == "INSTANCE" and isinstance(receiver, Static) and isinstance(held := receiver.instance, Instance):
            owner = held.scope.owner
            return [Entity(owner, held.context)] if owner and Flag.SINGLETON in owner.flags else []
        if not (use.space & METHOD and (spelled := _ACCESSOR.fullmatch(use.name))):
            return []
        rest = spelled[1] or ""
        names = (rest[0].lower() + rest[1:], f"is{rest}") if rest else (use.name,)
        return [
            _accessor(entity)
            for name in names
            for entity in resolver.members.resolve(receiver, terms.implied(name, VALUE), context)
            if entity.file.rules is not self and entity.binding.kind in ("property", "variable")
        ]

    def choose(self, resolver: Resolver, use: Use, context: Context, found: list[Entity]) -> list[Entity]:
        if (
            isinstance(use, terms.Member)
            and use.space & OR_NAME
            and not (found and found[0].binding.kind == "constant")
        ):
            subjects = resolver.values(use.receiver, context)
            is_external_enum = any(isinstance(value, External) and value.name[:1].isupper() for value in subjects)
            return (
                []
                if is_external_enum
                else self.lookup(resolver, terms.Name(use.name, use.at, use.scope, VALUE), context)
            )
        if use.space != METHOD or not all(entity.binding.kind in FUNCTIONS for entity in found):
            return found
        found = [entity for entity in found if entity.file is context.file or Flag.PRIVATE not in entity.binding.flags]
        if not (call := context.file.record.calls.get(use.at)):
            return found
        overloading = JavaOverloading(resolver, context)
        if len(found) == 1 and not self._may_inherit_unseen(resolver, found[0]):
            is_kotlin = found[0].file.rules is not self  # Whose extensions take their receiver as an argument.
            return found if is_kotlin or overloading.takes(function_of(found[0]).scope, call) else []
        return overloading.among(found, call)

    def other_names(self, declared: Entity) -> Iterable[str]:
        """Kotlin uses accessors as a property."""
        spelled = _ACCESSOR.fullmatch(declared.binding.name) if declared.binding.kind == "method" else None
        return (spelled[1][0].lower() + spelled[1][1:],) if spelled and spelled[1] else ()

    def _may_inherit_unseen(self, resolver: Resolver, method: Entity) -> bool:
        """Whether an external base may have another overload."""
        if method.scope.kind != "type" or not method.in_project:
            return False
        this = method.context.this
        owner = this if isinstance(this, Instance | External) else Instance(method.context, method.scope)
        lineage = resolver.members.lineage(owner, method.context)
        return any(not isinstance(base, Instance) or not base.context.file.path for base in lineage)


def _accessor(kotlin_property: Entity) -> Entity:
    binding, context = kotlin_property
    inner = context.file.scopes[binding.inner].returns if binding.inner != NOWHERE else None
    function = Scope("function", NOWHERE, 0, 0, 0, returns=binding.type or inner or terms.type_of(binding.value))
    return Entity(replace(binding, type=None, inner=NOWHERE, value=Accessor(function)), context)
