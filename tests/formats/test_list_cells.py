import pytest

from netcd.errors import InputError

LISTS = [["a", "b"], ["a"], None, ["b", "c"]]


@pytest.fixture
def lists(read):
    def lists(*cells, **options):
        text = "id\ttags\n" + "".join(f"{n}\t{cell}\n" for n, cell in enumerate(cells))
        return (
            read(None, text, split="tags" + options.pop("mark", ""), **options)
            .nodes[0]
            .frame["tags"]
            .to_list()
        )

    return lists


@pytest.mark.parametrize("blank", ["", "NULL", "N/A", "nan", r"\N"])
@pytest.mark.parametrize(
    "cells",
    [("a|b", "a", "b|c"), ("a; b", "a", "b; c"), ("['a', 'b']", "['a']", "['b', 'c']"),
     ('["a","b"]', "a", '["b","c"]'), ("{a,b}", "{a}", "{b,c}")],
)  # fmt: skip
def test_lists_and_their_gaps_may_be_spelled_in_many_ways(lists, cells, blank):
    assert lists(*cells[:2], blank, cells[2]) == LISTS


def test_na_is_refused_unless_other_cells_or_the_user_settle_it(lists):
    with pytest.raises(InputError, match=r"line 4, column 'tags': 'NA'.*`missing="):
        lists("a|b", "a", "NA", "b|c")
    assert lists("a|b", "a", "NA", "b|c", missing="NA") == LISTS
    assert lists("[a, b]", "[a]", "NA", "[b, c]") == LISTS
    assert lists("EU", "NA", missing=[""]) == [["EU"], ["NA"]]
    assert lists("EU|NA", "NA") == [["EU", "NA"], ["NA"]]


def test_two_marks_in_one_column_are_refused(lists):
    with pytest.raises(InputError, match="line 3, column 'tags': 'b;c'"):
        lists("a|b", "b;c")
    assert lists("a|b", "b;c", mark="=|") == [["a", "b"], ["b;c"]]


def test_a_gap_is_not_collected(read):
    nodes = read(None, "id,tag\n1,a\n1,b\n2,NULL\n", collect="tag").nodes[0].frame
    assert nodes["tag"].to_list() == [["a", "b"], None]


def test_an_id_in_any_column_shows_the_header(read, caplog):
    assert read(None, "text,topics,id\nx,y,a\nz,w,b\n").summary["nodes"] == 2
    assert not caplog.records
