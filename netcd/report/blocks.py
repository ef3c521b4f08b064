"""What a section of the page is made of. The page escapes all text but that in a chart's spec."""

import html
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from netcd.core.network import Network

SEQUENTIAL = ((0, "#f1f5fa"), (1, "#1d4f8c"))
DIVERGING = ((0, "#b5384d"), (0.5, "#f7f7f7"), (1, "#1d4f8c"))

_CONTROLS = re.compile(r"[\x00-\x1f\x7f]")


@dataclass(frozen=True)
class Chart:
    """A Plotly figure. The page supplies its font, colours, margins and width.

    `spec` is `{"data": [...], "layout": {...}}`, of plain values and NumPy arrays. NaN is a gap,
    and floats keep six digits. Users' text enters through `safe`. WebGL traces and maps are out:
    they need what the page's security policy forbids.
    """

    title: str
    reading: str
    """One plain sentence on how to read it."""
    spec: Mapping[str, Any]
    wide: bool = False
    """Takes a whole row, where other charts share one in pairs."""


@dataclass(frozen=True)
class Table:
    """Rows to search, sort and download. Pass the whole frame: the page cuts it, and says so."""

    title: str
    reading: str
    frame: pl.DataFrame
    total: int | None = None
    """How many rows there are in all, if the frame is cut already."""
    network: Network | None = None
    """Whose nodes the rows are about. With it, choosing a row chooses its node."""
    nodes: Sequence[str] = ("node", "source", "target")
    """The columns that hold ids of that network's nodes. Those that the frame lacks are ignored."""


@dataclass(frozen=True)
class Explorer:
    """The interactive drawing of a network, rendered by including `assets/explorer.html`.

    `spec` is nested dicts and lists of plain values, NumPy arrays and Series. Each array and Series
    reaches the page as a reference for `netcd.column`: see `columns.Columns`. The template sees
    `block`, and is put inside `<figure class="explorer wide">`, below the caption. Scripts get the
    spec and the network's number from `netcd.draws(".explorer", ...)`: see `assets/page.js`.
    """

    title: str
    reading: str
    spec: Mapping[str, Any]
    network: Network


@dataclass(frozen=True)
class Terms:
    """What the measures of a section mean: a plain sentence or two, by the measure's name."""

    meanings: Mapping[str, str]
    title: str = "What the measures mean"


@dataclass(frozen=True)
class Figures:
    """Key figures, by their captions. The page formats numbers, and leaves out None."""

    values: Mapping[str, Any]


@dataclass(frozen=True)
class Note:
    """Something that the reader should know, such as what was sampled or left out."""

    text: str


Block = Chart | Table | Explorer | Terms | Figures | Note


@dataclass(frozen=True)
class Section:
    title: str
    lead: str
    blocks: Sequence[Block]
    record: Mapping[str, str] = field(default_factory=dict)
    """How the result was made."""
    conclusion: str = ""
    """What was found, in a sentence. It opens the section, above the lead."""


@dataclass(frozen=True)
class Chapter:
    """One network, and what was found on it."""

    title: str
    sections: Sequence[Section]


def safe(text: object, most: int = 80) -> str:
    """Users' text, cut to `most` characters, as a Plotly label or hover shows it to the letter.

    Plotly follows some HTML tags, fills `%{...}` and hands `$...$` to MathJax. It decodes entities
    only after all that. An axis of such labels needs `"type": "category"`, or "1" is a number.
    """
    plain = _CONTROLS.sub(" ", str(text))
    if len(plain) > most:
        plain = plain[: most - 1] + "…"
    return html.escape(plain, quote=False).replace("%{", "&#37;{").replace("$", "&#36;")
