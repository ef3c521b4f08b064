"""scikit-learn's models, each with the few options that matter."""

from math import isqrt
from typing import Annotated, Any, Literal

import numpy as np

from netcd.classify._estimator import TrainingSet, dense, model
from netcd.core.memory import check_memory
from netcd.core.parameters import Help
from netcd.errors import InputError
from netcd.features.fitting import MOST_ITERATIONS, Cost
from netcd.mentions import arg

_MOST_FOR_A_KERNEL = 10_000
_BATCH = 200
_ENOUGH_FOR_A_LEAF = 20

Kernel = Annotated[Literal["linear", "rbf"], Help("SVM kernel: linear or RBF.")]
Depth = Annotated[int | None, Help("Maximum tree depth.", at_least=1)]
Trees = Annotated[int, Help("Number of trees.", at_least=1, at_most=10_000)]
Units = Annotated[int, Help("Number of units in each hidden layer.", at_least=1, at_most=4096)]
Layers = Annotated[int, Help("Number of hidden layers.", at_least=1, at_most=8)]


def linear_model(lesson: TrainingSet, cost: float = 1.0) -> Any:
    from sklearn.linear_model import LogisticRegression, Ridge

    if lesson.numbers:
        return Ridge(alpha=1 / cost, tol=1e-8)
    return LogisticRegression(C=cost, max_iter=MOST_ITERATIONS)


@model(only="classes")
def logistic(lesson: TrainingSet, *, cost: Cost = 1.0) -> Any:
    """Logistic regression, for classes.

    The log-odds of the classes are linear in the features, with an L2 penalty of 1 / cost. The
    confidence is the model's probability.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> result = netcd.classify.logistic(network, predict="club", embeddings=["pca"])
    >>> result.summary["accuracy"] > result.summary["baseline"]["accuracy"]
    True

    Cox, The regression analysis of binary sequences (1958).
    """
    return linear_model(lesson, cost)


@model(only="numbers")
def linear(lesson: TrainingSet, *, cost: Cost = 1.0) -> Any:
    """Ridge regression, for numbers.

    Least squares on the features, with an L2 penalty of 1 / cost on the coefficients.

    >>> graph = nx.path_graph(20)
    >>> nx.set_node_attributes(graph, {n: {"x": n, "y": n / 2} for n in graph})
    >>> fit = netcd.classify.linear(netcd.from_networkx(graph), predict="y", attributes="x")
    >>> fit.summary["r2"] > 0.9
    True

    Hoerl and Kennard, Ridge regression: biased estimation for nonorthogonal problems (1970).
    """
    return linear_model(lesson, cost)


@model()
def mlp(lesson: TrainingSet, *, units: Units = 64, layers: Layers = 1, cost: Cost = 1.0) -> Any:
    """Multilayer perceptron (MLP), for classes or numbers.

    A neural network of rectified linear units, trained by Adam with an L2 penalty of 1 / cost. The
    confidence is the model's probability.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> result = netcd.classify.mlp(network, predict="club", embeddings=["pca"], folds=2)
    >>> result.summary["accuracy"] > result.summary["baseline"]["accuracy"]
    True

    Rumelhart, Hinton and Williams, Learning representations by back-propagating errors (1986).
    """
    from sklearn.compose import TransformedTargetRegressor
    from sklearn.neural_network import MLPClassifier, MLPRegressor
    from sklearn.preprocessing import StandardScaler

    height, width = lesson.rows.shape
    size = units * (width + (layers - 1) * units)
    check_memory("The neural network", size, 128, f"Lower {arg('units')}.")
    batch = min(_BATCH, height)
    network = (MLPRegressor if lesson.numbers else MLPClassifier)(
        hidden_layer_sizes=(units,) * layers,
        alpha=batch / height / cost,  # each batch bears its share of the penalty
        batch_size=batch,
        learning_rate_init=0.01,
        tol=1e-3,
        max_iter=MOST_ITERATIONS,
        random_state=lesson.seed,
    )
    if lesson.numbers:
        return TransformedTargetRegressor(network, transformer=StandardScaler())
    network.learns_lists = True
    return network


@model(only="classes", by_margin=True)
def naive_bayes(lesson: TrainingSet) -> Any:
    """Naive Bayes, for classes.

    Features are taken as independent within each class: Bernoulli if all are 0 or 1, multinomial if
    they are sparse counts, and otherwise Gaussian. The confidence is the margin, calibrated on
    held-out nodes.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> result = netcd.classify.naive_bayes(network, predict="club", embeddings=["pca"])
    >>> result.summary["accuracy"] > result.summary["baseline"]["accuracy"]
    True

    Duda and Hart, Pattern classification and scene analysis (1973).
    """
    from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    rows = lesson.rows
    if (rows != 0).sum() == (rows == 1).sum():
        return BernoulliNB()
    if not isinstance(rows, np.ndarray) and rows.min() >= 0:
        return make_pipeline(FunctionTransformer(lambda part: part.maximum(0)), MultinomialNB())
    # A flag that is constant within a class would otherwise outweigh all else.
    return make_pipeline(FunctionTransformer(dense), GaussianNB(var_smoothing=1e-3))


@model(only="classes", by_margin=True)
def perceptron(lesson: TrainingSet) -> Any:
    """Perceptron, for classes.

    A linear boundary is updated at each misclassified node. The confidence is the margin,
    calibrated on held-out nodes.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> result = netcd.classify.perceptron(network, predict="club", embeddings=["pca"])
    >>> result.summary["accuracy"] > result.summary["baseline"]["accuracy"]
    True

    Rosenblatt, The perceptron (1958).
    """
    from sklearn.linear_model import Perceptron

    return Perceptron(max_iter=MOST_ITERATIONS, random_state=lesson.seed)


@model(by_margin=True)
def svm(lesson: TrainingSet, *, kernel: Kernel = "linear", cost: Cost = 1.0) -> Any:
    """Support vector machine (SVM), for classes or numbers.

    It fits the maximum-margin boundary, with a linear or RBF kernel. The confidence is the margin,
    calibrated on held-out nodes.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> result = netcd.classify.svm(network, predict="club", embeddings=["pca"])
    >>> result.summary["accuracy"] > result.summary["baseline"]["accuracy"]
    True

    Cortes and Vapnik, Support-vector networks (1995).
    """
    from sklearn.compose import TransformedTargetRegressor
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC, SVR, LinearSVC, LinearSVR

    if kernel == "rbf" and lesson.rows.shape[0] > _MOST_FOR_A_KERNEL:
        raise InputError(
            f"The rbf kernel learns from at most {_MOST_FOR_A_KERNEL:,} nodes.",
            f"Use {arg('kernel', 'linear')}, or `netcd classify forest`.",
        )
    # The dual solver draws from one generator that all threads share.
    primal = {"C": cost, "dual": False, "max_iter": MOST_ITERATIONS}
    if not lesson.numbers:
        return SVC(C=cost) if kernel == "rbf" else LinearSVC(**primal)
    flat = LinearSVR(loss="squared_epsilon_insensitive", **primal)
    inner = SVR(C=cost) if kernel == "rbf" else flat
    return TransformedTargetRegressor(inner, transformer=StandardScaler())


@model(by_margin=True)
def tree(lesson: TrainingSet, *, depth: Depth = None) -> Any:
    """Decision tree (CART), for classes or numbers.

    Each split is the threshold on one feature that most reduces impurity. For numbers, unless
    ``depth`` is given, a leaf averages several nodes. The confidence is the margin, calibrated on
    held-out nodes.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> result = netcd.classify.tree(network, predict="club", embeddings=["pca"])
    >>> result.summary["accuracy"] > result.summary["baseline"]["accuracy"]
    True

    Breiman, Friedman, Olshen and Stone, Classification and regression trees (1984).
    """
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    kind = DecisionTreeRegressor if lesson.numbers else DecisionTreeClassifier
    least = 1
    if lesson.numbers and depth is None:  # a leaf of one node would predict that node's noise
        least = min(max(1, isqrt(lesson.rows.shape[0]) // 2), _ENOUGH_FOR_A_LEAF)
    return kind(max_depth=depth, min_samples_leaf=least, random_state=lesson.seed)


@model()
def forest(lesson: TrainingSet, *, trees: Trees = 100, depth: Depth = None) -> Any:
    """Random forest, for classes or numbers.

    It averages decision trees, each grown on a bootstrap sample of the labelled nodes. The
    confidence is the class's mean share over the trees.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> result = netcd.classify.forest(network, predict="club", embeddings=["pca"], trees=20)
    >>> result.summary["accuracy"] > result.summary["baseline"]["accuracy"]
    True

    Breiman, Random forests (2001).
    """
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    kind = RandomForestRegressor if lesson.numbers else RandomForestClassifier
    return kind(trees, max_depth=depth, random_state=lesson.seed)
