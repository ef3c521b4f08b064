"""Shortest paths, distances, time-respecting paths and the main path of citations."""

from typing import TYPE_CHECKING

from netcd.lazy import on_first_use

if TYPE_CHECKING:
    from netcd.paths._distances import distances
    from netcd.paths._main_path import main
    from netcd.paths._shortest import shortest
    from netcd.paths._time_respecting import earliest_arrival, temporal_reach
else:
    __getattr__, __dir__ = on_first_use(__name__)

__all__ = ["distances", "earliest_arrival", "main", "shortest", "temporal_reach"]
