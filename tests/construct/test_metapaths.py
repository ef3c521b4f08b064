import numpy as np
import polars as pl
import pytest
from scipy.sparse import csr_array

import netcd
from netcd.construct import chain_products, project_tables
from netcd.core.tables import KEY, SOURCE, TARGET, EdgeTable, NodeTable, Tables
from netcd.errors import InputError, UsageError


def edges(type, source, target, pairs, **properties):
    ends = dict(zip((SOURCE, TARGET), zip(*pairs.split(), strict=True), strict=True))
    return EdgeTable(type, source, target, pl.DataFrame(ends | properties))


FILMS = Tables.completed(
    [NodeTable("Movie", pl.DataFrame({KEY: ["1", "2", "3"], "year": [1990, 2005, 2010]}))],
    [
        edges("ACTED_IN", "Person", "Movie", "a1 a1 b1 c1 a2 b2 d3", pay=[1, 1, 3, 5, 7, 1, 1]),
        edges("DIRECTED", "Person", "Movie", "d1"),
        edges("IN GENRE", "Movie", "Genre", "1x 2x 3y"),
        edges("CITES", "Movie", "Movie", "21 31 32"),
    ],
)
COSTARS = "Person-[ACTED_IN]->Movie<-[ACTED_IN]-Person"


def project(metapath, tables=FILMS, **options):
    return project_tables(tables, netcd.Projection(metapath=metapath, **options))


def ties(network):
    keys, matrix = network.nodes[KEY].to_list(), network.adjacency.todok()
    return {keys[i] + keys[j]: v for (i, j), v in matrix.items() if network.directed or i < j}


@pytest.mark.parametrize(
    ("metapath", "options", "directed", "expected"),
    [
        (COSTARS, {}, False, {"ab": 2, "ac": 1, "bc": 1}),
        (
            "(p:Person)-[:ACTED_IN]-(:Movie) <-[ACTED_IN]- Person",
            {},
            False,
            {"ab": 2, "ac": 1, "bc": 1},
        ),
        (COSTARS, {"unweighted": True}, False, {"ab": 1, "ac": 1, "bc": 1}),
        (COSTARS, {"parallel": "count"}, False, {"ab": 3, "ac": 2, "bc": 1}),
        (COSTARS, {"weight": "pay"}, False, {"ab": 13, "ac": 10, "bc": 15}),
        (COSTARS, {"max_hub": 2}, False, {"ab": 1}),
        (COSTARS, {"where_node": "year > 2000", "directed": True}, True, {"ab": 1, "ba": 1}),
        (COSTARS, {"where_edge": "pay > 2"}, False, {"bc": 1}),
        ("Person-[DIRECTED]-Movie-[ACTED_IN]-Person", {}, True, {"da": 1, "db": 1, "dc": 1}),
        (
            "Person-[ACTED_IN]-Movie-Genre",
            {"weight": "pay"},
            False,
            {"xa": 9, "xb": 4, "xc": 5, "yd": 1},
        ),
        ("Movie-[`IN GENRE`]->Genre--Movie", {}, False, {"12": 1}),
        ("Movie<-Movie->Movie", {}, False, {"12": 1}),
        ("Movie->Movie<-Movie", {}, False, {"23": 1}),
        ("Movie->Movie->Movie", {}, True, {"31": 1}),
        ("Movie-Movie", {}, False, {"12": 1, "13": 1, "23": 1}),
    ],
)
def test_paths_are_counted(metapath, options, directed, expected):
    network = project(metapath, **options)
    assert (network.directed, ties(network)) == (directed, expected)
    assert project_tables(FILMS, network.projection).fingerprint == network.fingerprint


def test_lone_ends_stay_and_round_trips_follow_the_nodes():
    assert project(COSTARS).round_trips.tolist() == [2, 2, 1, 1]
    network = project(COSTARS, around="c", where_edge="pay > 2")
    assert (list(network.ids), network.round_trips.tolist()) == (["b", "c"], [1, 1])
    assert network.base.filtered_out.height == 4


@pytest.mark.parametrize(
    ("metapath", "error", "message"),
    [
        ("Person-Movie-Person", InputError, r"ACTED_IN, DIRECTED.*'Person-\[ACTED_IN\]-Movie'"),
        ("Movie-[DIRECTED]->Person", InputError, r"No edge fits.*Movie<-\[DIRECTED\]-Person"),
        ("Person-Genre", InputError, "No edge fits the step Person-Genre"),
        ("Movie-Gnere", InputError, "Did you mean 'Genre'"),
        ("Movie", UsageError, "at its end"),
        ("Movie-[CITES*2]-Movie", UsageError, "expected a label"),
        ("Movie-" * 99 + "Movie", UsageError, "at most 32"),
    ],
)
def test_a_bad_metapath_names_its_fault(metapath, error, message):
    with pytest.raises(error, match=message):
        project(metapath)


def test_a_product_that_cannot_fit_is_refused_with_a_cap_that_does(file, monkeypatch):
    monkeypatch.setattr(chain_products, "most_entries", lambda: 10**6)
    rows = "".join(f"{user},hit\n{user},{user // 3}\n" for user in range(30_000))
    path = file("user,film\n" + rows)
    options = {"source_label": "User", "target_label": "Film", "metapath": "User-Film-User"}
    with pytest.raises(InputError, match=r"about 900,000,000 .*Film:hit.*`max_hub=3`,"):
        netcd.centrality.degree(netcd.read(path, **options))
    assert netcd.read(path, max_hub=3, **options).edge_count == 30_000


def test_counts_on_acm_equal_the_product_of_its_matrices(shared):
    tables, matrices = [], {}
    for other in ("Author", "Subject"):
        pairs = np.loadtxt(shared / "data" / "acm" / f"paper_{other.lower()}.txt", dtype=int).T
        frame = pl.DataFrame({SOURCE: pairs[0], TARGET: pairs[1]}).cast(pl.String)
        tables.append(EdgeTable(other.upper(), "Paper", other, frame))
        matrices[other] = csr_array((np.ones(pairs.shape[1]), tuple(pairs)))
    pa, ps = matrices.values()
    for metapath, expected in [
        ("Paper-Author-Paper", pa @ pa.T),
        ("Paper-Subject-Paper", ps @ ps.T),
        ("Author-Paper-Author", pa.T @ pa),
    ]:
        network = project(metapath, Tables.completed([], tables))
        order = network.ids.cast(pl.Int64).to_numpy()
        expected = csr_array(expected)[order][:, order]
        assert np.array_equal(network.round_trips, expected.diagonal())
        expected.setdiag(0)
        assert (network.adjacency != expected).nnz == 0
