"""Lower bounds on sums of distances, from landmarks' distances to the regions of a network."""

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array
from netcd.kernels.simd import LANES, below, load, spread, total, where

REGIONS = 2 * LANES


@kernel(_nrt=False)
def note(
    order: Array, away: Array, region: Array, place: Array, by_region: Array, distances: Array
) -> None:
    """Add a search's distances to their regions, and put each in its node's place."""
    for i in range(len(order)):
        by_region[region[order[i]]] += away[i]
        distances[place[order[i]]] = away[i]


@kernel(_nrt=False)
def raise_floors(away: Array, by_region: Array, sizes: Array, floor: Array) -> None:
    """`away` has a row for each landmark. The regions' sums and sizes come in rows of LANES."""
    for node in range(len(floor)):
        bound = 0.0
        for part in range(len(sizes)):
            least = zeros = spread(0.0)
            for landmark in range(len(away)):
                gap = load(by_region, landmark * len(sizes) + part)
                gap = gap - load(sizes, part) * away[landmark, node]
                gap = where(below(zeros - gap, gap), gap, zeros - gap)
                least = where(below(gap, least), least, gap)
            bound += total(least)
        floor[node] = max(floor[node], bound)
