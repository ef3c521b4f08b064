"""CP of CollegeMsg beside TensorLy, and how time and memory grow with the non-zeros.

TensorLy needs the tensor dense. It is given that tensor and netcd's starting factors outside its
time, and stops at netcd's fit, or after `PATIENCE` times netcd's time unless `--full` is given.
netcd's time includes making both.
"""

import tracemalloc
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np
import polars as pl
from harness import data_file, table, timed
from report import STOPPED, Row, Section, Time, main
from tensorly.cp_tensor import CPTensor
from tensorly.decomposition import parafac

import netcd
from netcd.core.logs import muted
from netcd.core.tables import KEY, LABEL, SOURCE, TARGET, TYPE
from netcd.decomposition import cp, tucker
from netcd.decomposition._sparse_tensor import SparseTensor
from netcd.decomposition._tensor_als import Fitting
from netcd.decomposition._tensor_modes import cells_of

PATIENCE = 30
STEPS = 20


def college_messages(case: str, full: bool) -> Row:
    rank = int(case.split()[-1])
    path = data_file("CollegeMsg/CollegeMsg.txt.gz")
    network = netcd.read(path, columns=["source", "target", "at"], time="at", parallel="count")
    cp(network, window="week", rank=1)
    seconds, ours = timed(partial(cp, network, window="week", rank=rank, restarts=0, scale="none"))
    assert ours.convergence.converged

    cells = cells_of(network, "week")
    tensor = SparseTensor(cells.places, cells.values)
    dense = np.zeros(tensor.shape)
    dense[tuple(cells.places)] = cells.values
    start = CPTensor((None, Fitting(tensor, 0, 0, 0, 0).start([rank] * 3, 0)))
    wanted, fits = ours.details["fit"] * (1 - 1e-4), []

    def far_enough(_: Any, error: float) -> bool:
        fits.append(1 - error**2)
        overdue = perf_counter() - started > PATIENCE * seconds
        return bool(fits[-1] >= wanted or (overdue and not full))

    started = perf_counter()
    parafac(dense, rank, init=start, n_iter_max=1000, tol=1e-12, callback=far_enough)
    theirs = Time(perf_counter() - started, STOPPED if fits[-1] < wanted else "")
    print(f"Fit: netcd {ours.details['fit']:.5f}, TensorLy {fits[-1]:.5f}")
    assert fits[-1] <= ours.details["fit"] * 1.001
    return {"netcd": Time(seconds), "TensorLy": theirs}


def random_network(edges: int) -> netcd.Network:
    """Twenty edges for each node, in 50 slices."""
    random, count = np.random.default_rng(0), edges // 20
    keys = pl.Series(KEY, np.arange(count)).cast(pl.String).sort()
    ends = {end: random.integers(count, size=edges, dtype=np.uint32) for end in (SOURCE, TARGET)}
    types = pl.Series(random.integers(50, size=edges)).cast(pl.String)
    frame = pl.DataFrame(ends | {TYPE: types}).sort(SOURCE, TARGET)
    return netcd.Network(keys.to_frame().with_columns(pl.lit("Node").alias(LABEL)), frame, True)


def growth() -> str:
    """At rank 10 and `STEPS` steps. Memory is the peak of NumPy's arrays."""
    rows, networks = [], [random_network(100_000), random_network(1_000_000)]
    for decompose in (cp, tucker):
        times, memory = [], []
        for network in networks:
            run = partial(decompose, network, rank=10, restarts=0, tol=1e-300, max_iterations=STEPS)
            with muted(), netcd.running(threads=1):
                times.append(timed(run, most=3)[0])
                tracemalloc.start()
                nonzeros = run(max_iterations=1).details["nonzeros"]
            memory.append(tracemalloc.get_traced_memory()[1] / nonzeros)
            tracemalloc.stop()
        rows.append([decompose.__name__, *times, times[1] / times[0], *memory])
    print("Target: a ratio of at most 15.")
    header = ["100,000 non-zeros (s)", "1,000,000 (s)", "ratio"]
    return table(["one thread", *header, "bytes each of 100,000", "of 1,000,000"], rows)


CASES = ["CollegeMsg, rank 5", "CollegeMsg, rank 10"]
SECTIONS = [Section("cp", CASES, college_messages, ["TensorLy"], 10, 10)]

if __name__ == "__main__":
    main("tensors", SECTIONS, ["tensorly"], growth)
