"""The blocking client, and each of its callers, against servers on loopback."""

import socket
import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import repeat
from socketserver import BaseRequestHandler, TCPServer
from types import SimpleNamespace

import pytest
from urllib3.util import retry

from goldgate.canary.settings import Address
from goldgate.client.http import retrying, send
from goldgate.client.hub import HubClient, HubUnreachableError
from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.leaderboard.arena_sync import sync_arena
from goldgate.network import parse_retry_after, proxy_for
from tests.support.boards import rows_page
from tests.support.fake_provider import Raw, Stream, fake_provider

TWICE = retrying(2, [503], backoff_s=1, reconnect=True)


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    asked = []
    monkeypatch.setattr(retry, "time", SimpleNamespace(sleep=asked.append))
    return asked


def replying(*replies, tls=None):
    waiting = list(replies)
    return fake_provider(lambda call: waiting.pop(0) if waiting[1:] else waiting[0], tls)


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        *[("7", 7), (" 1.5 ", 1.5), ("0", 0), ("Wed, 21 Oct 2015 07:28:00 GMT", 0)],
        *zip(["", "soon", "-1", "nan", "inf", f"Wed, 21 Oct {10**20} 07:28:00 GMT"], repeat(None)),
    ],
)
def test_retry_after_is_seconds_or_a_date(text, seconds):
    assert parse_retry_after(text) == seconds


def test_a_date_to_come_is_the_time_until_then():
    assert 3_000 < parse_retry_after(format_datetime(datetime.now(UTC) + timedelta(hours=1))) <= 3_600


@pytest.mark.parametrize(
    ("asked", "waits", "status"), [("60", [60], 200), ("61", [], 503), ("soon", [], 200)]
)
def test_a_wait_of_up_to_a_minute_is_kept(pauses, asked, waits, status):
    with replying(Raw(status=503, headers={"Retry-After": asked}), Raw()) as server:
        assert send("POST", server.url, body=b"[1]", timeout_s=5, retries=TWICE).status == status
    assert pauses == waits
    assert server.calls[-1].body == [1]


@pytest.mark.parametrize(("retries", "calls"), [(TWICE, 3), (None, 1)])
def test_the_last_refusal_is_the_response(retries, calls):
    with replying(Raw("busy", 503, {"Retry-After": "1"})) as server:
        response = send("GET", server.url, timeout_s=5, retries=retries)
    assert (response.status, response.body, len(server.calls)) == (503, b"busy", calls)


def test_a_body_that_breaks_off_is_asked_for_again():
    with replying(Stream(["half"], breaks=True), Raw("whole")) as server:
        assert send("GET", server.url, timeout_s=5, retries=TWICE).body == b"whole"


def test_a_timeout_is_not_retried(pauses):
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(TimeoutError):
        send("GET", f"http://127.0.0.1:{silent.getsockname()[1]}", timeout_s=0.05, retries=TWICE)
    assert pauses == []


def test_a_refused_connection_is_retried_and_its_error_holds_no_path(deaf_url, pauses):
    with pytest.raises(ConnectionRefusedError) as raised:
        send("POST", f"{deaf_url}/hook-secret", timeout_s=5, retries=TWICE)
    assert pauses == [2]
    assert "hook-secret" not in str(raised.value)


@pytest.mark.parametrize("retries", [TWICE, None])
def test_a_redirect_is_not_followed(retries):
    with (
        replying(Raw()) as elsewhere,
        replying(Raw(status=307, headers={"Location": elsewhere.url})) as server,
    ):
        assert send("GET", server.url, timeout_s=5, retries=retries).status == 307
    assert elsewhere.calls == []


@pytest.mark.parametrize(("limit", "body"), [(0, b""), (3, b"aba")])
def test_an_endless_body_is_cut(limit, body):
    with replying(Stream(repeat("ab"))) as server:
        assert send("GET", server.url, timeout_s=5, max_bytes=limit).body == body


def test_the_proxy_carries_every_call_but_those_that_stay_here(monkeypatch):
    with replying(Raw("proxied")) as proxy, replying(Raw("direct")) as server:
        monkeypatch.setenv("HTTP_PROXY", proxy.root.replace("://", "://ann:p%40ss@"))
        assert send("GET", server.url, timeout_s=5).body == b"direct"
        monkeypatch.setattr("goldgate.client.http.is_loopback", lambda host: False)
        assert send("GET", server.url, timeout_s=5).body == b"proxied"
        assert Address.parse(server.root, "green").get("/", 5).body == b"direct"
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        assert send("GET", server.url, timeout_s=5).body == b"direct"
    (call,) = proxy.calls
    assert (call.path, call.headers["Proxy-Authorization"]) == (server.url, "Basic YW5uOnBAc3M=")


def test_a_socks_proxy_is_named_without_its_password(monkeypatch, deaf_url):
    monkeypatch.setenv("ALL_PROXY", deaf_url.replace("http://", "socks5://ann:open-sesame@"))
    with pytest.raises(InputError, match="ALL_PROXY is not an HTTP proxy") as raised:
        proxy_for(deaf_url)
    assert "sesame" not in str(raised.value)


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"])
def test_the_hub_client_trusts_a_private_authority_only_when_named(
    monkeypatch, private_tls, variable, pauses
):
    context, certificate = private_tls
    with replying(Raw([]), tls=context) as server:
        client = HubClient(server.root.replace("http:", "https:"))
        with pytest.raises(HubUnreachableError, match=r"not trusted .* set SSL_CERT_FILE"):
            client.baselines("shop")
        monkeypatch.setenv(variable, str(certificate))
        assert (client.baselines("shop"), pauses) == ([], [])


def test_a_missing_certificate_file_ends_a_push_with_one_message(project, deaf_url):
    project.write("goldgate.toml", "")
    hub = deaf_url.replace("http:", "https:")
    done = project.run("push", "--hub", hub, env={"REQUESTS_CA_BUNDLE": "absent.pem"})
    assert (done.code, done.err.count("REQUESTS_CA_BUNDLE: absent.pem")) == (2, 1)


def test_tls_goes_through_the_proxy_in_a_tunnel_that_hides_the_token(monkeypatch, private_tls):
    context, certificate = private_tls
    seen = []

    class Tunnel(BaseRequestHandler):
        def handle(self):
            seen.append(self.request.recv(65_536))
            self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            with context.wrap_socket(self.request, server_side=True) as inside:
                seen.append(inside.recv(65_536))
                inside.sendall(b"HTTP/1.1 204 No Content\r\n\r\n")

    with TCPServer(("127.0.0.1", 0), Tunnel) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        address = f"127.0.0.1:{proxy.server_address[1]}"
        monkeypatch.setenv("HTTPS_PROXY", f"ann:pass@{address}")
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
        monkeypatch.setattr("goldgate.client.http.is_loopback", lambda host: False)
        assert send("GET", f"https://{address}", headers={"Token": "t"}, timeout_s=5).status == 204
    assert seen[0].startswith(b"CONNECT ")
    found = [(b"proxy-authorization" in part.lower(), b"Token" in part) for part in seen]
    assert found == [(True, False), (False, True)]


def test_arena_trusts_a_private_authority_only_when_named(monkeypatch, private_tls, tmp_path):
    context, certificate = private_tls
    with fake_provider(rows_page, context) as server:
        url = server.root.replace("http:", "https:")
        assert "not trusted" in sync_arena(Config(tmp_path), url, ["webdev"]).boards[0].failure.reason
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
        assert sync_arena(Config(tmp_path), url, ["webdev"]).boards[0].ratings


def test_a_health_check_that_trickles_is_no_answer():
    over = threading.Event()

    class Trickle(BaseRequestHandler):
        def handle(self):
            self.request.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\n")
            with suppress(OSError):
                while not over.wait(0.02):
                    self.request.sendall(b".")

    with TCPServer(("127.0.0.1", 0), Trickle) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        reply = Address.parse(server.server_address[1], "green").get("/", 0.3)
        over.set()
    assert reply is None
