import pytest

from tests.released.doors import Goldgate


@pytest.fixture(scope="session")
def empty_hub(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hub")
    with Goldgate(folder).hub(folder / "hub.db") as http:
        yield http
