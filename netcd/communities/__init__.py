"""Divide nodes into groups that hold together."""

from netcd.communities.centres import kmeans, medoids
from netcd.communities.compare import compare
from netcd.communities.connectivity import components
from netcd.communities.describe import describe
from netcd.communities.divisive import girvan_newman
from netcd.communities.joint_factors import structure_content
from netcd.communities.leaders import leaders
from netcd.communities.map_equation import infomap
from netcd.communities.modular import label_propagation, leiden, louvain
from netcd.communities.single_linkage import single_link
from netcd.communities.spectral_clustering import spectral
from netcd.communities.teams import teams

__all__ = [
    "compare",
    "components",
    "describe",
    "girvan_newman",
    "infomap",
    "kmeans",
    "label_propagation",
    "leaders",
    "leiden",
    "louvain",
    "medoids",
    "single_link",
    "spectral",
    "structure_content",
    "teams",
]
