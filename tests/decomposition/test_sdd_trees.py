"""What follows from an SDD: its trees, its typical members, and the labels of new rows."""

import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import normalized_mutual_info_score

import netcd
from netcd.decomposition import apply, jss, save_model, sdd
from netcd.decomposition._ternary_tree import distances, forks_of, paths
from netcd.errors import InputError, UsageError
from netcd.report.charts import charts_of

NOISE = np.random.default_rng(0).normal(size=(60, 9))


def table(matrix):
    graph = nx.Graph()
    for i, row in enumerate(np.asarray(matrix, float).tolist()):
        graph.add_node(f"n{i:02}", **{f"c{j}": value for j, value in enumerate(row)})
    return netcd.from_networkx(graph, attributes="c*")


def fitted(matrix, method=sdd, **options):
    return method(table(matrix), attributes="c*", **options)


def test_only_large_branches_and_that_of_no_bump_go_deeper():
    signs = np.array([[1, 1, 1]] * 2 + [[-1, 1, 0]] * 3 + [[-1, 0, 1]] * 2 + [[0, 0, 1]] * 2)
    signs = np.r_[signs, [[-1, -1, -1]]]
    assert paths(signs, forks_of(signs, None)) == (
        ["P"] * 2 + ["NP0"] * 3 + ["N0"] * 2 + ["00P"] * 2 + ["NN"]
    )
    assert set(paths(signs, forks_of(signs, 2))) == {"PP", "NP", "N0", "00", "NN"}


def test_the_default_labels_are_the_conferences_of_football(shared):
    network = netcd.read(shared / "data/football/football.gml", attributes="value")
    labels = sdd(network).labels
    assert 10 <= labels.n_unique() <= 13
    assert normalized_mutual_info_score(network.attributes["value"], labels) > 0.87


@pytest.fixture
def blocks():
    """Two blocks; a short row that resembles each; and an empty one."""
    rows = [(5, 5, 5, 0, 0, 0)] * 4 + [(0, 0, 0, 4, 4, 0)] * 3
    return np.array([*rows, (1, 0, 0, 0, 0, 0), (0, 0, 0, 0, 1, 0), (0, 0, 0, 0, 0, 0)])


@pytest.mark.parametrize("method", [sdd, jss])
def test_a_short_row_of_amounts_goes_with_the_bump_that_it_resembles(blocks, method):
    result = fitted(blocks, method, rank=2)
    assert result.labels.to_list() == ["P0"] * 4 + ["0P"] * 3 + ["P0", "0P", "00"]
    assert not result.bumpiness.values[7:].any()
    assert set(fitted(blocks, method, rank=2, depth=2).labels[7:]) == {"00"}
    assert set(fitted(-blocks, method, rank=2).labels[7:]) == {"00"}


def test_a_saved_model_labels_short_rows_as_the_fit_did(blocks, tmp_path):
    save_model(fitted(blocks, rank=2), tmp_path / "model")
    assert apply(table(blocks[7:]), model=tmp_path / "model").labels.to_list() == ["P0", "0P", "00"]


def test_the_default_labels_reach_the_quiet_members_of_departments(shared):
    folder = shared / "data/email-Eu-core"
    network = netcd.read(folder / "email-Eu-core.txt", directed=True)
    departments = np.loadtxt(folder / "email-Eu-core-department-labels.txt", int)[:, 1]
    truth = departments[network.ids.cast(int).to_numpy()]
    assert normalized_mutual_info_score(truth, sdd(network).labels) > 0.26


@pytest.mark.parametrize("origins", [[0], [3, 17, 29]])
def test_tree_distances_are_shortest_paths_in_the_tree(origins):
    signs = np.random.default_rng(1).integers(-1, 2, (80, 4))
    tree = nx.Graph()
    for path in {tuple(row[:level]) for row in signs for level in range(4)}:
        tree.add_weighted_edges_from((path, (*path, sign), abs(sign)) for sign in (-1, 0, 1))
        tree.add_edge((*path, 1), (*path, -1), weight=1)
    lengths = nx.multi_source_dijkstra_path_length(tree, {tuple(signs[i]) for i in origins})
    assert distances(signs, np.array(origins)).tolist() == [lengths[tuple(row)] for row in signs]


@pytest.mark.parametrize("method", [sdd, jss])
def test_distances_list_the_nearest_first_and_need_a_start(method):
    found = fitted(NOISE, method, distance_from="n07").distances.to_frame()
    assert found.row(0) == ("n07", 0)
    assert found["score"].is_sorted()
    with pytest.raises(UsageError, match="need a node"):
        _ = fitted(NOISE, method).distances


def test_typical_members_are_nearest_in_angle_once_other_bumps_are_gone():
    result = fitted(NOISE, rank=4)
    left, y = result.coordinates, result.loadings["attributes"].values
    for k, bump in enumerate(result.summary["components"]):
        own = NOISE - left @ y.T + np.outer(left[:, k], y[:, k])
        sides = {"nodes": (own, left[:, k], y[:, k]), "attributes": (own.T, y[:, k], left[:, k])}
        for name, (rows, inside, pattern) in sides.items():
            cosines = rows @ pattern / np.linalg.norm(rows, axis=1) / np.linalg.norm(pattern)
            best = sorted(np.flatnonzero(inside), key=lambda i, c=cosines: -abs(c[i]))[:5]
            assert [int(key[1:]) for key in bump[name]] == best
            assert list(bump[name].values()) == pytest.approx(cosines[best])
        assert (bump["size"], bump["width"]) == (sum(left[:, k] != 0), sum(y[:, k] != 0))


def test_attributes_have_labels_and_bumpiness():
    result = fitted([(0, 0, 0, 8, 8), (4, 4, 0, 0, 0), (4, 4, 0, -8, -8)], depth=2)
    frame = result.loadings_frame()
    assert frame["cluster"].to_list() == ["0P", "0P", "00", "P0", "P0"]
    assert frame["bumpiness"].to_list() == [4, 4, 0, 8, 8]


def test_a_partial_bump_leaves_the_rest_to_the_next():
    result = fitted(8 * np.outer([1, 0, -1], [1, 1, 0]), rank=3, bump_share=0.5)
    assert result.weights.tolist() == [4, 2, 1]
    assert result.summary["relative_error"] == pytest.approx(1 / 8)


@pytest.mark.parametrize("options", [{}, {"depth": 2, "scale": "zscore"}, {"bump_share": 0.6}])
def test_a_saved_model_gives_rows_the_labels_of_their_fitted_twins(tmp_path, options):
    result = fitted(NOISE, **options)
    save_model(result, tmp_path / "model")
    placed = apply(table(NOISE[:20]), model=tmp_path / "model")
    np.testing.assert_allclose(placed.coordinates, result.coordinates[:20])
    assert placed.labels.to_list() == result.labels[:20].to_list()
    np.testing.assert_allclose(placed.bumpiness.values, result.bumpiness.values[:20])


def test_a_model_with_a_wrong_order_of_bumps_is_damaged(tmp_path):
    path = tmp_path / "model"
    save_model(fitted(NOISE, rank=1), path)
    path.write_bytes(path.read_bytes().replace(b'"order": [0]', b'"order": [4]'))
    with pytest.raises(InputError, match="damaged"):
        apply(table(NOISE), model=path)


def test_the_drawn_tree_has_a_leaf_for_each_label_and_a_branch_for_each_step():
    result = fitted([(0, 0, 0, 8, 8), (4, 4, 0, 0, 0), (4, 4, 0, -8, -8)], depth=2)
    drawn = dict(charts_of(result))
    spec = drawn["tree"].spec
    assert spec["layout"]["yaxis"]["ticktext"] == ["P0 (1)", "0P (1)", "NP (1)"]
    ends = {
        (line["name"][0], *end)
        for line in spec["data"]
        for end in zip(line["x"][2::4], line["y"][2::4], strict=True)
    }
    assert ends == {("P", 1, 0), ("0", 2, 0), ("0", 1, 1), ("P", 2, 1), ("N", 1, 2), ("P", 2, 2)}
    columns = drawn["column-tree"].spec["layout"]["yaxis"]["ticktext"]
    assert columns == ["P0 (2)", "0P (2)", "00 (1)"]
