import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldgate.errors import InputError
from goldgate.limits import MAX_RESPONSE_BYTES
from goldgate.targets import http
from goldgate.targets.sse import EventParser
from tests.support.asking import ask, error_from, outcomes, request_of, target_of
from tests.support.fake_provider import Raw, Stream

MODEL = {"model": "openai:m"}
EVENTS = (
    "\ufeff: ping\r\n\r\nevent: token\r\ndata:  返\r\ndata:品\r\n\r\ndata: a\u2028b\r\rid: 1\ndata: last"
).encode()


@given(st.lists(st.integers(0, len(EVENTS))).map(sorted))
def test_events_are_the_same_wherever_the_stream_is_split(cuts):
    parser = EventParser()
    pieces = [EVENTS[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    events = [event for piece in pieces for event in parser.feed(piece, 0)] + parser.finish(0)
    assert [event[:2] for event in events] == [
        ("token", " 返\n品"),
        ("message", "a\u2028b"),
        ("message", "last"),
    ]


def test_the_proxy_in_the_environment_carries_the_call(serve, monkeypatch, deaf_url):
    proxy = serve("through the proxy")
    monkeypatch.setenv("HTTP_PROXY", proxy.root.replace("://", "://ann:proxy-pass@"))
    assert ask(MODEL | {"base_url": deaf_url}).answer == "through the proxy"
    assert proxy.calls[0].path == f"{deaf_url}/chat/completions"
    assert proxy.calls[0].headers["Proxy-Authorization"].startswith("Basic ")


def test_no_proxy_exempts_a_host(serve, monkeypatch, deaf_url):
    serve("direct")
    monkeypatch.setenv("HTTP_PROXY", deaf_url)
    assert "through the proxy" in error_from(MODEL).error.message
    monkeypatch.setenv("NO_PROXY", "localhost,127.0.0.1")
    assert ask(MODEL).answer == "direct"


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
def test_a_private_authority_is_trusted_only_when_named(serve, monkeypatch, private_tls, variable):
    context, certificate = private_tls
    table = MODEL | {"base_url": serve("secure", context).url.replace("http:", "https:")}
    error = error_from(table)
    assert (error.stops_run, "SSL_CERT_FILE" in error.error.message) == (True, True)
    monkeypatch.setenv(variable, str(certificate))
    assert ask(table).answer == "secure"


def test_a_certificate_file_that_is_missing_is_named(monkeypatch, tmp_path, deaf_url):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "absent.pem"))
    with pytest.raises(InputError, match="REQUESTS_CA_BUNDLE"):
        ask(MODEL | {"base_url": deaf_url.replace("http:", "https:")})


def test_a_redirect_to_another_server_is_not_followed(serve):
    elsewhere = serve()
    serve(Raw(status=307, headers={"Location": f"{elsewhere.url}/chat/completions"}))
    error = error_from(MODEL)
    assert (elsewhere.calls, error.stops_run) == ([], True)
    assert elsewhere.url in error.error.message


def test_a_redirect_within_the_server_is_followed(serve):
    serve(
        lambda call: (
            call.prompt if call.path.endswith("/") else Raw(status=307, headers={"Location": call.path + "/"})
        )
    )
    assert ask(MODEL).answer == "hello"


def test_a_loop_of_redirects_ends(serve):
    serve(lambda call: Raw(status=308, headers={"Location": call.path}))
    assert "loop" in error_from(MODEL).error.message


def test_an_oversized_reply_is_refused_not_cut(serve):
    serve("x" * MAX_RESPONSE_BYTES)
    assert "larger than 16 MiB" in error_from(MODEL).error.message


def test_a_connection_that_drops_may_be_retried(serve):
    serve(Stream(["data: {}\n\n"], breaks=True))
    error = error_from(MODEL)
    assert (error.error.category, error.retryable) == ("transport", True)


def test_a_server_that_never_accepts_a_connection_is_given_up_on(monkeypatch, deaf_url):
    table = MODEL | {"base_url": deaf_url}
    first = error_from(table)
    assert (first.retryable, first.stops_run) == (True, False)
    monkeypatch.setattr(http, "_GIVE_UP_CONNECTING_S", 0)
    *_, later = outcomes(target_of(table), request_of(), request_of())
    assert later.stops_run
    assert "nothing is listening" in later.error.message


def test_one_cases_cookie_does_not_reach_the_next(serve):
    server = serve(Raw("ok", headers={"Set-Cookie": "session=1"}))
    outcomes(target_of({"url": server.root.replace("127.0.0.1", "localhost")}), request_of(), request_of())
    assert "Cookie" not in server.calls[1].headers
