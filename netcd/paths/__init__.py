"""Shortest paths, distances, and the main path of a citation network."""

from typing import TYPE_CHECKING

from netcd.lazy import on_first_use

if TYPE_CHECKING:
    from netcd.paths._distances import distances
    from netcd.paths._main_path import main
    from netcd.paths._shortest import shortest
else:
    __getattr__, __dir__ = on_first_use(__name__)

__all__ = ["distances", "main", "shortest"]
