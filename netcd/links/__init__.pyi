"""The signatures of `netcd.links`.

Written by `python scripts/write_stubs.py`.
"""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypedDict, Unpack

from netcd.core.network import Network
from netcd.links._evaluate import evaluate as evaluate
from netcd.links._weight import weight as weight
from netcd.results.links import Links
from netcd.results.nodes import Embedding

class _Options(TypedDict, total=False):
    k: int | None
    per_node: int | None
    for_: Iterable[str | PathLike[str]] | str | PathLike[str]
    pairs: str | PathLike[str] | Iterable[Sequence[str | int]] | None
    sources: Iterable[str | PathLike[str]] | str | PathLike[str]
    candidates: Iterable[str | PathLike[str]] | str | PathLike[str]
    exclude: Iterable[str | PathLike[str]] | str | PathLike[str] | Mapping[Any, Any]
    explain: bool
    diversify: str | None
    attributes: Iterable[str] | str

def adamic_adar(network: Network, **options: Unpack[_Options]) -> Links: ...
def common_neighbors(network: Network, **options: Unpack[_Options]) -> Links: ...
def commute_cosine(
    network: Network, *, dimensions: int | None = None, seed: int = 0, **options: Unpack[_Options]
) -> Links: ...
def commute_time(
    network: Network,
    *,
    dimensions: int | None = None,
    seed: int = 0,
    exact: bool = False,
    **options: Unpack[_Options],
) -> Links: ...
def embedding(
    network: Network,
    *,
    embedding: str | Embedding = "prone",
    metric: Literal["cosine", "euclidean", "dot", "manhattan", "minkowski"] = "cosine",
    dimensions: int | None = None,
    seed: int = 0,
    **options: Unpack[_Options],
) -> Links: ...
def graph_distance(network: Network, **options: Unpack[_Options]) -> Links: ...
def jaccard(network: Network, **options: Unpack[_Options]) -> Links: ...
def katz(
    network: Network,
    *,
    beta: float = 0.001,
    length: int | None = None,
    converge: bool = False,
    exact: bool = False,
    **options: Unpack[_Options],
) -> Links: ...
def learned(
    network: Network,
    *,
    scale: Iterable[
        Literal["zscore", "nonzero-zscore", "range", "log", "cube-root", "tfidf", "rank"]
    ]
    | Literal["zscore", "nonzero-zscore", "range", "log", "cube-root", "tfidf", "rank"] = (),
    impute: Literal["mean", "median", "zero"] | None = None,
    predict: str | None = None,
    seed: int = 0,
    **options: Unpack[_Options],
) -> Links: ...
def low_rank(
    network: Network,
    *,
    rank: int | None = None,
    absent: Literal["zero", "unlikely", "missing"] | None = None,
    regularization: float | None = None,
    seed: int = 0,
    **options: Unpack[_Options],
) -> Links: ...
def pathsim(network: Network, **options: Unpack[_Options]) -> Links: ...
def preferential_attachment(network: Network, **options: Unpack[_Options]) -> Links: ...
def resource_allocation(network: Network, **options: Unpack[_Options]) -> Links: ...
def rooted_pagerank(
    network: Network, *, damping: float = 0.85, exact: bool = False, **options: Unpack[_Options]
) -> Links: ...
def similar(
    network: Network,
    *,
    metric: Literal["jaccard", "overlap", "cosine"] = "jaccard",
    direction: Literal["in", "out", "both"] = "out",
    min_score: float = 0.0,
    min_degree: int = 1,
    max_degree: int | None = None,
    **options: Unpack[_Options],
) -> Links: ...
