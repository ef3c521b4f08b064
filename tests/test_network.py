import pickle
from dataclasses import asdict

import numpy as np
import polars as pl
import pytest

import netcd
from netcd.core.network import annotated
from netcd.errors import InputError, UndefinedError, UsageError

PARALLEL = "source,target,w\nb,a,1\na,b,4\nb,b,3\n"


@pytest.mark.parametrize(
    ("options", "between", "loop"),
    [
        ({}, 1, 2),
        ({"parallel": "count"}, 2, 2),
        ({"weight": "w"}, 5, 6),
        ({"weight": "w", "parallel": "max"}, 4, 6),
        ({"weight": "w", "parallel": "merge"}, 1, 2),
        ({"weight": "w", "weight_means": "distance"}, 1, 2 / 3),
        ({"weight": "w", "weight_means": "distance", "parallel": "sum"}, 1 / 5, 2 / 3),
    ],
)
def test_parallel_edges_combine_by_the_rule_and_a_loop_counts_twice(file, options, between, loop):
    network = netcd.read(file(PARALLEL), directed=False, **options)
    assert network.adjacency.toarray().tolist() == [[0, between], [between, loop]]
    assert network.lengths.toarray().tolist() == [[0, 1 / between], [1 / between, 0]]
    assert (network.summary["edges"], network.summary["distinct_edges"]) == (3, 2)


def test_directed_edges_run_from_row_to_column(file):
    network = netcd.read(file(PARALLEL), weight="W")
    assert network.adjacency.toarray().tolist() == [[0, 4], [1, 3]]
    assert (network.out_degrees.tolist(), network.in_degrees.tolist()) == ([4, 4], [1, 7])


def test_zero_is_no_tie_as_a_strength_and_refused_as_a_distance(file):
    path = file("source,target,w\na,b,0\nb,c,2\n")
    assert netcd.read(path, weight="w").lengths.nnz == 1
    with pytest.raises(UndefinedError, match="a -> b is zero"):
        netcd.centrality.closeness(netcd.read(path, weight="w", weight_means="distance"))


def test_missing_weights_are_refused_unless_given_a_default(file):
    path = file("source,target,w\na,b,\nb,c,2\n")
    with pytest.raises(
        InputError, match=r"missing on 1 of 2 edges, such as a -> b.*`default_weight`"
    ):
        netcd.centrality.degree(netcd.read(path, weight="w"))
    assert netcd.read(path, weight="w", default_weight=7).weights.tolist() == [7, 2]


def test_text_is_no_weight(file):
    with pytest.raises(InputError, match="holds 'high'"):
        netcd.read(file("source,target,w\na,b,1\nb,c,high\n"), weight="w")


def test_two_modes_are_undirected_and_named_with_their_label(file):
    network = netcd.read(file("u,m\n1,1\n"), source_label="User", target_label="Movie")
    assert not network.directed
    assert netcd.centrality.degree(network).to_dict() == {"Movie:1": 1, "User:1": 1}


def test_the_fingerprint_follows_the_network(file):
    path = file(PARALLEL)
    variants = [{}, {"directed": False}, {"weight": "w"}, {"label": "Other"}]
    stored = ["202dd353a898c4c6", "dbb3c98707f4ff5f", "87c14ae9c877b076", "446260779c0bfe48"]
    assert [netcd.read(path, **options).fingerprint for options in variants] == stored


def test_a_run_gives_the_fingerprint_as_text_however_it_is_read(file):
    network = netcd.read(file(PARALLEL))
    for read in (lambda run: {"fingerprint": run.fingerprint}, netcd.Run.to_dict, asdict):
        assert read(netcd.centrality.degree(network).run)["fingerprint"] == network.fingerprint
    pickled = pickle.dumps(netcd.centrality.degree(network).run)
    assert network.fingerprint.encode() in pickled
    assert b"scipy" not in pickled


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("count", [2**16 - 1, 2**16, 2**16 + 1])
def test_the_last_nodes_keep_their_edges_where_pairs_outgrow_32_bits(count, directed):
    ends = np.random.default_rng(0).choice([0, 1, count - 2, count - 1], (2, 12))
    network = netcd.Network(
        pl.DataFrame({":label": "Node", ":key": np.arange(count).astype(str)}),
        pl.DataFrame({":source": ends[0], ":target": ends[1]}),
        directed,
    )
    pairs = {*zip(*ends, strict=True), *(() if directed else zip(*ends[::-1], strict=True))}
    assert list(zip(*network.merged.tocoo().coords, strict=True)) == sorted(pairs)


def test_a_misspelt_option_suggests_the_right_one(file):
    with pytest.raises(UsageError, match="Did you mean 'weight'"):
        netcd.read(file(PARALLEL), wieght="w")


def test_there_are_no_names_once_the_named_nodes_are_filtered_out(file):
    nodes = file("id,name\nc,Sea\n", "nodes.csv")
    assert netcd.read(file("source,target\na,b\n"), nodes=nodes, around="a").names is None


@pytest.mark.parametrize("directed", [False, True])
def test_an_annotation_reaches_the_undirected_network(directed):
    network = netcd.from_arrays([0], [1], directed=directed)
    assert network.undirected.scope == ()
    assert annotated(network, scope=("A",)).undirected.scope == ("A",)
