"""t-FDP: springs along edges, against a bounded repulsion between all nodes."""

from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array
from netcd.executor import map_chunks, spans, thread_count, tracking
from netcd.kernels.csr import arcs_of

MOST_EXACT = 1000
"""Up to so many nodes, summing over all pairs is quicker than the mesh."""

_LARGE = 15_000
_PULLS = np.array([[0.9, 0.1, 0.1], [5.5, 0.3, 0.002]])
"""The stiffness of a short edge, and of a long one at first and at last: the paper's for a small
network, and for a large one those that keep it from becoming one ball. Sizes between get a blend.
"""
_CROWDED = 30, 200
"""From few to many: about how many nodes start within an edge's length of a node."""
_SPREADING = 5.0
"""Shared among a block's nodes, this 1 / d repulsion opens small networks and fades in large."""
_CELL, _MOST_CELLS = 0.55, 1024
_CHUNK = 32_768
_MOMENTUM, _FIRST_STEP, _LAST_STEP = 0.85, 3.0, 0.02
_ANCHOR = 0.15
"""The most force that holds a node to its earlier position. New edges can overcome it."""


class Forces:
    """Nodes repel those of their own block. Only a single block may exceed `MOST_EXACT`."""

    def __init__(self, springs: csr_array, bounds: Array, points: Array) -> None:
        self.arcs, self.springs = arcs_of(springs), springs.data.astype(np.float32)
        self.bounds, sizes = bounds.astype(np.int64), np.diff(bounds)
        self.spreading = (_SPREADING / sizes).astype(np.float32)
        self.exact = sizes.max() <= MOST_EXACT
        large = np.interp(np.log(sizes.max()), np.log([MOST_EXACT, _LARGE]), (0, 1))
        # A lattice or a road map has no long edges, and slackening would only make it lumpy.
        crowding = len(points) * np.square(edge_lengths(points, springs)).mean() / points.var()
        large *= np.interp(np.log1p(crowding), np.log(_CROWDED), (0, 1))
        self.near, self.first_far, self.last_far = _PULLS[0] * (_PULLS[1] / _PULLS[0]) ** large
        self.chunks = spans(int(bounds[-1]), _CHUNK)

    def on(self, at: Array, far: float) -> tuple[Array, Array]:
        """The force on each node, and the stiffness of its edges."""
        from netcd.kernels.layout.forces import attract, repel_pairs

        force, stiffness = np.empty_like(at), np.empty_like(at[0])
        if self.exact:
            repel_pairs(at, self.bounds, self.spreading, force)
        else:
            repel_on_mesh(at, force)
        shared = *self.arcs, self.springs, at, far, self.near - far, force, stiffness
        list(map_chunks(attract, self.chunks, *shared))
        return force, stiffness

    def balancing_scale(self, points: Array) -> float:
        """The factor at which these points, taken together, neither swell nor shrink."""
        at = _by_axis(points - points.mean(axis=0))
        low, high = np.log(np.array([0.01, len(points)]) / at.std())
        for _ in range(12):
            middle = (low + high) / 2
            force = self.on(at * np.float32(np.exp(middle)), self.last_far)[0]
            swelling = (force * at).sum(dtype=np.float64)
            low, high = (middle, high) if swelling > 0 else (low, middle)
        return float(np.exp(middle))

    def relaxed(self, points: Array, iterations: int, anchored: Array | None = None) -> Array:
        """Follow the forces in ever shorter steps. `anchored` nodes are tied to their start."""
        from netcd.kernels.layout.forces import move

        at = _by_axis(points)
        home, velocity = at.copy(), np.zeros_like(at)
        limits = np.linspace(np.sqrt(_FIRST_STEP), np.sqrt(_LAST_STEP), iterations) ** 2
        slack = np.interp(np.linspace(0, 1, iterations), (0.15, 0.6), (anchored is not None, 1))
        fars = self.first_far * (self.last_far / self.first_far) ** slack
        with tracking("Laying out", iterations) as advance:
            for limit, far in zip(limits, fars, strict=True):
                force, stiffness = self.on(at, far)
                if anchored is not None:
                    tie = _ANCHOR * anchored / np.sqrt(0.1 + np.square(home - at).sum(axis=0))
                    force += tie * (home - at)
                    stiffness += tie
                move(at, velocity, force, stiffness, _MOMENTUM, limit)
                advance(1)
        return np.ascontiguousarray(at.T, np.float64)


def edge_lengths(points: Array, edges: csr_array) -> Array:
    sources = np.repeat(points, np.diff(edges.indptr), axis=0)
    lengths: Array = np.linalg.norm(sources - points[edges.indices], axis=1)
    return lengths


def _by_axis(points: Array) -> Array:
    return np.array(points.T, np.float32, order="C")


def repel_on_mesh(at: Array, force: Array) -> None:
    """Set the repulsion: the slope of the nodes' density, convolved with 1 / (2 + 2 d²)."""
    from scipy import fft

    from netcd.kernels.layout.mesh import deposit, descend

    low = at.min(axis=1, keepdims=True)
    extent = float((at.max(axis=1, keepdims=True) - low).max())
    most = min(_MOST_CELLS, 2 * np.sqrt(at.shape[1]) + 64)
    cell = _CELL * 1.1 ** max(0, int(np.ceil(np.log(extent / _CELL / most + 1e-9) / np.log(1.1))))
    used = int(extent / cell) + 5
    side = fft.next_fast_len(32 * (used // 16 + 1), real=True)
    in_cells = (at - low) / np.float32(cell) + 1
    density = np.zeros((used, used), np.float32)
    deposit(in_cells, density)
    # One axis at a time, which spares the rows that are only padding.
    workers = thread_count() if side > 512 else 1
    spectrum = fft.fft(fft.rfft(density, side), side, axis=0, workers=workers)
    spectrum *= _response(side, cell)
    rows = fft.ifft(spectrum, axis=0, overwrite_x=True, workers=workers)[:used]
    list(map_chunks(descend, spans(at.shape[1], _CHUNK), in_cells, fft.irfft(rows, side), force))


@lru_cache(maxsize=2)
def _response(side: int, cell: float) -> Array:
    """The potential's spectrum, divided by the blur of the splines on the way in and out."""
    from scipy import fft

    offsets = (fft.fftfreq(side, 1 / side) * cell) ** 2
    spectrum = fft.rfft2(0.5 / (1 + offsets[:, None] + offsets)).real / cell
    # Cells too wide to resolve the potential leave it blurred, or each node would push itself.
    blur = np.sinc(fft.fftfreq(side)) ** (8 * min(1, _CELL / cell) ** 2)
    response: Array = (spectrum / np.outer(blur, blur[: side // 2 + 1])).astype(np.float32)
    return response
