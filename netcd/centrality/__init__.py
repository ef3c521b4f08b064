"""Centrality measures."""

from typing import TYPE_CHECKING

from netcd.lazy import on_first_use

if TYPE_CHECKING:
    from netcd.centrality._betweenness import betweenness
    from netcd.centrality._brokerage import brokerage, participation
    from netcd.centrality._closeness import closeness, harmonic
    from netcd.centrality._clustering_coefficient import clustering, triangles
    from netcd.centrality._compare import compare
    from netcd.centrality._degree import degree
    from netcd.centrality._disruption import disruption
    from netcd.centrality._edge_betweenness import edge_betweenness
    from netcd.centrality._eigenvector import eigenvector
    from netcd.centrality._fairness_goodness import fairness_goodness
    from netcd.centrality._hits import hits
    from netcd.centrality._k_core import core_number
    from netcd.centrality._katz import katz
    from netcd.centrality._pagerank import article_rank, pagerank
    from netcd.centrality._structural_holes import constraint, effective_size
    from netcd.centrality._truss import edge_truss, truss
else:
    __getattr__, __dir__ = on_first_use(__name__)

__all__ = [
    "article_rank",
    "betweenness",
    "brokerage",
    "closeness",
    "clustering",
    "compare",
    "constraint",
    "core_number",
    "degree",
    "disruption",
    "edge_betweenness",
    "edge_truss",
    "effective_size",
    "eigenvector",
    "fairness_goodness",
    "harmonic",
    "hits",
    "katz",
    "pagerank",
    "participation",
    "triangles",
    "truss",
]
