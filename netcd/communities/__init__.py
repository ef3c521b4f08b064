"""Community detection."""

from typing import TYPE_CHECKING

from netcd.lazy import on_first_use

if TYPE_CHECKING:
    from netcd.communities._agglomerative import agglomerative
    from netcd.communities._compare import compare
    from netcd.communities._components import components
    from netcd.communities._consensus import consensus
    from netcd.communities._dbscan import dbscan
    from netcd.communities._describe import describe
    from netcd.communities._girvan_newman import girvan_newman
    from netcd.communities._hierarchy import hierarchy
    from netcd.communities._infomap import infomap
    from netcd.communities._kmeans import kmeans, medoids
    from netcd.communities._leaders import leaders
    from netcd.communities._leiden import label_propagation, leiden, louvain
    from netcd.communities._local import local
    from netcd.communities._mixture import mixture
    from netcd.communities._overlapping import overlapping
    from netcd.communities._resolution_scan import resolution_scan
    from netcd.communities._sbm import sbm
    from netcd.communities._single_linkage import single_link
    from netcd.communities._spectral import spectral
    from netcd.communities._structure_content import structure_content
    from netcd.communities._teams import teams
    from netcd.communities._track import track
else:
    __getattr__, __dir__ = on_first_use(__name__)

__all__ = [
    "agglomerative",
    "compare",
    "components",
    "consensus",
    "dbscan",
    "describe",
    "girvan_newman",
    "hierarchy",
    "infomap",
    "kmeans",
    "label_propagation",
    "leaders",
    "leiden",
    "local",
    "louvain",
    "medoids",
    "mixture",
    "overlapping",
    "resolution_scan",
    "sbm",
    "single_link",
    "spectral",
    "structure_content",
    "teams",
    "track",
]
