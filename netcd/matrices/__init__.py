"""A network's matrices, with the keys of their rows and columns."""

from netcd.matrices.commuting import commute_cosine, commute_time, pseudoinverse
from netcd.matrices.degrees import (
    degree,
    laplacian,
    normalized_adjacency,
    normalized_laplacian,
    walk,
    walk_laplacian,
)
from netcd.matrices.likeness import affinity, attributes
from netcd.matrices.ties import adjacency, biadjacency, incidence, power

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
