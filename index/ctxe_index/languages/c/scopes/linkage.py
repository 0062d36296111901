"""Joins prototypes and forward declarations with their definitions, as a linker would."""

from collections.abc import Hashable

from ctxe_index.base.paths import folder_of
from ctxe_index.languages.c.reading import using_key
from ctxe_index.languages.c.scopes.visibility import includes
from ctxe_index.languages.c.scopes.vocabulary import CNotes, Signature
from ctxe_index.model import terms
from ctxe_index.model.record import Binding, Flag
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.rules import related
from ctxe_index.resolve.values import Context, Entity, Instance, Namespace, Static, preferring

FUNCTIONS = ("function", "method", "constructor")
CLASSES = ("class", "struct", "enum")
_VARIABLES = ("variable", "field")


def is_incomplete(entity: Entity) -> bool:
    return Flag.INCOMPLETE in entity.binding.flags


def definitions(resolver: Resolver, declaration: Entity) -> list[Entity]:
    """Those of a prototype, an `extern` variable or a forward declaration."""
    path, graph = declaration.file.path, includes(resolver)
    kin = _kin(resolver, declaration)
    found = [other for other in kin if not is_incomplete(other) and declaration.identity in _declarations(other, kin)]
    if declaration.binding.kind in CLASSES:
        # A type in a source file is that file's own, unless the file includes the declaration.
        found = [other for other in found if len(graph.above(other.file.path)) > 1 or _includes(resolver, other, path)]
    return preferring(
        found,
        lambda other: other.file.path == path,
        lambda other: _includes(resolver, other, path) or other.file.path in graph.below(path),
    )


def nearest(found: list[Entity], path: str) -> list[Entity]:
    """Of definitions in several files, such as one for each platform, those that a file most likely links with."""
    return preferring(found, lambda one: one.file.path == path, lambda one: folder_of(one.file.path) == folder_of(path))


def namesakes(resolver: Resolver, entity: Entity) -> list[Entity]:
    binding, graph = entity.binding, includes(resolver)
    if entity.scope.kind in ("function", "block") or binding.kind in ("type parameter", "import"):
        return [entity]
    kin = _kin(resolver, entity)
    if binding.kind == "namespace":
        return kin
    if binding.kind not in (*FUNCTIONS, *_VARIABLES):
        # Two that one file includes are alternatives, which the preprocessor chooses between.
        alike = [other for other in kin if not is_incomplete(other) and graph.meet(other.file.path, entity.file.path)]
        return [entity, *alike, *_other_spellings(resolver, entity)]
    defined = definitions(resolver, entity) if is_incomplete(entity) else [entity]
    group = {other.identity: other for other in [entity, *defined]}
    for other in kin:
        if is_incomplete(other):
            own = definitions(resolver, other)
            is_alike = not own and _same_signature(other, entity) and graph.meet(other.file.path, entity.file.path)
            if is_alike or any(one.identity == known.identity for one in own for known in defined):
                group |= {one.identity: one for one in [other, *own]}
        elif other.file is entity.file and _same_signature(other, entity):
            group[other.identity] = other
    return list(group.values())


def _other_spellings(resolver: Resolver, entity: Entity) -> list[Entity]:
    """After `typedef struct node node;` both names are one type."""
    name = entity.binding.name
    if entity.binding.kind == "type":
        return _tags_named_by(resolver, entity)
    paths = {path for path, symbol in resolver.project.symbols_named(name) if symbol.kind == "type"}
    aliases = [
        Entity(binding, file.context)
        for file in (resolver.files(sorted(paths)) if entity.binding.kind in CLASSES else ())
        for scope in file.scopes
        for binding in scope.names.get(name, ())
        if binding.kind == "type" and related(file.rules, entity.file.rules)
    ]
    return [alias for alias in aliases if any(t.identity == entity.identity for t in _tags_named_by(resolver, alias))]


def _tags_named_by(resolver: Resolver, alias: Entity) -> list[Entity]:
    written = alias.binding.type
    if isinstance(written, terms.Object):
        owner = alias.file.scopes[written.scope].owner
        return [Entity(owner, alias.context)] if owner and owner.name == alias.binding.name else []
    if isinstance(written, terms.Name) and written.name == alias.binding.name:
        return [tag for tag in resolver.meanings(written, alias.context) if tag.binding.kind in CLASSES]
    return []


def _includes(resolver: Resolver, entity: Entity, path: str) -> bool:
    return path in includes(resolver).below(entity.file.path)


def _kin(resolver: Resolver, entity: Entity) -> list[Entity]:
    """The declarations in all files that have its name, its sort, and its class or namespace."""
    binding, file = entity.binding, entity.file
    return list(resolver.remembered(_Kin(resolver).find, binding, file.context))


class _Kin:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def find(self, binding: Binding, context: Context) -> list[Entity]:
        resolver, entity, file = self._resolver, Entity(binding, context), context.file
        home = self._home(entity)
        owner = "" if isinstance(home, str) else entity.scope.owner.name if entity.scope.owner else ""
        paths = {
            path
            for path, symbol in resolver.project.symbols_named(binding.name)
            if symbol.container.endswith(owner) and related(file.rules, resolver.project.rules_for(path))
        }
        paths.update(resolver.project.tree.providers(using_key(binding.name)))
        if Flag.PRIVATE in binding.flags or file.is_prelude:
            paths &= includes(resolver).below(file.path) | includes(resolver).above(file.path)
        found = [
            Entity(other, held.context)
            for held in dict.fromkeys([file, *resolver.files(sorted(paths))])
            for scope in held.scopes
            for other in scope.names.get(binding.name, ())
            if _sort(other) == _sort(binding)
            and (held is file or (Flag.PRIVATE in other.flags) == (Flag.PRIVATE in binding.flags))
        ]
        return [other for other in found if self._home(other) == home]

    def _home(self, entity: Entity) -> Hashable:
        scope = entity.scope
        for value in self._resolver.values(scope.extends, entity.file.context):
            if isinstance(value, Namespace):
                return value.key
            if isinstance(value, Static) and isinstance(value.instance, Instance):
                return value.instance.scope
        return scope.key or scope


def _sort(binding: Binding) -> Hashable:
    return next((sort for sort in (FUNCTIONS, CLASSES, _VARIABLES) if binding.kind in sort), binding.kind)


def _declarations(definition: Entity, kin: list[Entity]) -> list[tuple[str, int]]:
    """By the types of the parameters; or, where aliases spell those differently, by their number."""
    declared = [other for other in kin if is_incomplete(other)]
    if found := [other.identity for other in declared if _same_signature(other, definition)]:
        return found
    defined = [other for other in kin if not is_incomplete(other)]
    left = [
        other
        for other in declared
        if _outline(other) == _outline(definition) and not any(_same_signature(other, one) for one in defined)
    ]
    return [other.identity for other in left] if len(set(map(signature_of, left))) == 1 else []


def signature_of(entity: Entity) -> Signature | None:
    """None where nothing overloads: in C, and for what is no function."""
    notes = CNotes.of(entity.file.record)
    return notes.signatures.get(entity.binding.at) if notes.is_cpp else None


def _same_signature(one: Entity, other: Entity) -> bool:
    """A header that both languages can read may declare overloads all the same."""
    signatures = [CNotes.of(entity.file.record).signatures.get(entity.binding.at) for entity in (one, other)]
    return signatures[0] == signatures[1] or not (signature_of(one) or signature_of(other))


def _outline(entity: Entity) -> Hashable:
    signature = CNotes.of(entity.file.record).signatures.get(entity.binding.at)
    return signature and (len(signature.parameters), signature.qualifiers)
