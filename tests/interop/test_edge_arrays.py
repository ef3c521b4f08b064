import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import netcd
from netcd.errors import InputError, UsageError


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("count", [1, 10, 11, 100, 1001, 2**16])
def test_arrays_give_the_network_that_frames_do(count, directed):
    sources, targets = np.random.default_rng(0).integers(count, size=(2, 301))
    edges, nodes = {"source": sources, "target": targets}, {"id": np.arange(count)}
    expected = netcd.from_frames(pl.DataFrame(edges), pl.DataFrame(nodes), directed=directed)
    network = netcd.from_arrays(sources, targets, node_count=count, directed=directed)
    assert_frame_equal(network.nodes, expected.nodes, check_column_order=False)
    assert network.fingerprint == expected.fingerprint
    assert network.edges.schema == expected.edges.schema
    assert network.edge_count == 301


def test_nodes_run_to_the_highest_number_and_need_no_edge():
    degrees = netcd.centrality.degree(netcd.from_arrays([10], np.uint8([2]), directed=False))
    assert degrees.to_dict() == {str(node): node in (2, 10) for node in range(11)}
    assert netcd.from_arrays([], [], node_count=3).adjacency.shape == (3, 3)


@pytest.mark.parametrize(
    ("sources", "targets", "count", "message"),
    [
        ([0.5], [1], None, "whole numbers"),
        (["a"], [1], None, "whole numbers"),
        ([[0, 1]], [1], None, "flat array"),
        ([[0, 1], [2]], [1], None, "flat array"),
        ([0], [-1], None, "negative"),
        ([0], [2**63], None, "too large"),
        ([0], [10**12], None, "from_frames"),
        ([0, 1], [1], None, "2 sources, but 1"),
        ([0], [5], 5, "from 6 up"),
        ([], [], None, "from 1 to"),
    ],
)
def test_bad_arrays_are_refused(sources, targets, count, message):
    with pytest.raises((InputError, UsageError), match=message):
        netcd.from_arrays(sources, targets, node_count=count)
