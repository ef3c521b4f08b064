"""What a new installation waits for: `netcd warm`, and whole commands before and after it."""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import machine, table, timed, versions
from report import write

KARATE = Path(__file__).parents[1] / "fixtures" / "karate" / "edges.csv"
COMMANDS = ("centrality pagerank", "score", "communities leiden", "links adamic-adar")
NOTE = "`netcd warm`"


def netcd(cache: str, *arguments: str) -> tuple[float, "subprocess.CompletedProcess[str]"]:
    command = [sys.executable, "-m", "netcd", *arguments]
    variables = os.environ | {"NUMBA_CACHE_DIR": cache}
    return timed(
        lambda: subprocess.run(command, env=variables, capture_output=True, text=True, check=True),
        most=1,
    )


def compare(command: str, warmed: str) -> list[object]:
    arguments = [*command.split(), "--file", str(KARATE), "--undirected"]
    with TemporaryDirectory() as empty:
        cold, compiling = netcd(empty, *arguments)
    files = set(Path(warmed).rglob("*"))
    warm, loading = netcd(warmed, *arguments)
    if compiling.stdout != loading.stdout:
        raise SystemExit(f"{command} answers differently after netcd warm.")
    if NOTE in loading.stderr or files != set(Path(warmed).rglob("*")):
        raise SystemExit(f"{command} compiles after netcd warm.")
    return [f"`netcd {command}`", cold, warm]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="update docs/performance.md")
    arguments = parser.parse_args()
    with TemporaryDirectory() as cache:
        rows = [["`netcd warm`", netcd(cache, "warm")[0], netcd(cache, "warm")[0]]]
        rows += [compare(command, cache) for command in COMMANDS]
    times = table(["First use (s)", "empty cache", "after `netcd warm`"], rows)
    print(text := f"{times}\n\nMeasured on {machine()}, with {versions(['netcd', 'numba'])}.")
    if arguments.write:
        write({"first-use": text})


if __name__ == "__main__":
    main()
