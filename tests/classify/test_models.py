import logging

import numpy as np
import polars as pl
import pytest
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Perceptron, Ridge
from sklearn.naive_bayes import BernoulliNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import netcd
from netcd import classify
from netcd.errors import InputError, UndefinedError, UsageError
from netcd.results import Embedding


def standardized(blobs):
    rows = np.column_stack([blobs[name] for name in ("x0", "x1", "x2")])
    rows = (rows - rows[:90].mean(axis=0)) / rows[:90].std(axis=0, ddof=1)
    return rows[:90], rows[90:]


@pytest.mark.parametrize(
    ("name", "options", "target", "oracle"),
    [
        ("logistic", {"cost": 0.1}, "kind", LogisticRegression(C=0.1)),
        ("auto", {}, "kind", LogisticRegression()),
        ("knn", {"k": 7}, "kind", KNeighborsClassifier(7)),
        ("naive_bayes", {}, "kind", GaussianNB(var_smoothing=1e-3)),
        ("perceptron", {}, "kind", Perceptron()),
        ("svm", {}, "kind", LinearSVC()),
        ("svm", {"kernel": "rbf"}, "kind", SVC()),
        ("tree", {"depth": 2}, "kind", DecisionTreeClassifier(max_depth=2, random_state=0)),
        ("forest", {"trees": 5}, "kind", RandomForestClassifier(5, random_state=0)),
        ("linear", {"cost": 0.5}, "amount", Ridge(2)),
        ("auto", {}, "amount", Ridge()),
        ("knn", {}, "amount", KNeighborsRegressor()),
        ("tree", {"depth": 3}, "amount", DecisionTreeRegressor(max_depth=3, random_state=0)),
        ("forest", {"trees": 5}, "amount", RandomForestRegressor(5, random_state=0)),
    ],
)
def test_predictions_are_scikit_learns(network_of, blobs, name, options, target, oracle):
    result = getattr(classify, name)(network_of(blobs), predict=target, attributes="x*", **options)
    seen, unseen = standardized(blobs)
    oracle.fit(seen, blobs[target][:90])
    assert result.values[:90].count() == 0
    assert result.values[90:].to_list() == pytest.approx(oracle.predict(unseen).tolist())
    if name in ("naive_bayes", "tree") and target == "kind":
        right = np.mean(result.values[90:].to_numpy() == np.array(list("abc" * 10)))
        assert result.confidence.mean() == pytest.approx(right, abs=0.15)  # 2 SD of 30 nodes
    elif hasattr(oracle, "predict_proba"):
        chances = oracle.predict_proba(unseen).max(axis=1)
        assert result.confidence[90:].to_numpy() == pytest.approx(chances, abs=1e-6)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_quality_is_that_of_the_held_out_predictions(network_of, blobs, kernel):
    network = network_of(blobs, attributes="x*")
    kinds, amounts = (
        classify.svm(network, predict=n, attributes="x*", kernel=kernel) for n in ("kind", "amount")
    )
    pair = blobs["kind"][:90], kinds.held_out[:90].to_list()
    assert kinds.summary["accuracy"] == pytest.approx(metrics.accuracy_score(*pair))
    assert kinds.summary["macro_f1"] == pytest.approx(metrics.f1_score(*pair, average="macro"))
    assert kinds.summary["baseline"]["accuracy"] == pytest.approx(1 / 3)
    assert kinds.confidence.mean() == pytest.approx(kinds.summary["accuracy"], abs=0.08)
    r2 = metrics.r2_score(blobs["amount"][:90], amounts.held_out[:90])
    assert amounts.summary["r2"] == pytest.approx(r2)
    assert amounts.summary["baseline"]["r2"] < 0 < 0.7 < r2


def test_sparse_flags_stay_flags(network_of):
    flags = np.random.default_rng(0).random((60, 20)) < 0.15
    kinds = flags[:50, :4].any(axis=1)
    columns = {f"w{number}": column.astype(int) for number, column in enumerate(flags.T)}
    network = network_of(columns | {"kind": [*kinds.tolist(), *[None] * 10]}, attributes="w*")
    expected = BernoulliNB().fit(flags[:50], kinds).predict(flags[50:])
    found = classify.naive_bayes(network, predict="kind", attributes="w*").values[50:]
    assert found.to_list() == expected.tolist()
    for method in (classify.svm, classify.tree, classify.perceptron, classify.knn):
        assert method(network, predict="kind", attributes="w*").values.dtype == pl.Boolean


def test_the_answer_and_its_predictions_are_never_features(network_of):
    random = np.random.default_rng(0)
    kinds = random.choice(["a", "b"], 200)
    network = network_of({"x": random.random(200), "kind": kinds, "kind_predicted": kinds})
    assert classify.tree(network, predict="kind", attributes="*").summary["accuracy"] < 0.62
    with pytest.raises(UsageError, match="nothing to learn from"):
        classify.tree(network, predict="kind", attributes="kind")
    for options in ({"embeddings": "kind"}, {"scores": "property:kind"}):
        with pytest.raises(UsageError, match="cannot be learned from"):
            classify.tree(network, predict="kind", **options)


@pytest.mark.parametrize("options", [{"impute": "mean"}, {"impute": "median", "scale": "range"}])
def test_no_node_outside_the_training_rows_sways_scaling_or_imputing(network_of, blobs, options):
    def learn(last):
        columns = blobs | {"x0": [None, *blobs["x0"][1:-2].tolist(), None, last]}
        return classify.logistic(network_of(columns), predict="kind", attributes="x*", **options)

    usual, wild = learn(0.0), learn(1e6)
    assert usual.summary == wild.summary
    assert usual.confidence[:-1].equals(wild.confidence[:-1])


def test_rare_classes_and_blanks(network_of, caplog):
    kinds = ["a"] * 8 + ["b"] * 2 + ["c", "", "  ", None]
    network = network_of({"x": [0.0] * 8 + [5.0, 5.0, 9.0, 0.0, 5.0, 9.0], "kind": kinds})
    for seed in range(3):
        result = classify.knn(network, predict="kind", attributes="x", k=1, seed=seed)
        assert result.held_out[:10].to_list() == kinds[:10]
    assert result.to_dict() == {"n011": "a", "n012": "b", "n013": "c"}
    assert "always missed when held out: 1, such as 'c'" in caplog.text


@pytest.mark.parametrize("name", ["naive_bayes", "svm", "logistic"])
def test_features_that_do_not_vary_give_the_baseline(network_of, name, caplog):
    network = network_of({"x": [2.5] * 5, "kind": ["a", "b", "b", "b", None]}, attributes="x")
    assert getattr(classify, name)(network, predict="kind", attributes="x").to_dict() == {
        "n004": "b"
    }
    assert "no better than the baseline" in caplog.text


@pytest.mark.parametrize(
    ("values", "task"),
    [
        ([0, 1] * 20, "classes"),
        ([10.0, 20.0, 30.0, 40.0] * 10, "classes"),
        (list(range(40)), "classes"),
        (list(range(18, 58)), "numbers"),
        ([number**2 for number in range(40)], "numbers"),
    ],
)
def test_whole_numbers_are_judged_aloud_and_can_be_overruled(network_of, values, task, caplog):
    caplog.set_level(logging.INFO, "netcd")
    network = network_of({"x": np.arange(41.0), "y": [*values, None]}, attributes="x")
    other = "numbers" if task == "classes" else "classes"
    assert classify.tree(network, predict="y", attributes="x").summary["task"] == task
    assert f'use `task="{other}"`' in caplog.text
    assert classify.tree(network, predict="y", attributes="x", task=other).summary["task"] == other


def test_scores_and_embeddings_are_features(network_of, caplog):
    stars = [(hub, 6 + 3 * hub + leaf) for hub in range(6) for leaf in range(3)]
    roles = [None] + ["hub"] * 5 + ["leaf"] * 16 + [None] * 2
    network = network_of({"role": roles}, stars, directed=False)
    expected = {"n000": "hub", "n022": "leaf", "n023": "leaf"}
    assert classify.tree(network, predict="role", scores="degree").to_dict() == expected

    vectors = np.where(np.arange(24)[:, None] < 6, [3.0, 1.0], [1.0, 2.0])
    vectors[23] = np.nan
    options = {"predict": "role", "embeddings": Embedding(network, vectors)}
    result = classify.logistic(network, **options)
    assert result.to_frame()["prediction"].to_list() == ["leaf", "hub", None]
    assert "1 of 24 nodes, such as n023" in caplog.text
    assert classify.logistic(network, **options, impute="median").to_dict() == expected


@pytest.mark.parametrize(
    ("name", "values", "error", "text"),
    [
        ("auto", ["a", "a", None], UndefinedError, "Every known value"),
        ("auto", [[0.5], [0.1, 2.0], None], InputError, "holds vectors"),
        ("auto", [f"name {number}" for number in range(200)], InputError, "too many for classes"),
        ("linear", ["a", "b", None], InputError, "no number"),
        ("logistic", [0.5, 1.5, None], UsageError, "holds fractions"),
    ],
)
def test_what_cannot_be_learned_is_refused(network_of, name, values, error, text):
    network = network_of({"x": np.arange(len(values)), "y": values}, attributes="x")
    with pytest.raises(error, match=text):
        getattr(classify, name)(network, predict="y", attributes="x")


def test_words_and_citations_tell_the_subjects_of_cora(shared):
    folder = shared / "data" / "cora"
    cora = netcd.read(
        folder / "cora.cites", nodes=folder / "cora.content.gz", node_columns="id,w*,subject"
    )
    words = classify.naive_bayes(cora, predict="subject", attributes="*").summary
    assert words["baseline"]["accuracy"] == pytest.approx(818 / 2708)
    assert 0.74 < words["accuracy"] < 0.8
    assert 0.83 < classify.propagation(cora, predict="subject").summary["accuracy"] < 0.89
