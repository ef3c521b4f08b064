"""What the manual points at exists: links, anchors, commands, options and Python names."""

import re
import shlex
from functools import cache
from pathlib import Path
from pkgutil import resolve_name

import click
import pytest

from netcd.cli import root
from netcd.errors import UsageError

ROOT = Path(__file__).parent.parent
MANUAL = sorted((ROOT / "docs").glob("*.md"))
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
DEFAULT_SUBCOMMANDS = {"classify": "auto", "runs": "list"}

every_page = pytest.mark.parametrize(
    "page",
    [ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "fixtures" / "README.md", *MANUAL],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def links(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", text) if "://" not in link]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def command_lines(page):
    for _, block in FENCED.findall(page.read_text("utf-8")):
        # A quoted argument may run over several lines.
        line = r"""^(?:\$ )?(netcd (?:[^'"#\n]|'[^']*'|"[^"]*")*)"""
        yield from re.findall(line, block.replace("\\\n", ""), re.MULTILINE)
    yield from re.findall(r"(?<![^\s(\[])`(netcd [^`]*)`", prose(page))


@cache
def subcommand(group, name):
    return group.get_command(click.Context(group), name)


def mistakes(line):
    _, *words = shlex.split(line)
    words = words[: next((i for i, word in enumerate(words) if word in ("|", ">")), None)]
    command = root
    while isinstance(command, click.Group) and words and words[0] not in ("--help", "--version"):
        name = DEFAULT_SUBCOMMANDS.get(command.name) if words[0][0] == "-" else words.pop(0)
        if name and name.isupper():  # stands for any of them
            name = command.list_commands(click.Context(command))[0]
        try:
            command = name and subcommand(command, name)
        except UsageError:
            command = None
        if not command:
            return [f"no command {name}"]
    options = {flag: p for p in command.params for flag in (*p.opts, *p.secondary_opts)}
    found = []
    for word, following in zip(words, [*words[1:], ""], strict=False):
        flag, _, value = word.partition("=")
        if not re.fullmatch(r"--?[a-z][a-z-]*", flag) or flag == "--help":
            continue
        if flag not in options:
            found.append(f"no option {flag}")
        elif choices := getattr(options[flag].type, "choices", None):
            value = value or following
            if re.fullmatch(r"[a-z][\w-]*", value) and value not in choices:
                found.append(f"{flag} cannot be {value}")
    return found


@every_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@every_page
def test_every_command_and_option_exists(page):
    assert {line: found for line in command_lines(page) if (found := mistakes(line))} == {}


@every_page
def test_every_python_name_exists(page):
    for name in set(re.findall(r"(?<![\w/.-])netcd(?:\.\w+)+", page.read_text("utf-8"))):
        assert resolve_name(name) is not None


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("netcd scores", "no command scores"),
        ("netcd centrality page-rank", "no command page-rank"),
        ("netcd db begin", "no command begin"),
        ("netcd links METHOD --per-source 5", "no option --per-source"),
        ("netcd classify --guess topic", "no option --guess"),
        ("netcd score --convention snap", "--convention cannot be snap"),
    ],
)
def test_a_wrong_command_in_a_page_is_noticed(line, expected, file):
    page = file(f"Try `{line}`.\n\n```console\n$ {line}  # it's wrong\n```\n", "page.md")
    assert [mistakes(found) for found in command_lines(page)] == [[expected], [expected]]


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in MANUAL} <= set(links(ROOT / "README.md"))


def test_the_architecture_names_every_package():
    named = set(re.findall(r"`(\w+)/`", (ROOT / "docs" / "architecture.md").read_text("utf-8")))
    assert {file.parent.name for file in (ROOT / "netcd").glob("*/**/__init__.py")} <= named
