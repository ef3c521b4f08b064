"""Public names, signatures, commands and options that exist keep working."""

from typing import Annotated, Literal

import click
import pytest

from scripts import pin_interface
from scripts.pin_interface import SNAPSHOT, breaks, current, of_command, of_python, parse, render


@pytest.fixture(scope="module")
def now():
    return current()


def test_nothing_that_was_public_has_broken(now):
    if broken := breaks(parse(SNAPSHOT.read_text("utf-8")), now):
        pytest.fail("\n".join(["These changes break netcd's callers:", *broken]), pytrace=False)


def test_the_snapshot_loses_nothing(now):
    assert parse(render(now)) == now
    assert now["netcd.centrality.pagerank()"]["damping"] == {"default": "0.85"}
    assert {"--damping", "--file", "-o"} <= now["netcd centrality pagerank"].keys()
    assert {"message", "hint"} <= now["netcd.NetcdError"].keys()


def test_the_script_adds_to_the_snapshot_and_takes_nothing_away(tmp_path, monkeypatch):
    monkeypatch.setattr(pin_interface, "SNAPSHOT", snapshot := tmp_path / "interface.txt")
    for names in ("a", "ab"):
        monkeypatch.setattr(pin_interface, "current", lambda n=names: {"m.C": {x: {} for x in n}})
        pin_interface.main()
    monkeypatch.setattr(pin_interface, "current", lambda: {"m.C": {"b": {}, "c": {}}})
    with pytest.raises(SystemExit, match="a is gone"):
        pin_interface.main()
    assert parse(snapshot.read_text()) == {"m.C": {"a": {}, "b": {}}}


@pytest.mark.parametrize(
    ("changed", "said"),
    [
        (lambda a, b=1, d=0, *, e=0, c=None: 0, []),
        (lambda a=0, b=1, c=None: 0, []),
        (lambda a, b=1: 0, ["c is gone or renamed"]),
        (lambda x, b=1, *, c=None: 0, ["a is gone or renamed", "x is newly required"]),
        (lambda a, d=0, b=1, *, c=None: 0, ["b is no longer argument 2"]),
        (lambda a, *, b=1, c=None: 0, ["b is no longer argument 2"]),
        (lambda a, b=2, *, c=0: 0, ["b defaults to 2, not 1", "c defaults to 0, not None"]),
        (lambda a, b, *, c=None: 0, ["b is newly required"]),
    ],
)
def test_changes_to_a_signature_are_told_from_additions(changed, said):
    before = of_python("m.f", lambda a, b=1, *, c=None: 0)
    assert breaks(before, of_python("m.f", changed)) == [f"m.f(): {text}." for text in said]


def test_a_dropped_choice_of_an_argument_is_a_break():
    def taking(*choices):
        def function(kind: Annotated[Literal[choices] | None, "help"] = None): ...

        return of_python("m.f", function)

    assert breaks(taking("x", "y"), taking("z", "y", "x")) == []
    assert breaks(taking("x", "y"), taking("x")) == ["m.f(): kind no longer accepts y."]


@pytest.mark.parametrize(
    ("names", "settings", "said"),
    [
        (["-k", "--kind", "--sort"], {"type": click.Choice("xyz"), "required": False}, None),
        (["--kind"], {}, "-k is gone or renamed"),
        (["-k", "--kind"], {"type": click.Choice("x")}, "--kind no longer accepts y"),
        (["-k", "--kind"], {"default": "y"}, "--kind defaults to 'y', not 'x'"),
        (["-k", "--kind"], {"required": True}, "--kind is newly required"),
        (
            ["-k", "--kind"],
            {"type": None, "is_flag": True},
            "--kind takes another number of values",
        ),
    ],
)
def test_changes_to_an_option_are_told_from_additions(names, settings, said):
    def group(names, **settings):
        option = click.Option(names, **{"type": click.Choice("xy"), "default": "x"} | settings)
        return of_command("n", click.Group(commands=[click.Command("go", params=[option])]))

    broken = breaks(group(["-k", "--kind"]), group(names, **settings))
    assert f"n go: {said}." in broken if said else not broken


def test_a_removed_command_is_a_break():
    before = of_command("n", click.Group(commands=[click.Command("go")]))
    assert breaks(before, of_command("n", click.Group())) == ["n go: it is gone."]
