"""One HTTP exchange, for threads. Redirects are never followed, so no credential travels on."""

from email.message import Message
from http.client import HTTPException
from ipaddress import ip_address
from typing import NamedTuple
from urllib import request
from urllib.error import URLError
from urllib.parse import urlsplit

from goldgate.version import __version__


class Reply(NamedTuple):
    status: int
    headers: Message
    body: bytes


def exchange(method: str, url: str, headers: dict[str, str], body: bytes | None, timeout: float) -> Reply:
    """Any status is a reply. Raises OSError when there is none."""
    opener = request.OpenerDirector()
    opener.add_handler(request.HTTPSHandler() if url.lower().startswith("https:") else request.HTTPHandler())
    if not is_loopback(urlsplit(url).hostname or ""):
        opener.add_handler(request.ProxyHandler())
    sent = {"User-Agent": f"goldgate/{__version__}", "Content-Type": "application/json", **headers}
    try:
        with opener.open(request.Request(url, body, sent, method=method), timeout=timeout) as response:
            return Reply(response.status, response.headers, response.read())
    except (HTTPException, ValueError) as error:
        # Their messages may quote the address or a header, either of which can be a secret.
        raise ConnectionError(f"the exchange broke off ({type(error).__name__})") from None
    except URLError as error:
        raise error.reason if isinstance(error.reason, OSError) else error from None


def plain_web_address(text: str) -> str | None:
    """Without its last slash. None unless it is http or https with no password, query or fragment."""
    try:
        parts = urlsplit(text.strip())
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return None
    is_plain = not ("@" in parts.netloc or parts.query or parts.fragment)
    return parts.geturl().rstrip("/") if is_web and is_plain else None


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
