"""Brokers between groups: the participation coefficient, and Gould and Fernandez's roles."""

import logging

import numpy as np
from scipy.sparse import csr_array

from netcd.centrality._ties import Ties
from netcd.communities._grouping import Groups, groups_of, numbered
from netcd.core.network import Array, Network
from netcd.errors import UndefinedError
from netcd.mentions import arg
from netcd.method import method
from netcd.results.brokers import Brokerage, Participation

log = logging.getLogger(__name__)

_ROUNDING = 1e-12


@method(weights="strength")
def participation(network: Network, *, groups: Groups = "leiden") -> Participation:
    """Participation coefficient: how evenly a node's edges spread over groups.

    The score is 1 minus the sum of the squared shares of the node's strength that go to each group.
    The column z is its strength inside its own group, in standard deviations from that group's
    mean, or 0 where all members are alike. Edges in both directions add up. Self-loops and nodes
    without a group are left out, and a node that is then isolated has no score.

    >>> network = netcd.from_networkx(nx.barbell_graph(3, 0))
    >>> netcd.centrality.participation(network).values.round(3).tolist()
    [0.0, 0.0, 0.444, 0.444, 0.0, 0.0]

    Guimera and Amaral, Functional cartography of complex metabolic networks (2005).
    """
    ties, group, kept = _grouped(network, groups)
    weights = (ties.up + ties.down) * kept
    shares = _by_group(ties, group, weights, weights)
    strengths = shares.sum(axis=1)
    shares.data /= np.repeat(strengths, np.diff(shares.indptr))
    scores = np.where(strengths > 0, 1 - shares.power(2).sum(axis=1), np.nan)

    inside = weights * (group[ties.tails] == group[ties.heads])
    z = np.where(np.isnan(scores), np.nan, _standardized(ties.sums(inside, inside), group + 1))
    return Participation(network, scores, z[:, None], details={"groups": int(group.max()) + 1})


@method(weights="ignored")
def brokerage(network: Network, *, groups: Groups = "leiden") -> Brokerage:
    """Gould and Fernandez's brokerage: the pairs that a node stands between, in five roles.

    A node b brokers a -> b -> c if there is no edge a -> c. It is a coordinator if all three are in
    one group, a gatekeeper if only a is outside b's group, a representative if only c is, a
    consultant if a and c share another group, and a liaison if all three groups differ. The score
    is the sum of the five. An undirected edge runs both ways, so each pair then counts twice.
    Self-loops and nodes without a group are left out, and a node that is then isolated has no
    score.

    >>> network = netcd.from_networkx(nx.barbell_graph(3, 0))
    >>> netcd.centrality.brokerage(network).to_frame().row(0)
    ('2', 4, 0, 2, 2, 0, 0)

    Gould and Fernandez, Structures of mediation (1989).
    """
    from netcd.kernels.structure.brokers import closed_paths

    ties, group, kept = _grouped(network, groups)
    up, down = (ties.up > 0) & kept, (ties.down > 0) & kept
    inside = group[ties.tails] == group[ties.heads]

    def split(at_tails: Array, at_heads: Array) -> list[Array]:
        return [ties.sums(at_tails & side, at_heads & side) for side in (inside, ~inside)]

    # The paths through a node are products of its counts of edges. Those that return to their
    # start, and those that close a triangle, are then taken off.
    (own_in, other_in), (own_out, other_out) = split(down, up), split(up, down)
    own_back, other_back = split(up & down, up & down)
    senders = _by_group(ties, group, down & ~inside, up & ~inside)
    receivers = _by_group(ties, group, up & ~inside, down & ~inside)
    alike = senders.multiply(receivers).sum(axis=1)
    paths = [
        own_in * own_out - own_back,
        other_in * own_out,
        own_in * other_out,
        alike - other_back,
        other_in * other_out - alike,
    ]
    roles = np.column_stack(paths) - ties.over_triangles(closed_paths, up, down, group)
    roles[ties.sums(kept, kept) == 0] = np.nan
    details = {"groups": int(group.max()) + 1}
    return Brokerage(network, roles.sum(axis=1), roles, details=details, _whole=True)


def _grouped(network: Network, groups: Groups) -> tuple[Ties, Array, Array]:
    """The ties, each node's group or -1, and a mask of the ties whose ends both have a group."""
    ties, group = Ties.of(network), numbered(groups_of(network, groups))
    kept = (group[ties.tails] >= 0) & (group[ties.heads] >= 0)
    if not kept.any():
        raise UndefinedError(
            "No edge joins two nodes that have a group.", f"Choose other {arg('groups')}."
        )
    if missing := np.count_nonzero(group < 0):
        log.warning("Left out, for want of a group: %s of the nodes.", f"{missing:,}")
    if not (group[ties.tails] != group[ties.heads])[kept].any():
        log.warning("No edge joins two groups, so no node is a broker between groups.")
    return ties, group, kept


def _by_group(ties: Ties, group: Array, at_tails: Array, at_heads: Array) -> csr_array:
    """For each node and group, the sum over the node's ties to that group."""
    amounts = np.r_[at_tails, at_heads].astype(np.float64)
    some = amounts > 0
    nodes, others = np.r_[ties.tails, ties.heads][some], np.r_[ties.heads, ties.tails][some]
    return csr_array((amounts[some], (nodes, group[others])), shape=(len(group), group.max() + 1))


def _standardized(values: Array, group: Array) -> Array:
    sizes = np.bincount(group)[group]
    means = np.bincount(group, values)[group] / sizes
    spread = np.sqrt(np.bincount(group, (values - means) ** 2)[group] / sizes)
    varied = spread > _ROUNDING * means
    return np.asarray(np.divide(values - means, spread, out=np.zeros(len(values)), where=varied))
