"""The blocking HTTP client. It follows no redirect, so no credential travels on."""

import ssl
from collections.abc import Collection, Mapping
from contextlib import closing
from typing import Any, NamedTuple, Self
from urllib.parse import unquote, urlsplit

import urllib3
from urllib3.exceptions import HTTPError, MaxRetryError

from goldgate.network import (
    PRIVATE_CA_ADVICE,
    USER_AGENT,
    is_loopback,
    parse_retry_after,
    proxy_for,
    tls_context,
)

LONGEST_WAIT_S = 60
_HEADERS = {"User-Agent": USER_AGENT, "Content-Type": "application/json"}


class HttpResponse(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


class _Retry(urllib3.Retry):
    """Gives up on a server that asks for a long wait, and on a timeout, a bad name or a bad certificate."""

    RETRY_AFTER_STATUS_CODES = frozenset()  # Only the caller's statuses are repeated.

    def get_retry_after(self, response: urllib3.BaseHTTPResponse) -> float | None:
        return parse_retry_after(response.headers.get("Retry-After", ""))

    def increment(self, method: str | None = None, url: str | None = None, *args: Any, **cause: Any) -> Self:
        error, response = cause.get("error"), cause.get("response")
        if error and not isinstance(_os_error(error), ConnectionError):
            raise MaxRetryError(cause["_pool"], url, error) from error
        if response and (self.get_retry_after(response) or 0) > LONGEST_WAIT_S:
            raise MaxRetryError(cause["_pool"], url)
        return super().increment(method, url, *args, **cause)


def retrying(times: int, statuses: Collection[int], backoff_s: float, *, reconnect: bool) -> urllib3.Retry:
    """Waits as Retry-After asks, or else 0, 2, 4, 8... times `backoff_s`. Any method is repeated."""
    return _Retry(
        times,
        connect=None if reconnect else 0,
        status_forcelist=statuses,
        backoff_factor=backoff_s,
        allowed_methods=None,
        raise_on_status=False,
    )


def send(
    method: str,
    url: str,
    *,
    timeout_s: float,
    headers: Mapping[str, str] | None = None,
    body: bytes | None = None,
    retries: urllib3.Retry | None = None,
    max_bytes: int | None = None,
    direct: bool = False,
) -> HttpResponse:
    """Any status is a response. With none, raises an OSError that quotes no path and no header.

    The body is cut at `max_bytes`. A `direct` call, like any to this machine, uses no proxy.
    """
    try:
        with _pool(url, direct) as pool:
            response = pool.urlopen(
                method,
                url,
                body=body,
                headers={**_HEADERS, **(headers or {})},
                timeout=timeout_s,
                retries=retries or False,
                redirect=False,
                preload_content=max_bytes is None,
                decode_content=False,
            )
            with closing(response):
                content = response.data if max_bytes is None else response.read(max_bytes)
            return HttpResponse(response.status, response.headers, content)
    except (HTTPError, ValueError) as error:
        raise _os_error(error) from None


def _pool(url: str, direct: bool) -> urllib3.PoolManager:
    target = urlsplit(url)
    proxy = None if direct or is_loopback(target.hostname or "") else proxy_for(url)
    context = tls_context() if target.scheme == "https" else None
    if proxy is None:
        return urllib3.PoolManager(ssl_context=context)
    parts = urlsplit(proxy)
    login = parts.username and unquote(f"{parts.username}:{parts.password or ''}", "latin-1")
    return urllib3.ProxyManager(
        proxy,
        proxy_headers=urllib3.make_headers(proxy_basic_auth=login or None),
        proxy_ssl_context=tls_context() if parts.scheme == "https" else None,
        ssl_context=context,
    )


def _os_error(error: BaseException) -> OSError:
    """The system's own error, from inside urllib3's. Those quote the address, which can be a secret."""
    if isinstance(error, ssl.SSLCertVerificationError):
        reason = f"its certificate is not trusted ({error.verify_message}). {PRIVATE_CA_ADVICE}"
        return ssl.SSLCertVerificationError(error.errno, reason)
    if isinstance(error, OSError):
        return error
    for inner in (error.__cause__, *error.args):
        if isinstance(inner, BaseException):
            return _os_error(inner)
    return ConnectionError(f"the exchange broke off ({type(error).__name__})")
