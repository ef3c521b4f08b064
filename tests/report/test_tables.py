"""Tables, the chosen node, saved files and printing, in headless Chromium."""

import csv
import struct
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pypdfium2
import pytest
from playwright.sync_api import expect

import netcd
from netcd.exporting.spreadsheet import guarded
from netcd.report import page as pages
from netcd.report.blocks import Chapter, Chart, Section, Table, Terms
from netcd.report.columns import Columns

pytestmark = pytest.mark.slow

COUNT = 600
NAMES = [
    "=1+1",
    "'@a",
    "-3",
    'Zoë "Z", 東京',
    "</script><b>",
    *map("Name {}".format, range(5, COUNT)),
]
IDS = ["a&b=#c %+", *map("n{:03}".format, range(1, COUNT))]
SCORES = pl.DataFrame({"node": IDS, "name": NAMES}).with_columns(
    score=pl.Series(np.linspace(1000, -2, COUNT)),
    close=pl.Series(1 + np.random.default_rng(0).permutation(COUNT) * 1e-13).scatter(3, None),
)
WIDE = pl.DataFrame({"node": IDS[:20]}).with_columns(
    pl.Series(f"measure{n:02}", np.float32(n + np.arange(20) / 100)) for n in range(30)
)
BARS = {"data": [{"type": "bar", "y": [3, 1]}], "layout": {"xaxis": {"title": {"text": "Sides"}}}}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    edges = pl.DataFrame({"source": IDS[1:], "target": IDS[:-1]})
    network = netcd.from_frames(edges, nodes=pl.DataFrame({"id": IDS, "name": NAMES}))
    pairs = Table("Pairs", "", edges.head(2), network=network)
    sections = [
        Section("Scores", "", [Table("Ranking", "", SCORES, network=network)], conclusion="So."),
        Section("Charts", "", [Chart("Two bars", "", BARS), Terms({"Bar": "A box."}), pairs]),
        Section("Wide", "", [Table("Measures", "", WIDE, network=network)], {"Method": "by.hand"}),
    ]
    path = tmp_path_factory.mktemp("tables") / "a.html"
    path.write_text(pages.render([Chapter("", sections)], "My club"), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def page(opened, path):
    page = opened(path)
    yield page
    assert page.complaints == []


@pytest.fixture
def ranking(page):
    figure = page.locator("#s1-1 figure")
    yield figure
    figure.get_by_role("searchbox").fill("")


def ids(figure):
    return figure.locator(".rows small").all_text_contents()


def saved(figure, button):
    with figure.page.expect_download() as download:
        figure.get_by_role("button", name=button).click()
    return download.value.suggested_filename, download.value.path()


def test_a_table_opens_in_its_own_order_and_says_which(ranking):
    assert ids(ranking) == IDS[:12]
    assert ranking.locator("td button").all_text_contents() == NAMES[:12]
    assert ranking.locator("[aria-sort=descending]").text_content() == "score"
    assert ranking.locator("td.n").first.text_content() == "1,000.0"
    ranking.get_by_label("Next rows").click()
    assert ids(ranking) == IDS[12:24]
    expect(ranking).to_contain_text("Rows 13\N{EN DASH}24 of 600")


def test_the_keyboard_sorts_all_rows_at_full_precision_with_blanks_last(page, ranking):
    ranking.get_by_role("button", name="score").focus()
    page.keyboard.press("Tab")
    for descending, words in [(True, "highest first"), (False, "lowest first")]:
        page.keyboard.press("Enter")
        wanted = SCORES.sort("close", descending=descending, nulls_last=True)["node"]
        assert ids(ranking) == wanted[:12].to_list()
        expect(ranking).to_contain_text(f"Sorted by close, {words}.")
        expect(ranking.get_by_role("button", name="close")).to_have_css("outline-style", "solid")


def test_text_sorts_as_in_a_dictionary_with_numbers_by_value(page):
    wanted = ["a 2", "A 10", "élan", "Øre", "Zoë"]
    sort = """values => {
      const rows = new netcd.Rows({ rows: values.length, columns: [{ kind: "text", values }] });
      return [0, 1].map(() => {
        rows.sortBy(rows.columns[0]);
        return Array.from(rows.found, (row) => values[row]);
      });
    }"""
    found = page.evaluate(sort, [None, *sorted(wanted)])
    assert found == [[*wanted, None], [*wanted[::-1], None]]


@pytest.mark.parametrize(
    ("text", "found"), [("ZOE 東", ["n003"]), ("n599", ["n599"]), ("name 577", ["n577"]), ("?", [])]
)
def test_search_finds_any_row_by_name_or_id(ranking, text, found):
    ranking.get_by_role("searchbox").fill(text)
    assert ids(ranking) == found


def test_the_csv_file_has_every_value_and_no_formula(page, ranking):
    name, file = saved(ranking, "Download CSV")
    assert name == "my-club-scores-ranking.csv"
    assert pl.read_csv(file).sort("node").equals(guarded(SCORES).sort("node"))
    _, file = saved(page.locator("#s1-3"), "Download CSV")
    rows = list(csv.reader(file.read_text(encoding="utf-8-sig").splitlines()))
    assert (rows[0], rows[2][:3]) == (WIDE.columns, ["n001", "0.01", "1.01"])


def test_a_chart_is_saved_under_its_name_and_large_enough_to_print(page):
    name, file = saved(page.locator(".chart"), "Save PNG")
    assert name == "my-club-charts-two-bars.png"
    assert struct.unpack(">II", file.read_bytes()[16:24]) == (2800, 1360)
    name, file = saved(page.locator(".chart"), "Save SVG")
    assert name == "my-club-charts-two-bars.svg"
    assert "Sides" in ElementTree.parse(file).getroot().itertext()


def test_every_column_can_be_seen_whole(page):
    figure, seen = page.locator("#s1-3 figure"), set()
    for _ in range(int(figure.locator("[data-turns=columns] span").text_content()[-1])):
        assert figure.locator(".rows").evaluate("e => e.scrollWidth <= e.clientWidth")
        seen |= set(figure.locator("th:visible").all_text_contents())
        figure.get_by_label("Next columns").click(force=True)
    assert seen == set(WIDE.columns)


def test_a4_has_every_column_the_chart_and_the_record(page):
    sheets = pypdfium2.PdfDocument(page.pdf(format="A4"))
    text = " ".join(sheet.get_textpage().get_text_bounded() for sheet in sheets)
    assert [word for word in [*WIDE.columns, "29.19", "Sides", "by.hand"] if word not in text] == []
    assert page.locator("#s1-3 details").get_attribute("open") is None


def test_printing_draws_the_charts_that_still_wait_and_owns_up_to_the_rest(browser, path):
    page = browser.new_page(viewport={"width": 1280, "height": 400}, offline=True)
    page.add_init_script("setTimeout = () => 0")  # so only the first figure is drawn
    page.goto(path.as_uri())
    page.wait_for_selector("figure.drawn")
    assert page.evaluate("typeof Plotly") == "undefined"
    sheets = pypdfium2.PdfDocument(page.pdf(format="A4"))
    text = " ".join(sheet.get_textpage().get_text_bounded() for sheet in sheets)
    assert ("Sides" in text, text.count("still loading")) == (True, 2)


def test_the_choice_survives_section_links_reload_and_back(page):
    chosen = page.locator("#s1-2 [aria-pressed=true]")
    page.locator("#s1-2 td").nth(1).click()
    expect(chosen).to_have_text([NAMES[0]])
    page.locator("nav").get_by_text("Wide").click()
    expect(page.locator("#s1-3")).to_be_focused()
    assert page.url.endswith("#s1-3&node=a%26b%3D%23c+%25%2B")
    page.reload()
    page.wait_for_selector("body.drawn")
    expect(chosen).to_have_text([NAMES[0]])
    page.locator("#s1-3 tbody tr").nth(2).locator("td:visible").last.click()
    expect(chosen).to_have_text([NAMES[2]])
    page.go_back()
    expect(chosen).to_have_text([NAMES[0]])
    page.evaluate("location.hash = 'node=nobody'")
    expect(chosen).to_have_count(0)


def test_on_a_phone_the_score_is_beside_the_name_and_a_swipe_scrolls(opened, path):
    page = opened(path, 390, "#s1-2&node=n001", has_touch=True, is_mobile=True)
    expect(page.locator("#s1-1 [aria-pressed=true]")).to_have_text(NAMES[1])
    box = page.locator("#s1-1 td.n").first.bounding_box()
    assert box["x"] + box["width"] < 390 == page.evaluate("document.documentElement.scrollWidth")

    box, before = page.locator(".plot").bounding_box(), page.evaluate("scrollY")
    assert 0 < box["y"] < 300
    session = page.context.new_cdp_session(page)
    for step, kind in enumerate(["touchStart", *["touchMove"] * 5]):
        points = [{"x": 200, "y": box["y"] + 200 - 30 * step}]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator("#s1-2 h3")).not_to_be_in_viewport()
    assert page.evaluate("scrollY") > before + 50
    assert page.locator(".plot").evaluate("plot => plot.layout.yaxis.autorange")
    assert page.complaints == []


def test_columns_come_back_as_they_were_given(page):
    cases = [
        (np.array([[0.5, -1], [2, 3]], np.float32), "Float32Array", [0.5, -1, 2, 3]),
        (np.array([True, False]), "Uint8Array", [1, 0]),
        (np.array([-(2**31), 7]), "Int32Array", [-(2**31), 7]),
        (np.array([2**40 + 1]), "Float64Array", [2**40 + 1]),
        (pl.Series([1, None]), "Float64Array", [1, None]),
        (pl.Series([2**53 + 1]), "Array", [str(2**53 + 1)]),
        (pl.Series(["\0\n😀", None]), "Array", ["\0\n😀", None]),
        (np.empty(0), "Float64Array", []),
    ]
    columns = Columns()
    columns.packed([given for given, _, _ in cases])
    read = """async ([kind, text], i) => {
      const element = document.body.appendChild(document.createElement("template"));
      Object.assign(element, { id: `column-${1000 + i}`, textContent: text }).dataset.kind = kind;
      const values = await netcd.column({ $column: 1000 + i });
      return [values.constructor.name, Array.from(values, (v) => (Number.isNaN(v) ? null : v))];
    }"""
    found = page.evaluate(
        f"stored => Promise.all(stored.map({read}))", columns.packed(columns.stored)
    )
    assert found == [[kind, values] for _, kind, values in cases]
