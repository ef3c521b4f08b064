"""Rank nodes by how central they are."""

from netcd.centrality.betweenness import betweenness
from netcd.centrality.closeness import closeness
from netcd.centrality.degree import degree
from netcd.centrality.eigenvector import eigenvector
from netcd.centrality.pagerank import pagerank

__all__ = ["betweenness", "closeness", "degree", "eigenvector", "pagerank"]
