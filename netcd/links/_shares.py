"""Explanations as data: the nodes behind each score, and how much of it each one adds."""

from typing import TYPE_CHECKING, Protocol, runtime_checkable

import numpy as np
import polars as pl

from netcd.core.network import Array, Network
from netcd.executor import map_chunks, spans
from netcd.kernels.csr import Rows
from netcd.linalg.ordering import NOISE, Pairs, in_order, joined, taken
from netcd.links._explain import metapath_halves
from netcd.links._path_sums import PathSums, pair_sums, paths_of
from netcd.links._scorer import Scorer
from netcd.results import Links
from netcd.results.links import SHARES, VIA

if TYPE_CHECKING:
    from netcd.kernels.walks.path_sums import Paths

_PAIRS_A_CHUNK = 1024


@runtime_checkable
class Additive(Protocol):
    """A scorer whose score of a pair is a sum over nodes, times any number."""

    def terms(self, sources: Array, targets: Array) -> Pairs | None:
        """For each term: its pair's row, its node and its size. None if this fit is no sum."""


def share_columns(links: Links, scorer: Scorer) -> tuple[pl.Series, ...]:
    """`VIA` and `SHARES`, largest share first, or no columns where a score is no sum over nodes."""
    network, sources, targets = links.network, links.sources, links.targets
    found = scorer.terms(sources, targets) if isinstance(scorer, Additive) else None
    if isinstance(scorer, PathSums):
        paths = scorer._paths
        if scorer.scores_ties and network.base is not None and len(sources):
            halves = metapath_halves(network, network.base, sources, targets)
            first, second, sources, targets = halves
            network, paths = network.base, paths_of(first, second, second.T.tocsr())

        def chunk(start: int, stop: int) -> Pairs:
            rows, nodes, terms = _terms(paths, sources[start:stop], targets[start:stop])
            return rows + start, nodes, terms

        chunks = spans(len(sources), _PAIRS_A_CHUNK)
        found = joined(*map_chunks(chunk, chunks, description="Explaining"))
    if found is None:
        return ()
    rows, nodes, terms = taken(found, links.values[found[0]] != 0)
    # A normalised score, such as Jaccard's, divides all terms of a pair by one number.
    shares = terms / np.bincount(rows, terms)[rows] * links.values[rows]
    return _as_lists(network, len(sources), (rows, nodes, shares))


def _as_lists(network: Network, count: int, parts: Pairs) -> tuple[pl.Series, ...]:
    """`parts` are the rows of the result, the nodes and their shares."""
    rows, nodes, shares = in_order(parts, by_source=True)
    frame = pl.DataFrame({"row": rows, VIA: network.ids.gather(nodes), SHARES: shares})
    lists = frame.group_by("row").agg(VIA, SHARES)
    every = pl.DataFrame({"row": np.arange(count)}).join(
        lists, "row", "left", maintain_order="left"
    )
    return tuple(every.select(pl.col(VIA, SHARES).fill_null([])))


def _terms(paths: "Paths", sources: Array, targets: Array) -> Pairs:
    """For each pair's row and each neighbour x of its source, the sum of the paths through x."""
    rows, nodes, leaving = _steps_from(paths.first, sources)
    arriving = _steps_from(paths.inward, targets)
    onward = _strengths(arriving, rows, nodes)
    across = paths.side[sources] != paths.side[targets]
    if len(at := np.flatnonzero(across[rows] & (nodes != targets[rows]))):
        sizes = np.empty((2, 0))
        plain = paths._replace(side=np.zeros_like(paths.side), leaving=sizes, arriving=sizes)
        two_steps = pair_sums(plain, nodes[at], targets[rows[at]])
        # No path s-x-s-t counts.
        own = sources[rows[at]]
        back = _strengths(_steps_from(paths.inward, sources), rows[at], nodes[at])
        rest = two_steps - back * paths.discount[own] * _strengths(arriving, rows[at], own)
        onward[at] += np.where(rest > NOISE * two_steps, rest, 0)
    terms = leaving * paths.discount[nodes] * onward
    return rows[terms > 0], nodes[terms > 0], terms[terms > 0]


def _steps_from(steps: Rows, nodes: Array) -> Pairs:
    """In order: the place of each step's start among `nodes`, its end and its strength."""
    starts, ends, strengths = steps
    first = starts[nodes].astype(np.int64)
    counts = starts[nodes + 1] - first
    rows = np.repeat(np.arange(len(nodes)), counts)
    arcs = (first - counts.cumsum() + counts)[rows] + np.arange(len(rows))
    weights = strengths[arcs] if len(strengths) else np.ones(len(arcs))
    return rows, ends[arcs].astype(np.int64), weights


def _strengths(steps: Pairs, rows: Array, ends: Array) -> Array:
    """0 where there is no such step."""
    known, wanted = np.r_[steps[0] << 32 | steps[1], -1], rows << 32 | ends
    at = known[:-1].searchsorted(wanted)
    return np.where(known[at] == wanted, np.r_[steps[2], 0.0][at], 0.0)
