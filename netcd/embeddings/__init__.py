"""Give each node a vector, find its nearest neighbours, and measure how good the vectors are.

To cluster vectors, see communities kmeans, medoids and single-link.
"""

from netcd.embeddings.evaluation import evaluate
from netcd.embeddings.linear import pca, random_projection
from netcd.embeddings.measures import centrality
from netcd.embeddings.nearest import neighbors
from netcd.embeddings.proximity import netmf, prone
from netcd.embeddings.spectra import commute_time, spectral
from netcd.embeddings.text_associated import tadw
from netcd.embeddings.walks import deepwalk, metapath2vec, node2vec

__all__ = [
    "centrality",
    "commute_time",
    "deepwalk",
    "evaluate",
    "metapath2vec",
    "neighbors",
    "netmf",
    "node2vec",
    "pca",
    "prone",
    "random_projection",
    "spectral",
    "tadw",
]
