"""Starting, finding and stopping the local server."""

import logging
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import Popen

import platformdirs
import psutil
from filelock import FileLock, Timeout

from netcd.core.memory import machine_memory
from netcd.errors import ServerError
from netcd.executor import tracking
from netcd.server import process
from netcd.server.config import Options, render_conf
from netcd.server.folder import Folder, Launch
from netcd.server.jars import fetch, read_jars
from netcd.server.memory import divide_memory, format_size, heap_flags
from netcd.server.offline_import import Staging
from netcd.server.ports import HOST, is_listening, reserved_port
from netcd.server.release import PINNED, Release

log = logging.getLogger(__name__)

USERNAME = "neo4j"
_START_SECONDS = 900  # Recovery after a crash replays the transaction log, which may be long.


@dataclass(frozen=True)
class Credentials:
    uri: str
    username: str
    password: str = field(repr=False)


@dataclass(frozen=True)
class Status:
    """`pid`, `uri`, `heap`, `page_cache` and `password` are None unless the server is running."""

    running: bool
    version: str
    home: Path
    log: Path
    username: str = USERNAME
    pid: int | None = None
    uri: str | None = None
    heap: str | None = None
    page_cache: str | None = None
    password: str | None = field(default=None, repr=False)


def cache_folder() -> Path:
    """Where the jars lie. All homes share it."""
    return platformdirs.user_cache_path("netcd", appauthor=False)


class LocalServer:
    """A Neo4j Community on loopback that outlives the program that starts it.

    `home` holds its data, and defaults to NETCD_HOME or else the platform's user data folder.
    `port`, `heap`, `page_cache` (sizes such as "4g") and `mirror` (a Maven repository) default to
    NETCD_PORT, NETCD_HEAP, NETCD_PAGE_CACHE and NETCD_MAVEN_MIRROR. `settings` are further keys
    for neo4j.conf. All of these take effect when the server starts, and are not remembered.
    """

    def __init__(
        self,
        home: str | os.PathLike[str] | None = None,
        *,
        port: int | None = None,
        heap: str | None = None,
        page_cache: str | None = None,
        mirror: str | None = None,
        settings: Mapping[str, object] | None = None,
        release: Release = PINNED,
    ) -> None:
        home = home or os.environ.get("NETCD_HOME")
        default = platformdirs.user_data_path("netcd", appauthor=False)
        self.home = Path(home or default).expanduser().resolve()
        self._folder = Folder(self.home / "neo4j")
        self._choices = (port, heap, page_cache, mirror, settings or {})
        self._release = release
        self.staging = Staging(self._folder, release, self._paused)

    def start(self) -> Credentials:
        """Start the server unless it is running, and return once it accepts logins."""
        options = Options.read(*self._choices)
        with self._explaining("start"):
            launch = self._serving()
            if not launch:
                process.java_program()  # Without it, nothing is made or downloaded.
                self._folder.create()
                with self._locked():
                    launch = self._serving() or self._start(options)
            _warn_of_unmet(options, launch)
            return Credentials(_uri(launch), USERNAME, self._folder.read_password())

    def stop(self) -> bool:
        """Stop the server, keeping its data, and say whether one was running."""
        with self._explaining("stop"):
            if not self._folder.is_ours():
                return process.stop_all(self._folder.path)
            with self._locked(), tracking("Stopping Neo4j"):
                self.staging.sweep()
                return self._stop()

    def status(self) -> Status:
        """Describe the server without starting it or creating any file."""
        with self._explaining("inspect"):
            launch = self._serving()
            if not launch:
                return Status(False, self._release.version, self.home, self._folder.log)
            return Status(
                True,
                launch.version,
                self.home,
                self._folder.log,
                pid=launch.pid,
                uri=_uri(launch),
                heap=format_size(launch.heap),
                page_cache=format_size(launch.page_cache),
                password=self._folder.read_password(),
            )

    @contextmanager
    def _paused(self) -> Iterator[None]:
        """Stop the server for the block, and start it again as it was. Other commands wait."""
        with self._explaining("restart"), self._locked():
            if not (was := self._serving()):
                raise ServerError(
                    "The local Neo4j was stopped meanwhile.", "Run the command again."
                )
            mirror = Options.read(*self._choices).mirror
            with tracking("Stopping Neo4j"):
                self._stop()
            try:
                yield
            finally:
                self._start(Options(was.port, was.heap, was.page_cache, mirror, was.settings))

    def _serving(self) -> Launch | None:
        launch = self._folder.running()
        return launch if launch and is_listening(launch.port) else None

    def _stop(self) -> bool:
        self._folder.pid_file.unlink(missing_ok=True)
        return process.stop_all(self._folder.path)

    def _start(self, options: Options) -> Launch:
        folder, release = self._folder, self._release
        heap, page_cache = divide_memory(machine_memory(), options.heap, options.page_cache)
        self._stop()  # A command that was killed may have left one half started or half stopped.
        jars = fetch(read_jars(release.jar_lists), cache_folder() / "jars", options.mirror)
        process.write_classpath(folder.path, jars)
        java = [*heap_flags(heap), *release.jvm_flags]
        settings = {**release.settings, **options.settings}
        with (
            reserved_port(options.port, cache_folder() / "ports") as port,
            tracking("Starting Neo4j"),
            folder.starting(),
        ):
            folder.conf.write_text(render_conf(port, page_cache, settings), "utf-8")
            if folder.has_users():
                folder.read_password()  # Without it, a start would be in vain.
            else:
                self._set_password(java)
            places = [f"--home-dir={folder.path}", f"--config-dir={folder.conf.parent}"]
            with self._java([*java, release.main_class, *places, "--console-mode"]) as server:
                self._await_ready(server, port)
                launch = Launch(
                    server.pid, port, release.version, heap, page_cache, options.settings
                )
                folder.record(launch)
        log.info("Started the local Neo4j at %s; `netcd db stop` stops it.", _uri(launch))
        return launch

    def _set_password(self, java: list[str]) -> None:
        self._folder.generate_password()
        # With @FILE the password stays out of the process list.
        command = ["dbms", "set-initial-password", f"@{self._folder.password}"]
        brief = "-XX:TieredStopAtLevel=1"  # So short a run never repays the optimising compiler.
        with self._java([*java, brief, process.ADMIN_TOOL, *command]) as tool:
            if tool.wait():
                raise self._failure()

    def _await_ready(self, server: Popen[bytes], port: int) -> None:
        # Neo4j logs this word last, once its databases are recovered and Bolt is open.
        deadline = time.monotonic() + _START_SECONDS
        while not (" Started." in self._folder.read_log() and is_listening(port)):
            if server.poll() is not None:
                raise self._failure()
            if time.monotonic() > deadline:
                raise self._failure(f"it was not ready after {_START_SECONDS} s")
            time.sleep(process.POLL_SECONDS)

    def _failure(self, cause: str | None = None) -> ServerError:
        cause = cause or process.failure(self._folder.read_log())
        return ServerError(f"Neo4j did not start: {cause}.", f"Its log is {self._folder.log}.")

    @contextmanager
    def _java(self, arguments: list[str]) -> Iterator[Popen[bytes]]:
        """A Java process that is killed if the block fails or is interrupted."""
        try:
            yield process.launch(self._folder.path, arguments, self._folder.log)
        except BaseException:
            process.stop_all(self._folder.path, kill=True)  # Ctrl-C may strike inside `launch`.
            raise

    @contextmanager
    def _locked(self) -> Iterator[None]:
        lock = FileLock(self._folder.lock)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            with tracking("Waiting for another netcd command"):
                lock.acquire()
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def _explaining(self, verb: str) -> Iterator[None]:
        try:
            yield
        except (OSError, psutil.AccessDenied) as error:
            raise ServerError(
                f"Cannot {verb} the local Neo4j in {self.home}: {error}.",
                "NETCD_HOME chooses another folder.",
            ) from error


def _uri(launch: Launch) -> str:
    return f"bolt://{HOST}:{launch.port}"


def _warn_of_unmet(options: Options, launch: Launch) -> None:
    unmet = [
        name.replace("_", " ")
        for name in ("port", "heap", "page_cache")
        if getattr(options, name) not in (None, getattr(launch, name))
    ]
    unmet += [key for key, value in options.settings.items() if launch.settings.get(key) != value]
    if unmet:
        log.warning(
            "The local Neo4j is already running with another %s; run `netcd db stop` first.",
            " and ".join(unmet),
        )
