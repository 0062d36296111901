"""The targets that a `Package.swift` spells out. It is a program, and is read as text, never run."""

import re
from typing import NamedTuple

from ctxe_index.base.paths import child_of, join
from ctxe_index.model.links import Tree

MANIFEST = "Package.swift"

_TOKEN = re.compile(
    r'//[^\n]*|/\*.*?\*/|(?:(?P<label>\w+)\s*:\s*)?"(?P<text>(?:[^"\\\n]|\\.)*)"'
    r"|(?P<open>(?:\.(?P<callee>\w+)\s*)?[(\[])|(?P<close>[)\]])",
    re.DOTALL,
)
_TARGET_CALLS = {"target", "executableTarget", "testTarget", "macro", "plugin"}


class _Call(NamedTuple):
    callee: str
    arguments: dict[str, str]


def placed_targets(tree: Tree, package: str) -> dict[str, str]:
    """The name of each target with a literal `path`, by its folder."""
    path = child_of(package, MANIFEST)
    targets: dict[str, str] = {}
    calls: list[_Call] = []
    is_balanced = True
    for token in _TOKEN.finditer(tree.read(path) or ""):
        if token["open"]:
            calls.append(_Call(token["callee"] or "", {}))
        elif token["label"] and calls:
            calls[-1].arguments[token["label"]] = token["text"]
        elif token["close"] and not calls:
            is_balanced = False
        elif token["close"]:
            callee, arguments = calls.pop()
            if callee in _TARGET_CALLS and "name" in arguments and "path" in arguments:
                folder = join(package, arguments["path"])
                targets |= {} if folder is None else {folder: arguments["name"]}
    if calls or not is_balanced:
        tree.report(path, "its brackets do not match")
    return targets
