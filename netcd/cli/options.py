"""Command-line options from declared parameters, shown in sections."""

import inspect
import json
import textwrap
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

import click
from click.shell_completion import CompletionItem

from netcd.cli.hints import COMMAND_LINE, flags_of, interface_of, with_flags
from netcd.core.file_guard import guarding, note_input
from netcd.core.parameters import FileArgument, Parameter, declared
from netcd.errors import UsageError
from netcd.mentions import spelling

Sections = Mapping[str, Sequence[click.Parameter]]

COMMON = (
    "--label",
    "--type",
    "--file",
    "--nodes",
    "--undirected",
    "--weight",
    "--write",
    "--among",
)
"""The shared options that `--help` shows."""
_LINES, _COLUMNS = 60, 80
_FLAG_COLUMN = 20


class Command(click.Command):
    """A command whose help groups its options. Where two sections have a flag, it is one option.

    If `own` names a section, `--help` shows that and the `common` flags, and `--help-all` the rest.
    """

    def __init__(
        self,
        name: str,
        callback: Callable[..., Any],
        sections: Sections,
        text: str,
        *examples: str,
        own: str | None = None,
        common: Collection[str] = COMMON,
    ) -> None:
        self.own, self.common = own, set(common)
        self.sections: dict[str, list[click.Parameter]] = {}
        taken: set[str] = set()
        for title, parameters in sections.items():
            self.sections[title] = [p for p in parameters if taken.isdisjoint(p.opts)]
            taken.update(flag for parameter in parameters for flag in parameter.opts)
        super().__init__(
            name,
            callback=callback,
            params=[parameter for section in self.sections.values() for parameter in section],
            help=with_examples(with_flags(text), *examples),
        )
        click.help_option("--help-all", hidden=True, callback=self._show_all)(self)

    def invoke(self, ctx: click.Context) -> Any:
        """Know the files that options name from the start, although some are read only later."""
        with spelling(interface_of(self.params)), guarding(dry_run=bool(ctx.params.get("dry_run"))):
            for parameter in self.params:
                value = ctx.params.get(parameter.name or "")
                for text in value if isinstance(value, tuple) else [value]:
                    if isinstance(text, str) and isinstance(parameter, _FileOption):
                        note_input(text)
                    elif isinstance(text, str) and text.startswith("@"):
                        note_input(text[1:])
            return super().invoke(ctx)

    def get_help(self, ctx: click.Context) -> str:
        """Where a command's own options fill the screen, the common ones are only named."""
        if self.own is None:
            return self._help(ctx, self.sections)
        own = {self.own: self.sections[self.own]}
        shared = [p for title, part in self.sections.items() if title not in own for p in part]
        common = [p for p in shared if self.common.intersection((*p.opts, *p.secondary_opts))]
        text = self._help(
            ctx, own | {"Common options": common}, "--help-all describes every option."
        )
        wrapped = sum(len(line) > _COLUMNS for line in text.splitlines())  # as a long example is
        if len(text.splitlines()) + wrapped <= _LINES:
            return text
        flags = [f for p in common for f in (*p.opts, *p.secondary_opts) if f in self.common]
        return self._help(ctx, own, f"Also {', '.join(flags)}: see --help-all.")

    def _show_all(self, ctx: click.Context, _: click.Parameter, asked: bool) -> None:
        if asked and not ctx.resilient_parsing:
            click.echo(self._help(ctx, self.sections))
            ctx.exit()

    def _help(self, ctx: click.Context, sections: Sections, footer: str = "") -> str:
        formatter = ctx.make_formatter()
        formatter.width += 2  # the margin that click leaves
        self.format_usage(ctx, formatter)
        self.format_help_text(ctx, formatter)
        for title, parameters in sections.items():
            if rows := [row for p in parameters if (row := p.get_help_record(ctx))]:
                with formatter.section(title):
                    formatter.write_dl(rows, col_max=_FLAG_COLUMN)
        ending = textwrap.fill(footer, formatter.width, break_on_hyphens=False)
        return f"{formatter.getvalue()}\n{ending}".rstrip()


class _FileOption(click.Option):
    """Its value is the name of a file that will be read."""


class DefaultingGroup(click.Group):
    """A group that hands options, when no subcommand is named, to its `default` one."""

    default: str

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        optioned = args and args[0].startswith("-") and args[0] not in ctx.help_option_names
        bare = not (args or self.no_args_is_help or ctx.resilient_parsing)
        return super().parse_args(ctx, [self.default, *args] if optioned or bare else args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        if incomplete.startswith("-") and (default := self.get_command(ctx, self.default)):
            return default.shell_complete(ctx, incomplete)
        return super().shell_complete(ctx, incomplete)


def with_examples(text: str, *examples: str) -> str:
    """A docstring with command lines in place of its Python examples."""
    prose = "\n\n".join(p for p in inspect.cleandoc(text).split("\n\n") if not p.startswith(">>>"))
    lines = "\n".join(f"  {example}" for example in examples)
    return f"{prose}\n\n\b\nExample{'s' * (len(examples) > 1)}:\n{lines}"


def options_of(owner: Callable[..., Any], without: Collection[str] = ()) -> list[click.Parameter]:
    return [_option(p) for name, p in declared(owner).items() if name not in without]


def given(owner: Callable[..., Any], values: Mapping[str, Any]) -> dict[str, Any]:
    """The values that the user gave for an owner's parameters."""
    return {
        name: parameter_values(values[name]) if parameter.kind is dict else values[name]
        for name, parameter in declared(owner).items()
        if values.get(name) not in (None, ())
    }


def flag(name: str, text: str, *, to: str | None = None) -> click.Option:
    return click.Option([name, *filter(None, [to])], is_flag=True, help=text)


def file_option(
    name: str, text: str, metavar: str = "FILE", *, saved: bool = False
) -> click.Option:
    kind = click.Option if saved else _FileOption
    return kind([name], metavar=metavar, help=text, shell_complete=_file_names)


def file_argument(name: str, *, required: bool = True) -> click.Argument:
    return click.Argument([name], required=required, shell_complete=_file_names)


def json_option() -> click.Option:
    return flag("--json", "Print one JSON object with run, summary and rows.", to="as_json")


def param_option() -> click.Option:
    text = "A value for $NAME: JSON, or else text. Repeatable."
    return click.Option(["--param"], multiple=True, metavar="NAME=VALUE", help=text)


def conflict_options() -> list[click.Parameter]:
    return [
        flag("--keep-edits", "In a conflict, keep what someone else set or changed."),
        flag("--force", "In a conflict, overwrite or remove what someone else set or changed."),
    ]


def batch_size_option() -> click.Option:
    return click.Option(
        ["--batch-size"],
        type=click.IntRange(min=1),
        metavar="N",
        help="Rows in each transaction. By default netcd chooses.",
    )


def threads_option() -> click.Option:
    return click.Option(["--threads"], type=int, metavar="N", help="By default, one for each core.")


def scheduler_option() -> click.Option:
    text = "Run shortest paths, link scores, walks and null samples on this Dask scheduler."
    return click.Option(["--scheduler"], metavar="ADDRESS", help=text)


def parameter_values(texts: Iterable[str]) -> dict[str, Any]:
    """The values of `--param NAME=VALUE`: JSON, or else text."""
    values = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not (name and equals):
            raise UsageError(f"--param takes NAME=VALUE, not {text!r}.")
        try:
            values[name] = json.loads(value)
        except (RecursionError, ValueError):
            values[name] = value
    return values


def _file_names(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
    """Have the shell offer files, for a value that netcd checks itself."""
    return [CompletionItem(typed, type="file")]


def _option(parameter: Parameter) -> click.Option:
    on, off = flags_of(parameter.name, parameter.help.flag)
    spelled = f"{on}/{off}" if parameter.kind is bool and parameter.default is not False else on
    reads = parameter.help.takes == "file" and not parameter.help.prefixed
    kind: Any = parameter.kind if parameter.kind in (int, float, bool) else str
    if parameter.takes_file or reads:
        kind = FileArgument
    text = COMMAND_LINE.text(parameter.help.marked)
    unset: dict[str, Any] = {"default": None} if kind is bool else {}  # the owner's default applies
    if not (parameter.required or parameter.many or kind is bool or parameter.default is None):
        text += f"  [default: {parameter.default}]"
    return (_FileOption if reads else click.Option)(
        [spelled, parameter.name],
        type=click.Choice(parameter.choices) if parameter.choices else kind,
        is_flag=kind is bool or None,
        multiple=parameter.many,
        required=parameter.required,
        metavar=parameter.help.metavar or {int: "N", float: "X"}.get(kind),
        help=text + (" Repeatable." if parameter.many else ""),
        shell_complete=_file_names if parameter.help.takes == "file" else None,
        **unset,
    )
