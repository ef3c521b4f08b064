import networkx as nx
import numpy as np
import pytest

import netcd
from netcd.centrality import pagerank
from tests.centrality.awkward_networks import tangle
from tests.centrality.known_scores import strengths

EDGES = "source,target\na,b\nb,c\nc,a\nc,d\ne,a"
NODES = """id,interest,debt,nothing,town
a,3,1,0,Rome
b,,-2,0,Oslo
c,1,1,0,Rome
d,0,1,,Oslo
e,0,1,0,Rome"""


@pytest.fixture
def network(file):
    return netcd.read(file(EDGES), nodes=file(NODES, "nodes.csv"), attributes="*", directed=True)


@pytest.mark.parametrize("directed", [False, True])
def test_equals_networkx_where_dead_ends_jump_to_the_chosen_nodes(directed):
    for seed in range(7, 50, 6):
        graph = tangle(seed, seed, directed=directed, lengths="real")
        network, weights = strengths(graph), {0: 1, 3: 2.5, seed - 1: 0.5}
        expected = nx.pagerank(graph, personalization=weights, tol=1e-14, max_iter=1000)
        result = pagerank(network, personalize={network.ids[v]: w for v, w in weights.items()})
        np.testing.assert_allclose(result.values, [expected[v] for v in sorted(graph)], atol=1e-8)


def test_nodes_out_of_reach_score_zero(network):
    assert pagerank(network, personalize="d").values.tolist() == [0, 0, 0, 1, 0]


def test_names_weights_and_a_property_say_the_same(network):
    def scores(**options):
        return pagerank(network, **options).values.tolist()

    assert scores(personalize=["a", "c", "a"]) == scores(personalize={"a": 2, "c": 2})
    assert scores(personalize_by="interest") == scores(personalize={"a": 3, "c": 1})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"personalize": "z"}, "no node 'z'"),
        ({"personalize": []}, "nowhere to jump"),
        ({"personalize": {"a": -1}}, "from 0 up"),
        ({"personalize": {"a": float("nan")}}, "from 0 up"),
        ({"personalize": "a", "personalize_by": "interest"}, "not both"),
        ({"personalize_by": "age"}, "no node property 'age'"),
        ({"personalize_by": "debt"}, "-2 on b"),
        ({"personalize_by": "nothing"}, "nowhere to jump"),
        ({"personalize_by": "town"}, "must hold numbers"),
    ],
)
def test_jumps_that_cannot_be_made_are_refused(network, options, cause):
    with pytest.raises(netcd.NetcdError, match=cause):
        pagerank(network, **options)


def test_the_command_line_takes_several_nodes(network, file, cli):
    options = "--file", file(EDGES), "--personalize", "a", "--personalize", "e"
    shown = {
        row["node"]: float(row["score"]) for row in cli("centrality", "pagerank", *options).rows
    }
    assert shown == pytest.approx(pagerank(network, personalize=["a", "e"]).to_dict())
