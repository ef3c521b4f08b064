"""Neo4j's jars: fetched once from a Maven repository, and checked before every start."""

import hashlib
import logging
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from filelock import FileLock

from netcd.errors import ServerError
from netcd.executor import tracking

log = logging.getLogger(__name__)

_THREADS = 6
_ATTEMPTS = 3
_HINT = (
    "Try again, which keeps what has arrived, or name a Maven repository with "
    "`netcd db start --mirror URL` or NETCD_MAVEN_MIRROR."
)


@dataclass(frozen=True)
class Jar:
    sha256: str
    group: str
    artifact: str
    version: str
    classifier: str = ""

    @property
    def name(self) -> str:
        return "-".join(filter(None, (self.artifact, self.version, self.classifier))) + ".jar"

    def path(self, cache: Path) -> Path:
        """Its place in Maven's layout."""
        return cache.joinpath(*self.group.split("."), self.artifact, self.version, self.name)

    def is_intact(self, cache: Path) -> bool:
        path = self.path(cache)
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256


def read_jars(lists: Iterable[Path]) -> list[Jar]:
    """Read lines of `SHA256 GROUP:ARTIFACT:VERSION[:CLASSIFIER]`; a repeated jar counts once."""
    lines = (line for path in lists for line in path.read_text("utf-8").splitlines())
    rows = (line.split() for line in lines if not line.startswith("#"))
    return list(dict.fromkeys(Jar(sha256, *name.split(":")) for sha256, name in rows))


def fetch(jars: Sequence[Jar], cache: Path, mirror: str | None = None) -> list[Path]:
    """The paths of the jars, after downloading those that are absent or damaged."""
    if wanting := [jar for jar in jars if not jar.is_intact(cache)]:
        cache.mkdir(parents=True, exist_ok=True)
        log.info("Fetching %d of Neo4j's %d files into %s.", len(wanting), len(jars), cache)
        with tracking("Fetching Neo4j", len(wanting)) as advance, FileLock(cache / "fetch.lock"):
            _download_all(wanting, cache, mirror, advance)
    return [jar.path(cache) for jar in jars]


def _download_all(
    jars: Sequence[Jar], cache: Path, mirror: str | None, advance: Callable[[int], None]
) -> None:
    # These take longer to import than a running server takes to be found.
    from jgo.maven import MavenContext, PythonResolver

    abandoned = Event()

    def check_abandoned(received: int = 0) -> None:
        if abandoned.is_set():
            raise CancelledError

    maven = MavenContext(
        resolver=PythonResolver(progress_callback=lambda name, size: nullcontext(check_abandoned)),
        repo_cache=cache,
        local_repos=[],
        remote_repos={"mirror": mirror.rstrip("/")} if mirror else None,
    )

    def download(jar: Jar) -> None:
        if jar.is_intact(cache):  # Another command fetched it while this one waited.
            return
        component = maven.project(jar.group, jar.artifact).at_version(jar.version)
        for _ in range(_ATTEMPTS):
            check_abandoned()
            jar.path(cache).unlink(missing_ok=True)
            try:
                component.artifact(classifier=jar.classifier).resolve()
                cause = "it does not match its pinned SHA-256"
            except RuntimeError:
                cause = "the repository does not offer it"
            except OSError as error:
                # The full text of a network error may hold the mirror's password.
                cause = error.strerror or f"the download failed ({type(error).__name__})"
            if jar.is_intact(cache):
                return
        jar.path(cache).unlink(missing_ok=True)
        raise ServerError(f"Cannot fetch {jar.name}: {cause}.", _HINT)

    with ThreadPoolExecutor(_THREADS, thread_name_prefix="netcd-fetch") as pool:
        try:
            for future in as_completed([pool.submit(download, jar) for jar in jars]):
                future.result()
                advance(1)
        finally:
            abandoned.set()
