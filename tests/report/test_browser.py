"""Pages as headless Chromium shows them."""

import csv
import io
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from playwright.sync_api import expect

import netcd
from netcd.report import drawing, save_report
from netcd.report.overview import overview
from netcd.results import NodeScores

pytestmark = pytest.mark.slow

NAMES = [
    "<script>",
    "</script>",
    "<!--<script>",
    "<b>bold</b> &amp; <br>",
    "%{x} $a$ {{ 7 }}",
    '"O\'Neil" 東京',
]


def assert_sound(page):
    assert page.complaints == []
    assert [url for url in page.requested if not url.startswith(("data:", "blob:"))] == [page.url]
    blank = page.locator(".chart:not(:has(.point, .js-line, .hm image)) h4")
    assert blank.all_text_contents() == []
    assert page.locator("figure:has(.spec):not(.drawn) h4").all_text_contents() == []
    assert page.locator(".rows").evaluate_all(
        "all => all.every(e => e.scrollWidth <= e.clientWidth)"
    )
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def section(page, heading):
    return page.locator("section", has=page.get_by_role("heading", name=heading, exact=True))


@pytest.fixture(scope="module")
def page(opened, tmp_path_factory):
    """Of a path through oddly named nodes, with a result of every shape."""
    folder = tmp_path_factory.mktemp("report")
    edges, nodes = io.StringIO(), io.StringIO()
    pairs = [*pairwise(NAMES), (NAMES[0], NAMES[2])]
    csv.writer(edges).writerows([("source", "target"), *pairs])
    csv.writer(nodes).writerows([("id", "size"), *zip(NAMES, [1, 2, 3, 4, 5, ""], strict=True)])
    for name, text in {"edges.csv": edges, "nodes.csv": nodes}.items():
        (folder / name).write_text(text.getvalue(), encoding="utf-8")
    network = netcd.read(
        folder / "edges.csv", nodes=folder / "nodes.csv", directed=False, attributes="size"
    )
    results = overview(network).results | {
        "</script><i>Own": NodeScores(network, np.array([9, 1000, np.nan, -2, 10, 0.5])),
        "Edges": netcd.centrality.edge_betweenness(network),
        "Links": netcd.links.jaccard(network),
        "Vectors": netcd.embeddings.spectral(network, dimensions=2),
        "Factors": netcd.decomposition.svd(replace(network, projection=netcd.Projection()), rank=2),
        "Guesses": netcd.classify.propagation(network, predict="size"),
        "Matrix": netcd.matrices.laplacian(network),
    }
    return opened(save_report(folder / "a.html", results, title="</title><script>"))


def test_every_shape_is_drawn_with_no_error_and_no_request(page):
    assert_sound(page)
    assert page.locator(".chart").count() >= 10
    assert all(text.endswith(".") for text in page.locator("figcaption p").all_text_contents())


def test_names_are_text_in_tables_and_headings(page):
    shown = section(page, "Centralities").locator("td:first-child").all_text_contents()
    assert sorted(shown) == sorted(NAMES)
    assert page.title() == page.locator("h1").text_content() == "</title><script>"
    assert "</script><i>Own" in page.locator("nav a").all_text_contents()


def test_a_click_sorts_by_value_and_leaves_blanks_last(page):
    table = section(page, "</script><i>Own")
    cells, heading = table.locator("td:nth-child(2)"), table.get_by_role("button", name="score")
    assert cells.all_text_contents() == ["1,000.0", "10.0", "9.0", "0.50", "-2.0", ""]
    heading.click()
    assert cells.all_text_contents() == ["-2.0", "0.50", "9.0", "10.0", "1,000.0", ""]


def test_the_contents_lead_to_a_section(page):
    page.locator("nav").get_by_text("Links", exact=True).click()
    expect(section(page, "Links")).to_be_in_viewport()
    expect(page.locator("nav [aria-current]")).to_have_text("Links")


def test_the_policy_allows_no_fetch_and_no_other_script(page):
    assert page.evaluate("fetch('data:,a').then(() => 'fetched', () => 'refused')") == "refused"
    page.evaluate(
        "document.body.append(Object.assign(document.createElement('script'), {text: 'ran = 1'}))"
    )
    assert page.evaluate("typeof ran") == "undefined"
    page.complaints.clear()


def test_awkward_networks_share_a_page_that_fits_a_phone(
    opened, file, fixtures, tmp_path, monkeypatch
):
    def read(rows, keys="a", **options):
        nodes = file("\n".join(["id", *keys]), "nodes.csv") if keys else None
        return netcd.read(file("\n".join(["source,target,w", *rows])), nodes=nodes, **options)

    monkeypatch.setattr(drawing, "MOST_NODES", 6)
    networks = {
        "one node": read([]),
        "edgeless": read([], "abc"),
        "large and edgeless": read([], "abcdefg"),
        "large": netcd.read(fixtures / "karate/edges.csv"),
        "signed, with a loop": read(["a,b,1", "b,c,-2", "c,c,1"], "abc", weight="w"),
        "two modes": read(["a,x,1", "b,x,1"], "", source_label="User", target_label="<b>Film"),
    }
    results = {name: overview(network).results["Profile"] for name, network in networks.items()}
    empty = replace(networks["one node"], nodes=networks["one node"].nodes.clear())
    results["empty"] = NodeScores(empty, np.empty(0))
    page = opened(save_report(tmp_path / "a.html", results), width=380)
    assert_sound(page)
    assert page.locator("h2").count() == len(results)
    expect(page.get_by_text("This network has no nodes.")).to_be_attached()
