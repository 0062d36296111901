"""Finds modules, crates and macros for the resolver."""

from collections.abc import Iterator

from msgspec.structs import replace

from ctxe_index.languages.rust import cargo, modules
from ctxe_index.languages.rust.imports import CRATE, crate_named
from ctxe_index.languages.rust.scopes.vocabulary import MACRO, CrateRoot, RustNotes
from ctxe_index.model import terms
from ctxe_index.model.origins import PRELUDE_PATH
from ctxe_index.model.record import Binding, Flag, Scope
from ctxe_index.model.terms import Use
from ctxe_index.resolve.resolver import Resolver
from ctxe_index.resolve.values import Context, Entity, File, Module


def root_of(resolver: Resolver, file: File) -> Module | None:
    return resolver.module(_root_path(resolver, file.path))


def module_around(file: File, scope: Scope) -> Module:
    while scope.kind not in ("module", "namespace"):
        scope = file.scopes[scope.parent]
    return Module(file.context, scope)


def module_above(resolver: Resolver, module: Module) -> Module | None:
    file = module.context.file
    if module.scope.owner:
        return module_around(file, file.scopes[module.scope.owner.scope])
    place = modules.parent_of(resolver.project.tree, modules.ModuleId(file.path))
    if not place or not (parent := resolver.file(place.file)):
        return None
    scope = parent.scopes[0]
    for name in place.inline:
        scope = next((parent.scopes[b.inner] for b in scope.names.get(name, ()) if b.kind == "namespace"), scope)
    return Module(parent.context, scope)


def seen_by_glob(resolver: Resolver, module: Module, importer: File) -> Module:
    """A glob takes private names only from the modules around it."""
    path = module.context.file.path
    if path == importer.path or path in resolver.project.tree.cached(modules.ancestry, importer.path):
        return module
    return resolver.remembered(_public_part, module.scope, module.context)[0]


def _public_part(scope: Scope, context: Context) -> list[Module]:
    names = {name: [b for b in namesakes if Flag.PUBLIC in b.flags] for name, namesakes in scope.names.items()}
    globs = tuple(glob for glob in scope.wildcards if glob in RustNotes.of(context.file.record).public_globs)
    return [Module(context, replace(scope, names=names, wildcards=globs))]


def crates_named(resolver: Resolver, use: Use, file: File) -> list[Entity]:
    """What the first name of a path means where no scope has it."""
    tree = resolver.project.tree
    link = crate_named(tree, file.path, use.name)
    if link:
        crate = resolver.module(link.target) if link.target else None
        return [resolver.names.declaration_of(crate)] if crate else []
    if not (root := root_of(resolver, file)):
        return []
    package = cargo.package_of(tree, root.context.file.path)
    from_root = package and package.is_2015 and file.record.roles.get(use.at) == "import"
    return [
        Entity(binding, root.context)
        for binding in root.scope.names.get(use.name, ())
        if from_root or _is_extern_crate(binding)
    ]


def macros_in_reach(resolver: Resolver, use: Use, context: Context) -> list[Entity]:
    """A macro is seen in the modules below its own, and above as far as `#[macro_use]` lifts it."""
    if not resolver.declaring(use.name):
        return []
    file = context.file
    module: Module | None = module_around(file, file.scopes[use.scope])
    seen: set[Scope] = set()
    while module and module.scope not in seen:
        if found := list(_lifted(resolver, module, use.name, seen)):
            return found
        module = module_above(resolver, module)
    return exported_macros(resolver, _root_path(resolver, file.path), use.name)


def exported_macros(resolver: Resolver, root: str, name: str) -> list[Entity]:
    """`#[macro_export]` puts a macro at its crate's root, wherever it stands."""
    paths = [path for path in sorted(resolver.declaring(name)) if path.endswith(".rs")]
    return [
        Entity(binding, file.context)
        for file in resolver.files(path for path in paths if _root_path(resolver, path) == root)
        for scope in file.scopes
        for binding in scope.names.get(name, ())
        if Flag.MACRO_EXPORT in binding.flags
    ]


def _lifted(resolver: Resolver, module: Module, name: str, seen: set[Scope]) -> Iterator[Entity]:
    if module.scope in seen:
        return
    seen.add(module.scope)
    own = [binding for binding in module.scope.names.get(name, ()) if binding.space == MACRO]
    yield from (Entity(binding, module.context) for binding in own)
    lifting = [b for namesakes in module.scope.names.values() for b in namesakes if Flag.MACRO_USE in b.flags]
    for binding in lifting if not own else ():
        for inner in resolver.evaluation.value_of(Entity(binding, module.context)):
            if isinstance(inner, Module) and _is_extern_crate(binding):
                yield from exported_macros(resolver, inner.context.file.path, name)
            elif isinstance(inner, Module):
                yield from _lifted(resolver, inner, name, seen)


def _is_extern_crate(binding: Binding) -> bool:
    crate = binding.value.meaning if isinstance(binding.value, terms.Spelled) else None
    return isinstance(crate, CrateRoot) or (isinstance(crate, terms.Module) and crate.statement.form == CRATE)


def _root_path(resolver: Resolver, path: str) -> str:
    return path if path == PRELUDE_PATH else resolver.project.tree.cached(modules.crate_root, path)
