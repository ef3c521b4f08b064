"""The contract that every method keeps."""

import inspect
import random
from dataclasses import replace
from functools import partial

import polars as pl
import pytest
from numpy.testing import assert_equal

import netcd
from netcd import catalog
from netcd.core.parameters import declared
from netcd.errors import InputError, UsageError
from tests.parsed import parsed
from tests.plotted import check_plots

METHODS = {
    f"{family}.{name}": method
    for family in catalog.FAMILIES
    for name, method in catalog.methods(family).items()
}

RING = ["a,b,1", "b,c,2", "c,d,3", "d,e,1", "e,a,2", "a,c,5"]
NETWORKS = {
    "one node": ([], {}),
    "disconnected": ([*RING, "x,y,1", "y,z,1", "z,x,1"], {"directed": False}),
    "directed": ([*RING, "e,f,1"], {"directed": True}),
    "weighted": ([*RING, "a,b,0.1", "b,a,0.2"], {"directed": False, "weight": "w"}),
    "distances": (RING, {"directed": True, "weight": "w", "weight_means": "distance"}),
    "looped": ([*RING, "a,a,1"], {"directed": False}),
    "two sides": (["a,x,1", "b,x,2", "b,y,1", "c,y,3"], {"directed": False, "weight": "w"}),
}
NOTES = {"a": "salt dough oven", "b": "oven dough", "d": "Salt brine. Sour jar.", "e": "brine jar"}

# One line for each method, in alphabetical order: what it cannot run without.
ARGUMENTS = {
    **{
        f"classify.{name}": {"predict": "size", "scores": "degree"}
        for name in catalog.methods("classify")
    },
    "centrality.disruption": {"min_citations": 0, "min_references": 0},
    "classify.forest": {"predict": "size", "scores": "degree", "trees": 3},
    "classify.propagation": {"predict": "size"},
    "communities.local": {"sources": "a"},
    "communities.track": {"every": 2},
    "decomposition.feature-ranking": {"classes": "size"},
    "decomposition.split-v": {"classes": "size"},
    "embeddings.evaluate": {"classes": "size", "embeddings": "random-projection", "repeats": 1},
    "paths.distances": {"from_": "a", "reciprocal": True},
    "paths.earliest-arrival": {"from_": "a"},
    "paths.shortest": {"from_": "a", "to": "c", "k": 2, "reciprocal": True},
    "structure.significance": {"statistic": "triads", "samples": 5},
    "structure.temporal-motifs": {"delta": 4},
    "text.discover": {"text": "note", "known": ["salt", "sour"]},
    "text.nearest-words": {"text": "note", "query": "salt"},
    "text.word2vec": {"text": "note", "dimensions": 4},
    "text.search": {"text": "note", "query": "salt dough"},
    "text.summarize": {"text": "note"},
}
BY_EDGE_ORDER = ("paths.earliest-arrival", "paths.temporal-reach", "structure.temporal-motifs")
# The networks on which a method is undefined. Any method may refuse "one node".
REFUSED = {
    "centrality.disruption": NETWORKS.keys() - {"directed", "distances"},
    "centrality.fairness-goodness": {"disconnected", "directed", "looped"},
    "decomposition.apply": NETWORKS.keys(),
    "links.weight": {"disconnected", "directed", "looped"},
    "matrices.biadjacency": NETWORKS.keys() - {"two sides"},
    "matrices.commute-time": {"disconnected"},
    "structure.backbone": {"disconnected", "directed", "looped"},
    "paths.main": NETWORKS.keys() - {"directed"},
}


def read(rows, options):
    """Nodes have a number, `size`, and a text, `note`, which comes only if the options ask."""
    edges = "\n".join(["source,target,w", *rows])
    keys = dict.fromkeys(["a", *(key for row in rows for key in row.split(",")[:2])])
    lines = [f"{key},{ord(key) % 4},{NOTES.get(key, 'moss')}" for key in keys]
    return parsed(edges, "\n".join(["id,size,note", *lines]), **{"attributes": "size"} | options)


def ready(name):
    named = {"attributes": "size"} if "attributes" in declared(METHODS[name]) else {}
    return partial(METHODS[name], **named, **ARGUMENTS.get(name, {}))


@pytest.mark.parametrize("kind", NETWORKS)
@pytest.mark.parametrize("name", METHODS)
def test_a_method_answers_alike_under_any_row_order_and_thread_count(name, kind):
    rows, options = NETWORKS[kind]
    method = ready(name)
    if name in BY_EDGE_ORDER:
        rows, options = [row for row in rows if "." not in row], options | {"time": "w"}
    if "text" in method.keywords:
        options = options | {"attributes": ["size", "note"]}
    if "every" in method.keywords:
        options = options | {"time": "w"}
    try:
        with netcd.running(threads=1):
            result = method(read(rows, options))
    except netcd.NetcdError as error:
        assert kind in {"one node", *REFUSED.get(name, ())}, error  # noqa: PT017
        return
    with netcd.running(threads=3):
        again = method(read(random.Random(1).sample(rows, len(rows)), options))
    frame = result.to_frame()
    if name.startswith("text.") and rows:
        assert frame.height
    assert frame.equals(again.to_frame())
    assert all(c.is_finite().all() and not c.has_nulls() for c in frame if c.dtype == pl.Float64)
    assert result.run.method == name.replace("-", "_")
    assert result.run.fingerprint == again.run.fingerprint
    assert result.run.parameters.keys() == declared(METHODS[name]).keys()
    check_basics(result, frame)
    check_plots(result, kind)


def check_basics(result, frame):
    shape = type(result).__name__
    assert getattr(netcd, shape) is getattr(netcd.results, shape) is type(result)
    assert result
    assert len(result) == frame.height
    assert len(result.values.shape) in (1, 2)
    heading = repr(result).splitlines()[0]
    assert heading.startswith(f"{shape} from {result.run.method}")
    assert heading in result._repr_html_()
    for figure in {"modularity", "accuracy", "r2", "relative_error"} & result.details.keys():
        assert f"{figure} {result.details[figure]:.4g}" in heading
    with pytest.raises(KeyError):
        result["nobody"]
    plain = result.to_dict()
    if type(result) in (
        netcd.Table,
        netcd.Profile,
        netcd.Evaluation,
        netcd.Significance,
        netcd.Tracking,
        netcd.Balance,
    ):
        assert list(plain) == frame.columns
        for key in frame.get_column("node", default=frame.to_series()).head(1):
            assert result[key].row(0, named=True).keys() == plain.keys()
        return
    if isinstance(result, netcd.Scores):
        plain = {"a": {measure: values["a"] for measure, values in plain.items()}}
    assert_equal({key: result[key] for key in plain}, plain)
    if "source" in frame.columns:
        assert result.to_network().edge_count == len(result)


@pytest.mark.parametrize("name", METHODS)
def test_a_method_refuses_what_is_empty_or_no_network(name):
    network = read([], {})
    with pytest.raises(InputError, match="no nodes"):
        ready(name)(replace(network, nodes=network.nodes.clear()))
    with pytest.raises(UsageError, match="takes a Network"):
        ready(name)("edges.csv")


@pytest.mark.parametrize("name", METHODS)
def test_a_method_declares_all_its_parameters(name, cli):
    method = METHODS[name]
    assert list(inspect.signature(method).parameters) == ["network", *declared(method)]
    family, word = name.split(".")
    outcome = cli(catalog.FAMILIES[family], word, "--help")
    assert "Example" in outcome.out
    assert method.__doc__.split()[0] in outcome.out


@pytest.mark.parametrize("damping", [-0.1, 1.5, float("nan"), "0.5", True])
def test_arguments_are_checked_against_their_declaration(damping):
    with pytest.raises(UsageError, match="damping must be"):
        netcd.centrality.pagerank(read(RING, {}), damping=damping)
