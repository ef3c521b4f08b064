"""The Katz index."""

from collections.abc import Callable
from functools import cached_property
from typing import Annotated

import numpy as np
from scipy.sparse import csr_array

from netcd.centrality._katz import eigenvalue_of, require_convergent
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.errors import UndefinedError
from netcd.linalg.gauss_seidel import Triangular, scaled_rows, sor_factor
from netcd.linalg.operators import Walks, rounded
from netcd.links._estimates import Estimable, Exact
from netcd.links._forward_push import ForwardPush
from netcd.links._predictor import predictor
from netcd.links._scorer import Eligible, Pairs, Scorer
from netcd.links._two_mode import as_walked
from netcd.mentions import arg

Beta = Annotated[float, Help("Attenuation factor per step of a walk.", above=0)]
Length = Annotated[int | None, Help("Maximum walk length.", at_least=1, at_most=1000)]
Converge = Annotated[bool, Help(f"Count walks of every length, whatever {arg('length')} says.")]

_NEGLIGIBLE = 1e-100


@predictor(weights="strength")
def katz(
    network: Network,
    *,
    beta: Beta = 0.001,
    length: Length = None,
    converge: Converge = False,
    exact: Exact = False,
) -> Scorer:
    """Katz index: the sum of beta^l over the walks of each length l between a pair.

    With weights, a walk counts as the product of its strengths. The sum over every length is
    finite only for a beta below 1 / the largest eigenvalue, and any other is refused.

    >>> network = netcd.from_networkx(nx.cycle_graph("abcd"))
    >>> links = netcd.links.katz(network, beta=0.1, pairs=[("a", "c")])
    >>> round(links.to_dict()["a", "c"], 3)
    0.021

    Katz, A new status index derived from sociometric analysis (1953).
    """
    network = as_walked(network)
    steps = beta * network.transpose
    walks = Walks(steps)
    if length is not None and not converge:
        return _WalkSums(network, beta, steps, lambda sources: walks.up_to(length, sources))
    radius = _radius(network, beta)
    relaxation = 1.0 if network.directed else sor_factor(radius)
    limits = relaxation, _NEGLIGIBLE, f"Lower {arg('beta')}."
    scorer = _WalkSums(network, beta, steps, lambda sources: walks.endless(sources, *limits))
    scorer.most_effort = 0 if exact else steps.nnz
    return scorer


def _radius(network: Network, beta: float) -> float:
    """The spectral radius of beta A, which must be below 1."""
    rows, unit = scaled_rows(network.transpose)
    value = unit * eigenvalue_of(Triangular.of(rows), symmetric=not network.directed)
    require_convergent(
        "beta", beta, value, f"Lower {arg('beta')}, or limit the walks with {arg('length')}."
    )
    return beta * value


class _WalkSums(Estimable):
    def __init__(
        self, network: Network, beta: float, steps: csr_array, sums: Callable[[Array], Array]
    ) -> None:
        self.symmetric = not network.directed
        self._beta, self._steps, self._sums = beta, steps, sums

    def estimates(self, sources: Array, k: int, eligible: Eligible, effort: int) -> Pairs:
        return self._push.best(sources, k, eligible, effort)

    @cached_property
    def _push(self) -> ForwardPush:
        return ForwardPush(self._steps)

    def rows(self, sources: Array) -> Array:
        rows = self._sums(sources)
        if not np.isfinite(rows.max(initial=0)):
            raise UndefinedError(
                f"With beta {self._beta:g}, Katz's sum is more than a number can hold.",
                f"Lower {arg('beta')}.",
            )
        rows[np.arange(len(sources)), sources] -= 1  # the walk of no steps
        return rounded(rows)
