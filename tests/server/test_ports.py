import pytest

from netcd.errors import ServerError
from netcd.server.ports import reserved_port


def test_homes_that_start_at_once_get_different_ports(tmp_path):
    with reserved_port(None, tmp_path) as first, reserved_port(None, tmp_path) as second:
        assert 7687 <= first < second
        with pytest.raises(ServerError, match=f"port {first}"), reserved_port(first, tmp_path):
            pass
