"""Suggest the edges that a network lacks."""

from netcd.links.commuting import commute_cosine, commute_time
from netcd.links.embedded import embedding
from netcd.links.evaluation import evaluate
from netcd.links.graph_distance import graph_distance
from netcd.links.katz import katz
from netcd.links.learning import learned
from netcd.links.low_rank import low_rank
from netcd.links.neighbors import adamic_adar, common_neighbors, jaccard, resource_allocation
from netcd.links.pathsim import pathsim
from netcd.links.preferential_attachment import preferential_attachment
from netcd.links.rooted_pagerank import rooted_pagerank

__all__ = [
    "adamic_adar",
    "common_neighbors",
    "commute_cosine",
    "commute_time",
    "embedding",
    "evaluate",
    "graph_distance",
    "jaccard",
    "katz",
    "learned",
    "low_rank",
    "pathsim",
    "preferential_attachment",
    "resource_allocation",
    "rooted_pagerank",
]
