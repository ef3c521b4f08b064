"""A run that is said to read no edge gives the same answer on other edges."""

import pytest

import netcd
from netcd.core.method_facts import facts_of
from netcd.provenance import reads_edges
from tests.test_catalog import METHODS, RING, read, ready

ON_PROPERTIES = [name for name, method in METHODS.items() if facts_of(method).instead_of_edges]
PATH = ["a,e,1", "e,c,1", "c,b,1", "b,d,1"]


@pytest.mark.parametrize("name", ON_PROPERTIES)
def test_properties_take_the_place_of_the_edges(name):
    options = {"scores": (), "attributes": "note"} if name.startswith("classify.") else {}
    one, other = (
        ready(name)(read(rows, {"attributes": ["size", "note"]}), **options)
        for rows in (RING, PATH)
    )
    assert not reads_edges(one.run.to_dict())
    assert one.to_frame().equals(other.to_frame())


def test_a_run_reads_the_edges_that_its_arguments_read():
    network = read(RING, {"attributes": ["size", "note"]})
    of_edges = netcd.decomposition.svd(network, rank=1)
    of_size = netcd.decomposition.svd(network, rank=1, attributes="size")
    for embedding, expected in (None, True), ("pca", True), (of_edges, True), (of_size, False):
        run = netcd.communities.kmeans(network, k=2, embedding=embedding).run
        assert reads_edges(run.to_dict()) == expected


@pytest.mark.parametrize("given", [{"attributes": "s*"}, {"embedding": "property:SIZE"}])
def test_a_run_reads_the_edges_that_its_properties_came_from(given):
    run = netcd.communities.kmeans(read(RING, {}), k=2, **given).run.to_dict()
    assert reads_edges(run, from_edges=["size"])
    assert not reads_edges(run, from_edges=["note"])


def test_a_method_that_this_version_lacks_is_taken_to_read_them():
    assert reads_edges({"method": "centrality.later", "parameters": {"k": 1}, "projection": {}})
