from itertools import combinations

import numpy as np
import polars as pl
import pytest

import netcd
from netcd import centrality, communities
from netcd.communities._partitions import partition


@pytest.fixture
def network(db, file):
    pairs = [pair for clique in ("abcd", "xyz") for pair in combinations(clique, 2)]
    db.import_file(file("\n".join(map(",".join, [("source", "target"), *pairs]))), directed=False)
    return db.project()


@pytest.fixture
def write(db, network, stored):
    """Write the groups that letters give to a, b, c, d, x, y and z, and read their numbers."""

    def numbers(letters, **options):
        db.write(partition(network, np.array(list(map(ord, letters)))), "group", **options)
        return "".join(str(number) for _, number in sorted(stored("group").items()))

    return numbers


def test_communities_keep_the_numbers_of_those_they_overlap_most(write):
    assert write("AAAABBB") == "0000111"
    assert write("AABBBBB") == "0011111"
    assert write("AABBBBB") == "0011111"
    assert write("AABBCCC") == "0022111"
    assert write("AAAAAAA") == "1111111"


def test_a_new_community_does_not_pose_as_one_that_dissolved(write):
    assert write("AAAABBC") == "0000112"
    assert write("AAABCCC") == "0003111"


def test_one_rule_holds_with_noise_and_with_overlaps(db, network, write, stored):
    def dense(*values):
        result = netcd.DensityClusters(network, pl.Series(values, dtype=pl.Int64))
        assert db.write(result, "group").partition.values.null_count() == values.count(None)
        return stored("group")

    def overlapping(*groups):
        rows = [("abcdxyz".index(v), c) for c, group in enumerate(groups) for v in group]
        db.write(netcd.Cover(network, *np.array(rows).T, np.ones(len(rows))), "group")
        return stored("group")

    write("AAAABBB")
    assert dense(None, None, 1, 1, 0, 0, 0) == {"c": 0, "d": 0, "x": 1, "y": 1, "z": 1}
    assert dense(0, 0, None, None, None, 1, 1) == {"a": 2, "b": 2, "y": 1, "z": 1}
    first = overlapping("bxyz", "ab", "x")
    assert first == {"a": [2], "b": [1, 2], "x": [1, 3], "y": [1], "z": [1]}
    assert overlapping("x", "ab", "bxyz") == first
    assert write("AAAABBB") == "2222111"
    assert dense(*[None] * 7) == {}
    assert write("AAAABBB") == "4444555"


def test_other_whole_numbers_under_the_name_are_not_continued(db, network, write):
    db.write(centrality.degree(network), "group")
    assert write("AAAABBB") == "0000111"
    db.query("MATCH (n:Node) SET n.mine = 7", write=True)
    written = db.write(communities.components(network), "mine", force=True)
    assert set(written.partition.values) == {0, 1}


@pytest.mark.parametrize("value", ["'text'", "[1.5, 2.5]", "0.5", "null"])
def test_values_that_someone_changed_since_do_no_harm(db, write, value):
    write("AAAABBB")
    db.query(f"MATCH (n:Node) SET n.group = {value}", write=True)
    assert write("AAABBBB", force=True) == "3332222"


def test_the_command_prints_the_numbers_that_it_stores(db, network, cli, stored):
    db.write(netcd.Partition(network, np.array([5, 5, 5, 2, 2, 2, 2])), "group")
    command = ["communities", "leiden", "--write", "group", "--json"]
    preview = cli(*command, "--dry-run").json
    assert stored("group")["d"] == 2
    for answer in (preview, cli(*command).json, cli(*command, "--start", "property:group").json):
        assert {row["node"]: row["community"] for row in answer["rows"]} == stored("group")
        assert (answer["summary"]["sizes"], answer["summary"]["numbers"]) == ([4, 3], [5, 2])
    assert stored("group") == dict.fromkeys("abcd", 5) | dict.fromkeys("xyz", 2)


def test_stored_numbers_reach_every_later_step_of_a_study_that_imports(db, network, file):
    db.write(netcd.Partition(network, np.array([5, 5, 5, 5, 2, 2, 2])), "group")
    file("source,target\na,b\na,c\na,d\nb,c\nx,y\nx,z\ny,z\nv,w", "more.csv")
    text = """
    format = 2
    imports = [{ file = "more.csv", replace = true, directed = false }]
    projections.all = { labels = ["Node"] }
    steps.found = { method = "communities.leiden", write = "group" }
    steps.pinned = { method = "communities.leiden", start = "step:found", pin = true }
    steps.told = { method = "communities.describe", groups = "step:pinned" }
    """
    told = netcd.study.run(file(text, "study.toml"), db=db).results["told"].to_frame()
    assert dict(told.select("community", "size").rows()) == {5: 4, 2: 3, 6: 2}
