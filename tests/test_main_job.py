"""Real networks, imported, scored and written back by the command line, against igraph."""

import gzip

import igraph
import numpy as np
import pytest

NETWORKS = [
    ("cora/cora.cites", None, 0, False),
    pytest.param("pubmed/edges.csv", ",", 1, False, marks=pytest.mark.large),
    pytest.param("wiki-Vote/wiki-Vote.txt.gz", None, 4, True, marks=pytest.mark.large),
]

# igraph needs half a minute for pubmed's betweenness, so these are kept from one of its runs.
PUBMED_TOTAL = 1_037_328_420
PUBMED_BETWEENNESS = {
    "11024": 27763646.1882,
    "11450": 20233822.816,
    "616": 3716952.9255,
    "13364": 1063169.7411,
    "9046": 238181.1076,
    "15620": 24980.8375,
    "9629": 2495.4773,
}


def oracle(graph):
    n = graph.vcount()
    reach = np.array(graph.neighborhood_size(order=n, mode="in")) - 1 if n < 10_000 else n - 1
    sample = range(0, n, 1 if n < 10_000 else 40)
    closeness = np.full(n, np.nan)
    closeness[sample] = np.nan_to_num(graph.closeness(sample, mode="in"))
    eigenvector = np.array(graph.eigenvector_centrality())
    kept = [PUBMED_BETWEENNESS.get(name, np.nan) for name in graph.vs["name"]]
    return {
        "degree": graph.degree(),
        "closeness": closeness * reach / (n - 1),
        "betweenness": graph.betweenness() if n < 10_000 else kept,
        "eigenvector": eigenvector / np.linalg.norm(eigenvector),
        "pagerank": graph.pagerank(),
    }


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("name", "separator", "header", "directed"), NETWORKS)
def test_stored_scores_equal_igraphs(db, cli, shared, name, separator, header, directed):
    path = shared / "data" / name
    assert cli("import", path, "--directed" if directed else "--undirected").code == 0
    assert cli("score", "--label", "Node", "--write").code == 0
    stored = {row["n"]["id"]: row["n"] for row in db.query("MATCH (n:Node) RETURN n")}

    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as lines:
        pairs = [line.strip().split(separator) for line in list(lines)[header:]]
    graph = igraph.Graph.TupleList(pairs, directed=directed).simplify(loops=False)
    assert len(stored) == graph.vcount()
    for measure, expected in oracle(graph).items():
        found = np.array([stored[node][measure] for node in graph.vs["name"]])
        known = np.isfinite(expected)
        assert found[known] == pytest.approx(np.array(expected)[known], rel=1e-6, abs=1e-9), measure
    if name.startswith("pubmed"):
        assert sum(node["betweenness"] for node in stored.values()) == pytest.approx(PUBMED_TOTAL)


def test_the_karate_values_hold_in_the_database(db, cli, fixtures):
    cli("import", fixtures / "karate" / "edges.csv", "--undirected")
    cli("score", "--write")
    (row,) = cli("query", "MATCH (n:Node {id: $id}) RETURN n", "--param", 'id="0"', "--json").json[
        "rows"
    ]
    assert row["n"] == pytest.approx(
        {
            "id": "0",
            "degree": 16,
            "closeness": 0.568966,
            "betweenness": 231.071429,
            "eigenvector": 0.355491,
            "pagerank": 0.096997,
        },
        abs=1e-6,
    )
