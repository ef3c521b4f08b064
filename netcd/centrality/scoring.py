"""The five main centralities of one network."""

import logging
from typing import Annotated, Any, Literal

from netcd import centrality
from netcd.errors import UndefinedError, UsageError
from netcd.method import method
from netcd.network import Network
from netcd.parameters import Help
from netcd.results import NodeScores, Scores

log = logging.getLogger(__name__)

MAIN = ("degree", "closeness", "betweenness", "eigenvector", "pagerank")

Measures = Annotated[
    tuple[Literal["degree", "closeness", "betweenness", "eigenvector", "pagerank"], ...],
    Help("Compute only this measure.", flag="--measure"),
]


@method(weights="signed")
def score(network: Network, *, measures: Measures = MAIN) -> Scores:  # type: ignore[assignment]
    """Degree, closeness, betweenness, eigenvector centrality and PageRank in one go.

    Each has its default settings. A measure that is undefined on the network, as eigenvector
    centrality is on one without cycles, is skipped with a note.
    """
    if not measures:
        raise UsageError("measures cannot be empty.")
    found: dict[str, NodeScores] = {}
    skipped = {}
    for name in measures:
        try:
            found[name] = getattr(centrality, name)(network)
        except UndefinedError as error:
            if name == measures[-1] and not found:
                raise
            log.warning("Skipped %s: %s", name, error)
            skipped[name] = error.message
    details: dict[str, Any] = {"skipped": skipped} if skipped else {}
    return Scores(network, found, details=details)
