import numpy as np
import pytest

import netcd
from netcd.errors import ConflictError, UsageError
from netcd.results import Embedding

pytestmark = pytest.mark.changes_schema

SHOWN = "SHOW VECTOR INDEXES YIELD id, name, state, options RETURN * ORDER BY name"
NEAREST = (
    "MATCH (p:Paper {id: '0'}) CALL db.index.vector.queryNodes($index, 4, p.v) YIELD node, score "
    "RETURN node.id AS id, score"
)
THEIRS = (
    "CREATE VECTOR INDEX {name} FOR (n:Paper) ON n.{property} OPTIONS {{indexConfig: "
    "{{`vector.dimensions`: 3, `vector.quantization.enabled`: false}}}}"
)


@pytest.fixture
def papers(db, file):
    ring = "".join(f"\n{i},{(i + 1) % 12}" for i in range(12))
    db.import_file(file("source,target" + ring), label="Paper", directed=False)
    yield db.project()
    for row in db.query(SHOWN):
        db.query(f"DROP INDEX `{row['name'].replace('`', '``')}`", write=True)


def vectors(network, dimensions, seed=0):
    random = np.random.default_rng(seed)
    return Embedding(network, random.standard_normal((network.node_count, dimensions)))


def changes(written):
    return [change for change, _ in written.indexes]


def assert_found_alike(db, embedding, metric, index="netcd_Paper_v"):
    rows = db.query(NEAREST, {"index": index})[1:]
    exact = netcd.embeddings.neighbors(
        embedding.network, embedding=embedding, for_="0", k=3, metric=metric
    ).to_frame()
    scores = (1 + exact["score"]) / 2 if metric == "cosine" else exact["score"]
    assert [row["id"] for row in rows] == exact["target"].to_list()
    assert [row["score"] for row in rows] == pytest.approx(scores.to_list(), abs=1e-5)


def test_an_index_is_created_once_and_follows_its_property(db, papers):
    first = vectors(papers, 5)
    first.values[7] = np.nan
    assert "would create" in str(db.write(first, "v", vector_index="cosine", dry_run=True))
    assert not db.query(SHOWN)
    assert changes(db.write(first, "v", vector_index=True)) == ["create"]
    assert_found_alike(db, first, "cosine")

    before, second = list(db.query(SHOWN)), vectors(papers, 5, seed=1)
    assert changes(db.write(second, "v", vector_index="cosine")) == ["keep"]
    assert changes(db.write(vectors(papers, 8), "v", dry_run=True)) == ["drop", "create"]
    assert list(db.query(SHOWN)) == before
    assert_found_alike(db, second, "cosine")

    longer = vectors(papers, 8)
    assert changes(db.write(longer, "v")) == ["drop", "create"]
    assert_found_alike(db, longer, "cosine")
    db.write(longer, "v", vector_index="euclidean")
    assert_found_alike(db, longer, "euclidean")
    (recorded,) = db.runs()[0]["details"]["indexes"]
    assert recorded["name"] == "netcd_Paper_v"

    assert changes(db.write(netcd.centrality.degree(papers), "v")) == ["drop"]
    assert not db.query(SHOWN)


def test_an_index_of_someone_else_is_used_or_refused_and_never_changed(db, papers):
    db.query(THEIRS.format(name="theirs", property="v"), write=True)
    db.query(THEIRS.format(name="netcd_Paper_w", property="other"), write=True)
    db.query("CALL db.awaitIndexes()")
    before = list(db.query(SHOWN))
    with pytest.raises(ConflictError, match=r"theirs .* did not create"):
        db.write(vectors(papers, 4), "v", vector_index="cosine")
    assert not db.query("MATCH (p:Paper) WHERE 'v' IN keys(p) RETURN p")
    db.write(fitting := vectors(papers, 3), "v", vector_index="cosine")
    assert_found_alike(db, fitting, "cosine", "theirs")
    db.write(vectors(papers, 4), "v")
    db.write(fitting, "w", vector_index="cosine")
    now = {row["name"]: row for row in db.query(SHOWN)}
    assert now.pop("netcd_Paper_w_2")["state"] == "ONLINE"
    assert list(now.values()) == before


def test_the_command_indexes_coordinates_under_any_name(db, papers, cli):
    command = ("decomposition", "svd", "--rank", 2, "--json", "--vector-index")
    (index,) = cli(*command, "--write", "a `b` $c").json["summary"]["write"]["indexes"]
    assert (index["name"], index["dimensions"]) == ("netcd_Paper_a `b` $c", 2)
    assert db.query(SHOWN)[0]["state"] == "ONLINE"
    assert "Add --write" in cli(*command).err
    assert "is for coordinates" in cli(*command, "--write", "--show", "residuals").err
    refused = cli("embeddings", "deepwalk", "--dimensions", 4097, "--write", "--vector-index")
    assert "at most 4,096" in refused.err
    assert "12 nodes" not in refused.err
    with pytest.raises(UsageError, match="no vectors"):
        db.write(netcd.centrality.degree(papers), vector_index="cosine")
    with pytest.raises(UsageError, match="cannot be 'dot'"):
        db.write(vectors(papers, 2), "v", vector_index="dot")


def test_nodes_without_a_key_are_indexed_while_their_ids_are_held(db, papers):
    db.query("CREATE (:Loose)-[:TIE]->(:Loose)", write=True)
    loose = db.project(labels=["Loose"])
    assert changes(db.write(vectors(loose, 2), "v", vector_index="cosine")) == ["create"]
    assert db.query(SHOWN)[0]["state"] == "ONLINE"
