"""The signatures of `netcd.classify`.

Written by `python scripts/write_stubs.py`.
"""

from collections.abc import Iterable
from typing import Literal, Required, TypedDict, Unpack

from netcd.classify._label_propagation import propagation as propagation
from netcd.core.network import Network
from netcd.results.nodes import Embedding, NodeResult
from netcd.results.predictions import Predictions

class _Options(TypedDict, total=False):
    predict: Required[str]
    task: Literal["classes", "numbers"] | None
    folds: int
    seed: int
    attributes: Iterable[str] | str
    scores: Iterable[str | NodeResult] | str | NodeResult
    embeddings: Iterable[str | Embedding] | str | Embedding
    scale: (
        Iterable[Literal["zscore", "nonzero-zscore", "range", "log", "cube-root", "tfidf", "rank"]]
        | Literal["zscore", "nonzero-zscore", "range", "log", "cube-root", "tfidf", "rank"]
    )
    standardize: bool
    impute: Literal["mean", "median", "zero"] | None

def auto(network: Network, **options: Unpack[_Options]) -> Predictions: ...
def forest(
    network: Network, *, trees: int = 100, depth: int | None = None, **options: Unpack[_Options]
) -> Predictions: ...
def knn(
    network: Network,
    *,
    k: int | None = None,
    vote: Literal["equal", "distance"] = "equal",
    metric: Literal["euclidean", "cosine", "manhattan", "minkowski"] | None = None,
    power: float | None = None,
    prototypes: Literal["all", "condensed", "centroids"] = "all",
    **options: Unpack[_Options],
) -> Predictions: ...
def linear(network: Network, *, cost: float = 1.0, **options: Unpack[_Options]) -> Predictions: ...
def logistic(
    network: Network, *, cost: float = 1.0, **options: Unpack[_Options]
) -> Predictions: ...
def mlp(
    network: Network,
    *,
    units: int = 64,
    layers: int = 1,
    cost: float = 1.0,
    **options: Unpack[_Options],
) -> Predictions: ...
def naive_bayes(network: Network, **options: Unpack[_Options]) -> Predictions: ...
def perceptron(network: Network, **options: Unpack[_Options]) -> Predictions: ...
def svm(
    network: Network,
    *,
    kernel: Literal["linear", "rbf"] = "linear",
    cost: float = 1.0,
    **options: Unpack[_Options],
) -> Predictions: ...
def tree(
    network: Network, *, depth: int | None = None, **options: Unpack[_Options]
) -> Predictions: ...
