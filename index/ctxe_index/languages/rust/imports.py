"""Where `mod`, `use`, `extern crate` and `include!` lead."""

from collections.abc import Sequence

from ctxe_index.base.paths import folder_of, join
from ctxe_index.languages.rust import cargo, modules
from ctxe_index.languages.rust.modules import ModuleId
from ctxe_index.model.facts import Import
from ctxe_index.model.links import EXTERNAL, OUTSIDE, UNRESOLVED, Link, Tree, resolved

# An import's forms. Its `names` are the inline modules around it.
USE, MOD, PLACED, CRATE, INCLUDE = "use", "mod", "path", "crate", "include"
STANDARD_CRATES = ("std", "core", "alloc", "proc_macro", "test")


def link(tree: Tree, path: str, statement: Import) -> Sequence[Link]:
    here, specifier = ModuleId(path, statement.names), statement.specifier
    if statement.form == USE:
        return _use(tree, here, specifier.split("::"))
    if statement.form == CRATE:
        return [crate_named(tree, path, specifier) or EXTERNAL[0]]
    if statement.form == MOD:
        return resolved(*modules.usual_files(tree, here, specifier)) or UNRESOLVED
    if statement.form == PLACED:
        files = modules.placed_files(tree, here, [specifier])
    else:
        files = [file for file in [join(folder_of(path), specifier)] if file is None or tree.is_file(file)]
    return UNRESOLVED if not files else resolved(files[0]) if files[0] else OUTSIDE


def crate_named(tree: Tree, path: str, name: str) -> Link | None:
    package = cargo.package_of(tree, modules.crate_root(tree, path))
    found = tree.cached(cargo.crates, package.folder).get(name) if package else None
    return found or (EXTERNAL[0] if name in STANDARD_CRATES else None)


def _use(tree: Tree, here: ModuleId, segments: list[str]) -> Sequence[Link]:
    """The file of the last module on the path."""
    head = segments[0]
    root = ModuleId(modules.crate_root(tree, here.file))
    package = cargo.package_of(tree, root.file)
    starts = [] if not head else [here]
    starts += [root] if package and package.is_2015 else []
    if not head:
        head, *_ = segments = segments[1:]
    if head in ("self", "super", "crate"):
        return _descend(tree, root if head == "crate" else here, segments)
    for start in starts:
        if modules.children(tree, start, head) is not None:
            return _descend(tree, start, segments)
    if crate := crate_named(tree, here.file, head):
        return _descend(tree, ModuleId(crate.target), segments[1:]) if crate.target else [crate]
    # With a manifest all crates are known, so the path starts at an item that is in scope, such as an enum.
    return resolved(here.file) if head[:1].isupper() else UNRESOLVED if package else EXTERNAL


def _descend(tree: Tree, module: ModuleId, segments: list[str]) -> Sequence[Link]:
    name, *rest = segments or [""]
    if name in ("self", "crate"):
        return _descend(tree, module, rest)
    if name == "super":
        parent = modules.parent_of(tree, module)
        return _descend(tree, parent, rest) if parent else UNRESOLVED
    found = modules.children(tree, module, name) if name else None
    if found is None:
        return resolved(module.file)
    return list(dict.fromkeys(link for child in found for link in _descend(tree, child, rest))) or UNRESOLVED
