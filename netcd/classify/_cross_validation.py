"""Cross-validation beside a baseline, then prediction for the unlabelled nodes."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import numpy as np
import polars as pl

from netcd.classify._multilabel import label_sets
from netcd.classify._target import Target, Task
from netcd.core.logs import muted
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.errors import UndefinedError
from netcd.executor import map_chunks
from netcd.features.fitting import fitting
from netcd.features.references import ReferenceHelp
from netcd.results import Predictions

log = logging.getLogger(__name__)

Predict = Annotated[
    str,
    ReferenceHelp(
        "The node property to learn and fill in. It may hold lists of classes.",
        metavar="PROPERTY",
        to_methods=False,
    ),
]
Asked = Annotated[Task | None, Help("Classification or regression. By default the values decide.")]
Folds = Annotated[int, Help("Number of cross-validation folds.", at_least=2)]


@dataclass(frozen=True, kw_only=True)
class TaskOptions:
    predict: Predict
    task: Asked = None
    folds: Folds = 5
    seed: Seed = 0


@dataclass(frozen=True)
class Learner:
    fit_predict: Callable[[Array, Array], tuple[Array, Array]]
    """From the nodes to learn from and those to predict: the guesses, and how sure each is.

    For lists, a guess is a row with a score from 0 to 1 for each class.
    """
    reach: Array
    """Which nodes it can learn from or predict."""
    beyond_reach: str
    """What is wrong with the others."""
    by_margin: bool = False
    """Whether it tells how sure it is by the best class's lead, not by a probability."""


def tried(network: Network, question: TaskOptions, target: Target, learner: Learner) -> Predictions:
    is_known = ~np.isnan(target.values)
    known = np.flatnonzero(is_known & learner.reach)
    asked = np.flatnonzero(~is_known & learner.reach)
    if not len(known):
        raise UndefinedError(f"All nodes with {target.column.name!r} {learner.beyond_reach}")
    parts = _folds(target, known, question)
    splits = [(np.setdiff1d(known, part), part) for part in parts]
    splits += [(known, asked)] if len(asked) else []

    details: dict[str, Any] = {"task": target.task, "labelled": len(known), "folds": len(parts)}
    if target.classes is not None:
        details["classes"] = len(target.classes)
    guesses = np.full((target.values if target.held is None else target.held).shape, np.nan)
    sureness = np.full(network.node_count, np.nan)
    with fitting(), muted():
        answers = map_chunks(learner.fit_predict, splits, description="Learning")
        for (_, nodes), answer in zip(splits, answers, strict=True):
            guesses[nodes], sureness[nodes] = answer

    decide = partial(_single_values, sureness) if target.held is None else label_sets
    (predicted, confidence, held_out), quality = decide(
        target, guesses, parts, known, asked, learner.by_margin
    )
    details |= quality
    details |= {"predicted": len(asked), "unreached": int((~is_known).sum()) - len(asked)}
    _describe(target, details)
    if len(beyond := network.ids.filter(~learner.reach)):
        text = "Left out: %s of %s nodes, such as %s, which %s"
        log.warning(text, f"{len(beyond):,}", f"{len(is_known):,}", beyond[0], learner.beyond_reach)
    sure = None if target.classes is None else confidence
    return Predictions(network, target.column, predicted, sure, held_out, details=details)


def _single_values(
    sureness: Array,
    target: Target,
    guesses: Array,
    parts: list[Array],
    known: Array,
    asked: Array,
    by_margin: bool,
) -> tuple[list[pl.Series], dict[str, Any]]:
    """The predictions, their confidence and the held-out predictions; and the quality."""
    details: dict[str, Any] = {}
    if parts:
        baseline = np.full(len(guesses), np.nan)
        for part in parts:
            baseline[part] = target.usual(np.setdiff1d(known, part))
        # A held-out node without an answer gets the baseline's, so both are judged on all nodes.
        answered = np.where(np.isnan(guesses), baseline, guesses)
        details |= _quality(target, answered[known], target.values[known])
        details["baseline"] = _quality(target, baseline[known], target.values[known])
    if target.classes is not None and by_margin:
        judged = known if parts else known[:0]
        right = guesses[judged] == target.values[judged]
        sureness = _chances(sureness, sureness[judged], right, len(target.classes))
    is_asked = np.isin(np.arange(len(guesses)), asked)
    confidence = pl.Series(np.where(is_asked, sureness, np.nan), nan_to_null=True)
    predicted, held_out = (np.where(mask, guesses, np.nan) for mask in (is_asked, ~is_asked))
    return [target.decoded(predicted), confidence, target.decoded(held_out)], details


def _folds(target: Target, known: Array, question: TaskOptions) -> list[Array]:
    """Stratified folds, which spread even a rare class evenly. Lists are dealt at random."""
    order = np.random.default_rng(question.seed).permutation(known)
    enough = len(known) > 2
    if target.classes is not None and target.held is None:
        order = order[np.argsort(target.values[order], kind="stable")]
        codes, sizes = np.unique(target.values[known], return_counts=True)
        enough = enough and sizes.max() > 1
        if enough and len(lone := target.decoded(codes[sizes == 1])):
            log.warning(
                "A class with one known node is always missed when held out: %d, such as %r.",
                len(lone),
                lone[0],
            )
    count = min(question.folds, len(known)) if enough else 0
    return [np.sort(order[start::count]) for start in range(count)]


def _quality(target: Target, guesses: Array, truth: Array) -> dict[str, float]:
    from sklearn import metrics

    if target.classes is None:
        return {
            "r2": float(metrics.r2_score(truth, guesses)),
            "rmse": float(metrics.root_mean_squared_error(truth, guesses)),
            "mae": float(metrics.mean_absolute_error(truth, guesses)),
        }
    hits, named, held = (
        np.bincount(codes.astype(int), minlength=len(target.classes))
        for codes in (truth[guesses == truth], guesses, truth)
    )
    f1 = 2 * hits[held > 0] / (named + held)[held > 0]
    return {"accuracy": float(hits.sum() / len(truth)), "macro_f1": float(f1.mean())}


def _chances(leads: Array, tested: Array, right: Array, classes: int) -> Array:
    """1 / (1 + (classes - 1) exp(-a lead)), where a fits how often `tested` leads were right.

    As in Platt's scaling, the targets lie a little inside 0 and 1, so few tests give no certainty.
    """
    from scipy.optimize import minimize_scalar
    from scipy.special import expit

    offset, slope = np.log(classes - 1), 1.0
    if tested.any():
        aims = np.where(right, (right.sum() + 1) / (right.sum() + 2), 1 / ((~right).sum() + 2))

        def loss(slope: float) -> float:
            logits = slope * tested / tested.mean() - offset
            return float(np.sum(np.logaddexp(0, logits) - aims * logits))

        slope = minimize_scalar(loss, bounds=(0, 100), method="bounded").x / tested.mean()
    return np.asarray(expit(slope * leads - offset))


def _describe(target: Target, details: dict[str, Any]) -> None:
    name, baseline = target.column.name, details.get("baseline")
    kind = "numbers" if target.classes is None else f"{len(target.classes):,} classes"
    if target.held is not None:
        kind = f"lists of {kind}, {details['classes_per_node']:.2f} a node"
    log.info("Learned %r (%s) from %s nodes.", name, kind, f"{details['labelled']:,}")
    if baseline is None:
        log.warning("Too few values are known to hold any out, so the quality is not measured.")
    else:
        form, main = ("accuracy {accuracy:.1%}, Macro-F1 {macro_f1:.1%}", "accuracy")
        if target.classes is None:
            form, main = ("R² {r2:.3f}, RMSE {rmse:.4g}, MAE {mae:.4g}", "r2")
        guess = "mean" if target.classes is None else "most frequent class"
        if target.held is not None:
            form, main = ("Micro-F1 {micro_f1:.1%}, Macro-F1 {macro_f1:.1%}", "micro_f1")
            guess = "most frequent classes"
        log.info("Held out, in %d folds: %s.", details["folds"], form.format(**details))
        log.info("Baseline, the %s: %s.", guess, form.format(**baseline))
        if not any(details[m] > baseline[m] for m in baseline if m in (main, "macro_f1")):
            log.warning("That is no better than the baseline.")
    if not target.column.has_nulls():
        log.info("Every node has %r, so there is nothing to fill in.", name)
