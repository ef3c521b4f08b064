"""Factor attributes, matrices and tensors into a few components."""

from netcd.decomposition.class_shifts import split_v
from netcd.decomposition.dirichlet import lda
from netcd.decomposition.independent import ica
from netcd.decomposition.information import feature_ranking
from netcd.decomposition.non_negative import nmf
from netcd.decomposition.random_axes import random_projection
from netcd.decomposition.tensors import cp, tucker

__all__ = ["cp", "feature_ranking", "ica", "lda", "nmf", "random_projection", "split_v", "tucker"]
