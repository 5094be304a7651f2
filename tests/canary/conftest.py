from contextlib import closing

import pytest

from tests.support import needs
from tests.support.canary import Site


@pytest.fixture
def site(project):
    needs.program("nginx")
    with closing(Site(project.root)) as made:
        yield made
