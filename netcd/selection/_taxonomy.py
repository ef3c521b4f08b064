"""IA-Select over a taxonomy of categories."""

import logging
from typing import Annotated

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd.communities._grouping import groups_of, numbered
from netcd.core.network import Network
from netcd.core.parameters import Help
from netcd.embeddings._query import Query
from netcd.embeddings._vectors import Embedded
from netcd.errors import InputError
from netcd.features.references import PROPERTY, Reference, ReferenceHelp
from netcd.method import method
from netcd.results import Selection
from netcd.selection._candidates import CandidatePool, best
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

Categories = Annotated[
    Reference,
    ReferenceHelp(
        "The categories: a community method's name, or property:NAME, which may hold lists and "
        "paths such as a/b/c.",
        metavar="GROUPS",
        takes="groups",
    ),
]
Discount = Annotated[
    float,
    Help("The share of a category's weight that its best node uses up.", above=0, at_most=1),
]


@method(weights="signed")
def taxonomy(
    network: Network,
    *,
    k: Count = 10,
    groups: Categories = "leiden",
    discount: Discount = 0.5,
    relevance: Relevance = "pagerank",
    query: Query = None,
    relevance_weight: RelevanceWeight = 0.2,
    shortlist: Shortlist = None,
    embedding: Embedded = None,
    among: Among = (),
    include: Include = (),
    exclude: Exclude = (),
) -> Selection:
    """IA-Select: intent-aware diversification over categories.

    A node in a/b/c is in a/b and in a too. Each node shares its relevance out among its categories,
    which gives their weights. A node serves one with the chance discount times its relevance over
    the category's highest. Each choice serves the most weight that is still unserved, and that is
    its score. Nodes without a category are passed over.

    >>> network = netcd.from_networkx(nx.barbell_graph(4, 0))
    >>> netcd.selection.taxonomy(network, k=2).nodes
    ['3', '4']

    Agrawal, Gollapudi, Halverson and Ieong, Diversifying search results (2009).
    """
    asked = Retrieval.of(network, query, relevance_weight, shortlist, embedding)
    names = _categories(network, groups)
    members = _memberships(names)
    counts = np.diff(members.indptr)
    if not counts.any():
        raise InputError(f"No node has a value of {names.name}.", "Choose other groups.")
    if not counts.all():
        log.warning("%s nodes have no category: they are passed over.", f"{(counts == 0).sum():,}")
    pool = CandidatePool.of(network, k, among, include, exclude, asked.able(counts > 0))
    pool, worth = asked.narrowed(pool, relevance)

    unserved = (worth / np.maximum(counts, 1)) @ members
    unserved /= unserved.sum() or 1
    serves = csr_array(members * worth[:, None])
    highest = serves.max(axis=0).toarray().ravel()
    serves.data *= discount / np.where(highest > 0, highest, 1)[serves.indices]

    free, chosen, scores = pool.free.copy(), pool.forced.tolist(), []
    for step in range(pool.k):
        gains = serves @ unserved
        if step == len(chosen):
            chosen.append(best(gains if gains[free].any() else worth, free))
        node, own = chosen[step], serves[[chosen[step]]]
        free[node] = False
        scores.append(gains[node])
        unserved[own.indices] *= np.maximum(1 - own.data, 0)
    details = {"groups": members.shape[1], "groups_reached": len(set(members[chosen].indices))}
    shown = (names.gather(chosen).alias("group"),)
    return asked.shown(
        Selection(network, np.array(chosen), np.array(scores), columns=shown, details=details)
    )


def _categories(network: Network, groups: Reference) -> pl.Series:
    if isinstance(groups, str) and groups.startswith(PROPERTY):
        for name, dtype in network.attributes.schema.items():
            if dtype == pl.List and name.casefold() == groups.removeprefix(PROPERTY).casefold():
                return network.nodes[name].alias(groups)
    return groups_of(network, groups)


def _memberships(names: pl.Series) -> csr_array:
    """1 where a node is in a category, or in one below it."""
    pairs = pl.DataFrame({"name": names}).with_row_index("node")
    if names.dtype == pl.List:
        pairs = pairs.filter(pl.col("name").list.len() > 0).explode("name")
    pairs = pairs.drop_nulls()
    if pairs["name"].dtype == pl.String:
        steps = pl.element().str.strip_chars()
        path = pl.col("name").str.split("/").list.eval(steps.filter(steps != ""))
        pairs = pairs.with_columns(path).filter(pl.col("name").list.len() > 0)
        pairs = pairs.with_columns(depth=pl.int_ranges(1, pl.col("name").list.len() + 1))
        ancestor = pl.col("name").list.head(pl.col("depth")).list.join("/")
        pairs = pairs.explode("depth").select("node", ancestor)
    pairs = pairs.unique()
    places = pairs["node"].to_numpy(), numbered(pairs["name"])
    return csr_array((np.ones(pairs.height), places), shape=(len(names), pairs["name"].n_unique()))
