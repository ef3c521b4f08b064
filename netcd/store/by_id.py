"""Lines up tables by internal id. Ids are mostly dense, and often in the same order."""

from collections.abc import Sequence

import polars as pl

from netcd.store.nodes import ID

_SPARSEST_TABLE = 20


class RowsById:
    """Finds the row of a node or relationship among distinct ids."""

    def __init__(self, ids: pl.Series) -> None:
        self._ids, self._rows = ids, pl.int_range(len(ids), dtype=pl.UInt32, eager=True)
        self._table, numbers = None, ids.to_numpy()
        if len(ids):
            # A table by id is ten times faster than hashing. Its ends are for all ids beyond them.
            self._low, self._high = int(numbers.min()) - 1, int(numbers.max()) + 1
            if (size := self._high - self._low + 1) < _SPARSEST_TABLE * len(ids):
                self._table = self._rows.clear(size).scatter(ids - self._low, self._rows)

    def of(self, ids: pl.Series) -> pl.Series:
        """Null for one that is not among them."""
        if self._table is None:
            return ids.replace_strict(self._ids, self._rows, default=None).cast(pl.UInt32)
        return self._table.gather(ids.clip(self._low, self._high) - self._low).alias(ids.name)


def beside(rows: pl.DataFrame, more: pl.DataFrame) -> pl.DataFrame:
    """A left join on `ID`, which is distinct in `more`."""
    columns = [column for column in more if column.name != ID]
    if not more.height:
        columns = [column.clear(rows.height) for column in columns]
    elif not rows[ID].equals(more[ID]):
        found = RowsById(more[ID]).of(rows[ID])
        columns = [column.gather(found) for column in columns]
    return rows.with_columns(columns)


def adding_ids(frames: Sequence[pl.DataFrame]) -> list[pl.DataFrame]:
    """The first frame, and those of the others whose `ID`s are not simply the same."""
    first, *others = frames
    return [first, *(rows for rows in others if not rows[ID].equals(first[ID]))]


def once_each(rows: pl.DataFrame, *, last: bool = False) -> pl.DataFrame:
    """The first row of each `ID`, or the last. Counting them is far cheaper than marking them."""
    ids = rows[ID]
    if ids.n_unique() == len(ids):
        return rows
    return rows.filter(ids.is_last_distinct() if last else ids.is_first_distinct())
