"""New components from fitted ones: some of them, or mixtures. Models keep the fitted ones."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np

from netcd.core.network import Array
from netcd.core.parameters import Help
from netcd.decomposition._fitted import model_of
from netcd.decomposition._model_files import BasisChange
from netcd.decomposition._results import factors
from netcd.errors import UsageError
from netcd.mentions import arg
from netcd.results import Factors

log = logging.getLogger(__name__)

Keep = Annotated[Sequence[int], Help("Keep only this component.", at_least=1)]
Drop = Annotated[Sequence[int], Help("Leave out this component.", at_least=1)]

_OF_THE_FITTED = ("relative_error", "singular_values", "explained")


def check_choice(rank: int, keep: Sequence[int], drop: Sequence[int]) -> None:
    if keep and drop:
        raise UsageError(f"{arg('keep')} and {arg('drop')} exclude each other.")
    if (last := max([*keep, *drop], default=0)) > rank:
        raise UsageError(f"There is no component {last}: the rank is {rank}.")
    if len(set(drop)) == rank:
        raise UsageError(f"{arg('drop')} leaves no component.", f"Raise {arg('rank')}.")


def with_chosen(result: Factors, method: str, keep: Sequence[int], drop: Sequence[int]) -> Factors:
    """The result of the chosen components alone, without clusters if any is left out."""
    rank = len(result.weights)
    check_choice(rank, keep, drop)
    places = np.array(sorted(set(keep or range(1, rank + 1)) - set(drop))) - 1
    if len(places) == rank:
        return result
    numbers, picker = (places + 1).tolist(), np.eye(rank)[:, places]
    log.info("Kept these components, now numbered from 1: %s.", ", ".join(map(str, numbers)))
    chosen = in_basis(result, method, BasisChange(picker, picker, result.weights[places]))
    figures = {
        name: [result.details[name][place] for place in places]
        for name in ("explained", "kurtosis")
        if name in result.details
    }
    return replace(chosen, details={**chosen.details, **figures, "kept": numbers})


def in_basis(
    result: Factors, method: str, change: BasisChange, loadings: Array | None = None
) -> Factors:
    """`loadings` are the new ones, where they are known without the rounding of a product."""
    model, [columns] = model_of(result, method), result.loadings.values()
    weights = change.weights
    return factors(
        result.fit.data,  # type: ignore[union-attr]
        result.coordinates @ change.coordinates / np.where(weights, weights, 1),
        weights,
        columns.values @ change.loadings if loadings is None else loadings,
        details={k: v for k, v in result.details.items() if k not in _OF_THE_FITTED},
        convergence=result.convergence,
        fold=replace(model, change=model.change.then(change) if model.change else change),
    )
