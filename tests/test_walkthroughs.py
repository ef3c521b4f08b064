"""The commands of each walk-through page, run in order against the real server.

In a `console` block, a line that starts with `$ ` is a command. The lines under it must appear, in
that order, in what a terminal would show: first the notes, then the data. Spacing does not count.
"""

import re
import shlex
import shutil
import sys

import click
import pytest

PAGES = ["campaign.md", "decompositions.md", "evaluating-links.md", "recommending.md", "text.md"]


def steps(page):
    for block in re.findall(r"^```console\n(.*?)^```", page, re.DOTALL | re.MULTILINE):
        for step in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            command, _, output = step.partition("\n")
            yield shlex.split(command, comments=True), lines(output)


def lines(text):
    plain = re.sub("─+", "─", click.unstyle(text))
    return [" ".join(line.split()) for line in plain.splitlines() if line.strip()]


@pytest.mark.parametrize("name", PAGES)
def test_a_page_shows_what_its_commands_print(name, db, cli, fixtures, tmp_path, monkeypatch):
    commands = list(steps((fixtures.parent / "docs" / name).read_text("utf-8")))
    assert commands
    shutil.copytree(fixtures, tmp_path / "fixtures")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    for (program, *arguments), expected in commands:
        assert program == "netcd"
        outcome = cli(*arguments)
        assert outcome.code == 0, outcome.err
        printed = iter(lines(outcome.err + outcome.out))
        for line in expected:
            assert line in printed, f"{shlex.join(arguments)}\n{outcome.err}{outcome.out}"
