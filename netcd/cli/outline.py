"""Commands that have the help and the options of the real ones, and do nothing.

The real ones are made from the methods' signatures, which takes NumPy, Polars and SciPy. These are
made from `outline.json`, which `scripts/write_stubs.py` writes, and serve help and completion.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from netcd.cli.options import Command, DefaultingGroup

FILE = Path(__file__).with_name("outline.json")


@cache
def _outline() -> dict[str, Any]:
    return json.loads(FILE.read_bytes())


def outlined(words: str) -> click.Command | None:
    """The command that follows `netcd` with these words, such as `centrality pagerank`."""
    if (entry := _outline()["commands"].get(words)) is None:
        return None
    name = words.rpartition(" ")[2]
    sections = {
        key.rpartition(" #")[0]: list(map(_parameter, _outline()["sections"][key]))
        for key in entry["sections"]
    }
    command: click.Command
    if "common" in entry:
        command = Command(name, lambda **_: None, sections, "", common=entry["common"])
    elif "commands" in entry:
        kind = _DefaultingGroup if "default" in entry["settings"] else _Group
        command = kind(words, entry["commands"], sections[""])
    else:
        command = click.Command(name, params=sections[""])
    vars(command).update(entry["settings"])
    return command


class _Group(click.Group):
    def __init__(self, words: str, names: list[str], params: list[click.Parameter]) -> None:
        super().__init__(words.rpartition(" ")[2], params=params)
        self._words, self._names = words, names

    def list_commands(self, ctx: click.Context) -> list[str]:
        return self._names

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return outlined(f"{self._words} {cmd_name.replace('_', '-')}")


class _DefaultingGroup(_Group, DefaultingGroup):
    pass


class _Option(click.Option):
    row: list[str] | None

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        return (self.row[0], self.row[1]) if self.row else None


def _parameter(entry: dict[str, Any]) -> click.Parameter:
    settings = dict(entry)
    spellings, row = settings.pop("spellings"), settings.pop("row", None)
    choices, paths = settings.pop("choices", []), settings.pop("paths", None)

    def complete(ctx: click.Context, _: click.Parameter, typed: str) -> list[CompletionItem]:
        if paths:
            return [CompletionItem(typed, type=paths)]
        return [CompletionItem(choice) for choice in choices if choice.startswith(typed)]

    if not spellings[-1].startswith("-"):
        return click.Argument(spellings, shell_complete=complete, **settings)
    option = _Option(spellings, shell_complete=complete, **settings)
    option.row = row
    return option
