"""The block model with its parallel edges and loops erased, as they are in the data.

The plain model expects several edges between a hub and each of its likely partners. It sees one,
so hubs seem to link unlike the rest of their group. Here a pair is joined if it has any edge.

Peixoto, Latent Poisson models for networks with heterogeneous density (2020).
"""

import numpy as np

from netcd.core.network import Array

_MOST_STEPS = 100
_SETTLED = 0.05
"""In nats."""


def erasure_gain(sources: Array, targets: Array, labels: Array, directed: bool) -> float:
    """By how many nats the erased model's likelihood exceeds that of the plain one.

    An undirected edge is given as two arcs. The numbers of erased edges are estimated by
    expectation-maximisation.
    """
    n, k, m = len(labels), int(labels.max()) + 1, len(sources)
    sources, targets = np.r_[sources, :n], np.r_[targets, :n]
    cells = labels[sources] * k + labels[targets]
    counts, likelihoods = np.r_[np.ones(m), np.zeros(n)], list[float]()
    for step in range(_MOST_STEPS):
        outs = _shares(sources, counts, labels)
        ins = _shares(targets, counts, labels) if directed else outs
        rates = outs[sources] * ins[targets] * np.bincount(cells, counts)[cells]
        joined = -np.expm1(-rates[:m])
        if not step:
            likelihoods.append(np.log(rates[:m]).sum() - m)
        # The rates of all pairs add up to the counts, so the difference is that of the unjoined.
        likelihoods.append(np.log(joined).sum() - (counts.sum() - rates.sum()))
        if step and likelihoods[-1] - likelihoods[-2] < _SETTLED:
            break
        counts = np.r_[rates[:m] / joined, rates[m:]]
    return float(likelihoods[-1] - likelihoods[0]) / (1 if directed else 2)


def _shares(ends: Array, counts: Array, labels: Array) -> Array:
    """Each node's share of its block's edges on one side."""
    degrees = np.bincount(ends, counts)
    return np.asarray(degrees / np.bincount(labels, degrees).clip(min=1)[labels])
