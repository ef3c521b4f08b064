import pytest

from netcd.formats import Reading, read_tables


@pytest.fixture
def read(tmp_path):
    """Read an edge table, and node tables, given as text or bytes."""

    def save(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(edges=None, *nodes, **options):
        files = [save(f"nodes{i}.csv", content) for i, content in enumerate(nodes, 1)]
        path = None if edges is None else save("edges.csv", edges)
        return read_tables(path, Reading(nodes=files, **options))

    return read
