"""The rules that Java and Kotlin share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, ClassVar

from ctxe_index.languages import rules_of
from ctxe_index.languages.jvm import packages
from ctxe_index.languages.jvm.conversions import NUMBERS, primitive_of, standard_name
from ctxe_index.languages.jvm.overloads import Ranking, paired
from ctxe_index.languages.jvm.vocabulary import (
    ACCESSOR,
    ARITHMETIC,
    ARRAY,
    CALL_MEMBER,
    COMPONENTS,
    FOREIGN,
    JDK,
    METHOD,
    STRING,
    jdk,
)
from ctxe_index.model import terms
from ctxe_index.model.languages import BY_EXTENSION
from ctxe_index.model.record import HIDDEN, PRIVATE, Binding, Scope
from ctxe_index.model.terms import TYPE, VALUE, Term
from ctxe_index.resolve.rules import Rules
from ctxe_index.resolve.values import (
    PRELUDE,
    Context,
    Entity,
    File,
    Function,
    Instance,
    Namespace,
    Outside,
    Super,
    Value,
    Values,
    Variable,
    merged,
    type_argument,
)

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

_STANDARD_ROOTS = ("java", "javax", "kotlin")


def in_jdk(resolver: Resolver, name: str) -> list[Entity]:
    java = rules_of(BY_EXTENSION[".java"])
    return resolver.standard(java, name) if java else []


def in_space(use: Term, space: int) -> Term:
    return (*use[:4], space, *use[5:])


def scopes_around(use: Term, file: File) -> Iterator[Scope]:
    """From the innermost on, without the file's own."""
    index = use[3]
    while index:
        yield file.scopes[index]
        index = file.scopes[index].parent


def function_of(entity: Entity) -> Function:
    return Function(entity.context, entity.file.scopes[entity.binding.inner])


class JvmRules(Rules):
    family = "jvm"
    members_in_scope = "always"
    overloads = True
    ties_are_possible = True
    call_member = CALL_MEMBER
    in_phases: ClassVar[bool]
    """See `Ranking`."""

    # Names

    def namespace_files(self, resolver: Resolver, key: str, name: str) -> Iterable[str]:
        return ()  # Which files count depends on who asks; see `in_package`.

    def is_built_in(self, name: str) -> bool:
        return name[:1].isupper()

    def in_package(self, resolver: Resolver, package: str, use: Term, asker: File) -> list[Entity]:
        name = use[1]
        declaring = resolver.files(resolver.project.tree.cached(packages.declaring, asker.path, package, name))
        if use[4] & TYPE and any(file.rules is not self and name not in file.scopes[0].names for file in declaring):
            # The class that Kotlin makes of a file's top level.
            return [resolver.stand_in(name, terms.namespace(package), asker.context)]
        own = [asker] if asker.record.notes.get("package", "") == package else []
        return [
            Entity(binding, file.context)
            for file in dict.fromkeys([*own, *declaring])
            for binding in file.scopes[0].names.get(name, ())
            if binding.space & use[4] and binding.kind != "import" and (file is asker or not binding.flags & PRIVATE)
        ]

    def top_level(self, resolver: Resolver, use: Term, file: File) -> Iterator[list[Entity]]:
        """What the imports, the package and the wildcards each have under a name."""
        own = [Entity(binding, file.context) for binding in file.scopes[0].names.get(use[1], ())]
        own = [entity for entity in own if entity.binding.space & use[4]]
        if file.path == PRELUDE:
            yield own
            return
        imported = resolver.names.follow([entity for entity in own if entity.binding.kind == "import"], use[4])
        yield [entity for entity in imported if entity.binding.space & use[4]]
        yield self.in_package(resolver, file.record.notes.get("package", ""), use, file)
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

    def members(self, resolver: Resolver, receiver: Value, use: Term, context: Context) -> list[Entity]:
        """Without those that are private to another file."""
        found = resolver.members.find(receiver, use, context)
        return [entity for entity in found if entity.file is context.file or not entity.binding.flags & PRIVATE]

    def unbound(self, resolver: Resolver, use: Term, context: Context) -> list[Entity]:
        name = use[1]
        if not use[4] & TYPE:
            return []
        if found := in_jdk(resolver, name):
            return found
        is_root = name in _STANDARD_ROOTS or resolver.project.tree.providers(packages.root_key(name))
        return [resolver.stand_in(name, terms.namespace(name), context)] if is_root else []

    def missing_member(self, resolver: Resolver, receiver: Value, use: Term, context: Context) -> list[Entity]:
        if isinstance(receiver, Namespace):
            return self.in_package(resolver, receiver.key, use, context.file) or self.beyond(
                resolver, receiver.key, use, context
            )
        is_instance = isinstance(receiver, Instance | Variable | Super) or (
            isinstance(receiver, Outside) and receiver.is_instance
        )
        return self.of_object(resolver, use, context) if is_instance else []

    def of_object(self, resolver: Resolver, use: Term, context: Context) -> list[Entity]:
        """What every class inherits."""
        bases = resolver.types(jdk("Object"), context) if use[4] & METHOD else ()
        return [entity for base in bases for entity in resolver.members.find(base, use, context)]

    def beyond(self, resolver: Resolver, package: str, use: Term, context: Context) -> list[Entity]:
        """What a name in a package is that the project does not declare."""
        name = use[1]
        if not name[:1].isupper():
            return [resolver.stand_in(name, terms.namespace(f"{package}.{name}".lstrip(".")), context)]
        if package.partition(".")[0] in _STANDARD_ROOTS and (found := in_jdk(resolver, name)):
            return found
        return [resolver.stand_in(name, (FOREIGN, name), context)]

    # Calls

    def pairs(self, function: Scope, call: Term) -> Iterable[tuple[Binding, int]] | None:
        return paired(function, call)

    def contenders(self, resolver: Resolver, overloads: list[Function], call: Term, context: Context) -> list[Function]:
        return Ranking(resolver, call, context, in_phases=self.in_phases).best(overloads)

    def fitting(self, resolver: Resolver, found: list[Entity], call: Term, context: Context) -> list[Entity]:
        """Of functions, those that the call may run."""
        functions = {function_of(entity): entity for entity in found}
        return [functions[function] for function in self.contenders(resolver, list(functions), call, context)]

    def constructors(self, resolver: Resolver, use: Term, context: Context) -> list[Entity]:
        """What a use in the space of constructors means. An implicit constructor is known by its class."""
        call = context.file.record.calls[use[2]]
        named = call[1][1] if call[1][0] == terms.APPLY else call[1]
        spelled = resolver.meanings(named, context) if named[0] in terms.REFERENCES else []
        if any(entity.binding.kind == "type" for entity in spelled):
            return spelled
        run = [function for function in resolver.calls.targets(call, context) if function.scope.owner]
        owners = [Entity(owner, f.context.file.context) for f in run if (owner := f.scope.owner)]
        if len(owners) == 1 and owners[0].binding.flags & HIDDEN:
            return spelled or owners
        is_constructed = owners and all(owner.binding.kind == "constructor" for owner in owners)
        return owners if is_constructed else spelled

    def namesakes(self, resolver: Resolver, declared: Entity) -> list[Entity]:
        return [declared]

    # Values

    def evaluate(self, resolver: Resolver, term: Term, context: Context, as_type: bool) -> Values:
        tag = term[0]
        if tag == JDK:
            arguments = resolver.lazy_types(term[2], context)
            return merged(resolver.evaluation.type_named_by(found, arguments) for found in in_jdk(resolver, term[1]))
        if tag == FOREIGN:
            return (Outside(term[1], is_instance=as_type),)
        if tag == ACCESSOR:
            return (Function(context, term[1]),)
        if tag == ARITHMETIC:
            return self._arithmetic(resolver, term[1], [resolver.values(part, context) for part in term[2]], context)
        return super().evaluate(resolver, term, context, as_type)

    def _arithmetic(self, resolver: Resolver, may_join: bool, operands: list[Values], context: Context) -> Values:
        if may_join and any(standard_name(value) == "String" for operand in operands for value in operand):
            return resolver.values(STRING, context)
        kinds = {primitive_of(operand[0]) if operand else "" for operand in operands}
        if "" in kinds:
            return ()
        widest = next((name for name in NUMBERS[:2:-1] if name in kinds), "int")
        return (Outside("boolean" if "boolean" in kinds else widest),)

    def unpacked(self, resolver: Resolver, whole: Instance, position: int) -> Values:
        names = whole.context.file.record.notes.get(COMPONENTS, {}).get(whole.scope.index, ())
        if position < len(names):
            found = resolver.members.find(whole, terms.implied(names[position], VALUE), whole.context)
            return resolver.evaluation.values_of(found)
        return type_argument(whole, position) if standard_name(whole) == "Entry" else ()

    def part(self, resolver: Resolver, whole: Value, operation: str) -> Values:
        if not isinstance(whole, Instance | Variable):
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
