"""A report in Firefox, where it is installed. Playwright drives only its own build of it."""

import json
import os
import shutil
import socket
import subprocess

import pytest

import netcd
from netcd.report import save_report

PROGRAM = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not PROGRAM, reason="Firefox is not installed"),
    pytest.mark.skipif("CI" in os.environ, reason="CI opens reports in Chromium alone"),
]

PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.manage-offline-status": False,
}
SORT_AND_CHOOSE = """
const until = async (selector) => {
  while (!document.querySelector(selector)) await new Promise((go) => setTimeout(go, 50));
  return document.querySelector(selector);
};
return until("body.drawn").then(async () => {
  const table = (await until("section:last-of-type [aria-pressed=true]")).closest("table");
  const first = table.querySelector("[aria-pressed=true]").textContent;
  table.querySelector("th.n button").click();
  table.querySelector("td button").click();
  await new Promise((go) => document.addEventListener("netcd:choose", go));
  const undrawn = document.querySelectorAll("figure:has(.spec):not(.drawn)").length;
  return [first, location.hash, undrawn];
});
"""


@pytest.fixture
def firefox(tmp_path):
    """Sends a command of Marionette, whose messages are a length, a colon and JSON."""
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
    (tmp_path / "user.js").write_text("".join(lines))
    words = [PROGRAM, "--headless", "--offline", "--marionette", "--profile", tmp_path]
    process = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)

    def receive():
        length = b"".join(iter(lambda: stream.read(1).strip(b":"), b""))
        return json.loads(stream.read(int(length)))

    def send(command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        connection.sendall(b"%d:%b" % (len(message), message))
        _, _, error, result = receive()
        assert error is None
        return result

    try:
        port = next(line for line in process.stdout if "Listening on port" in line).split()[-1]
        with socket.create_connection(("127.0.0.1", int(port)), timeout=120) as connection:
            stream = connection.makefile("rb")
            receive()
            send("NewSession")
            yield send
    finally:
        process.terminate()
        process.communicate()


def test_firefox_draws_sorts_and_chooses(firefox, fixtures, tmp_path):
    network = netcd.read(fixtures / "karate/edges.csv", directed=False)
    degree = netcd.centrality.degree(network)
    ranked = degree.to_frame().sort("score", maintain_order=True)["node"]
    firefox(
        "Navigate", url=f"{save_report(tmp_path / 'a.html', degree).as_uri()}#node={ranked[-1]}"
    )
    found = firefox("ExecuteScript", script=SORT_AND_CHOOSE, args=[])["value"]
    assert found == [ranked[-1], f"#node={ranked[0]}", 0]
