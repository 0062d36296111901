"""The import graph in igraph."""

import os
from collections.abc import Iterable, Mapping

# Before the import: on a graph of this size, threads make PageRank ten times slower.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import igraph

DAMPING = 0.85
DIGITS = 9


class ImportGraph:
    """The files that have a resolved edge. Several edges between two files weigh as many."""

    def __init__(self, edges: Iterable[tuple[str, str, int]]) -> None:
        ordered = sorted(edges)
        self._paths = sorted({path for edge in ordered for path in edge[:2]})
        vertex = {path: number for number, path in enumerate(self._paths)}
        self._counts = [count for _, _, count in ordered] or None
        # The last vertex stands for every file that has no edge.
        pairs = [(vertex[source], vertex[target]) for source, target, _ in ordered]
        self._graph = igraph.Graph(len(vertex) + 1, pairs, directed=True)

    def weights(self) -> dict[str, float]:
        """PageRank over that of a file that nothing imports, for the files where this is above 1.

        Unlike PageRank itself, it does not move when a file with no edges comes or goes.
        """
        *ranks, least = self._graph.pagerank(damping=DAMPING, weights=self._counts)
        weights = ((path, _rounded(rank / least)) for path, rank in zip(self._paths, ranks, strict=True))
        return {path: weight for path, weight in weights if weight > 1}

    def personalised(self, seeds: Mapping[str, float], *, directed: bool = True) -> dict[str, float]:
        """PageRank that restarts at the seeds, each by its positive weight. Unreached files are left out."""
        alone = {path: seeds[path] for path in seeds.keys() - self._paths}
        reset = [*(seeds.get(path, 0.0) for path in self._paths), sum(alone.values())]
        *ranks, shared = self._graph.personalized_pagerank(
            damping=DAMPING, reset=reset, weights=self._counts, directed=directed
        )
        found = {path: rank for path, rank in zip(self._paths, ranks, strict=True) if rank > 1e-12}
        found.update((path, shared * weight / reset[-1]) for path, weight in alone.items())
        return {path: _rounded(rank) for path, rank in found.items()}

    def cycles(self) -> list[list[str]]:
        """Each set of files that all reach one another."""
        components = self._graph.connected_components(mode="strong")
        return sorted([self._paths[vertex] for vertex in members] for members in components if len(members) > 1)


def _rounded(value: float) -> float:
    """Equal files tie exactly, whatever the order of the arithmetic."""
    return float(f"{value:.{DIGITS}g}")
