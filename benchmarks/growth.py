"""How selection and clustering grow with the edges, and what their approximations cost.

Each method runs with its defaults on Barabasi-Albert networks of 20,000 and 200,000 edges. The
target is at most 20 times the time. Its answer is then compared with the exact one, there and on
real networks.
"""

import argparse
import logging
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import networkx as nx
import numpy as np
import report
from harness import load, machine, table, timed
from labelled import cora
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import diags_array
from scipy.sparse.linalg import eigsh
from sklearn.metrics import adjusted_rand_score

import netcd
from netcd import catalog
from netcd.communities._structure_content import _content, _joined, _structure
from netcd.embeddings._vectors import diffusion_map
from netcd.features import attribute_matrix

SECTIONS = ("times", "agreement")
SIZES = (20_000, 200_000)
MOST_RATIO = 20
LEAST_OVERLAP = 0.95
LEAST_FIT = 0.98

Method = Callable[..., Any]


@cache
def network_of(name: str | int, attached: int = 5, seed: int = 0) -> netcd.Network:
    """A real network by its name, or a random one by its edges, with the attributes w1 and w2."""
    if isinstance(name, str):
        return cora() if name == "cora" else load(name, largest_component=True)
    graph = nx.barabasi_albert_graph(name // attached, attached, seed=seed)
    for node, (w1, w2) in enumerate(np.random.default_rng(seed).random((len(graph), 2))):
        graph.nodes[node].update(w1=w1, w2=w2)
    return netcd.from_networkx(graph)


def same_top(method: Method, network: netcd.Network) -> str:
    found, exact = method(network), method(network, exact=True)
    overlap = len(set(found.nodes[:10]) & set(exact.nodes[:10])) / len(exact.nodes[:10])
    assert overlap >= LEAST_OVERLAP
    if "accuracy" not in found.details:
        error = np.abs(found.values / exact.values - 1).max()
        return f"{overlap:.0%} of the top 10, scores within {error:.2%}"
    assert found.details["accuracy"] == exact.details["accuracy"]
    return f"{overlap:.0%} of the top 10, {len(found) / len(exact) - 1:+.1%} prototypes"


def same_clusters(method: Method, network: netcd.Network) -> str:
    nodes, values = diffusion_map(network).present()
    found = method(network).values[nodes]
    expected = fcluster(linkage(values, "single"), len(set(found)), "maxclust")
    assert adjusted_rand_score(found, expected) == 1
    return "SciPy's clusters"


def same_fit(method: Method, network: netcd.Network) -> str:
    """The fit is by how much the factors lower the squared error.

    The memberships lack their rows' scales, so the factors are fitted again around them.
    """
    found, exact = method(network), method(network, exact=True)
    assert found.convergence.converged
    content = _content(attribute_matrix(network, ["w*"]))
    matrix = _joined(_structure(network.adjacency), content, 0.5, found.memberships.shape[1], 0)

    def fit(shares: np.ndarray) -> float:
        left = shares
        for _ in range(30):
            right = np.linalg.solve(left.T @ left, left.T @ matrix)
            squares = (shares @ (right @ right.T) * shares).sum(axis=1)
            left = shares * ((matrix @ right.T * shares).sum(axis=1) / squares)[:, None]
        return np.vdot(left, matrix @ right.T)

    ratio = fit(found.memberships) / fit(exact.memberships)
    assert ratio >= LEAST_FIT, ratio
    agreement = adjusted_rand_score(found.values, exact.values)
    return f"{ratio:.1%} of the fit, adjusted Rand index {agreement:.2f}"


def arpack(network: netcd.Network, count: int, added: float) -> tuple[np.ndarray, np.ndarray]:
    ties = network.undirected.adjacency
    scaling = diags_array(1 / np.sqrt(ties.sum(axis=1) + added * ties.sum() / ties.shape[0]))
    return eigsh(scaling @ ties @ scaling, count, which="LA", ncv=4 * count, tol=1e-8, rng=0)


def same_eigenvalues(method: Method, network: netcd.Network) -> str:
    details = method(network).details
    values = arpack(network, len(details["eigenvalues"]), details["variant"] == "regularized")[0]
    np.testing.assert_allclose(details["eigenvalues"], 1 - values[::-1], atol=1e-7)
    return "ARPACK's eigenvalues"


def same_axes(method: Method, network: netcd.Network) -> str:
    axes = method(network).values
    cosines = np.linalg.svd(axes.T @ arpack(network, axes.shape[1] + 1, 0)[1], compute_uv=False)
    np.testing.assert_allclose(cosines, 1, atol=1e-6)
    return "ARPACK's eigenvectors"


CHECKS = {
    "selection prototypes": (same_top, [SIZES[1], "pubmed", "ca-CondMat"]),
    "selection divrank": (same_top, [SIZES[1], "pubmed", "ca-CondMat", "email-Enron"]),
    "communities single-link": (same_clusters, [SIZES[0], "ca-GrQc"]),
    "communities structure-content": (same_fit, [SIZES[0], "cora"]),
    "communities spectral": (same_eigenvalues, [SIZES[1], "ca-CondMat"]),
    "embeddings spectral": (same_axes, [SIZES[1], "pubmed"]),
}
"""For each method, the comparison with the exact answer, and the networks to make it on."""


def method_of(name: str) -> Method:
    method = catalog.find(*name.split())
    return partial(method, attributes=["w*"]) if name.endswith("content") else method


def times(names: list[str], attached: int, seed: int) -> str:
    rows = []
    for name in names:
        work = [partial(method_of(name), network_of(size, attached, seed)) for size in SIZES]
        work[0]()
        small, large = (timed(run, most=3, patience=4)[0] for run in work)
        report.judge(name, f"a ratio of at most {MOST_RATIO}", large <= MOST_RATIO * small)
        rows.append([f"`{name}`", small, large, large / small])
    header = ["Seconds", *(f"{size:,} edges" for size in SIZES), "ratio"]
    return f"{table(header, rows)}\n\nMeasured on {machine()}."


def agreement(names: list[str]) -> str:
    rows = []
    for name in names:
        check, cases = CHECKS[name]
        for case in cases:
            shown = case if isinstance(case, str) else f"{case:,} edges"
            rows.append([f"`{name}`", shown, check(method_of(name), network_of(case))])
    return table(["Method", "Network", "Beside the exact answer"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("section", nargs="?", choices=SECTIONS, help="by default both")
    parser.add_argument("--only", nargs="+", default=[""], metavar="NAME", help="such as divrank")
    parser.add_argument("--attached", type=int, default=5, help="edges for each new node")
    parser.add_argument("--seed", type=int, default=0, help="of the timed networks")
    parser.add_argument("--write", action="store_true", help=f"update docs/{report.PAGE.name}")
    given = parser.parse_args()
    names = [name for name in CHECKS if name.endswith(tuple(given.only))]
    if given.write and names != list(CHECKS):
        parser.error("--write needs every method")
    for section in [given.section] if given.section else SECTIONS:
        text = times(names, given.attached, given.seed) if section == "times" else agreement(names)
        print("", text, sep="\n", flush=True)
        if given.write:
            report.write({f"growth-{section}": text})


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    main()
