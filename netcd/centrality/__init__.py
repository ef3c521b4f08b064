"""Rank nodes by how central they are."""

from netcd.centrality.betweenness import betweenness
from netcd.centrality.closeness import closeness, harmonic
from netcd.centrality.compare import compare
from netcd.centrality.cores import core_number
from netcd.centrality.degree import degree
from netcd.centrality.edge_betweenness import edge_betweenness
from netcd.centrality.eigenvector import eigenvector
from netcd.centrality.hits import hits
from netcd.centrality.katz import katz
from netcd.centrality.pagerank import pagerank
from netcd.centrality.triads import clustering, triangles

__all__ = [
    "betweenness",
    "closeness",
    "clustering",
    "compare",
    "core_number",
    "degree",
    "edge_betweenness",
    "eigenvector",
    "harmonic",
    "hits",
    "katz",
    "pagerank",
    "triangles",
]
