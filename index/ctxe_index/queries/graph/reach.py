"""What a file reaches, what reaches it, and which files are central."""

from collections import Counter
from typing import NamedTuple

from ctxe_index.indexing.view import View
from ctxe_index.model.rows import Edge
from ctxe_index.queries.graph.ranks import page_ranks


class Centrality(NamedTuple):
    file: str
    indegree: int
    rank: float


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
