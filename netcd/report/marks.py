"""What a drawing shows of each node: its community, its centrality, and whether it was chosen."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from netcd import centrality, communities
from netcd.errors import UndefinedError
from netcd.muting import muted
from netcd.network import Array, Network
from netcd.report.sections import heading_of, settings
from netcd.results import Links, NodeScores, Partition, Result, Scores, Selection


@dataclass(frozen=True)
class Marks:
    communities: Array
    scores: Array
    chosen: Array
    """The positions of the selection, the first choice first."""
    measure: str
    """The name of the scores."""
    sources: str
    """Which results these are."""
    record: Mapping[str, str]


def marks_of(network: Network, results: Mapping[str, Result]) -> Marks:
    """From the first results that fit. Where none does, from Leiden and PageRank."""
    partition = next((item for item in results.items() if isinstance(item[1], Partition)), None)
    selection = next((item for item in results.items() if isinstance(item[1], Selection)), None)
    ranking = _centrality(results)
    groups = partition[1] if partition else _computed("leiden", network)
    scores = ranking[1] if ranking else _computed("pagerank", network)
    assert isinstance(groups, Partition) and isinstance(scores, NodeScores)

    added = "{}, computed for this drawing"
    sources = [
        f"Communities: {partition[0] if partition else added.format('Leiden')}.",
        f"Sizes: {ranking[0] if ranking else added.format('PageRank')}.",
    ]
    if any(result.network.weighted != network.weighted for result in (groups, scores)):
        sources.append("Weights were left out, since some are not positive.")
    chosen = np.empty(0, np.int64)
    if selection and isinstance(selection[1], Selection):
        chosen = np.asarray(selection[1].positions)
        sources.append(f"Rings: {selection[0]}.")
    record = {
        use: f"{run.method}\n{settings(run.parameters)}"
        for use, run in (("Communities", groups.run), ("Sizes", scores.run))
        if run
    }
    values = np.nan_to_num(scores.values.astype(np.float64), posinf=0, neginf=0)
    return Marks(groups.values, values, chosen, heading_of(scores), " ".join(sources), record)


def _centrality(results: Mapping[str, Result]) -> tuple[str, NodeScores] | None:
    """PageRank if it is there, or else the first centrality."""
    found: list[tuple[str, NodeScores]] = []
    for heading, result in results.items():
        if isinstance(result, Scores):
            found += [(heading_of(scores), scores) for scores in result.measures.values()]
        elif isinstance(result, NodeScores):
            found.append((heading, result))
    methods = [s.run.method if s.run and s.unit == "score" else "" for _, s in found]
    for wanted in ("centrality.pagerank", "centrality."):
        for candidate, method in zip(found, methods, strict=True):
            if method.startswith(wanted):
                return candidate
    return None


def _computed(name: str, network: Network) -> Result:
    method = communities.leiden if name == "leiden" else centrality.pagerank
    with muted():
        try:
            return method(network)
        except UndefinedError:
            ends, ones = (network.sources, network.targets), np.ones(network.edge_count)
            return method(Links(network, *ends, ones, symmetric=not network.directed).to_network())
