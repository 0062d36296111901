"""Declaration merging: globals, ambient modules, augmentations, and interfaces that are declared in parts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ctxe_index.languages.typescript import ambient
from ctxe_index.languages.typescript.manifests import best_pattern
from ctxe_index.languages.typescript.probing import TYPESCRIPT
from ctxe_index.languages.typescript.projects import configs_for
from ctxe_index.languages.typescript.scopes import program_files, vocabulary
from ctxe_index.languages.typescript.scopes.vocabulary import Container, ScriptNotes
from ctxe_index.languages.typescript.tsconfig import load_config
from ctxe_index.model import terms
from ctxe_index.model.origins import Origin
from ctxe_index.model.terms import NOWHERE, TYPE, Term, Use
from ctxe_index.resolve.values import Context, Entity, External, File, Instance, Module, Value, Values, merged

if TYPE_CHECKING:
    from ctxe_index.resolve.resolver import Resolver

_TYPES = ("class", "interface")
_GLOBAL = Container(vocabulary.GLOBAL)
_FOR_PACKAGES = ("Window", "ImportMeta")
"""The prelude's types to which installed packages add. For the rest, the search is spared."""


def globals_named(resolver: Resolver, use: Use, asker: File) -> list[Entity]:
    found = list(resolver.cached(_anchor(resolver, asker), _shared, _GLOBAL, use.name))
    if not found and use.space == terms.ANY:
        # A namespace, as in `JSX.Element`, may come with any package that the program imports.
        files = program_files.imported(resolver, asker, lambda summary: use.name in summary.globals)
        found = [entity for file in files for entity in _bound_in(file, _GLOBAL, use.name)]
    return [entity for entity in found if entity.binding.space & use.space]


def around(resolver: Resolver, use: Use, file: File) -> list[Entity]:
    """What a name means that no scope binds: a member of another block of an enclosing namespace, or a global."""
    containers, index = ScriptNotes.of(file.record).containers, use.scope
    while index > 0:
        container, found = containers.get(index), []
        if container and container.root.startswith('"') and not containers[0].root:
            member = terms.attribute(_term_of(container), use.name, use.space)
            found = list(resolver.remembered(resolver.meanings, member, file.context, (container, use.name, use.space)))
        if container and (found := found or in_other_blocks(resolver, Module(file.context, file.scopes[index]), use)):
            return found
        index = file.scopes[index].parent
    return globals_named(resolver, use, file)


def in_other_blocks(resolver: Resolver, module: Module, use: Use) -> list[Entity]:
    """The members that further declarations of a namespace, or augmentations of a module, give it."""
    file = module.context.file
    container = ScriptNotes.of(file.record).containers.get(module.scope.index, Container(""))
    found = list(resolver.cached(_anchor(resolver, file), _shared, container, use.name)) if container.root else []
    found = found or list(_bound_in(file, container, use.name) if container.path else ())
    for entity, other in _augmentations(resolver, file, use.name, []) if not found else ():
        targets = resolver.values(_term_of(other), entity.context)
        wholes = merged(resolver.members.get(one, vocabulary.WHOLE_EXPORT, entity.context) for one in targets)
        if module in targets or module in wholes:
            found.append(entity)
    return [entity for entity in found if entity.binding.space & use.space]


def ambient_modules(resolver: Resolver, asker: File, specifier: str) -> Values:
    """The blocks that declare a module by its name, or else by a pattern such as `*.svg`."""
    own = resolver.augmenting(ambient.DECLARES)
    own = [path for path in own if path.endswith(TYPESCRIPT)]

    def declares(summary: ambient.Summary) -> bool:
        return best_pattern(summary.modules, specifier) is not None

    files = resolver.files(path for path in own if declares(program_files.summary(resolver, path)))
    files += program_files.installed(resolver, asker, declares) or program_files.on_the_way(resolver, declares)
    blocks: dict[str, list[Value]] = {}
    for file in dict.fromkeys(files):
        for index, (root, path) in ScriptNotes.of(file.record).containers.items():
            if root.startswith('"') and not path:
                blocks.setdefault(root[1:], []).append(Module(file.context, file.scopes[index]))
    match = best_pattern(blocks, specifier)
    return tuple(blocks[match[0]]) if match else ()


def is_script(file: File) -> bool:
    return ScriptNotes.of(file.record).containers.get(0) == _GLOBAL


def principal(resolver: Resolver, found: list[Entity]) -> Entity | None:
    """Of the declarations of a class or an interface, the one that stands for all."""
    types = [entity for entity in found if entity.binding.kind in _TYPES and entity.binding.inner != NOWHERE]
    if not types:
        return None
    first = next((one for one in types if one.binding.kind == "class" or one.file.origin is Origin.PRELUDE), types[0])
    container = _container_of(first)
    if container is None or not container.root:
        return first
    if container.root == vocabulary.GLOBAL:
        types = list(resolver.cached(_anchor(resolver, first.file), _shared, container, first.binding.name))
    else:
        types = _originals(resolver, first, container)
    types = [one for one in types if one.binding.kind in _TYPES] or [first]
    return next((one for one in types if one.binding.kind == "class"), types[0])


def is_placeholder(resolver: Resolver, declared: Entity) -> bool:
    """Packages declare empty namesakes of the browser's types, so that they compile without them."""
    scope = declared.file.scopes[declared.binding.inner]
    if declared.file.origin is not Origin.LIBRARY or scope.names or _container_of(declared) != _GLOBAL:
        return False
    bases = resolver.guarded(
        ("placeholder", scope), merged, (resolver.types(one, declared.context) for one in scope.bases)
    )
    others = other_parts(resolver, Instance(declared.context, scope))
    return all(isinstance(base, External) for base in bases) and not any(part.scope.names for part in others)


def other_parts(resolver: Resolver, value: Instance, plugins: Sequence[File] = ()) -> list[Instance]:
    owner, file = value.scope.owner, value.context.file
    if not owner or owner.kind not in _TYPES or owner.inner != value.scope.index:
        return []
    found = declarations(resolver, Entity(owner, file.context), plugins)
    others = (one for one in found if one.binding is not owner and one.binding.kind in _TYPES)
    return [Instance(one.context, one.file.scopes[one.binding.inner]) for one in others]


def declarations(resolver: Resolver, declared: Entity, plugins: Sequence[File] = ()) -> list[Entity]:
    """All that merge with a principal declaration, itself included."""
    name, file, container = declared.binding.name, declared.file, _container_of(declared)
    if container is None:
        return [Entity(binding, declared.context) for binding in declared.scope.names.get(name, ())]
    if container.root:
        found = list(resolver.cached(_anchor(resolver, file), _shared, container, name))
    else:
        found = list(_bound_in(file, container, name))
    for entity, other in _augmentations(resolver, file, name, plugins) if container.root != vocabulary.GLOBAL else ():
        if entity not in found and any(one.binding is declared.binding for one in _originals(resolver, entity, other)):
            found.append(entity)
    return found


def from_plugins(resolver: Resolver, use: terms.Member, context: Context) -> list[Entity]:
    """A member that another package adds to a package's type. The search is long, so it is the last resort."""
    members, found = resolver.members, []
    for receiver in resolver.values(use.receiver, context):
        for ancestor in members.lineage(receiver, context) if isinstance(receiver, Instance) else ():
            if isinstance(ancestor, Instance) and ancestor.name and ancestor.context.file.origin is Origin.LIBRARY:
                files = program_files.imported(resolver, context.file, partial(_augments, ancestor.name))
                for part in other_parts(resolver, ancestor, files) if files else ():
                    found += members.find(
                        Instance(part.context, part.scope, ancestor.arguments), use, context, receiver
                    )
    return found


def intrinsic_elements(resolver: Resolver, file: File) -> Values:
    """`JSX.IntrinsicElements`: of the runtime that the config names, or else the global one."""
    tree = resolver.project.tree
    configs = configs_for(tree, file.path) if file.origin is Origin.PROJECT else ()
    source = tree.cached(load_config, configs[0]).jsx_import_source if configs else "react"
    holders = (
        terms.attribute(vocabulary.imported(f"{source}/jsx-runtime"), "JSX"),
        terms.Name("JSX", NOWHERE, 0, terms.ANY),
    )
    elements = (resolver.types(terms.attribute(holder, "IntrinsicElements", TYPE), file.context) for holder in holders)
    return next((found for found in elements if any(isinstance(one, Instance) for one in found)), ())


def _augments(name: str, summary: ambient.Summary) -> bool:
    return name in summary.augmented


def _anchor(resolver: Resolver, file: File) -> Context:
    """Where what holds for the whole program is remembered."""
    return resolver.standard(file.rules, "Array")[0].context


def _container_of(entity: Entity) -> Container | None:
    return ScriptNotes.of(entity.file.record).containers.get(entity.binding.scope)


def _bound_in(file: File, container: Container, name: str) -> Iterator[Entity]:
    for index, other in ScriptNotes.of(file.record).containers.items():
        if other == container:
            yield from (Entity(binding, file.context) for binding in file.scopes[index].names.get(name, ()))


def _shared(resolver: Resolver, container: Container, name: str) -> Iterable[Entity]:
    """The declarations of a name in a global namespace or an ambient module: the prelude's first."""
    asker = program_files.entry(resolver) or next(resolver.files_read(), None)
    standard = resolver.standard(asker.rules, name) if asker and container == _GLOBAL else []
    files = program_files.declaring(resolver, name)
    if asker and (not standard or name in _FOR_PACKAGES):

        def may_declare(summary: ambient.Summary) -> bool:
            if container.root == vocabulary.GLOBAL:
                return {name, *container.path[:1]} <= summary.globals
            return container.root[1:] in summary.modules

        files += program_files.installed(resolver, asker, may_declare)
        files += program_files.on_the_way(resolver, may_declare) if container != _GLOBAL else []
    return [*standard, *(entity for file in dict.fromkeys(files) for entity in _bound_in(file, container, name))]


def _augmentations(
    resolver: Resolver, home: File, name: str, plugins: Sequence[File]
) -> Iterator[tuple[Entity, Container]]:
    """What any `declare module` declares under a name."""
    files = [home, *program_files.declaring(resolver, name), *plugins]
    if home.origin is Origin.LIBRARY:
        files += program_files.installed(resolver, home, partial(_augments, name))
    for file in dict.fromkeys(files):
        for index, container in ScriptNotes.of(file.record).containers.items():
            if container.root.startswith('"'):
                for binding in file.scopes[index].names.get(name, ()):
                    yield from [(Entity(binding, file.context), container)] * (binding.kind != "import")


def _term_of(container: Container) -> Term | None:
    term: Term | None = vocabulary.imported(container.root[1:])
    for name in container.path:
        term = terms.attribute(term, name)
    return term


def _originals(resolver: Resolver, entity: Entity, container: Container) -> list[Entity]:
    """What the module that a block names exports under the name of one of the block's types."""
    use = terms.attribute(_term_of(container), entity.binding.name, TYPE)
    return list(resolver.remembered(resolver.meanings, use, entity.context, ("originals", entity.binding)))
