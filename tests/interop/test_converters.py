from datetime import date, datetime

import igraph
import networkx as nx
import numpy as np
import polars as pl
import pytest
from scipy.sparse import coo_array, random_array

from netcd import interop
from netcd.centrality import pagerank
from netcd.errors import InputError, UsageError

KINDS = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]
ROUND_TRIPS = {
    "networkx": lambda network: interop.from_networkx(interop.to_networkx(network)),
    "igraph": lambda network: interop.from_igraph(interop.to_igraph(network)),
    "frames": lambda network: interop.from_frames(*interop.to_frames(network)),
}


def awkward(kind):
    graph = kind()
    graph.add_node("lone", name="Ann", id=4, born=date(2001, 2, 3), tags=["x", "y"])
    graph.add_edge("b", "a", weight=1.5, source="web")
    graph.add_edge("b", "a", weight=2.0)
    graph.add_edge("a", "a", flag=True)
    graph.add_edge("007", "b")
    return graph


def films(kind):
    graph = kind()
    graph.add_node("u", **{":label": "User", ":key": "1", ":labels": ["Critic"], "age": 30})
    graph.add_node("f", **{":label": "Film", ":key": "1", "title": "Up"})
    graph.add_edge("u", "f", **{":type": "RATED", "stars": 4})
    return graph


def content(network):
    frames = network.nodes, network.edges.with_columns(pl.col(":type").cast(pl.String))
    rows = [sorted(f.select(sorted(f.columns)).to_dicts(), key=str) for f in frames]
    if not network.directed:
        for row in rows[1]:
            row[":source"], row[":target"] = sorted((row[":source"], row[":target"]))
    return network.directed, rows[0], sorted(rows[1], key=str)


@pytest.mark.parametrize("kind", KINDS)
def test_a_networkx_graph_comes_back_equal(kind):
    graph = awkward(kind)
    back = interop.to_networkx(interop.from_networkx(graph))
    assert type(back) is kind
    assert dict(back.nodes(data=True)) == dict(graph.nodes(data=True))
    assert nx.utils.edges_equal(back.edges(data=True), graph.edges(data=True))


@pytest.mark.parametrize("library", ROUND_TRIPS)
@pytest.mark.parametrize("kind", [nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("make", [awkward, films])
def test_a_network_survives_a_round_trip(library, kind, make):
    network = interop.from_networkx(make(kind))
    assert content(ROUND_TRIPS[library](network)) == content(network)


def test_every_library_gives_the_pagerank_of_networkx():
    graph = nx.les_miserables_graph()
    matrix = nx.to_scipy_sparse_array(graph)
    named = igraph.Graph.TupleList(graph.edges(data="weight"), weights=True)
    frame = pl.DataFrame(list(graph.edges(data="weight")), ["From", "To", "weight"], orient="row")
    for network in (
        interop.from_networkx(graph, weight="weight"),
        interop.from_igraph(named, weight="weight"),
        interop.from_scipy(matrix, graph, weight="weight"),
        interop.from_frames(frame, weight="weight", directed=False),
    ):
        assert pagerank(network).to_dict() == pytest.approx(nx.pagerank(graph, tol=1e-12), abs=1e-6)


def test_views_and_graphs_without_edges_convert():
    view = nx.path_graph(5, nx.DiGraph).subgraph([3, 1, 2]).reverse(copy=False)
    assert set(interop.to_networkx(interop.from_networkx(view)).edges) == {("3", "2"), ("2", "1")}
    for trip in (ROUND_TRIPS["networkx"], ROUND_TRIPS["igraph"]):
        network = trip(interop.from_networkx(nx.empty_graph(2)))
        assert (network.node_count, network.edge_count, network.directed) == (2, 0, False)


def test_numpy_values_become_plain_ones():
    graph = nx.Graph()
    when = np.datetime64("2020-01-02T03:04:05", "ns")
    values = {"a": np.float32(0.5), "b": np.True_, "c": np.arange(2), "d": when, 5: np.uint8(3)}
    graph.add_nodes_from([((np.int64(0), 1), values), (np.int32(2), {"a": np.nan})])
    assert dict(interop.to_networkx(interop.from_networkx(graph)).nodes(data=True)) == {
        "(0, 1)": {"a": 0.5, "b": True, "c": [0, 1], "d": datetime(2020, 1, 2, 3, 4, 5), "5": 3},
        "2": {},
    }


def test_igraph_vertices_that_share_a_name_are_known_by_index():
    network = interop.from_igraph(igraph.Graph([(0, 1)], vertex_attrs={"name": ["a", "a"]}))
    assert (network.ids.to_list(), network.names.to_list()) == (["0", "1"], ["a", "a"])


@pytest.mark.parametrize("symmetric", [False, True])
def test_a_matrix_comes_back_equal_with_its_nodes(symmetric):
    matrix = random_array((12, 12), density=0.4, rng=np.random.default_rng(1)).toarray()
    matrix = matrix + matrix.T if symmetric else matrix
    network = interop.from_scipy(matrix, weight="weight")
    back, nodes = interop.to_scipy(network)
    order = nodes["id"].cast(int).to_numpy()
    assert network.directed != symmetric
    assert np.array_equal(back.toarray(), matrix[np.ix_(order, order)])
    assert interop.from_scipy(back, nodes, weight="weight").fingerprint == network.fingerprint


def test_an_oblong_matrix_has_two_modes_and_its_repeats_add_up():
    matrix = coo_array(([1, 2, 0], ([0, 0, 0], [1, 1, 0])), shape=(1, 2))
    network = interop.from_scipy(matrix, ["a"], columns=["a", "b"])
    assert interop.to_frames(network)[0].rows() == [("Row:a", "Column:b", 3, False)]
    assert matrix.nnz == 3


def test_frames_with_two_key_spaces_keep_them_apart():
    edges = pl.DataFrame({"stars": [5, 3], "user": [1, 1], "film": [1.0, 2.0]})
    users = pl.DataFrame({"ID": [1, 9], "age": pl.Series([30, 40], dtype=pl.UInt8)})
    options = {"source": "user", "target": "film", "source_label": "User", "target_label": "Film"}
    network = interop.from_frames(edges.lazy(), users, **options)
    assert network.ids.to_list() == ["Film:1", "Film:2", "User:1", "User:9"]
    assert network.attributes["age"].to_list() == [None, None, 30, 40]
    assert not network.directed


def test_pandas_frames_keep_their_index_gaps_and_dates():
    pd = pytest.importorskip("pandas")
    edges = pd.DataFrame({"source": ["a", "b"], "target": pd.Categorical(["b", "c"])})
    edges["n"], edges["at"] = pd.array([1, None], "Int64"), pd.to_datetime(["2020-01-02", None])
    nodes = pd.DataFrame({"size": [1.5, np.nan]}, index=["a", "z"])
    edges, nodes = interop.to_frames(interop.from_frames(edges, nodes))
    assert edges.rows() == [("a", "b", 1, datetime(2020, 1, 2)), ("b", "c", None, None)]
    assert nodes.rows() == [("a", 1.5), ("b", None), ("c", None), ("z", None)]


def test_converted_tables_can_be_stored(db):
    graph = awkward(nx.MultiDiGraph)
    db.import_tables(interop.tables_from_networkx(graph, type="KNOWS"))
    stored = db.project(types=["KNOWS"], parallel="count")
    assert stored.fingerprint == interop.from_networkx(graph, parallel="count").fingerprint


@pytest.mark.parametrize(
    ("convert", "message"),
    [
        (lambda: interop.from_networkx(nx.Graph([(1, "1")])), "1 and '1' would both"),
        (lambda: interop.from_networkx(nx.Graph([("", "a")])), "empty or missing key"),
        (lambda: interop.from_networkx(nx.Graph()), "no nodes"),
        (lambda: interop.from_networkx([(1, 2)]), "not list"),
        (lambda: interop.from_networkx(nx.path_graph(2), wieght="w"), "Did you mean 'weight'"),
        (lambda: interop.from_igraph(nx.Graph()), "Expected an igraph"),
        (lambda: interop.from_scipy(np.eye(2) * 1j), "Complex"),
        (lambda: interop.from_scipy(np.ones(2)), "rows and columns"),
        (lambda: interop.from_scipy(np.eye(2), ["a"]), "2 rows, but 1"),
        (lambda: interop.from_scipy(np.eye(2), ["a", "a"]), "Several nodes"),
        (lambda: interop.from_frames({"source": [1]}), "not dict"),
        (lambda: interop.from_frames(pl.DataFrame({"a": [1]})), "no target column"),
        (lambda: interop.from_frames(pl.DataFrame({"a": [1], "b": [None]})), "'b' has no key"),
        (lambda: interop.from_frames(pl.DataFrame({"ab": [1]}), source="abc"), "mean 'ab'"),
    ],
)
def test_what_cannot_be_converted_is_refused_with_its_cause(convert, message):
    with pytest.raises((InputError, UsageError), match=message):
        convert()
