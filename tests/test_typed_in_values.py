import pytest

import netcd
from netcd.errors import InputError


@pytest.mark.parametrize("option", [("--every", "1mo"), ("--half-life", "30d")])
def test_dates_counted_in_days_are_not_taken_for_seconds(cli, file, option):
    command = ["centrality", "degree", "--time", "day", *option, "--file"]
    counts = file("from,to,day\na,b,45294\nb,c,45336\n", "counts.csv")
    dates = file("from,to,day\na,b,2024-01-03\nb,c,2024-02-14\n", "dates.csv")
    assert "--date-column day" in cli(*command, counts).err
    assert cli(*command, counts, "--date-column", "day").rows == cli(*command, dates).rows


def similarity(file, first, second, gap):
    nodes = file(f"id\tv\na\t{first}\nb\t{second}\nc\t{first}\nd\t{gap}\n", "nodes.tsv")
    network = netcd.read(file("from,to\na,b\n"), nodes=nodes)
    return netcd.embeddings.neighbors(network, embedding="v").to_frame()["score"].min()


@pytest.mark.parametrize("gap", ["", "NA", "null", "[]"])
@pytest.mark.parametrize("form", ["[{}, {}]", "[{}. {}.]", "{{{},{}}}", "{}.0, {}.0"])
def test_a_vector_may_be_spelled_in_many_ways(file, form, gap):
    assert similarity(file, form.format(3, 4), form.format(4, 3), gap) == pytest.approx(24 / 25)


def test_a_broken_vector_is_named(file):
    with pytest.raises(InputError, match=r"'\[4, 3'"):
        similarity(file, "[3, 4]", "[4, 3", "")
