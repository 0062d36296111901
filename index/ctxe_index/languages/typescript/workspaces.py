"""Which folder of the tree a package's name means."""

import re

from ctxe_index.base.paths import child_of, folder_of, folders_above, join
from ctxe_index.languages.manifests import read_json
from ctxe_index.languages.typescript.manifests import Json, filter_globs, strings, table
from ctxe_index.model.links import Tree

_DEPENDENCIES = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
_BY_PATH = re.compile(r"(?:file|link|portal):(.+)|(?:workspace:)?(\.\.?/.*)")
_WORKSPACE_ALIAS = re.compile(r"workspace:(@?[^@]+)@")
_FROM_ELSEWHERE = re.compile(r"(?:npm|jsr|git|git\+\w+|github|https?):")
_ONE_MAJOR = re.compile(r"[\^~=]?(\d+)\.[\w.+-]*")
_YAML_PACKAGES = re.compile(r"^packages:[ \t]*(\[[^\]]*\]|(?:.*)(?:\n(?:[ \t#-].*)?$)*)", re.MULTILINE)
_YAML_ITEM = re.compile(r"""#.*|"([^"\n]*)"|'([^'\n]*)'|([^\s,\[\]#-][^\s,\]]*)""")


def manifest_in(tree: Tree, folder: str) -> Json:
    return tree.cached(read_json, child_of(folder, "package.json")) or {}


def packages_above(tree: Tree, folder: str) -> tuple[str, ...]:
    """The folders with a package.json, from this one up."""
    chain = [folder, *folders_above(folder)]
    return tuple(above for above in chain if tree.is_file(child_of(above, "package.json")))


def split_specifier(specifier: str) -> tuple[str, str]:
    """The package's name, and the path inside it as `exports` spells it."""
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join([".", *parts[length:]])


def package_named(tree: Tree, importer: str, name: str) -> str | None:
    """The folder of the package that `name` means to code in the package at `importer`."""
    holders = tree.cached(packages_above, importer)
    own = manifest_in(tree, holders[0]) if holders else {}
    if own.get("name") == name and own.get("exports") is not None:
        return holders[0]
    holder, version = dependency_on(tree, importer, name)
    if by_path := _BY_PATH.match(version):
        folder = join(holder, by_path[1] or by_path[2])
        return folder if folder is not None and tree.is_folder(folder) else None
    if _FROM_ELSEWHERE.match(version):
        return None
    if alias := _WORKSPACE_ALIAS.match(version):
        name = alias[1]
    namesakes = tree.cached(_packages_by_name).get(name, [])
    for root in [importer, *folders_above(importer)] if namesakes else ():
        for folder in namesakes:
            if tree.cached(_is_member, root, folder):
                return folder if _may_satisfy(manifest_in(tree, folder), version) else None
    return namesakes[0] if len(namesakes) == 1 and version.startswith("workspace:") else None


def dependency_on(tree: Tree, folder: str, name: str) -> tuple[str, str]:
    """The nearest package that depends on a name, and the version that it wants. Both are empty where none does."""
    holders = tree.cached(packages_above, folder)
    return next(((holder, wanted) for holder in holders if (wanted := _wanted(tree, holder, name))), ("", ""))


def _wanted(tree: Tree, folder: str, name: str) -> str:
    manifest = manifest_in(tree, folder)
    return next((version for key in _DEPENDENCIES for version in strings(table(manifest.get(key)).get(name))), "")


def _may_satisfy(manifest: Json, version: str) -> bool:
    """A range that asks for another major version is met from the registry."""
    wanted, own = _ONE_MAJOR.fullmatch(version), _ONE_MAJOR.fullmatch(str(manifest.get("version")))
    return not wanted or not own or wanted[1] == own[1] or own[0].startswith("0.0.0")


def _packages_by_name(tree: Tree) -> dict[str, list[str]]:
    folders: dict[str, list[str]] = {}
    for folder in map(folder_of, tree.files_named("package.json")):
        for name in strings(manifest_in(tree, folder).get("name")):
            folders.setdefault(name, []).append(folder)
    return folders


def _is_member(tree: Tree, root: str, folder: str) -> bool:
    patterns = tree.cached(_member_patterns, root)
    if not patterns or not child_of(folder, "").startswith(child_of(root, "")):
        return False
    included = [
        child_of(join("", pattern) or "", "package.json") for pattern in patterns if not pattern.startswith("!")
    ]
    excluded = [
        child_of(join("", pattern[1:]) or "", "package.json") for pattern in patterns if pattern.startswith("!")
    ]
    return bool(filter_globs([child_of(folder, "package.json").removeprefix(child_of(root, ""))], included, excluded))


def _member_patterns(tree: Tree, root: str) -> list[str]:
    listed = manifest_in(tree, root).get("workspaces")
    patterns = strings(listed) + strings(table(listed).get("packages"))
    patterns += strings(table(read_json(tree, child_of(root, "lerna.json"))).get("packages"))
    if found := _YAML_PACKAGES.search(tree.read(child_of(root, "pnpm-workspace.yaml")) or ""):
        patterns += [".", *filter(None, map("".join, _YAML_ITEM.findall(found[1])))]
    return patterns
