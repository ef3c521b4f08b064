"""DeepWalk and node2vec, walks included, beside PecanPy with gensim, on the same threads.

    python benchmarks/walks.py [--full]

Both take 10 walks from each node, or with --full the 80 of the DeepWalk paper. A time counts only
if netcd's Micro-F1, with half the nodes labelled, is at least the peer's. PecanPy needs NumPy 1,
so it is installed into a cache folder of its own, or into the one that PECANPY_ENV names.
"""

import json
import os
import subprocess
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from harness import as_built, peer_python, timed
from labelled import CLASSES, blogcatalog, pubmed
from report import Row, Section, Time, main

import netcd
from netcd.executor import thread_count
from netcd.results import Embedding

PEER = "PecanPy 2.0.9"
REQUIREMENTS = ("pecanpy==2.0.9", "gensim==4.4.0", "numpy<2")
SIZES = {"dimensions": 128, "length": 40, "window": 10}
NETWORKS = {"blogcatalog": blogcatalog, "pubmed": pubmed}
NOISE = 0.005
"""How far Micro-F1 moves from one seed to the next."""
LEAST_F1 = {"blogcatalog": 0.405}
"""At the paper's setting, for which it gives 0.4151."""


def by_peer(network: netcd.Network, **settings: float) -> tuple[float, Embedding]:
    matrix, threads = network.adjacency, thread_count()
    python = peer_python("pecanpy", *REQUIREMENTS)
    with TemporaryDirectory() as folder:
        given, result = Path(folder, "network.npz"), Path(folder, "result.npz")
        np.savez(given, indptr=matrix.indptr, indices=matrix.indices, data=matrix.data)
        script = Path(__file__).with_name("walks_peer.py")
        subprocess.run(
            [python, script, given, result, json.dumps(settings | {"threads": threads})],
            env=os.environ | {"NUMBA_NUM_THREADS": str(threads), "OPENBLAS_NUM_THREADS": "1"},
            check=True,
        )
        with np.load(result) as saved:
            return float(saved["seconds"]), Embedding(network, saved["values"].astype(float))


def micro_f1(embedding: Embedding, network: netcd.Network) -> float:
    options = {"classes": CLASSES, "labelled": [0.5], "repeats": 3}
    judged = netcd.embeddings.evaluate(network, embeddings=[embedding], **options)
    return judged.frame["micro_f1"][0]


def race(p: float, q: float, name: str, full: bool) -> Row:
    network = NETWORKS[name]()
    settings = SIZES | {"p": p, "q": q, "walks": 80 if full else 10}
    netcd.embeddings.node2vec(network, walks=1, length=2)
    ours, embedding = timed(lambda: netcd.embeddings.node2vec(as_built(network), **settings))
    theirs, peers = by_peer(network, **settings)
    our_f1, their_f1 = micro_f1(embedding, network), micro_f1(peers, network)
    print(f"Micro-F1: netcd {our_f1:.1%} in {ours:.1f} s, {PEER} {their_f1:.1%} in {theirs:.1f} s")
    if our_f1 < max(their_f1 - NOISE, LEAST_F1.get(name, 0) if full else 0):
        raise SystemExit("netcd's vectors are not good enough for its time to count.")
    return {"netcd": Time(ours), PEER: Time(theirs)}


SECTIONS = [
    Section("deepwalk", list(NETWORKS), partial(race, 1, 1), [PEER], 2.0, 2.0),
    Section("node2vec", list(NETWORKS), partial(race, 0.25, 0.25), [PEER], 2.0, 2.0),
]

if __name__ == "__main__":
    main("walks", SECTIONS, ["numba"])
