"""Conditions under which scikit-learn's models fit, and fit alike on every run."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import numpy as np
from scipy.sparse import csr_array

from netcd.attributes.rows import Values
from netcd.parameters import Help

log = logging.getLogger(__name__)

MOST_ITERATIONS = 1000

Cost = Annotated[float, Help("The model's C: the larger, the less it is regularised.", above=0)]


@contextmanager
def fitting() -> Iterator[None]:
    """One thread for BLAS, whose rounding changes with more, and one note for all warnings."""
    from sklearn.exceptions import ConvergenceWarning
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield
    if any(warning.category is ConvergenceWarning for warning in caught):
        log.warning(
            "A model had not settled after %s steps. Scaled features or a lower --cost may help.",
            f"{MOST_ITERATIONS:,}",
        )


def narrow_indices(values: Values) -> Values:
    """SVMs and trees refuse sparse matrices whose indices have 64 bits."""
    if isinstance(values, np.ndarray):
        return values
    indices, pointers = values.indices.astype(np.int32), values.indptr.astype(np.int32)
    return csr_array((values.data.copy(), indices, pointers), shape=values.shape)
