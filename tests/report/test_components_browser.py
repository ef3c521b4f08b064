"""The menus that choose a decomposition's components, in headless Chromium."""

import numpy as np
import pytest

import netcd
from netcd.report.charts import charts_of, specs


def test_the_page_draws_chosen_components_as_plot_does(opened, file, tmp_path):
    cells = np.random.default_rng(0).integers(1, 10, (11, 9))
    rows = [f"n{node},{','.join(map(str, row))}" for node, row in enumerate(cells)]
    names = list("abcdefghi")
    path = file("\n".join([f"id,{','.join(names)}", *rows]), "nodes.csv")
    result = netcd.decomposition.pca(
        netcd.read(nodes=path, attributes=names), attributes=names, rank=4
    )
    page = opened(netcd.save_report(tmp_path / "a.html", result))

    def drawn(title, menus):
        figure = page.locator(".chart", has=page.get_by_role("heading", name=title))
        for menu, number in zip(figure.locator("select").all(), menus, strict=False):
            menu.select_option(label=f"Component {number}")
        return figure.locator(".plot").evaluate("p => [p.data[0], p.layout.shapes]")

    def ends(shapes):
        return np.array([[shape[key] for key in ("x0", "y0", "x1", "y1")] for shape in shapes])

    for chosen in [(3, 2), (3, 2, 4)]:
        trace, shapes = drawn("Positions of the nodes", chosen)
        with specs.within(specs.Settings(kind="map", components=chosen)):
            spec = dict(charts_of(result))["map"].spec
        for side in "xy":
            assert trace[side] == pytest.approx(spec["data"][0][side], abs=0.01)
        assert ends(shapes) == pytest.approx(ends(spec["layout"]["shapes"]), abs=0.01)
    image, _ = drawn("Image of one component", [2])
    term = np.outer(result.coordinates[:, 1], result.loadings["attributes"].values[:, 1])
    assert np.sort(image["z"], None) == pytest.approx(np.sort(term, None), abs=0.01)
    assert not page.complaints
