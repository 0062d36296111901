"""The import graph in igraph."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from ctxe_index.model.rows import Bundle

# Before the import: on a graph of this size, threads make PageRank ten times slower.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import igraph

DAMPING = 0.85
DIGITS = 9

_Ends = list[tuple[int, int]]
"""The vertices on one side of a bundle, each with its share of the edges."""


class ImportGraph:
    """The files that have a resolved edge. Several edges between two files weigh as many.

    A bundle is a vertex between its sources and its targets, so a package costs their sum and not their product.
    An import is then two steps, each damped by the square root, which gives the files the same PageRank.
    """

    def __init__(self, bundles: Iterable[Bundle]) -> None:
        bundles = list(bundles)
        sources = {path for bundle in bundles for path, _ in bundle.sources}
        self._paths = sorted(sources.union(*(bundle.targets for bundle in bundles)))
        vertex = {path: number for number, path in enumerate(self._paths)}
        self._bundles = sorted(
            (sorted((vertex[path], count) for path, count in sources), [(vertex[path], 1) for path in targets])
            for sources, targets in bundles
        )

    def weights(self) -> dict[str, float]:
        """PageRank over that of a file that nothing imports, for the files where this is above 1.

        Unlike PageRank itself, it does not move when a file with no edges comes or goes.
        """
        *ranks, least = self._ranks(self._directed, [1.0] * (len(self._paths) + 1))
        weights = ((path, _rounded(rank / least)) for path, rank in zip(self._paths, ranks, strict=True))
        return {path: weight for path, weight in weights if weight > 1}

    def personalised(self, seeds: Mapping[str, float], *, directed: bool = True) -> dict[str, float]:
        """PageRank that restarts at the seeds, each by its positive weight. Unreached files are left out."""
        alone = {path: seeds[path] for path in seeds.keys() - self._paths}
        reset = [*(seeds.get(path, 0.0) for path in self._paths), sum(alone.values())]
        *ranks, shared = self._ranks(self._directed if directed else self._both_ways, reset)
        found = {path: rank for path, rank in zip(self._paths, ranks, strict=True) if rank > 1e-12}
        found.update((path, shared * weight / reset[-1]) for path, weight in alone.items())
        return {path: _rounded(rank) for path, rank in found.items()}

    def cycles(self) -> list[list[str]]:
        """Each set of files that all reach one another."""
        components = self._directed.connected_components(mode="strong")
        files = ([self._paths[vertex] for vertex in members if vertex < len(self._paths)] for members in components)
        return sorted(members for members in files if len(members) > 1)

    @cached_property
    def _directed(self) -> igraph.Graph:
        return self._graph_of(self._bundles)

    @cached_property
    def _both_ways(self) -> igraph.Graph:
        return self._graph_of([*self._bundles, *((targets, sources) for sources, targets in self._bundles)])

    def _graph_of(self, bundles: Sequence[tuple[_Ends, _Ends]]) -> igraph.Graph:
        # The vertex after the files stands for every file that has no edge.
        first = len(self._paths) + 1
        pairs, weights = [], []
        for middle, (starts, ends) in enumerate(bundles, first):
            total = sum(count for _, count in ends)
            pairs += [(start, middle) for start, _ in starts] + [(middle, end) for end, _ in ends]
            weights += [count * total for _, count in starts] + [count for _, count in ends]
        return igraph.Graph(first + len(bundles), pairs, directed=True, edge_attrs={"weight": weights})

    def _ranks(self, graph: igraph.Graph, reset: list[float]) -> list[float]:
        """Of the vertices that `reset` covers. They sum to 1."""
        ranks = graph.personalized_pagerank(
            damping=DAMPING**0.5, reset=reset + [0.0] * (graph.vcount() - len(reset)), weights="weight"
        )[: len(reset)]
        total = sum(ranks)
        return [rank / total for rank in ranks]


def _rounded(value: float) -> float:
    """Equal files tie exactly, whatever the order of the arithmetic."""
    return float(f"{value:.{DIGITS}g}")
