"""The async HTTP client, and the base of the targets that use it. It loads aiohttp, which is slow."""

import json
from collections.abc import Callable, Mapping
from time import perf_counter
from typing import Any, NamedTuple

import aiohttp
import msgspec
from yarl import URL

from goldgate.errors import InputError
from goldgate.limits import MAX_RESPONSE_BYTES, MIB
from goldgate.network import PRIVATE_CA_ADVICE, USER_AGENT, proxy_for, tls_context
from goldgate.phrasing import quote
from goldgate.records.responses import Request, Response
from goldgate.redaction import redact
from goldgate.targets import aws_events
from goldgate.targets.answers import to_json
from goldgate.targets.base import Target, TargetError, elapsed_ms
from goldgate.targets.credentials import recordable_url
from goldgate.targets.pacing.quota import report_quotas
from goldgate.targets.sse import Event, EventParser

_STREAM_PARSERS: dict[str, type[EventParser | aws_events.FrameParser]] = {
    "text/event-stream": EventParser,
    aws_events.CONTENT_TYPE: aws_events.FrameParser,
}
_MAX_REDIRECTS = 5
# Each event repeats its envelope around a few characters of text.
_MAX_STREAM_BYTES = 4 * MAX_RESPONSE_BYTES
_GIVE_UP_CONNECTING_S = 10.0
"""A server that has never accepted a connection after this long is down, or the address is wrong."""


class ServerReply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes = b""
    events: list[Event] | None = None
    """In place of `body`, when the server streamed."""
    charset: str | None = None

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def text(self) -> str:
        try:
            return self.body.decode(self.charset or "utf-8-sig", "replace")
        except LookupError:
            return self.body.decode("utf-8-sig", "replace")


def parse_json(data: bytes | str) -> Any:
    """Raises ValueError. Accepts broken Unicode and NaN, and gives them a form that can be stored."""
    try:
        return msgspec.json.decode(data)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        text = data if isinstance(data, str) else data.decode("utf-8-sig", "replace")
    try:
        return to_json(json.loads(text, strict=False))
    except RecursionError:
        raise ValueError("nested too deeply") from None


def check_url(url: str, place: str) -> URL:
    try:
        parsed = URL(url.strip())
        if parsed.scheme in ("http", "https") and parsed.host and parsed.port:
            return parsed
    except ValueError:
        pass
    shown = quote(recordable_url(url))
    raise InputError(f"{place}: {shown} is not a web address. Write it like http://localhost:8000/v1.")


def account_name(address: URL, key_variable: str | None) -> str:
    """Calls to one server with one key count against the same limits."""
    return _shown(address.origin()) + (f" ({key_variable})" if key_variable else "")


def merge_headers(defaults: Mapping[str, str], own: Mapping[str, str]) -> dict[str, str]:
    """The headers of a JSON request. The user's `own` replace the others, whatever their capitals."""
    replaced = {name.lower() for name in own}
    defaults = {"Content-Type": "application/json", **defaults}
    return {name: value for name, value in defaults.items() if name.lower() not in replaced} | dict(own)


def is_done_marker(event: Event) -> bool:
    return event.data.strip() == "[DONE]"


class HttpClient:
    """Keeps no cookies, which would carry one case's state into another. The caller sets the time limit."""

    def __init__(self, url: URL) -> None:
        """`url` stands for every address that will be called, and chooses the proxy."""
        # Looked up once: aiohttp's own `trust_env` does it in a thread for every request.
        proxy = proxy_for(str(url))
        self._proxy = check_url(proxy, "the proxy") if proxy else None
        uses_tls = "https" in (url.scheme, self._proxy and self._proxy.scheme)
        context = tls_context() if uses_tls else None
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=context or True),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
            headers={"User-Agent": USER_AGENT},
        )
        self._has_connected = False
        self._first_refused_at: float | None = None

    async def close(self) -> None:
        await self._session.close()

    async def send(
        self,
        method: str,
        url: URL,
        headers: Mapping[str, str],
        body: bytes | None = None,
        ends_stream: Callable[[Event], bool] = is_done_marker,
        streamed: list[Event] | None = None,
    ) -> ServerReply:
        """Any status is a reply. Raises TargetError when none arrives whole.

        Events are added to `streamed` as they come, so that the caller has them even then.
        """
        streamed = [] if streamed is None else streamed
        if url.raw_user:
            # A login in the URL becomes this header, in place of a key that was merely in the environment.
            headers = {name: value for name, value in headers.items() if name.lower() != "authorization"}
        started = perf_counter()
        try:
            for _ in range(_MAX_REDIRECTS + 1):
                async with self._session.request(
                    method, url, headers=headers, data=body, proxy=self._proxy, allow_redirects=False
                ) as response:
                    self._has_connected = True
                    report_quotas(response.headers)
                    if 300 <= response.status < 400:
                        url = _redirect_target(response)
                    elif response.ok and response.content_type in _STREAM_PARSERS:
                        await _read_events(response, started, ends_stream, streamed)
                        return ServerReply(response.status, response.headers, events=streamed)
                    else:
                        return await _read_whole(response)
        except (aiohttp.ClientError, OSError) as error:
            raise self._transport_error(error, url) from None
        raise TargetError("schema", f"{_shown(url)} redirects in a loop", stops_run=True)

    def _transport_error(self, error: Exception, url: URL) -> TargetError:
        route = _shown(url) + (f" through the proxy {_shown(self._proxy)}" if self._proxy else "")
        if isinstance(error, aiohttp.ClientConnectorCertificateError):
            reason = getattr(error.certificate_error, "verify_message", error.certificate_error)
            message = f"cannot trust {route}: {reason}. {PRIVATE_CA_ADVICE}"
            return TargetError("transport", message, stops_run=True)
        if isinstance(error, aiohttp.ClientHttpProxyError) and error.status in (401, 403, 407):
            return TargetError("authentication", f"cannot reach {route}: the proxy answered {error.status}")
        if isinstance(error, aiohttp.ClientConnectorError):
            self._first_refused_at = self._first_refused_at or perf_counter()
            waited_s = perf_counter() - self._first_refused_at
            gives_up = not self._has_connected and waited_s > _GIVE_UP_CONNECTING_S
            refused = isinstance(error.os_error, ConnectionRefusedError)
            reason = "nothing is listening there" if refused else error.strerror or error.os_error
            message = f"cannot connect to {route}: {reason}"
            return TargetError("transport", message, retryable=not gives_up, stops_run=gives_up)
        reason = redact(str(getattr(error, "message", None) or error)) or type(error).__name__
        return TargetError("transport", f"the connection to {route} broke: {reason}", retryable=True)


async def _read_whole(response: aiohttp.ClientResponse) -> ServerReply:
    body = bytearray()
    while piece := await response.content.readany():
        body += piece
        if len(body) > MAX_RESPONSE_BYTES:
            raise _too_large(MAX_RESPONSE_BYTES)
    return ServerReply(response.status, response.headers, bytes(body), charset=response.charset)


async def _read_events(
    response: aiohttp.ClientResponse,
    started: float,
    ends_stream: Callable[[Event], bool],
    events: list[Event],
) -> None:
    parser = _STREAM_PARSERS[response.content_type]()
    size = 0
    while piece := await response.content.readany():
        size += len(piece)
        if size > _MAX_STREAM_BYTES:
            raise _too_large(_MAX_STREAM_BYTES)
        for event in parser.feed(piece, elapsed_ms(started)):
            events.append(event)
            if ends_stream(event):
                return
    events += parser.finish(elapsed_ms(started))


def _too_large(limit: int) -> TargetError:
    return TargetError(
        "schema", f"the reply is larger than {limit // MIB} MiB, which is the most that is read"
    )


def _redirect_target(response: aiohttp.ClientResponse) -> URL:
    """Only a redirect that repeats the request on the same server is followed, so keys go nowhere else."""
    try:
        target = response.url.join(URL(response.headers["Location"]))
        same_server = target.origin() == response.url.origin()
    except (KeyError, ValueError):
        raise TargetError("schema", f"HTTP {response.status} without an address to go to") from None
    if same_server and (response.status in (307, 308) or response.method == "GET"):
        return target
    raise TargetError(
        "schema",
        f"HTTP {response.status} redirects to {_shown(target)}, which is not followed. "
        "If that is the right address, configure it",
        stops_run=True,
    )


def _shown(url: URL) -> str:
    return redact(str(url.with_user(None).with_query(None)))


class RemoteTarget(Target):
    """A target behind an HTTP server. A subclass sets two attributes and implements `ask`."""

    address: URL
    case_variables: set[str]
    """The names that its templates take from each case."""
    _client: HttpClient | None = None
    _has_answered = False

    async def open(self, concurrency: int, timeout_s: float) -> None:
        self._client = self._client or HttpClient(self.address)

    async def close(self) -> None:
        client, self._client = self._client, None
        if client is not None:
            await client.close()

    async def ask(self, client: HttpClient, request: Request) -> Response:
        raise NotImplementedError

    async def answer(self, request: Request) -> Response:
        assert self._client is not None, "a target is opened before it is asked"
        try:
            response = await self.ask(self._client, request)
        except TargetError as failure:
            # One answer proves that the set-up works, so a later fault costs only its own case.
            if self._has_answered and failure.error.category == "schema":
                failure.stops_run = False
            raise
        self._has_answered = True
        return response
