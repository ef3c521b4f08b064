"""Outlying node vectors, by an isolation forest or a one-class SVM."""

import logging
from typing import Annotated, Literal

import numpy as np
from scipy.sparse import csr_array

from netcd.centrality._clustering_coefficient import clustering
from netcd.core.logs import muted
from netcd.core.method_facts import ON_VECTORS
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.embeddings._default_distance import Distance, compared_vectors, suits_cosine
from netcd.embeddings._vectors import Embedded, plain_ties
from netcd.errors import UndefinedError
from netcd.features.fitting import narrow_indices
from netcd.features.options import Impute, Patterns, Scale
from netcd.features.rows import Values, squared_lengths, unit_rows
from netcd.linalg.blas import one_thread
from netcd.mentions import arg
from netcd.method import method
from netcd.results import RowScores

log = logging.getLogger(__name__)

_SVM_SAMPLE = 2000

Detector = Annotated[
    Literal["forest", "svm"] | None,
    Help("An isolation forest or a one-class RBF SVM. By default svm for sparse data only."),
]
Trees = Annotated[int, Help("Number of trees in the forest.", at_least=1, at_most=10_000)]


@ON_VECTORS
@method(weights="signed")
def outliers(
    network: Network,
    *,
    detector: Detector = None,
    embedding: Embedded = None,
    attributes: Patterns = (),
    scale: Scale = (),
    impute: Impute = None,
    metric: Distance = None,
    trees: Trees = 100,
    seed: Seed = 0,
) -> RowScores:
    """Outlier scores of node vectors: isolation forest or one-class SVM.

    The higher the score, the more unusual the node. The forest's runs from 0 to 1, and is high
    where few random splits isolate a vector. The SVM's is positive outside a boundary around the
    most typical half. By default a node's vector holds its degree, its neighbours' mean degree and
    its clustering coefficient.

    >>> network = netcd.from_networkx(nx.wheel_graph(12))
    >>> netcd.structure.outliers(network).to_frame()["node"][0]
    '0'

    Liu, Ting and Zhou, Isolation forest (2008). Schölkopf, Platt, Shawe-Taylor, Smola and
    Williamson, Estimating the support of a high-dimensional distribution (2001).
    """
    values: Values
    if embedding is not None or attributes or scale or impute:
        vectors = compared_vectors(network, attributes, embedding, scale, impute, metric)[0]
        vectors.report("They get no score.")
        nodes, values = vectors.present()
    else:
        nodes, values = np.arange(network.node_count), _neighbourhoods(network)
        values = unit_rows(values) if metric == "cosine" else values
    if detector is None and suits_cosine(values):
        detector = "svm"  # a split on one word among thousands sets hardly any node apart
        log.info(f"Using {arg('detector', 'svm')}, since the data is sparse.")
    if isinstance(values, np.ndarray):
        values = values - np.median(values, axis=0)
    random = np.random.RandomState(np.random.MT19937(seed))  # takes seeds of any size
    scores = np.full(network.node_count, np.nan)
    with one_thread():
        found = _svm(values, random) if detector == "svm" else _forest(values, trees, random)
    scores[nodes] = found
    if not np.ptp(found):
        log.warning("No node stands out: all have the same score.")
    details = {"detector": detector or "forest", "without_vector": len(scores) - len(nodes)}
    return RowScores(network, scores, details=details)


def _neighbourhoods(network: Network) -> Array:
    """Z-scores of the clustering coefficient and of the two degrees' logarithms."""
    if not network.edge_count:
        raise UndefinedError(
            "The network has no edges to tell its nodes apart.",
            f"Choose node properties with {arg('attributes')}.",
        )
    log.info("Comparing degrees, neighbours' degrees and clustering, without weights or direction.")
    ties = plain_ties(network)
    degrees = ties.adjacency.sum(axis=1)
    around = ties.adjacency @ degrees / np.maximum(degrees, 1)
    with muted():
        values = np.c_[np.log1p(degrees), np.log1p(around), clustering(ties).values]
    spreads = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), 1)
    return np.asarray((values - values.mean(axis=0)) / spreads)


def _forest(values: Values, trees: int, random: np.random.RandomState) -> Array:
    from sklearn.ensemble import IsolationForest

    # Trees work in single precision, and a column's unit does not change their splits.
    most = abs(values).max(axis=0)
    sizes = most if isinstance(most, np.ndarray) else most.toarray().ravel()
    scaled = values / np.where(sizes > 0, sizes, 1)
    rows = scaled if isinstance(scaled, np.ndarray) else narrow_indices(csr_array(scaled))
    forest = IsolationForest(n_estimators=trees, random_state=random).fit(rows)
    return np.asarray(-forest.score_samples(rows))


def _svm(values: Values, random: np.random.RandomState) -> Array:
    """Fitted to a sample, since its time would grow with the square of the nodes.

    The score is 1 less the kernel sum as a share of that on the boundary, so at most 1.
    """
    from sklearn.svm import OneClassSVM

    size = values.shape[0]
    mean = values.sum(axis=0) / size
    if (variance := squared_lengths(values).mean() - mean @ mean) <= 0:
        return np.zeros(size)
    sample = values[np.sort(random.permutation(size)[:_SVM_SAMPLE])]
    model = OneClassSVM(gamma=1 / variance, nu=0.5).fit(narrow_indices(sample))
    return np.asarray(-model.decision_function(narrow_indices(values)) / model.offset_[0])
