"""What netcd computed from edges is not tested against them."""

from functools import partial

import networkx as nx
import pytest

from netcd import communities, embeddings, links, structure
from netcd.errors import UndefinedError, UsageError


@pytest.fixture
def club(db, file):
    """Zachary's club with stored results. Those in capitals have seen its edges."""
    graph = nx.karate_club_graph()
    nodes = [f"{node},{club}" for node, club in graph.nodes(data="club")]
    table = file("\n".join(["id,club", *nodes]), "nodes.csv")
    for type, edges in ("KNOWS", graph.edges), ("NEXT", nx.path_graph(34).edges):
        path = file("\n".join(["source,target", *(f"{a},{b}" for a, b in edges)]), f"{type}.csv")
        db.import_file(path, nodes=table if type == "KNOWS" else (), type=type, directed=False)
    project = partial(db.project, types="KNOWS", attributes="*")
    db.write(embeddings.fastrp(project(), dimensions=8), "VECTOR")
    network = project()
    results = {
        "GROUP": communities.leiden(network),
        "BY_VECTOR": communities.kmeans(network, k=2, embedding="VECTOR"),
        "by_club": communities.kmeans(network, k=2, attributes="club"),
        "by_next": communities.leiden(db.project(types="NEXT")),
    }
    for name, result in results.items():
        db.write(result, name)
    return project


def test_stored_results_give_no_hidden_edge_away(db, club, caplog):
    network = club()
    assert network.origin.from_edges == {
        "VECTOR": "embeddings.fastrp",
        "GROUP": "communities.leiden",
        "BY_VECTOR": "communities.kmeans",
    }
    own = ["id", "club", "by_club", "by_next"]
    for call in partial(links.evaluate, methods="learned", repeats=1), links.learned:
        with caplog.at_level("INFO"):
            passed_over = call(network, attributes="*")
        assert "from the edges: BY_VECTOR, GROUP, VECTOR." in caplog.text
        assert passed_over.to_frame().equals(call(network, attributes=sorted(own)).to_frame())
        for attributes in ["club", "vector"], "V*":
            with pytest.raises(UsageError, match=r"'VECTOR' was computed .* embeddings\.fastrp"):
                call(network, attributes=attributes)
    with pytest.raises(UsageError, match="'GROUP' was computed"):
        links.evaluate(network, methods="fastrp:attributes=GROUP")
    everything = db.project(attributes="*")
    assert everything.origin.from_edges.keys() - network.origin.from_edges.keys() == {"by_next"}


def test_stored_groups_are_tested_only_against_edges_that_they_have_not_seen(db, club):
    test = partial(structure.significance, statistic="modularity", samples=19)
    network = club()
    for by in "group", "property:BY_VECTOR", communities.kmeans(network, k=2, embedding="VECTOR"):
        with pytest.raises(UndefinedError, match="by design"):
            test(network, by=by)
    assert test(network, by="by_club").to_dict()["p"] == [0.05]
    db.write(communities.kmeans(network, k=2, attributes="club"), "GROUP")
    assert test(club(), by="GROUP").to_dict()["p"] == [0.05]
