import pytest


@pytest.mark.keyless
def test_the_demo_runs_twice_and_shows_stored_scores_and_a_report(
    db, cli, server, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    report = server.home / "demo-report.html"
    for _ in range(2):
        report.unlink(missing_ok=True)
        outcome = cli("demo")
        assert outcome.code == 0, outcome.err
        assert "character,degree,betweenness,pagerank\nValjean,36," in outcome.out
        assert outcome.err.endswith(f"{report}\n")
        assert "Valjean" in report.read_text(encoding="utf-8")
    assert "Already stored" in outcome.err
    assert [(row["name"], row["count"]) for row in cli("schema").rows] == [
        ("DemoCharacter", "77"),
        ("APPEARS_WITH", "254"),
    ]
    assert [row["kind"] for row in cli("runs").rows].count("import") == 1
    assert not list(tmp_path.iterdir())
