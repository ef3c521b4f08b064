"""The least sums of distances in one undirected component whose paths are long.

Two nodes are at least as far apart as their distances from a landmark differ (Goldberg and
Harrelson, "Computing the shortest path: A* search meets graph theory", 2005). That is nearly exact
where the landmark lies behind one of them. So the component is cut into regions, and a node's sum
to each region is bounded by the landmark that suits it. Every node that is scored is a landmark.
"""

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array
from netcd.executor import map_chunks, tracking
from netcd.kernels.csr import rows_of

_REGIONS, _OUTERMOST, _ROUND = 64, 8, 8
_REMEMBERED = 48
"""The latest landmarks, which bound the nodes that are still in the running."""


def least_sums(lengths: csr_array, start: int, best: int, slack: float, most: int) -> Array | None:
    """Exact sums for the `best` nodes of the component of `start`, and for some others.

    Its other nodes have NaN, and those outside it 0. None if that takes over `most` searches.
    """
    from scipy.sparse.csgraph import dijkstra

    from netcd.kernels.paths.pruned_search import distances_from, raise_floors

    steps, rng = rows_of(lengths), np.random.default_rng(0)
    nearest = distances_from(steps, start)
    members = np.flatnonzero(nearest < np.inf)
    centres = rng.choice(members, min(_REGIONS, len(members)), replace=False)
    owner = dijkstra(lengths, indices=centres, min_only=True, return_predecessors=True)[2]
    numbers = np.empty(len(nearest), np.intp)
    numbers[centres] = np.arange(len(centres))
    region = numbers[owner[members]]
    sizes = np.bincount(region).astype(np.float64)
    sums = np.where(nearest < np.inf, np.nan, 0.0)

    def survey(nodes: Array, landmark: int) -> tuple[Array, Array]:
        """Scores the landmark, and gives its distances to the nodes and its sums by region."""
        distances = distances_from(steps, landmark)
        by_region = np.bincount(region, distances[members])
        sums[landmark] = by_region.sum()
        return distances[nodes], by_region

    nodes, nearest, surveys = members, nearest[members], []
    for _ in range(_OUTERMOST):
        surveys.append(survey(nodes, members[nearest.argmax()]))
        nearest = np.minimum(nearest, surveys[-1][0])

    floor, scored = np.zeros(len(nodes)), sums[members][~np.isnan(sums[members])]
    with tracking("Closest nodes", len(nodes)) as advance:
        while len(scored) <= most:
            away, by_region = map(np.array, zip(*surveys[-_REMEMBERED:], strict=True))
            raise_floors(away, by_region, sizes, floor)
            to_beat = np.sort(scored)[best - 1] if len(scored) >= best else np.inf
            kept = np.flatnonzero((floor * slack <= to_beat) & np.isnan(sums[nodes]))
            advance(len(nodes) - len(kept))
            if not len(kept):
                return sums
            kept = kept[np.argsort(floor[kept], kind="stable")]
            nodes, floor = nodes[kept], floor[kept]
            surveys = list(zip(away[:, kept], by_region, strict=True))
            # The likeliest nodes lower the sum to beat, and random ones bound those around them.
            size = min(max(_ROUND, len(scored) // 8, best - len(scored)), len(nodes))
            chosen = nodes[np.union1d(np.arange(size), rng.integers(len(nodes), size=size))]
            for found in map_chunks(survey, [(node,) for node in chosen], nodes):
                surveys = [*surveys[1 - _REMEMBERED :], found]
            scored = np.r_[scored, sums[chosen]]
    return None
