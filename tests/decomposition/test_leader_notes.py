"""The notes that say what each component stands for."""

import re

import pytest

# Two blocks, in which the columns' sizes set their order.
BLOCKS = "id,a,b,c,d\n" + "".join(
    f"{n},{row}\n" for n, row in enumerate(["4,3,0,0"] * 4 + ["0,0,2,1"] * 3)
)


def notes(outcome):
    assert outcome.code == 0, outcome.err
    return re.findall(r"^x\d+: (.*)$", outcome.err, re.MULTILINE)


@pytest.fixture
def decompose(cli, file):
    table = file(BLOCKS, "nodes.csv")
    return lambda name, *more: cli(
        "decomposition", name, "--nodes", table, "--attributes", "*", *more
    )


@pytest.mark.parametrize("name", ["svd", "nmf", "lda", "sdd", "jss", "binary"])
def test_each_component_is_named_by_its_block(decompose, name):
    leaders = [set(note.split("; ")[:2]) for note in notes(decompose(name, "--rank", 2))]
    assert sorted(leaders, key=min) == [{"a", "b"}, {"c", "d"}]


@pytest.mark.parametrize("name", ["pca", "ica", "pddp"])
def test_negative_loadings_are_set_against_the_others(decompose, name):
    first = notes(decompose(name, "--rank", 2 if name == "pddp" else 1))[0]
    assert first in ("a; b, against c", "c, against a; b")


@pytest.mark.parametrize(
    "words", [["cur"], ["random-projection"], ["svd", "--show", "residuals"]], ids=" ".join
)
def test_there_are_none_where_they_would_add_nothing(decompose, words):
    assert notes(decompose(*words, "--rank", 2)) == []


@pytest.mark.parametrize(
    ("name", "wanted"), [("cp", ["x; y | red", "z | blue"]), ("tucker", ["p; q", "r"])]
)
def test_a_tensor_is_named_by_the_modes_that_share_its_components(cli, file, name, wanted):
    edges = file("source,target,tag\np,x,red\np,y,red\nq,x,red\nq,y,red\nr,z,blue\n", "edges.csv")
    options = "--edge-attributes", "tag", "--rank", 2, "--scale", "none"
    assert notes(cli("decomposition", name, "--file", edges, *options)) == wanted


def test_a_saved_model_names_nodes_as_the_fit_did(cli, file, tmp_path):
    edges = file("source,target\n1,2\n1,3\n2,3\n3,4\n", "edges.csv")
    names = file("id,name\n1,Ann\n2,Bo\n3,Cy\n4,Di\n", "nodes.csv")
    data, model = ("--file", edges, "--nodes", names, "--undirected"), tmp_path / "svd.model"
    fitted = cli("decomposition", "svd", *data, "--rank", 1, "--save-model", model)
    applied = cli("decomposition", "apply", *data, "--model", model)
    assert notes(fitted) == notes(applied) == ["Cy; Ann; Bo"]


def test_one_window_does_not_speak_for_the_others(cli, file):
    edges = file("source,target,at\na,b,1\nb,c,2\nx,y,11\ny,z,12\n", "edges.csv")
    ran = cli("decomposition", "svd", "--file", edges, "--time", "at", "--every", 10, "--rank", 1)
    assert ran.rows
    assert "x1:" not in ran.err
