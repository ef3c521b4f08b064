"""Prediction of an edge's weight and sign, cross-validated on the edges that exist."""

import logging
from typing import Annotated, Any

import numpy as np
import polars as pl

from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.core.ratings import Ratings
from netcd.core.tables import RETURNING
from netcd.errors import UndefinedError
from netcd.linalg.fairness_goodness import fixed_point
from netcd.links._metrics import separation
from netcd.links._pairs import asked_pairs
from netcd.links._request import AskedPairs
from netcd.method import method
from netcd.results import Links
from netcd.results.trust import PredictedWeights

log = logging.getLogger(__name__)

Pairs = Annotated[
    AskedPairs | None,
    Help(
        "Predict the pairs in this table of sources and targets. By default, each edge while it "
        "is held out.",
        metavar="FILE",
        takes="file",
    ),
]
Folds = Annotated[int, Help("Number of cross-validation folds.", at_least=2)]


@Facts(title="Predicted weights")
@method(weights="signed")
def weight(network: Network, *, pairs: Pairs = None, folds: Folds = 10, seed: Seed = 0) -> Links:
    """Predict the weight and sign of edges, and test that on held-out ones.

    The score is the source's fairness times the target's goodness, in the weights' unit. The
    summary has the RMSE as a share of the largest magnitude, beside that of the mean weight, and
    for signs the AUC and the accuracy, plain and balanced, beside those of the commoner sign.

    >>> graph = nx.DiGraph([("a", "c", {"w": -4}), ("b", "c", {"w": -4}), ("d", "a", {"w": 4})])
    >>> netcd.links.weight(netcd.from_networkx(graph, weight="w"), pairs=[("d", "c")])["d", "c"]
    -4.0

    Kumar, Spezzano, Subrahmanian and Faloutsos, Edge weight prediction in weighted signed networks
    (2016).
    """
    ratings = Ratings.of(network, "Predicting weights")
    asked = None if pairs is None else asked_pairs(network, pairs)
    edge_of, first = _edges(network, ratings)
    if len(first) < 2:
        raise UndefinedError("Predicting weights needs at least two edges between different nodes.")
    folds = min(folds, len(first))
    fold_of = np.random.default_rng(seed).permutation(len(first)) % folds
    held_out = _cross_validated(ratings, fold_of[edge_of], first)
    details = {"folds": folds, "scale": ratings.scale, **_errors(held_out, ratings.scale)}
    if details["rmse"] > details["baseline_rmse"]:
        log.warning("On held-out edges, the mean weight is a better guess than these predictions.")
    rows = held_out if asked is None else _predicted(ratings, *asked)
    if asked is None:
        rows = rows.sort("score", descending=True, maintain_order=True)
    rows = _without_excluded(network, rows)
    shown = [name for name in ("sign", "weight", "received") if name in rows.columns]
    sources, targets, scores = (rows[name].to_numpy() for name in ("source", "target", "score"))
    return PredictedWeights(
        network,
        sources,
        targets,
        scores,
        symmetric=ratings.mutual,
        asked_for=None if asked is None else np.unique(asked[0]),
        columns=tuple(rows.select(shown)),
        details=details,
    )


def _without_excluded(network: Network, rows: pl.DataFrame) -> pl.DataFrame:
    if rows.is_empty() or not network.excluded_pairs.nnz:
        return rows
    excluded = network.excluded_pairs[rows["source"].to_numpy(), rows["target"].to_numpy()]
    if count := int(excluded.sum()):
        log.warning("%s pairs have an edge of an excluded type or sign, and are left out.", count)
    return rows.filter(~excluded)


def _edges(network: Network, ratings: Ratings) -> tuple[Array, Array]:
    """Each rating's edge, and each edge's first rating. An undirected edge hides both of its."""
    forth, back = ratings.raters << 32 | ratings.rated, ratings.rated << 32 | ratings.raters
    both_ways = np.full(len(forth), ratings.mutual)
    if RETURNING in network.edges.columns:
        codes = network.sources.astype(np.int64) << 32 | network.targets
        both_ways |= np.isin(forth, codes[network.edges[RETURNING].is_not_null().to_numpy()])
    keys = np.where(both_ways, np.minimum(forth, back), forth)
    _, first, edge_of = np.unique(keys, return_index=True, return_inverse=True)
    return edge_of, first


def _cross_validated(ratings: Ratings, fold_of: Array, tested: Array) -> pl.DataFrame:
    """The scale and the baselines too come from the other folds alone."""
    parts = []
    for fold in range(fold_of.max() + 1):
        known, hidden = ratings.where(fold_of != fold), tested[fold_of[tested] == fold]
        rows = _predicted(known, ratings.raters[hidden], ratings.rated[hidden])
        actual = pl.Series(ratings.values[hidden])
        parts.append(rows.with_columns(weight=actual, mean=known.values.mean()))
    return pl.concat(parts).sort("source", "target")


def _predicted(known: Ratings, sources: Array, targets: Array) -> pl.DataFrame:
    fairness, goodness, *_ = fixed_point(known)
    scores, received = fairness[sources] * goodness[targets], known.received[targets]
    if known.mutual:
        scores = (scores + fairness[targets] * goodness[sources]) / 2
        received = received + known.received[sources]
    majority = 1 if np.sign(known.values).sum() >= 0 else -1
    columns = {
        "source": sources,
        "target": targets,
        "score": scores * known.scale,
        "sign": np.where(scores == 0, majority, np.sign(scores)).astype(np.int64),
        "received": received,
        "majority": np.full(len(scores), majority),
    }
    return pl.DataFrame(columns)


def _errors(held_out: pl.DataFrame, scale: float) -> dict[str, Any]:
    actual, scores = (held_out[name].to_numpy() / scale for name in ("weight", "score"))
    errors = {
        "rmse": np.sqrt(np.mean((scores - actual) ** 2)),
        "baseline_rmse": np.sqrt(np.mean((held_out["mean"].to_numpy() / scale - actual) ** 2)),
    }
    positive, negative = actual > 0, actual < 0
    if positive.any() and negative.any():
        errors["auc"] = separation(scores[positive], scores[negative])[0]
        for prefix, column in (("", "sign"), ("baseline_", "majority")):
            right = held_out[column].to_numpy() == np.sign(actual)
            balanced = (right[positive].mean() + right[negative].mean()) / 2
            errors[f"{prefix}balanced_accuracy"] = balanced
            errors[f"{prefix}accuracy"] = right[positive | negative].mean()
    return {name: float(value) for name, value in errors.items()}
