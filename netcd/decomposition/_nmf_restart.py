"""The start of an NMF from the parts of a saved one."""

from dataclasses import replace

import numpy as np

from netcd.decomposition._data import Data
from netcd.decomposition._fold_in import Fold, folded
from netcd.decomposition._model_files import Model
from netcd.decomposition._nmf_updates import FLOOR
from netcd.decomposition._topic_models import Pair
from netcd.errors import InputError

_LIFT = 1e-3
"""Multiplicative updates would never move an entry from zero."""


def resumed(model: Model, data: Data, unit: float, fold: Fold) -> Pair:
    """Columns are matched by name. Those that the model lacks start near zero."""
    place_of = {name: place for place, name in enumerate(model.recipe.columns)}
    places = np.array([place_of.get(name, -1) for name in data.columns])
    right = model.loadings[places].clip(min=0) * (places >= 0)[:, None]
    if not right.any():
        raise InputError(
            f"The model has none of these columns, such as {data.columns[0]!r}.",
            "Decompose the matrix that it was fitted to, with its new rows and columns.",
        )
    right = right + _LIFT * right.mean()
    left = folded(replace(data, recipe=None), np.ones(right.shape[1]), right, fold) / unit
    return left + _LIFT * left.mean() + FLOOR, right
