"""Detection of undirected edges that are listed once in each direction."""

import logging
from dataclasses import replace

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.core.tables import SOURCE, TARGET, EdgeTable
from netcd.mentions import arg

log = logging.getLogger(__name__)

_MATRIX_ROUNDING = 5e-7  # the last bits of single precision
_LIST_ROUNDING = 1e-15  # of double precision, since a list's numbers may be times
_TURNED = {SOURCE: TARGET, TARGET: SOURCE}
_ROW, _REPEAT = ":row", ":repeat"


def folded(arcs: pl.DataFrame, directed: bool | None) -> tuple[pl.DataFrame, bool]:
    """A matrix's edges, and whether they are directed: unless stated, if an arc has no mirror."""
    if directed or (directed is None and not _balanced(arcs)):
        return arcs, True
    mirrors = _mirrors(arcs, _MATRIX_ROUNDING)
    if directed is None and 2 * mirrors.sum() < (arcs[SOURCE] != arcs[TARGET]).sum():
        return arcs, True
    return arcs.filter(~mirrors), False


def once_each(edges: pl.DataFrame) -> pl.DataFrame | None:
    """Half of a list in which every edge has a reverse with the same values; else None."""
    loops = (edges[SOURCE] == edges[TARGET]).to_numpy()
    if loops.all() or not _balanced(edges):
        return None
    mirrors = _mirrors(edges, _LIST_ROUNDING)
    if 2 * mirrors.sum() < (~loops).sum():
        return None
    # A list made by appending its own reverse has each loop twice too.
    plain = _renamed(edges).filter(loops)
    seconds = plain.select(pl.int_range(pl.len()).over(plain.columns) % 2 == 1).to_series()
    if 2 * seconds.sum() == plain.height:
        mirrors[loops] = seconds.to_numpy()
    return edges.filter(~mirrors)


def with_pairs_once(table: EdgeTable) -> EdgeTable:
    """A table that lists every edge both ways is undirected, unless it is stated to be directed."""
    if table.directed or table.source_label != table.target_label:
        return table
    if (edges := once_each(table.frame)) is None:
        return table
    note_pairs_once(f"{table.type} edge")
    return replace(table, frame=edges, directed=False)


def note_pairs_once(edge: str) -> None:
    log.info("Every %s is listed both ways, so each pair counts once, without direction.", edge)


def note_if_direction_is_assumed(edges: pl.DataFrame) -> None:
    """Of edges whose direction nobody stated. With no reverse at all, they may well have none."""
    forth, back = _codes(edges.select(SOURCE, TARGET).filter(edges[SOURCE] != edges[TARGET]))
    if len(forth) and not pl.Series(back).is_in(pl.Series(forth).implode()).any():
        log.info(
            "Direction is assumed, as no edge has a reverse. For undirected edges: "
            f"{arg('directed', False)}."
        )


def _codes(arcs: pl.DataFrame) -> tuple[Array, Array]:
    """A hash of each arc's ends, and one of its reverse's."""
    one, other = arcs[SOURCE], arcs[TARGET].cast(arcs.schema[SOURCE])
    forth, back = (pl.DataFrame({"a": a, "b": b}) for a, b in ((one, other), (other, one)))
    return forth.hash_rows().to_numpy(), back.hash_rows().to_numpy()


def _balanced(arcs: pl.DataFrame) -> bool:
    """A quick test that nearly every directed list fails."""
    forth, back = _codes(arcs)
    return bool(forth.sum() == back.sum())


def _renamed(arcs: pl.DataFrame) -> pl.DataFrame:
    """Polars would take a property called * for a pattern."""
    return pl.DataFrame(c if c.name in _TURNED else c.alias(str(i)) for i, c in enumerate(arcs))


def _mirrors(arcs: pl.DataFrame, rounding: float) -> Array:
    """Marks one of each two arcs that are each other's reverse and have the same values."""
    plain = _renamed(arcs)
    floats = [column.name for column in plain if column.dtype.is_float()]
    exact = [name for name in plain.columns if name not in floats]
    plain = plain.with_row_index(_ROW).sort([*floats, _ROW])
    repeated = plain.select(exact).is_duplicated().any()  # ten times quicker than the numbering
    number = pl.int_range(pl.len()).over(exact) if repeated else pl.lit(0)
    plain = plain.with_columns(number.alias(_REPEAT))
    forth = plain.filter(pl.col(SOURCE) < pl.col(TARGET))
    back = plain.filter(pl.col(SOURCE) > pl.col(TARGET)).rename(_TURNED)
    pairs = forth.join(back, on=[*exact, _REPEAT], nulls_equal=True, suffix=" back")
    for name in floats:
        one, other = pl.col(name), pl.col(f"{name} back")
        pairs = pairs.filter(one.eq_missing(other) | ((one - other).abs() <= rounding * one.abs()))
    marked = np.zeros(arcs.height, np.bool_)
    marked[pairs[f"{_ROW} back"].to_numpy()] = True
    return marked
