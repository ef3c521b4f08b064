import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from netcd.errors import ConflictError, EmptyError
from netcd.study import RefusedError, check, draft, run
from tests.store.interrupting import during, interrupt

NIGHTLY = """
format = 1
[[imports]]
file = "edges.csv"
label = "Stop"
type = "NEXT"
replace = true
[projections.line]
label = "Stop"
directed = false
[steps.ties]
method = "centrality.degree"
write = "ties"
output = "ties.csv"
[steps.rank]
method = "centrality.pagerank"
write = "$name"
[params]
name = "rank"
[guards]
max-change = 0.3
"""
STORED = NIGHTLY[: NIGHTLY.index("[[imports]]")] + NIGHTLY[NIGHTLY.index("[projections") :]


@pytest.fixture
def line(file):
    return lambda n: file("source,target\n" + "".join(f"s{i},s{i + 1}\n" for i in range(n)))


def everything(db):
    nodes = db.query("MATCH (n) WHERE NOT n:_NetcdLock RETURN properties(n) AS p ORDER BY id(n)")
    return nodes, db.query("MATCH ()-[r]->() RETURN count(r) AS n")


def test_a_bad_night_leaves_the_last_results_and_their_network(db, cli, file, line, tmp_path):
    path = file(NIGHTLY, "study.toml")
    line(10)
    run(path, db=db)
    before, saved = everything(db), (tmp_path / "ties.csv").read_text()

    for night in (lambda: line(3), lambda: line(0), lambda: file("")):
        night()
        outcome = cli("study", "run", path, "--json")
        assert (outcome.code, json.loads(outcome.out)["summary"]["status"]) == (3, "refused")
    line(11)
    with pytest.raises(ConflictError, match=r"steps\.rank\.write"):
        run(path, {"name": "id"}, db=db)
    with pytest.raises(RefusedError, match="did not converge"):
        run(file(NIGHTLY.replace('"$name"', "true\nmax-iterations = 1"), "b.toml"), db=db)
    assert (everything(db), (tmp_path / "ties.csv").read_text()) == (before, saved)

    line(3)
    assert cli("study", "run", path, "--accept-change").code == 0
    assert db.query("MATCH (n:Stop) RETURN count(n.rank) AS n") == [{"n": 4}]


def test_a_dry_run_says_what_a_run_does_and_changes_nothing(db, cli, file, line, tmp_path):
    path = file(NIGHTLY, "study.toml")
    for edges in (10, 10, 11):
        line(edges)
        before = everything(db)
        dry = cli("study", "run", path, "--dry-run", "--json", "--report", tmp_path / "r.html")
        assert everything(db) == before
        assert {file.name for file in tmp_path.iterdir()} == {"study.toml", "edges.csv"}
        assert f"Would write rank on {edges + 1} nodes" in dry.err
        real = run(path, db=db).to_dict()
        assert [r["written"] for r in dry.json["rows"]] == [r["written"] for r in real["rows"]]
        (tmp_path / "ties.csv").unlink()
    assert [row["kind"] for row in db.runs()].count("import") == 2


def test_a_stored_network_is_guarded_and_every_write_is_checked_first(db, file, line):
    path = file(STORED, "study.toml")
    db.import_file(line(10), label="Stop")
    db.query("MATCH (n:Stop) SET n.theirs = 1", write=True)
    with pytest.raises(ConflictError, match="force = true"):
        run(path, {"name": "theirs"}, db=db)
    assert len(db.runs()) == 1
    run(path, db=db)
    db.query("MATCH (n:Stop) WHERE n.id > 's4' DETACH DELETE n", write=True)
    before = everything(db)
    with pytest.raises(RefusedError, match="nodes went from 11 in run 2 to 6"):
        run(path, db=db)
    assert everything(db) == before
    db.query("MATCH (n:Stop) REMOVE n:Stop SET n:Other", write=True)
    with pytest.raises(RefusedError):
        run(path, db=db)


def test_results_are_of_the_database_where_it_holds_more_than_the_files(db, file, line):
    db.query("CREATE (:Stop {id: 'depot'})", write=True)
    line(10)
    outcome = run(file(NIGHTLY.replace("replace = true", ""), "study.toml"), db=db)
    assert outcome.written["rank"].written == 12


def test_runs_take_turns(db, file, line):
    db.import_file(line(10), label="Stop")
    path = file(STORED, "study.toml")
    with ThreadPoolExecutor(3) as pool:
        outcomes = list(pool.map(lambda _: run(path), range(3)))
    assert [o.written["rank"].run - o.written["ties"].run for o in outcomes] == [1, 1, 1]


def test_a_projection_is_extracted_once_with_what_its_steps_need(db, file, fixtures, monkeypatch):
    db.import_file(fixtures / "papers/cites.csv", nodes=fixtures / "papers/papers.csv")
    text = """
        format = 1
        projections.all = {}
        steps.a = { method = "selection.top", relevance = "property:year" }
        steps.b = { method = "matrices.attributes", attributes = "w_la*" }
        steps.c = { method = "selection.top", among = "where:topic = $topic" }
    """
    extracted, project = [], db.project
    monkeypatch.setattr(db, "project", lambda p: extracted.append(project(p)) or extracted[-1])
    run(file(text, "study.toml"), {"topic": "optics"}, db=db)
    (network,) = extracted
    assert set(network.attributes.columns) == {"year", "w_lasers", "topic"}


@pytest.mark.changes_schema
def test_a_draft_passes_the_check_and_runs_with_its_writes(db, cli, file, fixtures, tmp_path):
    with pytest.raises(EmptyError):
        draft(db)
    db.import_file(fixtures / "films/ratings.csv", source_label="User", target_label="Film")
    db.import_file(fixtures / "karate/edges.csv", label='$an "odd" (label)', type="Ü\\x")
    path = tmp_path / "draft.toml"
    assert cli("study", "init", path).code == 0
    assert cli("study", "init", path).code == 2
    assert check(path) == []
    enabled = file(path.read_text(encoding="utf-8").replace("# write", "write"), "writing.toml")
    outcome = run(enabled, db=db)
    assert (len(outcome.results), len(outcome.written)) == (8, 6)


def test_a_study_is_published_and_undone_as_one(db, cli, file, line):
    path = file(NIGHTLY.replace("max-change = 0.3", ""), "study.toml")
    scores = "MATCH (n:Stop WHERE n.ties > 0) RETURN n.id, n.ties, n.rank ORDER BY n.id"
    line(10)
    run(path, db=db)
    first = db.query(scores)
    line(2)
    with pytest.raises(RefusedError, match="lack 8 of the 10 relationships"):
        run(path, db=db)
    line(12)
    with during("Writing", interrupt, step=1), pytest.raises(KeyboardInterrupt):
        run(path, db=db)
    assert db.query(scores) == first
    run(path, db=db)
    assert len(db.query(scores)) == 13
    assert "(ties, rank)" in cli("runs", "undo").err
    assert db.query(scores) == first


def test_the_nightly_recipe_of_the_manual_works_from_the_first_night(db, file):
    manual = (Path(__file__).parents[2] / "docs" / "studies.md").read_text("utf-8")
    studies = [text.partition("```")[0] for text in manual.split("```toml")[1:]]
    [recipe] = [text for text in studies if "follows.csv" in text]
    path = file(recipe, "nightly.toml")
    cliques = [f"{g}{a},{g}{b}" for g in "xy" for a in range(5) for b in range(a)]
    file("id,name\nx0,Ann\n", "users.csv")
    groups = "MATCH (n:User WHERE n.id ENDS WITH '0') RETURN n.group, n.name ORDER BY n.id"
    for night, more in enumerate([[], ["y0,y5", "y1,y5"]]):
        file("\n".join(["source,target", *cliques, *more]), "follows.csv")
        run(path, db=db)
        found = [[*row.values()] for row in db.query(groups)]
        assert found == [
            [0, "Me" if night else "Ann"],
            [1, None],
        ]
        db.query("MATCH (n:User {id: 'x0'}) SET n.name = 'Me'", write=True)
