"""A fitted decomposition, which places nodes that it has not seen."""

import logging
from dataclasses import replace
from os import PathLike
from typing import Annotated

import numpy as np

from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.decomposition._bumps import BumpRule
from netcd.decomposition._components import Drop, Keep, check_choice, with_chosen
from netcd.decomposition._data import Data
from netcd.decomposition._fitted import model_of
from netcd.decomposition._fold_in import folded
from netcd.decomposition._model_files import Model, write_model
from netcd.decomposition._results import factors
from netcd.decomposition._sources import AttributeSource
from netcd.decomposition._svd_update import seen_by, updated
from netcd.errors import UsageError
from netcd.features.options import Imputation
from netcd.linalg.blas import one_blas_thread
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Factors

log = logging.getLogger(__name__)

_CHECKED_ROWS = 200
_NOTICEABLE = 0.02

Fitted = Annotated[
    str | PathLike[str] | Factors | None,
    Help(
        f"A file that {arg('save_model', python='`save_model`')} wrote.",
        metavar="FILE",
        takes="file",
    ),
]
Impute = Annotated[
    Imputation | None,
    Help("Impute missing values from the training nodes. By default, as in fitting."),
]
Update = Annotated[
    bool, Help("First add the rows that it has not seen to a model of svd or pca (Brand).")
]


def save_model(result: Factors, path: str | PathLike[str]) -> None:
    """Save a decomposition with its encoding, imputation and scaling, for `apply`."""
    write_model(_checked_model(result), path, result.inputs)


@Facts(title="Decomposition: apply")
@method(weights="signed")
def apply(
    network: Network,
    *,
    model: Fitted = None,
    impute: Impute = None,
    update: Update = False,
    keep: Keep = (),
    drop: Drop = (),
) -> Factors:
    """Fold-in: project nodes on the components of a saved model.

    They are encoded, imputed and scaled as the training nodes were. Unseen categories, words and
    neighbours are left out. From the database, load the model's attributes with ``attributes``.

    >>> karate = netcd.from_networkx(nx.karate_club_graph())
    >>> model = netcd.decomposition.svd(karate, rank=2)
    >>> np.allclose(netcd.decomposition.apply(karate, model=model).coordinates, model.coordinates)
    True

    Berry, Dumais and O'Brien, Using linear algebra for intelligent information retrieval (1995).
    """
    if model is None:
        raise UsageError(
            "apply needs a model.",
            f"Add {arg('model', 'FILE')}, which {arg('save_model', python='`save_model`')} wrote.",
        )
    fitted = _checked_model(model) if isinstance(model, Factors) else model_of(model)
    recipe = fitted.recipe
    check_choice(fitted.loadings.shape[1], keep, drop)
    seen = seen_by(fitted) if update else None
    if impute and not isinstance(recipe.source, AttributeSource):
        raise UsageError(f"{arg('impute')} fills in attributes, and the model was fitted to edges.")
    if impute and isinstance(recipe.source, AttributeSource):
        recipe = replace(recipe, source=replace(recipe.source, impute=impute))
    with one_blas_thread():
        data = replace(recipe.data(network), recipe=recipe, column_nodes=None)
        fitted = replace(fitted, recipe=recipe)
        fitted, data, counts = updated(fitted, seen, data) if seen else (fitted, data, {})
        weights = (fitted.change or fitted).weights
        left = _placed(fitted, data) / np.where(weights, weights, 1)
        details = {"model": fitted.method, **counts}
        result = factors(data, left, weights, fitted.loadings, details=details, fold=fitted)
        if isinstance(fitted.fold, BumpRule) and not fitted.change:
            result = fitted.fold.labelled(result, data)
        result = with_chosen(result, fitted.method, keep, drop)
    return result if isinstance(recipe.source, AttributeSource) else _with_names(result)


def _with_names(result: Factors) -> Factors:
    """A model knows its columns by id. If this network has them all, they go by its names."""
    [(mode, columns)], ids = result.loadings.items(), result.network.ids
    nodes = columns.names.replace_strict(ids, np.arange(len(ids)), default=None)
    if nodes.has_nulls():
        return result
    return replace(result, loadings={mode: replace(columns, nodes=nodes.to_numpy())})


def _placed(model: Model, data: Data) -> Array:
    coordinates = folded(data, model.weights, model.right, model.fold)
    return coordinates @ model.change.coordinates if model.change else coordinates


def _checked_model(result: Factors) -> Model:
    model = model_of(result)
    _compare_placings(model, result.fit.data, result.coordinates)  # type: ignore[union-attr]
    return model


def _compare_placings(model: Model, data: Data, coordinates: Array) -> None:
    """A method may place new rows by a simpler rule than the one that fitted its own."""
    some = slice(None, None, max(1, data.shape[0] // _CHECKED_ROWS))
    sample = replace(data, values=data.values[some], rows=data.rows[some])
    gap = np.linalg.norm(_placed(model, sample) - coordinates[some])
    if (share := gap / (np.linalg.norm(coordinates[some]) or 1)) > _NOTICEABLE:
        log.warning(
            "The model places the nodes of %s about %.0f%% away from their fitted coordinates. "
            "To compare new nodes with them, apply it to both.",
            model.method,
            100 * share,
        )
