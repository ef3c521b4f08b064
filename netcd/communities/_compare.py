"""Agreement between partitions: NMI and ARI."""

import logging
from collections.abc import Sequence
from itertools import combinations
from typing import Annotated, Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd import communities
from netcd.communities._cover_agreement import omega, overlapping_nmi
from netcd.communities._grouping import groups_of, numbered
from netcd.construct.names import has_property, property_named
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.tables import properties_of
from netcd.errors import UndefinedError
from netcd.features.classes import without_blanks
from netcd.features.references import PROPERTY, Reference, ReferenceHelp, resolver
from netcd.mentions import arg
from netcd.method import method, ready_methods
from netcd.results import Cover, Table

log = logging.getLogger(__name__)

Compared = Annotated[
    Sequence[Reference],
    ReferenceHelp(
        "A community method's name, or property:NAME. By default leiden.",
        metavar="GROUPS",
        takes="groups",
    ),
]
Against = Annotated[
    Sequence[Reference],
    ReferenceHelp(
        f"What to compare with, given as for {arg('groups')}. By default leiden, or for leiden "
        "louvain.",
        metavar="GROUPS",
        takes="groups",
    ),
]


@Facts(
    title="Communities: compare",
    table=("Pairs of groupings", "The nearer to 1, the more two groupings agree."),
    chart="groupings",
)
@method(weights="signed")
def compare(network: Network, *, groups: Compared = (), against: Against = ()) -> Table:
    """NMI and ARI between partitions, or against a node property.

    Each pair gets its normalised mutual information, 2 I(X, Y) / (H(X) + H(Y)), and its adjusted
    Rand index. Both are 1 for identical partitions; only ARI is corrected for chance. Nodes that
    lack either value are left out and counted. The summary repeats the first row. Where either
    grouping overlaps, or is a property with lists, the columns hold overlapping NMI and the omega
    index.

    >>> network = netcd.from_networkx(nx.barbell_graph(4, 0))
    >>> netcd.communities.compare(network, groups=["leiden", "louvain"]).details["ari"]
    1.0

    Hubert and Arabie, Comparing partitions (1985).
    """
    references = [*(groups or ["leiden"]), *against]
    if len(references) == 1:
        references.append("louvain" if references == ["leiden"] else "leiden")
    found: dict[str, Array | csr_array] = {}
    for reference in references:
        column = _lists_of(network, reference)
        column = groups_of(network, reference) if column is None else column
        name, copies = column.name, 1
        while name in found:
            copies += 1
            name = f"{column.name} {copies}"
        found[name] = _members(column) if column.dtype.is_nested() else numbered(column)
        if not column.dtype.is_nested() and (absent := column.null_count()):
            log.warning("Left out %s nodes that have no %s.", f"{absent:,}", name)
    rows = [_agreement(first, second, found) for first, second in combinations(found, 2)]
    details = {figure: rows[0][figure] for figure in ("nmi", "ari", "left_out")}
    return Table(network, pl.DataFrame(rows), details=details)


def _lists_of(network: Network, reference: Reference) -> pl.Series | None:
    """Each node's communities, if the reference stands for groups that may overlap."""
    if isinstance(reference, Cover):
        return resolver(network, reference)()[0]
    if not isinstance(reference, str):
        return None
    if reference in (methods := ready_methods(communities, Cover)):
        return resolver(network, reference, methods)()[0]
    name, known = reference.removeprefix(PROPERTY), properties_of(network.nodes)
    if name == reference or not has_property(name, known):
        return None
    column = network.nodes[property_named("node property", name, known)]
    return column.alias(reference) if column.dtype == pl.List else None


def _members(lists: pl.Series) -> csr_array:
    """A 1 for each node and each of its groups. A node without a list is in none."""
    rows = lists.to_frame("group").with_row_index().explode("group")
    rows = rows.with_columns(without_blanks(rows["group"])).drop_nulls().unique()
    if rows.is_empty():
        raise UndefinedError(f"No node has a value of {lists.name}.", "Choose other groups.")
    groups = numbered(rows["group"])
    places = rows["index"].to_numpy(), groups
    return csr_array((np.ones(len(groups), np.int64), places), (len(lists), groups.max() + 1))


def _as_members(groups: Array | csr_array, kept: Array) -> csr_array:
    if isinstance(groups, np.ndarray):
        return _members(pl.Series(groups[kept, None]).arr.to_list())
    return groups[kept]


def _agreement(first: str, second: str, found: dict[str, Array | csr_array]) -> dict[str, Any]:
    x, y = found[first], found[second]
    both = np.ones(x.shape[0], bool)
    for groups in (x, y):
        if isinstance(groups, np.ndarray):
            both &= groups >= 0
    if not both.any():
        raise UndefinedError(f"No node has both {first} and {second}.", "Choose other groups.")
    if isinstance(x, np.ndarray) and isinstance(y, np.ndarray):
        x, y = x[both], y[both]
        rows, columns, cells = (np.unique(v, return_counts=True)[1] for v in (x, y, x << 32 | y))
        nmi, ari = _nmi(rows, columns, cells), adjusted_rand_index(rows, columns, cells)
    else:
        covers = _as_members(x, both), _as_members(y, both)
        rows, columns = (np.unique(cover.indices) for cover in covers)
        nmi, ari = overlapping_nmi(*covers), omega(*covers)
    return {
        "first": first,
        "second": second,
        "nmi": nmi,
        "ari": ari,
        "groups_1": len(rows),
        "groups_2": len(columns),
        "nodes": int(both.sum()),
        "left_out": int((~both).sum()),
    }


def _nmi(rows: Array, columns: Array, cells: Array) -> float:
    """I(x, y) = H(x) + H(y) - H(x, y)."""
    apart = _entropy(rows) + _entropy(columns)
    return max(0.0, round(2 - 2 * _entropy(cells) / apart, 14)) if apart else 1.0


def _entropy(counts: Array) -> float:
    shares = counts / counts.sum()
    return float(-(shares * np.log(shares)).sum())


def adjusted_rand_index(rows: Array, columns: Array, cells: Array) -> float:
    """From the pairs of nodes that share a group, in Python's integers, which cannot overflow."""
    first, second, both, pairs = (
        int((counts * (counts - 1) // 2).sum()) for counts in (rows, columns, cells, rows.sum())
    )
    most = pairs * (first + second) - 2 * first * second
    return 2 * (pairs * both - first * second) / most if most else 1.0
