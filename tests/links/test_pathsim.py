import pickle
from dataclasses import replace

import numpy as np
import pytest

import netcd
from netcd import links
from netcd.construct import chain_products, half_products
from netcd.core.network import annotated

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


@pytest.fixture
def bibliography(file):
    """Reads a metapath's network, with its product multiplied out or kept as a half."""
    rows = np.random.default_rng(0).integers([0, 0, 1], [30, 45, 4], (90, 3))
    path = file("source,target,n\n" + "".join(f"a{a},v{v},{n}\n" for a, v, n in rows))

    def read(most, **options):
        options = {"metapath": "Author-Venue-Author", "weight": "n"} | options
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(half_products, "MOST_PATHS_AT_ONCE", most)
            return netcd.read(path, source_label="Author", target_label="Venue", **options)

    return read


def forbid_the_product(monkeypatch):
    forbidden = property(lambda _: pytest.fail("The product was formed."))
    monkeypatch.setattr(half_products.HalfProduct, "edges", forbidden)


@pytest.mark.parametrize(
    "options",
    [{}, {"max_hub": 3}, {"where_edge": "n > 2"}, {"metapath": "Author-Venue-Author-Venue-Author"}],
)
def test_half_the_product_gives_the_same_peers(bibliography, monkeypatch, options):
    whole = bibliography(10**9, **options)
    pairs = [(a, b) for a in whole.ids for b in whole.ids if a < b]
    with monkeypatch.context() as patch:
        forbid_the_product(patch)
        half = bibliography(0, **options)
        assert half_products.half_of(half) is not None
        for asked in ({"for_": whole.ids[0]}, {"per_node": 3}, {}, {"pairs": pairs}):
            found, expected = (links.pathsim(n, explain=True, **asked) for n in (half, whole))
            assert found.to_frame().equals(expected.to_frame())
            assert found.summary == expected.summary
        assert repr(half) == repr(whole)
    assert half.edges.equals(whole.edges)


def test_a_half_product_holds_only_while_the_edges_do(bibliography):
    network, whole = bibliography(0), bibliography(10**9)
    assert replace(network, scope=()).fingerprint == network.fingerprint
    assert bibliography(0, max_hub=3).fingerprint != network.fingerprint
    fewer, expected = (replace(n, edges=n.edges[:5]) for n in (network, whole))
    assert (fewer.fingerprint, fewer.summary) == (expected.fingerprint, expected.summary)
    found, expected = (bibliography(most, around="a1") for most in (0, 10**9))
    assert found.edges.equals(expected.edges)


@pytest.mark.parametrize(
    "change",
    [
        lambda n: pickle.loads(pickle.dumps(n)),
        lambda n: pickle.loads(pickle.dumps(replace(n, scope=()))),
        lambda n: annotated(n, scope=()),
        lambda n: replace(n, directed=True),
        lambda n: replace(n, weight_column=None, projection=replace(n.projection, weight=None)),
        lambda n: replace(n, projection=replace(n.projection, weight=None, unweighted=True)),
    ],
)
def test_copies_of_a_half_product_agree_with_those_of_the_whole(bibliography, change):
    half, whole = change(bibliography(0)), change(bibliography(10**9))
    assert half.summary == whole.summary
    for method in (netcd.centrality.degree, *[links.pathsim] * whole.weighted):
        assert method(half).to_frame().equals(method(whole).to_frame())


def test_edges_too_many_to_count_are_estimated(bibliography, monkeypatch):
    monkeypatch.setattr(chain_products, "_MOST_COUNTED", 0)
    network = bibliography(0)
    assert "about" in repr(network)
    assert network.summary["edges"] == pytest.approx(network.edge_count, rel=0.1)


def test_peers_are_read_and_written_without_the_product(db, file, cli, monkeypatch):
    assert not cli("import", file(PAPERS), *LABELS).code
    monkeypatch.setattr(half_products, "MOST_PATHS_AT_ONCE", 0)
    forbid_the_product(monkeypatch)
    command = ["links", "pathsim", "--metapath", "Author-Venue-Author", "--weight", "papers"]
    rows = cli(*command, "--for", "Mike", "--explain", "--write", "PEER").rows
    assert {r["target"]: float(r["score"]) for r in rows} == pytest.approx(PUBLISHED, abs=1e-6)


@pytest.mark.parametrize("most", [0, 2**19], ids=["factored", "multiplied out"])
def test_a_run_is_up_to_date_however_its_record_knows_the_metapath(
    db, file, cli, monkeypatch, most
):
    assert not cli("import", file(PAPERS), *LABELS).code
    monkeypatch.setattr(half_products, "MOST_PATHS_AT_ONCE", most)
    network = db.project(metapath="Author-Venue-Author", weight="papers")
    db.write(netcd.centrality.degree(network), "peers")
    monkeypatch.setattr(half_products, "MOST_PATHS_AT_ONCE", 0)
    assert db.explain("peers").network.state == "unchanged"
