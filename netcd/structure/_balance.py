"""Structural balance: signed triangles against shuffled signs, and the frustration."""

import logging
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array, triu

from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Seed
from netcd.errors import UndefinedError
from netcd.executor import map_chunks, spans
from netcd.kernels.csr import arcs_of
from netcd.mentions import arg
from netcd.method import method
from netcd.results.balance import Balance
from netcd.structure._frustration import frustration
from netcd.structure._significance import Samples, against_null

log = logging.getLogger(__name__)

_KINDS = ("0 negative", "1 negative", "2 negative", "3 negative")
_SAMPLES_A_CHUNK = 10


@Facts(
    title="Structural balance",
    table=(
        "Triangles against shuffled signs",
        "A triangle with 0 or 2 negative edges is balanced. The mean and sd are those of chance.",
    ),
)
@method(weights="signed")
def balance(network: Network, *, samples: Samples = 500, seed: Seed = 0) -> Balance:
    """Structural balance of a signed network: balanced triangles, and the frustration.

    A triangle is balanced if 0 or 2 of its edges are negative. Their share, and the count of each
    kind, are tested against shuffled signs. The frustration is the fewest edges that camps must
    break, for two camps and for any number: exact on small networks, else an upper bound. A pair
    has the sign of the sum of its edges in both directions. Self-loops are ignored.

    >>> graph = nx.Graph()
    >>> graph.add_weighted_edges_from([(0, 1, 1), (1, 2, -1), (0, 2, -1)])
    >>> netcd.structure.balance(netcd.from_networkx(graph, weight="weight")).summary["balanced"]
    1.0

    Cartwright and Harary, Structural balance: a generalization of Heider's theory (1956).
    """
    signs, disputes = _pair_signs(network)
    if not signs.nnz:
        raise UndefinedError("No two nodes have a positive or negative tie, so nothing balances.")
    negative = int((signs.data < 0).sum()) // 2
    if not negative:
        advice = "" if network.weighted else f" Name the signs with {arg('weight')}."
        log.warning("No pair has a negative tie, so the network is trivially balanced.%s", advice)
    upward = _upward(signs)
    observed = _triangles(upward, upward.data)
    names, total = list(_KINDS), int(observed.sum())
    values = np.tile(observed, (samples, 1))
    if total and negative:
        chunks, hint = spans(samples, _SAMPLES_A_CHUNK), f"Lower {arg('samples')}."
        found = map_chunks(_shuffled, chunks, upward, seed, description="Shuffling", hint=hint)
        values = np.vstack(list(found))
    values = np.vstack([observed, values])
    details: dict[str, Any] = {}
    if total:
        names = ["balanced", *names]
        values = np.column_stack([(values[:, 0] + values[:, 2]) / total, values])
        details["balanced"] = float(values[0, 0])
    else:
        log.warning("The network has no triangles, so there is no share of balanced ones.")
    rows = [
        against_null(name, column[0], column[1:] - column[0], "both")
        for name, column in zip(names, values.T, strict=True)
    ]
    details |= {"triangles": total, "pairs": upward.nnz, "negative_pairs": negative} | disputes
    for camps, least in zip(("two", "any"), frustration(signs, seed), strict=True):
        details[f"frustration_{camps}"], details[f"frustration_{camps}_exact"] = least
        log.info(
            "With %s camps, the fewest broken edges are %s%s of %s.",
            "two" if camps == "two" else "any number of",
            "" if least.exact else "at most ",
            f"{least.edges:,}",
            f"{upward.nnz:,}",
        )
    details |= {"null": "shuffled", "samples": samples}
    return Balance(network, pl.DataFrame(rows), values[1:], details=details)


def _pair_signs(network: Network) -> tuple[csr_array, dict[str, int]]:
    """The symmetric signs, and how many pairs have opposite edges that disagree, and cancel."""
    forth, back = (triu(matrix, 1).tocsr() for matrix in (network.adjacency, network.transpose))
    signs = (forth + back).sign()
    disputed = forth.sign().multiply(back.sign()) < 0
    cancelled = disputed.nnz - disputed.multiply(signs).count_nonzero()
    if disputed.nnz:
        log.info(
            "Pairs whose opposite edges differ in sign: %s. Each has the sign of their sum; "
            "left out for a sum of 0: %s.",
            f"{disputed.nnz:,}",
            f"{cancelled:,}",
        )
    counts = {"disputed_pairs": int(disputed.nnz), "cancelled_pairs": int(cancelled)}
    return csr_array(signs + signs.T), counts if disputed.nnz else {}


def _upward(signs: csr_array) -> csr_array:
    """Each pair once, in the row of the node with fewer edges: 1 if positive, 2 if negative."""
    order = np.argsort(np.diff(signs.indptr), kind="stable")
    upward = csr_array(triu(signs[order][:, order]))
    upward.data = np.where(upward.data < 0, 2, 1).astype(np.uint8)
    return upward


def _triangles(upward: csr_array, codes: Array) -> Array:
    """By their number of negative edges."""
    from netcd.kernels.structure.triads import count_closed_triads

    found = count_closed_triads(*arcs_of(upward), codes).reshape(4, 4, 4)[1:3, 1:3, 1:3]
    return np.bincount(np.indices(found.shape).sum(axis=0).ravel(), found.ravel())


def _shuffled(upward: csr_array, seed: int, start: int, stop: int) -> Array:
    randoms = (np.random.default_rng([seed, number]) for number in range(start, stop))
    return np.array([_triangles(upward, random.permutation(upward.data)) for random in randoms])
