"""Matrices and adjacency lists give an undirected edge twice, once from each end."""

import polars as pl

from netcd.tables import SOURCE, TARGET

_REPEAT = ":repeat"


def folded(arcs: pl.DataFrame, directed: bool | None) -> tuple[pl.DataFrame, bool]:
    """The edges, and whether they are directed: unless the user says, if an arc has no mirror."""
    if directed:
        return arcs, True
    numbered = arcs.with_columns(pl.int_range(pl.len()).over(arcs.columns).alias(_REPEAT))
    mirrors = numbered.rename({SOURCE: TARGET, TARGET: SOURCE})
    lone = numbered.join(mirrors, on=numbered.columns, how="anti", maintain_order="left")
    if directed is None and lone.height:
        return arcs, True
    forward = pl.col(SOURCE) <= pl.col(TARGET)
    return pl.concat([arcs.filter(forward), lone.filter(~forward).drop(_REPEAT)]), False
