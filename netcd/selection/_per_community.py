"""The most relevant nodes of each group, in turn."""

import logging
from typing import Annotated, Literal

import numpy as np
import polars as pl

from netcd.communities._grouping import Groups, groups_of, numbered
from netcd.core.network import Network
from netcd.core.parameters import Help
from netcd.embeddings._query import Query
from netcd.embeddings._vectors import Embedded
from netcd.method import method
from netcd.results import Selection
from netcd.selection._candidates import in_order
from netcd.selection._options import (
    Among,
    Count,
    Exclude,
    Include,
    Relevance,
    RelevanceWeight,
    Shortlist,
)
from netcd.selection._retrieval import Retrieval

log = logging.getLogger(__name__)

Quota = Annotated[
    Literal["equal", "proportional"],
    Help("Give each group the same number of places, or places in proportion to its size."),
]


@method(weights="signed")
def per_community(
    network: Network,
    *,
    k: Count = 10,
    groups: Groups = "leiden",
    quota: Quota = "equal",
    relevance: Relevance = "pagerank",
    query: Query = None,
    relevance_weight: RelevanceWeight = 0.2,
    shortlist: Shortlist = None,
    embedding: Embedded = None,
    among: Among = (),
    include: Include = (),
    exclude: Exclude = (),
) -> Selection:
    """Stratified selection: the most relevant nodes of each group in turn.

    With equal quotas every group gets a place before any gets another, and the more relevant node
    goes first. With proportional ones the next place goes to the group with the largest size / (2
    places + 1), which is Sainte-Laguë's rule. Included nodes use up their groups' places, and a
    group that runs out of nodes leaves its places to the others. The score is the relevance.

    >>> network = netcd.from_networkx(nx.barbell_graph(4, 0))
    >>> netcd.selection.per_community(network, k=2).nodes
    ['3', '4']

    Balinski and Young, Fair Representation (1982).
    """
    asked = Retrieval.of(network, query, relevance_weight, shortlist, embedding)
    names = groups_of(network, groups)
    group = numbered(names)
    grouped = group >= 0
    if not grouped.all():
        log.warning("%s nodes are in no group: they are passed over.", f"{(~grouped).sum():,}")
    pool, scores = asked.ordered(k, among, include, exclude, relevance, grouped)

    queue = np.r_[pool.forced, in_order(scores, pool.free)]
    ahead = pl.DataFrame({"group": group[queue]}).select(pl.int_range(pl.len()).over("group"))
    sizes = np.bincount(group + 1)[group[queue] + 1] if quota == "proportional" else 1
    claims = sizes / (2 * ahead.to_series().to_numpy() + 1)
    claims[: len(pool.forced)] = np.inf
    chosen = queue[np.argsort(-claims, kind="stable")[: pool.k]]

    reached = names.gather(chosen).alias("group")
    details = {"groups": int(group.max()) + 1, "groups_reached": reached.drop_nulls().n_unique()}
    return asked.shown(
        Selection(network, chosen, scores[chosen], columns=(reached,), details=details)
    )
