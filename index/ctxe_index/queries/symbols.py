"""Finds files and symbols by name, and puts the likeliest first."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from ctxe_index.indexing.view import View
from ctxe_index.model.facts import Symbol
from ctxe_index.model.roles import role_of
from ctxe_index.queries.graph.ranks import file_weights, import_graph

EXACT, PREFIX, SUBSTRING = range(3)
MAX_COPIES = 200
_QUALIFIER = re.compile(r"(.+)(?:\.|::|#|->|\\)(.+)")


class Hit(NamedTuple):
    file: str
    symbol: Symbol
    closeness: int
    """EXACT, PREFIX or SUBSTRING, in any letter case."""
    same_case: bool


def is_glob(pattern: str) -> bool:
    return any(mark in pattern for mark in "*?[{")


def file_filter(view: View, pattern: str) -> Callable[[str], bool] | None:
    """A listed file, a folder, or else a glob. None where the pattern is none of these."""
    if view.is_file(pattern):
        return pattern.__eq__
    if view.is_folder(pattern):
        return lambda path: not pattern or path.startswith(pattern + "/")
    return glob_filter(pattern) if is_glob(pattern) else None


def glob_filter(pattern: str) -> Callable[[str], bool]:
    from ctxe_index.tree.globs import path_matcher  # Slow to import.

    return path_matcher(pattern)


def find_symbols(view: View, query: str, *, exact: bool) -> list[Hit]:
    """By name, or by `Container.name`. In the order of file, then line."""
    hits = _named(view, query, exact)
    if qualified := _QUALIFIER.fullmatch(query):
        qualifier = "." + re.sub(r"::|#|->|\\", ".", qualified[1])
        container = qualifier.casefold()
        # A name may itself hold a dot, as a heading's does, so both readings count.
        known = {hit[:2] for hit in hits}
        members = [hit for hit in _named(view, qualified[2], exact) if hit[:2] not in known]
        hits += (
            [hit for hit in members if _owner(hit).endswith(container)]
            or [hit for hit in members if _module_of(hit).endswith(container)]
            or [hit for hit in members if _is_in_package(hit, qualifier)]
        )
    return sorted(hits, key=lambda hit: (hit.file, hit.symbol.line, hit.symbol.column))


def ranked(view: View, hits: Sequence[Hit], boosted: Sequence[str] = ()) -> list[Hit]:
    """Exact, then prefix, then substring; each by the file's PageRank, personalised to `boosted`.

    Code that is generated from a schema is imported far more than the schema, and still comes after it.
    """
    several = len({hit.file for hit in hits}) > 1
    weights = file_weights(view) if several else {}
    near = import_graph(view).personalised(dict.fromkeys(boosted, 1.0)) if boosted and several else {}
    copies = generated_copies(view, dict.fromkeys(hit.file for hit in sorted(hits, key=lambda hit: hit.closeness)))
    return sorted(
        hits, key=lambda hit: (hit.closeness, hit.file in copies, -near.get(hit.file, 0), -weights.get(hit.file, 1))
    )


def is_schema(view: View, file: str) -> bool:
    language = view.types.language(file)
    return language is not None and language.schema


def generated_copies(view: View, files: Collection[str]) -> set[str]:
    """Among files that declare one name, the generated ones, where a schema is among them too."""
    schemas = {file for file in files if is_schema(view, file)}
    others = [file for file in files if file not in schemas] if schemas else []
    texts = {file: source.text for file in others[:MAX_COPIES] if (source := view.source(file))}
    return {file for file in others if role_of(file, texts.get(file, "")) == "generated"}


def names_near(view: View, query: str) -> list[str]:
    """The declared names that a mistyped one most likely means."""
    from difflib import get_close_matches

    # The last word before any parameters, so that `def area(self)` and `Square::area` suggest `area`.
    wanted = re.split(r"[.:#>\s]", query.partition("(")[0].strip() or query)[-1].casefold()[:100]
    # Comparing with every name would take a second in a large project.
    names = {
        folded: name
        for name in view.store.names()
        if abs(len(name) - len(wanted)) <= 3
        and ((folded := name.casefold())[:2] == wanted[:2] or folded[-2:] == wanted[-2:])
    }
    return [names[folded] for folded in get_close_matches(wanted, names, cutoff=0.75)]


def files_meant(view: View, path: str) -> list[str]:
    """The listed files that a path which names none most likely means. It may be a module's name, as `db.models`."""
    module = "." + path.replace("/", ".")
    return [file for file in view.files() if _dotted(file).endswith(module)][:3] or view.files_near(path)


def closeness_of(name: str, text: str) -> int:
    name, text = name.casefold(), text.casefold()
    return EXACT if name == text else PREFIX if name.startswith(text) else SUBSTRING


def _named(view: View, text: str, exact: bool) -> list[Hit]:
    return [
        Hit(path, symbol, closeness_of(symbol.name, text), text in symbol.name)
        for path, symbol in view.symbols_matching(text, whole=exact)
    ]


def _owner(hit: Hit) -> str:
    return "." + hit.symbol.container.casefold()


def _module_of(hit: Hit) -> str:
    """The dotted path of the file and the container, so that `utils.text.slugify` finds its function."""
    return f"{_dotted(hit.file)}.{hit.symbol.container}".rstrip(".").casefold()


def _is_in_package(hit: Hit, qualifier: str) -> bool:
    """Packages export what their modules declare, so `db.models.Model` finds the class in db/models/base.py."""
    owner = f".{hit.symbol.container}".rstrip(".")
    return qualifier.endswith(owner) and f"{qualifier.removesuffix(owner)}." in _dotted(hit.file)


def _dotted(file: str) -> str:
    return "." + file.rpartition(".")[0].removesuffix("/__init__").removesuffix("/index").replace("/", ".")
