"""Chosen and rotated components, cones, priors, updates, and rank scaling."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array, issparse
from scipy.stats import rankdata
from sklearn.decomposition import IncrementalPCA

import netcd
from netcd import study
from netcd.decomposition import apply, cur, ica, nmf, pca, save_model, svd
from netcd.errors import InputError, NetcdError, UsageError
from netcd.features.rank_scaling import RankTable
from tests.brought import on_brought

cur, ica, nmf, pca, svd = map(on_brought, (cur, ica, nmf, pca, svd))

RANDOM = np.random.default_rng(0)
COUNTS = RANDOM.poisson(RANDOM.gamma(0.5, 2, (40, 4)) @ RANDOM.gamma(0.5, 1, (4, 12))) * 1.0
SPARSE = COUNTS * (RANDOM.random(COUNTS.shape) < 0.3)
KEPT = Path(__file__).parents[1] / "compatibility"


@pytest.fixture
def table(file):
    def read(matrix, first=0, **options):
        header = ",".join(["id", *(f"c{j:02}" for j in range(len(matrix[0])))])
        lines = [",".join([f"n{i:03}", *map(str, row)]) for i, row in enumerate(matrix, first)]
        nodes = file("\n".join([header, *lines]), "nodes.csv")
        return netcd.read(nodes=nodes, attributes="c*", **options)

    return read


def right_of(result):
    return next(iter(result.loadings.values())).values


def rebuilt(result):
    return result.coordinates @ right_of(result).T


@pytest.mark.parametrize("choice", [{"keep": [4, 2]}, {"drop": [1, 3]}])
def test_chosen_components_rebuild_the_data_and_leave_the_rest_as_residuals(table, choice):
    u, s, vt = np.linalg.svd(COUNTS - COUNTS.mean(axis=0), full_matrices=False)
    wanted = (u * s)[:, [1, 3]] @ vt[[1, 3]] + COUNTS.mean(axis=0)
    result = pca(table(COUNTS), rank=4, **choice)
    assert result.summary["kept"] == [2, 4]
    assert_allclose(result.weights, s[[1, 3]])
    assert_allclose(result.denoised().to_numpy(), wanted, atol=1e-9)
    sizes = np.maximum(*(np.linalg.norm(m, axis=1) for m in (COUNTS, COUNTS - COUNTS.mean(axis=0))))
    assert_allclose(result.residuals.values, np.linalg.norm(COUNTS - wanted, axis=1) / sizes)


@pytest.mark.parametrize(
    ("method", "options"),
    [
        (svd, {"varimax": True}),
        (pca, {"prior_nodes": ["n001", "n002"], "prior_columns": "c0[12]"}),
        (pca, {"scale": ["rank", "zscore", "rank"]}),
        (ica, {}),
        (nmf, {"tol": 1e-9}),
        (nmf, {"tol": 1e-7, "smoothness": 0.3}),
    ],
)
def test_a_saved_model_places_rows_on_the_kept_components_as_the_fit_did(
    table, tmp_path, method, options
):
    network = table(COUNTS)
    whole, some = (method(network, rank=3, drop=drop, **options) for drop in ([], [2]))
    assert_allclose(some.coordinates, whole.coordinates[:, [0, 2]], atol=1e-9)
    save_model(some, tmp_path / "model")
    placed = apply(table(COUNTS[:5]), model=tmp_path / "model")
    assert_allclose(placed.coordinates, some.coordinates[:5], atol=0.02)
    assert_allclose(right_of(placed), right_of(some), atol=1e-9)
    last = apply(network, model=tmp_path / "model", keep=2)
    assert_allclose(apply(network, model=last).coordinates, whole.coordinates[:, 2:], atol=0.02)


def test_varimax_recovers_planted_blocks_which_cones_then_label(table):
    sources = np.linalg.qr(np.random.default_rng(1).normal(size=(30, 3)))[0]
    blocks = np.kron(np.eye(3), [1.0, 1, 1])
    result = svd(table(sources @ blocks), rank=3, varimax=True, cones=True)
    order = right_of(result).argmax(axis=0) // 3
    assert_allclose(right_of(result), blocks[order].T / np.sqrt(3), atol=1e-6)
    cosines = sources[:, order] / np.linalg.norm(sources, axis=1, keepdims=True)
    wanted = [
        next((f"{'PN'[int(c < 0)]}{k}" for k, c in enumerate(row, 1) if c * c >= 0.5), None)
        for row in cosines
    ]
    assert result.labels.to_list() == wanted
    assert result.summary["outside_cones"] == wanted.count(None) > 0


def test_no_rotation_beats_varimax_and_the_reconstruction_stays(table):
    plain, turned = (pca(table(COUNTS), rank=3, varimax=on) for on in (False, True))
    assert_allclose(rebuilt(turned), rebuilt(plain), atol=1e-9)
    assert sum(turned.summary["explained"]) == pytest.approx(sum(plain.summary["explained"]))
    loadings = right_of(turned) * turned.weights
    turns = np.linalg.qr(np.random.default_rng(2).normal(size=(3000, 3, 3)))[0]
    assert np.var(loadings**2, axis=0).sum() >= np.var((loadings @ turns) ** 2, axis=1).sum(1).max()


@pytest.mark.parametrize("given", ["nodes", "columns", "both"])
def test_a_prior_is_wedderburns_component_and_the_rest_is_an_svd(table, given):
    x, y = 1.0 * (np.arange(40) < 10), 1.0 * (np.arange(12) >= 10)
    options = {"prior_nodes": [f"n00{i}" for i in range(10)] * (given != "columns")}
    options["prior_columns"] = ["c1*"] * (given != "nodes")
    x, y = {"nodes": (x, SPARSE.T @ x), "columns": (SPARSE @ y, y), "both": (x, y)}[given]
    first = np.outer(SPARSE @ y, x @ SPARSE) / (x @ SPARSE @ y)
    u, s, vt = np.linalg.svd(SPARSE - first, full_matrices=False)
    result = svd(table(SPARSE), rank=3, **options)
    assert_allclose(np.outer(result.coordinates[:, 0], right_of(result)[:, 0]), first, atol=1e-9)
    assert_allclose(rebuilt(result), first + (u * s)[:, :2] @ vt[:2], atol=1e-9)


X, Y = SPARSE[:, 0] - SPARSE[:, 3], np.r_[0, -1.5, np.zeros(8), 2, 2]


@pytest.mark.parametrize(
    ("options", "x", "y"),
    [
        ({"prior_by": X, "prior_weights": Y}, X, Y),
        ({"prior_by": X * 1e-12}, X, SPARSE.T @ X),
        ({"prior_by": {"n003": 2, "n001": -1}}, 2 * np.eye(40)[3] - np.eye(40)[1], None),
        ({"prior_by": "property:c05", "prior_nodes": "where:c05 > 1"}, None, None),
        ({"prior_weights": {"c01": -1.5, "c1*": 2}}, SPARSE @ Y, Y),
        ({"prior_weights": Y, "prior_columns": "c0*"}, SPARSE[:, 1], np.eye(12)[1]),
    ],
)
def test_a_prior_of_vectors_is_wedderburns_component(table, options, x, y):
    x = SPARSE[:, 5] * (SPARSE[:, 5] > 1) if x is None else x
    y = SPARSE.T @ x if y is None else y
    first = np.outer(SPARSE @ y, x @ SPARSE) / (x @ SPARSE @ y)
    u, s, vt = np.linalg.svd(SPARSE - first, full_matrices=False)
    result = svd(table(SPARSE), rank=3, **options)
    assert_allclose(np.outer(result.coordinates[:, 0], right_of(result)[:, 0]), first, atol=1e-9)
    assert_allclose(rebuilt(result), first + (u * s)[:, :2] @ vt[:2], atol=1e-9)


def test_a_command_takes_a_centrality_and_weights_as_a_prior(cli, file):
    edges = file("source,target\na,b\nb,c\nc,a\nc,d")
    a = np.array([[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 1], [0, 0, 1, 0]])
    x, y = a.sum(axis=1), np.array([2, 0, -0.5, 0])
    words = ["--prior-by", "degree", "--prior-weights", "a=2", "--prior-weights", "c=-0.5"]
    rows = cli("decomposition", "svd", "--file", edges, "--undirected", "--rank", 1, *words).rows
    assert_allclose([float(row["x1"]) for row in rows], a @ y * np.linalg.norm(x @ a) / (x @ a @ y))


@pytest.mark.parametrize("method", [svd, pca])
@pytest.mark.parametrize("matrix", [COUNTS, SPARSE])
def test_an_update_counts_each_row_once(table, tmp_path, caplog, method, matrix):
    save_model(method(table(matrix[:25]), rank=3), path := tmp_path / "model")
    assert b"n001" not in path.read_bytes()
    wanted = apply(table(matrix[25:], 25), model=path, update=True)
    assert "already" not in caplog.text
    some = apply(table(matrix[10:], 10, label="Paper"), model=path, update=True)
    assert "other 15 already" in caplog.text
    assert (some.summary["new_rows"], some.summary["model_rows"]) == (15, 40)
    assert_allclose(some.coordinates[15:], wanted.coordinates, atol=1e-9)
    save_model(some, path := tmp_path / "newer")
    again = apply(table(matrix[25:], 25), model=path, update=True)
    assert_allclose(again.coordinates, wanted.coordinates, atol=1e-9)
    assert_allclose(again.weights, wanted.weights)
    others = apply(table(matrix[25:], 25, label="Preprint"), model=path, update=True)
    assert others.summary["model_rows"] == 55


@pytest.mark.parametrize("method", [svd, pca])
def test_an_update_with_all_rows_takes_their_present_values(table, method):
    old = method(table(SPARSE[:25]), rank=3)
    new = apply(table(COUNTS), model=old, update=True)
    cells = COUNTS - COUNTS.mean(axis=0) * (method is pca)
    u, s, vt = np.linalg.svd(cells, full_matrices=False)
    assert_allclose(rebuilt(new), (u * s)[:, :3] @ vt[:3], atol=1e-9)
    assert (new.summary["new_rows"], new.summary["model_rows"]) == (15, 40)


def test_an_updated_svd_is_that_of_the_old_reconstruction_and_the_new_rows(table):
    old = svd(table(SPARSE[:25]), rank=4)
    _, s, vt = np.linalg.svd(np.vstack([rebuilt(old), SPARSE[25:]]))
    new = apply(table(SPARSE[25:], 25), model=old, update=True)
    assert_allclose(new.weights, s[:4])
    assert_allclose(rebuilt(new), SPARSE[25:] @ vt[:4].T @ vt[:4], atol=1e-9)


@pytest.mark.parametrize("matrix", [COUNTS, SPARSE])
def test_a_pca_updated_twice_is_scikit_learns_incremental_one(table, tmp_path, matrix):
    path, oracle = tmp_path / "model", IncrementalPCA(3).partial_fit(matrix[:20])
    save_model(pca(table(matrix[:20]), rank=3), path)
    for number, rows in enumerate((matrix[20:30], matrix[30:])):
        result = apply(table(rows, 20 + 10 * number), model=path, update=True)
        save_model(result, path := tmp_path / f"model{number}")
        oracle.partial_fit(rows)
    assert_allclose(result.weights, oracle.singular_values_)
    assert_allclose(
        abs(apply(table(matrix), model=path).coordinates), abs(oracle.transform(matrix))
    )


def test_a_restarted_nmf_keeps_its_parts_in_order_and_learns_new_columns(table):
    blocks = np.kron(np.diag([3.0, 2, 1]), np.ones((4, 2)))
    grown = np.c_[blocks, blocks[:, -1]] * np.repeat([1, 1, 9], 4)[:, None]
    old = nmf(table(blocks), rank=3)
    new = nmf(table(grown), start=old)
    assert (
        new.labels.to_list() == old.labels.to_list() != nmf(table(grown), rank=3).labels.to_list()
    )
    assert_allclose(rebuilt(new), grown, atol=1e-3)


def test_non_smooth_nmf_is_w_s_h_with_sparser_parts(table):
    plain, rough = nmf(table(COUNTS), rank=4), nmf(table(COUNTS), rank=4, smoothness=0.5)
    assert (right_of(rough) == 0).mean() > (right_of(plain) == 0).mean() + 0.1
    assert right_of(rough).min() == 0 < rough.coordinates[COUNTS.any(axis=1)].min()
    error = plain.summary["relative_error"]
    assert error < rough.summary["relative_error"] < 2.5 * error
    slight = nmf(table(COUNTS), rank=4, smoothness=1e-6)
    assert slight.summary["relative_error"] == pytest.approx(error, rel=1e-3)


def test_cur_with_more_samples_fits_better_until_it_is_exact(table):
    results = [cur(table(COUNTS), rank=2, samples=count) for count in (2, 6, 99)]
    assert [len(result.summary["chosen_rows"]) for result in results] == [2, 6, 12]
    c = COUNTS[:, [int(name[1:]) for name in results[1].summary["chosen_columns"]]]
    r = COUNTS[[int(name[1:]) for name in results[1].summary["chosen_rows"]]]
    assert_allclose(
        rebuilt(results[1]), c @ np.linalg.pinv(c) @ COUNTS @ np.linalg.pinv(r) @ r, atol=1e-9
    )
    errors = [result.summary["relative_error"] for result in results]
    assert errors[0] > errors[1] > errors[2] == pytest.approx(0, abs=1e-6)


def test_cur_names_its_choice_by_title(cli, file):
    edges = file("user,film\nann,1\nann,2\nbob,2\ncy,1")
    films = file("id,title\n1,Alien\n2,Brazil", "films.csv")
    source = "--file", edges, "--nodes", f"Film={films}", "--source-label", "User"
    outcome = cli("decomposition", "cur", *source, "--target-label", "Film", "--rank", 2)
    assert "= Alien" in outcome.err
    assert "= Brazil" in outcome.err
    assert "Chosen rows: User:" in outcome.err


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_ranks_are_scipys_counted_from_zero_and_can_be_undone(form):
    matrix = SPARSE * np.where(np.arange(40) % 3, 1, -1)[:, None]
    matrix[0] = 0
    ranks = RankTable.of(form(matrix))
    scaled, wanted = ranks.applied(form(matrix)), rankdata(matrix, axis=0) / 40
    assert issparse(scaled) == (form is csr_array)
    assert_allclose(csr_array(scaled).toarray(), wanted - wanted[0], atol=1e-12)
    assert_allclose(ranks.undone(wanted - wanted[0]), matrix, atol=1e-9)


def test_new_values_are_ranked_among_the_observed_ones():
    ranks = RankTable.of(csr_array([[10.0], [0], [0], [20]]), missing=True)
    assert ranks.applied(np.array([[10.0], [15], [99], [-1]])).ravel().tolist() == [
        0.25,
        0.5,
        0.75,
        0,
    ]


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        (svd, {"keep": 1, "drop": 2}, "exclude each other"),
        (ica, {"rank": 2, "keep": 3}, "no component 3"),
        (nmf, {"rank": 1, "drop": 1}, "leaves no component"),
        (svd, {"prior_columns": "c01", "varimax": True}, "exclude each other"),
        (svd, {"prior_by": [1, 2]}, "`prior_by` has the shape"),
        (svd, {"prior_by": [0] * 40}, "sum to zero.* Change `prior_by`"),
        (svd, {"prior_weights": [1, 2]}, "2 numbers, for 12 columns"),
        (svd, {"prior_weights": "c01"}, "takes PATTERN=X"),
        (svd, {"prior_weights": "c01=nan"}, "finite numbers"),
        (pca, {"prior_nodes": "where:c00 >= 0"}, "sum to zero"),
        (nmf, {"smoothness": 0.5, "variant": "kl"}, "belongs to"),
        (nmf, {"start": KEPT / "format-2" / "pca.model"}, "takes a model of nmf"),
        (nmf, {"start": KEPT / "format-2" / "nmf.model"}, "none of these columns"),
        (cur, {"rank": 3, "samples": 2}, "at least the rank"),
        (apply, {"model": KEPT / "format-2" / "pca.model", "update": True}, "which rows"),
        (apply, {"model": KEPT / "format-2" / "svd.model", "update": True}, "cannot be updated"),
        (apply, {"model": KEPT / "format-2" / "nmf.model", "update": True}, "this is of nmf"),
    ],
)
def test_impossible_requests_are_refused(table, method, options, message):
    with pytest.raises(NetcdError, match=message):
        method(table(COUNTS), **options)


def test_a_rotated_model_is_not_updated_and_a_spoilt_rank_table_is_refused(table, tmp_path):
    network, path = table(COUNTS), tmp_path / "model"
    save_model(svd(network, rank=2, varimax=True, scale="rank"), path)
    with pytest.raises(UsageError, match="cannot be updated"):
        apply(network, model=path, update=True)
    path.write_bytes(path.read_bytes().replace(b'["rank"]', b'["log"]'))
    with pytest.raises(InputError, match="damaged"):
        apply(network, model=path)


def test_a_model_of_format_3_places_its_nodes_where_they_were_fitted():
    ends = {"source_label": "User", "target_label": "Film"}
    network = netcd.read(KEPT / "format-1" / "ratings.csv", **ends, weight="stars")
    fitted = json.loads((KEPT / "format-3" / "coordinates.json").read_text("utf-8"))
    placed = apply(network, model=KEPT / "format-3" / "pca.model")
    assert_allclose(placed.coordinates, fitted["pca"], atol=1e-9)
    again = apply(network, model=KEPT / "format-3" / "svd.model", update=True)
    assert_allclose(again.coordinates, fitted["svd"], atol=1e-9)
    assert again.summary["new_rows"] == 0


def test_the_command_and_a_study_give_what_the_function_does(table, cli, file, tmp_path):
    options = {"rank": 4, "scale": "rank", "varimax": True, "drop": 1, "cones": True}
    wanted = pca(table(COUNTS), **options).clusters.to_dict()
    words = ["--attributes", "c*", "--rank", 4, "--scale", "rank", "--varimax", "--drop", 1]
    words += ["--show", "clusters"]
    rows = cli("decomposition", "pca", "--nodes", tmp_path / "nodes.csv", *words).rows
    assert {row["node"]: row["cluster"] for row in rows} == wanted != {}
    text = """format = 2
        [projections.rows]
        nodes = "nodes.csv"
        [steps.axes]
        method = "decomposition.pca"
        attributes = "c*"
        rank = 4
        scale = "rank"
        varimax = true
        drop = [1]
        cones = true
        show = "clusters"
        output = "cones.csv"
    """
    study.run(file(text, "study.toml"))
    lines = (tmp_path / "cones.csv").read_text().split()[1:]
    assert dict(line.split(",") for line in lines) == wanted
