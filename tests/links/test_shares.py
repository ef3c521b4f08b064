import sys
from collections import Counter
from math import log, prod

import networkx as nx
import numpy as np
import polars as pl
import pytest

import netcd
from netcd import links

DISCOUNTS = {
    "common_neighbors": lambda degree: 1,
    "adamic_adar": lambda degree: 1 / log(degree),
    "resource_allocation": lambda degree: 1 / degree,
    "jaccard": lambda degree: 1,
}


def rows(result):
    return result.to_frame().select("source", "target", "score", "via", "shares").rows()


@pytest.mark.parametrize("name", DISCOUNTS)
@pytest.mark.parametrize("kind", ["undirected", "directed", "two-mode", "films to users"])
def test_a_share_is_the_sum_of_the_paths_that_begin_with_its_node(file, name, kind):
    two_mode, options = kind in ("two-mode", "films to users"), {"directed": kind != "undirected"}
    if two_mode:
        edges = nx.bipartite.gnmk_random_graph(6, 6, 18, seed=1).edges
        options |= {"source_label": "U", "target_label": "F"}
    else:
        edges = nx.gnm_random_graph(12, 30, seed=1, directed=kind == "directed").edges
    weighted = [(s, t, 1 + (s + 2 * t) % 3) for s, t in edges]
    text = "source,target,w\n" + "\n".join(f"{s},{t},{w}" for s, t, w in weighted)
    network = netcd.read(file(text), weight="w", **options)
    graph = nx.DiGraph() if kind == "directed" else nx.Graph()
    graph.add_weighted_edges_from(
        (f"U:{s}", f"F:{t}", w) if two_mode else (str(s), str(t), w) for s, t, w in weighted
    )
    asked = {"sources": "F", "candidates": "U"} if kind == "films to users" else {}
    found = rows(getattr(links, name)(network, per_node=6, explain=True, **asked))
    assert len(found) > 10
    for source, target, score, via, shares in found:
        terms = Counter()
        for path in nx.all_simple_paths(graph, source, target, 2 + two_mode):
            degrees = (len(set(nx.all_neighbors(graph, x))) for x in path[1:-1])
            strength = prod(graph.edges[step]["weight"] for step in nx.utils.pairwise(path))
            if len(path) > 2:
                terms[path[1]] += strength * prod(map(DISCOUNTS[name], degrees))
        scale = score / terms.total() if name == "jaccard" else 1
        expected = {node: term * scale for node, term in terms.items()}
        assert dict(zip(via, shares, strict=True)) == pytest.approx(expected)
        assert sum(shares) == pytest.approx(score)
        assert shares == sorted(shares, reverse=True)


@pytest.mark.parametrize("options", [{}, {"metapath": "A-V-A"}])
def test_pathsim_is_shared_among_the_middle_nodes(file, options):
    papers = file("source,target,n\na,x,2\na,y,1\nb,x,1\nb,y,3\nb,z,1")
    network = netcd.read(papers, source_label="A", target_label="V", weight="n", **options)
    [(*_, via, shares)] = rows(links.pathsim(network, for_="a", explain=True))
    assert (via, shares) == (["V:y", "V:x"], pytest.approx([2 * 3 / 16, 2 * 2 / 16]))


def test_no_evidence_is_an_empty_list(file):
    network = netcd.read(file("source,target\na,b\nb,c\nc,d"))
    assert rows(links.jaccard(network, pairs=[("a", "d")], explain=True)) == [("a", "d", 0, [], [])]
    assert rows(links.jaccard(network, pairs=[], explain=True)) == []


def test_files_hold_lists(file, cli, tmp_path):
    words = ["links", "common-neighbors", "--file", file("source,target\na,b\nb,c"), "--explain"]
    assert cli(*words, "--json").json["rows"][0]["via"] == ["b"]
    assert cli(*words).rows[0]["shares"] == "[1.0]"
    assert not cli(*words, "-o", tmp_path / "out.parquet").code
    assert pl.read_parquet(tmp_path / "out.parquet").select("via", "shares").rows() == [
        (["b"], [1])
    ]


@pytest.mark.parametrize("asked", [{}, {"absent": "zero"}, {"sources": "Film"}])
def test_a_low_rank_score_is_shared_among_the_viewers_films(fixtures, asked):
    ratings = fixtures / "films" / "club" / "ratings.csv"
    network = netcd.read(ratings, source_label="User", target_label="Film", weight="stars")
    network = network.undirected
    result = links.low_rank(network, per_node=1, explain=True, **asked)
    for source, target, score, via, shares in rows(result):
        own = network.adjacency[network.find(max(source, target))].indices
        assert set(via) == set(network.ids.gather(own))
        assert sum(shares) == pytest.approx(score)
    # Before any scaling, all terms are in one unit.
    scorer = links.low_rank.scorer(network, absent=asked.get("absent"))
    pairs, _, terms = scorer.terms(result.sources, result.targets)
    units = result.values / np.bincount(pairs, terms)
    assert units == pytest.approx(units[0], rel=1e-6)


def test_a_terminal_shows_percentages(file, cli, monkeypatch):
    edges = file("source,target\n" + "\n".join(f"s,{x}\n{x},t" for x in "abcde"))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    shown = cli("links", "jaccard", "--file", edges, "--explain").out
    assert "a (20%); b (20%); c (20%); 2 more (40%)" in shown
