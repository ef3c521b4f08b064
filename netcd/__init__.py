"""Analyse networks that live in Neo4j, with no server plugin.

>>> with netcd.connect() as db:  # doctest: +SKIP
...     db.import_file("cites.csv", label="Paper", type="CITES")
...     papers = db.project(labels=["Paper"])
...     db.write(netcd.centrality.pagerank(papers), "pagerank")

Names load on first use, so that importing netcd costs next to nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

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
    from netcd.formats.read import read
    from netcd.interop import (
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
        Clusters,
        EdgeList,
        EdgeScores,
        Embedding,
        Evaluation,
        Factors,
        Links,
        Matrix,
        NodeScores,
        Partition,
        Predictions,
        Profile,
        Result,
        Run,
        Scores,
        Selection,
        SoftPartition,
        Structures,
        Table,
        Topics,
    )
    from netcd.store import Database, Write, connect

__all__ = [
    "Clusters",
    "Database",
    "EdgeList",
    "EdgeScores",
    "Embedding",
    "Evaluation",
    "Factors",
    "Links",
    "Matrix",
    "NetcdError",
    "Network",
    "NodeScores",
    "Partition",
    "Predictions",
    "Profile",
    "Projection",
    "Result",
    "Run",
    "Scores",
    "Selection",
    "SoftPartition",
    "Structures",
    "Table",
    "Topics",
    "Write",
    "centrality",
    "classify",
    "communities",
    "connect",
    "decomposition",
    "embeddings",
    "export",
    "from_frames",
    "from_igraph",
    "from_networkx",
    "from_scipy",
    "interop",
    "links",
    "matrices",
    "profile",
    "read",
    "running",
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
    "warm",
]

_HOMES = {
    "centrality._score": ["score"],
    "errors": ["NetcdError"],
    "executor": ["running"],
    "executor.warming": ["warm"],
    "exporting": ["export"],
    "exporting.matrices": ["save_matrix"],
    "formats.read": ["read"],
    "interop": [name for name in __all__ if name.startswith(("from_", "to_"))],
    "core.network": ["Network"],
    "profiling": ["profile"],
    "core.projection": ["Projection"],
    "report": ["save_report"],
    "results": [
        "Clusters",
        "EdgeScores",
        "Embedding",
        "Evaluation",
        "Factors",
        "Links",
        "Matrix",
        "NodeScores",
        "Partition",
        "Predictions",
        "Profile",
        "Result",
        "Run",
        "Scores",
        "Selection",
        "SoftPartition",
        "Structures",
        "Table",
        "EdgeList",
        "Topics",
    ],
    "store": ["Database", "Write", "connect"],
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'netcd' has no attribute {name!r}")
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"netcd.{home}"), name)
    return import_module(f"netcd.{name}")


def __dir__() -> list[str]:
    return __all__
