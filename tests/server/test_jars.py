"""Fetching, from a small Maven repository served on loopback."""

import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from netcd.errors import ServerError
from netcd.executor import running
from netcd.server.jars import Jar, fetch, read_jars
from netcd.server.release import PINNED

CONTENTS = {f"part{i}-1.0-linux.jar": bytes([i]) * 50_000 for i in range(8)}
JARS = [
    Jar(hashlib.sha256(content).hexdigest(), "org.example", name.split("-")[0], "1.0", "linux")
    for name, content in CONTENTS.items()
]


class Repository(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.rpartition("/")[2]
        if name not in self.server.files:
            self.send_error(404)
            return
        self.server.asked.append(name)
        content = self.server.files[name]
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        cut = name in self.server.cut_once and self.server.asked.count(name) == 1
        self.wfile.write(content[:10_000] if cut else content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mirror():
    with ThreadingHTTPServer(("127.0.0.1", 0), Repository) as server:
        server.files, server.asked, server.cut_once = dict(CONTENTS), [], set()
        server.url = f"http://user:secret@127.0.0.1:{server.server_port}/maven/"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def contents(paths):
    return {path.name: path.read_bytes() for path in paths}


def test_only_absent_truncated_and_corrupt_jars_are_fetched_again(mirror, tmp_path):
    paths = fetch(JARS, tmp_path, mirror.url)
    paths[0].unlink()
    paths[1].write_bytes(paths[1].read_bytes()[:100])
    paths[2].write_bytes(b"x" * 50_000)
    mirror.asked.clear()
    assert contents(fetch(JARS, tmp_path, mirror.url)) == CONTENTS
    assert sorted(mirror.asked) == [path.name for path in paths[:3]]


def test_a_dropped_connection_is_retried(mirror, tmp_path):
    mirror.cut_once = set(CONTENTS)
    assert contents(fetch(JARS, tmp_path, mirror.url)) == CONTENTS


def test_ctrl_c_leaves_no_thread_at_work_and_keeps_what_arrived(mirror, tmp_path):
    def interrupt(steps):
        raise KeyboardInterrupt

    with running(progress=lambda *task: nullcontext(interrupt)), pytest.raises(KeyboardInterrupt):
        fetch(JARS, tmp_path, mirror.url)
    assert not [t for t in threading.enumerate() if t.name.startswith("netcd-fetch")]
    arrived = [jar.name for jar in JARS if jar.is_intact(tmp_path)]
    assert arrived
    assert contents(fetch(JARS, tmp_path, mirror.url)) == CONTENTS
    assert all(mirror.asked.count(name) == 1 for name in arrived)


def test_two_fetches_at_once_download_each_jar_once(mirror, tmp_path):
    with ThreadPoolExecutor(2) as pool:
        both = list(pool.map(lambda _: contents(fetch(JARS, tmp_path, mirror.url)), range(2)))
    assert both == [CONTENTS, CONTENTS]
    assert sorted(mirror.asked) == sorted(CONTENTS)


def test_a_jar_with_another_hash_is_refused_and_not_kept(mirror, tmp_path):
    mirror.files[JARS[3].name] = b"something else"
    with pytest.raises(ServerError, match=r"part3-1\.0-linux\.jar: it does not match"):
        fetch(JARS, tmp_path, mirror.url)
    assert not JARS[3].path(tmp_path).exists()


def test_a_mirror_without_the_jar_is_explained_without_its_password(mirror, tmp_path):
    mirror.files.clear()
    with pytest.raises(ServerError, match=r"does not offer it.*--mirror") as caught:
        fetch(JARS, tmp_path, mirror.url)
    assert "secret" not in str(caught.value)


def test_the_pinned_list_and_the_compose_file_are_of_the_release():
    jars = read_jars(PINNED.jar_lists * 2)
    assert len({(jar.group, jar.artifact, jar.classifier) for jar in jars}) == len(jars)
    assert f"neo4j-{PINNED.version}.jar" in {jar.name for jar in jars}
    compose = (Path(__file__).parents[2] / "docker-compose.yml").read_text()
    assert f"image: neo4j:{PINNED.version}-community" in compose
