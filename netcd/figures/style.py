"""What all figures share: their settings, their text, and how they are saved."""

import re
from collections.abc import Iterable
from contextlib import AbstractContextManager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from netcd.core.file_guard import reserve_output
from netcd.errors import UsageError
from netcd.exporting.files import replacing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

__all__ = [
    "check_figure_path",
    "new_axes",
    "new_figure",
    "number",
    "plain",
    "save_figure",
    "shortened",
    "styled",
]

WIDTH = 6.5
"""In inches: the text of an A4 or Letter page."""
DPI = 300
FORMATS = (".svg", ".pdf", ".png")

_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u202a-\u202e]+")


def styled() -> AbstractContextManager[None]:
    """netcd's `rcParams` for the length of a block, after which the user's are back."""
    from netcd.figures.canvas import settings

    return settings()


def new_figure(width: float = WIDTH, height: float = 4.0, dpi: float = DPI) -> "Figure":
    """A figure of so many inches, which pyplot does not know and which needs no display."""
    from netcd.figures.canvas import PrintFigure

    with styled():
        return PrintFigure(width, height, dpi)


def new_axes(width: float = WIDTH, height: float = 4.0, dpi: float = DPI) -> "Axes":
    """The only axes of a new figure. A notebook shows them as their picture."""
    from netcd.figures.canvas import PrintAxes

    with styled():
        return new_figure(width, height, dpi).add_subplot(axes_class=PrintAxes)


def plain(value: object, most: int = 40) -> str:
    """A value as one line of at most so many characters, which Matplotlib takes for no formula."""
    return shortened(_UNPRINTABLE.sub(" ", str(value)).strip(), most).replace("$", r"\$")


def shortened(value: object, most: int) -> str:
    text = str(value)
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def number(value: float) -> str:
    """For a legend: with thousands apart, but not in a year, and with a true minus sign."""
    text = f"{value:,.0f}" if 1e4 <= abs(value) < 1e9 else f"{value:.6g}"
    return re.sub("^-", "\N{MINUS SIGN}", text)


def check_figure_path(path: str | PathLike[str], option: str = "the figure's path") -> Path:
    """Refuse, before the work, a file that a figure cannot be saved as."""
    path = _with_format(path)
    reserve_output(path, option)
    return path


def save_figure(
    figure: "Axes | Figure", path: str | PathLike[str], *, inputs: Iterable[Path] = ()
) -> Path:
    """Save a figure, or that of some axes, as SVG, PDF or PNG.

    Text stays text, fonts are embedded in a PDF as TrueType, and the same input gives the same
    bytes. Neither the files that it was drawn from nor other `inputs` are overwritten.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> netcd.save_figure(netcd.draw(network), "club.pdf").name
    'club.pdf'
    """
    from netcd.figures.canvas import write

    path = _with_format(path)
    inputs = {*inputs, *getattr(figure.figure, "inputs", ())}
    with replacing([path], "the figure", inputs) as (draft,):
        write(figure, draft, path.suffix.lower()[1:])
    return path


def _with_format(path: str | PathLike[str]) -> Path:
    path = Path(path).expanduser()
    if path.suffix.lower() not in FORMATS:
        raise UsageError(
            f"Cannot tell a format from the name {path.name!r}.", "End it in .svg, .pdf or .png."
        )
    return path
