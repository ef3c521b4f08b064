"""How well each embedding, at its defaults, tells the classes of BlogCatalog and Cora.

python benchmarks/embedding_quality.py [blogcatalog] [cora] [--only netmf prone] [--repeats 10]
"""

import argparse
from time import perf_counter

import labelled
from harness import table

from netcd import embeddings
from netcd.core.logs import muted

SHARES = (0.1, 0.5, 0.9)
WORDS = {"attributes": "w*"}

OF_TIES = {
    "centrality": (embeddings.centrality, {}),
    "random-projection": (embeddings.random_projection, {}),
    "pca": (embeddings.pca, {}),
    "spectral": (embeddings.spectral, {}),
    "commute-time": (embeddings.commute_time, {}),
    "fastrp": (embeddings.fastrp, {}),
    "prone": (embeddings.prone, {}),
    "netmf": (embeddings.netmf, {}),
    "deepwalk": (embeddings.deepwalk, {}),
    "deepwalk-as-published": (embeddings.deepwalk, {"walks": 80, "length": 40}),
}
OF_WORDS = {
    "words-alone": (embeddings.pca, WORDS | {"smoothing": 0}),
    "words-smoothed": (embeddings.pca, WORDS),
    "fastrp-with-words": (embeddings.fastrp, WORDS),
    "tadw": (embeddings.tadw, WORDS),
}
TARGETS = {
    "blogcatalog": {"deepwalk": 40.5, "deepwalk-as-published": 40.5, "netmf": 41.5},
    "cora": {"tadw": 80, "words-smoothed": 85},
}
"""Micro-F1 with half of the nodes labelled."""


CASES = {
    "blogcatalog": (labelled.blogcatalog, "logistic", OF_TIES),
    "cora": (labelled.cora, "svm", OF_TIES | OF_WORDS),
}
"""The network, the classifier of the paper that is compared with, and the embeddings."""


def measure(case: str, only: list[str] | None, repeats: int) -> list[list[str | float]]:
    load, classifier, methods = CASES[case]
    network, rows = load(), []
    protocol = {"classes": labelled.CLASSES, "labelled": SHARES, "repeats": repeats}
    for name, (method, options) in methods.items():
        if only and name not in only:
            continue
        started = perf_counter()
        vectors = method(network, **options)
        seconds = perf_counter() - started
        report = embeddings.evaluate(
            network, embeddings=[vectors], classifier=classifier, **protocol
        )
        figures = [100 * share for share in next(iter(report.details["micro_f1"].values()))]
        target = TARGETS[case].get(name)
        verdict = f"{target}: {'met' if figures[1] >= target else '**missed**'}" if target else ""
        rows.append([name, *figures, verdict, seconds])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", help=f"of {', '.join(CASES)}; by default both")
    parser.add_argument("--only", nargs="+", choices=list(OF_TIES | OF_WORDS), metavar="METHOD")
    parser.add_argument("--repeats", type=int, default=10, help="how many splits to average")
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - set(CASES):
        parser.error(f"there is no network {min(unknown)}; choose from {', '.join(CASES)}")
    for case in arguments.cases or CASES:
        with muted():
            rows = measure(case, arguments.only, arguments.repeats)
        header = [f"{case}, Micro-F1", *(f"{share:.0%}" for share in SHARES), "target", "seconds"]
        print(table(header, rows), end="\n\n")


if __name__ == "__main__":
    main()
