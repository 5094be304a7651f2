from contextlib import ExitStack

import pytest

from goldgate.targets.providers.presets import PROVIDERS
from tests.support.fake_provider import fake_provider
from tests.support.network import deaf_url, no_proxies, private_tls  # noqa: F401


@pytest.fixture(autouse=True)
def no_real_providers(monkeypatch):
    """Whatever keys the developer has set, no test may use them."""
    names = {
        name for provider in PROVIDERS.values() for name in (provider.url_variable, *provider.key_variables)
    }
    for name in {*names, "OPENAI_API_VERSION"}:
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def serve(monkeypatch):
    """Starts a server with one reply, or a function that gives them, and points the providers at it."""
    with ExitStack() as servers:

        def start(reply=lambda call: call.prompt, tls=None):
            server = servers.enter_context(fake_provider(reply if callable(reply) else lambda _: reply, tls))
            for name, value in server.env.items():
                monkeypatch.setenv(name, value)
            return server

        yield start
