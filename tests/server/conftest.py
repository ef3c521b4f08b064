import pytest


@pytest.fixture(autouse=True)
def _no_server_choices_in_the_environment(monkeypatch):
    for name in ("NETCD_PORT", "NETCD_HEAP", "NETCD_PAGE_CACHE"):
        monkeypatch.delenv(name, raising=False)
