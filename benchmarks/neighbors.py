"""The 10 nearest of each of many vectors of 128, by the cosine, beside PyNNDescent.

A case is a kind of data and a number of vectors, such as `--only mixture-100000`. PyNNDescent gets
the shortest of its lists that reaches the recall, and only that run is timed.
"""

import sys
from functools import partial

import numpy as np
import polars as pl
from harness import load, timed
from report import STOPPED, Row, Section, Time, judge, main
from scipy.sparse import csr_array

import netcd
from netcd.core.projection import Projection
from netcd.core.tables import KEY, LABEL, SOURCE, TARGET, TYPE
from netcd.executor import running, thread_count
from netcd.results import Embedding

PEER, DIMENSIONS, K, RECALL = "PyNNDescent", 128, 10, 0.95
LENGTHS = (15, 18, 22, 30, 45)


def mixture(size: int) -> np.ndarray:
    """Overlapping Gaussians in 20 dimensions, bent into 128, with some noise in all."""
    random = np.random.default_rng(0)
    latent = random.standard_normal((100, 20))[random.integers(100, size=size)]
    latent += random.standard_normal(latent.shape)
    values = np.tanh(latent @ random.standard_normal((20, DIMENSIONS)) / 6)
    return values + 0.02 * random.standard_normal(values.shape)


def web(size: int) -> np.ndarray:
    """A random projection of short walks on web-NotreDame, for at most its 325,729 pages."""
    edges, random = load("web-NotreDame", directed=False).adjacency, np.random.default_rng(0)
    walk = csr_array(edges / np.maximum(edges.sum(axis=1), 1)[:, None])
    values = random.standard_normal((edges.shape[0], DIMENSIONS))
    for _ in range(4):
        values = values + walk @ values
    return random.permutation(values)[:size]


def embedded(values: np.ndarray) -> Embedding:
    nodes = pl.DataFrame({LABEL: "Node", KEY: [f"{node:07}" for node in range(len(values))]})
    edges = pl.DataFrame(schema={SOURCE: pl.Int32, TARGET: pl.Int32, TYPE: pl.Enum([])})
    return Embedding(netcd.Network(nodes, edges, False, Projection()), values)


def ours(embedding: Embedding) -> np.ndarray:
    found = netcd.embeddings.neighbors(embedding.network, embedding=embedding, k=K)
    return found.targets.reshape(-1, K)


def theirs(values: np.ndarray, length: int) -> np.ndarray:
    """Its lists count the vector itself."""
    from pynndescent import NNDescent

    index = NNDescent(values, "cosine", n_neighbors=length, random_state=0, n_jobs=thread_count())
    return index.neighbor_graph[0][:, : K + 1]


def recall(values: np.ndarray, lists: np.ndarray) -> float:
    """On 2,000 vectors, against all their cosines."""
    units = (values / np.linalg.norm(values, axis=1, keepdims=True)).astype(np.float32)
    hits = []
    for rows in np.random.default_rng(7).choice(len(units), (20, 100), replace=False):
        cosines = units[rows] @ units.T
        cosines[np.arange(len(rows)), rows] = -np.inf
        least = np.partition(cosines, -K, axis=1)[:, [-K]]
        found = np.take_along_axis(cosines, lists[rows], axis=1) >= least
        hits.append(np.minimum(found.sum(axis=1), K))
    return float(np.mean(hits)) / K


def compare(case: str, full: bool) -> Row:
    kind, size = case.split("-")
    values = {"mixture": mixture, "web": web}[kind](int(size))
    embedding, part = embedded(values), values[: max(len(values) // 10, 20_000)]
    small = embedded(part)
    with running(threads=1):
        alone = ours(small)
    np.testing.assert_array_equal(ours(small), alone, "The number of threads matters")
    seconds, lists = timed(lambda: ours(embedding), most=1)
    found = recall(values, lists)
    judge(f"{case}, netcd's recall of {found:.3f}", f"at least {RECALL}", found >= RECALL)
    np.testing.assert_array_less(RECALL, found)

    singles = values.astype(np.float32)
    theirs(singles[:5000], K + 1)  # compiles
    for length in LENGTHS:
        peer_seconds, lists = timed(partial(theirs, singles, length), most=1)
        found = recall(values, lists)
        print(f"{case}, {PEER} with lists of {length}: recall {found:.3f} in {peer_seconds:.1f} s")
        if found >= RECALL:
            break
    return {"netcd": Time(seconds), PEER: Time(peer_seconds, STOPPED * (found < RECALL))}


if __name__ == "__main__":
    asked = [word for word in sys.argv if word.startswith(("mixture-", "web-"))]
    cases = asked or ["mixture-500000", "web-100000"]
    main(
        "neighbors", [Section("neighbors", cases, compare, [PEER], 1, 1)], ["pynndescent", "numba"]
    )
