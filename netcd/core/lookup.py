"""Finding the nodes that a user names."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

import numpy as np
import polars as pl
from numpy.typing import NDArray

from netcd.core.parameters import as_argument, inline_or_file, names_file
from netcd.core.tables import KEY, LABEL, NAME
from netcd.errors import InputError, UnknownNameError

_HEADERS = ("node", "id")
_MOST_COMPARED = 20_000  # a suggestion compares with each name, in Python


def positions_of(nodes: pl.DataFrame, ids: pl.Series, wanted: Iterable[object]) -> list[int]:
    """The row of each wanted node. `ids` is what output calls the nodes."""
    texts = [text for item in wanted for text in nodes_in_text(as_argument(item), nodes[KEY])]
    names = nodes.get_column(NAME, default=nodes[KEY].clear())
    rows: dict[str, list[int]] = {}
    for spelling in (ids, pl.col(KEY), pl.col(LABEL) + ":" + pl.col(KEY), names):
        if rest := set(texts) - rows.keys():
            spelled = spelling if isinstance(spelling, pl.Series) else nodes.select(spelling)[:, 0]
            rows |= _rows_with(spelled, rest)
    for text in texts:
        if text not in rows:
            rows[text] = (names.str.to_lowercase() == text.lower()).arg_true().to_list()
        if not rows[text]:
            error = UnknownNameError(f"The network has no node {text!r}.", _hint(text, ids, names))
            raise error.about("node", text)
        if len(rows[text]) > 1:
            options = ", ".join(map(repr, ids.gather(rows[text][:5])))
            more = " ..." if len(rows[text]) > 5 else "."
            raise InputError(
                f"{text!r} could be any of {len(rows[text]):,} nodes.",
                f"Say which: {options}{more}",
            )
    return [rows[text][0] for text in texts]


def nodes_in_text(text: str, keys: pl.Series) -> Sequence[str]:
    """`@FILE` holds a node a line, or is a CSV with a `node` or `id` column."""
    if not names_file(text) or text in keys:
        return [str(text)]
    lines = [line.strip() for line in inline_or_file(text).split("\n") if line.strip()]
    if not lines:
        raise InputError(f"{text[1:]} names no nodes.", "Put one node on each line.")
    for mark in ",;\t":
        header = [cell.strip(' "').casefold() for cell in lines[0].split(mark)]
        at = [header.index(name) for name in _HEADERS if name in header]
        if at and lines[0] not in keys:
            rows = csv.reader(lines[1:], delimiter=mark)
            cells = [cell.strip() for row in rows for cell in row[at[0] : at[0] + 1]]
            # In a saved table, an apostrophe keeps a spreadsheet from running such a cell.
            return [c[1:] if re.match(r"'+[=+\-@]", c) else c for c in cells if c]
    return lines


def _rows_with(spelled: pl.Series, texts: set[str]) -> dict[str, list[int]]:
    found = spelled.is_in(pl.Series(list(texts), dtype=pl.String).implode()).arg_true()
    rows = defaultdict(list)
    for row, text in zip(found, spelled.gather(found), strict=True):
        rows[text].append(row)
    return rows


def _hint(text: str, ids: pl.Series, names: pl.Series) -> str:
    names = names.drop_nulls()
    near = names.filter(names.str.to_lowercase().str.starts_with(text.lower())).head(1).to_list()
    if near := near or get_close_matches(text, pl.concat([names, ids]).head(_MOST_COMPARED), n=1):
        return f"Did you mean {near[0]!r}?"
    if text.startswith("@"):
        return "In Python, give a file of nodes as a pathlib.Path."
    return f"Give a key such as {ids[0]!r}, Label:key or a name."


def positions_in(others: pl.DataFrame, nodes: pl.DataFrame) -> NDArray[np.int64]:
    """Where each of `nodes` is among `others`, by label and key, or -1."""
    places = others.select(LABEL, KEY, at=pl.int_range(pl.len()))
    found = nodes.select(LABEL, KEY).join(places, [LABEL, KEY], "left", maintain_order="left")
    return found["at"].fill_null(-1).to_numpy()
