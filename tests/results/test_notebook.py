from xml.etree.ElementTree import fromstring

import numpy as np
import pytest

import netcd
from netcd.centrality import degree
from netcd.results import Embedding
from netcd.store import Rows

SCRIPT = "<script>a&b</script>"


def cells(shown):
    page = fromstring(shown._repr_html_())
    assert not page.findall(".//script")
    return [[cell.text for cell in row] for row in page.iter("tr")], page.findtext(".//small")


@pytest.fixture
def star(file):
    edges = "".join(f"{SCRIPT},n{number:02},1\n" for number in range(30))
    return netcd.read(file(f"source,target,<b>\n{edges}"), directed=False, weight="<b>")


def test_a_result_shows_its_first_rows_as_text(star):
    rows, more = cells(degree(star))
    assert rows[:2] == [["node", "score"], [SCRIPT, "30"]]
    assert (len(rows), more) == (21, "11 more rows")


def test_a_wide_result_is_cut(star):
    rows, more = cells(Embedding(star, np.ones((31, 100))))
    assert (len(rows[0]), more) == (12, "11 more rows and 89 more columns")


def test_a_network_shows_its_first_edges(star):
    rows, more = cells(star)
    assert rows[:2] == [["source", "target", "type", "<b>"], [SCRIPT, "n00", "LINK", "1"]]
    assert more == "10 more rows"


def test_rows_show_maps_lists_and_long_text():
    row = {SCRIPT: {SCRIPT: 1}, "list": [0.5, 1 / 3], "long": "x" * 500, "none": None}
    rows, more = cells(Rows(list(row), [row] * 25))
    assert rows[:2] == [list(row), [f'{{"{SCRIPT}": 1}}', "0.5, 0.333333", "x" * 100 + "…", None]]
    assert more == "5 more rows"
    assert cells(Rows(["a"], [])) == ([["a"]], None)
    assert cells(Rows([], [])) == ([[]], None)
