"""Figures for print, made with Matplotlib."""

from typing import TYPE_CHECKING

from netcd.lazy import on_first_use

if TYPE_CHECKING:
    from netcd.figures.drawing import draw
    from netcd.figures.style import save_figure
else:
    __getattr__, __dir__ = on_first_use(__name__)

__all__ = ["draw", "save_figure"]
