"""How Kotlin looks names up."""

from collections.abc import Iterable

from ctxe_index.languages.jvm.overloads import standard_name
from ctxe_index.languages.jvm.rules import JvmRules, in_jdk
from ctxe_index.languages.jvm.vocabulary import ARRAY, CONSTRUCTOR, ExternalClass, Receiver
from ctxe_index.languages.kotlin.scopes.platforms import counterparts
from ctxe_index.languages.kotlin.scopes.receivers import implicit_receivers
from ctxe_index.languages.kotlin.scopes.renaming import NAMING
from ctxe_index.languages.kotlin.scopes.tower import Tower
from ctxe_index.model import terms
from ctxe_index.model.record import Record
from ctxe_index.model.terms import TYPE, VALUE, Term, Use, in_space
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.rules import read_prelude
from ctxe_index.resolve.values import Context, Entity, Value, Values, type_argument

_PRIMITIVES = {name: name.lower() for name in ("Int", "Long", "Short", "Byte", "Float", "Double", "Char", "Boolean")}
_IN_JDK = {"Any": "Object", "Array": ARRAY, "MutableEntry": "Entry"} | {
    f"Mutable{name}": name for name in ("List", "Set", "Map", "Collection", "Iterable", "Iterator")
}


class KotlinRules(JvmRules):
    prelude, prelude_extension = read_prelude(__file__, ".kt")
    naming = NAMING
    named_arguments = True

    def lower(self, source: bytes, extension: str) -> Record:
        from ctxe_index.languages.kotlin.scopes.lowering import lower

        return lower(source)

    def lookup(self, resolver: Resolver, use: Use, context: Context) -> list[Entity]:
        if use.space == CONSTRUCTOR:
            return self.constructors(resolver, use, context)
        if use.name == "this":
            return [resolver.stand_in("this", Receiver(use.scope, ""), context)]

        def climb(use: Use, context: Context) -> list[Entity]:
            return Tower(self, resolver, use, context).name() or self.unbound(resolver, in_space(use, TYPE), context)

        return list(resolver.remembered(climb, use, context))

    def unbound(self, resolver: Resolver, use: Use, context: Context) -> list[Entity]:
        if use.name in _PRIMITIVES:
            return [resolver.stand_in(use.name, ExternalClass(_PRIMITIVES[use.name]), context)]
        return in_jdk(resolver, _IN_JDK[use.name]) if use.name in _IN_JDK else super().unbound(resolver, use, context)

    def choose(self, resolver: Resolver, use: Use, context: Context, found: list[Entity]) -> list[Entity]:
        if not isinstance(use, terms.Member):
            return found
        return Tower(self, resolver, use, context).member(use, every=context.file.record.roles.get(use.at) == "import")

    def namesakes(self, resolver: Resolver, declared: Entity) -> list[Entity]:
        return counterparts(resolver, declared)

    def evaluate(self, resolver: Resolver, term: Term, context: Context, as_type: bool) -> Values:
        if not isinstance(term, Receiver):
            return super().evaluate(resolver, term, context, as_type)
        for scope, values in implicit_receivers(resolver, term.scope, context):
            if term.label in ("", scope.key, scope.owner and scope.owner.name):
                return values
        return ()

    def part(self, resolver: Resolver, whole: Value, operation: str) -> Values:
        if operation == "delegate":
            return type_argument(whole, 0) if standard_name(whole) == "Lazy" else ()
        return super().part(resolver, whole, operation)

    def other_names(self, declared: Entity) -> Iterable[str]:
        """A constructor is called by its class's name, and Java calls a property by its accessors."""
        name, holder = declared.binding.name, declared.scope
        if declared.binding.kind == "constructor" and holder.owner:
            return (holder.owner.name,)
        if declared.binding.space != VALUE or holder.kind not in ("type", "module"):
            return ()
        capitalised = name[0].upper() + name[1:]
        return f"get{capitalised}", f"set{name[2:] if name.startswith('is') and name[2:3].isupper() else capitalised}"
