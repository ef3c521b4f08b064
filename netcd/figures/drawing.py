"""A network as a figure."""

from typing import TYPE_CHECKING, Any

import numpy as np

from netcd.core.network import Network
from netcd.features.references import resolver
from netcd.figures.style import MUTED, PALETTE, new_axes, styled

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def draw(
    network: Network,
    *,
    color: Any = None,
    size: Any = None,
    labels: Any = None,
    positions: Any = None,
    title: str | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw a network, and return its Matplotlib axes."""
    from matplotlib.collections import LineCollection

    from netcd import embeddings

    points = (positions or embeddings.layout(network)).values
    colors: Any = PALETTE[0]
    if color is not None:
        codes = resolver(network, color)()[0].rank("dense").fill_null(0).to_numpy()
        colors = np.array([MUTED, *PALETTE])[np.where(codes > len(PALETTE), 0, codes)]
    areas = np.ones(network.node_count)
    if size is not None:
        areas = resolver(network, size)()[0].fill_null(0).to_numpy()
    with styled():
        ax = ax or new_axes()
        ends = np.stack([points[network.sources], points[network.targets]], axis=1)
        ax.add_collection(LineCollection(list(ends), colors=MUTED, linewidths=0.4, zorder=0))
        ax.scatter(*points.T, s=4 + 60 * areas / areas.max(), c=colors)
        ax.set_axis_off()
    return ax
