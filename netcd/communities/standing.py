"""How central each node is, for the methods that put the most central first."""

import numpy as np

from netcd.attributes.references import Reference, resolver
from netcd.centrality.compare import node_measures
from netcd.errors import InputError
from netcd.network import Array, Network
from netcd.results.ranking import levels


def scores_of(network: Network, reference: Reference) -> Array:
    """A number for each node, or NaN for none. Of several measures, the last counts."""
    column = resolver(network, reference, node_measures())()[-1]
    scores = column.to_physical().cast(float, strict=False).to_numpy()
    if not np.isfinite(scores).any():
        raise InputError(f"{column.name} holds no numbers.", "Choose another --relevance.")
    return scores


def best_first(scores: Array, within: Array | None = None) -> Array:
    """The nodes by score, group after group if given. Ties go by key, and no score comes last."""
    known = np.isfinite(scores)
    order = np.full(len(scores), -1)
    order[known] = levels(scores[known])
    return np.lexsort((-order,) if within is None else (-order, within))
