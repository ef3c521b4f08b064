"""Which database: by arguments, an env file, the environment, or else the local server."""

import os
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from dotenv import dotenv_values

from netcd.errors import UsageError

if TYPE_CHECKING:
    from netcd.server.staging import Staging


@dataclass(frozen=True)
class Settings:
    uri: str
    username: str
    password: str | None = field(repr=False)
    database: str | None = None
    staging: "Staging | None" = field(default=None, repr=False, compare=False)
    """Only of the local server, and only where no URI was given."""


def resolve(
    uri: str | None,
    username: str | None,
    password: str | None,
    database: str | None,
    env_file: str | PathLike[str] | None,
) -> Settings:
    values = dict(os.environ) | (_read_env_file(Path(env_file)) if env_file else {})
    uri = uri or values.get("NEO4J_URI")
    if not uri:
        if env_file:
            raise UsageError(f"{env_file} does not set NEO4J_URI.", "Add it, or give --uri.")
        from netcd.server import LocalServer

        server = LocalServer()
        local = server.start()
        return Settings(local.uri, local.username, local.password, database, server.staging)
    if "@" in uri:
        raise UsageError(
            "The URI must not hold a user name or password.",
            "Set NEO4J_USERNAME and NEO4J_PASSWORD, or use --env-file.",
        )
    return Settings(
        uri,
        username or values.get("NEO4J_USERNAME") or "neo4j",
        password or values.get("NEO4J_PASSWORD"),
        database or values.get("NEO4J_DATABASE") or None,
    )


def _read_env_file(path: Path) -> dict[str, str]:
    try:
        with path.open(encoding="utf-8-sig") as stream:
            values = dotenv_values(stream=stream, interpolate=False)
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or "it is not UTF-8 text"
        raise UsageError(f"Cannot read {path}: {reason}.", "Check --env-file.") from None
    return {name: value for name, value in values.items() if value}
