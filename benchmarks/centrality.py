"""Checks and times the centralities beside their peers. docs/performance.md has the method.

python benchmarks/centrality.py [SECTION ...] [--only ROW ...] [--full] [--write]
"""

import logging
import warnings

import cohesion
import gds
import paths
import report
import spectral

SECTIONS = [*paths.SECTIONS, *spectral.SECTIONS, *cohesion.SECTIONS, *gds.SECTIONS]

if __name__ == "__main__":
    # Both netcd and igraph warn of networks that are not connected.
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore", RuntimeWarning)
    report.main("centrality", SECTIONS, ["numba", "igraph", "networkit", "rustworkx", "networkx"])
