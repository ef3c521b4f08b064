"""SDD, JSS, the binary form, PDDP and CUR."""

import inspect
from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_array

import netcd
from netcd.decomposition import binary, cur, jss, pddp, sdd
from netcd.decomposition._data import Data
from netcd.decomposition._sdd import best_signs
from netcd.errors import UndefinedError
from tests.brought import on_brought

binary, cur, jss, pddp, sdd = map(on_brought, (binary, cur, jss, pddp, sdd))


@pytest.fixture
def table(file):
    def read(matrix):
        header = ",".join(["id", *(f"c{j:02}" for j in range(len(matrix[0])))])
        lines = [",".join([f"n{i:03}", *map(str, row)]) for i, row in enumerate(matrix)]
        nodes = file("\n".join([header, *lines]), "nodes.csv")
        return netcd.read(file("source,target\nn000,n000"), nodes=nodes, attributes="c*")

    return read


@pytest.fixture
def linked(file):
    """A sparse matrix, as the weights of a network."""
    random = np.random.default_rng(3)
    matrix = random.uniform(1, 5, (40, 40)) * (random.random((40, 40)) < 0.15)
    lines = [f"n{i:03},n{j:03},{matrix[i, j]}" for i, j in np.argwhere(matrix)]
    edges = file("\n".join(["source,target,w", *lines]))
    return netcd.read(edges, directed=True, weight="w"), matrix


def right_of(result):
    return next(iter(result.loadings.values())).values


def groups(labels):
    labels = list(labels)
    return {frozenset(i for i, own in enumerate(labels) if own == label) for label in labels}


def naive_signs(values):
    order = np.argsort(-abs(values))
    tried = [np.sign(values) * np.isin(range(len(values)), order[: j + 1]) for j in order]
    return max(tried, key=lambda x: (x @ values) ** 2 / (x @ x))


def naive_bump(residual, column):
    y, before = np.eye(residual.shape[1])[column], 0
    while True:
        x = naive_signs(residual @ y)
        y = naive_signs(x @ residual)
        height = x @ residual @ y / (x @ x) / (y @ y)
        if (gain := height * (x @ residual @ y)) <= 1.01 * before:
            return round(gain, 9), height, x, y
        before = gain


def naive_sdd(matrix, rank):
    """X D and Y, from a residual that is written out."""
    residual, found = matrix.copy(), []
    for _ in range(rank):
        longest = np.argsort(-(residual**2).sum(axis=0))[:2]
        _, height, x, y = max((naive_bump(residual, j) for j in longest), key=lambda bump: bump[0])
        x = np.sign(residual @ y) * (abs(residual @ y) > height * (y @ y) / 2)
        residual -= height * np.outer(x, y)
        sign = y[np.flatnonzero(y)[0]]
        found.append((height * (y @ y), sign * height * x, sign * y))
    _, left, right = zip(*sorted(found, key=lambda bump: -bump[0]), strict=True)
    return np.transpose(left), np.transpose(right)


@pytest.mark.parametrize("seed", range(10))
def test_the_best_signs_beat_every_other_ternary_vector(seed):
    values = np.random.default_rng(seed).integers(-4, 5, 6).astype(float)
    others = np.array([x for x in product((-1, 0, 1), repeat=6) if any(x)])
    x, gain = best_signs(values)
    assert gain == pytest.approx(((others @ values) ** 2 / abs(others).sum(axis=1)).max())
    assert gain == pytest.approx((x @ values) ** 2 / (x @ x))


def test_sdd_gives_the_reference_components(table):
    result = sdd(table([(2, 1, 1, 8, 8), (1, 4, 4, 1, 1), (1, 4, 4, -8, -8)]), rank=5, depth=2)
    assert result.weights[:2].tolist() == [8, 4]
    assert result.coordinates.T[:2].tolist() == [[8, 0, -8], [0, 4, 4]]
    assert right_of(result).T[:2].tolist() == [[0, 0, 0, 1, 1], [0, 1, 1, 0, 0]]
    assert result.clusters.to_dict() == {"n000": "P0", "n001": "0P", "n002": "NP"}


@pytest.mark.parametrize("unit", [1, 10, 0.3])
def test_skillicorns_z_scores_have_the_best_first_bump_in_any_unit(table, unit):
    rows = "12345678 34455679 18273645 98765432 94837261 23242526 34344343 32432432 55446622"
    matrix = np.array([list(row) for row in f"{rows} 23654672 16538239".split()], float)
    result = sdd(table(matrix * unit), scale="zscore", rank=8)
    x = np.array([-1, -1, -1, 1, 1, -1, 0, 0, 0, 0, 0])
    assert result.coordinates[:, 0] == pytest.approx(0.87 * x, abs=0.005)
    assert right_of(result)[:, 0].tolist() == [1, 0, 1, 0, 1, -1, 0, -1]
    scores = (matrix - matrix.mean(axis=0)) / matrix.std(axis=0, ddof=1)
    left = scores - np.outer(result.coordinates[:, 0], right_of(result)[:, 0])
    assert (scores**2).sum() - (left**2).sum() == pytest.approx(22.49, abs=0.005)
    assert result.summary["relative_error"] == pytest.approx(0.301, abs=5e-4)
    for method in (sdd, jss):
        one, other = (method(table(matrix * by), scale="zscore") for by in (unit, 7))
        assert one.bumpiness.values == pytest.approx(other.bumpiness.values)


def test_sdd_of_sparse_data_is_that_of_a_written_out_residual(linked):
    network, matrix = linked
    result, (left, right) = sdd(network, rank=12), naive_sdd(matrix, 12)
    np.testing.assert_allclose(result.coordinates, left)
    np.testing.assert_array_equal(right_of(result), right)
    np.testing.assert_allclose(result.bumpiness.values, abs(left).sum(axis=1))


def test_sdd_of_implicitly_centred_data_is_that_of_the_dense_matrix(linked):
    network, matrix = linked
    data = Data(network, csr_array(matrix), np.arange(40), network.ids, shift=matrix[0] + 0.3)
    left, right = naive_sdd(matrix - matrix[0] - 0.3, 8)
    result = inspect.unwrap(sdd)(data, rank=8)
    np.testing.assert_allclose(result.coordinates, left)
    np.testing.assert_array_equal(right_of(result), right)


def test_sdd_stops_once_it_is_exact(table):
    result = sdd(table(np.outer([1, 0, -1, 1], [0.1, 0.1, 0])), rank=9)
    assert result.weights == pytest.approx([0.1])
    assert result.summary["relative_error"] == 0


def test_an_outlier_is_the_bumpiest(table):
    matrix = np.random.default_rng(0).normal(size=(60, 8))
    matrix[17, 2:5] = 15
    assert sdd(table(matrix)).bumpiness.values.argmax() == 17


@pytest.mark.parametrize("correlation", [False, True])
def test_jss_takes_position_from_the_svd_and_labels_from_the_sdd(linked, correlation):
    network, matrix = linked
    u, s, vt = np.linalg.svd(matrix)
    position = u[:, :4] * s[:4]
    denoised = position @ position.T * (1 - np.eye(40)) if correlation else position @ vt[:4]
    left, _ = naive_sdd(denoised, 6)
    result = jss(network, rank=4, bumps=6, correlation=correlation, depth=3)
    np.testing.assert_allclose(abs(result.coordinates), abs(position), atol=1e-7)
    np.testing.assert_allclose(result.bumpiness.values, abs(left).sum(axis=1))
    assert groups(result.labels) == groups(map(tuple, np.sign(left[:, :3])))


@pytest.mark.parametrize("common", [0, 20])
def test_binary_recovers_planted_patterns_under_noise(table, common):
    patterns = np.hstack([np.kron(np.eye(4), np.ones(8)), np.ones((4, common))])
    planted = np.repeat(range(4), [40, 30, 20, 10])
    flips = np.random.default_rng(1).random((100, 32 + common)) < 0.04
    result = binary(table((patterns[planted] != flips).astype(int)), rank=4)
    assert groups(result.labels) == groups(planted)
    np.testing.assert_array_equal(right_of(result).T, patterns)
    ones = (patterns[planted] != flips).sum(axis=1)
    np.testing.assert_allclose(result.residuals.values**2, flips.sum(axis=1) / ones)


def test_binary_gives_rows_their_nearest_pattern_and_patterns_their_rows_majority(linked):
    network, matrix = linked
    result, cells = binary(network, rank=7), matrix > 0
    patterns, chosen = right_of(result).T, result.coordinates
    assert np.isin(chosen.sum(axis=1), (0, 1)).all()
    distances = (cells[:, None] != patterns).sum(axis=2)
    assert ((cells != chosen @ patterns).sum(axis=1) <= distances.min(axis=1)).all()
    np.testing.assert_array_equal(patterns, [cells[rows].mean(0) > 0.5 for rows in chosen.T > 0])


def test_binary_takes_any_count_for_a_yes_and_refuses_negative_values(table):
    result = binary(table([(3, 2, 0), (1, 9, 0), (0, 0, 0)]))
    assert result.clusters.to_dict() == {"n000": "Y", "n001": "Y", "n002": "N"}
    assert right_of(result).T.tolist() == [[1, 1, 0]]
    with pytest.raises(UndefinedError, match="c01"):
        binary(table([(1, -1), (0, 1)]))


def test_pddp_cuts_the_most_scattered_cluster_across_its_first_direction(linked):
    network, matrix = linked
    leaves = [np.arange(40)]
    while len(leaves) < 6:
        leaves.sort(key=lambda rows: matrix[rows].var(axis=0).sum() * len(rows))
        rows = leaves.pop()
        side = np.linalg.svd(matrix[rows] - matrix[rows].mean(axis=0))[0][:, 0] > 0
        leaves += [rows[side], rows[~side]]
    result = pddp(network, rank=6)
    assert groups(result.labels) == set(map(frozenset, leaves))
    for rows in leaves:
        centre = result.coordinates[rows[0]] @ right_of(result).T
        np.testing.assert_allclose(centre, matrix[rows].mean(0) - matrix.mean(0), atol=1e-12)


def test_pddp_labels_are_paths_and_equal_rows_stay_together(table):
    result = pddp(table([[0.1], [0.1], [0.1], [1], [20], [23]]), rank=6)
    assert result.labels.to_list() == ["LL", "LL", "LL", "LR", "RL", "RR"]


def test_pddp_leaves_no_cluster_empty_when_rows_differ_in_their_last_digit(table):
    matrix = [[0.1]] * 3 + [[np.nextafter(0.1, 1)]] * 2 + [[-0.1]] * 5
    result = pddp(table(matrix), rank=9)
    assert sum(result.summary["cluster_sizes"].values()) == 10
    np.testing.assert_allclose(result.coordinates @ right_of(result).T, matrix)


def test_cur_rebuilds_low_rank_data_from_the_columns_and_rows_that_it_names(table):
    random = np.random.default_rng(2)
    matrix = np.repeat(random.normal(size=(50, 3)) @ random.normal(size=(3, 6)), 2, axis=1)
    result = cur(table(matrix), rank=5)
    columns = [int(name[1:]) for name in result.summary["chosen_columns"]]
    rows = [int(name[1:]) for name in result.summary["chosen_rows"]]
    assert len(columns) == len(rows) == np.linalg.matrix_rank(matrix[rows]) == 3
    np.testing.assert_allclose(result.coordinates, matrix[:, columns])
    np.testing.assert_allclose(result.coordinates @ right_of(result).T, matrix, atol=1e-9)


@pytest.mark.parametrize("method", [sdd, jss, binary, pddp, cur])
@pytest.mark.parametrize("matrix", [[[0, 0], [0, 0]], [[2, 2], [2, 2]], [[1, 2]], [[1], [2]]])
def test_degenerate_data_gives_finite_coordinates(table, method, matrix):
    result = method(table(matrix))
    assert np.isfinite(result.coordinates).all()
    assert result.to_frame().height == len(matrix)
    assert result.summary["relative_error"] < 0.01


def test_cur_of_cora_is_within_half_again_the_error_of_its_svd(shared):
    cora = shared / "data" / "cora"
    options = {"nodes": cora / "cora.content.gz", "node_columns": "id,w*,subject"}
    network = netcd.read(cora / "cora.cites", attributes="w*", **options)
    words = netcd.features.attribute_matrix(network, ["w*"]).to_numpy()
    least = np.sqrt(np.linalg.eigvalsh(words.T @ words)[:-50].sum())
    result = cur(network, rank=50)
    error = np.linalg.norm(words - result.coordinates @ right_of(result).T)
    # Even the zero matrix is within 1.5 times, so CUR must also close some of that gap.
    assert error < min(1.5 * least, 0.95 * np.linalg.norm(words))
