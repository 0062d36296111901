"""Where PHP differs from the resolver's defaults."""

from collections.abc import Iterable

from ctxe_index.languages.php import grammar
from ctxe_index.languages.php.imports import declaration_key, declaring_files, namespace_key
from ctxe_index.languages.php.scopes.renaming import NAMING
from ctxe_index.languages.php.scopes.vocabulary import CONSTANT, FUNCTION, METHOD, VARIABLE, CaseOf, Documented
from ctxe_index.model import terms
from ctxe_index.model.record import Record
from ctxe_index.model.terms import TYPE, Term, Use
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.rules import Rules
from ctxe_index.resolve.values import Context, Entity, External, Instance, Lazy, Value, Values, merged, type_argument

_FORMS = {TYPE: "class", FUNCTION: "function", CONSTANT: "const"}


class PhpRules(Rules):
    naming = NAMING
    constructor = grammar.CONSTRUCTOR
    call_member = "__invoke"
    named_arguments = True

    def lower(self, source: bytes, extension: str) -> Record:
        from ctxe_index.languages.php.scopes.lowering import lower

        return lower(source)

    def namespace_files(self, resolver: Resolver, key: str, name: str) -> Iterable[str]:
        path = grammar.qualified(key.partition(":")[2], name)
        return [
            file for form in _FORMS.values() for file in resolver.project.tree.providers(declaration_key(form, path))
        ]

    def unbound(self, resolver: Resolver, use: Use, context: Context) -> list[Entity]:
        """Functions and constants fall back to the global namespace, and classes do not."""
        is_global = use.space in (FUNCTION, CONSTANT)
        return resolver.names.in_namespace(namespace_key(""), use, context.file) if is_global else []

    def missing_member(self, resolver: Resolver, receiver: Value, use: terms.Member, context: Context) -> list[Entity]:
        """The letter case of a method's name does not matter."""
        if use.space != METHOD or not isinstance(receiver, Instance):
            return []
        for ancestor in resolver.members.lineage(receiver, context):
            for name in ancestor.scope.names if isinstance(ancestor, Instance) else ():
                if name != use.name and name.lower() == use.name.lower():
                    return resolver.members.find(receiver, terms.implied(name, METHOD), context)
        return []

    def choose(self, resolver: Resolver, use: Use, context: Context, found: list[Entity]) -> list[Entity]:
        """Of several files that declare a name, the one that the asking file would load."""
        paths = {entity.file.path for entity in found}
        if len(paths) < 2 or use.space not in _FORMS or any(entity.scope.kind != "namespace" for entity in found):
            return found
        project, asker = resolver.project, context.file.path
        name = grammar.qualified(found[0].scope.key.partition(":")[2], found[0].binding.name)
        loaded = (
            paths & {asker}
            or paths & {edge.target for edge in project.edges_from([asker])}
            or declaring_files(project.tree, asker, _FORMS[use.space], name)
        )
        return [entity for entity in found if entity.file.path in loaded] or found

    def namesakes(self, resolver: Resolver, declared: Entity) -> list[Entity]:
        """A promoted parameter is also a property."""
        if declared.binding.space == VARIABLE or declared.binding.kind == "field":
            same = [other for other in declared.file.record.bindings() if other.at == declared.binding.at]
            return [Entity(other, declared.context) for other in same if other.name == declared.binding.name]
        return super().namesakes(resolver, declared)

    def evaluate(self, resolver: Resolver, term: Term, context: Context, as_type: bool) -> Values:
        found = resolver.types(term.type, context) if isinstance(term, CaseOf | Documented) else ()
        if isinstance(term, CaseOf):
            return tuple(v for v in found if isinstance(v, Instance) and v.scope.owner and v.scope.owner.kind == "enum")
        return tuple(value for value in found if not isinstance(value, External))

    def part(self, resolver: Resolver, whole: Value, operation: str) -> Values:
        if not isinstance(whole, Instance):
            return type_argument(whole, -1)

        def result(method: str) -> Values:
            return resolver.calls.results(resolver.members.get(whole, method, whole.context), whole.context)

        if operation == "item":
            return result("offsetGet")
        iterators = [iterator for iterator in result("getIterator") if not isinstance(iterator, Instance)]
        return result("current") or merged(
            resolver.evaluation.part(i, operation, None, whole.context) for i in iterators
        )

    def assigned(self, resolver: Resolver, declared: Values, value: Lazy) -> Values:
        """A parameter's type does not bind what is assigned to it later."""
        return value()
