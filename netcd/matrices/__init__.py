"""A network's matrices, with the keys of their rows and columns."""

from typing import TYPE_CHECKING

from netcd.lazy import on_first_use

if TYPE_CHECKING:
    from netcd.matrices._adjacency import adjacency, biadjacency, incidence, power
    from netcd.matrices._affinity import affinity, attributes
    from netcd.matrices._commute_time import commute_cosine, commute_time, pseudoinverse
    from netcd.matrices._laplacian import (
        degree,
        laplacian,
        normalized_adjacency,
        normalized_laplacian,
        walk,
        walk_laplacian,
    )
else:
    __getattr__, __dir__ = on_first_use(__name__)

__all__ = [
    "adjacency",
    "affinity",
    "attributes",
    "biadjacency",
    "commute_cosine",
    "commute_time",
    "degree",
    "incidence",
    "laplacian",
    "normalized_adjacency",
    "normalized_laplacian",
    "power",
    "pseudoinverse",
    "walk",
    "walk_laplacian",
]
