from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import normalized_mutual_info_score as nmi

import netcd
from netcd.communities import leiden, structure_content
from netcd.errors import UndefinedError
from netcd.features import attribute_matrix
from netcd.features.kmeans import kmeans
from netcd.features.rows import unit_rows
from tests.brought import on_brought

structure_content = on_brought(structure_content)

CLIQUES = [f"{a},{b}" for clique in ("abcde", "wxyz") for a, b in combinations(clique, 2)]
TASTES = [*(f"{n},1,0" for n in "abcde"), *(f"{n},0,1" for n in "wxyz")]


@pytest.fixture
def files(file):
    def make(edges=(), nodes=()):
        return (
            file("\n".join(["source,target", *CLIQUES, *edges])),
            file("\n".join(["id,t1,t2", *TASTES, *nodes]), "nodes.csv"),
        )

    return make


@pytest.fixture
def read(files):
    def make(**more):
        edges, nodes = files(**more)
        return netcd.read(edges, nodes=nodes, attributes="t*", directed=False)

    return make


def shares(result):
    return dict(zip(result.network.ids, result.memberships, strict=True))


def test_the_balance_decides_between_a_nodes_ties_and_its_attributes(read):
    network = read(edges=["m,a", "m,b", "m,c"], nodes=["m,0,1"])
    for balance, mate in ((0, "a"), (1, "z")):
        found = structure_content(network, k=2, balance=balance).to_dict()
        assert found["m"] == found[mate]
        assert found["a"] != found["z"]


def test_a_node_between_two_groups_belongs_to_both(read):
    result = structure_content(read(edges=["m,a", "m,b", "m,y", "m,z"], nodes=["m,1,1"]))
    assert shares(result)["m"] == pytest.approx([0.5, 0.5], abs=0.1)
    assert shares(result)["e"].max() > 0.95
    assert result.memberships.sum(axis=1) == pytest.approx(1)
    assert np.array_equal(result.memberships.argmax(axis=1), result.values)


def test_a_lone_node_goes_by_its_attributes_and_without_any_is_reported(read, caplog):
    result = structure_content(read(nodes=["m,0,1", "n,0,0"]), k=2)
    assert result.to_dict()["m"] == result.to_dict()["z"]
    assert shares(result)["n"].tolist() == [0.5, 0.5]
    assert "equal shares" in caplog.text


def test_negative_attributes_are_refused_with_advice_that_works(read):
    network = read(nodes=["m,0,-0.1"])
    with pytest.raises(UndefinedError, match="'t2'") as refusal:
        structure_content(network, k=2)
    assert '`scale="range"`' in refusal.value.hint
    found = structure_content(network, k=2, scale="range").to_dict()
    assert found["a"] != found["z"]


def test_without_edges_the_attributes_decide(files):
    network = netcd.read(nodes=files()[1], attributes="t*")
    assert structure_content(network).values.tolist() == [0] * 5 + [1] * 4
    with pytest.raises(UndefinedError, match="no edges"):
        structure_content(network, balance=0)


def test_communities_without_members_are_dropped_and_reported(read, caplog):
    assert structure_content(read(), k=9, balance=1).memberships.shape == (9, 2)
    assert "Only 2 of the 9" in caplog.text


def test_an_unfinished_fit_says_so(read, caplog):
    network = read(edges=["m,a", "m,z"], nodes=["m,1,1"])
    assert not structure_content(network, k=2, max_iterations=1).convergence.converged
    assert "did not converge" in caplog.text


def test_memberships_follow_renumbered_communities(read):
    result = structure_content(read(), k=2)
    renumbered = replace(result, values=np.array([7, 3])[result.values])
    assert np.array_equal(renumbered.memberships, result.memberships[:, ::-1])
    assert renumbered.to_frame().columns == ["node", "community", "membership_3", "membership_7"]


def test_a_rewrite_keeps_memberships_in_step_with_the_stored_numbers(db, cli, files):
    command = ["communities", "structure-content", "--attributes", "t*", "--k", 2, "--write", "g"]
    for newcomers, how in (("", []), ("mno", ["--append"])):  # the smaller group becomes the larger
        edges, nodes = files([f"{n},z" for n in newcomers], [f"{n},0,1" for n in newcomers])
        assert cli("import", edges, "--nodes", nodes, "--undirected", *how).code == 0
        shown = {row["node"]: row for row in cli(*command, "--label", "Node").rows}
        stored = db.query("MATCH (n:Node) RETURN n.id AS id, n.g AS g, n.g_memberships AS shares")
        assert len(stored) == 9 + len(newcomers)
        for row in stored:
            assert row["g"] == np.argmax(row["shares"]) == (row["id"] not in "abcde")
            assert float(shown[row["id"]]["membership_1"]) == row["shares"][1]


def test_on_cora_both_together_beat_structure_and_content_alone(shared):
    cora = shared / "data" / "cora"
    network = netcd.read(
        cora / "cora.cites",
        nodes=cora / "cora.content.gz",
        node_columns="id,w*,topic",
        attributes=["w*", "topic"],
        directed=False,
    )
    structure, both, content = (
        structure_content(network, k=7, attributes="w*", balance=balance).values
        for balance in (0, 0.5, 1)
    )
    words = kmeans(unit_rows(attribute_matrix(network, ["w*"]).to_numpy()), 7, restarts=2)
    rivals = [structure, content, words, leiden(network).values]
    topics = network.nodes["topic"]
    assert nmi(topics, both) > max(nmi(topics, rival) for rival in rivals) + 0.02


def test_a_fit_that_barely_gains_stops_and_says_so(caplog):
    caplog.set_level("INFO")
    graph = nx.barabasi_albert_graph(400, 5, seed=0)
    nx.set_node_attributes(graph, dict(enumerate(np.random.default_rng(0).random(400))), "x")
    network, options = netcd.from_networkx(graph), {"k": 8, "attributes": "x"}
    quick = netcd.communities.structure_content(network, **options)
    assert quick.convergence.converged
    assert quick.summary["approximate"]
    assert "memberships are approximate" in caplog.text
    steps = quick.convergence.iterations + 1
    exact = netcd.communities.structure_content(
        network, exact=True, max_iterations=steps, **options
    )
    assert not exact.convergence.converged
    assert "approximate" not in exact.summary
