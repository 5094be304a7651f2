import secrets

import pytest

from goldgate.hub.access.credentials import SESSION_COOKIE, sign_in_with_token
from tests.support.browser import chromium, tab
from tests.support.hub import hub_server


@pytest.fixture(scope="session")
def hub(tmp_path_factory):
    """Shared for speed. Each test keeps to projects of its own."""
    with hub_server(tmp_path_factory.mktemp("hub") / "hub.db") as server:
        yield server


# Playwright keeps an event loop running in this thread, which would break later tests that start their own.
@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def shop(hub):
    """An admin token for a project that no other test has."""
    return hub.api(f"shop-{secrets.token_hex(4)}", "admin")


@pytest.fixture
def page(browser, hub, shop):
    """Signed in with the token of `shop`, which is quicker than by the form."""
    with tab(browser, hub.url) as opened:
        session = sign_in_with_token(hub.database, shop.token)
        opened.context.add_cookies([{"name": SESSION_COOKIE, "value": session, "url": hub.url}])
        yield opened
