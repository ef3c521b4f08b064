import json
import sys

import click
import polars as pl
import pytest

import netcd


@pytest.fixture
def karate(fixtures):
    return ["--file", fixtures / "karate" / "edges.csv", "--undirected"]


def test_a_pipe_gets_every_row_at_full_precision_and_notes_stay_out(cli, karate):
    outcome = cli("centrality", "pagerank", *karate, "--damping", 0.5)
    expected = netcd.centrality.pagerank(netcd.read(karate[1], directed=False), damping=0.5)
    assert {row["node"]: float(row["score"]) for row in outcome.rows} == expected.to_dict()
    assert "34 nodes, 78 edges, undirected" in outcome.err


def test_json_holds_run_summary_and_rows(cli, karate):
    document = cli("centrality", "degree", *karate, "--weight", "weight", "--top", 1, "--json").json
    assert document["rows"] == [{"node": "33", "score": 48}]
    assert (document["summary"]["nodes"], document["summary"]["edges"]) == (34, 78)
    assert document["run"]["method"] == "centrality.degree"
    assert document["run"]["projection"] == {"directed": False, "weight": "weight"}


def test_files_are_saved_by_extension(cli, karate, tmp_path):
    for name in ("s.csv", "s.TSV", "s.parquet", "s.json"):
        assert cli("score", *karate, "-o", tmp_path / name).out == ""
    frame = pl.read_parquet(tmp_path / "s.parquet")
    assert frame.columns == [
        "node",
        "degree",
        "closeness",
        "betweenness",
        "eigenvector",
        "pagerank",
    ]
    assert frame.equals(pl.read_csv(tmp_path / "s.csv", schema=frame.schema))
    assert frame.equals(pl.read_csv(tmp_path / "s.TSV", schema=frame.schema, separator="\t"))
    assert json.loads((tmp_path / "s.json").read_text())["rows"] == frame.to_dicts()


def test_a_terminal_gets_a_short_table_in_which_text_is_inert(cli, file, monkeypatch):
    path = file("source,target\n" + "".join(f"[red]\x1b[2Jhub,n{i}\n" for i in range(30)))
    monkeypatch.setattr(type(sys.stdout), "isatty", lambda self: True)
    outcome = cli("centrality", "degree", "--file", path)
    assert "[red]\\x1b[2Jhub" in outcome.out
    assert "11 more rows" in outcome.err


def test_score_skips_an_undefined_measure_and_does_the_rest(cli, file):
    outcome = cli("score", "--file", file("source,target\na,b\nb,c\n"))
    assert list(outcome.rows[0]) == ["node", "degree", "closeness", "betweenness", "pagerank"]
    assert "Skipped eigenvector" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["scor"], 2, "Did you mean 'score'"),
        (["centrality", "pagernak"], 2, "Did you mean 'pagerank'"),
        (["centrality", "pagerank", "--damping", "2"], 2, "damping must be"),
        (["centrality", "degree", "--separator", ";"], 2, "Add --file"),
        (["centrality", "degree", "--dry-run"], 2, "Add --write"),
        (["centrality", "degree", "-o", "x.docx"], 2, ".csv"),
        (["centrality", "degree", "--file", "absent.csv"], 1, "absent.csv"),
        (["import", "absent.csv"], 1, "absent.csv"),
    ],
)
def test_mistakes_are_named_before_a_server_starts(cli, tmp_path, arguments, code, words):
    outcome = cli(*arguments)
    assert (outcome.code, outcome.out) == (code, "")
    assert words in outcome.err
    assert not (tmp_path / "netcd-home").exists()


def test_ctrl_c_exits_with_130(cli, karate, monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr("netcd.cli.source.read", interrupt)
    assert cli("score", *karate).code == 130


def test_top_limits_what_is_shown_and_never_what_is_written(db, cli, karate):
    cli("import", *karate[1:])
    assert len(cli("centrality", "degree", "--write", "ties", "--top", 2).rows) == 2
    assert cli("query", "MATCH (n) RETURN count(n.ties) AS n").rows == [{"n": "34"}]


def test_a_write_that_would_be_refused_is_refused_before_the_work(db, cli, karate, monkeypatch):
    cli("import", *karate[1:])
    cli("query", "MATCH (n:Node) SET n.x_degree = 0", "--write")
    monkeypatch.setattr("netcd.centrality.degree", lambda network: pytest.fail("computed"))
    outcome = cli("score", "--write", "--prefix", "x_")
    assert outcome.code == 1
    assert "--force" in outcome.err


def test_a_bad_query_gets_one_line(db, cli):
    outcome = cli("query", "MATCH (n RETURN n")
    assert outcome.code == 1
    assert len(outcome.err.splitlines()) == 1
    assert "Invalid input" in outcome.err


@pytest.mark.parametrize("command", ["structure unusual", "selection compare --method coverage"])
def test_a_narrow_terminal_breaks_no_word(cli, fixtures, monkeypatch, command):
    line = [*command.split(), "--file", fixtures / "miserables" / "edges.csv", "--undirected"]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    words = []
    for columns in (400, 85):
        monkeypatch.setenv("COLUMNS", str(columns))
        table = click.unstyle(cli(*line).out)
        assert max(map(len, table.splitlines())) <= columns
        words.append(sorted(table.replace("_", " ").replace("─", "").split()))
    assert words[0] == words[1]


def test_a_mistyped_embedding_method_gets_a_suggestion(cli, karate):
    outcome = cli("embeddings", "neighbors", *karate, "--embedding", "deepwlk")
    assert "no embedding method or node property 'deepwlk'" in outcome.err
    assert "Did you mean 'deepwalk'?" in outcome.err


def test_an_empty_file_is_not_blamed_on_a_label(cli, file, tmp_path):
    outcome = cli("report", "--file", file("source,target\n"), "-o", tmp_path / "page.html")
    assert "no nodes" in outcome.err
    assert "--label" not in outcome.err


def test_one_edge_is_counted_in_the_singular(cli, file):
    outcome = cli("centrality", "degree", "--file", str(file("source,target\na,b\n")))
    assert "2 nodes, 1 edge, directed" in outcome.err
