"""`@decomposes`: makes a method of a function from `Data` to a result."""

from collections.abc import Callable
from functools import wraps
from numbers import Integral
from typing import Annotated, Any, Protocol, TypeVar, cast, get_type_hints

from netcd.core.method_facts import ON_VECTORS
from netcd.core.network import Network
from netcd.core.parameters import Help, declared
from netcd.decomposition._inputs import MatrixOptions
from netcd.decomposition._rank_rules import RankRule, chosen_rank
from netcd.errors import UsageError
from netcd.linalg.blas import one_blas_thread
from netcd.mentions import arg
from netcd.method import Weights, join_signatures, method
from netcd.results import Result

R = TypeVar("R", bound=Result, covariant=True)

_RANK = Help(
    f"The number of components, or auto to let {arg('rank_rule')} choose.", metavar="N|auto"
)
_RULE = Help(
    f"How {arg('rank', 'auto')} chooses: likelihood or, where that keeps only one, residual."
)

Rank = Annotated[int, _RANK]
"""The type of a parameter `rank`. Callers may give `auto`: the function is given a number."""

Tolerance = Annotated[float, Help("Stop when the relative change falls below this.", above=0)]


class Decomposition(Protocol[R]):
    """Takes the options of a `MatrixOptions`, and its own."""

    __name__: str

    def __call__(self, network: Network, **options: Any) -> R: ...


def decomposes(
    *, weights: Weights = "signed", centred: bool = False, fits_missing: bool = False
) -> Callable[[Callable[..., R]], Decomposition[R]]:
    """Declare a decomposition. `weights` is as for `@method`.

    A `centred` one is given centred data, and its rank is chosen on that. Only one that
    `fits_missing` is given data with unobserved cells.
    """

    def declare(fit: Callable[..., R]) -> Decomposition[R]:
        ranked = get_type_hints(fit, include_extras=True).get("rank") == Rank

        @wraps(fit)
        def decompose(network: Network, **options: Any) -> R:
            source = MatrixOptions(**{name: options.pop(name) for name in declared(MatrixOptions)})
            if source.absent == "missing" and not fits_missing:
                raise UsageError(
                    f"{fit.__name__.replace('_', '-')} cannot fit the observed entries alone.",
                    f"Leave out {arg('absent', 'missing')}, or use svd or pca.",
                )
            rule = options.pop("rank_rule", None)
            rank = _number(options["rank"], rule) if ranked else None
            with one_blas_thread():
                data = source.data(network).centred() if centred else source.data(network)
                if ranked:
                    options["rank"] = rank or chosen_rank(data, rule)
                return fit(data, **options)

        shared = (MatrixOptions, _ranking) if ranked else (MatrixOptions,)
        join_signatures(decompose, fit, *shared, returns=get_type_hints(fit)["return"])
        if ranked:
            decompose.__annotations__["rank"] = Annotated[str | int, _RANK]
        return ON_VECTORS(cast(Decomposition[R], method(weights=weights)(decompose)))

    return declare


def _ranking(
    *,
    rank_rule: Annotated[RankRule | None, _RULE] = None,
) -> None:
    """Declares what a method with a `Rank` takes beside it."""


def _number(rank: object, rule: RankRule | None) -> int | None:
    """None for `auto`."""
    if isinstance(rank, str) and rank.strip().lower() == "auto":
        return None
    if isinstance(rank, str) and rank.strip().isdecimal() and len(rank) < 20:
        rank = int(rank)
    if isinstance(rank, bool) or not isinstance(rank, Integral) or int(rank) < 1:
        raise UsageError(f"rank must be auto or a whole number of at least 1, not {rank!r}.")
    if rule is not None:
        raise UsageError(f"{arg('rank_rule')} chooses the rank.", f"Add {arg('rank', 'auto')}.")
    return int(rank)
