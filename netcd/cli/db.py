"""`netcd db`: the local Neo4j."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from netcd.server import Status


def command(name: str) -> click.Command:
    return db


@click.group()
def db() -> None:
    """Start, stop or inspect the local Neo4j.

    With no connection settings, netcd starts this server on first need and leaves it running.
    Its data lies in NETCD_HOME, or else in your user data folder.

    \b
    Example:
      netcd db status
    """


@db.command()
@click.option("--port", type=int, help="Bolt port. [default: NETCD_PORT, or first free from 7687]")
@click.option("--heap", metavar="SIZE", help="Java heap. [default: NETCD_HEAP, or 1/4 of memory]")
@click.option(
    "--page-cache",
    metavar="SIZE",
    help="Cache of the store's files. [default: NETCD_PAGE_CACHE, or 1/8 of memory]",
)
@click.option(
    "--mirror",
    metavar="URL",
    help="Maven repository to fetch Neo4j from. [default: NETCD_MAVEN_MIRROR, or Maven Central]",
)
def start(port: int | None, heap: str | None, page_cache: str | None, mirror: str | None) -> None:
    """Start the local Neo4j, fetching it the first time.

    Options last until the server stops; set their variables to keep them.

    \b
    Example:
      netcd db start --heap 8g --page-cache 4g
    """
    from netcd.server import LocalServer

    server = LocalServer(port=port, heap=heap, page_cache=page_cache, mirror=mirror)
    server.start()
    click.echo(_describe(server.status(), show_password=False))


@db.command()
def stop() -> None:
    """Stop the local Neo4j. Its data is kept.

    \b
    Example:
      netcd db stop
    """
    from netcd.server import LocalServer

    stopped = LocalServer().stop()
    click.echo("Stopped the local Neo4j." if stopped else "The local Neo4j was not running.")


@db.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--show-password", is_flag=True, help="Include the password.")
def status(as_json: bool, show_password: bool) -> None:
    """Show whether the local Neo4j runs, and how to connect to it.

    \b
    Example:
      netcd db status --json --show-password
    """
    from netcd.server import LocalServer

    state = LocalServer().status()
    if as_json:
        facts = asdict(state)
        if not show_password:
            del facts["password"]
        click.echo(json.dumps(facts, indent=2, default=str))
    else:
        click.echo(_describe(state, show_password))


def _describe(state: "Status", show_password: bool) -> str:
    rows: dict[str, object] = {"Home": state.home}
    if state.log.exists():
        rows["Log"] = state.log
    if state.running:
        head = f"The local Neo4j {state.version} is running (pid {state.pid})."
        foot = "Connect a Neo4j driver, Cypher Shell or Neo4j Desktop with this URI and login."
        rows = {
            "URI": state.uri,
            "Username": state.username,
            "Password": state.password if show_password else "(netcd db status --show-password)",
            "Memory": f"{state.heap} heap, {state.page_cache} page cache",
            **rows,
        }
    else:
        head = "The local Neo4j is not running."
        foot = "It starts on first need, or with `netcd db start`."
    return "\n".join([head, "", *(f"  {name:<10}{text}" for name, text in rows.items()), "", foot])
