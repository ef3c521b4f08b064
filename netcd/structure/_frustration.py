"""The frustration index: the fewest edges that a division into camps breaks.

A positive edge between camps is broken, and so is a negative one within a camp. Local search gives
an upper bound. On a small network an integer program then finds the fewest edges that meet every
unbalanced cycle, and takes in more cycles until none is left.

Aref, Mason and Wilson, A modelling and computational study of the frustration index (2020).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import block_array, coo_array, csr_array, triu

from netcd.communities._limits import Limits
from netcd.communities._partitions import pieces
from netcd.communities._signed_optimizer import SignedOptimizer
from netcd.core.network import Array
from netcd.kernels.csr import arcs_of, rows_of

_EXACT_EDGES = 150
"""The most edges, trees aside, for which the integer program is tried."""
_ROUNDS, _BRANCHES = 20, 200
"""Its limits, which are not in seconds so that every machine gives the same answer."""
_RESTARTS = 8
_PEELINGS = 100


class Frustration(NamedTuple):
    edges: int
    exact: bool
    """Otherwise `edges` is an upper bound."""


def frustration(signs: csr_array, seed: int) -> tuple[Frustration, Frustration]:
    """For two camps and for any number. `signs` is symmetric, of 1 and -1, without loops."""
    signs = _without_trees(signs)
    if not (signs.data < 0).any():
        return Frustration(0, True), Frustration(0, True)
    edges, camps = triu(signs).tocoo(), _any_camps(signs, seed)
    bound = min(_broken(edges, sides) for sides in _two_camps(signs, camps, seed))
    two = _least(edges, bound, two_camps=True)
    return two, _least(edges, min(two.edges, _broken(edges, camps)), two_camps=False)


def _without_trees(signs: csr_array) -> csr_array:
    """An edge that lies on no cycle need never be broken."""
    for _ in range(_PEELINGS):
        if (kept := np.diff(signs.indptr) > 1).all():
            break
        signs = signs[kept][:, kept]
    return signs


def _broken(edges: coo_array, camps: Array) -> int:
    return int(np.count_nonzero((camps[edges.row] == camps[edges.col]) != (edges.data > 0)))


def _any_camps(signs: csr_array, seed: int) -> Array:
    """Leiden without a null model maximises the sum of the signs within camps."""
    from netcd.kernels.communities.leiden_aggregation import Level

    n = signs.shape[0]
    positive, negative = (
        Level(*rows_of(part.astype(float)), np.zeros((n, 2))) for part in (signs > 0, signs < 0)
    )
    limits = Limits(1, n, None, np.zeros(n, bool), np.zeros(n, int), np.array([1]), np.array([n]))
    optimizer = SignedOptimizer((positive, negative), None, limits, np.full(n, -1), 0)
    return optimizer.best(lambda rng: optimizer.search(rng, refine=True), _RESTARTS, seed).labels


def _two_camps(signs: csr_array, camps: Array, seed: int) -> Iterator[Array]:
    """Local optima: from one camp of all, from the largest of `camps`, and from random nodes.

    Nodes decide in breadth-first order, which breaks no edge of a balanced network.
    """
    from scipy.sparse.csgraph import dijkstra

    from netcd.kernels.structure.camps import choose_sides

    n, random = len(camps), np.random.default_rng(seed)
    joined, components = abs(signs), pieces(signs)
    for start in (np.ones(n), camps == np.bincount(camps).argmax(), *[np.zeros(n)] * _RESTARTS):
        shuffled, sides = random.permutation(n), start.astype(float)
        roots = shuffled[np.unique(components[shuffled], return_index=True)[1]]
        hops = dijkstra(joined, indices=roots, min_only=True)
        order = shuffled[np.argsort(hops[shuffled], kind="stable")]
        choose_sides(*arcs_of(signs), signs.data, order, sides)
        yield sides


def _least(edges: coo_array, bound: int, *, two_camps: bool) -> Frustration:
    if not bound or edges.nnz > _EXACT_EDGES:
        return Frustration(bound, not bound)
    from scipy.optimize import Bounds, LinearConstraint, milp

    ones, cut = np.ones(edges.nnz), np.zeros(edges.nnz, bool)
    cycles: list[Array] = []
    for _ in range(_ROUNDS):
        if not (more := list(_unbalanced_cycles(edges, cut, two_camps=two_camps))):
            return Frustration(int(cut.sum()), True)
        cycles += more
        found = milp(
            ones,
            integrality=ones,
            bounds=Bounds(0, 1),
            constraints=LinearConstraint(np.unique(cycles, axis=0), lb=1),
            options={"node_limit": _BRANCHES},
        )
        if not found.success:
            break
        cut = found.x > 0.5
        if cut.sum() >= bound:
            return Frustration(bound, True)
    return Frustration(bound, False)


def _unbalanced_cycles(edges: coo_array, cut: Array, *, two_camps: bool) -> Iterator[Array]:
    """Masks of the edges of short unbalanced cycles that avoid the cut, if there are any.

    Such a cycle has an odd number of negative edges for two camps, and just one for any number.
    It is a path from a node to its twin in a second copy of the network, which negative edges
    lead into, and for two camps also out of.
    """
    from scipy.sparse.csgraph import shortest_path

    n = edges.shape[0]
    numbers = np.zeros((n, n), int)
    numbers[edges.row, edges.col] = numbers[edges.col, edges.row] = np.arange(edges.nnz)
    signs = csr_array((edges.data * ~cut, (edges.row, edges.col)), shape=(n, n))
    positive, negative = signs + signs.T > 0, signs + signs.T < 0
    copies = block_array([[positive, negative], [negative if two_camps else None, positive]])
    arcs = copies.tocoo()
    hops, before = shortest_path(copies.tocsr(), unweighted=True, return_predecessors=True)
    for v in range(n):
        lengths = hops[v, arcs.row] + hops[arcs.col, v + n]
        for arc in np.flatnonzero(np.isfinite(lengths) & (lengths <= hops[v, v + n])):
            cycle = np.zeros(edges.nnz, bool)
            cycle[numbers[arcs.row[arc] % n, arcs.col[arc] % n]] = True
            for source, node in ((v, arcs.row[arc]), (arcs.col[arc], v + n)):
                while node != source:
                    cycle[numbers[node % n, before[source, node] % n]] = True
                    node = before[source, node]
            yield cycle
