"""`Result.plot` puts the right values on Matplotlib's axes."""

import subprocess
import sys
from xml.etree import ElementTree

import matplotlib as mpl
import networkx as nx
import numpy as np
import polars as pl
import pytest
from matplotlib.legend import Legend

import netcd
from netcd import centrality, communities
from netcd.errors import UsageError
from netcd.plotting.traces import formatted
from tests.plotted import kinds_of, new_axes

CLUB = nx.relabel_nodes(nx.Graph(nx.karate_club_graph().edges), str)
NAMES = [r"$\nope{$", "_under <b>&amp;", r"a\$b %{x}", "$1 or $2"]


@pytest.fixture(scope="module")
def karate():
    return netcd.from_networkx(CLUB)


def bars(ax):
    """Their lengths by name, from the top."""
    assert ax.yaxis_inverted()
    names = [label.get_text() for label in ax.get_yticklabels()]
    return dict(zip(names, ax.containers[-1].datavalues, strict=True))


def test_scores_are_bars_for_the_leaders(karate):
    ax = centrality.degree(karate).plot(top=3)
    assert list(bars(ax).items()) == [("33", 17), ("0", 16), ("32", 12)]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Score (degree)", "Node (3 of 34)")


def test_leaders_that_all_tie_give_way_to_the_distribution(karate):
    cores = centrality.core_number(karate)
    assert cores.plot(top=5).get_ylabel() == "Nodes"
    assert list(bars(cores.plot(top=5, kind="ranking")).values()) == [4] * 5


def test_edges_are_named_by_both_ends(karate):
    ends, score = max(
        nx.edge_betweenness_centrality(CLUB, normalized=False).items(), key=lambda e: e[1]
    )
    drawn = bars(centrality.edge_betweenness(karate).plot(top=1))
    assert drawn == {" \N{EN DASH} ".join(ends): pytest.approx(score, rel=1e-5)}


def test_a_matrix_is_an_image_with_its_first_row_on_top(karate):
    ax = netcd.matrices.adjacency(karate).plot()
    expected = nx.to_numpy_array(CLUB, karate.ids.to_list())
    assert np.array_equal(ax.images[0].get_array().filled(0), expected)
    ax.figure.set_dpi(80)
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())[::-1]
    (x, y), (left, top) = ax.transData.transform([(1, 0), (0, 0)]).round().astype(int)
    assert ax.get_ylim() == (33.5, -0.5)
    assert pixels[y, x, 0] < 100 < pixels[top, left, 0]  # an edge, and no loop


def test_whiskers_are_the_spread_in_the_table(karate):
    result = netcd.links.evaluate(karate, methods=["jaccard"], repeats=2)
    ax = result.plot(kind="auc")
    ends = np.array(ax.collections[0].get_segments())[:, :, 0]
    auc, sd = result.frame["auc"], result.frame["auc_sd"]
    assert ends == pytest.approx(np.column_stack([auc - sd, auc + sd]), abs=1e-5)


def test_stacked_bars_start_where_the_others_end(karate):
    result = netcd.structure.unusual(karate)
    _, outer = result.plot().containers
    assert [bar.get_x() for bar in outer] == result.figures["inner_edges"].to_list()


def test_a_table_along_a_rising_column_is_a_line(karate):
    table = netcd.Table(karate, pl.DataFrame({"removed": [0.0, 0.1, 0.5], "left": [9, 4, 1]}))
    assert table.plot().lines[0].get_xydata().tolist() == [[0, 9], [0.1, 4], [0.5, 1]]


def test_a_table_without_numbers_says_so(karate):
    [note] = netcd.Table(karate, pl.DataFrame({"word": ["a", "b"]})).plot().texts
    assert note.get_text() == "There is nothing to plot."


def test_a_large_map_has_every_node_and_is_rasterised():
    network = netcd.from_networkx(nx.empty_graph(6000))
    vectors = np.random.default_rng(0).normal(size=(6000, 3))
    [dots] = netcd.Embedding(network, vectors).plot().lines
    assert dots.get_rasterized()
    assert dots.get_xydata() == pytest.approx(vectors[:, :2], abs=1e-5)


def test_bridges_are_marked_between_their_nodes(karate):
    layout = netcd.embeddings.layout(karate)
    ax = netcd.structure.bridges(karate).plot(positions=layout)
    parts = {part.get_gid(): part for part in ax.collections}
    [marked] = parts["pairs"].get_segments()
    assert marked == pytest.approx(layout.values[karate.find(["0", "11"])])
    nodes = parts["nodes"].get_offsets()
    assert all(np.isclose(nodes, end).all(axis=1).any() for end in marked)


def test_scored_edges_follow_x_and_y_and_agree_with_their_legend(karate):
    scores = centrality.edge_betweenness(karate)
    ax = scores.plot(kind="network", x=range(34), y=[None, *range(33)])
    lines = next(part for part in ax.collections if part.get_gid() == "pairs")
    ends = np.array(lines.get_segments())[:, :, 0].astype(int)
    values = [scores[tuple(karate.ids.gather(pair))] for pair in ends]
    assert len(ends) == 78 - CLUB.degree[karate.ids[0]]
    [legend] = [x for x in ax.findobj(Legend) if x.get_title().get_text() == "score"]
    per_unit = legend.get_lines()[0].get_linewidth() / float(legend.get_texts()[0].get_text())
    assert lines.get_linewidths() == pytest.approx(np.maximum(per_unit * np.array(values), 0.2))


def test_sizes_and_maps_name_communities_alike(karate):
    names = list(bars(communities.leiden(karate).plot()))
    legend = netcd.decomposition.svd(karate, rank=3).plot(kind="map").get_legend()
    assert [text.get_text() for text in legend.get_texts()] == names
    assert names[0] == "Nodes 33 & 32"


def test_names_stay_text(karate, tmp_path):
    network = netcd.from_networkx(nx.path_graph(NAMES))
    members = {"position": range(4), "cluster": range(4), "terms": [[name] for name in NAMES]}
    topics = netcd.Topics(network, pl.DataFrame(members | {"score": [1.0] * 4}))
    file = netcd.save_figure(topics.plot(), tmp_path / "topics.svg")
    written = [text.text for text in ElementTree.parse(file).iterfind(".//{*}text")]
    assert [written.count(name) for name in NAMES] == [2] * 4  # beside a bar, and in the legend


def test_given_axes_are_used_and_settings_are_left_alone(karate):
    ax, before = new_axes(), dict(mpl.rcParams)
    assert communities.leiden(karate).plot(ax, kind="blocks") is ax
    assert ax.figure.axes == [ax]
    assert dict(mpl.rcParams) == before


def test_a_wrong_kind_lists_the_right_ones(karate):
    assert kinds_of(communities.leiden(karate)) == ["sizes", "blocks", "network"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"ax": "ranking"}, "kind='ranking'"), ({"top": 0}, "at least 1"), ({"size": 3}, "no size")],
)
def test_wrong_arguments_are_refused(karate, arguments, message):
    with pytest.raises(UsageError, match=message):
        centrality.degree(karate).plot(**arguments)


@pytest.mark.parametrize(
    ("value", "form", "text"),
    [(0.125, "~%", "12.5%"), (-0.001, ".2f", "0.00"), (2e4, ",d", "20,000"), (347, ".2~g", "350")],
)
def test_numbers_are_written_as_in_the_report(value, form, text):
    assert formatted(value, form) == text


def test_results_and_the_report_s_charts_load_no_matplotlib():
    code = "import sys, netcd.report.charts; sys.exit('matplotlib' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_map_takes_the_colours_of_a_property():
    graph = nx.karate_club_graph()
    ax = netcd.decomposition.svd(netcd.from_networkx(graph), rank=3).plot(color="property:club")
    assert ax.get_legend().get_title().get_text() == "club"
    assert {dots.get_label(): len(dots.get_xdata()) for dots in ax.lines[:2]} == {
        "Mr. Hi": 17,
        "Officer": 17,
    }


def test_a_plot_is_never_saved_over_its_input(file):
    edges = file("source,target\na,b\nb,c", "edges.csv")
    link = edges.with_suffix(".svg")
    link.symlink_to(edges)
    with pytest.raises(netcd.NetcdError):
        netcd.save_figure(centrality.degree(netcd.read(edges)).plot(), link)
    assert edges.read_text().startswith("source")
