"""What the page stores of a table, and how much."""

import numpy as np
import polars as pl
import pytest

import netcd
from netcd.report import cells, tables
from netcd.report.blocks import Table
from netcd.report.columns import Columns


@pytest.fixture(scope="module")
def network():
    return netcd.from_frames(pl.DataFrame({"source": range(999), "target": range(1, 1000)}))


def spec_of(table, columns, room=10**8):
    return tables.specs_of([table], columns, room)[id(table)]


def vectors(network, width):
    values = np.random.default_rng(width).random((network.node_count, width))
    return Table("", "", pl.DataFrame(values).insert_column(0, network.ids.alias("node")))


def test_a_sorted_table_shares_its_scores_with_a_drawing(network):
    scores, columns = np.random.default_rng(0).random(1000), Columns()
    drawn = columns.add(scores)
    frame = pl.DataFrame({"node": network.ids, "score": scores}).sort("score")
    assert spec_of(Table("", "", frame, network=network), columns)["columns"][1]["values"] == drawn


def test_the_widest_table_gives_way_and_says_so(network):
    wide, narrow, columns = vectors(network, 64), vectors(network, 3), Columns()
    specs = tables.specs_of([wide, narrow], columns, 100_000)
    kept = len(specs[id(wide)]["columns"])
    assert 90_000 < columns.size <= 100_000
    assert (specs[id(narrow)]["cut"], len(specs[id(narrow)]["columns"])) == ("", 4)
    assert specs[id(wide)]["cut"].endswith(f"only the first {kept} of 65 columns.")


def test_a_table_keeps_its_first_score_whatever_the_room(network):
    assert len(spec_of(vectors(network, 3), Columns(), room=0)["columns"]) == 2


def test_a_long_table_keeps_the_leaders_of_every_measure_and_says_it_is_cut(network, monkeypatch):
    monkeypatch.setattr(cells, "ROWS", 300)
    table = vectors(network, 2)
    spec, kept = spec_of(table, Columns()), tables._kept_rows(table.frame)
    assert spec["rows"] == 300
    assert spec["cut"].endswith("only 300 of 1,000 rows.")
    assert kept.head(280).equals(table.frame.head(280))
    for measure in table.frame.columns[1:]:
        ends = [0, 4, -5, -1]
        assert kept.sort(measure)[ends].equals(table.frame.sort(measure)[ends])


def test_only_ids_of_the_network_can_be_chosen(network):
    frame = pl.DataFrame({"source": ["1", "2"], "target": ["3", "a word"], "node": [1, 2]})
    spec = spec_of(Table("", "", frame, network=network), Columns())
    assert [column["kind"] for column in spec["columns"]] == ["node", "text", "integer"]
