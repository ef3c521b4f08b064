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

_OUTERMOST, _ROUND = 8, 8
_REMEMBERED = 48
"""The latest landmarks, which bound the nodes that are still in the running."""


def least_sums(lengths: csr_array, start: int, best: int, slack: float, most: int) -> Array | None:
    """Exact sums for the `best` nodes of the component of `start`, and for some others.

    Its other nodes have NaN, and those outside it 0. None if that takes over `most` searches.
    """
    from scipy.sparse.csgraph import dijkstra

    from netcd.kernels.paths.landmarks import REGIONS, note, raise_floors
    from netcd.kernels.paths.pruned_search import search_from
    from netcd.kernels.simd import LANES

    steps, rng, n = rows_of(lengths), np.random.default_rng(0), lengths.shape[0]
    members, nearest = search_from(steps, start)
    centres = rng.choice(members, min(REGIONS, len(members)), replace=False)
    owner = dijkstra(lengths, indices=centres, min_only=True, return_predecessors=True)[2]
    region, place, sums = np.zeros(n, np.uint32), np.zeros(n, np.uint32), np.zeros(n)
    region[centres] = np.arange(len(centres))
    region[members], sums[members] = region[owner[members]], np.nan
    sizes = np.bincount(region[members], minlength=REGIONS).reshape(-1, LANES).astype(np.float64)

    def survey(count: int, landmark: int) -> tuple[Array, Array]:
        """Scores the landmark, and gives its distances by `place` and its sums by region."""
        distances, by_region = np.empty(count + 1), np.zeros(REGIONS)
        note(*search_from(steps, landmark), region, place, by_region, distances)
        sums[landmark] = by_region.sum()
        return distances[1:], by_region

    def in_the_running(nodes: Array, floor: Array) -> Array:
        to_beat = np.sort(scored)[best - 1] if len(scored) >= best else np.inf
        return np.flatnonzero((floor * slack <= to_beat) & np.isnan(sums[nodes]))

    # Place 0 is for the nodes that are out of the running.
    nodes, floor, surveys = members, np.zeros(len(members)), []
    place[nodes] = np.arange(1, len(nodes) + 1)
    for _ in range(_OUTERMOST):
        surveys.append(survey(len(nodes), nodes[nearest.argmax()]))
        nearest = np.minimum(nearest, surveys[-1][0])
    scored = sums[sums > 0]

    with tracking("Closest nodes", len(nodes)) as advance:
        while len(scored) <= most:
            kept = in_the_running(nodes, floor)
            advance(len(nodes) - len(kept))
            place[nodes], nodes, floor = 0, nodes[kept], floor[kept]
            place[nodes] = np.arange(1, len(nodes) + 1)
            away = np.array([distances[kept] for distances, _ in surveys])
            by_region = np.array([regions for _, regions in surveys])
            raise_floors(away, by_region.reshape(-1, LANES), sizes, floor)
            left = in_the_running(nodes, floor)
            if not len(left):
                return sums
            # The likeliest nodes lower the sum to beat, and random ones bound those around them.
            size = max(_ROUND, len(scored) // 8, best - len(scored))
            likeliest = left[np.argsort(floor[left], kind="stable")[:size]]
            chosen = nodes[np.union1d(likeliest, rng.choice(left, size // 4))]
            surveys = list(zip(away, by_region, strict=True))
            for found in map_chunks(survey, [(node,) for node in chosen], len(nodes)):
                surveys = [*surveys[1 - _REMEMBERED :], found]
            scored = np.r_[scored, sums[chosen]]
    return None
