"""Matplotlib's figure, axes and settings, set up for print. Importing this loads Matplotlib."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from threading import RLock
from typing import Any

import matplotlib.style
from matplotlib import cycler
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from netcd.core.palette import INK, PALETTE

_SCREEN_DPI = 200
_LEAST_DPI = 300
_FILES: dict[Any, Any] = {"pdf.fonttype": 42, "svg.fonttype": "none", "svg.hashsalt": "netcd"}
_UNDATED: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_SETTINGS = _FILES | {
    "font.size": 8,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "lines.linewidth": 1.3,
    "legend.frameon": False,
    **dict.fromkeys(
        ["text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"], INK
    ),
}
_LOCK = RLock()
"""`rcParams` belong to the whole process, so threads take turns."""


@contextmanager
def settings() -> Iterator[None]:
    with _LOCK, matplotlib.style.context(_SETTINGS, after_reset=True):
        yield


class PrintFigure(Figure):
    """A figure whose own `savefig` also keeps text as text, and leaves out the date."""

    def __init__(self, width: float, height: float, dpi: float) -> None:
        super().__init__((width, height), dpi, layout="constrained")
        FigureCanvasAgg(self)

    def savefig(self, fname: Any, **options: Any) -> None:
        kind = options.get("format") or Path(str(fname)).suffix[1:].lower()
        undated = {"metadata": _UNDATED[kind]} if kind in _UNDATED else {}
        with settings():
            super().savefig(fname, **undated | options)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        self.savefig(picture := BytesIO(), format="png", dpi=_SCREEN_DPI)
        return picture.getvalue(), {"width": round(self.get_figwidth() * _SCREEN_DPI / 2)}


class PrintAxes(Axes):
    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        assert isinstance(self.figure, PrintFigure)
        return self.figure._repr_png_()


def write(drawn: Axes | Figure, file: Path, kind: str) -> None:
    figure: Any = drawn.figure.figure  # past a subfigure
    dpi = figure.dpi if isinstance(figure, PrintFigure) else max(figure.dpi, _LEAST_DPI)
    with _LOCK, matplotlib.rc_context(_FILES):
        figure.savefig(file, format=kind, dpi=dpi, metadata=_UNDATED.get(kind))
