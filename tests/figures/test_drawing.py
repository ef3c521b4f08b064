from datetime import date
from itertools import combinations

import matplotlib
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LogNorm, to_hex
from matplotlib.figure import Figure
from matplotlib.legend import Legend

import netcd
from netcd.core.palette import MUTED, PALETTE
from netcd.errors import NetcdError

RING = np.c_[np.cos(np.arange(12) * np.pi / 6), np.sin(np.arange(12) * np.pi / 6)]


def ring(**properties):
    graph = nx.cycle_graph("abcdefghijkl")
    for name, values in properties.items():
        nx.set_node_attributes(graph, dict(zip(graph, values, strict=False)), name)
    return netcd.from_networkx(graph)


def drawn(network, **options):
    return netcd.draw(network, **{"positions": RING, "dpi": 50} | options)


def part(ax, gid):
    return next(found for found in ax.collections if found.get_gid() == gid)


def in_node_order(ax, values):
    offsets = part(ax, "nodes").get_offsets()
    return [values[np.hypot(*(offsets - point).T).argmin()] for point in RING]


def fills(ax):
    return in_node_order(ax, list(map(to_hex, part(ax, "nodes").get_facecolors())))


def legends(ax):
    return {
        legend.get_title().get_text(): {
            text.get_text(): handle
            for text, handle in zip(legend.get_texts(), legend.legend_handles, strict=True)
        }
        for legend in ax.findobj(Legend)
    }


def swatches(ax, title):
    return {text: to_hex(dot.get_mfc()) for text, dot in legends(ax)[title].items()}


def labels(ax):
    ax.figure.draw_without_rendering()
    return [text for text in ax.texts if hasattr(text, "xy") and text.get_visible()]


@pytest.fixture(scope="module")
def novel(fixtures):
    return netcd.read(fixtures / "miserables" / "edges.csv", directed=False, weight="weight")


def test_the_default_is_the_layout_in_leiden_s_colours(novel):
    ax = netcd.draw(novel)
    nodes = part(ax, "nodes")
    found = dict(zip(map(tuple, nodes.get_offsets().data), nodes.get_facecolors(), strict=True))
    layout, groups = netcd.embeddings.layout(novel), netcd.communities.leiden(novel)
    assert [to_hex(found[tuple(p)]) for p in layout.values] == [PALETTE[g] for g in groups.values]
    assert f"{groups['Valjean']}: Valjean & Cosette" in legends(ax)["leiden community"]
    assert {"Valjean", "Javert"} <= {text.get_text() for text in labels(ax)}


@pytest.mark.parametrize(
    "palette",
    [{"x": "red", "y": "blue"}, ["y=blue", "x=red"], ["red", "blue"], "property:paint"],
)
def test_own_colours_reach_nodes_and_legend(palette):
    network = ring(team="xy" * 5, paint=["red", "#00f"] * 5)
    ax = drawn(network, color="property:team", palette=palette)
    assert fills(ax) == ["#ff0000", "#0000ff"] * 5 + ["#ffffff"] * 2
    assert swatches(ax, "team") == {"x": "#ff0000", "y": "#0000ff", "no value": "#ffffff"}


def test_a_property_of_colours_is_taken_as_it_is():
    paints = [f"#{n:02x}0000" for n in range(12)]
    assert fills(drawn(ring(paint=paints), color="property:paint")) == paints


def test_no_two_categories_share_a_colour():
    ax = drawn(ring(), color=list("ABCDEFGHIJKL"))
    assert fills(ax) == [*PALETTE, MUTED, MUTED]
    assert swatches(ax, "value")["2 others"] == MUTED


def test_further_communities_are_pale_and_unlike_their_neighbours():
    network = netcd.from_networkx(nx.cycle_graph(40))
    points = np.c_[np.arange(40), np.arange(40) % 5]
    ax = drawn(network, positions=points, color=netcd.Partition(network, np.arange(40)))
    nodes = part(ax, "nodes")
    found = np.array(list(map(to_hex, nodes.get_facecolors())))[nodes.get_offsets()[:, 0].argsort()]
    assert found[:10].tolist() == list(PALETTE)
    assert not {*PALETTE, MUTED} & set(found[10:])
    assert (found[network.sources] != found[network.targets]).all()
    assert "30 others, in pale colours" in legends(ax)["community"]


def test_other_labels_keep_names_out_of_the_legend(novel):
    assert "Valjean" not in str(legends(netcd.draw(novel, label_by=range(77))))


@pytest.mark.parametrize("dpi", [60, 90])
def test_legends_stay_apart_at_another_dpi(dpi):
    ax = drawn(ring(), color=list("ABCDEFGHIJKL"), size=range(12), dpi=300)
    ax.figure.set_dpi(dpi)
    ax.figure.draw_without_rendering()
    upper, lower = sorted(
        (found.get_window_extent() for found in ax.findobj(Legend)), key=lambda b: -b.y1
    )
    assert (upper.y0 - lower.y1) * 72 / dpi == pytest.approx(8)


def test_a_named_node_gets_its_label_or_a_warning(caplog):
    texts = [letter * 20 for letter in "abcdefghijkl"]
    ax = drawn(ring(), label_nodes=list("abcdefghijkl"), label_by=texts, width=1.5, legend=False)
    assert 0 < len(shown := labels(ax)) == len(labels(ax)) < 12
    assert caplog.text.count(f"No room for {12 - len(shown)} of the labels") == 1


def test_numbers_follow_the_colormap_and_its_bar():
    values = np.r_[np.linspace(2, 4, 11), np.nan]
    ax = drawn(ring(), color=values, palette="magma")
    expected = map(to_hex, matplotlib.colormaps["magma"]((values[:11] - 2) / 2))
    assert fills(ax) == [*expected, "#ffffff"]
    assert ax.child_axes[0].get_ylim() == (2, 4)
    assert list(legends(ax)[""]) == ["no value"]


def test_the_scale_suits_the_values():
    def norm(values):
        return drawn(ring(), color=values).child_axes[0]._colorbar.norm

    assert isinstance(norm(2.0 ** np.arange(12)), LogNorm)
    assert norm(np.linspace(-1, 5, 12))(0) == 0.5
    assert len(set(fills(drawn(ring(), color=[date(2000 + n, 1, 1) for n in range(12)])))) == 12


def test_values_go_by_node_whatever_their_order():
    values = dict(zip("lkjihgfedcba", "xxxxxxxxxxxy", strict=True))
    for given in (values, pd.Series(values)):
        assert fills(drawn(ring(), color=given)) == [PALETTE[1]] + [PALETTE[0]] * 11


def test_areas_are_in_proportion_and_agree_with_their_legend():
    values = np.arange(10, 22)
    ax = drawn(ring(), size=values)
    per_unit = np.array(in_node_order(ax, part(ax, "nodes").get_sizes())) / values
    assert per_unit == pytest.approx(per_unit[0])
    for text, dot in legends(ax)["value"].items():
        assert 10 <= float(text) <= 21
        assert dot.get_ms() ** 2 == pytest.approx(per_unit[0] * float(text))


def test_a_missing_size_is_no_small_size():
    ax = drawn(ring(age=range(1, 12)), size="property:age")
    assert part(ax, "unsized-nodes").get_offsets().tolist() == [RING[11].tolist()]
    assert "no value" in legends(ax)["age"]


def test_the_first_rank_is_the_largest_and_labelled(novel):
    ax = netcd.draw(novel, size=netcd.centrality.pagerank(novel).ranks(), label_top=1)
    (label,), nodes = labels(ax), part(ax, "nodes")
    assert label.get_text() == "Valjean"
    assert tuple(nodes.get_offsets()[nodes.get_sizes().argmax()]) == tuple(label.xy)


def test_the_least_constrained_node_is_the_largest_and_labelled(novel):
    ax = netcd.draw(novel, size="constraint", label_top=1)
    (label,), nodes = labels(ax), part(ax, "nodes")
    assert label.get_text() == netcd.centrality.constraint(novel).to_frame().item(0, 0)
    assert tuple(nodes.get_offsets()[nodes.get_sizes().argmax()]) == tuple(label.xy)


@pytest.mark.parametrize(("first", "area"), [(3, lambda x: 1 / x), (-6, lambda x: 5 - x)])
def test_where_the_lowest_is_best_areas_fall_and_agree_with_their_legend(first, area):
    network, values = ring(), np.arange(12.0) + first
    ax = drawn(network, size=netcd.NodeScores(network, values, lowest_first=True))
    areas = np.array(in_node_order(ax, part(ax, "nodes").get_sizes()))
    per_unit = areas[0] / area(first)
    assert areas[:10] == pytest.approx(per_unit * area(values[:10]))
    dots = legends(ax)["value"]
    assert len(dots) == 3
    for text, dot in dots.items():
        assert dot.get_ms() ** 2 == pytest.approx(
            areas[int(float(text.replace("\N{MINUS SIGN}", "-"))) - first]
        )


@pytest.mark.parametrize("width", ["89mm", 6.5])
def test_nothing_collides_or_leaves_the_page(novel, width):
    ax = netcd.draw(novel, label_top=77, width=width, color="pagerank", title="A novel", dpi=100)
    boxes = [text.get_window_extent() for text in labels(ax)]
    assert len(boxes) > 15
    boxes += [found.get_tightbbox() for found in (*ax.findobj(Legend), *ax.child_axes)]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(ax.figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_named_nodes_alone_are_labelled():
    network = ring(age=range(12), nick="ABCDEFGHIJKL")
    ax = drawn(network, label_nodes=["b", "where:age > 10"], label_by="property:nick")
    assert sorted(text.get_text() for text in labels(ax)) == ["B", "L"]


def test_arrows_end_at_the_target_s_rim_and_widths_follow_weights():
    edges = [("a", "b", 1), ("c", "b", -5), ("c", "c", 2)]
    graph = nx.DiGraph([(u, v, {"w": w}) for u, v, w in edges])
    network = netcd.from_networkx(graph, weight="w")
    ax = netcd.draw(network, positions={"a": (0, 0), "b": (1, 0), "c": (1, 1)}, size=20, dpi=72)
    ax.figure.draw_without_rendering()
    tips = [path.vertices[0] for path in part(ax, "arrows").get_paths()]
    gaps = ax.transData.transform(tips) - ax.transData.transform((1, 0))
    assert gaps == pytest.approx(np.array([[-10, 0], [0, 10]]), abs=1e-6)
    lines = part(ax, "edges")
    assert np.argsort(lines.get_linewidths()).tolist() == [0, 2, 1]
    assert to_hex(lines.get_colors()[1]) == to_hex(legends(ax)["w"]["negative"].get_color())


def test_negative_weights_need_no_options():
    graph = nx.Graph([(0, 1, {"w": -1}), (1, 2, {"w": 1})])
    graph.add_node(3)
    ax = netcd.draw(netcd.from_networkx(graph, weight="w"), dpi=50)
    assert len(labels(ax)) == 4
    assert "negative" in legends(ax)["w"]


def test_two_properties_place_nodes_and_the_rest_are_reported(caplog):
    network = ring(lon=range(11), lat=range(0, 22, 2))
    ax = netcd.draw(network, x="property:lon", y="property:lat")
    assert sorted(part(ax, "nodes").get_offsets().tolist()) == [[n, 2 * n] for n in range(11)]
    assert (ax.get_xlabel(), ax.get_aspect()) == ("lon", 1)
    assert "position: 1 of the nodes" in caplog.text


def test_the_user_s_axes_keep_their_legends_within_the_figure():
    FigureCanvasAgg(figure := Figure((6, 4)))
    ax = figure.add_subplot()
    assert drawn(ring(team="xy" * 6), color="property:team", ax=ax) is ax
    figure.draw_without_rendering()
    assert figure.get_size_inches().tolist() == [6, 4]
    assert figure.bbox.contains(*ax.get_legend().get_window_extent().max)


@pytest.mark.parametrize(
    "graph", [nx.empty_graph(1), nx.empty_graph(3), nx.path_graph(2), nx.DiGraph([(0, 0)])]
)
@pytest.mark.parametrize("options", [{}, {"color": "degree", "size": "betweenness"}])
def test_the_smallest_networks_are_drawn(graph, options):
    ax = netcd.draw(netcd.from_networkx(graph), dpi=50, **options)
    assert len(labels(ax)) == len(part(ax, "nodes").get_offsets()) == len(graph)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"color": "pagernak"}, "Did you mean 'pagerank'"),
        ({"color": "team"}, "property:team"),
        ({"color": "property:tema"}, "Did you mean 'team'"),
        ({"colour": "red"}, None),
        ({"palette": "virdis"}, "Did you mean 'viridis'"),
        ({"palette": {"x": "bleu"}}, "not a colour"),
        ({"color": "property:team", "palette": {"z": "red"}}, "no node's team"),
        ({"color": "property:team", "color_scale": "log"}, "takes numbers"),
        ({"color": range(12), "color_scale": "log"}, "above 0"),
        ({"color": [1, 2]}, "each of the 12 nodes"),
        ({"size": "property:team"}, "takes numbers"),
        ({"size": -1}, "above 0"),
        ({"label_nodes": "zz"}, "no node 'zz'"),
        ({"x": "degree"}, "go together"),
        ({"positions": "property:team"}, "pair of numbers"),
        ({"width": "wide"}, "89mm"),
        ({"width": 50, "dpi": 2400}, "pixels"),
    ],
)
def test_mistakes_are_refused_before_the_layout(options, words, monkeypatch):
    monkeypatch.setattr(netcd.embeddings, "layout", lambda *_, **__: pytest.fail("It ran."))
    with pytest.raises(NetcdError if words else TypeError, match=words):
        netcd.draw(ring(team="xy" * 6), **options)


@pytest.mark.parametrize(
    "sight",  # normal, then Machado, Oliveira and Fernandes's protanopia, deuteranopia, tritanopia
    [
        np.eye(3),
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
        [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    ],
)
def test_the_palette_stays_apart_for_colour_blind_readers(sight):
    rgb = matplotlib.colors.to_rgba_array([*PALETTE, MUTED])[:, :3]
    seen = (((rgb + 0.055) / 1.055) ** 2.4 @ np.transpose(sight)).clip(0, 1)
    to_xyz = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])
    x, y, z = np.cbrt(seen @ to_xyz.T).T
    lab = np.c_[116 * y, 500 * (x - y), 200 * (y - z)]
    assert min(np.linalg.norm(one - other) for one, other in combinations(lab, 2)) > 10
