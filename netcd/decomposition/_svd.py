"""SVD and PCA."""

import logging
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from scipy.sparse import csr_array

from netcd.centrality._relevance import RelevanceScores
from netcd.core.parameters import Help
from netcd.decomposition._components import Drop, Keep, check_choice, with_chosen
from netcd.decomposition._cones import with_cones
from netcd.decomposition._data import Data
from netcd.decomposition._data_svd import spectrum, truncated
from netcd.decomposition._decorator import Rank, decomposes
from netcd.decomposition._priors import ColumnWeights, Prior, with_prior
from netcd.decomposition._rank_rules import entropy
from netcd.decomposition._results import factors
from netcd.decomposition._svd_missing import completed
from netcd.decomposition._varimax import rotated
from netcd.errors import UsageError
from netcd.features.node_sets import NodeSet
from netcd.features.references import ReferenceHelp
from netcd.mentions import arg
from netcd.results import Factors

log = logging.getLogger(__name__)

_WHOLE_SPECTRUM_UP_TO = 500

Rounds = Annotated[
    int, Help(f"With {arg('absent', 'missing')}, the maximum number of iterations.", at_least=1)
]
Varimax = Annotated[bool, Help("Rotate the components to have few large loadings.")]
Cones = Annotated[bool, Help("Cluster nodes by the axis within 45 degrees of them.")]
PriorNodes = Annotated[Sequence[str], NodeSet("Make these rows the first component.")]
PriorColumns = Annotated[
    Sequence[str], Help("Make these columns the first component.", metavar="PATTERN")
]
PriorBy = Annotated[
    RelevanceScores | None,
    ReferenceHelp(
        "Or weight the rows by a centrality's name, or property:NAME.",
        metavar="MEASURE",
        takes="scores",
    ),
]
PriorWeights = Annotated[ColumnWeights, Help("Or weight these columns by X.", metavar="PATTERN=X")]


@decomposes(fits_missing=True)
def svd(
    data: Data,
    *,
    rank: Rank = 10,
    keep: Keep = (),
    drop: Drop = (),
    varimax: Varimax = False,
    cones: Cones = False,
    prior_nodes: PriorNodes = (),
    prior_by: PriorBy = None,
    prior_columns: PriorColumns = (),
    prior_weights: PriorWeights = (),
    max_iterations: Rounds = 300,
) -> Factors:
    """Truncated singular value decomposition (SVD): A ~ U S V'.

    It is the nearest matrix of that rank in the Frobenius norm. The rows' coordinates are U S. With
    ``absent="missing"``, rarely observed rows and columns shrink to zero, so for ratings prefer
    pca.

    >>> karate = netcd.from_networkx(nx.karate_club_graph())
    >>> netcd.decomposition.svd(karate, rank=2).weights.round(2).tolist()
    [6.73, 4.98]

    Eckart and Young, The approximation of one matrix by another of lower rank (1936).
    """
    prior = Prior(prior_nodes, prior_by, prior_columns, prior_weights)
    return _fitted("svd", data, rank, keep, drop, varimax, cones, prior, max_iterations)


@decomposes(centred=True, fits_missing=True)
def pca(
    data: Data,
    *,
    rank: Rank = 10,
    keep: Keep = (),
    drop: Drop = (),
    varimax: Varimax = False,
    cones: Cones = False,
    prior_nodes: PriorNodes = (),
    prior_by: PriorBy = None,
    prior_columns: PriorColumns = (),
    prior_weights: PriorWeights = (),
    max_iterations: Rounds = 300,
) -> Factors:
    """Principal component analysis (PCA): the directions of greatest variance.

    It is the SVD of the centred columns, and keeps sparse data sparse. Add ``scale="zscore"`` where
    attributes have different units.

    >>> karate = netcd.from_networkx(nx.karate_club_graph())
    >>> netcd.decomposition.pca(karate, rank=2).weights.round(2).tolist()
    [4.98, 4.9]

    Pearson, On lines and planes of closest fit to systems of points in space (1901).
    """
    prior = Prior(prior_nodes, prior_by, prior_columns, prior_weights)
    return _fitted("pca", data, rank, keep, drop, varimax, cones, prior, max_iterations)


def _fitted(
    method: str,
    data: Data,
    rank: int,
    keep: Sequence[int],
    drop: Sequence[int],
    varimax: bool,
    cones: bool,
    prior: Prior,
    max_iterations: int,
) -> Factors:
    check_choice(rank, keep, drop)
    if not prior.given:
        result = _singular_factors(data, rank, max_iterations)
    elif varimax or data.missing:
        other = arg("varimax", True) if varimax else arg("absent", "missing")
        raise UsageError(f"{arg(prior.given[0])} and {other} exclude each other.")
    else:
        result = with_prior(data, rank, prior)
    result = with_chosen(rotated(result, method) if varimax else result, method, keep, drop)
    return with_cones(result) if cones else result


def _singular_factors(data: Data, rank: int, max_iterations: int) -> Factors:
    if rank > min(data.shape):
        log.info("A matrix of %d by %d has only %d components.", *data.shape, min(data.shape))
    if data.missing:
        values, right, ridge, ended = completed(data, rank, max_iterations)
        left = ridge.coordinates(csr_array(data.values), values, right) / np.where(
            values, values, 1
        )
        details = {"singular_values": values.tolist(), "regularization": ridge.regularization}
        return factors(data, left, values, right, details=details, convergence=ended, fold=ridge)
    left, values, right = truncated(data, rank)
    known = spectrum(data) if rank < min(data.shape) <= _WHOLE_SPECTRUM_UP_TO else values
    total = np.linalg.norm(data.row_norms()) or 1.0
    details = {
        "singular_values": values.tolist(),
        "explained": np.square(values / total).clip(max=1).tolist(),
        "entropy": entropy(known),
        "entropy_over": len(known),
    }
    return factors(data, left, values, right, details=details, fold=right)
