"""Several classes for each node: from one-vs-rest scores to lists, and their quality."""

from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl

from netcd.classify._target import Target
from netcd.core.network import Array
from netcd.features.classes import f1_scores

_MOST_TO_CALIBRATE = 200_000


def label_sets(
    target: Target, scores: Array, parts: list[Array], known: Array, asked: Array, by_margin: bool
) -> tuple[list[pl.Series], dict[str, Any]]:
    """The predictions, their confidence and the held-out predictions; and the quality.

    `scores` has a row for each node, from a model that did not see its classes, or else NaN.
    """
    held, classes = target.held, target.classes
    assert held is not None
    assert classes is not None
    answered = ~np.isnan(scores[:, 0])
    given, usual = np.zeros((2, *held.shape), bool)
    for part in parts:
        taught, nodes = held[np.setdiff1d(known, part)], part[answered[part]]
        size, shares = taught.sum() / len(taught), taught.mean(axis=0)[None]
        usual[part] = chosen(shares, threshold(shares, size))
        given[nodes] = chosen(scores[nodes], threshold(scores[nodes], size))

    # Held-out nodes set the threshold, so a node's list does not depend on who else is asked.
    tested, asked = known[answered[known]], asked[answered[asked]]
    size = held[known].sum() / len(known)
    given[asked] = chosen(scores[asked], threshold(scores[tested if len(tested) else asked], size))

    details: dict[str, Any] = {"classes_per_node": float(size)}
    if parts:
        # A held-out node without an answer gets the baseline's, so both are judged on all nodes.
        own, base = (
            dict(zip(("micro_f1", "macro_f1"), f1_scores(held[known], sets[known]), strict=True))
            for sets in (np.where(answered[:, None], given, usual), usual)
        )
        details |= {**own, "baseline": base}
    chance = _calibration(scores[tested], held[tested]) if by_margin else np.asarray
    predicted, confidence = _lists(classes, scores, given, asked, chance)
    return [predicted, confidence, _lists(classes, scores, given, tested, np.asarray)[0]], details


def chosen(scores: Array, least: float) -> Array:
    """Each row's best class, and all others that score at least `least`."""
    given = scores >= least
    given[np.arange(len(scores)), scores.argmax(axis=1)] = True
    return given


def threshold(scores: Array, size: float) -> float:
    """The cut at which rows get nearest to `size` classes on average (Read et al. 2011)."""
    others = np.sort(scores, axis=1)[:, :-1]
    cuts, counts = np.unique(others[others > 0], return_counts=True)
    added = np.append(0, np.cumsum(counts[::-1]))
    return float(np.append(np.inf, cuts[::-1])[np.abs(added - (size - 1) * len(scores)).argmin()])


def _calibration(scores: Array, held: Array) -> Callable[[Array], Array]:
    """Platt's scaling: one logistic curve from held-out scores to how often they were right."""
    from sklearn.linear_model import LogisticRegression

    step = 1 + scores.size // _MOST_TO_CALIBRATE
    scores, held = scores[::step].reshape(-1, 1), held[::step].ravel()
    if held.all() or not held.any():
        return np.asarray
    curve = LogisticRegression().fit(scores, held)
    return lambda values: curve.predict_proba(values[:, None])[:, 1] if len(values) else values


def _lists(
    classes: pl.Series, scores: Array, given: Array, nodes: Array, chance: Callable[[Array], Array]
) -> tuple[pl.Series, pl.Series]:
    """The classes of these nodes, best first, and the confidence in each. Other nodes get null."""
    rows, codes = np.nonzero(given[nodes])
    values = scores[nodes[rows], codes]
    pairs = pl.DataFrame(
        {"node": nodes[rows], "class": classes.gather(codes), "confidence": chance(values)}
    )
    lists = pairs[np.argsort(-values, kind="stable")].group_by("node").agg(pl.all())
    everyone = pl.DataFrame({"node": np.arange(len(scores))})
    lists = everyone.join(lists, on="node", how="left", maintain_order="left")
    return lists["class"], lists["confidence"]
