"""Spectral clustering into ten groups, beside each of scikit-learn's solvers.

Both sides cluster the same eigenvectors, by Shi and Malik's method. A solver runs in a process of
its own, which is stopped once it has clearly lost.
"""

import multiprocessing
import warnings
from multiprocessing.connection import Connection

import numpy as np
from harness import as_built, load, timed
from report import STOPPED, Row, Section, Time, main
from scipy.sparse import csr_array

import netcd

K = 10
SOLVERS = ("arpack", "lobpcg", "amg")
DEFAULT = "netcd, default variant"
CASES = {
    "email-Enron": ("email-Enron", False),
    "email-Enron, largest component": ("email-Enron", True),
}
LOST_AFTER = 5
"""Times as long as netcd took, and at least as many seconds."""


def solve(pipe: Connection, ties: csr_array, solver: str) -> None:
    import pyamg  # noqa: F401  (loaded before the clock starts)
    from sklearn.cluster import spectral_clustering

    warnings.simplefilter("ignore")
    pipe.send("ready")
    options = {"n_clusters": K, "eigen_solver": solver, "random_state": 0}
    pipe.send(timed(lambda: spectral_clustering(ties, **options), most=1))


def peer(ties: csr_array, solver: str, patience: float | None) -> tuple[Time, np.ndarray | None]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=solve, args=(theirs, ties, solver), daemon=True)
    process.start()
    theirs.close()
    ours.recv()
    seconds, labels = ours.recv() if ours.poll(patience) else (patience, None)
    process.terminate()
    return Time(seconds, STOPPED if labels is None else ""), labels


def normalized_cut(ties: csr_array, labels: np.ndarray) -> float:
    """What the method minimises: the sum over groups of the share of their ties that leave."""
    rows, columns = ties.tocoo().coords
    leaving = ties.data * (labels[rows] != labels[columns])
    return (np.bincount(labels[rows], leaving) / np.bincount(labels[rows], ties.data)).sum()


def compare(case: str, full: bool) -> Row:
    name, largest = CASES[case]
    network = load(name, largest_component=largest)
    ties, spectral = network.adjacency, netcd.communities.spectral
    spectral(network, k=K)  # loads scikit-learn
    seconds, ours = timed(lambda: spectral(as_built(network), k=K, variant="shi-malik"))
    assert ours.summary["communities"] == K
    assert ours.convergence.residual < 1e-6
    row = {
        "netcd": Time(seconds),
        DEFAULT: Time(timed(lambda: spectral(as_built(network), k=K))[0]),
    }
    for solver in SOLVERS:
        row[solver], labels = peer(ties, solver, None if full else LOST_AFTER * max(seconds, 1))
        if labels is not None:
            cut, other = normalized_cut(ties, ours.values), normalized_cut(ties, labels)
            assert cut <= 1.1 * other + 1e-9, f"netcd cuts {cut}, {solver} {other}"
    return row


SECTIONS = [Section("spectral-clustering", list(CASES), compare, SOLVERS, 1, 1, asides=[DEFAULT])]

if __name__ == "__main__":
    main("clustering", SECTIONS, ["scikit-learn", "scipy", "pyamg"])
