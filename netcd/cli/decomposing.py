"""`netcd decomposition`: a method's command, with the ways of showing and saving its factors."""

import click

from netcd.cli.methods import Display, Family


def command(name: str) -> click.Command:
    return Family(name, Display())
