"""Which of the declarations of a name a use means in C#."""

from functools import partial

from msgspec.structs import replace

from ctxe_index.languages.csharp.scopes.lookup import Lookup
from ctxe_index.languages.csharp.scopes.overloads import CSharpOverloading
from ctxe_index.languages.csharp.scopes.vocabulary import CSharpNotes, Extension
from ctxe_index.model import terms
from ctxe_index.model.record import Flag
from ctxe_index.model.terms import NOWHERE, TYPE, Call, Use
from ctxe_index.resolve.overloads import UNKNOWN, kind_of
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.values import Context, Entity, File, Instance, Static, Value, preferring

_TYPE_KINDS = ("class", "struct", "interface", "enum", "type")


class Choice:
    def __init__(self, resolver: Resolver, use: Use, context: Context) -> None:
        self._resolver, self._use, self._context = resolver, use, context
        self._notes = CSharpNotes.of(context.file.record)
        self._overloading = CSharpOverloading(resolver, context)
        self._call = context.file.record.calls.get(use.at)

    def among(self, found: list[Entity]) -> list[Entity]:
        use = self._use
        if use.at in self._notes.attributes and (full := self._with_suffix()):
            return full
        found = [e for e in dict.fromkeys(found) if self._is_reachable(e) and self._has_arity(e)]
        if found and found[0].binding.kind in _TYPE_KINDS:
            return list({p.identity: p for e in found for p in all_parts(self._resolver, e)}.values())
        if found and (named := self._type_of_the_same_name(found[0])):
            return named
        if self._call and not self._call.is_new:
            return self._called(preferring(found, self._is_accessible), self._call)
        return found or self._extension_members()

    def _with_suffix(self) -> list[Entity]:
        use = self._use
        return self._resolver.meanings(replace(use, name=f"{use.name}Attribute", at=NOWHERE), self._context)

    def _has_arity(self, entity: Entity) -> bool:
        binding = entity.binding
        if not binding.space & self._use.space and binding.kind != "import":
            return False
        arity = self._notes.arities.get(self._use.at)
        return not arity or binding.inner == NOWHERE or len(entity.file.scopes[binding.inner].type_parameters) == arity

    def _is_reachable(self, entity: Entity) -> bool:
        """A class does not inherit the members of its interfaces."""
        holder, receiver = entity.scope.owner, entity.context.this
        if Flag.EXPLICIT in entity.binding.flags:
            return False
        is_of_interface = entity.scope.kind == "type" and holder and holder.kind == "interface" and entity.in_project
        return not (is_of_interface and receiver and kind_of(receiver) in ("class", "struct"))

    def _is_accessible(self, entity: Entity) -> bool:
        holder, around = entity.scope, self._context.file.record.scopes_around(self._use.scope)
        is_inside = (scope is holder or (holder.key and holder.key == scope.key) for scope in around)
        return Flag.PRIVATE not in entity.binding.flags or any(is_inside)

    def _type_of_the_same_name(self, member: Entity) -> list[Entity]:
        """Beside a property `Color Color`, the name in `Color.Red` is the type's."""
        use, resolver = self._use, self._resolver
        written = member.binding.type
        if use.at not in self._notes.accessed or not written or isinstance(written, terms.Apply):
            return []
        named = [v for v in resolver.types(written, member.context) if isinstance(v, Instance) and v.name == use.name]
        wanted = terms.implied(self._notes.accessed[use.at])
        members = [entity for value in named for entity in resolver.members.find(value, wanted, self._context)]
        if members and all(Flag.STATIC in e.binding.flags or e.binding.kind in _TYPE_KINDS for e in members):
            return resolver.meanings(terms.Name(use.name, NOWHERE, use.scope, TYPE), self._context)
        return []

    def _called(self, found: list[Entity], call: Call) -> list[Entity]:
        methods = [entity for entity in found if entity.binding.inner != NOWHERE]
        if found and not methods:
            held = self._resolver.evaluation.values_of(found)
            is_delegate = not any(isinstance(value, Instance) for value in held)
            return found if is_delegate else self._extension_members()
        # The prelude spells the standard extension methods as members, and leaves out parameters that tell nothing.
        own = [entity for entity in methods if not entity.file.is_prelude]
        if own and isinstance(self._use, terms.Member):
            is_static = any(
                isinstance(value, Static) for value in self._resolver.values(self._use.receiver, self._context)
            )
            own = preferring(own, lambda entity: (Flag.STATIC in entity.binding.flags) == is_static)
            if not is_static and Flag.STATIC in own[0].binding.flags and (extensions := self._extension_members()):
                return extensions
        standard = [entity for entity in methods if entity.file.is_prelude]
        if chosen := self._overloading.among(own, call) or self._extension_members():
            return chosen
        return standard or (own if self._is_all_there_is(own) else [])

    def _is_all_there_is(self, own: list[Entity]) -> bool:
        """A lone method is meant even by a call that does not fit it, unless an external base may have another."""
        receiver = own[0].context.this if len(own) == 1 else None
        if not isinstance(receiver, Instance) or own[0].binding.name in ("Equals", "ToString", "GetHashCode"):
            return len(own) == 1 and receiver is None
        lineage = self._resolver.members.lineage(receiver, self._context)
        return all(isinstance(base, Instance) and not base.context.file.is_prelude for base in lineage)

    def _extension_members(self) -> list[Entity]:
        use, resolver, context = self._use, self._resolver, self._context
        if not isinstance(use, terms.Member):
            return []

        for group in filter(None, Lookup(resolver, context.file).extensions(use)):
            costs: dict[Entity, int] = {}
            for receiver in resolver.values(use.receiver, context)[:1]:
                for extension, file in group:
                    is_static = Flag.STATIC in extension.member.flags and extension.member.scope != extension.holder
                    given = receiver.instance if isinstance(receiver, Static) and is_static else receiver
                    wanted = resolver.types(extension.receiver.type, file.context)
                    if (
                        wanted
                        and not isinstance(given, Static)
                        and (cost := self._overloading.conversion(given, wanted[0])) is not None
                    ):
                        costs[self._seen_through(given, extension, file)] = cost
            found = [
                entity
                for entity in sorted(costs, key=lambda e: (costs[e] == UNKNOWN, costs[e]))
                if self._has_arity(entity)
            ]
            if self._call and all(entity.binding.inner != NOWHERE for entity in found):
                found = self._overloading.among(found, self._call)
            if found:
                # An external type may not derive from what is extended, and may have such a member itself.
                doubt = [resolver.stand_in(use.name, None, context)] * (costs[found[0]] == UNKNOWN)
                return [entity for entity in found if costs[entity] == costs[found[0]]] + doubt
        return []

    def _seen_through(self, receiver: Value, extension: Extension, file: File) -> Entity:
        """With the type arguments that the receiver gives."""
        pattern = self._resolver.types(extension.receiver.type, file.context)
        unify = partial(self._resolver.calls.unify, patterns=pattern, given=lambda: (receiver,), context=self._context)
        arguments = {
            name: self._resolver.lazy(partial(unify, name), self._context) for name in extension.type_parameters
        }
        return Entity(extension.member, Context(file, file.context, arguments))


def all_parts(resolver: Resolver, declared: Entity) -> list[Entity]:
    """Each declaration of a partial type."""
    binding, context = declared
    if Flag.PARTIAL not in binding.flags or binding.kind not in _TYPE_KINDS:
        return [declared]
    parts = resolver.members.parts(Instance(context, context.file.scopes[binding.inner]), context)
    owners = [Entity(part.scope.owner, part.context) for part in parts if part.scope.owner]
    return sorted(owners, key=lambda owner: owner.identity)
