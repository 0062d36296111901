"""How central each file is. Ranks follow the saved files alone, and are computed on first need."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxe_index.indexing.view import View

if TYPE_CHECKING:
    from ctxe_index.queries.graph.pagerank import ImportGraph


class _Latest:
    def __init__(self) -> None:
        self.weights: tuple[str, dict[str, float]] = "", {}
        self.graph: tuple[str, ImportGraph] | None = None


def file_weights(view: View) -> dict[str, float]:
    """A file's PageRank is in proportion to `weights.get(path, 1)`."""
    kept, version = view.kept(_Latest), view.meta.edges_version
    known, weights = kept.weights
    if known != version:
        stored = view.store.weights(version)
        weights = _graph_of(view).weights() if stored is None else stored
        if stored is None:
            view.database.keep_weights(version, weights)
        kept.weights = version, weights
    return weights


def page_ranks(view: View) -> dict[str, float]:
    """The PageRank of every source file and import target. They sum to 1."""
    weights = {path: 1.0 for path, _ in view.store.source_stamps() if view.parses(path)} | file_weights(view)
    total = sum(sorted(weights.values()))
    return {path: weight / total for path, weight in weights.items()}


def import_graph(view: View) -> ImportGraph:
    """Kept until the edges change."""
    kept, version = view.kept(_Latest), view.meta.edges_version
    latest = kept.graph
    if latest is None or latest[0] != version:
        latest = kept.graph = version, _graph_of(view)
    return latest[1]


def _graph_of(view: View) -> ImportGraph:
    from ctxe_index.queries.graph.pagerank import ImportGraph

    return ImportGraph(view.store.bundles())
