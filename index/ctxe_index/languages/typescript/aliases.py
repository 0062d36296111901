"""The aliases that a bundler's config declares, in the form of a tsconfig's `paths`."""

import re
from collections.abc import Iterator

from ctxe_index.base.paths import child_of
from ctxe_index.languages.typescript.config_scripts import ConfigScript, Expression, config_script
from ctxe_index.model.links import Tree

Aliases = dict[str, list[str]]
"""Patterns with at most one star, each with its targets relative to the root. A generated module has none."""

_CONFIGS = "vite electron.vite astro rsbuild rspack webpack craco vue next babel"
_WEBPACK_PARTS = ("webpack.config", "webpack.common", "webpack.base", "webpack.base.conf", "webpack.base.config")
_WEBPACK_FOLDERS = ("", "config/", "build/", "webpack/")
# The regular expressions that say no more than a pattern does. Others are passed over, since they might never end.
_PLAIN_REGEX = re.compile(r"/\^?((?>[\w@~#-]|\\[/.$@-])++)(?:(\$)|\(\.[*+]\??\)\$?|\(\?=\\?/\))?/\w*")


def bundler_aliases(tree: Tree, package: str) -> Aliases:
    stems = [f"{tool}.config" for tool in _CONFIGS.split()]
    stems += [folder + stem for folder in _WEBPACK_FOLDERS for stem in _WEBPACK_PARTS]
    aliases: Aliases = {}
    for stem in dict.fromkeys(stems):
        if script := config_script(tree, package, stem):
            aliases = aliases_in(script) | aliases
            if "pack" in stem and (roots := _module_roots(script)):
                aliases.setdefault("*", roots)
    return aliases


def aliases_in(script: ConfigScript, *, names_are_paths: bool = False) -> Aliases:
    """`names_are_paths` is for a tool that takes `src/x` for a folder, and not for a package."""
    aliases: Aliases = {}
    for name, value in _declared(script):
        for choice in script.items(value) or [value]:
            text, path = script.text(choice), script.path(choice)
            if name and text and path is not None and (names_are_paths or text.startswith((".", "/"))):
                for pattern, targets in patterns_for(name, path).items():
                    aliases.setdefault(pattern, []).extend(targets)
    return aliases


def patterns_for(name: str, path: str) -> Aliases:
    """An alias stands for a name and for all below it, unless it has a star or ends in `$`."""
    if "*" in name:
        target = path.replace("$1", "*")
        return {name: [target if "*" in target else child_of(target, "*")]}
    if name.endswith("$") and len(name) > 1:
        return {name[:-1]: [path]}
    return {name.removesuffix("/"): [path], f"{name.removesuffix('/')}/*": [child_of(path, "*")]}


def _declared(script: ConfigScript) -> Iterator[tuple[str | None, Expression]]:
    """Each alias with its value, from an object or from a list of `find` and `replacement`."""
    for setting in script.settings("alias"):
        yield from script.entries(setting).items()
        for entries in map(script.entries, script.items(setting)):
            find, replacement = entries.get("find", []), entries.get("replacement", [])
            if find and isinstance(find[0], str) and (regex := _PLAIN_REGEX.fullmatch(find[0])):
                yield regex[1].replace("\\", "") + ("$" if regex[2] else "*"), replacement
            else:
                yield script.text(find), replacement


def _module_roots(script: ConfigScript) -> list[str]:
    """Webpack's `resolve.modules`."""
    listed = (script.path(item) for setting in script.settings("modules") for item in script.items(setting))
    return [child_of(root, "*") for root in listed if root is not None and "node_modules" not in root]
