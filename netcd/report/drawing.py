"""The drawing of a network: a dot for each node, or for each community where nodes are too many."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import coo_array, csr_array, triu

from netcd import embeddings
from netcd.communities._signs import positive_part
from netcd.core.network import Array, Network
from netcd.core.projection import Projection
from netcd.core.tables import KEY, LABEL, SOURCE, TARGET
from netcd.report.blocks import Block, Explorer, Note, Section
from netcd.report.cells import listed
from netcd.report.columns import MOST_NODES, Columns
from netcd.report.community_names import named_communities
from netcd.report.conclusions.groups import of_ties
from netcd.report.node_fields import Field, Fields, computed, fields_of, method_of
from netcd.report.records import parameters_of
from netcd.report.sections import heading_of
from netcd.report.wording import sentence
from netcd.results import Embedding, Partition, Result
from netcd.results.base import display_names

MOST_EDGES = 1_000_000
MOST_COMMUNITIES = 1000
MOST_BYTES = 18_000_000
"""Of the drawing's columns. The rest of the page is for Plotly and the tables."""

_GRID = 2**18
"""Positions are whole numbers up to this, which compress better than floats."""
_SPRINGS = 3
"""Nearly all communities touch, so each is placed by this many of its strongest ties."""

Uses = dict[str, tuple[str | None, Result]]
"""By what a result does for the drawing, its heading on the page, if any, and the result."""


def drawing_of(network: Network, results: Mapping[str, Result]) -> Section:
    fields = fields_of(network, results)
    roles = {"Communities": fields.colour, "Centrality": fields.size, "Selection": fields.rings}
    uses: Uses = {use: (f.heading, f.result) for use, f in roles.items() if f and f.result}
    if network.node_count <= MOST_NODES and network.distinct_edge_count <= MOST_EDGES:
        uses["Layout"] = _, layout = _layout(network, results)
        blocks = _nodes(network, fields, layout.values)
    else:
        blocks = _communities(network, fields)
    record = {
        use: f"{result.run.method}\n{parameters_of(result.run.method, result.run.parameters)}"
        for use, (_, result) in uses.items()
        if result.run
    }
    assert isinstance(fields.colour.result, Partition)
    conclusion = sentence(of_ties(fields.colour.result))
    return Section("Drawing", _sources(network, uses), blocks, record, conclusion)


def _layout(network: Network, results: Mapping[str, Result]) -> tuple[str | None, Embedding]:
    for heading, result in results.items():
        if isinstance(result, Embedding) and method_of(result) is embeddings.layout:
            return heading, result
    return None, computed(embeddings.layout, positive_part(network))


def _sources(network: Network, uses: Uses) -> str:
    sources = []
    if given := dict.fromkeys(f"“{heading}”" for heading, _ in uses.values() if heading):
        sources.append(f"Drawn from {listed(list(given))}.")
    if added := [
        found for use, (heading, found) in uses.items() if not heading and use != "Layout"
    ]:
        plain = any(result.network.weighted != network.weighted for result in added)
        sources.append(
            f"{listed(list(map(heading_of, added)))} {'were' if added[1:] else 'was'} computed for "
            f"this drawing{', without the weights' * plain}."
        )
    return " ".join(sources)


def _nodes(network: Network, fields: Fields, points: Array) -> list[Block]:
    spec = _spec(network.merged, points, directed=network.directed, weighted=network.weighted)
    spec |= {
        "noun": ["node", "nodes"],
        "names": display_names(network),
        "rings": 2 if fields.rings else None,
    }
    spec["fields"] = [field.spec(network) for field in fields.opening]
    stored, left_out = Columns(), []
    stored.packed([spec, network.ids])
    for field in fields.others:
        if stored.add_within(field.values, MOST_BYTES) is None:
            left_out.append(f"“{field.title}”")
        else:
            spec["fields"].append(field.spec(network))
    reading = "Each dot is a node, placed by its edges alone. Choose one to see its neighbours."
    blocks: list[Block] = [Explorer("The network", reading, spec, network)]
    if left_out:
        named = [*left_out[:5], f"{len(left_out) - 5:,} more"] if left_out[6:] else left_out
        blocks.append(Note(f"The drawing has no room for {listed(named)}."))
    return blocks


def _communities(network: Network, fields: Fields) -> list[Block]:
    groups = fields.colour.values
    every = named_communities(network, groups.to_numpy())
    drawn = every.head(MOST_COMMUNITIES).with_columns(
        pl.col("community").cast(pl.String).alias(KEY)
    )
    drawn = drawn.sort(KEY)
    dots = groups.replace_strict(drawn["community"], range(drawn.height), default=-1).to_numpy()
    ties = _between(network, dots, drawn.height)
    points = computed(embeddings.layout, _network(drawn[KEY], _strongest(ties))).values

    def totals(values: pl.Series) -> pl.Series:
        finite = np.nan_to_num(values.cast(pl.Float64).to_numpy(), posinf=0, neginf=0)
        return pl.Series(np.bincount(dots + 1, finite, drawn.height + 1)[1:])

    shown = [
        Field(fields.colour.title, "group", drawn["name"]),
        Field("Nodes", "score", drawn["nodes"]),
    ]
    if fields.rings:
        held = totals(fields.rings.values.is_not_null()).replace(0, None)
        shown.append(Field(f"Nodes of “{fields.rings.title}”", "number", held))
    for field in [fields.size, *fields.others]:
        if field.kind == "score":
            means = totals(field.values) / drawn["nodes"]
            shown.append(Field(f"Mean {field.title}", "score", means, field.result))
    spec = _spec(ties, points, directed=False, weighted=True) | {
        "noun": ["community", "communities"],
        "names": drawn["name"],
        "members": drawn["nodes"],
        "rings": 2 if fields.rings else None,
        "fields": [field.spec(network) for field in shown],
    }
    reading = "Each dot is a community. A line's weight is the number of edges between two of them."
    note = (
        f"{network.node_count:,} nodes with {network.distinct_edge_count:,} edges are too many to "
        "draw one by one."
    )
    if drawn.height < every.height:
        note += (
            f" These are the {drawn.height:,} largest of {every.height:,} communities, with "
            f"{drawn['nodes'].sum():,} of the nodes."
        )
    title = "The network, by community"
    return [Explorer(title, reading, spec, _network(drawn[KEY], ties)), Note(note)]


def _spec(matrix: csr_array, points: Array, *, directed: bool, weighted: bool) -> dict[str, Any]:
    """Each edge once, in the order of the sources, of which only `counts` are stored."""
    edges = matrix if directed else csr_array(triu(matrix))
    points = points - points.min(axis=0)
    x, y = np.rint(points.T * (_GRID / (points.max() or 1))).astype(np.uint32)
    return {
        "x": x,
        "y": y.max() - y,
        "directed": directed,
        "counts": np.diff(edges.indptr),
        "targets": edges.indices,
        "weights": edges.data.astype(np.float32) if weighted else None,
    }


def _between(network: Network, dots: Array, count: int) -> csr_array:
    """How many edges join each two different dots, in either direction. -1 is no dot."""
    edges = network.merged.tocoo()
    rows, columns = dots[edges.row], dots[edges.col]
    kept = (rows != columns) & (rows >= 0) & (columns >= 0)
    counts = coo_array((np.ones(kept.sum()), (rows[kept], columns[kept])), shape=(count, count))
    return csr_array(counts + counts.T if network.directed else counts)


def _strongest(ties: csr_array) -> csr_array:
    dense = ties.toarray()
    kept = np.zeros(dense.shape, bool)
    np.put_along_axis(kept, np.argsort(-dense, kind="stable")[:, :_SPRINGS], True, axis=1)
    return csr_array(dense * (kept | kept.T))


def _network(keys: pl.Series, ties: csr_array) -> Network:
    """Of communities, so that the page can choose one as it does a node."""
    edges = triu(ties).tocoo()
    ends = pl.DataFrame({SOURCE: edges.row, TARGET: edges.col}).cast(pl.Int32)
    return Network(pl.DataFrame({LABEL: "Community", KEY: keys}), ends, False, Projection())
