"""Learn a node property from attributes, scores, vectors or edges, and fill it in.

Each method reports its quality on held-out nodes beside a baseline. The default is auto.
"""

from netcd.classify.choosing import auto
from netcd.classify.models import forest, knn, linear, logistic, naive_bayes, perceptron, svm, tree
from netcd.classify.propagation import propagation

__all__ = [
    "auto",
    "forest",
    "knn",
    "linear",
    "logistic",
    "naive_bayes",
    "perceptron",
    "propagation",
    "svm",
    "tree",
]
