"""Node embeddings, their nearest neighbours and their evaluation.

To cluster vectors, see communities kmeans, dbscan, mixture and agglomerative.
"""

from typing import TYPE_CHECKING

from netcd.lazy import on_first_use

if TYPE_CHECKING:
    from netcd.embeddings._centrality import centrality
    from netcd.embeddings._evaluate import evaluate
    from netcd.embeddings._fastrp import fastrp
    from netcd.embeddings._layout import layout
    from netcd.embeddings._neighbors import neighbors
    from netcd.embeddings._netmf_prone import netmf, prone
    from netcd.embeddings._node2vec import deepwalk, metapath2vec, node2vec
    from netcd.embeddings._pca import pca, random_projection
    from netcd.embeddings._spectral import commute_time, spectral
    from netcd.embeddings._tadw import tadw
else:
    __getattr__, __dir__ = on_first_use(__name__)

__all__ = [
    "centrality",
    "commute_time",
    "deepwalk",
    "evaluate",
    "fastrp",
    "layout",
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
