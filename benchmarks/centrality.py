"""Checks and times the centralities beside their peers. docs/performance.md has the method.

python benchmarks/centrality.py [SECTION ...] [--only ROW ...] [--full] [--write]
"""

import logging
import warnings

import bounds
import cohesion
import gds
import paths
import report
import spectral

SECTIONS = [s for module in (paths, bounds, spectral, cohesion, gds) for s in module.SECTIONS]

if __name__ == "__main__":
    # Both netcd and igraph warn of networks that are not connected.
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore", RuntimeWarning)
    report.main("centrality", SECTIONS, ["numba", "igraph", "networkit", "rustworkx", "networkx"])
