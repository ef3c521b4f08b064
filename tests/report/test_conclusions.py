"""What a report says is true of the result."""

import networkx as nx
import numpy as np
import polars as pl
import pytest

import netcd
from netcd.report.blocks import Figures, Table, Terms
from netcd.report.chapters import chapters_of
from netcd.report.community_names import community_names
from netcd.report.conclusions import conclusion_of
from netcd.report.overview import overview
from netcd.report.sections import section_of
from netcd.report.titles import title_of
from netcd.report.wording import share
from netcd.results import Evaluation, NodeScores, Partition, Scores


@pytest.fixture(scope="module")
def club(fixtures):
    folder = fixtures / "karate"
    return lambda **more: netcd.read(
        folder / "edges.csv", nodes=folder / "nodes.csv", directed=False, **more
    )


@pytest.fixture(scope="module")
def line():
    return netcd.from_networkx(nx.path_graph("abcd"))


def blocks(section, kind):
    return [block for block in section.blocks if isinstance(block, kind)]


def test_a_share_is_0_or_100_percent_only_if_it_is():
    found = [share(x) for x in (0, 0.004, 0.5, 0.996, 1)]
    assert found == ["0%", "under 1%", "50%", "over 99%", "100%"]


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ([1, 5, 3, 2], "“b” has the highest score, 5, ahead of “c” with 3."),
        ([1, 5, 4.9999, 2], "“b” has the highest score, 5, just ahead of “c”."),
        ([0.3, 0.1 + 0.2, 0, np.nan], "“a” and “b” share the highest score, 0.3."),
        ([2, 2, 2, 2], "All 4 nodes have the same score, so none leads."),
        ([np.nan] * 4, "No node has a score."),
    ],
)
def test_leaders_and_ties(line, values, said):
    assert conclusion_of(NodeScores(line, np.array(values, float))) == said


def test_the_lowest_rank_leads_and_opposite_measures_differ(line):
    up, down = (NodeScores(line, sign * np.arange(4.0)) for sign in (1, -1))
    assert conclusion_of(up.ranks()) == "“d” ranks first."
    both = Scores(line, {"up": up, "down": down})
    assert conclusion_of(both) == conclusion_of(both.ranks())
    assert conclusion_of(both).startswith("“d” leads on up, and “a” leads on down; up and down dif")


@pytest.mark.parametrize(
    ("graph", "said"),
    [
        (nx.gnm_random_graph(200, 300, 1), "may be due to chance"),
        (nx.gnm_random_graph(100, 2000, 1), "may be due to chance"),
        (nx.gnm_random_graph(200, 800, 1, directed=True), "may be due to chance"),
        (nx.barabasi_albert_graph(200, 3, 1), "may be due to chance"),
        (nx.planted_partition_graph(4, 25, 0.4, 0.02, 1), "divides clearly into 4 communities"),
        (nx.complete_graph(5), "a single community"),
    ],
)
def test_communities_are_clear_only_beyond_chance(graph, said):
    assert said in conclusion_of(netcd.communities.leiden(netcd.from_networkx(graph)))


@pytest.mark.parametrize(
    ("aucs", "ndcgs", "said"),
    [
        ((0.9, 0.7, 0.6), (0.3, 0.2, 0.1), "“a” has the best AUC and beats popularity (0.90 aga"),
        ((0.9, 0.89, 0.6), (0.3, 0.2, 0.1), "with “b” within the noise of it."),
        ((0.71, 0.6, 0.7), (0.3, 0.2, 0.1), "(0.71 against 0.70), but within the noise."),
        ((0.7, 0.6, 0.8), (0.1, 0.1, 0.3), "No predictor beats popularity"),
        ((0.51, 0.5, 0.3), (0.1, 0.1, 0.1), "No predictor clearly beats a coin's toss"),
        ((0.9, 0.7, 0.6), (0.1, 0.1, 0.3), "10 suggestions, “popularity” does best"),
    ],
)
def test_predictors_are_judged_against_popularity_and_noise(line, aucs, ndcgs, said):
    frame = pl.DataFrame({"method": ["a", "b", "popularity"], "auc": aucs, "ndcg": ndcgs})
    details = {"repeats": 1, "held_out": 500, "sources_ranked": 500, "k": 10}
    assert said in conclusion_of(Evaluation(line, frame, frame, frame, details=details))


def test_a_selection_says_what_it_covers(club):
    chosen, graph = netcd.selection.coverage(club(), k=2), nx.karate_club_graph()
    reached = {near for node in chosen.nodes for near in nx.ego_graph(graph, int(node))}
    assert f"cover {len(reached) / 34:.0%} of all nodes" in conclusion_of(chosen)


def test_a_decomposition_and_its_components_tell_the_error_and_the_leader(club):
    factors = netcd.decomposition.svd(club(), rank=2)
    values = np.linalg.svd(nx.to_numpy_array(nx.karate_club_graph(), weight=None))[1]
    error = np.linalg.norm(values[2:]) / np.linalg.norm(values)
    assert conclusion_of(factors) == conclusion_of(factors.components)
    assert f"relative error of {error:.3g} " in conclusion_of(factors)
    assert conclusion_of(factors).endswith("the first is led by “33”, “0” and “2”.")


def test_a_predicted_number_is_judged_against_the_mean():
    graph = nx.path_graph(30)
    nx.set_node_attributes(graph, {node: node + 0.5 for node in range(1, 30)}, "height")
    guessed = netcd.classify.propagation(netcd.from_networkx(graph), predict="height")
    said = f"misses “height” by {guessed.details['rmse']:.3g} (RMSE), less than always guessing"
    assert said in conclusion_of(guessed)


def test_topics_are_counted_and_the_first_is_named(line):
    members = {"position": [0, 1, 2], "cluster": [0, 0, 1], "terms": [["x", "y"]] * 2 + [["z"]]}
    said = conclusion_of(netcd.results.Topics(line, pl.DataFrame(members)))
    assert said == "The nodes listed fall under 2 topics, starting with “x, y”."


def test_an_unknown_table_gets_a_plain_sentence(line):
    table = netcd.results.Table(line, pl.DataFrame({"x": [1]}))
    assert conclusion_of(table) == "The result has 1 row, listed below."
    assert conclusion_of(netcd.results.Table(line, pl.DataFrame())) == "Nothing was found."


def test_names_show_only_the_properties_that_were_asked_for(club):
    groups = (club().attributes["club"] == "Officer").cast(int).to_numpy()
    assert community_names(club(), groups)[0] == "Nodes 0 & 1"
    assert community_names(club(attributes=["cl*"]), groups)[0] == "Nodes 0 & 1 · all club: Mr. Hi"


def test_a_partition_lists_its_communities_and_all_members_and_explains_itself(club):
    groups = netcd.communities.leiden(club())
    section = section_of("G", groups)
    communities, members = blocks(section, Table)
    assert communities.frame["nodes"].to_list() == np.bincount(groups.values).tolist()
    counted = dict(members.frame["known as"].value_counts().iter_rows())
    assert counted == dict(communities.frame.select("name", "nodes").iter_rows())
    assert "Modularity" in blocks(section, Terms)[0].meanings


def test_a_description_takes_names_only_from_its_own_partition(club):
    network = club()
    groups, other = (netcd.communities.leiden(network, resolution=r) for r in (1, 0.5))
    described = netcd.communities.describe(network, groups=groups)
    (table,) = blocks(section_of("D", described, [other, groups]), Table)
    names = community_names(network, groups.values)
    assert dict(table.frame.select("community", "known as").iter_rows()) == names
    assert "known as" not in blocks(section_of("D", described, [other]), Table)[0].frame.columns


def test_a_table_without_edges_gets_no_drawing_and_no_network_figures(file):
    table = netcd.read(nodes=file("id,x\na,1\nb,2\nc,4", "plants.csv"))
    ((profile,),) = (chapter.sections for chapter in chapters_of(overview(table).results))
    assert profile.blocks == [Figures({"Nodes": 3})]
    (chapter,) = chapters_of({"G": Partition(table, np.array([0, 0, 1]))})
    assert [section.title for section in chapter.sections] == ["G"]
    assert title_of({"P": netcd.profile(table)}) == "The plants table: 3 nodes"


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("edges.csv", "The network around “b”: 3 nodes and 2 edges"),
        ("trade.csv", "The trade network: 3 nodes and 2 edges"),
    ],
)
def test_the_title_tells_of_the_network_and_not_of_its_folder(file, name, title):
    network = netcd.read(file("source,target\na,b\nb,c", name))
    assert title_of({"D": netcd.centrality.degree(network)}) == title


def test_bridges_and_backbones_are_called_by_their_names(line):
    bridges, backbone = netcd.structure.bridges, netcd.structure.backbone
    assert conclusion_of(bridges(line)) == "The network has 3 bridges, touching 4 nodes."
    ring = netcd.from_networkx(nx.cycle_graph(4))
    assert conclusion_of(bridges(ring)) == "No single edge's loss splits a component."
    novel = netcd.from_networkx(nx.les_miserables_graph(), weight="weight")
    assert conclusion_of(backbone(novel, threshold=20)) == (
        "The backbone keeps 2 of 254 edges, touching 3 of 77 nodes."
    )
    assert conclusion_of(backbone(novel, threshold=99)) == "No edge passes the test."
