import pytest

from netcd.server.process import failure

# What the AdminTool of Neo4j 5.26.30 printed, with fewer frames and shorter paths.
UNKNOWN_SETTING = (
    "java.lang.IllegalArgumentException: Unrecognized setting. No declared setting with name:"
    " no.such.key. Cleanup the config or disable 'server.config.strict_validation.enabled' to"
    " continue.\n"
    "\tat org.neo4j.configuration.Config.getActiveSettings(Config.java:762)\n"
    "\tat org.neo4j.configuration.Config.<init>(Config.java:672)\n"
    "\tat org.neo4j.cli.AdminTool.main(AdminTool.java:82)\n"
)
NO_FOLDER = """\
java.lang.RuntimeException: java.io.IOException: Unable to write directory path [/neo/data/dbms]
Caused by: java.io.IOException: Unable to write directory path [/neo/data/dbms] for Neo4j store.
\t... 12 more
Caused by: java.nio.file.FileSystemException: /neo/data/dbms: Not a directory
\t... 17 more
"""
BAD_DATA = """\
IMPORT FAILED in 420ms.
Error in input data

Error importing csv file.
Run with '--verbose' for a more detailed error message.
"""
UNKNOWN_OPTION = "Unknown option: '--nonsense'\nPossible solutions: --normalize-types, --nodes\n"


@pytest.mark.parametrize(
    ("output", "cause"),
    [(UNKNOWN_SETTING, "Unrecognized setting. No declared setting with name: no.such.key. Cleanup"),
     (NO_FOLDER, "/neo/data/dbms: Not a directory"), (BAD_DATA, "Error importing csv file"),
     (UNKNOWN_OPTION, "Unknown option: '--nonsense'"), ("", "it gave no reason")],
)  # fmt: skip
def test_the_cause_is_found_in_what_java_printed(output, cause):
    assert failure(output).startswith(cause)
