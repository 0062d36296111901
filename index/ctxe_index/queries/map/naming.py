"""Finds the files that a task names: by path, by traceback frame, by module, or by a symbol that they declare."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ctxe_index.base.paths import extension_of
from ctxe_index.indexing.view import View
from ctxe_index.queries.map.corpus import Corpus, module_parts
from ctxe_index.queries.map.task import NameMention, Task

MAX_PARTS = 12
MAX_UNPARSED_LOOKUPS = 8
DATA_KINDS = ("variable", "constant", "field", "property")
DATA_SHARE = 0.4
PLAIN_WORD_SHARE = 0.5
BODY_SHARE = 0.15
"""What a name counts in a report's body, against one in its title."""


class Named(NamedTuple):
    """How surely each file is meant, by each kind of mention. A mention that fits several files is shared."""

    paths: dict[str, float]
    frames: dict[str, float]
    modules: dict[str, float]
    symbols: dict[str, float]
    declared: dict[tuple[str, str, str], float]
    """By file, container and name."""
    outright: set[str]
    """The files that alone fit a mention."""
    lines: dict[str, dict[int, float]]
    """The lines of frames."""


def named_in(view: View, corpus: Corpus, task: Task) -> Named:
    named = Named({}, {}, {}, {}, {}, set(), {})
    _add_paths(view, corpus, task, named)
    for mention in task.names:
        files = _module_files(corpus, mention.parts)
        _share(named.modules, files, 1 if mention.in_title else BODY_SHARE)
        named.outright.update(files if task.is_request and len(files) == 1 else ())
    _add_symbols(view, corpus, task, named)
    return named


def _add_paths(view: View, corpus: Corpus, task: Task, named: Named) -> None:
    depth, lookups = 0, MAX_UNPARSED_LOOKUPS
    for path, is_frame, function, line in task.paths:
        if view.parses(path):
            files = _best_fits(path, list(filter(view.parses, corpus.by_module_name.get(module_parts(path)[-1], []))))
        elif lookups and (task.is_request or "/" in path):
            lookups -= 1
            files = _best_fits(path, view.store.files_named(path.rpartition("/")[2]))
        else:
            continue
        if not is_frame:
            _share(named.paths, files, 1)
        elif files:
            depth += 1
            _share(named.frames, files, 1 / depth)
        named.outright.update(files if len(files) == 1 and (task.is_request or not is_frame) else ())
        if is_frame and len(files) == 1:
            meant = [symbol for symbol in view.symbols_in(files[0]) if symbol.name == function]
            # A traceback may come from another version, where the function stood elsewhere.
            holding = [symbol for symbol in meant if symbol.line <= line <= symbol.end_line]
            for symbol in holding or meant:
                named.declared.setdefault((files[0], symbol.container, function), 1.0)
            if line and (holding or not meant):
                named.lines.setdefault(files[0], {}).setdefault(line, 1 / depth)


def _best_fits(path: str, files: Sequence[str]) -> list[str]:
    """The files that share the longest end with the path. Compiled code keeps its name, but not its extension."""
    written = tuple(part for part in module_parts(path) if part.strip("."))
    fits = {}
    for file in files:
        parts = module_parts(file)
        shared = next((n for n in range(min(len(parts), len(written)), 0, -1) if parts[-n:] == written[-n:]), 0)
        # A name alone, below another folder, is more likely a file of the reporter's own.
        if shared >= min(2, len(written), len(parts)):
            fits[file] = shared, extension_of(file) == extension_of(path)
    best = max(fits.values(), default=None)
    return [file for file, fit in fits.items() if fit == best]


def _module_files(corpus: Corpus, parts: tuple[str, ...]) -> list[str]:
    """The files of the longest start of a qualified name that is a module."""
    for length in range(min(len(parts), MAX_PARTS), 1, -1):
        candidates = corpus.by_module_name.get(parts[length - 1], ())
        if files := [file for file in candidates if module_parts(file)[-length:] == parts[:length]]:
            return files
    return []


def _add_symbols(view: View, corpus: Corpus, task: Task, named: Named) -> None:
    strengths: dict[str, float] = {}
    owners: dict[str, set[str]] = {}
    for mention in task.names:
        parts = mention.parts[-MAX_PARTS:]
        for owner, name in zip(("", *parts), parts, strict=False):
            strengths[name] = max(strengths.get(name, 0), _strength(mention, name))
            owners.setdefault(name, set()).add(owner)
    totals: defaultdict[str, float] = defaultdict(float)
    for name, strength in strengths.items():
        everywhere = corpus.declarations(view, name)
        qualified = [one for one in everywhere if one.container and one.container.rpartition(".")[2] in owners[name]]
        found = qualified or everywhere
        found = [one for one in found if corpus.roles[one.file] in ("source", *task.asks_for)] or found
        files = {one.file for one in found}
        defining = {one.file for one in found if one.kind not in DATA_KINDS}
        for file in files:
            totals[file] += strength / len(files) * (1 if file in defining else DATA_SHARE)
        for one in found:
            named.declared.setdefault((one.file, one.container, name), strength / math.sqrt(len(found)))
        if task.is_request and len(files) == 1 and any(name in one.parts and one.is_code for one in task.names):
            named.outright.update(files)
    named.symbols.update((file, math.log1p(total)) for file, total in totals.items())


def _strength(mention: NameMention, name: str) -> float:
    return (1 if mention.in_title else BODY_SHARE) * (1 if mention.is_code or name[0].isupper() else PLAIN_WORD_SHARE)


def _share(signal: dict[str, float], files: Sequence[str], weight: float) -> None:
    for file in files:
        signal[file] = max(signal.get(file, 0), weight / len(files))
