"""What sets one release of Neo4j apart from another."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Release:
    version: str
    main_class: str
    jvm_flags: tuple[str, ...]
    settings: Mapping[str, str]
    """Keys of neo4j.conf beyond those of the template."""
    jar_lists: tuple[Path, ...]
    """Files written by scripts/pin_jars.py, in the order of the classpath."""


_OPENED = ("java.nio", "java.io", "java.lang", "sun.nio.ch", "java.util.concurrent")

PINNED = Release(
    version="5.26.30",
    main_class="org.neo4j.server.CommunityEntryPoint",
    jvm_flags=(
        "-XX:+UseG1GC",
        *(["-XX:+UseTransparentHugePages"] if sys.platform == "linux" else []),
        "-Dfile.encoding=UTF-8",
        "-Dio.netty.tryReflectionSetAccessible=true",
        "-Dlog4j2.disable.jmx=true",
        *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _OPENED),
    ),
    # Spares every stop eight idle seconds. An internal key, so it belongs to this version.
    settings={"internal.dbms.bolt.netty_server_shutdown_quiet_period": "0"},
    jar_lists=(Path(__file__).with_name("neo4j-5.26.30.jars"),),
)

# The database tests run on this one too, with `make test-newest`.
NEWEST = Release(
    version="2026.08.1",
    main_class="org.neo4j.server.Neo4jCommunity",
    jvm_flags=(*PINNED.jvm_flags, "--enable-native-access=ALL-UNNAMED"),
    settings={
        # Without these two, the server announces itself to the local network.
        "server.fleet_discovery.enabled": "false",
        "dbms.fleet_manager.enabled": "false",
        "db.query.default_language": "CYPHER_25",
    },
    jar_lists=(Path(__file__).with_name("neo4j-2026.08.1.jars"),),
)
