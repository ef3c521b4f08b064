"""The top-k baseline."""

from netcd.core.method_facts import Facts
from netcd.core.network import Network
from netcd.embeddings._query import Query
from netcd.embeddings._vectors import Embedded
from netcd.method import method
from netcd.results import Selection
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


@Facts(title="Selection: top")
@method(weights="signed")
def top(
    network: Network,
    *,
    k: Count = 10,
    relevance: Relevance = "pagerank",
    query: Query = None,
    relevance_weight: RelevanceWeight = 0.2,
    shortlist: Shortlist = None,
    embedding: Embedded = None,
    among: Among = (),
    include: Include = (),
    exclude: Exclude = (),
) -> Selection:
    """Top k nodes by relevance, with no diversification.

    This is the baseline for the other methods. The score is the relevance.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> netcd.selection.top(network, k=3, relevance="degree").nodes
    ['33', '0', '32']

    Murty and Biswas, Centrality and Diversity in Search (2019).
    """
    asked = Retrieval.of(network, query, relevance_weight, shortlist, embedding)
    pool, scores = asked.ordered(k, among, include, exclude, relevance)
    chosen = pool.ranked(scores)
    return asked.shown(Selection(network, chosen, scores[chosen]))
