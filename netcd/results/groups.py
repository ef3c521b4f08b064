"""The results that put nodes in groups."""

from typing import TypeVar

from netcd.errors import UsageError
from netcd.results.factors import Clusters, Factors
from netcd.results.nodes import Partition
from netcd.results.predictions import Predictions
from netcd.results.structures import Structures
from netcd.results.topics import Topics

T = TypeVar("T")

Grouping = Partition | Clusters | Structures | Topics
"""The shapes whose value for a node is its group."""


def as_groups(given: T) -> T | Clusters:
    """The clusters of a decomposition, or known and predicted classes. Anything else as it is."""
    if isinstance(given, Factors) and given.labels is not None:
        return given.clusters
    if isinstance(given, Predictions) and given.confidence is not None:
        if given.values.dtype.is_nested():
            raise UsageError(
                f"{given.known.name!r} holds several classes for a node, so it is no grouping.",
                "Use a result or a property with one group for each node.",
            )
        classes = given.values.fill_null(given.known.cast(given.values.dtype))
        return Clusters(given.network, classes, run=given.run)
    return given
