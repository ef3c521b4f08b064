import pytest

import netcd


@pytest.fixture
def network(file):
    """Make a network: `network("a,b b,c", lone="z")`. A third column is its weight."""

    def make(edges, *, lone="", directed=False, **options):
        rows = edges.split()
        if weighted := rows[0].count(",") == 2:
            options["weight"] = "w"
        if lone:
            options["nodes"] = file("\n".join(["id", *lone]), "nodes.csv")
        path = file("\n".join(["source,target" + ",w" * weighted, *rows]))
        return netcd.read(path, directed=directed, **options)

    return make
