"""One text holds every kind of trouble, and serves as label, type, property name and id."""

import json

import numpy as np
import pytest

import netcd
from netcd.errors import NetcdError
from netcd.store.merge.changes import no_changes

pytestmark = pytest.mark.changes_schema

ODD = "a`b``c'd\"e\\f\\u0060g\\\\u0060\nh\r\n`}) DETACH DELETE n // @key $run /* {x}\\"
LABEL, OTHER, TYPE, GUESS, YEAR, WEIGHT, SCORE = (f"{ODD}{end}\\" for end in "LOTGYWS")
A, B, C = IDS = [f"{ODD}{end}" for end in "abc"]


def name(text):
    return f"`{text.replace('`', '``')}`"


def literal(text):
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def contents(db):
    rows = db.query(
        "MATCH (n:!(_NetcdRun|_NetcdManifest)) RETURN labels(n) AS labels, properties(n) AS own, "
        "[(n)-[r]->(m) | [type(r), m.id, r[$weight]]] AS out ORDER BY n.id",
        {"weight": WEIGHT},
    )
    for row in rows:
        row["own"].pop("_netcd", None)
    return [(row["labels"], row["own"], sorted(row["out"])) for row in rows]


@pytest.fixture
def stored(db, file):
    """a -> b -> c, beside a bystander that a statement gone astray would delete."""
    db.query("CREATE (:Thing {id: 'z'})", write=True)
    nodes = [{"id": id, YEAR: year} for year, id in enumerate(IDS, 1)]
    edges = [{"source": A, "target": B, WEIGHT: 2}, {"source": B, "target": C, WEIGHT: 3}]
    path = file(json.dumps({"nodes": nodes, "edges": edges}), "odd.json")
    db.import_file(path, label=LABEL, type=TYPE)
    expected = [
        ([LABEL], {"id": A, YEAR: 1}, [[TYPE, B, 2]]),
        ([LABEL], {"id": B, YEAR: 2}, [[TYPE, C, 3]]),
        ([LABEL], {"id": C, YEAR: 3}, []),
        (["Thing"], {"id": "z"}, []),
    ]
    assert contents(db) == expected
    return expected


def test_they_select_networks(db, stored):
    network = db.project(labels=[LABEL], types=[TYPE], weight=WEIGHT, attributes=[YEAR])
    assert (list(network.ids), list(network.weights)) == (IDS, [2, 3])
    assert list(network.attributes[YEAR]) == [1, 2, 3]

    def ids(**options):
        return list(db.project(labels=[LABEL], **options).ids)

    assert ids(around=A) == ids(where_node=f"{name(YEAR)} < 3") == [A, B]
    assert ids(where_node=f"id <> {literal(A)}") == [B, C]
    assert db.project(labels=[LABEL], where_edge=f"{name(WEIGHT)} > 2").edge_count == 1
    step = f"-[{name(TYPE)}]->{name(LABEL)}"
    far = db.project(metapath=name(LABEL) + step + step)
    assert (list(far.ids[far.sources]), list(far.ids[far.targets])) == ([A], [C])
    for option in ("where_node", "metapath", "weight"):
        with pytest.raises(NetcdError):
            db.project(**{option: ODD})
    assert contents(db) == stored


def test_they_name_results_that_are_queried_shown_and_dropped(db, stored, cli):
    network = db.project(labels=[LABEL], weight=WEIGHT)
    db.write(netcd.centrality.degree(network), SCORE)
    db.write(netcd.EdgeScores(network, network.weights), OTHER)
    db.write(netcd.Links(network, np.array([0]), np.array([2]), np.ones(1)), GUESS)
    db.write(netcd.Embedding(network, np.eye(3)), ODD, vector_index="cosine")

    index = db.query("SHOW VECTOR INDEXES YIELD labelsOrTypes AS labels, properties")
    assert index == [{"labels": [LABEL], "properties": [ODD]}]
    assert db.query("top", {"score": SCORE, "label": LABEL, "limit": 1})[0]["node"].endswith(B)
    path = db.query("shortest-path", {"source": A, "target": C, "type": GUESS})
    assert [row["via"] for row in path] == [None, GUESS]
    with pytest.raises(NetcdError, match="whole number"):
        db.query("neighborhood", {"node": A, "hops": "1]-(n) DETACH DELETE n //"})

    for written in (SCORE, OTHER, GUESS, ODD):
        assert cli("runs", "show", written, "--json").json["values"]["state"] == "current"
        assert cli("runs", "drop", written).code == 0
    assert contents(db) == stored
    assert db.query("SHOW VECTOR INDEXES") == []
    db.drop(TYPE)
    assert contents(db) == stored[3:]


def test_they_come_back_from_every_export(db, stored, cli, tmp_path):
    for suffix in ("graphml", "gexf", "json", "csv", "tsv", "parquet"):
        path = tmp_path / f"out.{suffix}"
        assert cli("export", path, "--label", LABEL).code == 0
        assert db.import_file(path, replace=True).changes == no_changes()
        assert contents(db) == stored, suffix


@pytest.mark.parametrize(
    "text", ["", "a\0b", "a" * 16_384, "\udc80"], ids=lambda text: ascii(text[:3])
)
def test_what_cannot_be_a_name_is_refused_before_any_change(db, network, text):
    with pytest.raises(NetcdError, match="cannot be a name"):
        db.write(netcd.Links(network, np.array([0]), np.array([2]), np.ones(1)), text)
    assert len(db.runs()) == 1
