import sys
from itertools import islice

import networkx as nx
import numpy as np
import pytest

import netcd
from netcd.cli.links import command
from netcd.errors import NetcdError
from netcd.links import evaluate
from netcd.links._candidates import eligible
from netcd.links._holdout import Splitter
from netcd.links._negative_samples import non_edges
from netcd.links._pair_features import _activity

TIMED = "source,target,day\na,b,1\nb,c,2\nc,d,3\nd,e,4\na,b,8\na,c,8\nb,a,9\nb,e,9"


def named(network, sources, targets):
    return set(zip(network.ids.gather(sources), network.ids.gather(targets), strict=True))


def edges_of(network):
    return named(network, network.sources, network.targets)


def films(fixtures, **options):
    return netcd.read(fixtures / "films" / "mapping.toml", **options)


def run(*arguments):
    command("links").main(["evaluate", *map(str, arguments)], standalone_mode=False)


@pytest.fixture
def karate(fixtures):
    return netcd.read(fixtures / "karate" / "edges.csv", directed=False)


def test_a_hidden_edge_takes_its_reverse_and_parallels_along(file):
    rows = [f"{a},{b}" for i in range(20) for a, b in [(i, i + 1), (i, i + 1), (i + 1, i)]]
    network = netcd.read(file("\n".join(["source,target", *rows])))
    split = next(Splitter(network).at_random(0.25, np.random.default_rng(0)))
    held = named(network, split.sources, split.targets)
    assert len(held) == len(split.sources) == 10
    assert held == edges_of(network) - edges_of(split.training)
    assert split.training.edge_count == 45


def test_ten_splits_of_a_tenth_hide_every_edge(karate):
    splits = islice(Splitter(karate).at_random(0.1, np.random.default_rng(0)), 10)
    held = [named(karate, split.sources, split.targets) for split in splits]
    assert set().union(*held) == edges_of(karate)


@pytest.mark.parametrize(("directed", "new"), [(True, {"ac", "ba", "be"}), (False, {"ac", "be"})])
@pytest.mark.parametrize("spelling", ["{}", "2020-03-0{}", "200{}"])
def test_by_time_only_new_pairs_count(file, directed, new, spelling):
    header, *rows = TIMED.splitlines()
    text = "\n".join([header, *(row[:-1] + spelling.format(row[-1]) for row in rows)])
    network = netcd.read(file(text), time="day", directed=directed)
    for split in Splitter(network).by_time(0.5), Splitter(network).by_time(0.1, spelling.format(5)):
        assert split.training.edge_count == 4
        assert {a + b for a, b in named(network, split.sources, split.targets)} == new


def test_the_figures_of_a_small_case_are_those_worked_by_hand(file):
    network = netcd.read(file(TIMED), time="day", directed=False)
    summary = evaluate(network, methods="common-neighbors", split_at=5, k=1).summary
    # a finds c first. c ties a with e. b puts d before e. e puts c before a and b, which tie.
    expected = {"hits": 1.5 / 4, "mrr": (1 + 3 / 4 + 1 / 2 + 5 / 12) / 4, "lift": 1.5 / (5 / 3)}
    assert {name: summary[name]["common-neighbors"] for name in expected} == pytest.approx(expected)
    assert (summary["held_out"], summary["sources"], summary["repeats"]) == (2, 4, 1)


def test_a_metapath_is_counted_again_without_the_hidden_edges(fixtures):
    network = films(fixtures, metapath="Film-User-Film")
    split = next(Splitter(network).at_random(0.4, np.random.default_rng(0)))
    base = split.training.base
    rated = nx.Graph((a, b) for a, b in edges_of(base) if a.startswith("User"))
    paths = nx.bipartite.projected_graph(rated, [n for n in rated if n.startswith("Film")])
    assert base.edge_count == network.base.edge_count - 8
    assert edges_of(split.training) == {tuple(sorted(n[5:] for n in e)) for e in paths.edges}
    held = named(network, split.sources, split.targets)
    assert held == edges_of(network) - edges_of(split.training) != set()


def test_edges_between_a_metapaths_ends_are_what_it_predicts(fixtures):
    network = films(fixtures, metapath="User-Film-Genre-Film")
    split = next(Splitter(network).at_random(0.4, np.random.default_rng(0)))
    held = named(network, split.sources, split.targets)
    assert held == edges_of(network.base) - edges_of(split.training.base)
    assert len(held) == 8
    assert split.training.weights.sum() < network.weights.sum()
    assert evaluate(network, repeats=1).summary["held_out"] == 2


def test_only_relevant_edges_of_the_predicted_type_are_hits(fixtures):
    network = films(fixtures)
    split = next(
        Splitter(network, "RATED", ["stars >= 4"]).at_random(0.5, np.random.default_rng(0))
    )
    hidden = edges_of(network) - edges_of(split.training)
    good = edges_of(films(fixtures, types="RATED", where_edge="stars >= 4"))
    assert all(source.startswith("User") for source, _ in hidden)
    assert named(network, split.sources, split.targets) == hidden & good != hidden


def test_non_edges_have_the_right_labels_and_were_never_edges(fixtures):
    network = films(fixtures, where_edge="stars >= 4")
    splitter = Splitter(network, "RATED")
    like = np.tile(splitter.pairs_in(network), 50)
    drawn = non_edges(splitter.eligible(network), like, np.random.default_rng(0))
    every = {(f"User:{user}", f"Film:{film}") for user in range(1, 7) for film in range(1, 9)}
    assert named(network, *drawn) == every - edges_of(films(fixtures))


@pytest.mark.parametrize("directed", [False, True])
def test_nothing_leaks_on_a_random_graph(directed):
    graph = nx.fast_gnp_random_graph(300, 0.06, seed=1)
    network = netcd.from_networkx(graph.to_directed() if directed else graph)
    summary = evaluate(network, methods=["adamic-adar", "katz", "learned"], repeats=2).summary
    assert list(summary["auc"].values()) == pytest.approx([0.5] * 4, abs=0.05)


def test_by_time_a_newcomer_does_not_give_its_edges_away(file):
    random = np.random.default_rng(0)
    rows = [f"{user},{film},{user}" for user in range(400) for film in random.choice(200, 8)]
    labels = {"source_label": "User", "target_label": "Film"}
    network = netcd.read(file("\n".join(["source,target,day", *rows])), time="day", **labels)
    summary = evaluate(network, methods=["preferential-attachment", "learned"]).summary
    assert list(summary["auc"].values()) == pytest.approx([0.5] * 3, abs=0.06)


def test_a_method_is_named_in_full_only_where_it_comes_twice(karate):
    result = evaluate(
        karate, methods=["katz", "katz:beta=0.1,length=3", "rooted_pagerank:damping=.5"]
    )
    names = ["katz", "katz:beta=0.1,length=3", "rooted-pagerank", "popularity"]
    assert list(result.summary["auc"]) == names
    assert result.summary["auc"][names[0]] != result.summary["auc"][names[1]]
    assert result.roc["method"].unique(maintain_order=True).to_list() == names


def test_a_methods_figures_depend_on_the_seed_and_not_on_its_company(karate):
    def auc(methods, seed):
        return evaluate(karate, methods=methods, seed=seed).summary["auc"]["jaccard"]

    assert auc(["jaccard"], 1) == auc(["katz", "jaccard"], 1) != auc(["jaccard"], 2)


def test_sources_choose_the_side_whose_lists_are_judged(fixtures):
    options = {"predict": "RATED", "holdout": 0.9, "repeats": 1, "samples": 3}
    users, titles = (
        evaluate(films(fixtures), sources=s, **options).summary for s in (None, "Film")
    )
    assert (users["sources"], titles["sources"], titles["sources_ranked"]) == (6, 8, 3)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"methods": "adamic"}, "Did you mean 'adamic-adar'"),
        ({"methods": "katz:bta=1"}, "Did you mean 'beta'"),
        ({"methods": "katz:beta"}, "has no value"),
        ({"methods": "katz:beta=x"}, "beta must be a number"),
        ({"methods": "katz:converge=maybe"}, "true or false"),
        ({"predict": "LIKES"}, "no relationship type 'LIKES'"),
        ({"relevant": "stars > 3"}, "no edge property 'stars'"),
        ({"relevant": "day > 9"}, "No held-out edge"),
        ({"split_at": 1}, "No edge to predict lies before 1"),
        ({"split_at": 10}, "at or after 10"),
        ({"split_at": "soon"}, "not a time"),
    ],
)
def test_a_bad_request_names_its_cause(file, options, words):
    with pytest.raises(NetcdError, match=words):
        evaluate(netcd.read(file(TIMED), time="day"), **options)


def test_a_complete_graph_is_refused():
    with pytest.raises(NetcdError, match="joined already"):
        evaluate(netcd.from_networkx(nx.complete_graph(5)))


def test_the_table_fits_eighty_columns(fixtures, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    run("--file", fixtures / "karate" / "edges.csv", "--method", "preferential-attachment")
    out = capsys.readouterr().out
    assert len(out.splitlines()) == 6
    assert "preferential-attachment" in out
    assert "…" not in out


def test_the_properties_of_relevant_come_from_the_database(db, fixtures, capsys):
    mapping = fixtures / "films" / "mapping.toml"
    db.import_file(mapping)
    options = ["--predict", "RATED", "--relevant", "stars >= 4", "--holdout", 0.3]
    run(*options)
    stored = capsys.readouterr().out
    run(*options, "--file", mapping)
    assert stored == capsys.readouterr().out != ""


@pytest.mark.parametrize(
    ("name", "published"),
    [
        ("usair97/USAir97.net", [93.80, 95.06, 95.77, 92.88, 94.67]),
        ("netscience/netscience.gml", [94.42, 94.45, 94.45, 94.85, 94.89]),
    ],
)
def test_auc_is_as_published(shared, name, published):
    local = ["common-neighbors", "adamic-adar", "resource-allocation"]
    methods = [*local, "katz", "rooted-pagerank"]
    result = evaluate(netcd.read(shared / "data" / name), methods=methods, repeats=10, samples=1)
    assert list(100 * result.to_frame()["auc"][:5]) == pytest.approx(published, abs=1.5)


@pytest.fixture
def watched(file):
    """Reads 30 users' ratings of 40 films, in which the films of low number are popular."""
    random = np.random.default_rng(0)
    pairs = np.unique([random.integers(0, 30, 150), random.random(150) ** 2 * 40 // 1], axis=1)
    rows = [f"{u:.0f},{f:.0f},{random.integers(1, 6)},{random.integers(100)}" for u, f in pairs.T]

    def read(before=100, **options):
        kept = [row for row in rows if int(row.rpartition(",")[2]) < before]
        path = file("\n".join(["userId,filmId,stars,day", *kept]), f"before-{before}.csv")
        return netcd.read(path, **options)

    return read


THINNED = [
    ({"weight": "stars"}, {"backbone": "disparity", "backbone_alpha": 0.4}),
    (
        {"weight": "stars", "where_edge": "stars > 1"},
        {"backbone": "disparity", "backbone_alpha": 0.4},
    ),
    ({"metapath": "Film-User-Film"}, {"backbone": "threshold", "backbone_threshold": 2}),
    ({"metapath": "Film-User-Film"}, {"backbone": "disparity", "backbone_alpha": 0.3}),
    ({"metapath": "Film-User-Film"}, {"where_edge": "paths >= 2"}),
]


@pytest.mark.parametrize(("how", "thinning"), THINNED)
def test_a_backbone_thins_the_evidence_as_if_the_future_were_unknown(watched, how, thinning):
    whole, thin = (Splitter(watched(time="day", **how | more)) for more in ({}, thinning))
    plain, split = whole.by_time(0, 70), thin.by_time(0, 70)
    assert edges_of(split.training) == edges_of(watched(70, **how | thinning))
    assert set() < edges_of(split.training) < edges_of(plain.training)
    sought = named(thin.network, split.sources, split.targets)
    assert sought == named(whole.network, plain.sources, plain.targets) != set()
    assert (split.unseen.known != plain.unseen.known).nnz == 0


@pytest.mark.parametrize(
    "how",
    [
        *(how | thinning for how, thinning in THINNED),
        {"metapath": "Film-User-Film", "where_edge": "stars > 2"},
        {"metapath": "Film-User-Film", "max_hub": 5},
    ],
)
def test_only_pairs_that_a_predictor_can_offer_are_judged(watched, how):
    network, random = watched(**how), np.random.default_rng(0)
    splitter = Splitter(network)
    split = next(splitter.at_random(0.2, random))
    like = np.tile([split.sources, split.targets], 50)
    drawn = non_edges(split.classes(splitter.eligible(network)), like, random)
    ends = np.c_[like, drawn]
    assert like.size
    assert not eligible(split.training).known[*ends].any()


def test_a_later_edge_that_a_filter_removed_rules_no_candidate_out(file):
    rows = (
        "source,target,day,ok\na,b,1,1\nb,c,2,1\nc,d,3,0\nb,d,unknown,0\na,c,8,1\na,d,9,0\nc,d,9,1"
    )
    network = netcd.read(file(rows), time="day", where_edge="ok = 1")
    split = Splitter(network).by_time(0, 8)
    assert named(network, *split.unseen.known.nonzero()) == set(
        map(tuple, ["ab", "bc", "cd", "bd"])
    )
    assert named(network, split.sources, split.targets) == {("a", "c")}


def test_no_hidden_edge_of_a_tree_lies_within_its_largest_component(file):
    rows = "\n".join(["source,target", *(f"{node // 2},{node}" for node in range(2, 30))])
    with pytest.raises(NetcdError, match="Leave out `around` and `largest_component`"):
        evaluate(netcd.read(file(rows), largest_component=True))


def test_times_with_and_without_an_offset_are_ordered_in_the_stated_zone(file):
    times = ["09:00", "10:00", "02:30Z", "12:00", "03:30Z"]  # Tokyo is nine hours ahead
    rows = [f"{a},{a + 1},2024-03-05T{time}" for a, time in enumerate(times)]
    edges = file("\n".join(["source,target,sent", *rows]))
    network = netcd.read(edges, time="sent", time_zone="Asia/Tokyo")
    split = Splitter(network).by_time(0.2)
    assert named(network, split.sources, split.targets) == {("4", "5")}
    recent = dict(zip(network.ids, _activity(network)[0], strict=True))
    assert recent["5"] > recent["3"] > recent["1"]


def test_the_links_of_a_backbone_are_not_thinned_again(watched):
    thin = watched(weight="stars", backbone="threshold", backbone_threshold=3)
    network = netcd.links.similar(thin).to_network()
    split = next(Splitter(network).at_random(0.2, np.random.default_rng(0)))
    assert edges_of(split.training) | named(network, split.sources, split.targets) == edges_of(
        network
    )


@pytest.mark.parametrize(
    ("cut", "hops"),
    [
        ({"around": "Valjean"}, 1),
        ({"largest_component": True}, None),
        ({"around": ["Valjean", "Ann"], "largest_component": True}, 1),
    ],
)
def test_a_node_that_only_a_hidden_edge_brought_within_reach_is_not_judged(
    fixtures, file, cut, hops
):
    rows = (fixtures / "miserables" / "edges.csv").read_text() + "Ann,Bob,1\n"
    network = netcd.read(file(rows), directed=False, **cut)
    splitter, random = Splitter(network), np.random.default_rng(0)
    split = next(splitter.at_random(0.3, random))
    left = nx.Graph(list(edges_of(split.training)))
    near = set(nx.single_source_shortest_path_length(left, "Valjean", hops))
    hidden = edges_of(network) - edges_of(split.training)
    sought = named(network, split.sources, split.targets)
    assert set() < sought == {pair for pair in hidden if near.issuperset(pair)} < hidden
    like = np.tile([split.sources, split.targets], 20)
    drawn = non_edges(split.classes(splitter.eligible(network)), like, random)
    assert set(network.ids.gather(drawn.ravel())) <= near
    assert set(network.ids.filter(split.unseen.targets[0])) == near
