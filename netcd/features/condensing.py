"""Hart's condensed nearest neighbour rule (1968)."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from netcd.core.network import Array

_NOISE = 1e-9


def condensed(
    distances: Callable[[int], Array], classes: Array, order: Array, start: Sequence[int] = ()
) -> Iterator[tuple[int, int]]:
    """Go round `order`, and keep each row that the nearest kept row misclassifies, until none is.

    Yields the rows kept after `start`, each with how many rows it put right. A tie between classes
    counts as a mistake, so the set holds however ties are broken. Class -1 takes no part.
    """
    own, other = np.full((2, len(classes)), np.inf)
    wrong = classes >= 0
    waiting = np.ones(len(classes), bool)

    def keep(row: int) -> int:
        apart, alike = distances(row), classes == classes[row]
        np.minimum(own, apart, out=own, where=alike)
        np.minimum(other, apart, out=other, where=~alike)
        waiting[row], before = False, wrong.copy()
        wrong[:] = waiting & (classes >= 0) & (own >= other * (1 - _NOISE))
        return int((before & ~wrong).sum())

    for row in start:
        keep(row)
    while wrong[order].any():
        for row in order.tolist():
            if wrong[row]:
                yield row, keep(row)
