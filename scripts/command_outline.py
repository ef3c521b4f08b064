"""The text of `netcd/cli/outline.json`: a line for each command and for each distinct section."""

import hashlib
import inspect
import json
from collections.abc import Iterator
from typing import Any

import click

from netcd.cli import root
from netcd.cli.options import Command

_SETTINGS = ("short_help", "epilog", "hidden", "no_args_is_help", "own", "default")
"""The attributes of a command that an outlined one takes over as they are."""


def commands(group: click.Group = root, *words: str) -> Iterator[tuple[str, click.Command]]:
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield " ".join([*words, name]), command
        if isinstance(command, click.Group):
            yield from commands(command, *words, name)


def _parameter(parameter: click.Parameter, context: click.Context) -> dict[str, Any]:
    offered = parameter.shell_complete(context, "")
    entry = {
        "spellings": parameter.opts,
        "nargs": parameter.nargs != 1 and parameter.nargs,
        "choices": [item.value for item in offered if item.type == "plain"],
        "paths": next((item.type for item in offered if item.type != "plain"), None),
    }
    if isinstance(parameter, click.Option):
        switches = [f"{parameter.opts[-1]}/{off}" for off in parameter.secondary_opts]
        entry |= {
            "spellings": [*parameter.opts[:-1], *(switches or parameter.opts[-1:])],
            "row": parameter.get_help_record(context),
            "multiple": parameter.multiple,
            "hidden": parameter.hidden,
            "is_flag": parameter.is_flag,
        }
    entry = {key: value for key, value in entry.items() if value}
    if isinstance(parameter, click.Argument):
        return entry | {"required": parameter.required, "metavar": parameter.metavar}
    if not parameter.is_flag and isinstance(parameter.flag_value, str):
        return entry | {"is_flag": False, "flag_value": parameter.flag_value}
    return entry


def _lines(entries: dict[str, Any]) -> str:
    compact = {key: json.dumps(value, separators=(",", ":")) for key, value in entries.items()}
    return ",\n".join(f"{json.dumps(key)}:{compact[key]}" for key in sorted(compact))


def text() -> str:
    entries, sections = {}, {}
    for words, command in commands():
        context = click.Context(command)
        settings = {name: getattr(command, name) for name in _SETTINGS if hasattr(command, name)}
        settings = {name: value for name, value in settings.items() if value is not None}
        entry = {"settings": settings | {"help": inspect.cleandoc(command.help)}, "sections": []}
        for title, parameters in getattr(command, "sections", {"": command.params}).items():
            section = [_parameter(parameter, context) for parameter in parameters]
            key = f"{title} #{hashlib.sha256(json.dumps(section).encode()).hexdigest()[:8]}"
            sections[key] = section
            entry["sections"].append(key)
        if isinstance(command, Command):
            entry["common"] = sorted(command.common)
        if isinstance(command, click.Group):
            entry["commands"] = command.list_commands(context)
        entries[words] = entry
    return f'{{"commands":{{\n{_lines(entries)}\n}},"sections":{{\n{_lines(sections)}\n}}}}\n'
