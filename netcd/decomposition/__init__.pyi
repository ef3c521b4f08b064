"""The signatures of `netcd.decomposition`.

Written by `python scripts/write_stubs.py`.
"""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Literal, TypedDict, Unpack

from netcd.core.network import Network
from netcd.decomposition._cp_tucker import cp as cp
from netcd.decomposition._cp_tucker import tucker as tucker
from netcd.decomposition._models import apply as apply
from netcd.decomposition._models import save_model as save_model
from netcd.decomposition._rules import rules as rules
from netcd.results.factors import Factors
from netcd.results.nodes import NodeResult
from netcd.results.table import Table

class _Options(TypedDict, total=False):
    attributes: Iterable[str] | str
    matrix: (
        Literal[
            "adjacency",
            "biadjacency",
            "commute-cosine",
            "commute-time",
            "degree",
            "incidence",
            "laplacian",
            "normalized-adjacency",
            "normalized-laplacian",
            "power",
            "pseudoinverse",
            "walk",
            "walk-laplacian",
        ]
        | None
    )
    rows: str | None
    absent: Literal["zero", "missing"]
    scale: (
        Iterable[Literal["zscore", "nonzero-zscore", "range", "log", "cube-root", "tfidf", "rank"]]
        | Literal["zscore", "nonzero-zscore", "range", "log", "cube-root", "tfidf", "rank"]
    )
    impute: Literal["mean", "median", "zero"] | None
    emphasize: Iterable[str | PathLike[str]] | str | PathLike[str]
    emphasize_columns: Iterable[str] | str
    emphasis: float | None

def binary(
    network: Network,
    *,
    rank_rule: Literal["likelihood", "knee", "entropy", "residual"] | None = None,
    rank: str | int = 10,
    **options: Unpack[_Options],
) -> Factors: ...
def cur(
    network: Network,
    *,
    rank_rule: Literal["likelihood", "knee", "entropy", "residual"] | None = None,
    rank: str | int = 10,
    samples: int | None = None,
    seed: int = 0,
    **options: Unpack[_Options],
) -> Factors: ...
def feature_ranking(
    network: Network,
    *,
    classes: str | NodeResult | None = None,
    bins: int = 10,
    **options: Unpack[_Options],
) -> Table: ...
def ica(
    network: Network,
    *,
    rank_rule: Literal["likelihood", "knee", "entropy", "residual"] | None = None,
    rank: str | int = 10,
    keep: Iterable[int] | int = (),
    drop: Iterable[int] | int = (),
    threshold: float = 0.7,
    tol: float = 1e-06,
    max_iterations: int = 1000,
    seed: int = 0,
    **options: Unpack[_Options],
) -> Factors: ...
def jss(
    network: Network,
    *,
    rank_rule: Literal["likelihood", "knee", "entropy", "residual"] | None = None,
    rank: str | int = 10,
    bumps: int | None = None,
    correlation: bool = False,
    depth: int | None = None,
    bump_share: float = 1.0,
    distance_from: Iterable[str | PathLike[str]] | str | PathLike[str] = (),
    **options: Unpack[_Options],
) -> Factors: ...
def lda(
    network: Network,
    *,
    rank_rule: Literal["likelihood", "knee", "entropy", "residual"] | None = None,
    rank: str | int = 10,
    alpha: float | None = None,
    eta: float | None = None,
    tol: float = 1e-06,
    max_iterations: int = 2000,
    seed: int = 0,
    **options: Unpack[_Options],
) -> Factors: ...
def nmf(
    network: Network,
    *,
    rank_rule: Literal["likelihood", "knee", "entropy", "residual"] | None = None,
    rank: str | int = 10,
    keep: Iterable[int] | int = (),
    drop: Iterable[int] | int = (),
    variant: Literal["frobenius", "kl", "gd-cls", "hoyer", "non-smooth"] | None = None,
    regularization: float | None = None,
    sparseness: float | None = None,
    smoothness: float | None = None,
    start: str | PathLike[str] | Factors | None = None,
    tol: float = 1e-05,
    max_iterations: int = 2000,
    seed: int = 0,
    **options: Unpack[_Options],
) -> Factors: ...
def pca(
    network: Network,
    *,
    rank_rule: Literal["likelihood", "knee", "entropy", "residual"] | None = None,
    rank: str | int = 10,
    keep: Iterable[int] | int = (),
    drop: Iterable[int] | int = (),
    varimax: bool = False,
    cones: bool = False,
    prior_nodes: Iterable[str | PathLike[str]] | str | PathLike[str] = (),
    prior_by: str | NodeResult | Mapping[str, float] | Iterable[float] | None = None,
    prior_columns: Iterable[str] | str = (),
    prior_weights: Iterable[str] | str | Mapping[str, float] | Iterable[float] = (),
    max_iterations: int = 300,
    **options: Unpack[_Options],
) -> Factors: ...
def pddp(
    network: Network,
    *,
    rank_rule: Literal["likelihood", "knee", "entropy", "residual"] | None = None,
    rank: str | int = 10,
    **options: Unpack[_Options],
) -> Factors: ...
def random_projection(
    network: Network,
    *,
    rank_rule: Literal["likelihood", "knee", "entropy", "residual"] | None = None,
    rank: str | int = 100,
    seed: int = 0,
    **options: Unpack[_Options],
) -> Factors: ...
def sdd(
    network: Network,
    *,
    rank_rule: Literal["likelihood", "knee", "entropy", "residual"] | None = None,
    rank: str | int = 10,
    depth: int | None = None,
    bump_share: float = 1.0,
    distance_from: Iterable[str | PathLike[str]] | str | PathLike[str] = (),
    **options: Unpack[_Options],
) -> Factors: ...
def split_v(
    network: Network,
    *,
    classes: str | NodeResult | None = None,
    rank: int = 3,
    **options: Unpack[_Options],
) -> Table: ...
def svd(
    network: Network,
    *,
    rank_rule: Literal["likelihood", "knee", "entropy", "residual"] | None = None,
    rank: str | int = 10,
    keep: Iterable[int] | int = (),
    drop: Iterable[int] | int = (),
    varimax: bool = False,
    cones: bool = False,
    prior_nodes: Iterable[str | PathLike[str]] | str | PathLike[str] = (),
    prior_by: str | NodeResult | Mapping[str, float] | Iterable[float] | None = None,
    prior_columns: Iterable[str] | str = (),
    prior_weights: Iterable[str] | str | Mapping[str, float] | Iterable[float] = (),
    max_iterations: int = 300,
    **options: Unpack[_Options],
) -> Factors: ...
