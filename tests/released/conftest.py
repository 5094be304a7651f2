import pytest

from tests.released.scenario import open_shop


@pytest.fixture
def shop(tmp_path):
    return open_shop(tmp_path / "shop")
