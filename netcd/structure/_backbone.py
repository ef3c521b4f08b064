"""Backbones: the edges that stand out of a dense network."""

from typing import Annotated

import numpy as np
import polars as pl
from scipy.sparse import csr_array, diags_array

from netcd.construct.backbones import Backbone, Tested
from netcd.construct.half_products import half_of
from netcd.construct.hypergeometric import count_tests
from netcd.construct.metapaths import half_to_test
from netcd.construct.names import has_label, labels_on, require_known
from netcd.core.lookup import positions_in
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.core.projection import BACKBONE_ALPHA, BackboneTest
from netcd.core.two_mode import starting_side
from netcd.errors import UndefinedError, UsageError
from netcd.mentions import arg
from netcd.method import method
from netcd.results import EdgeList
from netcd.results.base import pairs

Test = Annotated[
    BackboneTest | None, Help("By default the disparity filter, or the threshold if one is given.")
]
Alpha = Annotated[
    float,
    Help("The significance level; if hypergeometric, the false discovery rate.", above=0, below=1),
]
Threshold = Annotated[
    float | None, Help("Keep the edges at least this strong, or at most this long.", above=0)
]
Side = Annotated[
    str | None,
    Help("The label to pair up in a two-mode network. By default, the sources.", metavar="LABEL"),
]


@Facts(table=("Kept edges", "The edges that pass the test, those that stand out most first."))
@method(weights="strength")
def backbone(
    network: Network,
    *,
    test: Test = None,
    alpha: Alpha = BACKBONE_ALPHA,
    threshold: Threshold = None,
    side: Side = None,
) -> EdgeList:
    """Backbone: the edges that are stronger than chance would make them.

    The disparity filter keeps an edge of weight w if (1 - w/s)^(k-1) < alpha at either end, where
    a node has k edges of total weight s. The hypergeometric test keeps the pairs of a metapath, or
    of one side of a two-mode network, that share more neighbours than their degrees explain.

    >>> network = netcd.from_networkx(nx.les_miserables_graph(), weight="weight")
    >>> len(netcd.structure.backbone(network))
    9

    Serrano, Boguñá and Vespignani, Extracting the multiscale backbone of complex weighted networks
    (2009). Tumminello et al., Statistically validated networks in bipartite complex systems (2011).
    """
    test = test or ("disparity" if threshold is None else "threshold")
    if (test == "threshold") != (threshold is not None):
        raise UsageError(f"{arg('test', 'threshold')} and {arg('threshold')} go together.")
    projecting = test == "hypergeometric" and network.base is None
    if side is not None and not projecting:
        raise UsageError(f"{arg('side')} is for the hypergeometric test of a two-mode network.")
    rule, details = Backbone(test, alpha, threshold), {}
    if test != "hypergeometric":
        kept, p = rule.of_network(network)
    elif projecting:
        half = _incidence(network, side)
        (kept, p), details["tests"] = rule.of_half(half), count_tests(half)
    else:
        (kept, p), details["tests"] = _along_metapath(network, rule)
    order = np.lexsort((-kept.weights, p))
    sources, targets, strengths = kept.where(order)
    weights = strengths
    if network.projection.weight_means == "distance" and not projecting and len(order):
        weights = network.merged[sources, targets]
    columns = [pl.Series("weight", weights), *[pl.Series("p", p[order])] * (threshold is None)]
    return EdgeList(
        network,
        pairs(network, sources, targets, *columns),
        sources,
        targets,
        strengths=strengths,
        directed=network.directed and test != "hypergeometric",
        projected=projecting,
        details={"kept": len(order), "nodes_kept": len(np.union1d(sources, targets)), **details},
    )


def _along_metapath(network: Network, rule: Backbone) -> tuple[Tested, int]:
    assert network.base is not None
    half = half_to_test(network.base, network.projection)
    rows = positions_in(network.base.nodes, network.nodes)
    kept, p = rule.of_half(half, rows)
    if half_of(network) is None and len(p):  # a filter may have removed some of the pairs
        there = network.merged[kept.sources, kept.targets] != 0
        kept, p = kept.where(there), p[there]
    return (kept, p), count_tests(half[rows])


def _incidence(network: Network, side: str | None) -> csr_array:
    """A 1 from each node of the side to each of its neighbours."""
    joined = (network.undirected.adjacency > 0).astype(np.float64)
    return csr_array(diags_array(_side(network, side).astype(np.float64)) @ joined)


def _side(network: Network, label: str | None) -> Array:
    starting = starting_side(network)
    if starting is None:
        starting = np.bincount(network.sources, minlength=network.node_count) > 0
    if (starting[network.sources] == starting[network.targets]).any():
        raise UndefinedError(
            "The hypergeometric test has no meaning here, as the network does not have two modes.",
            f"Add a metapath such as {arg('metapath', 'Film-User-Film')}. Or use "
            f"{arg('test', 'disparity')}.",
        )
    if label is None:
        return starting
    require_known("label", [label], labels_on(network.nodes))
    chosen = has_label(network.nodes, label).to_numpy()
    if (chosen[network.sources] & chosen[network.targets]).any():
        raise UndefinedError(f"Both sides have the label {label!r}.", f"Leave out {arg('side')}.")
    return chosen
