"""Resolve artifacts with Maven, and print their runtime jars with hashes.

    python scripts/pin_jars.py org.neo4j:neo4j:5.26.30 > netcd/server/neo4j-5.26.30.jars

Several artifacts are resolved as one tree, in which the first wins a conflict of versions.
Only developers need this, and Maven (`mvn`).
"""

import argparse
import hashlib
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>netcd</groupId><artifactId>pin</artifactId><version>0</version>
<dependencies>{}</dependencies></project>"""
DEPENDENCY = (
    "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>"
)
# GROUP:ARTIFACT:jar[:CLASSIFIER]:VERSION:SCOPE:PATH
LISTED = re.compile(r"(\S+?):([^:]+):jar(:[^:]+)?:([^:]+):(?:compile|runtime):(.+?\.jar)(?!\S)")


def resolve(artifacts: list[str]) -> str:
    with TemporaryDirectory() as name:
        folder = Path(name)
        dependencies = "".join(DEPENDENCY.format(*artifact.split(":")) for artifact in artifacts)
        (folder / "pom.xml").write_text(POM.format(dependencies))
        command = "mvn --batch-mode --quiet --strict-checksums dependency:list"
        flags = "-DincludeScope=runtime -DoutputAbsoluteArtifactFilename -DoutputFile=list.txt"
        subprocess.run(f"{command} {flags}".split(), cwd=folder, stdout=sys.stderr, check=True)
        return (folder / "list.txt").read_text()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("artifacts", nargs="+", metavar="GROUP:ARTIFACT:VERSION")
    artifacts = parser.parse_args().artifacts
    listing = resolve(artifacts)
    print("# Written by scripts/pin_jars.py", *artifacts)
    for group, artifact, classifier, version, path in sorted(LISTED.findall(listing)):
        sha256 = hashlib.sha256(Path(path).read_bytes()).hexdigest()
        print(sha256, f"{group}:{artifact}:{version}{classifier}")


if __name__ == "__main__":
    main()
