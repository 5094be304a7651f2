import secrets

import pytest

from tests.support.hub import hub_in_process
from tests.support.network import private_tls  # noqa: F401
from tests.support.postgres import postgres_server


@pytest.fixture(scope="session")
def postgres():
    with postgres_server() as server:
        yield server


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def new_database(request, tmp_path_factory):
    """Makes empty databases. Every test that uses it runs once on each kind."""
    if request.param == "postgresql":
        return request.getfixturevalue("postgres").new_database
    return lambda: str(tmp_path_factory.mktemp("hub") / "hub.db")


@pytest.fixture(scope="session")
def shared_hub(new_database):
    with hub_in_process(new_database()) as hub:
        yield hub


@pytest.fixture
def hub(shared_hub):
    """Shared for speed. Each test keeps to projects of its own."""
    shared_hub.http.cookies.clear()
    return shared_hub


@pytest.fixture
def shop(hub):
    """A push token for a project that no other test has."""
    return hub.api(f"shop-{secrets.token_hex(4)}")
