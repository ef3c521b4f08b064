"""Leiden over a range of resolutions, to find where its answer is stable."""

from itertools import combinations, product
from typing import Annotated, Any

import numpy as np
import polars as pl

from netcd.communities._compare import adjusted_rand_index
from netcd.communities._leiden import Objective, default_resolution
from netcd.communities._partitions import modularity, pieces
from netcd.communities._search import Search
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.errors import UsageError
from netcd.executor import map_chunks
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Table

Lowest = Annotated[
    float | None, Help("The lowest resolution. By default a tenth of leiden's default.", above=0)
]
Highest = Annotated[
    float | None, Help("The highest resolution. By default ten times leiden's default.", above=0)
]
Steps = Annotated[int, Help("Number of resolutions, at equal ratios.", at_least=2)]
Repeats = Annotated[int, Help("Runs to average at each resolution.", at_least=2)]

_SPAN = 10.0
_DOMINANT = 0.9
"""A partition says little if this share of the nodes is alone, or in its component's largest
community."""


@Facts(
    title="Communities: resolution scan",
    table=("Resolutions", "The nearer its stability is to 1, the less an answer owes to chance."),
    chart="resolutions",
)
@method(weights="strength")
def resolution_scan(
    network: Network,
    *,
    quality: Objective = "modularity",
    min_resolution: Lowest = None,
    max_resolution: Highest = None,
    steps: Steps = 13,
    repeats: Repeats = 4,
    seed: Seed = 0,
) -> Table:
    """Leiden at many resolutions, and where its answer is stable.

    Agreement is the mean adjusted Rand index between runs at one resolution, and stability that
    between them and the runs at the resolutions on either side. The summary names the most stable
    resolution, leaving out trivial answers: components nearly whole, or nearly all nodes alone.

    >>> network = netcd.from_networkx(nx.ring_of_cliques(6, 5))
    >>> netcd.communities.resolution_scan(network).details["communities"]
    6

    Lambiotte, Multi-scale modularity in complex networks (2010).
    """
    usual = default_resolution(network, quality) or 1.0
    low = min_resolution or min(usual, max_resolution or usual) / _SPAN
    high = max_resolution or max(usual, low) * _SPAN
    if low >= high:
        raise UsageError(
            f"{arg('min_resolution', low)} is not below {arg('max_resolution', high)}."
        )
    # Rounded, so that a resolution as printed gives the same run again.
    resolutions = [float(f"{value:.4g}") for value in np.geomspace(low, high, steps)]
    found = list(
        map_chunks(
            lambda value, run: (
                Search(network, quality, value, None, 1, seed + run).free(value).labels
            ),
            list(product(resolutions, range(repeats))),
            description="Scanning resolutions",
        )
    )
    runs = [found[at : at + repeats] for at in range(0, len(found), repeats)]
    onward = [_mean_ari(product(*runs[at : at + 2])) for at in range(steps - 1)]
    components = pieces(network.adjacency)
    frame = pl.DataFrame(
        {
            "resolution": resolution,
            "communities": int(runs[at][0].max()) + 1,
            "largest": int(np.bincount(runs[at][0]).max()),
            "modularity": modularity(network, runs[at][0]) or 0.0,
            "agreement": _mean_ari(combinations(runs[at], 2)),
            "stability": float(np.mean(onward[max(at - 1, 0) : at + 1])),
            "trivial": _is_trivial(runs[at][0], components),
        }
        for at, resolution in enumerate(resolutions)
    )
    best = frame.filter(~pl.col("trivial")).sort(
        "stability", "modularity", descending=True, maintain_order=True
    )
    figures = best.select("resolution", "communities", "modularity", "stability")
    return Table(network, frame, details=figures.row(0, named=True) if best.height else {})


def _mean_ari(pairs: Any) -> float:
    scores = [
        adjusted_rand_index(
            np.bincount(x), np.bincount(y), np.unique_counts(x.astype(np.int64) << 32 | y).counts
        )
        for x, y in pairs
    ]
    return float(np.mean(scores))


def _is_trivial(labels: Array, components: Array) -> bool:
    """Isolated nodes do not count."""
    sizes, joined = np.bincount(labels)[labels], np.bincount(components)[components] > 1
    largest = np.zeros(components.max() + 1, np.int64)
    np.maximum.at(largest, components, sizes)
    whole, alone = largest.sum() - (~joined).sum(), (sizes[joined] == 1).sum()
    return bool(max(whole, alone) >= _DOMINANT * joined.sum())
