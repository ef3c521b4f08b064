"""Raphtory's side of temporal_motifs.py, which runs this in Raphtory's own environment."""

import json
import sys
from time import perf_counter

import numpy as np
import pandas as pd
from raphtory import Graph, algorithms

given, delta, threads = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
graph = Graph()
graph.load_edges(pd.DataFrame(dict(np.load(given))), time="time", src="source", dst="target")
seconds = []
while len(seconds) < 5 and sum(seconds) < 2:
    started = perf_counter()
    counts = algorithms.global_temporal_three_node_motif(graph, delta, threads)
    seconds.append(perf_counter() - started)
print(json.dumps([min(seconds), list(counts)]))
