"""What every method may read, and which pairs none may give."""

from functools import partial
from typing import get_type_hints

import pytest

import netcd
from netcd.core.parameters import declared
from netcd.errors import InputError, UsageError
from netcd.results import Links
from tests.parsed import parsed
from tests.test_catalog import ARGUMENTS, METHODS, NOTES, REFUSED, RING, ready

ON_ATTRIBUTES = {
    "communities.structure-content",
    "embeddings.tadw",
    "matrices.affinity",
    "matrices.attributes",
}
VARIANTS = [
    ("links.jaccard", {"per_node": 2, "diversify": "dense"}),
    ("links.embedding", {"embedding": "pca"}),
    ("links.evaluate", {"methods": "pca", "repeats": 1}),
    ("communities.describe", {"groups": "kmeans"}),
    ("classify.logistic", {"embeddings": "pca"}),
]
PAIRING = [name for name, method in METHODS.items() if get_type_hints(method)["return"] is Links]
PAIRING.remove("links.weight")  # it needs ratings, and tests/links has its exclusions
FOLLOWS = "bob,cy cy,ann ann,cy cy,bob bob,di di,ann di,ed di,cy ed,cy ann,di"
NEEDS = {
    "centrality.disruption": {"directed": True},
    "centrality.fairness-goodness": {"weight": "w"},
    "links.weight": {"weight": "w"},
    "communities.track": {"time": "w"},
    "paths.main": {"directed": True},
    "paths.earliest-arrival": {"time": "w"},
    "paths.temporal-reach": {"time": "w"},
    "structure.temporal-motifs": {"time": "w"},
    "structure.backbone": {"weight": "w"},
}
BLOCKED = {("ann", "bob"), ("bob", "ann")}


def network_with(rows, *, extra, **options):
    """The extra properties, `cid` and `kind`, are brought along but named by no call."""
    edges = ["source,target,w" + ",kind" * extra]
    edges += [row + f",k{number % 2}" * extra for number, row in enumerate(rows)]
    nodes = ["id,size,note" + ",cid" * extra]
    for key in sorted({key for row in rows for key in row.split(",")[:2]}):
        nodes += [f"{key},{ord(key) % 4},{NOTES.get(key, 'moss')}" + f",{ord(key) % 3}" * extra]
    brought = {"attributes": ["cid", "size"], "edge_attributes": "kind"} if extra else {}
    return parsed("\n".join(edges), "\n".join(nodes), **{"directed": False} | options, **brought)


@pytest.mark.parametrize(("name", "options"), [(name, {}) for name in METHODS] + VARIANTS)
def test_a_call_uses_only_what_it_names(name, options):
    rows = ["a,x,1", "b,x,2", "b,y,1"] if name in REFUSED else [*RING, "e,f,1", "f,g,1", "g,e,2"]
    needs = NEEDS.get(name, {})
    bare, laden = (network_with(rows, extra=extra, **needs) for extra in (False, True))
    method = partial(METHODS[name], **ARGUMENTS.get(name, {}), **options)
    if name in ON_ATTRIBUTES:
        with pytest.raises((UsageError, TypeError), match="attributes"):
            method(laden)
        method = ready(name)
    if name == "decomposition.apply":
        method = partial(method, model=netcd.decomposition.svd(bare, attributes="size"))
    result = method(laden)
    assert result.to_frame().equals(method(bare).to_frame())
    assert result.run.parameters.keys() == declared(METHODS[name]).keys()
    if "attributes" in result.run.parameters:
        assert result.run.parameters["attributes"] == ("size",) * (name in ON_ATTRIBUTES)


@pytest.fixture
def people(file):
    edges = [
        f"P-{kind}->P={file(chr(10).join(['source,target', *rows]), f'{kind}.csv')}"
        for kind, rows in {"FOLLOWS": FOLLOWS.split(), "BLOCKED": ["ann,bob"]}.items()
    ]
    nodes = file("id,size\nann,1\nbob,1\ncy,3\ndi,6\ned,10", "nodes.csv")
    return partial(netcd.read, edges=edges, nodes=f"P={nodes}")


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("name", PAIRING)
def test_no_method_gives_an_excluded_pair_either_way_round(name, directed, people):
    network = people(exclude_types="BLOCKED", directed=directed)
    options = {"per_node": 9} if name.startswith("links.") else {}
    method = partial(ready(name), **options, **{"rank": 1} if name == "links.low-rank" else {})
    assert BLOCKED & method(people(types="FOLLOWS", directed=directed)).to_dict().keys()
    assert not BLOCKED & method(network).to_dict().keys()
    if options:
        assert not ready(name)(network, pairs=sorted(BLOCKED)).to_dict()


@pytest.mark.parametrize("metric", ["cosine", "euclidean", "dot"])
def test_the_next_nearest_takes_an_excluded_neighbours_place(metric, people):
    neighbors = partial(netcd.embeddings.neighbors, metric=metric)
    ranked = [pair for pair in neighbors(people(types="FOLLOWS")).to_dict() if pair not in BLOCKED]
    sources = dict.fromkeys(source for source, _ in ranked)
    expected = [pair for s in sources for pair in [p for p in ranked if p[0] == s][:2]]
    assert list(neighbors(people(exclude_types="BLOCKED"), k=2).to_dict()) == expected


def test_exclusion_outlasts_a_metapath_and_an_affinity_graph(people):
    paths = people(exclude_types="BLOCKED", metapath="P-[FOLLOWS]->P<-[FOLLOWS]-P")
    alike = netcd.matrices.affinity(people(exclude_types="BLOCKED"), attributes="size", neighbors=1)
    for links in (
        netcd.links.pathsim(paths, per_node=9),
        netcd.embeddings.neighbors(paths),
        netcd.links.jaccard(alike.to_network(), per_node=9),
    ):
        assert links.to_dict()
        assert not BLOCKED & links.to_dict().keys()


def test_in_python_only_a_path_is_a_file(people, file, cli):
    network, listed = people(), file("cy", "list.txt")
    for call in (
        lambda nodes: netcd.links.jaccard(network, for_=nodes),
        lambda nodes: netcd.selection.top(network, k=1, among=nodes),
        lambda nodes: netcd.centrality.pagerank(network, personalize=nodes),
        lambda nodes: netcd.centrality.degree(people(around=nodes)),
    ):
        assert call(listed).to_dict() == call("cy").to_dict()
        assert f"@{listed}" in str(call(listed).run.to_dict())
        with pytest.raises(InputError, match="no node '@"):
            call(f"@{listed}")
    with pytest.raises(UsageError, match="Path"):
        netcd.links.jaccard(network, pairs=str(listed))
    assert netcd.Projection(cypher=listed).cypher == "cy"
    assert netcd.Projection(cypher=f"@{listed}").cypher == f"@{listed}"

    edges, pairs = file("source,target\ncy,@di\n@di,ed"), file("cy,ed", "pairs.csv")
    for typed, node in ((f"@{listed}", "cy"), ("@di", "@di")):
        rows = cli("selection", "top", "--file", edges, "--among", typed, "--json").json["rows"]
        assert [row["node"] for row in rows] == [node]
    assert len(cli("links", "jaccard", "--file", edges, "--pairs", pairs).rows) == 1
