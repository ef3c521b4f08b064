"""The main path of a citation network."""

import logging
from typing import Annotated, Literal

import numpy as np
import polars as pl

from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.errors import UndefinedError
from netcd.features.citations import Dates, citations_of, date_ranks, pattern
from netcd.kernels.csr import arcs_of
from netcd.mentions import arg
from netcd.method import method
from netcd.paths._feedback_arcs import feedback_arcs
from netcd.results.paths import Paths

log = logging.getLogger(__name__)

_MOST_CONTRACTED = 20
"""Works that appear together may cite each other. A larger cycle comes from wrong citations, a
few of which can tie a decade of a field into what would be one step."""

Contract = Annotated[
    Literal["small", "all"],
    Help(f"The cycles that become one step: those of up to {_MOST_CONTRACTED} works, or all."),
]


@Facts(
    title="Main path",
    table=("Steps", "From the oldest work on, each with the share of search paths through it."),
)
@method(weights="ignored")
def main(network: Network, *, dates: Dates = None, contract: Contract = "small") -> Paths:
    """The main path: the chain of citations that carries most of a field's development.

    Edges must point from the citing work to the cited. A search path runs from a work that cites
    nothing to one that nothing cites, and an edge's search path count (SPC) is the number of those
    through it. The main path is the search path whose counts have the largest sum. It is listed
    from the oldest work on, and `share` is the part of all search paths that pass through a work.

    Works that cite each other in a cycle are contracted, and share a step. Where more than 20 do,
    the citations that run against the order of the rest are left out instead, unless ``contract``
    is all. With ``dates``, citations of later works are left out first.

    >>> cites = nx.DiGraph([("d", "c"), ("c", "b"), ("b", "a"), ("d", "a")])
    >>> netcd.paths.main(netcd.from_networkx(cites)).nodes
    ['a', 'b', 'c', 'd']

    Batagelj, Efficient algorithms for citation network analysis (2003).
    """
    from netcd.kernels.paths.search_path_counts import heaviest_path

    n = network.node_count
    citing, cited = citations_of(network, "A main path")
    citing, cited = pattern(citing, cited, n).nonzero()
    total = len(citing)
    if dates is not None:
        when = date_ranks(network, dates)
        kept = (when[citing] >= when[cited]) | (when[citing] == 0)
        citing, cited = citing[kept], cited[kept]
    group = _strong_components(citing, cited, n)
    if contract == "small" and len(backward := _backward(citing, cited, group)):
        log.info(
            "Cycles join up to %s works. Left out %s citations to break them.%s",
            f"{np.bincount(group).max():,}",
            f"{len(backward):,}",
            f" With {arg('dates')}, time decides which." * (dates is None),
        )
        citing, cited = np.delete(citing, backward), np.delete(cited, backward)
        group = _strong_components(citing, cited, n)
    between = group[citing] != group[cited]
    if not between.any():
        raise UndefinedError("There is no main path, since no citation lies outside a cycle.")
    sizes = np.bincount(group)
    contracted = pattern(group[citing[between]], group[cited[between]], len(sizes))
    path, shares, log_paths = heaviest_path(arcs_of(contracted))

    nodes = np.flatnonzero(np.isin(group, path))
    nodes = nodes[np.argsort(group[nodes], kind="stable")]
    steps = np.searchsorted(path, group[nodes])
    details = {
        "steps": len(path) - 1,
        "log10_search_paths": float(log_paths / np.log(10)),
        "cycles_contracted": int((sizes > 1).sum()),
        "citations_left_out": total - len(citing),
    }
    share = pl.Series("share", shares[steps])
    return Paths(network, nodes, steps, steps, columns=(share,), details=details)


def _strong_components(citing: Array, cited: Array, n: int) -> Array:
    """Each node's component, numbered so that the cited come before the citing."""
    from netcd.kernels.structure.strong_components import strong_components

    order, starts = strong_components(*arcs_of(pattern(citing, cited, n)))
    group = np.empty(n, np.int32)
    group[order] = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    return group


def _backward(citing: Array, cited: Array, group: Array) -> Array:
    """Citations without which the large components have no cycle."""
    large = np.bincount(group)[group] > _MOST_CONTRACTED
    inner = np.flatnonzero(large[citing] & (group[citing] == group[cited]))
    return inner[feedback_arcs(citing[inner], cited[inner])] if len(inner) else inner
