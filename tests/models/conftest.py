import os
from contextlib import ExitStack

import pytest

from goldgate.targets.providers.presets import PROVIDERS
from tests.support.fake_provider import KEY, fake_provider
from tests.support.network import deaf_url, no_proxies, private_tls  # noqa: F401


@pytest.fixture(autouse=True)
def no_real_providers(monkeypatch, tmp_path):
    """Whatever keys the developer has set, no test may use them."""
    names = {
        name for provider in PROVIDERS.values() for name in (provider.url_variable, *provider.key_variables)
    }
    clouds = ("AWS_", "AZURE_", "GOOGLE_", "GCLOUD_", "CLOUD_ML_", "ANTHROPIC_VERTEX_")
    names |= {name for name in os.environ if name.startswith(clouds)}
    for name in {*names, "OPENAI_API_VERSION"} - {"AWS_EC2_METADATA_DISABLED", "AZURE_TOKEN_CREDENTIALS"}:
        monkeypatch.delenv(name, raising=False)
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG", "CLOUDSDK_CONFIG"):
        monkeypatch.setenv(name, str(tmp_path / name))


@pytest.fixture
def serve(monkeypatch):
    """Starts a server with one reply, or a function that gives them, and points the providers at it."""
    with ExitStack() as servers:

        def start(reply=lambda call: call.prompt, tls=None):
            server = servers.enter_context(fake_provider(reply if callable(reply) else lambda _: reply, tls))
            bedrock = {"AWS_ENDPOINT_URL_BEDROCK_RUNTIME": server.root, "AWS_BEARER_TOKEN_BEDROCK": KEY}
            for name, value in (server.env | bedrock).items():
                monkeypatch.setenv(name, value)
            return server

        yield start
