"""Matrix and tensor decompositions: SVD, PCA, NMF, CP and others."""

from typing import TYPE_CHECKING

from netcd.lazy import on_first_use

if TYPE_CHECKING:
    from netcd.decomposition._binary_sdd import binary
    from netcd.decomposition._cp_tucker import cp, tucker
    from netcd.decomposition._cur import cur
    from netcd.decomposition._ica import ica
    from netcd.decomposition._lda import lda
    from netcd.decomposition._models import apply
    from netcd.decomposition._models import save_model as save_model
    from netcd.decomposition._mutual_information import feature_ranking
    from netcd.decomposition._nmf import nmf
    from netcd.decomposition._pddp import pddp
    from netcd.decomposition._random_projection import random_projection
    from netcd.decomposition._rules import rules
    from netcd.decomposition._sdd import jss, sdd
    from netcd.decomposition._split_v import split_v
    from netcd.decomposition._svd import pca, svd
else:
    __getattr__, __dir__ = on_first_use(__name__)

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
    "rules",
    "sdd",
    "split_v",
    "svd",
    "tucker",
]
