"""`@model`: makes a method of a function that builds a scikit-learn estimator."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, wraps
from typing import Any

import numpy as np

from netcd.classify._cross_validation import Learner, TaskOptions, tried
from netcd.classify._explanation import Models, explained, is_readable
from netcd.classify._inputs import Features, Inputs
from netcd.classify._target import Target, Task, target_of
from netcd.core.logs import muted
from netcd.core.memory import check_memory
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import declared, split_options
from netcd.errors import UsageError
from netcd.features.fitting import caught_warnings
from netcd.features.rows import Values
from netcd.features.scaling import extremes
from netcd.linalg.blas import one_thread
from netcd.mentions import arg
from netcd.method import join_signatures, method
from netcd.results import Predictions


@dataclass(frozen=True)
class TrainingSet:
    """The training data, for choosing a model."""

    rows: Values
    numbers: bool
    seed: int


Build = Callable[[TrainingSet], Any]
Plan = Callable[[Features, Target, int, dict[str, Any]], tuple[Features, bool]]


def model(
    *, only: Task | None = None, by_margin: bool = False, plan: Plan | None = None
) -> Callable[[Callable[..., Any]], Callable[..., Predictions]]:
    """Declare a method by a function from a `TrainingSet`, and its own options, to a model.

    `only` is the one task that it can do. `by_margin` says that it gives no probabilities that
    can be trusted. Where that depends on its options, `plan` says it: given the folds and those
    options before any fitting, it also refuses or forecasts the work, settles the options that the
    data decides, and returns the features to use.
    """

    def declare(build: Callable[..., Any]) -> Callable[..., Predictions]:
        @wraps(build)
        def run(network: Network, **options: Any) -> Predictions:
            own = {name: options.pop(name) for name in declared(build)}
            question, inputs = split_options(options, TaskOptions, Inputs)
            target = target_of(network, question.predict, question.task, only)
            if (features := inputs.features(network, target)) is None:
                raise UsageError(
                    "There is nothing to learn from.",
                    f"Add {arg('attributes')}, {arg('score')} or {arg('embedding')}, or use the "
                    "method propagation.",
                )
            margins = by_margin
            if plan:
                features, margins = plan(features, target, question.folds, own)
            return modelled(network, question, target, features, partial(build, **own), margins)

        join_signatures(run, build, TaskOptions, Inputs, returns=Predictions)
        facts = Facts(instead_of_edges=("attributes", "scores", "embeddings"))
        return facts(method(weights="signed")(run))

    return declare


def modelled(
    network: Network,
    question: TaskOptions,
    target: Target,
    features: Features,
    build: Build,
    by_margin: bool = False,
) -> Predictions:
    known = np.flatnonzero(~np.isnan(target.values) & features.complete)
    readable: dict[bool, Models] = {}  # by whether they learned from all known nodes

    def fit_predict(seen: Array, asked: Array) -> tuple[Array, Array]:
        def keep(code: int | None, fitted: Any) -> None:
            if is_readable(fitted):
                readable.setdefault(len(seen) == len(known), {})[code] = fitted

        rows, queries = features.split(seen, asked)
        if target.held is not None:
            lesson = TrainingSet(rows, False, question.seed % 2**32)
            scores = one_vs_rest(build, lesson, target.held[seen], queries, by_margin, keep)
            return scores, np.zeros(len(asked))
        values, numbers = target.values[seen], target.classes is None
        if np.ptp(values) == 0 or np.array_equal(*extremes(rows)):  # some models would fail
            usual = target.usual(seen)
            share = 0 if by_margin else np.mean(values == usual)
            return np.full(len(asked), usual), np.full(len(asked), share)
        with one_thread():  # each thread has its own limit
            fitted = build(TrainingSet(rows, numbers, question.seed % 2**32)).fit(rows, values)
            keep(None, fitted)
            if numbers:
                return fitted.predict(queries), np.zeros(len(asked))
            return (_by_margin if by_margin else _by_probability)(fitted, queries)

    reason = f"lack a score or a vector. To use them, add {arg('impute')}."
    result = tried(
        network, question, target, Learner(fit_predict, features.complete, reason, by_margin)
    )
    if not readable:
        return result
    with caught_warnings(), muted():
        if True not in readable:  # there was nothing to fill in
            fit_predict(known, known[:1])
        shown: dict[str, Any] = explained(readable[True], features, target, known)
    return replace(result, **shown)


def one_vs_rest(
    build: Build,
    lesson: TrainingSet,
    held: Array,
    queries: Values,
    by_margin: bool = False,
    keep: Callable[[int, Any], None] = lambda code, fitted: None,
) -> Array:
    """A score from 0 to 1 for each query and class, by a model of that class against the rest.

    A model that `learns_lists` takes all classes at once. Each of the others is given to `keep`.
    """
    scores = np.tile(held.mean(axis=0), (queries.shape[0], 1))
    if np.array_equal(*extremes(lesson.rows)):
        return scores
    with one_thread():  # each thread has its own limit
        codes = np.flatnonzero(held.any(axis=0) & ~held.all(axis=0))
        if len(codes) > 1 and getattr(joint := build(lesson), "learns_lists", False):
            scores[:, codes] = joint.fit(lesson.rows, held[:, codes]).predict_proba(queries)
            return scores
        for code in codes.tolist():
            fitted = build(lesson).fit(lesson.rows, held[:, code])
            keep(code, fitted)
            if by_margin and hasattr(fitted, "decision_function"):
                # Unlike the logistic curve, this keeps wide margins apart.
                scores[:, code] = 0.5 + np.arctan(fitted.decision_function(queries)) / np.pi
            else:
                scores[:, code] = fitted.predict_proba(queries)[:, 1]
    return scores


def dense(rows: Values) -> Array:
    if isinstance(rows, np.ndarray):
        return rows
    check_memory("The features", np.prod(rows.shape), 48, "Use `netcd classify logistic`.")
    return rows.toarray()


def _by_probability(fitted: Any, queries: Values) -> tuple[Array, Array]:
    chances = fitted.predict_proba(queries)
    return fitted.classes_[chances.argmax(axis=1)], chances.max(axis=1)


def _by_margin(fitted: Any, queries: Values) -> tuple[Array, Array]:
    if hasattr(fitted, "decision_function"):
        margins = fitted.decision_function(queries)
    else:
        margins = fitted.predict_proba(queries)
    if margins.ndim == 1:
        margins = np.column_stack([-margins, margins])
    second, best = np.sort(margins, axis=1)[:, -2:].T
    return fitted.classes_[margins.argmax(axis=1)], best - second
