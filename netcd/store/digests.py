"""Digests for a run's record: of the data that it read."""

import glob
import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from fnmatch import filter as matching
from typing import Any

import numpy as np
import polars as pl

from netcd import catalog
from netcd.construct.half_products import half_of
from netcd.core.network import Network
from netcd.core.tables import KEY, LABEL, NAME, SOURCE, TARGET, TYPE, properties_of
from netcd.results import Result

SERIES = "[0-9]*"
"""Ends the pattern that stands for many numbered columns."""
_FEWEST_IN_A_SERIES = 50


def of_inputs(result: Result) -> dict[str, Any]:
    """The size of a result's network, and digests of what its fingerprint leaves out."""
    network = result.network
    about = {
        "nodes": network.node_count,
        "edges": network.summary["edges"],
        "directed": network.directed,
    }
    if network.origin is None or result.run is None:
        return about | {"stored": network.origin is not None}
    names = _series_as_patterns(network)
    names += [NAME] * catalog.facts(result).reads_names
    listed = half_of(network) is None  # or else the fingerprint covers all there is to the edges
    return about | {
        "stored": True,
        "reads_only_named": True,
        "keys": of_keys(network),
        "node_properties": of_node_properties(network, names),
        "edge_properties": of_edge_properties(network, properties_of(network.edges))
        if listed
        else {},
        "factored": not listed,
        "beneath": of_what_is_merged(network),
        "exact_parameters": _survives_json(network.projection.parameters or {}),
    }


def of_keys(network: Network) -> str:
    return of_columns([network.nodes[LABEL], network.nodes[KEY]])


def of_node_properties(network: Network, names: Iterable[str]) -> dict[str, str]:
    """By name, or by a pattern for a series of numbered columns."""
    columns = {column.name: column for column in network.nodes}
    return {name: of_columns(columns[n] for n in columns_of(network, [name])) for name in names}


def columns_of(network: Network, names: Iterable[str]) -> list[str]:
    known = network.nodes.columns
    return [
        c for name in names for c in ([name] if name in known else sorted(matching(known, name)))
    ]


def of_edge_properties(network: Network, names: Iterable[str]) -> dict[str, str]:
    return {n: _along_edges(network, network.edges[n]) for n in names if n in network.edges.columns}


def of_what_is_merged(network: Network) -> str:
    """The edges' types, and the network on which a metapath was counted."""
    if network.base:
        return network.base.fingerprint
    types = network.edges[TYPE]
    return _along_edges(network, types.cast(pl.String)) if types.n_unique() > 1 else ""


def _along_edges(network: Network, column: pl.Series) -> str:
    ends = [network.sources, network.targets]
    if not network.directed:
        ends = [np.minimum(*ends), np.maximum(*ends)]
    frame = pl.DataFrame({SOURCE: ends[0], TARGET: ends[1], ":value": column})
    return of_columns(frame.sort(frame.columns))


def _series_as_patterns(network: Network) -> list[str]:
    """`w1` to `w1433` share one digest, since every command reads every record."""
    names = properties_of(network.nodes)
    asked = set(columns_of(network, network.projection.attributes))
    patterns = [re.sub(r"[0-9]+$", SERIES, glob.escape(n)) if n in asked else n for n in names]
    sizes = Counter(patterns)
    pairs = zip(names, patterns, strict=True)
    return list(dict.fromkeys(p if sizes[p] >= _FEWEST_IN_A_SERIES else n for n, p in pairs))


def of_columns(columns: Iterable[pl.Series]) -> str:
    digest = hashlib.sha256()
    for column in columns:
        if column.dtype == pl.List and column.explode().dtype.is_numeric():
            digest.update(column.list.len().fill_null(0).to_numpy().tobytes())
            column = column.explode().drop_nulls()
        if column.dtype.is_numeric():
            digest.update(column.is_null().to_numpy().tobytes())
            digest.update(column.fill_null(0).to_numpy().tobytes())
        else:
            digest.update(column.alias("v").to_frame().write_ndjson().encode())
    return digest.hexdigest()[:12]


def _survives_json(parameters: Mapping[str, Any]) -> bool:
    try:
        json.dumps(dict(parameters))
    except TypeError:
        return False
    return True
