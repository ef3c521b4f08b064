"""Embed with PecanPy and gensim. `walks.py` runs this in their own environment.

The arguments are a network (.npz), a file for the result (.npz) and the settings as JSON.
"""

import json
import sys
from time import perf_counter

import numpy as np
from pecanpy import pecanpy


def embed(network: str, result: str, threads: int, p: float, q: float, **sizes: int) -> None:
    # PecanPy's own advice: the first mode for plain walks, and else the second on sparse networks.
    mode = pecanpy.FirstOrderUnweighted if p == q == 1 else pecanpy.SparseOTF
    graph = mode(p=p, q=q, workers=threads, random_state=0)
    graph.read_npz(network, weighted=False, implicit_ids=True)

    # It compiles these anew for every call. Kept, they are compiled before the clock starts.
    move, has_neighbours = graph.get_move_forward(), graph.get_has_nbrs()
    graph.get_move_forward, graph.get_has_nbrs = lambda: move, lambda: has_neighbours
    graph.simulate_walks(1, 2)

    started = perf_counter()
    steps = sizes["length"] - 1
    values = graph.embed(sizes["dimensions"], sizes["walks"], steps, sizes["window"])
    np.savez(result, seconds=perf_counter() - started, values=values)


if __name__ == "__main__":
    embed(sys.argv[1], sys.argv[2], **json.loads(sys.argv[3]))
