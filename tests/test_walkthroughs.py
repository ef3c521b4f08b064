"""The examples of each walk-through page, run in order, most against the real server.

In a `console` block, a line that starts with `$ ` is a command. The lines under it must appear, in
that order, in what a terminal would show: first the notes, then the data. Spacing does not count.
A `toml` block that starts with a file's name, as a comment, is saved as that file. In a `python`
block, the comment after a `print` is what it prints.
"""

import re
import shlex
import shutil
import sys
from pathlib import Path

import click
import polars as pl
import pytest

WHOLE = [
    "README.md",
    "docs/graphrag.md",
    "docs/porting-gds.md",
    "docs/tutorial.md",
]
COMMANDS_ONLY = [
    "docs/campaign.md",
    "docs/decompositions.md",
    "docs/evaluating-links.md",
    "docs/recommending.md",
    "docs/text.md",
]


def steps(block):
    for step in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, _, output = step.partition("\n")
        yield shlex.split(command, comments=True), lines(output)


def lines(text):
    plain = re.sub("─+", "─", click.unstyle(text))
    return [" ".join(line.split()) for line in plain.splitlines() if line.strip()]


def run_commands(block, cli):
    for (program, *arguments), expected in steps(block):
        if program == "make":
            continue
        assert program == "netcd"
        outcome = cli(*arguments)
        assert outcome.code == 0, outcome.err
        printed = iter(lines(outcome.err + outcome.out))
        for line in expected:
            assert line in printed, f"{shlex.join(arguments)}\n{outcome.err}{outcome.out}"


def run_python(block, capsys):
    capsys.readouterr()
    exec(block, {})
    expected = re.findall(r"^ *print\(.*\)  # (.*)", block, re.MULTILINE)
    assert capsys.readouterr().out.splitlines() == expected


@pytest.fixture
def follow(cli, capsys, fixtures, tmp_path, monkeypatch):
    """Run a page's examples in an empty folder, and give its text."""

    def run(name):
        page = (fixtures.parent / name).read_text("utf-8")
        assert "\n$ netcd " in page or (name in WHOLE and "\n```python" in page)
        shutil.copytree(fixtures, tmp_path / "fixtures")
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("COLUMNS", "200")
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        for language, block in re.findall(r"^```(\w*)\n(.*?)^```", page, re.DOTALL | re.MULTILINE):
            if language == "console":
                run_commands(block, cli)
            elif language == "toml" and (named := re.match(r"# (\S+\.toml)\n", block)):
                Path(named[1]).write_text(block, "utf-8")
            elif language == "python" and name not in COMMANDS_ONLY:
                run_python(block, capsys)
        return page

    return run


@pytest.mark.changes_schema
@pytest.mark.parametrize("name", WHOLE + COMMANDS_ONLY)
def test_a_page_shows_what_its_examples_print(name, db, follow):
    follow(name)


def test_the_page_on_mixing_needs_no_database(follow):
    follow("docs/mixing.md")


def test_the_worked_study_reports_what_it_finds_and_its_study_file_agrees(follow):
    paper = " ".join(re.findall(r"^> (.*)", follow("docs/worked-study.md"), re.MULTILINE))
    found = "(mean {mean:.2f}, SD {sd:.2f}; z = {z:.1f}, two-sided p = {p:.3f})"
    assert found.format(**pl.read_csv("permuted.csv").row(0, named=True)) in paper
    for name in ("rewired.csv", "by-weight.csv"):
        check = pl.read_csv(name)
        assert check.equals(pl.read_csv(f"check-{name}"))
        assert f"each, p = {check['p'].item():g})" in paper
    broker = pl.read_csv("brokers.csv").row(by_predicate=pl.col("node") == 2, named=True)
    assert f"{1 - broker['coordinator'] / broker['score']:.0%} of member 2's" in paper
    for name in ("karate.pdf", "figure-1.pdf"):
        assert Path(name).read_bytes().startswith(b"%PDF")


def test_the_guide_to_fraud_shows_what_the_ratings_hold(follow, shared, tmp_path):
    path = shutil.copy(shared / "data/bitcoin-otc/soc-sign-bitcoinotc.csv.gz", tmp_path)
    page = follow("docs/fraud.md")
    rings, suspects = pl.read_csv("rings.csv"), pl.read_csv("suspects.csv")
    row = "| {window:.7} | {users} | {new} | {inside} | {outside} | {raters} |"
    shown = re.findall(r"^\| 20.*", page, re.MULTILINE)
    assert len(shown) == 5
    assert set(shown) <= {row.format(**ring) for ring in rings.iter_rows(named=True)}

    ratings = pl.read_csv(path, has_header=False, new_columns=["by", "node", "rating", "time"])
    ratings = ratings.with_columns(window=pl.from_epoch("time").dt.strftime("%Y-%m-01"))
    earlier = ratings.filter(pl.col("window") < "2013-08-01", node=1810)["rating"]
    assert f"{(earlier > 0).sum()} of that user's {len(earlier)} earlier" in page
    down = ratings.filter(pl.col("rating") < 0, node=1810, window="2013-08-01")
    in_ring = down.select("window", node="by").join(suspects, ["window", "node"])
    assert f"{in_ring.height} of the {down.height} who" in page

    eight = suspects.join(rings.filter(window="2013-12-01", users=8), "community", "semi")["node"]
    assert f"from {eight.min()} to {eight.max()}" in page
    seen = ratings.unpivot(["by", "node"], index="time").filter(pl.col("value").is_in(list(eight)))
    first = seen.group_by("value").agg(pl.col("time").min())["time"]
    assert first.max() - first.min() < 70 * 60
