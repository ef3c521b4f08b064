import logging
import tracemalloc
from dataclasses import replace
from datetime import time
from functools import partial
from itertools import pairwise

import numpy as np
import polars as pl
import pytest

import netcd
from netcd.decomposition import _sparse_tensor, cp, tucker
from netcd.decomposition._tensor_modes import cells_of
from netcd.errors import InputError, UndefinedError, UsageError
from tests.brought import on_brought

damped_cp, damped_tucker = map(on_brought, (cp, tucker))
cp, tucker = (partial(method, scale="none") for method in (damped_cp, damped_tucker))

SHAPE = (14, 12, 6)


def network_of(file, dense):
    rows = [f"{i:02},{j:02},{k:02},{float(dense[i, j, k])!r}" for i, j, k in np.argwhere(dense)]
    return netcd.read(
        file("\n".join(["source,target,topic,w", *rows])),
        source_label="A",
        target_label="B",
        weight="w",
        edge_attributes="topic",
    )


def factors_of(result):
    unit = result.coordinates / result.weights
    return [unit, result.loadings["targets"].values, result.loadings["topic"].values]


def noisy(dense, share=0.05):
    noise = np.random.default_rng(9).standard_normal(dense.shape)
    return dense + noise * share * np.linalg.norm(dense) / np.linalg.norm(noise)


def planted_cp(rank, seed=0):
    random = np.random.default_rng(seed)
    factors = [random.standard_normal((size, rank)) for size in SHAPE]
    factors = [factor / np.linalg.norm(factor, axis=0) for factor in factors]
    weights = np.linspace(10, 6, rank)
    return np.einsum("r,ir,jr,kr->ijk", weights, *factors), weights, factors


def planted_tucker(sizes):
    random = np.random.default_rng(1)
    shapes = zip(SHAPE, sizes, strict=True)
    factors = [np.linalg.qr(random.standard_normal(shape))[0] for shape in shapes]
    core = random.standard_normal(sizes)
    for _ in range(30):  # no component is much weaker than another
        left, _, right = np.linalg.svd(core.reshape(len(core), -1), full_matrices=False)
        core = np.moveaxis((left @ right).reshape(core.shape), 0, 2)
    return np.einsum("pqr,ip,jq,kr->ijk", core, *factors), factors


def cells(network, window=None):
    found = cells_of(network, window, network.projection.edge_attributes)
    i, j, k = found.places
    ids = network.ids.gather
    names = zip(ids(found.sources[i]), ids(found.targets[j]), found.slices.gather(k), strict=True)
    return dict(zip(names, found.values.tolist(), strict=True))


@pytest.mark.parametrize("rank", [1, 2, 4])
def test_cp_finds_a_planted_rank_and_its_factors_in_order(file, rank):
    dense, weights, planted = planted_cp(rank)
    result = cp(network_of(file, noisy(dense)), max_rank=5, restarts=1)
    assert result.convergence.converged
    assert result.weights == pytest.approx(weights, rel=0.03)
    for found, true in zip(factors_of(result), planted, strict=True):
        assert np.abs((found * true).sum(axis=0)).min() > 0.995
    for factor in factors_of(result)[:2]:
        assert (factor.max(axis=0) > -factor.min(axis=0)).all()


def test_cp_agrees_with_tensorly(file):
    from tensorly import cp_to_tensor
    from tensorly.decomposition import parafac

    dense = noisy(planted_cp(3)[0], 0.4)
    theirs = cp_to_tensor(parafac(dense, 3, tol=1e-13, n_iter_max=1000))
    result = cp(network_of(file, dense), rank=3, tol=1e-13)
    ours = np.einsum("r,ir,jr,kr->ijk", result.weights, *factors_of(result))
    np.testing.assert_allclose(ours, theirs, atol=1e-4)
    error = np.linalg.norm(dense - ours) / np.linalg.norm(dense)
    assert result.summary["relative_error"] == pytest.approx(error)


def test_tucker_agrees_with_tensorly(file):
    import tensorly
    from tensorly import decomposition

    dense = noisy(planted_tucker((4, 3, 2))[0], 0.5)
    theirs = decomposition.tucker(dense, [4, 3, 2], tol=1e-14, n_iter_max=500)
    result = tucker(network_of(file, dense), rank=(4, 3, 2), tol=1e-14)
    core, factors = np.array(result.summary["core"]), factors_of(result)
    ours = np.einsum("pqr,ip,jq,kr->ijk", core, *factors)
    np.testing.assert_allclose(ours, tensorly.tucker_to_tensor(theirs), atol=1e-5)
    assert result.summary["fit"] == pytest.approx((core**2).sum() / (dense**2).sum())
    assert all(a > b for a, b in pairwise(result.weights))
    for factor in factors:
        np.testing.assert_allclose(factor.T @ factor, np.eye(factor.shape[1]), atol=1e-12)


@pytest.mark.parametrize("sizes", [(1, 1, 1), (2, 2, 1), (3, 2, 2), (2, 4, 3)])
@pytest.mark.parametrize("noise", [0, 0.2])
def test_diffit_finds_planted_sizes_and_tucker_their_spaces(file, sizes, noise):
    dense, planted = planted_tucker(sizes)
    result = tucker(network_of(file, noisy(dense, noise)), restarts=0)
    assert tuple(result.summary["sizes"]) == sizes
    for found, true in zip(factors_of(result), planted, strict=True):
        assert np.linalg.svd(found.T @ true, compute_uv=False).min() > 0.98


@pytest.mark.parametrize("decompose", [cp, tucker])
@pytest.mark.parametrize("unit", [1, 1e25, 1e-25])
def test_a_single_slice_gives_the_singular_values(file, decompose, unit):
    dense = np.random.default_rng(0).standard_normal((7, 5, 1))
    result = decompose(network_of(file, dense * unit), rank=3, tol=1e-12)
    assert result.weights / unit == pytest.approx(np.linalg.svd(dense[..., 0])[1][:3])


@pytest.mark.parametrize("decompose", [cp, tucker])
def test_threads_and_chunks_change_no_bit(file, decompose, monkeypatch):
    network = network_of(file, noisy(planted_cp(2)[0]))
    whole = decompose(network, rank=2, restarts=0)
    monkeypatch.setattr(_sparse_tensor, "_ENTRIES_A_CHUNK", 200)
    with netcd.running(threads=3):
        cut = decompose(network, rank=2, restarts=0)
    assert cut.to_frame().equals(whole.to_frame())
    assert cut.loadings_frame().equals(whole.loadings_frame())


@pytest.mark.parametrize("decompose", [cp, tucker])
def test_stopping_early_is_reported(file, decompose, caplog):
    result = decompose(network_of(file, noisy(planted_cp(3)[0], 1)), rank=3, max_iterations=2)
    assert not result.run.convergence.converged
    assert "did not converge in 2" in caplog.text


def test_components_that_cancel_are_reported(file, caplog):
    no_best_rank_two = np.array([[[0, 1], [1, 0]], [[1, 0], [0, 0]]])
    cp(network_of(file, no_best_rank_two), rank=2)
    assert "nearly cancel" in caplog.text


@pytest.mark.parametrize("decompose", [cp, tucker])
def test_memory_follows_the_nonzeros(file, decompose):
    rows = [f"{i},{i * 7 % 3000},{i}" for i in range(3000)]
    network = netcd.read(file("\n".join(["source,target,k", *rows])), edge_attributes="k")
    decompose(network, rank=2, restarts=0)
    tracemalloc.start()
    shape = decompose(network, rank=2, restarts=0).details["shape"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert shape == (3000, 3000, 3000)
    assert peak < 3000 * 1000


def test_the_target_side_gives_the_authorities(file):
    network = netcd.read(file("source,target\na,x\nb,x\nc,x"))
    assert cp(network).to_dict() == {n: [pytest.approx(float(n != "x"))] for n in "abcx"}
    assert cp(network, side="target").to_dict()["x"] == [pytest.approx(3**0.5)]
    assert cp(network).clusters.to_dict() == dict.fromkeys("abc", 1)


def test_counts_are_damped_on_request(file):
    network = netcd.read(file("source,target\na,b\na,b\na,b"), parallel="count")
    assert cp(network).weights == pytest.approx([3])
    assert cp(network, scale="log").weights == pytest.approx([np.log(4)])


@pytest.mark.parametrize("decompose", [damped_cp, damped_tucker])
def test_by_default_busy_users_do_not_hide_planted_groups(file, decompose):
    random = np.random.default_rng(0)
    dense = (random.random((200, 200, 4)) < 0.002) * 1.0
    for group in range(3):
        members = slice(15 * group, 15 * group + 15)
        dense[members, members, group] += random.poisson(0.7, (15, 15))
        dense[100 + group, :, 3 - group] += random.poisson(6, 200) * (random.random(200) < 0.6)
    network = network_of(file, dense)
    assert min(decompose(network, rank=3, scale="none").details["top_share"]) > 0.9
    result = decompose(network, rank=3)
    assert max(result.details["top_share"]) < 0.25
    found = result.clusters.to_dict()
    labels = [{found[f"A:{15 * group + node:02}"] for node in range(15)} for group in range(3)]
    assert sorted(map(sorted, labels)) == [[1], [2], [3]]


def test_damping_keeps_signs_and_does_not_depend_on_the_unit(file):
    dense = np.array([[[1.0], [-3.0], [1.0]]]) * [[[1]], [[1]]]
    for unit in (1, 1e-9):
        result = damped_cp(network_of(file, dense * unit), rank=1)
        rebuilt = np.einsum("r,ir,jr,kr->ijk", result.weights, *factors_of(result))
        assert rebuilt[0, :, 0] / unit == pytest.approx([1, -2, 1])


@pytest.mark.parametrize("side", ["source", "target"])
def test_the_core_is_listed_from_its_largest_entry_down(file, side):
    result = tucker(network_of(file, planted_tucker((3, 2, 2))[0]), rank=(3, 2, 2), side=side)
    core, rows = np.array(result.details["core"]), result.core.to_frame()
    assert [core[p - 1, q - 1, r - 1] for p, q, r, *_ in rows.rows()] == rows["weight"].to_list()
    assert rows["weight"].abs().round(6).is_sorted(descending=True)
    assert rows["share"].to_numpy() == pytest.approx(rows["weight"] ** 2 / (core**2).sum())
    assert (rows["sources"][0][0], rows["targets"][0][0]) == ("A", "B")
    bars = result.plot(kind="core").patches
    assert [bar.get_width() for bar in bars] == pytest.approx(rows["weight"].to_list(), rel=1e-5)


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize(
    "options",
    [{}, {"parallel": "count"}, {"weight": "w"}, {"weight": "w", "weight_means": "distance"}],
)
def test_a_slice_is_the_adjacency_matrix_of_its_edges(file, directed, options):
    path = file("source,target,kind,w\na,b,X,1\nb,a,X,2\na,b,X,4\nc,c,X,3\nb,c,Y,5\na,a,Y,2")
    read = {"directed": directed, **options}
    expected = {}
    for type in "XY":
        one = netcd.read(path, where_edge=f"kind = '{type}'", **read)
        for (i, j), value in one.adjacency.todok().items():
            expected[one.ids[int(i)], one.ids[int(j)], type] = value
    assert cells(netcd.read(path, edge_attributes="kind", **read)) == expected


@pytest.mark.parametrize(
    ("times", "window", "starts"),
    [
        (["2024-01-07", "2024-01-08", "2024-01-14"], "week", ["2024-01-01", "2024-01-08"]),
        (["7 Jan 2024", "31 Jan 2024", "1 Feb 2024"], "Month", ["2024-01-01", "2024-02-01"]),
        ([1704067199, 1704067200], "year", ["2023-01-01", "2024-01-01"]),
        ([1704067199000, 1704067200000], "1 day", ["2023-12-31", "2024-01-01"]),
        (
            ["2024-01-01T05:59", "2024-01-01T06:00"],
            "6h",
            ["2024-01-01 00:00:00", "2024-01-01 06:00:00"],
        ),
        ([1704067200, 1704067229], "30s", ["2024-01-01 00:00:00"]),
        ([1999, 2000], "year", ["1999-01-01", "2000-01-01"]),
        ([1, 9, 10, 100], "10", ["0", "10", "100"]),
        ([0.1, 0.29, 0.3], "0.1", ["0.1", "0.2", "0.3"]),
    ],
)
def test_times_fall_into_windows(file, times, window, starts):
    path = file("\n".join(["source,target,at", *(f"a,b,{at}" for at in times)]))
    assert cells_of(netcd.read(path, time="at"), window).slices.to_list() == starts


def test_edges_without_a_time_are_left_out_with_a_warning(file, caplog):
    network = netcd.read(file("source,target,at\na,b,2024-01-01\nb,c,"), time="at")
    with caplog.at_level(logging.WARNING):
        assert cells(network, "day") == {("a", "b", "2024-01-01"): 1}
    assert "1 edge has no" in caplog.text


@pytest.mark.parametrize(
    ("decompose", "read", "arguments", "error", "words"),
    [
        (cp, {}, {"window": "week"}, UsageError, "needs `time`"),
        (cp, {"time": "at"}, {}, UsageError, "needs `window`"),
        (cp, {"time": "at"}, {"window": "fortnight"}, UsageError, "not a window"),
        (cp, {"time": "at"}, {"window": "5ms"}, UsageError, "not a window"),
        (cp, {"time": "at"}, {"window": 0}, UsageError, "cannot be 0"),
        (cp, {"time": "at"}, {"window": 7}, UsageError, "needs a unit"),
        (cp, {"time": "tag"}, {"window": "day"}, InputError, "must hold times"),
        (cp, {"edge_attributes": ["at", "tag"]}, {}, UsageError, "any of at, tag"),
        (cp, {"weight": "w"}, {}, UndefinedError, "All weights are zero"),
        (cp, {}, {"rank": 3}, UsageError, "at most rank 2"),
        (cp, {}, {"rank": 0}, UsageError, "rank must be"),
        (tucker, {}, {"rank": "2,2"}, UsageError, "rank must be"),
        (tucker, {}, {"rank": "2,1,1"}, UsageError, "cannot have a core of 2 x 1 x 1"),
    ],
)
def test_what_makes_no_tensor_is_refused(file, decompose, read, arguments, error, words):
    path = file("source,target,at,tag,w\na,b,2024-01-01,x,0\nb,c,2024-02-01,y,0")
    with pytest.raises(error, match=words):
        decompose(netcd.read(path, **read), **arguments)


TAGGINGS = """
UNWIND [['ann', 'bob'], ['cy']] AS users
WITH users, CASE size(users) WHEN 2 THEN ['Alien', 'Dune'] ELSE ['Up', 'Cars'] END AS films
CREATE (t:Tag {id: films[0], name: CASE size(users) WHEN 2 THEN 'space' ELSE 'kids' END})
FOREACH (user IN users | CREATE (u:User {id: user})
  FOREACH (film IN films | MERGE (f:Film {id: film})
    CREATE (u)-[:MADE]->(g:Tagging)-[:OF]->(f), (g)-[:WITH]->(t)))
"""


@pytest.mark.parametrize("third", ["t", "t.name"])
def test_a_query_of_three_columns_is_decomposed_and_written_back(db, cli, third):
    db.query(TAGGINGS, write=True)
    query = (
        "MATCH (u:User)-->(g:Tagging)-[:OF]->(f), (g)-[:WITH]->(t) "
        f"RETURN u AS source, f AS target, {third} AS tag, 3 AS weight"
    )
    keys = ["--key", "User=id", "--key", "Film=id", "--key", "Tag=id"]
    summary = cli("decomposition", "cp", "--cypher", query, *keys, "--write", "--json").json[
        "summary"
    ]
    assert summary["shape"] == [3, 4, 2]
    assert summary["weights"] == pytest.approx([6, 18**0.5])
    assert [list(component["tag"]) for component in summary["components"]] == [["space"], ["kids"]]
    rows = db.query("MATCH (n) WHERE n.cp IS NOT NULL RETURN n.id AS id, n.cp AS cp")
    stored = {row["id"]: row["cp"] for row in rows}
    assert len(stored) == 7
    assert stored["ann"] == stored["bob"] == pytest.approx([18**0.5, 0], abs=1e-6)
    assert stored["Up"] == pytest.approx([0, 3], abs=1e-6)


def test_third_nodes_of_one_name_stay_apart(db):
    db.query(
        "CREATE (:P {id: 'a'}), (:T {id: '1', name: 'x'}), (:T {id: '2', name: 'x'})", write=True
    )
    query = "MATCH (p:P), (t:T) UNWIND [t, null] AS tag RETURN p AS source, p AS target, tag"
    network = db.project(cypher=query, keys=["P=id", "T=id"])
    assert cells(network) == {("a", "a", "x (1)"): 1, ("a", "a", "x (2)"): 1}


def test_two_sides_make_a_rectangle_whichever_way_their_edges_are_stored(db):
    db.query("CREATE (:A {id: '1'})-[:X]->(b:B {id: '2'})-[:Y]->(:A {id: '3'})", write=True)
    network = db.project(keys="id", directed=False)
    assert cells(network) == {("A:1", "B:2", "X"): 1, ("A:3", "B:2", "Y"): 1}


@pytest.mark.parametrize(
    ("values", "slices"),
    [
        ([True, False], ["false", "true"]),
        ([10, 9], ["9", "10"]),
        ([0.5, None], ["0.5"]),
        ([["y", "x"], []], ["x", "y"]),
        ([time(9, 30), time(8)], ["08:00:00", "09:30:00"]),
    ],
)
def test_a_property_of_any_kind_gives_slices_in_its_own_order(file, values, slices):
    network = netcd.read(file("source,target,k\na,b,1\nb,c,2"), edge_attributes="k")
    network = replace(network, edges=network.edges.with_columns(pl.Series("k", values)))
    assert cells_of(network, None, ("k",)).slices.to_list() == slices
