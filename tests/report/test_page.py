"""What a page holds, and how it is saved."""

import re
from dataclasses import replace

import pytest

import netcd
from netcd.errors import UsageError
from netcd.report import chapters, overview, save_report
from netcd.report.blocks import Note
from netcd.report.chapters import chapters_of


@pytest.fixture(scope="module")
def karate(fixtures):
    return netcd.read(fixtures / "karate/edges.csv", directed=False)


def sections(results):
    return {s.title: s for chapter in chapters_of(results) for s in chapter.sections}


def blocks(section, kind):
    return [block for block in section.blocks if isinstance(block, kind)]


def test_the_same_network_gives_the_same_page_apart_from_timings(fixtures, file, tmp_path):
    header, *rows = (fixtures / "karate/edges.csv").read_text().splitlines()
    pages = []
    for order in (rows, rows[::-1]):
        network = netcd.read(file("\n".join([header, *order])), directed=False)
        text = save_report(tmp_path / "a.html", overview.overview(network).results).read_text()
        pages.append(re.sub(r"<dt>Time</dt><dd>[^<]*", "", text).splitlines())
    assert pages[0] == pages[1]
    assert sum("* plotly.js v" in line for line in pages[0]) == 1


def test_results_are_gathered_by_network(karate, fixtures):
    other = netcd.read(fixtures / "miserables/edges.csv")
    degree = netcd.centrality.degree
    found = chapters_of({"a": degree(karate), "b": degree(other), "c": degree(replace(karate))})
    assert [[section.title for section in chapter.sections] for chapter in found] == [
        ["Profile", "Drawing", "a", "c"],
        ["Profile", "Drawing", "b"],
    ]


def test_a_section_says_how_it_was_made_and_whether_it_converged(karate):
    rank = netcd.centrality.pagerank(karate, damping=0.9, max_iterations=2)
    found = sections({"rank": rank, "best": netcd.selection.top(karate, relevance=rank)})
    assert found["rank"].record["Converged"].startswith("no")
    assert "before it converged" in blocks(found["rank"], Note)[0].text
    assert "relevance = centrality.pagerank(damping = 0.9," in found["best"].record["Parameters"]


def test_a_file_that_keys_a_mapping_is_named_without_its_folder(karate, tmp_path):
    (seeds := tmp_path / "seeds.txt").write_text("1\n")
    ranks = netcd.centrality.pagerank(karate, personalize={seeds: 2, "3": 1})
    page = netcd.save_report(tmp_path / "page.html", ranks).read_text("utf-8")
    assert "@seeds.txt: 2" in page
    assert tmp_path.name not in page


def test_a_page_names_files_without_their_folders(file, tmp_path):
    nodes, pairs = file("a\nb", "some.txt"), file("source,target\na,c", "pairs.csv")
    network = netcd.read(file("source,target\na,b\nb,c\nc,d"), around=nodes, hops=2)
    netcd.decomposition.save_model(netcd.decomposition.svd(network, rank=2), tmp_path / "m.model")
    rank = netcd.centrality.pagerank(network, personalize=nodes)
    results = {
        "Rank": rank,
        "Best": netcd.selection.top(network, k=1, relevance=rank, among=nodes),
        "Pairs": netcd.links.jaccard(network, pairs=pairs),
        "Placed": netcd.decomposition.apply(network, model=tmp_path / "m.model"),
    }
    text = save_report(tmp_path / "a.html", results).read_text()
    named = ["around = [@some.txt]", "among = [@some.txt]", "pairs = pairs.csv", "model = m.model"]
    assert [line for line in named if line not in text] == []
    assert text.count(tmp_path.name) == 0


def test_a_ranking_warns_of_an_eigenvector_that_is_mostly_zero(file):
    network = netcd.read(file("source,target\na,b\nb,a\nc,a\nd,a\ne,a"))
    (note,) = blocks(sections(netcd.centrality.eigenvector(network))["Eigenvector"], Note)
    assert "is 0 for 3 nodes" in note.text


def test_an_overview_samples_and_skips_on_a_large_network_and_says_so(karate, monkeypatch):
    monkeypatch.setattr(chapters, "_PATH_WORK", 0)
    for name, limit in {"EXACT_WORK": 0, "SAMPLES": 8, "MOST_FOR_LINKS": 50}.items():
        monkeypatch.setattr(overview, name, limit)
    found = overview.overview(karate)
    made = sections(found.results)
    assert "Link prediction: left out. The network has over 50 edges" in found.notes[0]
    assert "Path lengths are left out" in blocks(made["Profile"], Note)[0].text
    assert "Estimated from 8 sampled nodes" in blocks(made["Centralities"], Note)[0].text


def test_a_page_without_results_says_so(tmp_path):
    assert "There are no results." in save_report(tmp_path / "a.html", {}).read_text()


def test_what_is_no_result_leaves_the_old_page_alone(karate, file):
    path = file("old", "old.html")
    with pytest.raises(UsageError, match="takes a result"):
        save_report(path, {"network": karate})
    assert path.read_text() == "old"


@pytest.mark.parametrize(
    ("command", "heading"),
    [
        ("score", "Centralities"),
        ("profile", "Profile"),
        ("centrality pagerank --as ranks", "PageRank"),
        ("matrix laplacian", "Laplacian"),
        ("decomposition svd --rank 2 --show components", "SVD"),
    ],
)
def test_a_method_saves_a_report_beside_its_usual_output(command, heading, cli, fixtures, tmp_path):
    words = [*command.split(), "--file", fixtures / "karate/edges.csv", "--undirected"]
    assert cli(*words, "--report", tmp_path / "a.html").rows == cli(*words).rows
    assert f"<h3>{heading}</h3>" in (tmp_path / "a.html").read_text()


@pytest.mark.parametrize("command", ["score --report", "report -o"])
@pytest.mark.parametrize(
    ("name", "complaint"),
    [("a.csv", "End its name in .html"), ("no/a.html", "no folder"), ("d.html", "is a folder")],
)
def test_the_path_is_checked_before_the_network_is_read(command, name, complaint, cli, tmp_path):
    (tmp_path / "d.html").mkdir()
    outcome = cli(*command.split(), tmp_path / name, "--file", tmp_path / "absent.csv")
    assert outcome.code == 2
    assert complaint in outcome.err


def test_the_report_command_describes_a_stored_network(db, cli, fixtures, tmp_path):
    db.import_file(fixtures / "karate/edges.csv", label="Member", directed=False)
    outcome = cli("report", "--label", "Member", "-o", tmp_path / "club.html")
    assert (outcome.code, outcome.out) == (0, "")
    text = (tmp_path / "club.html").read_text()
    assert "<h1>The Member network: 34 nodes and 78 edges</h1>" in text
    assert re.findall("<h3>(.*)</h3>", text) == [
        "Profile",
        "Drawing",
        "Centralities",
        "Communities",
        "A diverse selection",
        "Link prediction",
    ]
