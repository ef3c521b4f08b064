from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import netcd
from netcd.decomposition import rules
from netcd.errors import InputError
from netcd.report.conclusions import conclusion_of

ITEMS = "abcdefg"
HELD = np.random.default_rng(0).random((50, len(ITEMS))) < np.linspace(0.4, 0.8, len(ITEMS))
BASKETS = [{item for item, held in zip(ITEMS, row, strict=True) if held} for row in HELD]


def brute_force(support, confidence, improvement, size):
    def share(items):
        return sum(basket >= set(items) for basket in BASKETS) / len(BASKETS)

    def sure(given, then):
        return share([*given, then]) / share(given)

    found = {}
    for given in (c for k in range(1, size) for c in combinations(ITEMS, k)):
        for then in set(ITEMS) - set(given):
            if (both := share([*given, then])) < support:
                continue
            own = sure(given, then)
            shorter = max(sure(c, then) for k in range(len(given)) for c in combinations(given, k))
            if own >= confidence - 1e-9 and own - shorter >= improvement - 1e-9:
                chance = share(given) * share(then)
                found[given, then] = pytest.approx([both, own, both / chance, both - chance])
    return found


def listed(result):
    return {(tuple(given), then): rest[:4] for _, given, then, *rest in result.frame.rows()}


@pytest.fixture
def shop():
    return netcd.from_networkx(nx.DiGraph(dict(enumerate(BASKETS))))


@pytest.mark.parametrize("limits", [(0.02, 0, -1, 5), (0.14, 0.6, 0.05, 4), (0.3, 0.5, 0, 2)])
def test_rules_of_neighbours_and_of_flags_are_those_of_brute_force(shop, file, limits):
    names = "min_support", "min_confidence", "min_improvement", "max_size"
    options, expected = dict(zip(names, limits, strict=True)), brute_force(*limits)
    options["all_consequents"] = True
    lines = [",".join(map(str, [key, *row])) for key, row in enumerate(HELD.astype(int))]
    flags = netcd.read(nodes=file("\n".join([",".join(["id", *ITEMS]), *lines]), "nodes.csv"))
    assert expected
    assert listed(rules(shop, **options)) == expected
    assert listed(rules(flags, attributes=list(ITEMS), **options)) == expected


@pytest.mark.parametrize("measure", ["leverage", "lift", "confidence", "support"])
def test_a_short_list_is_the_start_of_the_whole(shop, measure):
    whole, short = (rules(shop, rank_by=measure, max_rules=most) for most in (1000, 5))
    assert whole.frame[measure].is_sorted(descending=True)
    assert short.frame.equals(whole.frame.head(5))
    every = rules(shop, rank_by=measure, all_consequents=True)
    assert short.summary["rules_found"] == len(every) > len(whole) > 5
    firsts = {}
    for given, then in listed(every):
        firsts.setdefault(frozenset([*given, then]), (given, then))
    assert list(listed(whole)) == list(firsts.values())


def test_items_go_by_title_and_a_negative_edge_is_none(file):
    edges = file("user,film,w\n1,1,5\n1,2,1\n2,1,2\n2,2,3\n3,3,1\n3,1,-4\n4,3,1\n4,2,2")
    titles = file("film,title\n1,Alien\n2,Aliens\n3,Up", "nodes.csv")
    network = netcd.read(edges, nodes=titles, source_label="User", target_label="Film", weight="w")
    result = rules(network)
    first = result.frame.row(0, named=True)
    assert (first["antecedent"], first["consequent"]) == (["Alien"], "Aliens")
    assert (first["antecedent_ids"], first["consequent_id"]) == (["Film:1"], "Film:2")
    assert "100% of the baskets with “Alien” also hold “Aliens”, against 75%" in conclusion_of(
        result
    )
    assert [bars[0].get_width() for bars in result.plot().containers] == [1, 0.75]
    assert rules(network, rows="Film").summary["baskets"] == 3
    assert conclusion_of(rules(network, min_support=1)).startswith("No rule")


def test_too_many_sets_are_refused_but_never_by_default():
    star = netcd.from_networkx(nx.star_graph(9000))
    with pytest.raises(InputError, match="40,000,000 sets of 2 items"):
        rules(star, min_support=1e-6)
    assert rules(star).summary["frequent_items"] == 1
