import json
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib
import networkx as nx
import numpy as np
import pytest
from PIL import Image

import netcd
from netcd.errors import UsageError

SVG = "{http://www.w3.org/2000/svg}"


def texts(path):
    return {text.text for text in ElementTree.parse(path).iter(f"{SVG}text")}


@pytest.fixture
def club(fixtures):
    edges, nodes = (fixtures / "karate" / f"{name}.csv" for name in ("edges", "nodes"))
    return ["--file", edges, "--nodes", nodes, "--undirected"]


def test_names_stay_text(tmp_path, caplog):
    names = ["$x^2$", r"$\bad{$", r"a\$b", "<b>&amp;</b>", "_hidden", "Жан", "東京", "50%"]
    network = netcd.from_networkx(nx.path_graph([*names, "a\x00\x1b\nb", "\U0010fffd"]))
    for name in ("n.svg", "n.pdf"):
        ax = netcd.draw(network, color=network.ids, title=r"$\oops$")
        netcd.save_figure(ax, tmp_path / name)
    assert {*names, "a b", r"$\oops$"} <= texts(tmp_path / "n.svg")
    assert len(ax.get_legend().get_texts()) == 10
    pdf = (tmp_path / "n.pdf").read_bytes()
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf


def test_another_process_with_other_settings_gives_the_same_bytes(cli, club, tmp_path):
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\nsavefig.bbox: tight\nfont.size: 20")
    script = """if True:
        import sys, matplotlib, netcd
        network = netcd.read(sys.argv[1], nodes=sys.argv[2], directed=False)
        before = dict.copy(matplotlib.rcParams)
        for kind in ("svg", "pdf", "png"):
            netcd.save_figure(netcd.draw(network, color="pagerank", dpi=60), f"theirs.{kind}")
        assert dict.copy(matplotlib.rcParams) == before and before["text.usetex"]
        assert "matplotlib.pyplot" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", script, club[1], club[3]], cwd=tmp_path, check=True)
    for kind in ("svg", "pdf", "png"):
        ours = tmp_path / f"ours.{kind}"
        assert cli("draw", *club, "--color", "pagerank", "--dpi", 60, "-o", ours).code == 0
        assert ours.read_bytes() == (tmp_path / f"theirs.{kind}").read_bytes()


def test_the_figure_has_its_physical_size(cli, club, tmp_path):
    cli("draw", *club, "--width", "101.6mm", "--height", 3, "--dpi", 100, "-o", tmp_path / "f.png")
    with Image.open(tmp_path / "f.png") as image:
        assert (image.size, round(image.info["dpi"][0])) == ((400, 300), 100)


def test_many_edges_become_an_image_and_none_is_lost(tmp_path):
    network = netcd.from_networkx(nx.gnm_random_graph(400, 21_000, seed=0))
    points = np.random.default_rng(0).random((400, 2))
    ax = netcd.draw(network, positions=points, color="navy", dpi=40)
    (lines,) = (found for found in ax.collections if found.get_gid() == "edges")
    corners = np.concatenate([path.vertices for path in lines.get_paths()])
    ends = corners[np.isfinite(corners[:, 0]), 0].reshape(-1, 2)
    expected = points[np.c_[network.sources, network.targets], 0]
    assert sorted(np.sort(ends).tolist()) == sorted(np.sort(expected).tolist())
    path = netcd.save_figure(ax, tmp_path / "f.svg")
    assert len(list(ElementTree.parse(path).iter(f"{SVG}image"))) == 1
    assert "neighbours" in texts(path)
    assert path.stat().st_size < 1e6


def test_an_input_is_never_overwritten(cli, file):
    edges = file("a,b\nb,c\n", "edges.svg")
    assert "overwrite" in cli("draw", "--file", edges, "--format", "csv", "-o", edges).err
    with pytest.raises(UsageError, match="overwrite"):
        netcd.save_figure(netcd.draw(netcd.read(edges, format="csv")), edges)
    assert edges.read_text() == "a,b\nb,c\n"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("-o f.jpg", ".svg, .pdf or .png"),
        ("-o absent/f.svg", "no folder"),
        ("-o f.svg --color nope", "--color takes"),
        ("-o f.svg --palette a=nope", "not a colour"),
    ],
)
def test_the_command_refuses_before_it_reads(cli, options, words):
    outcome = cli("draw", "--file", "absent.csv", *options.split())
    assert (outcome.code, words in outcome.err) == (2, True)


def test_the_database_gives_the_properties_and_a_stored_layout(db, cli, club, tmp_path):
    db.import_file(club[1], nodes=club[3], label="Member", directed=False)
    assert cli("embeddings", "layout", "--label", "Member", "--write", "place").code == 0
    options = ["--color", "property:club", "--palette", "Officer=red", "--size", 5]
    stored, read = tmp_path / "stored.svg", tmp_path / "read.svg"
    cli("draw", "--label", "Member", "--positions", "property:place", *options, "-o", stored)
    cli("draw", *club, *options, "-o", read)
    assert stored.read_bytes() == read.read_bytes()


@pytest.fixture
def study(file, club):
    edges, nodes = (json.dumps(str(club[at])) for at in (1, 3))
    head = f"format = 2\n[projections.club]\nfile = {edges}\nnodes = {nodes}\ndirected = false\n"
    return lambda steps: file(head + steps, "study.toml")


def test_a_study_draws_what_python_does(study, club, tmp_path):
    path = study("""
        [steps.places]
        method = "embeddings.layout"
        seed = 3
        [steps.scores]
        method = "score"
        [steps.figure]
        method = "draw"
        positions = "step:places"
        color = "property:club"
        size = "step:scores.pagerank"
        palette = { Officer = "red" }
        label-nodes = [0, 33]
        width = 4
        output = "club.svg"
    """)
    netcd.study.run(path, dry_run=True)
    assert not (tmp_path / "club.svg").exists()
    outcome = netcd.study.run(path)
    assert [row["status"] for row in outcome.to_dict()["rows"]] == ["computed"] * 3
    network = netcd.read(club[1], nodes=club[3], directed=False)
    options = {"palette": {"Officer": "red"}, "label_nodes": [0, 33], "width": 4, "seed": 3}
    with matplotlib.rc_context({"lines.linewidth": 9}):
        ax = netcd.draw(network, color="property:club", size="pagerank", **options)
    expected = netcd.save_figure(ax, tmp_path / "expected.svg")
    assert (tmp_path / "club.svg").read_bytes() == expected.read_bytes()


def test_a_study_s_mistakes_in_drawing_are_listed(study):
    path = study("""
        [steps.a]
        method = "draw"
        color = "nope"
        [steps.b]
        method = "draw"
        size = "step:a"
        write = true
        output = "b.csv"
    """)
    keys = ["a", "a.output", "b.output", "b.size", "b.write"]
    assert sorted(mistake.key for mistake in netcd.study.check(path)) == [
        f"steps.{k}" for k in keys
    ]
