import igraph
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxe_index.model.rows import Bundle
from ctxe_index.queries.graph.pagerank import DAMPING, ImportGraph

FILES = "abcdefg"


@st.composite
def bundle(draw):
    files = draw(st.lists(st.sampled_from(FILES), min_size=2, unique=True))
    cut = draw(st.integers(1, len(files) - 1))
    return Bundle([(path, draw(st.integers(1, 3))) for path in files[:cut]], files[cut:])


@settings(max_examples=60)
@given(st.lists(bundle(), min_size=1, max_size=5), st.booleans())
def test_bundles_rank_as_their_edges_do(bundles, directed):
    edges = [(source, target, count) for sources, targets in bundles for source, count in sources for target in targets]
    plain = igraph.Graph(len(FILES) + 1, [tuple(map(FILES.index, edge[:2])) for edge in edges], directed=True)
    options, graph = {"damping": DAMPING, "weights": [edge[2] for edge in edges]}, ImportGraph(bundles)

    *ranks, least = plain.pagerank(**options)
    assert [graph.weights().get(path, 1) for path in FILES] == pytest.approx([rank / least for rank in ranks])

    found = graph.personalised({"a": 2, "b": 1}, directed=directed)
    ranks = plain.personalized_pagerank(reset=[2, 1] + [0] * (len(FILES) - 1), directed=directed, **options)
    assert [found.get(path, 0) for path in FILES] == pytest.approx(ranks[:-1], abs=1e-8)

    components = plain.connected_components(mode="strong")
    assert graph.cycles() == sorted([FILES[vertex] for vertex in each] for each in components if len(each) > 1)
