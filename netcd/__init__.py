"""Analyse networks that live in Neo4j, with no server plugin.

>>> with netcd.connect() as db:  # doctest: +SKIP
...     db.import_file("cites.csv", label="Paper", type="CITES")
...     papers = db.project(labels=["Paper"])
...     db.write(netcd.centrality.pagerank(papers), "pagerank")

Names load on first use, so that importing netcd costs next to nothing.
"""

from typing import TYPE_CHECKING

from netcd.lazy import on_first_use

__version__ = "0.1.0"

if TYPE_CHECKING:
    from netcd import (
        centrality,
        classify,
        communities,
        decomposition,
        embeddings,
        interop,
        links,
        matrices,
        paths,
        selection,
        structure,
        study,
        text,
    )
    from netcd.centrality._score import score
    from netcd.core.network import Network
    from netcd.core.projection import Projection
    from netcd.errors import NetcdError
    from netcd.executor import running
    from netcd.executor.warming import warm
    from netcd.exporting import export
    from netcd.exporting.matrices import save_matrix
    from netcd.features.over_time import over_time
    from netcd.features.trends import rank_changes, unusual_windows
    from netcd.figures import draw, save_figure
    from netcd.formats.read import read
    from netcd.interop import (
        from_arrays,
        from_frames,
        from_igraph,
        from_networkx,
        from_scipy,
        to_frames,
        to_igraph,
        to_networkx,
        to_scipy,
    )
    from netcd.profiling import profile
    from netcd.report import save_report
    from netcd.results import (
        Arrivals,
        ArticulationPoints,
        Balance,
        BlockModel,
        Brokerage,
        BumpFactors,
        CentredPartition,
        Clusters,
        Consensus,
        Cover,
        Dendrogram,
        DensityClusters,
        Distances,
        EdgeList,
        EdgeScores,
        Embedding,
        Evaluation,
        Factors,
        FairnessGoodness,
        Hierarchy,
        Links,
        Matrix,
        Mixing,
        NodeScores,
        Participation,
        Partition,
        Paths,
        PredictedWeights,
        Predictions,
        Profile,
        Result,
        RowScores,
        Run,
        Scores,
        Selection,
        Significance,
        SoftPartition,
        Structures,
        Table,
        Topics,
        Tracking,
        TuckerFactors,
        Windowed,
    )
    from netcd.store import Database, Write, connect
else:
    __getattr__, __dir__ = on_first_use(__name__)

__all__ = [
    "Arrivals",
    "ArticulationPoints",
    "Balance",
    "BlockModel",
    "Brokerage",
    "BumpFactors",
    "CentredPartition",
    "Clusters",
    "Consensus",
    "Cover",
    "Database",
    "Dendrogram",
    "DensityClusters",
    "Distances",
    "EdgeList",
    "EdgeScores",
    "Embedding",
    "Evaluation",
    "Factors",
    "FairnessGoodness",
    "Hierarchy",
    "Links",
    "Matrix",
    "Mixing",
    "NetcdError",
    "Network",
    "NodeScores",
    "Participation",
    "Partition",
    "Paths",
    "PredictedWeights",
    "Predictions",
    "Profile",
    "Projection",
    "Result",
    "RowScores",
    "Run",
    "Scores",
    "Selection",
    "Significance",
    "SoftPartition",
    "Structures",
    "Table",
    "Topics",
    "Tracking",
    "TuckerFactors",
    "Windowed",
    "Write",
    "centrality",
    "classify",
    "communities",
    "connect",
    "decomposition",
    "draw",
    "embeddings",
    "export",
    "from_arrays",
    "from_frames",
    "from_igraph",
    "from_networkx",
    "from_scipy",
    "interop",
    "links",
    "matrices",
    "over_time",
    "paths",
    "profile",
    "rank_changes",
    "read",
    "running",
    "save_figure",
    "save_matrix",
    "save_report",
    "score",
    "selection",
    "structure",
    "study",
    "text",
    "to_frames",
    "to_igraph",
    "to_networkx",
    "to_scipy",
    "unusual_windows",
    "warm",
]
