"""Clusters from the cones of 45 degrees around the axes."""

from dataclasses import replace

import numpy as np
import polars as pl

from netcd.results import Factors
from netcd.results.ranking import first_highest

_ROUNDING = 1e-9


def with_cones(result: Factors) -> Factors:
    """Labels such as P1 and N2, for an axis's positive and negative half. Outliers have none."""
    points = result.coordinates
    axes, lengths = first_highest(np.abs(points)), np.linalg.norm(points, axis=1)
    along = points[np.arange(len(points)), axes]
    inside = (2 * along**2 >= (1 - _ROUNDING) * lengths**2) & (lengths > _ROUNDING * lengths.max())
    names = pl.Series([f"{side}{k}" for k in range(1, points.shape[1] + 1) for side in "PN"])
    cones = 2 * axes + (along < 0)
    sizes = np.bincount(cones[inside], minlength=len(names)).tolist()
    figures = {
        "cluster_sizes": {name: size for name, size in zip(names, sizes, strict=True) if size},
        "outside_cones": int((~inside).sum()),
    }
    labels = names.gather(cones).scatter(np.flatnonzero(~inside), None)
    return replace(result, labels=labels, details={**result.details, **figures})
