"""The SVD and NMF beside scikit-learn's, and how the SVD's time grows with the non-zeros."""

import gzip
import inspect
import json
import logging
import warnings
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial

import numpy as np
import polars as pl
import report
from harness import data_file, load, table, timed
from report import STOPPED, Row, Section, Time
from scipy.sparse import csr_array
from sklearn.decomposition import NMF, TruncatedSVD
from sklearn.exceptions import ConvergenceWarning

import netcd
from netcd.core.tables import KEY
from netcd.decomposition._data_svd import truncated
from netcd.decomposition._inputs import MatrixOptions
from netcd.features import attribute_matrix
from netcd.linalg.blas import one_blas_thread

RANK = 50
ACCURACY, ROUGH = 1e-12, 1e-6
"""The greatest relative error of any singular value: netcd's own, and one for an aside."""
MOST_GROWTH = 15
SAME_ERROR = 1e-4
"""Two factorisations fit equally well if their errors differ by no more than this share."""


@cache
def pages() -> netcd.Network:
    network = netcd.read(nodes=data_file("facebook-pages/target.csv.gz"))
    listed = json.loads(gzip.decompress(data_file("facebook-pages/features.json.gz").read_bytes()))
    features = pl.Series("features", [listed[key] for key in network.nodes[KEY]])
    return replace(network, nodes=network.nodes.with_columns(features))


def fitted(matrix: csr_array, **options: object) -> np.ndarray:
    model = TruncatedSVD(RANK, random_state=0, **options)
    model.fit_transform(matrix)
    return model.singular_values_


def compare(name: str, full: bool) -> Row:
    """Every library starts from the matrix. scikit-learn gets the least work that is accurate."""
    network = pages()
    data = MatrixOptions(attributes=("features",)).data(network)
    matrix = attribute_matrix(network, ["features"]).values
    exact = fitted(matrix, algorithm="arpack")

    def accurate(values: np.ndarray, accuracy: float = ACCURACY) -> bool:
        return np.abs(values / exact - 1).max() <= accuracy

    def cheapest(calls: list[Callable[[], np.ndarray]], accuracy: float = ACCURACY) -> Time:
        for call in calls:
            seconds, values = timed(call, patience=1)
            if accurate(values, accuracy):
                return Time(seconds)
        return Time(seconds, STOPPED)

    seconds, (_, values, _) = timed(lambda: truncated(data, RANK))
    assert accurate(values)
    whole = timed(lambda: netcd.decomposition.svd(network, attributes="features", rank=RANK))[0]
    arpack = [
        partial(fitted, matrix, algorithm="arpack", tol=tol) for tol in (0.3, 0.1, 0.03, 0.01, 0)
    ]
    randomized = [partial(fitted, matrix, n_iter=rounds) for rounds in (5, 20)]
    return {
        "netcd": Time(seconds),
        "scikit-learn, ARPACK": cheapest(arpack),
        "scikit-learn, randomized": cheapest(randomized),
        "ARPACK, to 6 digits": cheapest(arpack, ROUGH),
        "netcd, from attributes": Time(whole),
    }


def compare_nmf(case: str, full: bool) -> Row:
    """From the matrix: netcd's defaults, and the fewest of scikit-learn's rounds to their error.

    Where scikit-learn's defaults end in a worse minimum, their time counts, marked as stopped.
    """
    name, rank = case.split(", rank ")
    options = {"attributes": ("features",)} if name == "facebook-pages" else {}
    network = pages() if options else load(name)
    data, method = MatrixOptions(**options).data(network), netcd.decomposition.nmf
    matrix, whole = data.values, timed(lambda: method(network, rank=int(rank), **options))[0]
    with one_blas_thread():
        seconds, result = timed(lambda: inspect.unwrap(method)(data, rank=int(rank)))
    wanted = result.details["relative_error"] * np.linalg.norm(matrix.data) * (1 + SAME_ERROR)

    def fit(rounds: int) -> NMF:
        return NMF(int(rank), max_iter=rounds, random_state=0).fit(matrix)

    by_default, model = timed(partial(fit, 200), patience=1)
    row = dict(zip(["netcd", *NMF_ASIDES], map(Time, (seconds, by_default, whole)), strict=True))
    if model.reconstruction_err_ > wanted:
        return row | {"scikit-learn": Time(by_default, STOPPED)}
    too_few, enough = 0, model.n_iter_
    while enough - too_few > 1:
        rounds = (too_few + enough) // 2
        reached = fit(rounds).reconstruction_err_ <= wanted
        too_few, enough = (too_few, rounds) if reached else (rounds, enough)
    return row | {"scikit-learn": Time(timed(partial(fit, enough))[0])}


def growth() -> str:
    """The whole method on a tenth of the pages, on all, and on ten noisy copies of each."""
    network, random = pages(), np.random.default_rng(0)
    copies = pl.concat([network.nodes] * 10)
    lengths = copies["features"].list.len().to_numpy()
    items = copies["features"].explode().drop_nulls().to_numpy()
    items = np.where(random.random(len(items)) < 0.2, random.permutation(items), items)
    copies = copies.with_columns(
        pl.Series("features", np.split(items, lengths.cumsum()[:-1])),
        pl.int_range(pl.len()).cast(pl.String).str.zfill(6).alias(KEY),
    )
    tables = network.nodes.gather_every(10), network.nodes, copies
    sized = (replace(network, nodes=nodes) for nodes in tables)
    return growth_table(netcd.decomposition.svd, sized, "features")


def growth_table(method: Callable, networks: Iterable[netcd.Network], attribute: str) -> str:
    rows, before = [], None
    for network in networks:
        work = partial(method, network, attributes=attribute, rank=RANK)
        seconds = timed(work, most=3, patience=5)[0]
        entries = attribute_matrix(network, [attribute]).values.nnz
        rows.append([f"{entries:,}", seconds, before and seconds / before])
        before = seconds
    print(f"Target: at most {MOST_GROWTH} times the row above.")
    return table(["Non-zeros", f"{method.__name__} (s)", "times the row above"], rows)


PEERS = ["scikit-learn, ARPACK", "scikit-learn, randomized"]
ASIDES = ["ARPACK, to 6 digits", "netcd, from attributes"]
NMF_ASIDES = ["scikit-learn, defaults", "netcd, whole call"]
NMF_CASES = [
    f"{name}, rank {rank}" for name in ("facebook-pages", "facebook-combined") for rank in (10, 30)
]
SECTIONS = [
    Section("svd", ["facebook-pages"], compare, PEERS, 1, 1, "s", ASIDES),
    Section("nmf", NMF_CASES, compare_nmf, ["scikit-learn"], 1, 1, "s", NMF_ASIDES),
]

if __name__ == "__main__":
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore", ConvergenceWarning)
    report.main("decomposition", SECTIONS, ["scipy", "scikit-learn"], growth)
