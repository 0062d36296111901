"""The rules that Java and Kotlin share."""

from collections.abc import Iterable, Iterator

from ctxe_index.languages.jvm import packages
from ctxe_index.languages.jvm.overloads import NUMBERS, JvmOverloading, primitive_of, standard_name
from ctxe_index.languages.jvm.vocabulary import (
    ARRAY,
    CALL_MEMBER,
    METHOD,
    STRING,
    Accessor,
    Arithmetic,
    ExternalClass,
    Jdk,
    JvmNotes,
    jdk,
)
from ctxe_index.model import terms
from ctxe_index.model.record import Flag, Scope
from ctxe_index.model.terms import TYPE, VALUE, Term, Use
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.rules import Rules
from ctxe_index.resolve.values import (
    Context,
    Entity,
    External,
    File,
    Function,
    Instance,
    Namespace,
    Super,
    TypeVariable,
    Value,
    Values,
    merged,
    type_argument,
)

_STANDARD_ROOTS = ("java", "javax", "kotlin")


def in_jdk(resolver: Resolver, name: str) -> list[Entity]:
    java = resolver.project.rules_for("Object.java")
    return resolver.standard(java, name) if java else []


def scopes_around(use: Use, file: File) -> Iterator[Scope]:
    """Without the file's own."""
    return (scope for scope in file.record.scopes_around(use.scope) if scope.index)


def function_of(entity: Entity) -> Function:
    return Function(entity.context, entity.file.scopes[entity.binding.inner])


class JvmRules(Rules):
    family = "jvm"
    members_in_scope = "always"
    overloads = True
    ties_are_possible = True
    call_member = CALL_MEMBER
    overloading = JvmOverloading

    # Names

    def namespace_files(self, resolver: Resolver, key: str, name: str) -> Iterable[str]:
        return ()  # Which files count depends on who asks; see `in_package`.

    def is_built_in(self, name: str) -> bool:
        return name[:1].isupper()

    def in_package(self, resolver: Resolver, package: str, use: Use, asker: File) -> list[Entity]:
        name = use.name
        declaring = resolver.files(resolver.project.tree.cached(packages.declaring, asker.path, package, name))
        if use.space & TYPE and any(file.rules is not self and name not in file.scopes[0].names for file in declaring):
            # The class that Kotlin makes of a file's top level.
            return [resolver.stand_in(name, terms.Namespace(package), asker.context)]
        own = [asker] if JvmNotes.of(asker.record).package == package else []
        return [
            Entity(binding, file.context)
            for file in dict.fromkeys([*own, *declaring])
            for binding in file.scopes[0].names.get(name, ())
            if binding.space & use.space
            and binding.kind != "import"
            and (file is asker or Flag.PRIVATE not in binding.flags)
        ]

    def top_level(self, resolver: Resolver, use: Use, file: File) -> Iterator[list[Entity]]:
        """What the imports, the package and the wildcards each have under a name."""
        own = [Entity(binding, file.context) for binding in file.scopes[0].names.get(use.name, ())]
        own = [entity for entity in own if entity.binding.space & use.space]
        if file.is_prelude:
            yield own
            return
        imported = resolver.names.follow([entity for entity in own if entity.binding.kind == "import"], use.space)
        yield [entity for entity in imported if entity.binding.space & use.space]
        yield self.in_package(resolver, JvmNotes.of(file.record).package, use, file)
        yield [
            entity
            for wildcard in file.scopes[0].wildcards
            for source in resolver.values(wildcard, file.context)
            for entity in (
                self.in_package(resolver, source.key, use, file)
                if isinstance(source, Namespace)
                else self.members(resolver, source, use, file.context)
            )
        ]

    def members(self, resolver: Resolver, receiver: Value, use: Use, context: Context) -> list[Entity]:
        """Without those that are private to another file."""
        found = resolver.members.find(receiver, use, context)
        return [entity for entity in found if entity.file is context.file or Flag.PRIVATE not in entity.binding.flags]

    def unbound(self, resolver: Resolver, use: Use, context: Context) -> list[Entity]:
        name = use.name
        if not use.space & TYPE:
            return []
        if found := in_jdk(resolver, name):
            return found
        is_root = name in _STANDARD_ROOTS or resolver.project.tree.providers(packages.root_key(name))
        return [resolver.stand_in(name, terms.Namespace(name), context)] if is_root else []

    def missing_member(self, resolver: Resolver, receiver: Value, use: terms.Member, context: Context) -> list[Entity]:
        if isinstance(receiver, Namespace):
            return self.in_package(resolver, receiver.key, use, context.file) or self._undeclared(
                resolver, receiver.key, use, context
            )
        is_instance = isinstance(receiver, Instance | TypeVariable | Super) or (
            isinstance(receiver, External) and receiver.is_instance
        )
        return self.of_object(resolver, use, context) if is_instance else []

    def of_object(self, resolver: Resolver, use: Use, context: Context) -> list[Entity]:
        """What every class inherits."""
        bases = resolver.types(jdk("Object"), context) if use.space & METHOD else ()
        return [entity for base in bases for entity in resolver.members.find(base, use, context)]

    def _undeclared(self, resolver: Resolver, package: str, use: Use, context: Context) -> list[Entity]:
        """What a name in a package is that the project does not declare."""
        name = use.name
        if not name[:1].isupper():
            return [resolver.stand_in(name, terms.Namespace(f"{package}.{name}".lstrip(".")), context)]
        if package.partition(".")[0] in _STANDARD_ROOTS and (found := in_jdk(resolver, name)):
            return found
        return [resolver.stand_in(name, ExternalClass(name), context)]

    # Calls

    def constructors(self, resolver: Resolver, use: Use, context: Context) -> list[Entity]:
        """What a use in the space of constructors means. An implicit constructor is known by its class."""
        call = context.file.record.calls[use.at]
        named = call.callee.generic if isinstance(call.callee, terms.Apply) else call.callee
        spelled = resolver.meanings(named, context) if isinstance(named, Use) else []
        if any(entity.binding.kind == "type" for entity in spelled):
            return spelled
        run = [function for function in resolver.calls.targets(call, context) if function.scope.owner]
        owners = [Entity(owner, f.context.file.context) for f in run if (owner := f.scope.owner)]
        if len(owners) == 1 and Flag.HIDDEN in owners[0].binding.flags:
            return spelled or owners
        is_constructed = owners and all(owner.binding.kind == "constructor" for owner in owners)
        return owners if is_constructed else spelled

    def namesakes(self, resolver: Resolver, declared: Entity) -> list[Entity]:
        return [declared]

    # Values

    def evaluate(self, resolver: Resolver, term: Term, context: Context, as_type: bool) -> Values:
        match term:
            case Jdk(name, written):
                arguments = resolver.lazy_types(written, context)
                return merged(resolver.evaluation.type_named_by(found, arguments) for found in in_jdk(resolver, name))
            case ExternalClass(name):
                return (External(name, is_instance=as_type),)
            case Accessor(function):
                return (Function(context, function),)
            case Arithmetic(may_join, operands):
                return self._arithmetic(
                    resolver, may_join, [resolver.values(part, context) for part in operands], context
                )
        return super().evaluate(resolver, term, context, as_type)

    def _arithmetic(self, resolver: Resolver, may_join: bool, operands: list[Values], context: Context) -> Values:
        if may_join and any(standard_name(value) == "String" for operand in operands for value in operand):
            return resolver.values(STRING, context)
        kinds = {primitive_of(operand[0]) if operand else "" for operand in operands}
        if "" in kinds:
            return ()
        widest = next((name for name in NUMBERS[:2:-1] if name in kinds), "int")
        return (External("boolean" if "boolean" in kinds else widest),)

    def unpacked(self, resolver: Resolver, whole: Instance, position: int) -> Values:
        names = JvmNotes.of(whole.context.file.record).components.get(whole.scope.index, ())
        if position < len(names):
            found = resolver.members.find(whole, terms.implied(names[position], VALUE), whole.context)
            return resolver.evaluation.values_of(found)
        return type_argument(whole, position) if standard_name(whole) == "Entry" else ()

    def part(self, resolver: Resolver, whole: Value, operation: str) -> Values:
        if not isinstance(whole, Instance | TypeVariable):
            return ()
        context = whole.context if isinstance(whole, Instance) else whole.parameter.context
        for concrete in resolver.members.concrete(whole, context):
            for ancestor in resolver.members.lineage(concrete, context):
                name = standard_name(ancestor)
                if name in (ARRAY, "Iterable", "Sequence", "Iterator"):
                    return type_argument(ancestor, 0)
                if name == "Map" and isinstance(ancestor, Instance):
                    entry = ancestor.context.file.scopes[ancestor.scope.names["Entry"][0].inner]
                    return (Instance(ancestor.context, entry, ancestor.arguments),)
        return ()
