"""What the drawing hands to the page."""

import networkx as nx
import numpy as np
import pytest

import netcd
from netcd.report import drawing
from netcd.report.drawing import drawing_of


@pytest.fixture(scope="module")
def karate(fixtures):
    return netcd.read(fixtures / "karate/edges.csv", directed=False)


def edges(block):
    spec, ids = block.spec, block.network.ids
    sources = np.repeat(np.arange(len(ids)), spec["counts"])
    return sorted(zip(ids[sources], ids[spec["targets"]], spec["weights"], strict=True))


def test_it_opens_with_the_results_that_it_is_given(karate):
    groups = netcd.communities.louvain(karate, resolution=0.5)
    between, chosen = netcd.centrality.betweenness(karate), netcd.selection.coverage(karate, k=3)
    section = drawing_of(karate, {"S": chosen, "B": between, "G": groups})
    assert section.lead == "Drawn from “G”, “B” and “S”."
    colour, size, rings = (field["values"] for field in section.blocks[0].spec["fields"])
    assert colour.to_list() == groups.values.tolist()
    assert size.to_list() == between.values.tolist()
    assert rings[chosen.positions].to_list() == [1, 2, 3]
    assert rings.count() == 3


def test_it_opens_sized_by_a_score_that_ranks_the_lowest_first(karate):
    section = drawing_of(karate, {"C": netcd.centrality.constraint(karate)})
    size = section.blocks[0].spec["fields"][1]
    assert (size["title"], size["lowestFirst"]) == ("C", True)


def test_it_offers_only_the_properties_that_were_asked_for(file):
    edges, nodes = file("source,target\na,b"), file("id,age,pay\na,1,5\nb,2,6", "nodes.csv")
    plain, asked = (netcd.read(edges, nodes=nodes, attributes=names) for names in ([], ["a*"]))
    for results, offered in [({}, []), ({"P": netcd.profile(asked)}, ["age"])]:
        fields = drawing_of(plain, results).blocks[0].spec["fields"]
        assert [field["title"] for field in fields[2:]] == offered


@pytest.mark.parametrize(
    ("groups", "said"),
    [
        ([0, 0, 0, 0], "All the edges lie within a single"),
        ([0, 0, 1, 1], "50% of the edges lie within the 2 communities, which are joined by 2 ed"),
        ([0, 0, 1, 2], "25% of the edges lie within the 3 communities, and no two share more "),
        ([1, 1, 2, 0], "more edges than those around “a” and “c” (2)."),
    ],
)
def test_it_concludes_how_the_edges_run_between_the_colours(file, groups, said):
    network = netcd.read(file("source,target\na,b\nb,c\nc,a\nc,d"), directed=False)
    assert said in drawing_of(network, {"G": netcd.Partition(network, np.array(groups))}).conclusion


def test_a_layout_among_the_results_keeps_its_shape(karate):
    layout = netcd.embeddings.layout(karate, seed=5)
    spec = drawing_of(karate, {"L": layout}).blocks[0].spec
    drawn = np.c_[spec["x"], -spec["y"].astype(float)]
    drawn, given = ((xy - xy.mean(axis=0)) / np.ptp(xy[:, 0]) for xy in (drawn, layout.values))
    np.testing.assert_allclose(drawn, given, atol=1e-4)


def test_the_layout_is_the_same_whatever_the_colours(karate):
    one, other = (
        drawing_of(karate, {"G": netcd.Partition(karate, np.arange(34) % k)}).blocks[0].spec
        for k in (2, 5)
    )
    assert (one["x"] == other["x"]).all()


@pytest.mark.parametrize("directed", [True, False])
def test_each_edge_is_there_once_with_its_weight(file, directed):
    rows = "source,target,w\na,b,1\nb,a,4\nb,c,-2\nc,c,3"
    section = drawing_of(netcd.read(file(rows), weight="w", directed=directed), {})
    first = [("a", "b", 1), ("b", "a", 4)] if directed else [("a", "b", 5)]
    assert edges(section.blocks[0]) == [*first, ("b", "c", -2), ("c", "c", 3)]
    assert section.lead.endswith("were computed for this drawing, without the weights.")


@pytest.mark.parametrize("limit", ["MOST_NODES", "MOST_EDGES"])
def test_a_large_network_is_drawn_by_community(karate, monkeypatch, limit):
    monkeypatch.setattr(drawing, limit, 20)
    monkeypatch.setattr(drawing, "MOST_COMMUNITIES", 3)
    groups = netcd.communities.leiden(karate)
    block, note = drawing_of(karate, {"G": groups}).blocks
    members = [np.flatnonzero(groups.values == number) for number in range(3)]
    graph = nx.from_scipy_sparse_array(karate.merged)
    cuts = [(a, b, nx.cut_size(graph, members[a], members[b])) for a, b in [(0, 1), (0, 2), (1, 2)]]
    assert edges(block) == [(str(a), str(b), cut) for a, b, cut in cuts if cut]
    assert block.spec["members"].to_list() == list(map(len, members))
    assert f"3 largest of 4 communities, with {sum(map(len, members))} of the nodes" in note.text


def test_what_has_no_room_is_named(karate, monkeypatch):
    monkeypatch.setattr(drawing, "MOST_BYTES", 0)
    results = {"P": netcd.centrality.pagerank(karate), "D": netcd.centrality.degree(karate)}
    block, note = drawing_of(karate, results).blocks
    assert [field["title"] for field in block.spec["fields"]] == ["Leiden", "P"]
    assert note.text == "The drawing has no room for “D”."
