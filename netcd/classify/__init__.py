"""Node classification and regression from attributes, scores, embeddings or edges.

Each method reports its quality on held-out nodes beside a baseline. The default is auto.
"""

from typing import TYPE_CHECKING

from netcd.lazy import on_first_use

if TYPE_CHECKING:
    from netcd.classify._auto import auto
    from netcd.classify._label_propagation import propagation
    from netcd.classify._models import (
        forest,
        linear,
        logistic,
        mlp,
        naive_bayes,
        perceptron,
        svm,
        tree,
    )
    from netcd.classify._neighbors import knn
else:
    __getattr__, __dir__ = on_first_use(__name__)

__all__ = [
    "auto",
    "forest",
    "knn",
    "linear",
    "logistic",
    "mlp",
    "naive_bayes",
    "perceptron",
    "propagation",
    "svm",
    "tree",
]
