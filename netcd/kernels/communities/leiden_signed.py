"""Leiden's local moving on a signed network, held as a positive and a negative level.

A node's gain from joining a group is that of `leiden.py` on the positive level, less that on the
negative one. It joins only a group to which it has a positive edge. Sizes, costs and origins are
those of `leiden_constrained.py`.

Traag and Bruggeman, "Community detection in networks with positive and negative links" (2009).
"""

import numpy as np

from netcd.kernels.communities.leiden_aggregation import Level, weight
from netcd.kernels.communities.leiden_constrained import Members
from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array
from netcd.kernels.inlining import inner

_SWEEPS = 10
_ROUNDING = 1e-10
_SIZE, _NET, _LISTED = 4, 5, 6
"""A group's totals follow its four masses: its size, the current node's net weight to it, and
whether it is among that node's candidates."""


def move_signed(
    levels: tuple[Level, Level],
    members: Members,
    groups: Array,
    origins: Array,
    order: Array,
    max_size: int,
) -> None:
    """Move the nodes in `order` to their best groups with room, in place."""
    nodes = np.column_stack([levels[0].mass, levels[1].mass, members.sizes])
    totals, lists = np.zeros((len(origins), 7)), np.empty((2, len(origins) + 1), np.uint32)
    _move_signed(*levels, nodes, *members[1:], groups, origins, order, totals, *lists, max_size)


@kernel(_nrt=False, error_model="numpy")
def _move_signed(
    positive: Level,
    negative: Level,
    nodes: Array,
    costs: Array,
    homes: Array,
    groups: Array,
    origins: Array,
    order: Array,
    totals: Array,
    empty: Array,
    candidates: Array,
    max_size: float,
) -> None:
    for v in range(len(groups)):
        _add(totals, groups[v], nodes, v, 1.0)
    empties = 0
    for label in range(len(origins)):
        empty[empties] = label
        empties += totals[label, _SIZE] == 0
    for _ in range(_SWEEPS):
        moved = False
        for v in order:
            own, count, strength = groups[v], 0, 0.0
            _add(totals, own, nodes, v, -1.0)
            for arc in range(positive.indptr[v], positive.indptr[v + 1]):
                if positive.indices[arc] != v:
                    c = candidates[count] = groups[positive.indices[arc]]
                    count += totals[c, _LISTED] == 0
                    totals[c, _LISTED] = 1
                    totals[c, _NET] += weight(positive.weights, arc)
                    strength += weight(positive.weights, arc)
            for arc in range(negative.indptr[v], negative.indptr[v + 1]):
                c = groups[negative.indices[arc]]
                if negative.indices[arc] != v and totals[c, _LISTED]:
                    totals[c, _NET] -= weight(negative.weights, arc)
            # A node that has no positive edge into its group leaves it.
            alone = totals[own, _SIZE] == 0
            best, most = np.int64(-1), -costs[v] * (alone and origins[own] != homes[v])
            for turn in range(count):
                c = candidates[turn]
                gain = totals[c, _NET] - costs[v] * (origins[c] != homes[v])
                gain -= nodes[v, 0] * totals[c, 1] + nodes[v, 1] * totals[c, 0]
                gain += nodes[v, 2] * totals[c, 3] + nodes[v, 3] * totals[c, 2]
                gain += _ROUNDING * strength * (1 if c == own else -1)
                totals[c, _NET] = totals[c, _LISTED] = 0
                if gain > most and totals[c, _SIZE] + nodes[v, _SIZE] <= max_size:
                    best, most = np.int64(c), gain
            if best < 0 and alone:
                best = np.int64(own)
            elif best < 0:
                empties -= 1
                best = np.int64(empty[empties])
                origins[best] = homes[v]
            elif alone:
                empty[empties] = own
                empties += 1
            moved |= best != own
            groups[v] = best
            _add(totals, groups[v], nodes, v, 1.0)
        if not moved:
            break


@inner
def _add(totals: Array, c: int, nodes: Array, v: int, sign: float) -> None:
    totals[c, _SIZE] += sign * nodes[v, _SIZE]
    for column in range(_SIZE):
        # Rounding must leave no mass in an empty group.
        totals[c, column] = (totals[c, column] + sign * nodes[v, column]) * (totals[c, _SIZE] > 0)
