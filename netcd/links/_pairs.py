"""The pairs that a user asks about, from a table or a list."""

from collections.abc import Iterable
from contextlib import suppress
from os import PathLike, fspath

import numpy as np
import polars as pl

from netcd.core.logs import muted
from netcd.core.network import Array, Network
from netcd.core.parameters import FileArgument
from netcd.core.tables import LABEL, SOURCE, TARGET
from netcd.errors import InputError, NetcdError, UsageError
from netcd.formats import Reading, read_tables
from netcd.links._candidates import default_sources, label_targets
from netcd.links._request import AskedPairs

_PLAINLY = "Save the pairs as CSV in UTF-8, with the columns source and target."
_SCHEMA = {SOURCE: pl.String, TARGET: pl.String}
_LABELS = {SOURCE: ":source label", TARGET: ":target label"}


def asked_pairs(
    network: Network, pairs: AskedPairs, usual: Array | None = None
) -> tuple[Array, Array]:
    """The positions of the sources and of the targets.

    A bare key is one of the `usual` nodes, or by default of those that edges have at its end.
    """
    if not isinstance(pairs, FileArgument | PathLike):
        if isinstance(pairs, str):
            raise UsageError("pairs cannot be text.", "Give a list of pairs, or a pathlib.Path.")
        return _positions(network, _listed(pairs), usual)
    path = fspath(pairs)
    # A first row that names two nodes is a pair, however much it looks like a header.
    with muted(), suppress(NetcdError):
        return _positions(network, read_pairs(path, header=False), usual)
    try:
        texts = read_pairs(path, header=None)
    except InputError as error:  # the reading flags that a hint may name are for the network's file
        hint = _PLAINLY if error.parameters else error.hint
        raise InputError(error.message, hint) from None
    try:
        return _positions(network, texts, usual)
    except InputError as error:
        raise InputError(f"{path}: {error.message}", error.hint) from None


def _listed(pairs: Iterable[object]) -> pl.DataFrame:
    if isinstance(pairs, pl.DataFrame):
        pairs = pairs[:, :2].iter_rows()
    rows = []
    for pair in pairs if isinstance(pairs, Iterable) else [pairs]:
        ends = list(pair) if isinstance(pair, Iterable) and not isinstance(pair, str) else []
        if len(ends) != 2:
            raise UsageError(f"pairs holds {pair!r}, which is not a source and a target.")
        rows.append([str(end) for end in ends])
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def read_pairs(path: str, *, header: bool | None) -> pl.DataFrame:
    parts = [
        table.frame.select(
            SOURCE,
            TARGET,
            pl.lit(table.source_label).alias(_LABELS[SOURCE]),
            pl.lit(table.target_label).alias(_LABELS[TARGET]),
        )
        for table in read_tables(path, Reading(header=header)).edges
    ]
    return pl.concat(parts) if parts else pl.DataFrame(schema=_SCHEMA)


def _positions(network: Network, texts: pl.DataFrame, usual: Array | None) -> tuple[Array, Array]:
    sources, targets = texts[SOURCE], texts[TARGET]
    if len(network.labels) > 1:
        starts = default_sources(network) if usual is None else usual
        ends = label_targets(network, starts) if usual is None else usual
        sources = _with_labels(network, texts, SOURCE, starts)
        targets = _with_labels(network, texts, TARGET, ends)
    return _found(network, sources), _found(network, targets)


def _with_labels(network: Network, texts: pl.DataFrame, end: str, usual: Array) -> pl.Series:
    """User 1 is not Movie 1: a bare key takes its table's label, or the one usual at its end."""
    labels = network.nodes[LABEL].filter(usual).unique().to_list()
    guesses = [pl.col(_LABELS[end])] if _LABELS[end] in texts.columns else []
    guesses += [pl.lit(label) for label in labels if len(labels) == 1]
    spelled = [pl.col(end), *(guess + ":" + pl.col(end) for guess in guesses)]
    known = (pl.when(text.is_in(network.ids.implode())).then(text) for text in spelled)
    return texts.select(pl.coalesce(*known, pl.col(end))).to_series()


def _found(network: Network, texts: pl.Series) -> Array:
    distinct = texts.unique(maintain_order=True)
    found = texts.replace_strict(distinct, network.find(distinct), return_dtype=pl.Int64)
    return found.to_numpy().astype(np.int64)
