"""Independent component analysis."""

from dataclasses import replace
from typing import Annotated

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.core.parameters import Help, MaxIterations, Seed
from netcd.decomposition._components import Drop, Keep, check_choice, with_chosen
from netcd.decomposition._data import Data
from netcd.decomposition._data_svd import truncated
from netcd.decomposition._decorator import Rank, Tolerance, decomposes
from netcd.decomposition._results import factors
from netcd.errors import UndefinedError
from netcd.features.fitting import caught_warnings
from netcd.linalg.operators import rounded
from netcd.results import Convergence, Factors

Threshold = Annotated[
    float, Help("Cluster threshold, as a fraction of the component's maximum.", above=0, below=1)
]

_NEGLIGIBLE = 1e-7


@decomposes(centred=True)
def ica(
    data: Data,
    *,
    rank: Rank = 10,
    keep: Keep = (),
    drop: Drop = (),
    threshold: Threshold = 0.7,
    tol: Tolerance = 1e-6,
    max_iterations: MaxIterations = 1000,
    seed: Seed = 0,
) -> Factors:
    """Independent component analysis (FastICA), which finds small dense groups.

    The whitened data is rotated to be least Gaussian, and components are ordered by falling excess
    kurtosis. The nodes near a component's maximum are its cluster. A node in several goes to the
    first, and most have none.

    >>> karate = netcd.from_networkx(nx.karate_club_graph())
    >>> netcd.decomposition.ica(karate, rank=2).coordinates.shape
    (34, 2)

    Hyvarinen, Fast and robust fixed-point algorithms for independent component analysis (1999).
    """
    check_choice(rank, keep, drop)
    u, s, v = truncated(data, rank)
    kept = s > _NEGLIGIBLE * max(s.max(initial=0), abs(data.values).max())
    kept &= np.abs(u.mean(axis=0)) < u.std(axis=0)  # not the rounding that centring leaves
    if not kept.any():
        raise UndefinedError("All rows are alike, so ICA has nothing to unmix.")
    u, s, v = u[:, kept], s[kept], v[:, kept]
    rotation, convergence = _unmixing(u * np.sqrt(len(u)), tol, max_iterations, seed)

    sources = u @ rotation
    kurtosis = len(u) * (sources**4).sum(axis=0) - 3
    order = np.argsort(-rounded(kurtosis.copy()), kind="stable")
    rotation = (rotation * _peak_signs(sources))[:, order]
    sources, mixing = u @ rotation, (v * s) @ rotation
    weights = np.linalg.norm(mixing, axis=0)
    result = factors(
        data,
        sources,
        weights,
        mixing / weights,
        details={"kurtosis": kurtosis[order].tolist()},
        convergence=convergence,
        fold=(v / s) @ rotation * weights,
    )
    result = with_chosen(result, "ica", keep, drop)
    return replace(result, labels=_groups(result.coordinates, threshold))


def _unmixing(white: Array, tol: float, limit: int, seed: int) -> tuple[Array, Convergence]:
    """The rotation that makes uncorrelated columns of variance 1 least Gaussian."""
    from sklearn.decomposition import FastICA

    def advanced(rows: Array, steps: int) -> tuple[Array, int]:
        model = FastICA(whiten=False, w_init=rows, max_iter=steps, tol=tol).fit(white)
        return model.components_, model.n_iter_

    size = white.shape[1]
    with caught_warnings():
        rows, steps = advanced(np.random.default_rng(seed).standard_normal((size, size)), limit)
        further, _ = advanced(rows, 1)  # scikit-learn does not tell how far the last step went
    turn = float(np.abs(np.abs(np.einsum("ij,ij->i", rows, further)) - 1).max())
    return rows.T, Convergence(steps < limit or turn < tol, steps, turn)


def _peak_signs(sources: Array) -> Array:
    """The sign of each column's entry of largest size."""
    peaks = rounded(np.abs(sources)).argmax(axis=0)
    return np.sign(sources[peaks, np.arange(len(peaks))])


def _groups(sources: Array, threshold: float) -> pl.Series:
    members = sources > threshold * sources.max(axis=0)
    outside = np.flatnonzero(~members.any(axis=1))
    return pl.Series(members.argmax(axis=1) + 1).scatter(outside, None)
