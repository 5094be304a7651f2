"""A rollout's settings, from flags and the [canary] table, and the addresses that they name."""

import os
import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from itertools import pairwise
from threading import Thread
from typing import Annotated, Any, NamedTuple, Self

from msgspec import Meta
from msgspec.structs import replace

from goldgate.client.http import HttpResponse, send
from goldgate.client.hub import hub_url
from goldgate.config import CONFIG_NAME, Config, Count, Positive, Settings, read_table
from goldgate.errors import InputError
from goldgate.phrasing import quote
from goldgate.records.policy import Share

_ADDRESS = re.compile(
    r"(?:http://)?(?:(?P<host>localhost|[0-9.]+|\[[0-9a-f:.]+\])?:)?(?P<port>[0-9]{1,5})/?", re.IGNORECASE
)
_NO_PATH = "is no path. Begin with /, as in /health, and percent-encode spaces and non-ASCII characters."
_NO_HEADER = "is no header's name. Give up to 64 letters, digits, - and _, as in X-User-Id."
# JSON Schema has no \Z.
_UrlPath = Annotated[str, Meta(pattern=r"^/[!-~]*$(?!\n)", extra={"fault": _NO_PATH})]
_HeaderName = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{1,64}$(?!\n)", extra={"fault": _NO_HEADER})]
_PROBE_DETAILS = ("probe_target", "probe_path", "probe_body", "probe_answer", "probe_threshold")


class Address(NamedTuple):
    """Where nginx or an instance listens. Only a parsed address ever reaches nginx's configuration."""

    host: IPv4Address | IPv6Address
    port: int

    @classmethod
    def parse(cls, text: str | int, name: str) -> Self:
        found = _ADDRESS.fullmatch(str(text).strip())
        if found and 0 < int(found["port"]) < 65_536:
            host = (found["host"] or "localhost").lower().replace("localhost", "127.0.0.1")
            try:
                return cls(ip_address(host.strip("[]")), int(found["port"]))
            except ValueError:
                pass
        raise InputError(
            f"{name}: {quote(str(text))} is no address. Give a port, or localhost or an IP address with a "
            "port, as in 127.0.0.1:8001, with no path and no https."
        )

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if self.host.version == 6 else f"{self.host}:{self.port}"

    @property
    def reachable(self) -> "Address":
        """Where to call a server that listens here."""
        if not self.host.is_unspecified:
            return self
        return Address(ip_address("::1" if self.host.version == 6 else "127.0.0.1"), self.port)

    def accepts_connections(self, timeout: float = 2) -> bool:
        try:
            socket.create_connection((str(self.reachable.host), self.port), timeout).close()
        except OSError:
            return False
        return True

    def get(self, path: str, timeout: float) -> HttpResponse | None:
        """With the start of the body. None if that has not come within `timeout`."""
        replies = []

        def ask() -> None:
            with suppress(OSError):
                url = f"http://{self.reachable}{path}"
                replies.append(send("GET", url, timeout_s=timeout, max_bytes=1024, direct=True))

        # A socket's timeout begins anew with every byte, so a server that trickles would never reach it.
        asking = Thread(target=ask, daemon=True)
        asking.start()
        asking.join(timeout)
        return replies[0] if replies else None


class CanarySettings(Settings, frozen=True, kw_only=True):
    blue: str | int
    green: str | int
    listen: str | int = "127.0.0.1:8080"
    steps: Annotated[tuple[float, ...], Meta(min_length=1, max_length=20)] = (5.0, 25.0, 50.0)
    """Percent of visitors."""
    step_seconds: Positive = 300.0
    hold: bool = False
    min_requests: Count = 50
    window_seconds: Annotated[float, Meta(gt=0, le=3_600)] = 60.0
    max_error_rate: Share = 0.05
    max_slowdown: Annotated[float, Meta(ge=1, le=1e9)] = 2.0
    max_p95_ms: Positive | None = None
    timeout: Annotated[float, Meta(ge=0.001, le=86_400)] = 60.0
    lease_seconds: Annotated[int, Meta(ge=2, le=60)] = 5
    cohort_header: _HeaderName | None = None
    """Names a visitor, such as a user or a conversation, for callers that are servers."""
    health_path: _UrlPath | None = None
    probe: str | None = None
    probe_target: str | None = None
    probe_path: _UrlPath | None = None
    probe_body: str | dict[str, Any] | None = None
    probe_answer: str | None = None
    probe_threshold: Share | None = None
    probe_seconds: Positive = 60.0
    hub: str | None = None

    def address(self, name: str) -> Address:
        """Of "blue", "green" or "listen"."""
        return Address.parse(getattr(self, name), name)

    def share(self, step: int) -> float:
        return round(self.steps[step] / 100, 4)


def read_settings(config: Config, flags: dict[str, Any]) -> CanarySettings:
    """A flag beats the table."""
    table = config.file.canary | flags
    if missing := [name for name in ("blue", "green") if name not in table]:
        raise InputError(
            f"Say where {' and '.join(missing)} can be reached, as in --blue 8001 --green 8002, "
            f"or under [canary] in {CONFIG_NAME}."
        )
    settings = read_table(table, CanarySettings, f"the flags or [canary] in {CONFIG_NAME}")
    _check_steps(settings.steps)
    blue, green, listen = (settings.address(name) for name in ("blue", "green", "listen"))
    if len({blue.reachable, green.reachable, listen.reachable}) < 3:
        raise InputError(f"blue ({blue}), green ({green}) and listen ({listen}) must all differ.")
    probe = settings.probe
    if probe is None and (details := [name for name in _PROBE_DETAILS if table.get(name) is not None]):
        raise InputError(f"{details[0]} is set, but no probe suite is. Add --probe SUITE.")
    if probe and not probe.startswith("builtin:"):
        # A restarted watcher may have another working directory.
        probe = os.path.abspath(probe if "probe" in flags else config.source(probe))
    hub = None if settings.hub is None else hub_url(settings.hub, config)
    return replace(settings, hub=hub, blue=str(blue), green=str(green), listen=str(listen), probe=probe)


def _check_steps(steps: tuple[float, ...]) -> None:
    rising = all(earlier < later for earlier, later in pairwise((0, *steps)))
    if not (rising and steps[-1] <= 100 and all(round(step, 2) == step for step in steps)):
        raise InputError(
            "steps are rising percentages above 0 and up to 100, with two decimals at most, as in 5,25,50."
        )
