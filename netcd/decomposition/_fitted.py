"""The model behind a result or in a file."""

from functools import partial
from os import PathLike

from netcd.decomposition._model_files import Model, read_model
from netcd.decomposition._seen_rows import seen_in
from netcd.errors import UsageError
from netcd.results import Factors
from netcd.results.base import made_by


def model_of(source: str | PathLike[str] | Factors, name: str = "This result") -> Model:
    """`name` is that of the method, for a result that has no run yet."""
    if not isinstance(source, Factors):
        return read_model(source)
    if isinstance(source.fold, Model):
        return source.fold
    name, data = made_by(source, name), getattr(source.fit, "data", None)
    if source.fold is None or data is None or data.recipe is None:
        raise UsageError(
            f"{name} cannot place new nodes, so it has no model to save.",
            "Save its coordinates with -o, or use a method such as svd or pca.",
        )
    [columns] = source.loadings.values()
    seen = partial(seen_in, data)
    return Model(name, data.recipe, source.weights, columns.values, source.fold, seen)
