"""What the blocking and the async HTTP client agree on: proxies, trusted certificates and Retry-After."""

import math
import os
import ssl
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from ipaddress import ip_address
from urllib.parse import SplitResult, unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

from goldgate.errors import InputError
from goldgate.redaction import register_secret
from goldgate.version import __version__

USER_AGENT = f"goldgate/{__version__}"
PRIVATE_CA_ADVICE = "If a private authority signed it, set SSL_CERT_FILE to that authority's certificate"
_CA_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")


def plain_web_address(text: str) -> str | None:
    """Without its last slash. None unless it is http or https with no password, query or fragment."""
    parts = _web_address(text)
    if parts is None or "@" in parts.netloc or parts.query or parts.fragment:
        return None
    return parts.geturl().rstrip("/")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def proxy_for(url: str) -> str | None:
    """The proxy that the environment names for `url`, with its login."""
    target, proxies = urlsplit(url), getproxies()
    kind = target.scheme if proxies.get(target.scheme) else "all"
    port = target.port or (443 if target.scheme == "https" else 80)
    if not (named := proxies.get(kind)) or proxy_bypass(f"{target.hostname}:{port}"):
        return None
    proxy = _web_address(named if "://" in named else f"http://{named}")
    if proxy is None:
        raise InputError(
            f"{kind.upper()}_PROXY is not an HTTP proxy, such as http://proxy:3128. "
            f"Change it, or add {target.hostname} to NO_PROXY."
        )
    register_secret(unquote(proxy.password or proxy.username or ""), "URL password")
    return proxy.geturl()


def tls_context() -> ssl.SSLContext | None:
    """Trusts the system's authorities and those that the environment names. None if it names none."""
    variables_by_path = {os.environ[name]: name for name in _CA_VARIABLES if os.environ.get(name)}
    if not variables_by_path:
        return None
    context = ssl.create_default_context()
    for path, variable in variables_by_path.items():
        try:
            if os.path.isdir(path):
                context.load_verify_locations(capath=path)
            else:
                context.load_verify_locations(cafile=path)
        except OSError as error:
            raise InputError(
                f"{variable}: {path} holds no readable certificate: {error.strerror}."
            ) from error
    return context


def parse_retry_after(text: str, unit_s: float = 1.0) -> float | None:
    """The seconds to wait, from a number of `unit_s`, an HTTP date or an ISO time. None if `text` is none."""
    try:
        seconds = float(text) * unit_s
    except ValueError:
        try:
            when = datetime.fromisoformat(text) if text[:4].isdigit() else parsedate_to_datetime(text)
        except (ValueError, OverflowError):
            return None
        return max(0.0, (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
    return seconds if 0 <= seconds < math.inf else None


def _web_address(text: str) -> SplitResult | None:
    try:
        parts = urlsplit(text.strip())
        return parts if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 else None
    except ValueError:
        return None
