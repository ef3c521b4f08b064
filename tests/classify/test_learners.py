import json

import numpy as np
import polars as pl
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestCentroid

import netcd
from netcd import classify
from netcd.errors import UsageError
from netcd.features.condensing import condensed
from netcd.features.nearest_neighbors import NearestNeighbors

RAW = {"attributes": "x*", "standardize": False, "folds": 2}


def rows_of(blobs):
    return np.column_stack([blobs[name] for name in ("x0", "x1", "x2")])


@pytest.mark.filterwarnings("ignore:Mind that for 0 < p < 1")
@pytest.mark.parametrize(
    ("options", "target", "oracle"),
    [
        ({"vote": "distance"}, "kind", KNeighborsClassifier(weights="distance")),
        ({"metric": "cosine"}, "kind", KNeighborsClassifier(metric="cosine")),
        (
            {"metric": "minkowski", "power": 0.5},
            "kind",
            KNeighborsClassifier(p=0.5, weights=np.ones_like),  # or 1.5 needs numbers as classes
        ),
        (
            {"metric": "manhattan", "vote": "distance"},
            "amount",
            KNeighborsRegressor(p=1, weights="distance"),
        ),
        ({"prototypes": "centroids"}, "kind", NearestCentroid()),
    ],
)
def test_neighbour_rules_are_scikit_learns(network_of, blobs, options, target, oracle):
    result, rows = classify.knn(network_of(blobs), predict=target, **RAW, **options), rows_of(blobs)
    expected = oracle.fit(rows[:90], blobs[target][:90]).predict(rows[90:])
    assert result.values[90:].to_list() == pytest.approx(expected.tolist())


@pytest.mark.parametrize("power", [0.5, 1, 7])
@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_minkowski_neighbours_are_exact_beside_a_large_shared_column(power, form):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(40, 15)) * (rng.random((40, 15)) < 0.3)
    rows[:, 0] = 2000
    space = NearestNeighbors(form(rows), "euclidean", power=power)
    found = space.nearest(3, csr_array((40, 40), dtype=bool)).distances
    assert found == pytest.approx(np.sort(cdist(rows, rows, "minkowski", p=power))[:, 1:4].ravel())


def test_neighbours_of_a_node_and_of_its_vector_agree(network_of, blobs):
    network, rows = network_of(blobs), rows_of(blobs)
    expected = np.sort(cdist(rows[:1], rows, "cityblock")[0])
    for asked, start in ({"for_": network.ids[0]}, 1), ({"query": rows[0].tolist()}, 0):
        near = netcd.embeddings.neighbors(network, attributes="x*", metric="manhattan", **asked)
        assert near.to_frame()["distance"].to_list() == pytest.approx(expected[start : start + 10])


def test_harts_set_is_that_of_the_plain_loop(blobs):
    rows, classes = rows_of(blobs), np.arange(120) % 3
    apart, kept, size = cdist(rows, rows), [0], 0
    while size < (size := len(kept)):
        for row in range(120):
            if classes[kept[apart[row, kept].argmin()]] != classes[row]:
                kept.append(row)
    assert [row for row, _ in condensed(apart.__getitem__, classes, np.arange(120))] == kept


def test_harts_selection_classifies_every_node(network_of, blobs):
    result = netcd.selection.prototypes(
        network_of(blobs), variant="hart", attributes="x*", groups="property:kind"
    )
    assert result.details["accuracy"] == 1
    assert len(result) < 90


def test_condensing_never_sees_the_held_out_nodes(network_of, blobs):
    noise = blobs | {"kind": np.random.default_rng(0).choice(["a", "b"], 120).tolist()}
    result = classify.knn(network_of(noise), predict="kind", prototypes="condensed", **RAW)
    assert result.summary["accuracy"] < 0.65


@pytest.mark.parametrize(
    "options",
    [{"metric": "minkowski"}, {"power": 3}, {"prototypes": "centroids", "k": 3}],
)
def test_options_that_do_not_fit_are_refused(network_of, blobs, options):
    with pytest.raises(UsageError):
        classify.knn(network_of(blobs), predict="kind", **RAW, **options)


@pytest.mark.parametrize("prototypes", ["all", "centroids", "condensed"])
def test_words_are_compared_by_the_cosine(network_of, prototypes):
    random, kinds = np.random.default_rng(0), np.arange(60) % 3
    used = random.random((60, 60)) < np.where(np.arange(60) // 20 == kinds[:, None], 0.5, 0.05)
    counts = used * random.choice([1, 30], (60, 1))
    network = network_of({f"x{n}": column for n, column in enumerate(counts.T)} | {"kind": kinds})
    asked = {"predict": "kind", "attributes": "x*", "prototypes": prototypes, "folds": 2}
    usual, euclidean = (classify.knn(network, metric=m, **asked) for m in (None, "euclidean"))
    assert usual.summary["accuracy"] > max(0.85, euclidean.summary["accuracy"])


def test_a_decomposition_is_not_swamped_by_large_units(network_of, blobs):
    columns = blobs | {"x3": np.random.default_rng(1).normal(0, 1e6, 120)}
    asked = {"predict": "kind", "attributes": "x*", "embeddings": "pca:rank=2", "folds": 2}
    assert classify.logistic(network_of(columns), **asked).summary["accuracy"] > 0.75


def test_a_tree_for_numbers_averages_away_noise(network_of, blobs):
    result = classify.tree(network_of(blobs), predict="amount", **RAW)
    assert result.tree["nodes"].min() == 4


def test_an_mlp_learns_exclusive_or(network_of, blobs):
    x, y = np.random.default_rng(0).choice([-1.0, 1.0], (2, 120))
    columns = {"x0": x.tolist(), "x1": y.tolist(), "kind": (x == y).tolist()}
    assert classify.mlp(network_of(columns), predict="kind", **RAW).summary["accuracy"] == 1


@pytest.mark.parametrize("method", [classify.linear, classify.svm])
def test_weights_in_own_units_give_the_predictions(network_of, blobs, method):
    result = method(network_of(blobs), predict="amount", attributes="x*", folds=2)
    weights = dict(result.weights.select("feature", "weight").rows())
    sums = weights.pop("(intercept)") + sum(w * np.array(blobs[n]) for n, w in weights.items())
    assert result.values[90:].to_list() == pytest.approx(sums[90:])


def test_weights_are_shown_when_nothing_is_left_to_predict(network_of, blobs):
    known = {name: values[:90] for name, values in blobs.items()}
    result = classify.logistic(network_of(known), predict="kind", attributes="x*", folds=2)
    weights = result.weights.drop_nulls().sort("class", "feature")["weight"].to_numpy()
    rows, spreads = rows_of(known), rows_of(known).std(axis=0, ddof=1)
    oracle = LogisticRegression().fit((rows - rows.mean(axis=0)) / spreads, known["kind"])
    assert weights == pytest.approx((oracle.coef_ / spreads).ravel(), rel=1e-3)


def test_thresholds_in_own_units_split_the_nodes_as_counted(network_of, blobs):
    result = classify.tree(
        network_of(blobs), predict="kind", attributes="x*", scale=["log", "zscore"], folds=2
    )
    left = result.tree.row(1, named=True)
    assert (np.array(blobs[left["feature"]][:90]) <= left["threshold"]).sum() == left["nodes"]
    assert result.tree.filter(pl.col("leaf"))["nodes"].sum() == 90


def test_json_has_the_tree_and_a_pipe_only_the_rows(cli, file):
    path = file("id,age,kind\na,10,x\nb,12,x\nc,30,y\nd,34,y\ne,40,\n", "nodes.csv")
    words = "classify", "tree", "--nodes", path, "--predict", "kind", "--attributes", "age"
    tree = json.loads(cli(*words, "--json").out)["summary"]["tree"]
    assert [branch["condition"] for branch in tree] == ["all", "age <= 21", "age > 21"]
    assert [line[:2] for line in cli(*words).out.splitlines()] == ["no", "e,"]
