"""Factor attributes, matrices and tensors into a few components."""

from netcd.decomposition.binary_patterns import binary
from netcd.decomposition.class_shifts import split_v
from netcd.decomposition.dirichlet import lda
from netcd.decomposition.independent import ica
from netcd.decomposition.information import feature_ranking
from netcd.decomposition.models import apply
from netcd.decomposition.models import save_model as save_model
from netcd.decomposition.non_negative import nmf
from netcd.decomposition.principal import pca, svd
from netcd.decomposition.principal_splits import pddp
from netcd.decomposition.random_axes import random_projection
from netcd.decomposition.semidiscrete import jss, sdd
from netcd.decomposition.skeleton import cur
from netcd.decomposition.tensors import cp, tucker

__all__ = [
    "apply",
    "binary",
    "cp",
    "cur",
    "feature_ranking",
    "ica",
    "jss",
    "lda",
    "nmf",
    "pca",
    "pddp",
    "random_projection",
    "sdd",
    "split_v",
    "svd",
    "tucker",
]
