"""Checks ArticleRank, node similarity and docs/porting-gds.md against a running GDS.

python benchmarks/gds_agreement.py
"""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any
from unittest.mock import patch

import gds
import numpy as np
import polars as pl
from harness import data_file, table

import netcd
from netcd.core.tables import KEY

ROOT = Path(__file__).parents[1]
NETWORKS = {
    "Cora": ("cora/cora.cites", {"directed": True}),
    "Email": ("email-Eu-core/email-Eu-core.txt", {"directed": True}),
    "Worm": ("celegansneural/celegansneural.gml", {"weight": "value"}),
    "Novel": ("lesmis/lesmis.gml", {"weight": "value", "directed": False}),
    "Ratings": ("movielens-small/ratings.csv.gz", {"weight": "rating"}),
}
"""Email has loops, and Ratings two modes."""
METRICS = ("jaccard", "overlap", "cosine")
K, AGREEMENT = 10, 1e-6


def store(db: netcd.Database, name: str) -> netcd.Network:
    """Import each pair once, with `w` for its weight and `unit` for that over the mean weight."""
    file, options = NETWORKS[name]
    network = netcd.read(data_file(file), **options)
    two_mode = len(network.labels) > 1
    edges = pl.DataFrame(
        {
            "source": network.sources,
            "target": network.targets,
            "w": network.weights if network.weighted else np.ones(network.edge_count),
        }
    )
    edges = edges.group_by("source", "target").sum().with_columns(unit=pl.col("w") / pl.mean("w"))
    ends = (f"{name}User", f"{name}Film") if two_mode else (name, name)
    with tempfile.TemporaryDirectory() as folder:
        edges.write_csv(path := Path(folder, "edges.csv"))
        db.import_file(path, source_label=ends[0], target_label=ends[1], type=name)
    weight = "w" if network.weighted else None
    return db.project(types=name, weight=weight, directed=network.directed)


@contextmanager
def projected(db: netcd.Database, name: str, network: netcd.Network, way: str) -> Iterator[None]:
    types = {name: {"orientation": way, "properties": ["w", "unit"]}}
    given = {"labels": list(network.labels), "types": types}
    db.query("CALL gds.graph.project('g', $labels, $types)", given, write=True)
    try:
        yield
    finally:
        db.query("CALL gds.graph.drop('g') YIELD graphName", write=True)


def streamed(db: netcd.Database, procedure: str, columns: str, **config: Any) -> pl.DataFrame:
    call = f"CALL gds.{procedure}.stream('g', $config) YIELD {columns}"
    return pl.DataFrame(db.query(call, {"config": config}))


def article_rank(db: netcd.Database, name: str, network: netcd.Network) -> float:
    """GDS adds the mean number of edges to a strength, as netcd does if weights average 1."""
    config = {"maxIterations": 1000, "tolerance": 1e-12}
    config |= {"relationshipWeightProperty": "unit"} if network.weighted else {}
    columns = "nodeId, score RETURN toString(gds.util.asNode(nodeId).id) AS key, score"
    with projected(db, name, network, "NATURAL" if network.directed else "UNDIRECTED"):
        theirs = dict(streamed(db, "articleRank", columns, **config).iter_rows())
    expected = np.array([theirs[key] for key in network.nodes[KEY]])
    return np.abs(netcd.centrality.article_rank(network).values / expected - 1).max()


def similarity(db: netcd.Database, name: str, network: netcd.Network, metric: str) -> float:
    """Among equal scores the two may list other targets, so each list's scores are compared."""
    config = {"topK": K, "similarityMetric": metric.upper()}
    config |= {"relationshipWeightProperty": "w"} if network.weighted else {}
    columns = "node1, similarity RETURN toString(gds.util.asNode(node1).id) AS key, similarity"
    way = "NATURAL" if network.directed or len(network.labels) > 1 else "UNDIRECTED"
    with projected(db, name, network, way):
        theirs = streamed(db, "nodeSimilarity", columns, **config).sort(pl.all())
    found = netcd.links.similar(network, metric=metric, per_node=K)
    keys = network.nodes[KEY].gather(found.sources)
    ours = pl.DataFrame({"key": keys, "similarity": found.values}).sort(pl.all())
    assert ours["key"].equals(theirs["key"]), f"the lists' lengths differ on {name}"
    return (ours["similarity"] / theirs["similarity"] - 1).abs().max()


def compare(db: netcd.Database, name: str) -> list[float]:
    """The largest relative differences."""
    network = store(db, name)
    return [article_rank(db, name, network), *(similarity(db, name, network, m) for m in METRICS)]


def of_papers(db: netcd.Database) -> dict[str, Any]:
    """What either side of the guide stores."""
    nodes = "MATCH (n:Paper) WITH n ORDER BY n.id RETURN collect(n.rank) AS rank, "
    nodes += "collect(coalesce(n.field, -1)) AS field, collect(size(n.vector)) AS lengths"
    found = db.query(nodes)[0]
    for type in ("SIMILAR", "NEAR"):
        pairs = f"MATCH (a)-[r:{type}]->() RETURN a.id AS id, r.score AS score ORDER BY id, score"
        found[type] = pl.DataFrame(db.query(pairs))
    return found


def port(db: netcd.Database) -> str:
    """Runs the guide's Cypher, clears what it stored, and runs the guide's Python."""
    from sklearn.metrics import adjusted_rand_score

    page = (ROOT / "docs" / "porting-gds.md").read_text()
    cypher, python = (
        re.search(f"```{kind}\n(.*?)```", page, re.S)[1] for kind in ("cypher", "python")
    )
    db.import_file(ROOT / "fixtures/papers/cites.csv", label="Paper", type="CITES", directed=True)
    for statement in filter(str.strip, cypher.split(";")):
        db.query(statement, write=True)
    theirs = of_papers(db)
    db.query("MATCH ()-[r:SIMILAR|NEAR]->() DELETE r", write=True)
    db.query("MATCH (n:Paper) REMOVE n.rank, n.field, n.vector", write=True)
    with patch("netcd.connect", lambda: nullcontext(db)):
        exec(python, {})
    ours = of_papers(db)

    np.testing.assert_allclose(ours["rank"], theirs["rank"], AGREEMENT)
    assert ours["lengths"] == theirs["lengths"]
    for type in ("SIMILAR", "NEAR"):
        assert ours[type]["id"].equals(theirs[type]["id"]), f"the numbers of {type} differ"
    np.testing.assert_allclose(ours["SIMILAR"]["score"], theirs["SIMILAR"]["score"], 1e-9)
    rank = np.abs(np.divide(ours["rank"], theirs["rank"]) - 1).max()
    fields = adjusted_rand_score(ours["field"], theirs["field"])
    assert fields > 0.8, f"the communities have an adjusted Rand index of {fields:.2f}"
    header = ["porting-gds.md", "PageRank differs by", "fields' ARI", "SIMILAR", "NEAR"]
    return table(header, [["papers", rank, fields, ours["SIMILAR"].height, ours["NEAR"].height]])


if __name__ == "__main__":
    data_file("")
    database = gds.with_plugin()
    differences = {name: compare(database, name) for name in NETWORKS}
    rows = [[name, *found] for name, found in differences.items()]
    print(table(["largest relative difference", "ArticleRank", *METRICS], rows))
    np.testing.assert_array_less(list(differences.values()), AGREEMENT)
    print(port(database))
