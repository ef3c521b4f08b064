"""Colours for the nodes: from values and a palette to categories, or to a colour scale."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import matplotlib
import numpy as np
import polars as pl
from matplotlib import colors as mcolors
from matplotlib.cm import ScalarMappable
from matplotlib.dates import date2num
from scipy.sparse import csr_array

from netcd.core.network import Array, Network
from netcd.core.palette import MUTED, PALETTE
from netcd.errors import InputError, UsageError, suggest
from netcd.features.references import PROPERTY
from netcd.figures.style import number
from netcd.figures.values import Variable
from netcd.mentions import arg

log = logging.getLogger(__name__)

Scale = Literal["categories", "linear", "sqrt", "log"]
Palette = Mapping[str, Any] | Sequence[Any] | mcolors.Colormap | None

MOST_CATEGORIES = 20
"""In a legend."""
_SKEWED = 20
"""The ratio of the largest value to the median, from which a linear scale shows one colour."""
_LIGHT_TO_DARK = list(matplotlib.colormaps["viridis"](np.linspace(0.88, 0, 64)))
"""Without the yellow end, which is lost on white paper."""
_HUES = np.array([0, 1, 2, 3, 5, 6, 7, 8])
"""The places in the palette of the colours that are dark enough to have a pale form."""
PALE = 0.52 + 0.48 * mcolors.to_rgba_array(PALETTE)[_HUES]
_HEX = re.compile(r"#([0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8})", re.IGNORECASE)


@dataclass(frozen=True)
class Coloring:
    """Each node's RGBA, and what explains it."""

    rgba: Array
    missing: Array
    title: str = ""
    entries: Sequence[tuple[str, Any]] = field(default=())
    """Categories, and their colours."""
    bar: ScalarMappable | None = None
    dates: bool = False
    categories: Array | None = None
    """For each node, a number from 0, or -1 for none."""

    @property
    def muted(self) -> Array:
        """The nodes that have no colour of their own."""
        return self.missing | (self.rgba == mcolors.to_rgba(MUTED)).all(axis=1)


def checked_palette(given: Any) -> Palette | str:
    """As a mapping, a list of colours, a colormap or a property's reference."""
    if not given:
        return None
    if not isinstance(given, Mapping):
        first = given[0]
        if len(given) == 1 and isinstance(first, mcolors.Colormap):
            return first
        if len(given) == 1 and isinstance(first, str):
            if first.startswith(PROPERTY):
                return first
            if first in matplotlib.colormaps:
                return matplotlib.colormaps[first]
        if not all(isinstance(item, str) and "=" in item for item in given):
            return [_checked_color(item) for item in given]
        given = dict(item.rsplit("=", 1) for item in given)
    return {_text(value): _checked_color(color) for value, color in given.items()}


def palette_in(values: Variable, colors: Variable) -> Palette:
    """The mapping that a property of colours gives to the values beside it."""
    pairs = pl.DataFrame({"value": values.column, "color": colors.column}).drop_nulls().unique()
    mapping: dict[str, Any] = {}
    for value, color in pairs.sort("value", "color").iter_rows():
        if mapping.setdefault(_text(value), rgba := _checked_color(color)) != rgba:
            raise InputError(
                f"Nodes whose {values.name} is {value!r} differ in {colors.name}.",
                f"To give each node its own, use {arg('color', PROPERTY + colors.name)}.",
            )
    return mapping


def uniform(color: Any, count: int) -> Coloring:
    return Coloring(np.tile(mcolors.to_rgba(color), (count, 1)), np.zeros(count, bool))


def coloring(values: Variable, palette: Palette, scale: Scale | None) -> Coloring:
    if scale is None and palette is None and _holds_colors(values.column):
        palette = {color: color for color in values.column.drop_nulls().unique()}
    by_value = isinstance(palette, Mapping)
    if scale == "categories" or by_value or (scale is None and _is_categorical(values)):
        return _by_category(values, palette)
    return _by_number(values, palette, scale)


def with_pale_rest(colors: Coloring, network: Network) -> Coloring:
    """Grey categories take pale colours, if there are several. Those repeat, so each category
    in turn takes the hue to which it has the fewest edges."""
    codes, grey = colors.categories, colors.muted & ~colors.missing
    if codes is None or len(rest := np.unique(codes[grey])) < 2:
        return colors
    count, ends = codes.max() + 1, np.stack([codes[network.sources], codes[network.targets]])
    ends = ends[:, (ends >= 0).all(axis=0)]
    ties = csr_array((np.ones(ends.shape[1]), tuple(ends)), shape=(count, count))
    ties += ties.T
    hues = np.full(count, len(PALETTE))  # which stands for none yet
    hues[np.setdiff1d(codes[codes >= 0], rest)] = range(len(PALETTE))
    rest = rest[np.argsort(-np.bincount(codes[grey])[rest], kind="stable")]
    for turn, code in enumerate(rest):
        row = slice(*ties.indptr[code : code + 2])
        clashes = np.bincount(hues[ties.indices[row]], ties.data[row], len(PALETTE))
        choices = np.roll(_HUES, -turn)
        hues[code] = choices[clashes[choices].argmin()]
    rgba = colors.rgba.copy()
    rgba[grey] = PALE[np.searchsorted(_HUES, hues[codes[grey]])]
    entries = [*colors.entries[:-1], (f"{len(rest):,} others, in pale colours", PALE)]
    return replace(colors, rgba=rgba, entries=entries)


def _checked_color(color: Any) -> tuple[float, ...]:
    if not mcolors.is_color_like(color):
        known = [*mcolors.CSS4_COLORS, *matplotlib.colormaps]
        raise UsageError(
            f"{color!r} is not a colour.",
            f"{suggest(str(color), known, most=3)} A palette is colours such as #0072b2, pairs of "
            "VALUE=COLOR, or one colormap.",
        )
    return mcolors.to_rgba(color)


def _text(value: Any) -> str:
    """The same for a value and for what a command line makes of it."""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def _holds_colors(column: pl.Series) -> bool:
    return column.dtype == pl.String and all(
        _HEX.fullmatch(text) or text.lower() in mcolors.CSS4_COLORS
        for text in column.drop_nulls().unique()
    )


def _is_categorical(values: Variable) -> bool:
    """Whole numbers are if they are few, or count up from 0 as stored communities do."""
    column = values.column.drop_nulls()
    if not (column.dtype.is_numeric() or column.dtype in (pl.Date, pl.Datetime)):
        return True
    if values.groups is not None or not column.dtype.is_integer():
        return bool(values.groups)
    distinct = column.n_unique()
    counts_up = (column.min(), column.max()) == (0, distinct - 1) and distinct < len(column)
    return distinct <= len(PALETTE) or counts_up


def _by_category(values: Variable, palette: Palette) -> Coloring:
    column = values.column
    column = column.cast(pl.String) if column.dtype == pl.Categorical else column
    texts = [_text(value) for value in column.drop_nulls().unique().sort()]
    codes = column.rank("dense").fill_null(0).to_numpy().astype(np.int64) - 1
    largest = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")
    if isinstance(palette, Mapping):
        _require_match(palette, texts, values.name)
        places = {text: code for code, text in enumerate(texts)}
        chosen = {places[text]: color for text, color in palette.items() if text in places}
        if len(chosen) > MOST_CATEGORIES or _holds_colors(column):
            chosen = {code: chosen[code] for code in largest if code in chosen}
    else:
        colors = _listed(palette, len(texts))
        chosen = dict(zip(np.sort(largest[: len(colors)]), colors, strict=False))

    table = mcolors.to_rgba_array([*(chosen.get(c, MUTED) for c in range(len(texts))), "white"])
    named = [(texts[code], color) for code, color in chosen.items()]
    entries = [entry for entry in named if not _HEX.fullmatch(entry[0])]
    if len(entries) > MOST_CATEGORIES:
        entries[MOST_CATEGORIES:] = [(f"and {len(entries) - MOST_CATEGORIES:,} more", "none")]
    if rest := [text for code, text in enumerate(texts) if code not in chosen]:
        entries.append((f"{len(rest):,} others" if rest[1:] else rest[0], MUTED))
    return Coloring(table[codes], codes < 0, values.name, entries, categories=codes)


def _require_match(palette: Mapping[str, Any], texts: list[str], name: str) -> None:
    known = set(texts)
    for value in (unknown := [value for value in palette if value not in known])[:1]:
        message = f"The palette has a colour for {value!r}, which is no node's {name}."
        if len(unknown) == len(palette):
            raise InputError(message, suggest(value, texts[:1000]))
        log.warning("%s", message)


def _listed(palette: Any, count: int) -> Sequence[Any]:
    if not isinstance(palette, mcolors.Colormap):
        return palette or PALETTE
    if palette.N <= MOST_CATEGORIES:
        return list(palette(np.arange(palette.N)))
    return list(palette(np.linspace(0.05, 0.95, min(count, MOST_CATEGORIES))))


def _by_number(values: Variable, palette: Any, scale: Scale | None) -> Coloring:
    dates = values.column.dtype in (pl.Date, pl.Datetime)
    numbers = date2num(values.column.to_numpy()) if dates else values.numbers("A colour scale")
    missing = np.isnan(numbers)
    low, middle, high = np.percentile(numbers[~missing], [0, 50, 100])
    if scale is None and low >= 0 and high > _SKEWED * middle and not dates:
        scale = "log" if low > high * 1e-6 else "sqrt"
    if scale == "log" and low <= 0:
        raise InputError(
            f"A log scale needs values above 0, and {values.name} has {number(low)}.",
            f"Use {arg('color_scale', 'sqrt')}.",
        )
    signed = low < 0 < high and scale != "sqrt" and not dates
    if signed:
        low, high = -max(-low, high), max(-low, high)
    elif low == high:
        low, high = sorted((low / 2, high * 1.5)) if high else (0, 1)
    norm = mcolors.LogNorm(low, high) if scale == "log" else mcolors.Normalize(low, high)
    norm = mcolors.PowerNorm(0.5, low, high) if scale == "sqrt" else norm

    if palette is None:
        palette = "coolwarm" if signed else _LIGHT_TO_DARK[:: -1 if values.lowest_first else 1]
    if isinstance(palette, list):
        stops = palette if palette[1:] else ["whitesmoke", *palette]
        palette = mcolors.LinearSegmentedColormap.from_list("palette", stops)
    bar = ScalarMappable(norm, palette)
    rgba = bar.to_rgba(np.where(missing, high, numbers))
    rgba[missing] = 1
    return Coloring(rgba, missing, values.name, bar=bar, dates=dates)
