"""Local search for two camps that break few signed edges."""

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array

_SWEEPS = 30


@kernel(_nrt=False)
def choose_sides(indptr: Array, indices: Array, signs: Array, order: Array, sides: Array) -> None:
    """Each node in turn takes the side, 1 or -1, that breaks fewer of its edges. 0 is undecided.

    A tie changes sides, which lets the search cross plateaus.
    """
    for _ in range(_SWEEPS):
        for v in order:
            pull = 0.0
            for arc in range(indptr[v], indptr[v + 1]):
                pull += signs[arc] * sides[indices[arc]]
            sides[v] = 1.0 if pull > 0 or (pull == 0 and sides[v] <= 0) else -1.0
