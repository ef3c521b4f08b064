"""Limits on the sizes and the number of communities, and whether they can hold together."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from netcd.communities._partitions import pieces
from netcd.core.network import Array, Network
from netcd.errors import UsageError
from netcd.mentions import arg


class Limits(NamedTuple):
    min_size: int
    max_size: int
    k: int | None
    pinned: Array
    """True for the nodes that keep their community."""
    components: Array
    """Of each node. No community spans two; those that a pinned community spans count as one."""
    fewest: Array
    """The fewest communities that each component can have."""
    most: Array


def checked_limits(
    network: Network, min_size: int | None, max_size: int | None, k: int | None, pins: Array
) -> Limits:
    """Refuses what no partition can meet. `pins` has each node's pinned community, or -1."""
    n, pinned = network.node_count, pins >= 0
    low, high = min_size or 1, max_size or max(n, min_size or 1)
    _check_numbers(n, low, high, k)
    high = min(high, n)
    components = _components(network, pins)
    sizes = np.bincount(components)
    _, first, held = np.unique(pins[pinned], return_index=True, return_counts=True)
    member = np.flatnonzero(pinned)[first]
    whole = held == sizes[components[member]]
    alone = (sizes < low) & (np.bincount(components[member], minlength=len(sizes)) < 2)
    for wrong, relation, name, limit in (
        (held > high, "more", "max_size", high),
        ((held < low) & ~whole & ~alone[components[member]], "fewer", "min_size", low),
    ):
        if wrong.any():
            raise UsageError(
                f"The pinned community of {network.ids[int(member[wrong][0])]} has "
                f"{held[wrong][0]:,} members, {relation} than {arg(name, limit)} allows.",
                f"Change {arg(name)}. Or leave out {arg('pin', True)}.",
            )
    old = np.bincount(components[member], minlength=len(sizes))
    new = np.bincount(components[~pinned], minlength=len(sizes))
    fewest, most = np.maximum(old, -(-sizes // high)), np.maximum(old + new // low, 1)
    if (wrong := fewest > most).any():
        raise UsageError(
            f"A component of {sizes[wrong][0]:,} nodes cannot be divided into communities of "
            f"{low:,} to {high:,}{' around its pinned members' * bool(old[wrong][0])}.",
            f"Lower {arg('min_size')}. Or raise {arg('max_size')}.",
        )
    if k is not None and k < len(sizes):
        raise UsageError(
            f"The network has {len(sizes):,} components, so it has more than {k:,} communities.",
            f"Raise {arg('k')}. Or add {arg('largest_component', True)}.",
        )
    if k is not None and not fewest.sum() <= k <= most.sum():
        allowed = " to ".join(f"{count:,}" for count in sorted({fewest.sum(), most.sum()}))
        causes = "components, sizes and pins" if pinned.any() else "components and sizes"
        raise UsageError(f"With these {causes}, {arg('k')} can be {allowed}, not {k:,}.")
    return Limits(low, high, k, pinned, components, fewest, most)


def _check_numbers(n: int, low: int, high: int, k: int | None) -> None:
    if low > high:
        raise UsageError(f"{arg('min_size', low)} is above {arg('max_size', high)}.")
    for name, value in (("min_size", low), ("k", k or 1)):
        if value > n:
            raise UsageError(f"{arg(name, value)} is above the number of nodes, {n:,}.")
    if k is not None and k * high < n:
        raise UsageError(
            f"{k:,} communities of at most {high:,} cannot hold {n:,} nodes.",
            f"Raise {arg('k')}. Or raise {arg('max_size')}.",
        )


def _components(network: Network, pins: Array) -> Array:
    components, pinned = pieces(network.adjacency), pins >= 0
    if not pinned.any():
        return components
    count = components.max() + 1
    ends = components[pinned], count + pins[pinned]
    joins = csr_array((np.ones(pinned.sum()), ends), shape=(count + pins.max() + 1,) * 2)
    return pieces(joins)[components]
