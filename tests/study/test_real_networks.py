"""The kinds of steps in the three example studies, on Cora, Facebook's pages and MovieLens."""

import json

import pytest

from netcd.study import run

CHOOSING = """
[steps.influence]
method = "centrality.pagerank"
[steps.groups]
method = "communities.leiden"
[steps.chosen]
method = "selection.per-community"
relevance = "step:influence"
groups = "step:groups"
k = 8
"""


@pytest.fixture
def study(shared, file):
    def results(folder, steps, **projection):
        paths = {key: projection[key] for key in ("file", "nodes") if key in projection}
        projection |= {key: str(shared / "data" / folder / name) for key, name in paths.items()}
        keys = "\n".join(f"{key} = {json.dumps(value)}" for key, value in projection.items())
        text = f"format = 1\n[projections.all]\n{keys}{CHOOSING}{steps}"
        return run(file(text, "study.toml")).results

    return results


def test_the_fields_of_cora_follow_its_topics(study):
    steps = """
        [steps.agreement]
        method = "communities.compare"
        groups = "step:groups"
        against = "property:topic"
        [steps.topics]
        method = "classify.naive-bayes"
        predict = "topic"
        attributes = "w*"
    """
    files = {"file": "cora.cites", "nodes": "cora.content.gz", "node_columns": "id,w*,topic"}
    results = study("cora", steps, columns="target,source", **files)
    assert results["agreement"].to_frame()["nmi"][0] > 0.4
    assert results["topics"].summary["accuracy"] > 0.7


def test_the_spokespeople_of_facebook_pages_come_from_different_circles(study):
    results = study("facebook-pages", "", file="edges.csv.gz", directed=False)
    assert results["groups"].summary["modularity"] > 0.8
    circles = results["groups"].to_dict()
    assert len({circles[node] for node in results["chosen"].to_frame()["node"]}) == 8


def test_movielens_gives_a_shelf_and_suggestions_of_films_alone(study):
    steps = """among = "label:Film"
        [steps.suggestions]
        method = "links.low-rank"
        rank = 4
        per-node = 3
    """
    sides = {"source_label": "User", "target_label": "Film"}
    results = study(
        "movielens-small", steps, file="ratings.csv.gz", where_edge="rating >= 4", **sides
    )
    assert results["chosen"].to_frame()["label"].to_list() == ["Film"] * 8
    assert results["suggestions"].to_frame()["target"].str.starts_with("Film:").all()
