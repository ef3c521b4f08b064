"""A first look at a network: the analyses that suit its size, for a report with no study."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field

from netcd import communities, links, selection
from netcd.centrality._score import score
from netcd.core.logs import muted
from netcd.core.network import Network
from netcd.errors import InputError, UndefinedError
from netcd.report.chapters import quick_profile
from netcd.results import Partition, Result

log = logging.getLogger(__name__)

EXACT_WORK = 1e9
"""Nodes times edges, up to which betweenness is exact. With weights, a fifth of that."""
SAMPLES = 500
CHOSEN = 10
MOST_FOR_REPEATS = 50_000
MOST_FOR_LINKS = 2_000_000
"""Both in edges."""
JUDGED = 100


@dataclass
class Overview:
    results: dict[str, Result] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def add(self, heading: str, analysis: Callable[[], Result]) -> Result | None:
        """An analysis that has no answer on this network becomes a note."""
        log.info("%s ...", heading)
        try:
            with muted():
                self.results[heading] = analysis()
        except (InputError, UndefinedError) as error:
            self.skip(heading, error.message)
        return self.results.get(heading)

    def skip(self, heading: str, reason: str) -> None:
        self.notes.append(f"{heading}: left out. {reason}")
        log.warning("%s", self.notes[-1])


def overview(network: Network, *, seed: int = 0) -> Overview:
    """The profile, the main centralities, communities, a selection and a trial of predictors."""
    found, edges = Overview({"Profile": quick_profile(network)}), network.summary["distinct_edges"]
    if not edges:
        found.skip("Centralities, communities, selection and links", "They need edges.")
        return found

    work = network.node_count * network.merged.nnz * (5 if network.weighted else 1)
    samples = SAMPLES if work > EXACT_WORK else None
    found.add("Centralities", lambda: score(network, samples=samples, seed=seed))

    groups = found.add("Communities", lambda: communities.leiden(network, seed=seed))
    if isinstance(groups, Partition) and (asked := network.projection.attributes):
        found.add(
            "Traits of communities",
            lambda: communities.describe(network, groups=groups, attributes=asked),
        )

    k = min(CHOSEN, network.node_count)
    found.add("A diverse selection", lambda: selection.coverage(network, k=k))

    trial = "Link prediction"
    if edges > MOST_FOR_LINKS:
        reason = f"The network has over {MOST_FOR_LINKS:,} edges: run netcd links evaluate."
        found.skip(trial, reason)
    elif edges > MOST_FOR_REPEATS:
        found.add(trial, lambda: links.evaluate(network, repeats=1, samples=JUDGED, seed=seed))
    else:
        found.add(trial, lambda: links.evaluate(network, seed=seed))
    return found
