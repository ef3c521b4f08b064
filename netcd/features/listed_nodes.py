"""Nodes that a request lists. One that the network lacks is no mistake: it may be newer."""

import logging
import re
from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl

from netcd.construct.names import labels_on
from netcd.core.lookup import nodes_in_text
from netcd.core.network import Array, Network
from netcd.core.parameters import as_argument, inline_or_file, names_file
from netcd.core.per_network import per_network
from netcd.core.tables import KEY, LABEL
from netcd.errors import UsageError
from netcd.features.node_sets import nodes_in_any
from netcd.mentions import arg

log = logging.getLogger(__name__)

TEXT, AT = "text", "at"


def nodes_excluded(network: Network, exclude: Iterable[object]) -> Array:
    """A mask, from nodes, files of nodes, labels and conditions."""
    sets, nodes, keys = [], list[str](), network.nodes[KEY]
    texts = list(map(as_argument, exclude))
    if isinstance(exclude, Mapping) or any(holds_pairs(network, text) for text in texts):
        raise UsageError(
            f"Here {arg('exclude')} takes a list of nodes, and not one for each source.",
            "Only the methods of links, such as links embedding, exclude by source.",
        )
    for text in texts:
        # A comparison that lacks its where: must not pass for an unknown key.
        compares = any(sign in text for sign in ("<", ">", " = "))
        group = compares or text in _labels(network)
        if text.startswith(("where:", "label:")) or (group and text not in keys):
            sets.append(text)
        elif not names_file(text) or text in keys or inline_or_file(text).strip():
            nodes += nodes_in_text(text, keys)
    marked = nodes_in_any(network, sets)
    if nodes:
        marked[excluded_matches(network, pl.Series(nodes))[AT].to_numpy()] = True
    return marked


def holds_pairs(network: Network, text: str) -> bool:
    """Whether it is an `@FILE` with the columns source and target."""
    is_file = names_file(text) and text not in network.nodes[KEY]
    header = inline_or_file(text).strip().partition("\n")[0] if is_file else ""
    return {"source", "target"} <= set(re.split(r'[,;\t"\s]+', header.casefold()))


def excluded_matches(network: Network, texts: pl.Series) -> pl.DataFrame:
    """As `matches`, with a note on the texts that match nothing."""
    texts = texts.unique(maintain_order=True)
    found = matches(network, texts)
    if len(unknown := texts.filter(~texts.is_in(found[TEXT].implode()))):
        count = f"{len(unknown):,}"
        log.info("Excluded nodes that the network lacks: %s, such as %r.", count, unknown[0])
    return found


def positions_or_none(network: Network, texts: Iterable[str]) -> pl.Series:
    """Null for a text that stands for no node, or for several."""
    wanted = pl.Series(list(texts), dtype=pl.String)
    found = matches(network, wanted.unique()).unique(TEXT, keep="none")
    return wanted.replace_strict(*found, default=None, return_dtype=pl.Int64)


def matches(network: Network, texts: pl.Series) -> pl.DataFrame:
    """Every node that each text could stand for, by the spellings that `Network.find` takes."""
    spellings, lower_case = _spellings(network)
    found = _looked_up(spellings, texts, texts)
    rest = texts.filter(~texts.is_in(found[TEXT].implode()))
    return pl.concat([found, _looked_up(lower_case, rest, rest.str.to_lowercase())])


def _looked_up(table: pl.DataFrame, texts: pl.Series, spelled: pl.Series) -> pl.DataFrame:
    first = table[TEXT].search_sorted(spelled, "left").to_numpy().astype(np.int64)
    counts = table[TEXT].search_sorted(spelled, "right").to_numpy() - first
    which = np.repeat(np.arange(len(texts)), counts)
    rows = (first - counts.cumsum() + counts)[which] + np.arange(len(which))
    return pl.DataFrame([texts.gather(which).alias(TEXT), table[AT].gather(rows)])


@per_network
def _spellings(network: Network) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Sorted texts with their nodes' positions: as written, and then names in lower case."""
    nodes, at = network.nodes, pl.int_range(network.node_count, eager=True)
    names = nodes[KEY].clear(len(at)) if network.names is None else network.names

    def table(spelled: pl.Series) -> pl.DataFrame:
        return pl.DataFrame({TEXT: spelled, AT: at}).drop_nulls()

    known = table(network.ids)
    for spelled in (nodes[KEY], nodes[LABEL] + ":" + nodes[KEY], names):
        known = pl.concat([known, table(spelled).join(known, TEXT, "anti")])
    return known.sort(TEXT).rechunk(), table(names.str.to_lowercase()).sort(TEXT).rechunk()


@per_network
def _labels(network: Network) -> frozenset[str]:
    return frozenset(labels_on(network.nodes))
