"""Where C# differs from the resolver's defaults."""

import re
from collections.abc import Iterable

from ctxe_index.languages.csharp import projects
from ctxe_index.languages.csharp.scopes.choosing import Choice, all_parts
from ctxe_index.languages.csharp.scopes.lookup import Lookup
from ctxe_index.languages.csharp.scopes.overloads import CSharpOverloading, is_value_type
from ctxe_index.languages.csharp.scopes.renaming import NAMING
from ctxe_index.languages.csharp.scopes.vocabulary import (
    WIDENINGS,
    Arithmetic,
    ByReference,
    CSharpNotes,
    ExternalName,
    NonNull,
    Nullable,
    Result,
    TargetTyped,
)
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag, Record
from ctxe_index.model.terms import NOWHERE, Term, Use
from ctxe_index.resolve.overloads import kind_of, shape_of, standard_name
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.rules import Rules, extension_key, read_prelude
from ctxe_index.resolve.values import (
    Context,
    Entity,
    External,
    File,
    Function,
    Instance,
    Namespace,
    Static,
    Value,
    Values,
    merged,
    type_argument,
)

_REFERENCE_TAG = re.compile(r'<(?:see|seealso|paramref|typeparamref) \w+="([^"]*)"\s*/>')
_NAMED_TAG = re.compile(r'<(?:param|typeparam|exception) \w+="([^"]*)"\s*>')
_TAG = re.compile(r"</?[a-z]+(?: [^<>]*)?/?>")
_OBJECT_MEMBERS = ("ToString", "Equals", "GetHashCode", "GetType")


class CSharpRules(Rules):
    prelude, prelude_extension = read_prelude(__file__, ".cs")
    naming = NAMING
    members_in_scope = "always"
    overloads = True
    overloading = CSharpOverloading
    ties_are_possible = True
    open_types = True
    named_arguments = True

    def lower(self, source: bytes, extension: str) -> Record:
        from ctxe_index.languages.csharp.scopes.lowering import lower

        return lower(source)

    # Names

    def namespace_files(self, resolver: Resolver, key: str, name: str) -> Iterable[str]:
        return ()  # Which files count depends on the asker's project, so `missing_member` looks.

    def extension_files(self, resolver: Resolver, type_name: str, home: File) -> Iterable[str]:
        tree = resolver.project.tree
        paths = tree.providers(extension_key(type_name)) if not home.is_prelude else ()
        own = projects.home_of(tree, home.path) if paths else None
        return [path for path in paths if own is None or projects.home_of(tree, path) in (own, None)]

    def unbound(self, resolver: Resolver, use: Use, context: Context) -> list[Entity]:
        return Lookup(resolver, context.file).name(use)

    def missing_member(self, resolver: Resolver, receiver: Value, use: terms.Member, context: Context) -> list[Entity]:
        if isinstance(receiver, Namespace):
            lookup = Lookup(resolver, context.file)
            return lookup.in_namespace(receiver.key, use) or lookup.external(use.name)
        if isinstance(receiver, External) and not receiver.is_instance and not use.space & terms.VALUE:
            return resolver.standard(self, use.name)
        if isinstance(receiver, Function) and use.name == "Invoke":
            return [resolver.stand_in(use.name, use.receiver, context)]
        if use.name in _OBJECT_MEMBERS:
            return resolver.members.find(resolver.evaluation.standard("Object", (), context)[0], use, context)
        return []

    def choose(self, resolver: Resolver, use: Use, context: Context, found: list[Entity]) -> list[Entity]:
        return Choice(resolver, use, context).among(found)

    def namesakes(self, resolver: Resolver, declared: Entity) -> list[Entity]:
        """Members with equal parameters are one, whether they are partial or stand in branches of `#if`."""
        binding, context = declared
        if binding.scope == NOWHERE or binding.kind == "import":
            return [declared]
        if binding.kind not in ("method", "constructor", "function"):
            parts = all_parts(resolver, declared)
            others = resolver.names.redeclarations(declared)
            return parts + [other for other in others if not (other.binding.flags | binding.flags) & Flag.EXPLICIT]
        holder = Instance(context.file.context, declared.scope)
        alike = [
            Entity(other, part.context)
            for part in (resolver.members.parts(holder, context) if holder.scope.key else [holder])
            for other in part.scope.names.get(binding.name, ())
            if other.at == binding.at
            or (other.space == binding.space and not (other.flags | binding.flags) & Flag.EXPLICIT)
        ]
        own = next((entity for entity in alike if entity.identity == declared.identity), declared)
        return [entity for entity in alike if _signature(resolver, entity) == _signature(resolver, own)] or [declared]

    def other_names(self, declared: Entity) -> Iterable[str]:
        short = declared.binding.name.removesuffix("Attribute")
        return [short] if short and declared.binding.kind == "class" else []

    def extends_external(self, resolver: Resolver, member: Entity) -> bool:
        extensions = CSharpNotes.of(member.file.record).extensions.get(member.binding.name, ())
        return any(extension.member.at == member.binding.at for extension in extensions)

    # Values

    def evaluate(self, resolver: Resolver, term: Term, context: Context, as_type: bool) -> Values:
        match term:
            case Nullable():
                inner = resolver.types(term.type, context)
                is_wrapped = any(map(is_value_type, inner))
                return resolver.evaluation.standard("Nullable", (lambda: inner,), context) if is_wrapped else inner
            case NonNull():
                return merged(map(_plain, resolver.values(term.value, context)))
            case Result():
                # The common resolver takes a call of an external name for a construction, which here needs `new`.
                is_external = any(isinstance(callee, External) for callee in resolver.values(term.call.callee, context))
                return () if is_external else resolver.values(term.call, context)
            case Arithmetic():
                return _arithmetic(resolver.values(term.left, context), resolver.values(term.right, context))
            case ExternalName():
                return (External(term.name, is_instance=as_type),)
            case ByReference():
                return resolver.values(term.value, context)
            case TargetTyped():
                return resolver.guarded(id(term), resolver.values, context.file.scopes[term.scope].expected, context)
        return ()

    def part(self, resolver: Resolver, whole: Value, operation: str) -> Values:
        if not isinstance(whole, Instance):
            return ()
        if operation == "unwrap":
            return type_argument(whole, 0) if standard_name(whole).endswith("Task") else ()
        if operation != "element":
            return ()
        members, context = resolver.members, whole.context
        for ancestor in members.lineage(whole, context):
            if standard_name(ancestor) == "IEnumerable" and ancestor.arguments:
                return type_argument(ancestor, 0)
        enumerators = resolver.calls.results(members.get(whole, "GetEnumerator", context), context)
        return merged(members.get(enumerator, "Current", context) for enumerator in enumerators)

    def unpacked(self, resolver: Resolver, whole: Instance, position: int) -> Values:
        inside = resolver.members.context_in(whole, whole)
        if whole.scope.parameters:
            return merged(resolver.types(field.type, inside) for field in whole.scope.parameters[position:][:1])
        ways = [way for way in resolver.members.get(whole, "Deconstruct", inside) if isinstance(way, Function)]
        outs = ways[0].scope.parameters[position:][:1] if len(ways) == 1 else ()
        return merged(resolver.types(out.type, ways[0].context) for out in outs)

    # Text

    def doc(self, source: bytes, binding: Binding) -> str:
        text = _NAMED_TAG.sub(r"\1: ", _REFERENCE_TAG.sub(r"\1", super().doc(source, binding)))
        return "\n".join(filter(None, map(str.strip, _TAG.sub("", text).split("\n"))))


def _signature(resolver: Resolver, method: Entity) -> object:
    scope = method.file.scopes[method.binding.inner]
    shapes = [
        (shape_of(resolver.types(p.type, method.context)), Flag.BY_REFERENCE in p.flags) for p in scope.parameters
    ]
    spelled = [terms.last_name(parameter.type) for parameter in scope.parameters]
    return shapes, spelled, len(scope.type_parameters)


def _plain(value: Value) -> Values:
    return type_argument(value, 0) if standard_name(value) == "Nullable" else (value,)


def _arithmetic(left: Values, right: Values) -> Values:
    """The type of `a + b` and its like. That of an operator which a type defines is not followed."""
    if strings := tuple(value for value in left + right if standard_name(value) == "String"):
        return strings[:1]
    if not left or not right or isinstance(left[0], Static):
        return ()
    one, other = standard_name(left[0]), standard_name(right[0])
    if kind_of(left[0]) == "enum" or one == other == "Boolean":
        return left
    wider = right if other in WIDENINGS.get(one, ()) else left
    is_promoted = "Int32" in WIDENINGS.get(standard_name(wider[0]), ())
    return wider if one in WIDENINGS and other in WIDENINGS and not is_promoted else ()
