"""Finds the keys of config files by their paths. No key is stored, so the files that hold its words are read."""

import os
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ctxe_index.indexing.overlay import LooseScans
from ctxe_index.indexing.view import View
from ctxe_index.model.answers import qualified
from ctxe_index.model.facts import Symbol
from ctxe_index.model.languages import CONFIG_FORMATS
from ctxe_index.model.roles import role_of
from ctxe_index.queries.names import Match, Narrowing
from ctxe_index.text.words import split_words

MAX_SCANNED_FILES = 200
MAX_SCANNED_BYTES = 512 << 10
MAX_FILES = 24
MAX_FILE_BYTES = 256 << 10
_ENGLISH = re.compile(r"(?:^|[/.])en\b")
_SUBSCRIPT = re.compile(r"""\[["']?(.*?)["']?\]""")


class KeyMatches(NamedTuple):
    matches: list[Match]
    unread: list[str]
    """The configs that may hold the key too, but are generated, too large, or too many."""


def is_config(view: View, path: str) -> bool:
    return view.types.by_name(path) in CONFIG_FORMATS


def keys_in(view: View, path: str) -> list[Symbol]:
    """Nothing for a file that is no config."""
    source = view.source(path) if is_config(view, path) else None
    extension = view.types.by_name(path)
    return view.kept(LooseScans).of(path, extension, source, view.workers, view.cancellation).symbols if source else []


def keys_in_project(view: View, name: str, wanted: Narrowing = None) -> KeyMatches:
    """Those nearest to the root come first, and of translations the English one."""
    words = re.sub(r"(?<=[.\[/])\d+\b", "", name)
    files = [path for path in _holding(view, words) if wanted is None or wanted(path)]
    files.sort(key=lambda path: (path.count("/"), not _ENGLISH.search(path), path))
    read = [path for path in files if _size(view, path) <= MAX_FILE_BYTES and role_of(path) != "generated"][:MAX_FILES]
    matches = [match for path in read for match in keys_called(path, keys_in(view, path), name)]
    return KeyMatches(matches, [path for path in files if path not in read])


def _holding(view: View, name: str) -> list[str]:
    """The configs that may hold a name's words. Few are read at once, so that a miss need not wait for all words."""
    configs = [path for path in view.files() if path.endswith(tuple(CONFIG_FORMATS)) and is_config(view, path)]
    if len(configs) > MAX_SCANNED_FILES or sum(_size(view, path) for path in configs) > MAX_SCANNED_BYTES:
        return [path for path in view.words.holding(name) if is_config(view, path)]
    words = set(split_words(name.encode(errors="replace")))
    sources = {path: view.source(path) for path in configs}
    return [path for path, source in sources.items() if source and words.issubset(split_words(source.text.encode()))]


def _size(view: View, path: str) -> int:
    try:
        return os.path.getsize(os.path.join(view.root, path))
    except OSError:
        return 0


def keys_called(file: str, keys: Sequence[Symbol], name: str, *, any_case: bool = False) -> list[Match]:
    """By a key's whole path, or else by its end. `a.b[0]`, `.a.b.0` and `/a/b/0` are one path."""
    pointed = ".".join(part.replace("~1", "/").replace("~0", "~") for part in name.removeprefix("#").split("/"))
    dotted = _SUBSCRIPT.sub(r".\1", name).replace('"', "").removeprefix("$")
    for spelling in dict.fromkeys([name, dotted.lstrip("."), *([pointed[1:]] if pointed[:1] == "." else [])]):
        for path in _with_items_named(keys, spelling):
            if matches := _at_path(file, keys, path, str.lower if any_case else str):
                return matches
    return []


def _with_items_named(keys: Sequence[Symbol], path: str) -> list[str]:
    """An item of a list that has a name goes by it, so `steps.0` may be `steps.Checkout`."""
    if not re.search(r"(?:^|\.)\d+(?:\.|$)", path):
        return [path]
    items = [key for key in keys if key.signature.startswith("[")]
    paths = [""]
    for part in path.split("."):
        named = [
            f"{start}.{item.name}"
            for item in (items if part.isdecimal() else ())
            if item.signature == f"[{part}]"
            for start in paths
            if f".{item.container}".endswith(start) and (start or not item.container)
        ]
        paths = list(dict.fromkeys([*named, *(f"{start}.{part}" for start in paths)]))[:MAX_FILES]
    return [path[1:] for path in paths]


def _at_path(file: str, keys: Sequence[Symbol], path: str, fold: Callable[[str], str]) -> list[Match]:
    """A path may end inside a key as it is written: `tool.ruff` is `[tool.ruff]` with `[tool.ruff.lint]`."""
    wanted, document = fold(f".{path}."), ""
    whole: dict[str, Match] = {}
    ending: dict[str, Match] = {}
    enclosing: list[str] = []
    for key in keys:
        full = f".{qualified(key)}."
        document = f".{key.name}" if key.kind == "namespace" else document
        enclosing[key.depth :] = [full]
        # What lies wholly in the enclosing key's path has been taken with that key.
        at = fold(full).find(wanted, max(len(enclosing[-2]) - len(wanted) + 1, 0) if key.depth else 0)
        if at >= 0:
            found = full[1 : at + len(wanted) - 1]
            container, _, name = found.rpartition(".")
            symbol = key if found == qualified(key) else key._replace(name=name, container=container)
            group = whole if at in (0, len(document)) else ending
            group.setdefault(found, Match(file, [])).symbols.append(symbol)
    return list((whole or ending).values())
