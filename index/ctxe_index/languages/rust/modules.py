"""The tree of modules, worked out from the keys that files provide for their `mod` items."""

import re
from typing import NamedTuple

from ctxe_index.base.paths import child_of, folder_of, folders_above, join
from ctxe_index.languages.rust.cargo import package_of
from ctxe_index.model.links import Tree

PATH_ATTRIBUTE = r'path\s*=\s*r?#*"([^"]+)"'

_OWN_THEIR_FOLDER = ("mod.rs", "lib.rs", "main.rs")
_PLACED_MODULE = re.compile(r"((?>#\[(?>[^\[\]]|\[[^\[\]]*\])*+\]\s*+)++)(?:pub[^;{}#]*?)?mod\s+(?:r#)?(\w+)\s*;")
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*//.*")


class ModuleId(NamedTuple):
    """A module: its file, and the inline modules that lead to it there."""

    file: str
    inline: tuple[str, ...] = ()


def file_module_key(*names: str) -> str:
    """Provided for `mod name;`, with the inline modules around it first."""
    return f"rust-mod:{'::'.join(names)}"


def inline_module_key(*names: str) -> str:
    return f"rust-inline:{'::'.join(names)}"


def placed_key(attribute: str) -> str:
    """Provided for `#[path = "folder/name.rs"]`, under the file's name alone."""
    return f"rust-path:{attribute.rpartition('/')[2]}"


def placed_module_key(*names: str) -> str:
    return f"rust-placed:{'::'.join(names)}"


def provides(tree: Tree, path: str, key: str) -> bool:
    return path in tree.cached(_providers, key)


def children(tree: Tree, parent: ModuleId, name: str) -> list[ModuleId] | None:
    """None where the module declares no such child. Platforms may each have their own file for one."""
    file, inline = parent
    found = [ModuleId(file, (*inline, name))] if provides(tree, file, inline_module_key(*inline, name)) else None
    if provides(tree, file, placed_module_key(*inline, name)):
        paths = [path for module, path in tree.cached(_attributes, file) if module == name]
        found = [*(found or ()), *(ModuleId(path) for path in placed_files(tree, parent, paths) if path)]
    if provides(tree, file, file_module_key(*inline, name)):
        found = [*map(ModuleId, usual_files(tree, parent, name)), *(found or ())]
    return found


def usual_files(tree: Tree, parent: ModuleId, name: str) -> list[str]:
    """The file of `mod name;`, if it is there."""
    stems = ["/".join(filter(None, (folder, *parent.inline, name))) for folder in _folders(tree, parent.file)]
    return [path for stem in stems for path in (f"{stem}.rs", f"{stem}/mod.rs") if tree.is_file(path)][:1]


def placed_files(tree: Tree, parent: ModuleId, attributes: list[str]) -> list[str | None]:
    """The files that `path` attributes name, if they are there. None is outside the root."""
    folders = _folders(tree, parent.file) if parent.inline else [folder_of(parent.file)]
    paths = [join(folder, *parent.inline, attribute) for attribute in attributes for folder in folders]
    return [path for path in paths if path is None or tree.is_file(path)]


def parent_of(tree: Tree, module: ModuleId) -> ModuleId | None:
    return ModuleId(module.file, module.inline[:-1]) if module.inline else tree.cached(_declarer, module.file)


def ancestry(tree: Tree, path: str) -> list[str]:
    """The file, the one that declares it, and so on up."""
    files = [path]
    while (parent := parent_of(tree, ModuleId(files[-1]))) and parent.file not in files:
        files.append(parent.file)
    return files


def crate_root(tree: Tree, path: str) -> str:
    top = ancestry(tree, path)[-1]
    package = package_of(tree, top)
    if not package or package.has_root(top) or top.endswith("/main.rs"):
        return top
    # No `mod` item that can be read names the file, but it lies among the files of a crate.
    around = (root for root in package.roots if folder_of(root) != package.folder)
    return next((root for root in around if top.startswith(folder_of(root) + "/")), top)


def _providers(tree: Tree, key: str) -> frozenset[str]:
    return frozenset(tree.providers(key))


def _folders(tree: Tree, file: str) -> list[str]:
    """Where the files of a file's modules may lie. `tests/a.rs` can be a crate, and a module of another."""
    if file.rpartition("/")[2] in _OWN_THEIR_FOLDER or tree.cached(_placer, file):
        return [folder_of(file)]
    package = package_of(tree, file)
    if package and file in package.roots:
        return [folder_of(file)]
    may_be_root = package.has_root(file) if package else True
    return [file.removesuffix(".rs"), folder_of(file)] if may_be_root else [file.removesuffix(".rs")]


def _declarer(tree: Tree, file: str) -> ModuleId | None:
    package = package_of(tree, file)
    if package and file in package.roots:
        return None
    stem = folder_of(file) if file.endswith("/mod.rs") else file.removesuffix(".rs")
    for folder in folders_above(stem):
        *inline, name = stem.removeprefix(child_of(folder, "")).split("/")
        for path in tree.providers(file_module_key(*inline, name)):
            parent = ModuleId(path, tuple(inline))
            is_near = folder in (folder_of(path), path.removesuffix(".rs")) and path != file
            if is_near and file in usual_files(tree, parent, name):
                return parent
        if package and folder == package.folder:
            break
    return tree.cached(_placer, file)


def _placer(tree: Tree, file: str) -> ModuleId | None:
    """The file whose `path` attribute, outside inline modules, names this one."""
    for path in tree.providers(placed_key(file)):
        if any(join(folder_of(path), attribute) == file for _, attribute in tree.cached(_attributes, path)):
            return ModuleId(path)
    return None


def _attributes(tree: Tree, file: str) -> list[tuple[str, str]]:
    """Each module's name with its `path`. Keys can only be tested, so the values are read from the text."""
    items = _PLACED_MODULE.findall(_COMMENT_LINE.sub("", tree.read(file) or ""))
    return [(name, path) for attributes, name in items for path in re.findall(PATH_ATTRIBUTE, attributes)]
