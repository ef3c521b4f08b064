"""Lists of classes: planted labels, and scikit-learn as the oracle."""

import networkx as nx
import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier

import netcd
from netcd import classify
from netcd.errors import UndefinedError, UsageError
from netcd.report.charts import charts_of
from netcd.report.conclusions import conclusion_of

KINDS = [["a"], ["b"], ["c"], ["a", "b"]] * 20
KNOWN = 64


def flags(lists):
    return np.array([[name in names for name in "abc"] for names in lists])


ROWS = flags(KINDS) + np.random.default_rng(0).normal(0, 0.15, (80, 3))


def planted(kinds=KINDS[:KNOWN], rows=ROWS):
    graph = nx.Graph()
    for node, row in enumerate(rows):
        graph.add_node(f"n{node:02}", **{f"x{i}": float(x) for i, x in enumerate(row)})
    graph.add_edges_from((f"n{u:02}", f"n{v:02}") for u in range(80) for v in range(u % 4, u, 4))
    nx.set_node_attributes(graph, {f"n{n:02}": kind for n, kind in enumerate(kinds)}, "kind")
    return netcd.from_networkx(graph)


@pytest.mark.parametrize(
    "name", ["auto", "propagation", "logistic", "knn", "naive_bayes", "perceptron", "svm", "tree"]
)
def test_planted_lists_are_found(name):
    options = {} if name == "propagation" else {"attributes": "x*"}
    result = getattr(classify, name)(planted(), predict="kind", **options)
    assert f1_score(flags(KINDS[KNOWN:]), flags(result.values[KNOWN:]), average="micro") > 0.9
    assert result.summary["micro_f1"] > 0.9 > 0.5 > result.summary["baseline"]["micro_f1"]
    for names, chances in result.to_frame().select("prediction", "confidence").rows():
        assert len(names) == len(chances)
        assert chances == sorted(chances, reverse=True)


def test_confidence_and_quality_are_scikit_learns():
    rows = ROWS + np.random.default_rng(1).normal(0, 0.5, ROWS.shape)
    network = planted(rows=rows)
    result = classify.logistic(network, predict="kind", attributes="x*", standardize=False)
    truth = flags(KINDS[:KNOWN])
    oracle = OneVsRestClassifier(LogisticRegression()).fit(rows[:KNOWN], truth)
    for node, chances in enumerate(oracle.predict_proba(rows[KNOWN:]), KNOWN):
        expected = [chances["abc".index(name)] for name in result.values[node]]
        assert result.confidence[node].to_list() == pytest.approx(expected, abs=1e-3)
    for mean in ("micro", "macro"):
        expected = f1_score(truth, flags(result.held_out[:KNOWN]), average=mean)
        assert result.summary[f"{mean}_f1"] == pytest.approx(expected)
    assert [kind for kind, _ in charts_of(result)][-2:] == ["quality", "classes"]
    assert "Micro-F1" in conclusion_of(result)
    assert len(result.plot(kind="classes").patches) == 6


def test_a_held_out_list_does_not_depend_on_the_true_one():
    first, second = (
        classify.auto(planted([own, *KINDS[1:KNOWN]]), predict="kind", attributes="*").held_out[0]
        for own in (["a"], ["a", "b", "c"])
    )
    assert first.to_list() == second.to_list() == ["a"]


def test_an_empty_list_is_filled_in():
    result = classify.propagation(planted([[], *KINDS[1:]]), predict="kind")
    assert result.to_dict() == {"n00": ["a"]}


def test_lists_must_differ_and_are_not_regressed():
    with pytest.raises(UndefinedError, match="differ"):
        classify.propagation(planted([["a", "b"]] * 9), predict="kind")
    with pytest.raises(UsageError, match="holds lists"):
        classify.linear(planted(), predict="kind", attributes="x*")
