"""The drawing in headless Chromium, by mouse, touch, keyboard and on paper."""

import csv
import io
import struct
from itertools import combinations

import numpy as np
import pytest
from playwright.sync_api import expect

import netcd
from netcd.report import save_report

pytestmark = pytest.mark.slow

ODD = '</script><b>Zoë "&amp;'
EDGES = [("a", "b", 2), ("b", "c", 7), ("c", "a", 3), ("c", "d", 1), ("d", "e", 5), ("e", "d", 4)]
NODES = [("a", "Ann", 20), ("b", "Bo", 30), ("c", ODD, 40), ("d", "Di", 50), ("e", "Ed", "")]
BLUE, ORANGE = [0, 114, 178], [230, 159, 0]

RECORD_LABELS = """() => {
  const { prototype } = CanvasRenderingContext2D, { fillText, drawImage } = prototype;
  prototype.drawImage = function (...given) { window.labels = []; drawImage.apply(this, given); };
  prototype.fillText = function (text, x, y) {
    labels.push({ text, x, y, width: this.measureText(text).width });
    fillText.call(this, text, x, y);
  };
}"""
PIXELS_OF = """(canvas, colour) => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const found = [];
  for (let i = 0; i < data.length; i += 4)
    if (colour ? colour.every((c, k) => data[i + k] === c) : data[i] < 255) found.push(i / 4);
  return found.map((i) => [i % canvas.width, Math.floor(i / canvas.width)]);
}"""


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explorer")
    tables = {
        "e.csv": [("source", "target", "w"), *EDGES],
        "n.csv": [("id", "name", "age"), *NODES],
    }
    for name, rows in tables.items():
        csv.writer(text := io.StringIO()).writerows(rows)
        (folder / name).write_text(text.getvalue(), encoding="utf-8")
    network = netcd.read(folder / "e.csv", nodes=folder / "n.csv", weight="w", attributes="age")
    results = {
        "Sides": netcd.Partition(network, np.array([0, 0, 0, 1, 1])),
        "Merit": netcd.NodeScores(network, np.array([9, 1, 4, 4, 2.0])),
        "Seeds": netcd.selection.coverage(network, k=2),
    }
    return save_report(folder / "a.html", results, title="Friends")


@pytest.fixture(scope="module")
def loaded(opened, path):
    page = opened(path, fragment="#node=d")
    page.first_choice = page.locator(".chosen header h5").text_content()
    page.evaluate(RECORD_LABELS)
    return page


@pytest.fixture
def page(loaded):
    loaded.locator("canvas").press("Escape")
    expect(loaded.locator(".chosen")).to_be_hidden()
    loaded.locator("canvas").press("0")
    yield loaded
    assert loaded.complaints == []


def painted(page):
    return page.wait_for_selector("canvas[aria-busy=false]")


def pixels(page, colour=None):
    return np.array(painted(page).evaluate(PIXELS_OF, colour))


def labels(page):
    painted(page)
    return {label["text"]: label for label in page.evaluate("labels")}


def status(page):
    return page.locator(".explorer .status [role=status]")


def dot(page, colour):
    """A point of the canvas inside a dot of this colour."""
    x, y = pixels(page, colour)[0].tolist()
    return {"x": x + 1, "y": y + 2}


def test_search_shows_scores_ranks_and_neighbours_as_text(page):
    assert page.first_choice == "Di d"
    page.locator(".search input").fill("ZOE")
    expect(page.locator(".search [role=option]")).to_have_text([f"{ODD} c"])
    page.keyboard.press("Enter")
    expect(page.locator(".chosen header h5")).to_have_text(f"{ODD} c")
    assert page.url.endswith("node=c")
    assert {"Merit4 rank 2", "age40"} < set(page.locator(".chosen dl div").all_text_contents())
    out, into = (page.get_by_role("list", name=f"Edges {way}") for way in ("out", "in"))
    assert out.locator("li").all_text_contents() == ["Ann3", "Di1"]
    assert into.locator("li").all_text_contents() == ["Bo7"]
    assert {ODD, "Ann", "Bo", "Di"} == {text for text in labels(page) if not text.isdigit()}
    into.get_by_role("button").click()
    expect(status(page)).to_contain_text("Bo is chosen")


def test_a_dot_is_named_and_chosen_by_the_mouse_and_from_a_table(page):
    page.locator("canvas").click(position=dot(page, ORANGE))
    name = page.locator(".tip strong").text_content()
    assert name in ("Di", "Ed")
    expect(status(page)).to_contain_text(f"{name} is chosen")
    page.locator(".table tbody tr", has_text="Ann").last.locator("button").first.dispatch_event(
        "click"
    )
    expect(status(page)).to_contain_text("Ann is chosen")


def test_hiding_groups_leaves_no_edge_ring_or_label(page):
    first, second = page.locator(".legend button").all()[:2]
    first.press("Space")
    expect(status(page)).to_have_text("2 of 5 nodes and 2 of 6 edges.")
    assert set(labels(page)) == {"Di", "Ed"}
    assert first.evaluate("b => getComputedStyle(b).outlineStyle") == "solid"
    second.press("Space")
    assert len(pixels(page)) == 0
    for button in (first, second):
        button.press("Space")


def test_a_score_that_ranks_the_lowest_first_is_sized_and_ranked_so(page):
    shares, ranks, remarks = page.evaluate("""() => {
      const size = new netcd.explorer.Field(
        { title: "C", kind: "score", values: [0.5, 1, 0.25, 0.5], lowestFirst: true });
      const ranks = [0, 1, 2, 3].map((node) => size.rank(node));
      return [[...size.shares()], ranks, netcd.explorer.remarks({ graph: {}, size })];
    }""")
    assert shares == pytest.approx([1 / 3, 0, 1, 1 / 3])
    assert (ranks, remarks) == ([2, 4, 1, 2], ["Size: C, from 1 to 0.25."])


def test_a_property_colours_sizes_and_filters(page):
    page.select_option("[name=size]", label="None")
    even = len(pixels(page, BLUE))
    page.select_option("[name=size]", label="age")
    assert len(pixels(page, BLUE)) > even
    page.select_option("[name=colour]", label="age")
    expect(page.locator(".legend .text")).to_have_text(
        ["20", "30", "40", "50", "No value", "Seeds"]
    )
    page.select_option("[name=filter]", label="age")
    page.fill("[name=least]", "30")
    assert set(labels(page)) == {"Bo", ODD, "Di"}
    page.select_option("[name=filter]", label="Sides")
    page.fill("[name=text]", "ed")
    assert set(labels(page)) == {"Di", "Ed"}
    page.select_option("[name=filter]", label="None")
    page.select_option("[name=colour]", label="Sides")


def test_groups_beyond_the_palette_have_colours_that_the_legend_shows(page):
    found = page.evaluate(
        """values => new netcd.explorer.Field({ kind: "group", values }).colouring()""",
        [*range(25), None],
    )
    *own, rest, absent = found["classes"]
    assert (rest["name"], rest["count"]) == ("15 other groups, in pale colours that repeat", 15)
    assert found["colours"][:10] == [entry["colour"] for entry in own]
    assert set(found["colours"][10:25]) == set(rest["slices"])
    assert found["colours"][25] == absent["colour"]
    assert len(set(found["colours"])) == 20


def test_keys_move_and_choose_and_only_ctrl_makes_the_wheel_zoom(page):
    before = pixels(page, BLUE).mean(axis=0)
    page.keyboard.press("-")
    smaller = pixels(page, BLUE).mean(axis=0)
    assert np.abs(smaller - before).max() > 5
    page.keyboard.press("ArrowLeft")
    assert pixels(page, BLUE).mean(axis=0)[0] > smaller[0] + 20
    page.keyboard.press("n")
    expect(status(page)).to_contain_text("is chosen")
    turn = "(c, ctrlKey) => c.dispatchEvent(new WheelEvent('wheel', {ctrlKey, cancelable: true}))"
    assert [painted(page).evaluate(turn, ctrl) for ctrl in (False, True)] == [True, False]


def test_it_is_saved_and_printed_at_high_resolution(page):
    with page.expect_download() as download:
        page.click("[name=save]")
    assert download.value.suggested_filename == "friends-drawing-the-network.png"
    assert struct.unpack(">I", download.value.path().read_bytes()[16:20])[0] > 3000
    sharpness = """canvas => {
      dispatchEvent(new Event("beforeprint"));
      const ratio = canvas.width / canvas.clientWidth;
      dispatchEvent(new Event("afterprint"));
      return ratio;
    }"""
    assert painted(page).evaluate(sharpness) == 3


def test_on_a_phone_one_finger_scrolls_and_two_zoom_in_on_more_labels(opened, tmp_path, file):
    rows = [f"{node},{(node + step) % 900}" for node in range(900) for step in (1, 2, 30, 31)]
    network = netcd.read(file("\n".join(["source,target", *rows])), directed=False)
    path = save_report(tmp_path / "a.html", netcd.centrality.degree(network))
    page = opened(path, 390, has_touch=True)
    page.evaluate(RECORD_LABELS)
    page.tap("[name=all]")
    painted(page).evaluate("canvas => canvas.scrollIntoView({block: 'center'})")
    few, top = labels(page), page.evaluate("scrollY")
    session = page.context.new_cdp_session(page)

    def touch(*steps):
        for i, points in enumerate([*steps, []]):
            kind = "touchEnd" if not points else "touchMove" if i else "touchStart"
            fingers = [{"x": x, "y": y, "id": k} for k, (x, y) in enumerate(points)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    touch(*([(195 - gap, 450), (195 + gap, 450)] for gap in (30, 50, 70)))
    page.wait_for_function("count => labels.length > count", arg=len(few))
    for a, b in combinations(labels(page).values(), 2):
        assert abs(a["y"] - b["y"]) >= 12 or abs(a["x"] - b["x"]) >= (a["width"] + b["width"]) / 2
    assert page.evaluate("scrollY") == top
    touch(*([(195, y)] for y in (500, 450, 400)))
    page.wait_for_function("top => scrollY > top", arg=top)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.complaints == []
