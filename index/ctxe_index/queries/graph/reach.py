"""What a file reaches, what reaches it, and which files stand alone."""

from collections import Counter
from typing import NamedTuple

from ctxe_index.indexing.view import View
from ctxe_index.model.rows import Edge
from ctxe_index.queries.graph.ranks import page_ranks

MAX_NAMES_TRIED = 200


class Centrality(NamedTuple):
    file: str
    indegree: int
    rank: float


class Loners(NamedTuple):
    orphans: list[Centrality]
    """Source files with no import of any kind, in or out."""
    unconfirmed: list[str]
    """No edge either, but an import that leads out of the project or nowhere, or no facts at all."""
    unimported: int
    """How many source files nothing imports."""


def reach(view: View, path: str, depth: int, *, inward: bool) -> list[tuple[int, Edge]]:
    """The edges met within `depth` steps of a file, each with its step."""
    found: list[tuple[int, Edge]] = []
    seen, frontier = {path}, {path}
    for step in range(1, depth + 1):
        view.cancellation.check()
        if inward:
            edges = view.edges_from(view.importers(frontier), to=frontier)
            edges = [edge for edge in edges if edge.target != edge.source]
        else:
            edges = view.edges_from(frontier)
        found += [(step, edge) for edge in edges]
        frontier = {file for edge in edges if (file := edge.source if inward else edge.target)} - seen
        seen |= frontier
        if not frontier:
            break
    return found


def hotspots(view: View) -> list[Centrality]:
    """The imported files, the most central first."""
    indegrees: Counter[str] = Counter()
    for sources, targets in view.bundles():
        indegrees.update(dict.fromkeys(targets, sum(count for _, count in sources)))
    ranks = page_ranks(view)
    items = [Centrality(path, indegree, ranks.get(path, 0)) for path, indegree in indegrees.items()]
    return sorted(items, key=lambda item: (-item.rank, -item.indegree, item.file))


def loners(view: View) -> Loners:
    bundles, ranks = view.bundles(), page_ranks(view)
    sources = view.overlay.union(path for path, _ in view.store.source_stamps())
    code = {path for path in sources if (language := view.types.language(path)) and not language.prose}
    unimported = code - {target for bundle in bundles for target in bundle.targets}
    orphans, unconfirmed = [], []
    for path in sorted(unimported - {source for bundle in bundles for source, _ in bundle.sources}):
        view.cancellation.check()
        if _is_used_without_import(view, path):
            continue
        if view.unparsed(path) or any(link.target is None for _, links in view.imports_of(path) for link in links):
            unconfirmed.append(path)
        else:
            orphans.append(Centrality(path, 0, ranks.get(path, 0)))
    return Loners(orphans, unconfirmed, len(unimported))


def _is_used_without_import(view: View, path: str) -> bool:
    """Where a package shares its names, a file is in use as soon as another file mentions one of them."""
    language = view.types.language(path)
    if language is None or language.needs_imports:
        return False
    symbols = [symbol for symbol in view.symbols_in(path) if symbol.kind != "namespace"]
    outermost = min((symbol.depth for symbol in symbols), default=0)
    names = [symbol.name for symbol in symbols if symbol.depth == outermost]
    return any(
        other != path and (kin := view.types.language(other)) and not kin.needs_imports and not kin.prose
        for name in list(dict.fromkeys(names))[:MAX_NAMES_TRIED]
        for other in view.mentioning(name)
    )
