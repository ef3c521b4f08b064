"""Monte Carlo tests of a network's statistics against a null model."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real
from typing import Annotated, Any, Literal

import numpy as np
import polars as pl

from netcd.communities._grouping import numbered
from netcd.construct.names import property_named
from netcd.core.logs import muted
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network, annotated
from netcd.core.parameters import Help, Seed
from netcd.core.tables import KEY, LABEL, properties_of
from netcd.core.two_mode import starting_side
from netcd.errors import UndefinedError, UsageError, suggest
from netcd.executor import map_anywhere, spans
from netcd.features.references import PROPERTY, Reference, ReferenceHelp
from netcd.mentions import arg
from netcd.method import method
from netcd.provenance import reads_edges
from netcd.results.significance import Significance
from netcd.structure._assortativity import (
    categorical_assortativity,
    numeric_assortativity,
    partition_modularity,
)
from netcd.structure._mixing_values import ReadAs, as_numbers, mixing_values
from netcd.structure._rewiring import SWAPS, Rewiring
from netcd.structure._statistics import STATISTICS, Figures

log = logging.getLogger(__name__)

Measure = Callable[[Network], Any]
Tails = Literal["both", "upper", "lower"]

Statistic = Annotated[str | Measure, Help(f"One of {', '.join(STATISTICS)}.", metavar="NAME")]
By = Annotated[
    Reference | None,
    ReferenceHelp(
        "The node property whose modularity or assortativity is tested.",
        metavar="PROPERTY",
        to_methods=False,
    ),
]
Null = Annotated[
    Literal["rewired", "permuted"] | None,
    Help("Rewire the edges, or permute the property, which is the default if there is one."),
]
Samples = Annotated[int, Help("Draw this many null samples.", at_least=2)]
Tail = Annotated[Tails, Help("Which samples count as extreme.")]
Swaps = Annotated[int, Help("Attempted swaps for each edge, in each sample.", at_least=1)]
KeepMutual = Annotated[bool, Help("Also keep each node's number of mutual pairs.")]

_EDGES_A_CHUNK, _MOST_A_CHUNK = 200_000, 25
_ROUNDING = 1e-12


@Facts(
    table=(
        "Statistics against chance",
        "The mean and sd are those of the null samples, and p is the share that is as extreme.",
    )
)
@method(weights="signed")
def significance(
    network: Network,
    *,
    statistic: Statistic,
    by: By = None,
    read_as: ReadAs = None,
    null: Null = None,
    samples: Samples = 500,
    tail: Tail = "both",
    swaps: Swaps = SWAPS,
    keep_mutual: KeepMutual = False,
    seed: Seed = 0,
) -> Significance:
    """Significance of a statistic, against rewired networks or a permuted property.

    Rewiring keeps degrees, self-loops and the sides of a two-mode network. p is (1 + samples as
    extreme) / (1 + samples), and two-sided by default: as far from the mean, either way. Only
    modularity and a property's assortativity use weights. In Python, ``statistic`` may be any
    function from a network to a number, or to a dict of them.

    >>> network = netcd.from_networkx(nx.ring_of_cliques(6, 5))
    >>> netcd.structure.significance(network, statistic="clustering", samples=99).to_dict()["p"]
    [0.01]

    Milo et al., Network motifs: simple building blocks of complex networks (2002).
    """
    null = null or ("rewired" if by is None else "permuted")
    if not callable(statistic):
        statistic = str(statistic).replace("_", "-")
        _check_built_in(network, statistic, by, keep_mutual)
    if null == "permuted" and by is None:
        raise UsageError("There is no property to permute.", f"Name one with {arg('by')}.")
    if null == "permuted" and keep_mutual:
        raise UsageError(f"{arg('keep_mutual', True)} is for rewiring; permuting moves no edge.")
    if read_as and (by is None or statistic != "assortativity"):
        raise UsageError(f"{arg('read_as')} is for the assortativity of a property.")
    if not network.adjacency.nnz:
        raise UndefinedError("The network has no edges, so there is nothing to test.")

    measure, column = _measure(network, statistic, by, read_as)
    tested = network if callable(statistic) else _anonymous(network)
    if column is not None:
        tested = _with_column(tested, column)
    model: Rewiring | _Permutation
    if column is not None and null == "permuted":
        model = _Permutation.of(tested, column.name)
    else:
        weighted = callable(statistic) or by is not None or statistic == "modularity"
        if network.weighted and not weighted:
            log.info("%s does not use weights.", statistic)
        model = Rewiring.of(tested, swaps, weighted=weighted, keep_mutual=keep_mutual)

    observed = _figures(measure, model.original())
    if not observed or not all(np.isfinite(float(value)) for value in observed.values()):
        raise UndefinedError(
            f"{getattr(statistic, '__name__', statistic)} is undefined on this network.",
            "That happens where all degrees or values are the same, or edges are too few.",
        )
    chunks = spans(samples, min(max(_EDGES_A_CHUNK // network.edge_count, 1), _MOST_A_CHUNK))
    shared, hint = (model, measure, observed, seed), f"Lower {arg('samples')}."
    found = map_anywhere(_differences, chunks, *shared, description="Sampling", hint=hint)
    differences = np.vstack(list(found))
    if not differences.any():
        log.warning("Every sample gives the observed value, so this test can tell nothing.")
    rows = [
        against_null(*pair, d, tail)
        for pair, d in zip(observed.items(), differences.T, strict=True)
    ]
    values = differences + np.array([*observed.values()], float)
    details = {"null": null, "samples": samples, "tail": tail}
    return Significance(network, pl.DataFrame(rows), values, details=details)


def _check_built_in(network: Network, name: str, by: Reference | None, keep_mutual: bool) -> None:
    if name not in STATISTICS:
        raise UsageError(f"There is no statistic {name!r}.", suggest(name, STATISTICS))
    if by is not None and name not in ("modularity", "assortativity"):
        raise UsageError(
            f"{name} does not depend on a property; modularity and assortativity do.",
            f"Leave out {arg('by')}.",
        )
    if by is not None or name == "modularity":
        network.require_no_negative_weights(name)
    if name == "reciprocity" and not network.directed:
        raise UndefinedError("Reciprocity needs a directed network.")
    if name == "reciprocity" and keep_mutual:
        raise UsageError(f"With {arg('keep_mutual', True)}, reciprocity cannot vary.")
    if name in ("clustering", "transitivity") and starting_side(network) is not None:
        raise UndefinedError(
            f"A two-mode network has no triangles, so its {name} is always 0.",
            "Test its modularity or assortativity.",
        )


def _measure(
    network: Network, statistic: str | Measure, by: Reference | None, read_as: ReadAs
) -> tuple[Measure, pl.Series | None]:
    """The function to apply to each sample, and the column of the nodes that it reads."""
    if by is None:
        return statistic if callable(statistic) else STATISTICS[statistic], None
    if isinstance(by, str):  # never a method, whose groups would fit the edges by design
        by = PROPERTY + by.removeprefix(PROPERTY)
    usual: ReadAs = None if statistic == "assortativity" else "categories"
    values = mixing_values(network, by, read_as or usual)
    if callable(statistic):
        return statistic, values.at_source
    if (made_by := _method_on_these_edges(network, by)) is not None:
        raise UndefinedError(
            f"The values of {arg('by')} were computed from these edges, by {made_by}, so they "
            "would beat chance by design.",
            f"To test communities, use {arg('statistic', 'modularity')} alone.",
        )
    if values.reading == "numbers":
        numbers = pl.Series("by", as_numbers(values.at_source), nan_to_null=True)
        return partial(_of_property, statistic, numeric_assortativity), numbers
    function = partition_modularity if statistic == "modularity" else categorical_assortativity
    codes = pl.Series("by", numbered(values.at_source)).replace(-1, None)
    return partial(_of_property, statistic, function), codes


def _method_on_these_edges(network: Network, by: Reference) -> str | None:
    stored = network.origin.from_edges if network.origin else {}
    if isinstance(by, str):
        name = by.removeprefix(PROPERTY)
        return stored.get(property_named("node property", name, properties_of(network.nodes)))
    if by.run is None or by.network.fingerprint != network.fingerprint:
        return None
    return by.run.method if reads_edges(by.run.to_dict(), from_edges=stored) else None


def _of_property(
    name: str, function: Callable[[Network, Array], float], network: Network
) -> Figures:
    column = network.nodes["by"]
    missing = np.nan if column.dtype.is_float() else -1
    return {name: function(network, column.fill_null(missing).to_numpy())}


@dataclass(frozen=True)
class _Permutation:
    """Shuffles a property among the nodes of each label that have a value."""

    network: Network
    name: str
    pools: list[Array]

    @classmethod
    def of(cls, network: Network, name: str) -> "_Permutation":
        known = network.nodes[name].is_not_null().arg_true().to_numpy()
        label = network.nodes[LABEL].rle_id().to_numpy()[known]
        return cls(network, name, np.split(known, np.flatnonzero(np.diff(label)) + 1))

    def original(self) -> Network:
        return self.network

    def sample(self, random: np.random.Generator) -> Network:
        nodes, order = self.network.nodes, np.arange(self.network.node_count)
        for pool in self.pools:
            order[pool] = random.permutation(pool)
        return _with_column(self.network, nodes[self.name].gather(order))


def _anonymous(network: Network) -> Network:
    """Only the labels and the adjacency matrix, since samples may be drawn on a cluster."""
    position = pl.int_range(pl.len()).cast(pl.String).str.zfill(len(str(network.node_count)))
    nodes = network.nodes.select(LABEL, position.alias(KEY))
    return Rewiring.of(annotated(network, nodes=nodes), weighted=True).original()


def _with_column(network: Network, column: pl.Series) -> Network:
    return annotated(network, nodes=network.nodes.with_columns(column))


def _figures(measure: Measure, network: Network) -> Figures:
    with muted():
        found = measure(network)
    if not isinstance(found, Mapping):
        found = {getattr(measure, "__name__", "statistic").strip("<>"): found}
    for value in found.values():
        if not isinstance(value, Real):
            raise UsageError(
                f"A statistic must give a number or a dict of them, not a {type(value).__name__}."
            )
    return {str(k): int(v) if isinstance(v, Integral) else float(v) for k, v in found.items()}


def _differences(
    model: Rewiring | _Permutation,
    measure: Measure,
    observed: Figures,
    seed: int,
    start: int,
    stop: int,
) -> Array:
    """Each sample less the observed values, which is exact for counts too large for a float."""
    rows = []
    for number in range(start, stop):
        found = _figures(measure, model.sample(np.random.default_rng([seed, number])))
        rows.append([_less(found.get(name, np.nan), value) for name, value in observed.items()])
    return np.array(rows, float)


def _less(value: float, observed: float) -> float:
    """Sums in another order round differently, and must still tie."""
    difference = value - observed
    tied = isinstance(difference, float) and abs(difference) <= _ROUNDING * abs(observed)
    return 0 if tied else difference


def against_null(name: str, observed: float, differences: Array, tail: Tails) -> dict[str, Any]:
    """A row of a `Significance`, from each null sample less the observed value."""
    defined = differences[np.isfinite(differences)]
    count = len(defined)
    if count < 2:
        raise UndefinedError(f"{name} is undefined on the null samples.")
    if count < len(differences):
        log.warning("%s is defined on only %s of the samples; those count.", name, f"{count:,}")
    # A centre that includes the observed value treats it as one more sample, so p is exact.
    centre, slack = defined.sum() / (count + 1), _ROUNDING * np.abs(defined).max()
    extreme = {
        "both": np.abs(defined - centre) >= abs(centre) - slack,
        "upper": defined >= -slack,
        "lower": defined <= slack,
    }[tail]
    mean, sd = defined.mean(), defined.std(ddof=1) if np.ptp(defined) > slack else 0.0
    # Without spread, z is what it would be with the observed value among the samples.
    z = -mean / sd if sd else -np.sign(mean) * np.sqrt(count + 1)
    p = (1 + np.count_nonzero(extreme)) / (1 + count)
    figures = {"observed": observed, "mean": observed + mean, "sd": sd, "z": z + 0.0, "p": p}
    return {"statistic": name} | {key: float(value) for key, value in figures.items()}
