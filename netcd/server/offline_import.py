"""A new store, built by Neo4j's offline importer beside the one that the server has open."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

from filelock import FileLock, Timeout

from netcd.errors import ServerError
from netcd.executor import tracking
from netcd.server import process
from netcd.server.folder import DATABASE, Folder
from netcd.server.memory import format_size
from netcd.server.release import Release

_MOVING_THE_STORE = ("server.directories.", "initial.dbms.default_database")


class Staging:
    """A Neo4j home of its own, so that nothing done there can harm the server's."""

    def __init__(
        self, folder: Folder, release: Release, paused: Callable[[], AbstractContextManager[None]]
    ) -> None:
        self._folder, self._release, self._paused = folder, release, paused
        self.path = folder.path / "staging"

    def fits(self, database: str | None) -> bool:
        """Whether netcd knows where that store lies, and can start the server as it runs now."""
        launch = self._folder.running()
        return (
            launch is not None
            and launch.version == self._release.version
            and database in (None, DATABASE)
            and not any(key.startswith(_MOVING_THE_STORE) for key in launch.settings)
        )

    @contextmanager
    def claimed(self) -> Iterator[bool]:
        """Whether no other netcd uses it. If so, it is cleared before and after the block."""
        lock = FileLock(self.path.with_suffix(".lock"), blocking=False)
        try:
            lock.acquire()
        except Timeout:
            yield False
            return
        try:
            self._clear()
            self.path.mkdir()
            yield True
        finally:
            self._clear()
            lock.release()

    def sweep(self) -> None:
        """Remove what a killed import left."""
        if self.path.exists():
            with self.claimed():
                pass

    def build(self, arguments: Sequence[str]) -> None:
        """Run the importer, with the server's jars and settings, on files within `path`."""
        shutil.copytree(self._folder.conf.parent, self.path / "conf")
        launch = self._folder.running()
        java = [*self._release.jvm_flags, *([f"-Xmx{format_size(launch.heap)}"] if launch else [])]
        command = [*java, process.ADMIN_TOOL, "database", "import", "full", DATABASE, *arguments]
        output = self.path / "importer.log"
        with tracking("Running Neo4j's offline importer"):
            failed = process.launch(self.path, command, output).wait()
        if failed:
            raise ServerError(process.failure(output.read_text("utf-8", errors="replace")))

    def commits(self) -> str:
        """A mark that changes with every commit to the server's database."""
        return self._folder.commits()

    def adopt(self, commits: str) -> bool:
        """Restart the server on the new store, or on its own if that was changed since `commits`.

        Only once the server has stopped is it certain that nobody can still write to it.
        """
        with self._paused():
            if untouched := self.commits() == commits:
                self._folder.replace_store(self.path / "data")
        return untouched

    def _clear(self) -> None:
        process.stop_all(self.path, kill=True)  # The importer outlives a client that is killed.
        shutil.rmtree(self.path, ignore_errors=True)
