import pytest

from netcd import memory
from netcd.errors import InputError
from netcd.store.schema import Schema
from netcd.store.sizing import require_room_to_read


def test_only_what_is_selected_counts_against_memory(db, monkeypatch):
    db.query("UNWIND range(1, 100) AS i CREATE (:Many)-[:R]->(:Many)", write=True)
    db.query("CREATE (:Few)-[:R]->(:Few)", write=True)
    schema = Schema(db._connection)
    monkeypatch.setattr(memory, "machine_memory", lambda: 10_000)
    require_room_to_read(schema, ["Few"], ["R"])
    with pytest.raises(InputError, match=r"about 300 entries.*--label"):
        require_room_to_read(schema, ["Many"], ["R"])
