"""Link prediction: suggest the edges that a network lacks, and find similar nodes."""

from typing import TYPE_CHECKING

from netcd.lazy import on_first_use

if TYPE_CHECKING:
    from netcd.links._common_neighbors import (
        adamic_adar,
        common_neighbors,
        jaccard,
        resource_allocation,
    )
    from netcd.links._commute_time import commute_cosine, commute_time
    from netcd.links._embedding import embedding
    from netcd.links._evaluate import evaluate
    from netcd.links._graph_distance import graph_distance
    from netcd.links._katz import katz
    from netcd.links._low_rank import low_rank
    from netcd.links._pathsim import pathsim
    from netcd.links._preferential_attachment import preferential_attachment
    from netcd.links._rooted_pagerank import rooted_pagerank
    from netcd.links._similar import similar
    from netcd.links._supervised import learned
    from netcd.links._weight import weight
else:
    __getattr__, __dir__ = on_first_use(__name__)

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
    "similar",
    "weight",
]
