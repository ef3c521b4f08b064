import numpy as np
import pytest

import netcd
from netcd import links

PAPERS = """source,target,papers
Mike,SIGMOD,2
Mike,VLDB,1
Jim,SIGMOD,50
Jim,VLDB,20
Mary,SIGMOD,2
Mary,ICDE,1
Bob,SIGMOD,2
Bob,VLDB,1
Ann,ICDE,1
Ann,KDD,1
"""
PUBLISHED = {"Bob": 1, "Mary": 0.8, "Jim": 0.082616}
LABELS = ["--source-label", "Author", "--target-label", "Venue"]
METAPATH = [*LABELS, "--metapath", "Author-Venue-Author"]


@pytest.mark.parametrize(
    "options", [METAPATH, LABELS, [*LABELS, "--undirected"], ["--directed"], ["--undirected"]]
)
def test_mike_has_the_published_peers(file, cli, options):
    command = ["links", "pathsim", "--file", file(PAPERS), "--weight", "papers", "--explain"]
    rows = cli(*command, "--for", "Mike", *options).rows
    found = {row["target"].removeprefix("Author:"): float(row["score"]) for row in rows}
    assert found == pytest.approx(PUBLISHED, abs=1e-6)
    assert list(found) == list(PUBLISHED)
    explanations = [row["explanation"].replace("Venue:", "") for row in rows]
    assert explanations == ["via SIGMOD; VLDB", "via SIGMOD", "via SIGMOD; VLDB"]


@pytest.mark.parametrize("half", ["Author-Venue", "Author-Venue-Author"])
def test_every_pair_follows_the_formula(file, half):
    options = {"source_label": "Author", "target_label": "Venue", "weight": "papers"}
    steps = half.split("-")
    network = netcd.read(file(PAPERS), metapath="-".join(steps + steps[-2::-1]), **options)
    papers = np.array([[0, 0, 1, 1], [2, 1, 0, 0], [50, 20, 0, 0], [2, 0, 1, 0], [2, 1, 0, 0]])
    counts = np.linalg.matrix_power(papers @ papers.T, len(steps) - 1)
    expected = 2 * counts / np.add.outer(counts.diagonal(), counts.diagonal()) - np.eye(5)
    scorer = links.pathsim.scorer(network)
    np.testing.assert_allclose(scorer.rows(np.arange(5)), expected)
    np.testing.assert_allclose(scorer.pairs(*np.indices((5, 5)).reshape(2, -1)), expected.ravel())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([*LABELS, "--metapath", "Author-Venue"], "returns the way it went"),
        ([*METAPATH, "--unweighted"], "Leave out --unweighted"),
    ],
)
def test_a_network_without_counts_of_round_trips_is_refused(file, cli, options, cause):
    outcome = cli("links", "pathsim", "--file", file(PAPERS), *options)
    assert outcome.code
    assert cause in outcome.err
