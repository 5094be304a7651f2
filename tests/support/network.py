"""Fixtures for both HTTP clients."""

import os
import socket
import ssl
import subprocess

import pytest

from tests.support import needs


@pytest.fixture
def deaf_url():
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/v1"


@pytest.fixture
def private_tls(tmp_path):
    """A server's context, and the self-signed certificate that clients must trust."""
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    command = [needs.program("openssl"), "req", "-x509", "-nodes", "-days", "1", "-subj", "/CN=test"]
    command += [
        "-newkey",
        "ec",
        "-pkeyopt",
        "ec_paramgen_curve:prime256v1",
        "-addext",
        "subjectAltName=IP:127.0.0.1",
    ]
    subprocess.run([*command, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context, certificate


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
