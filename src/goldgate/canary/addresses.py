"""Where nginx and the two instances listen. Only a parsed address ever reaches nginx's configuration."""

import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from threading import Thread
from typing import NamedTuple, Self

from goldgate.client.http import send
from goldgate.errors import InputError
from goldgate.phrasing import quote

_FORM = re.compile(
    r"(?:http://)?(?:(?P<host>localhost|[0-9.]+|\[[0-9a-f:.]+\])?:)?(?P<port>[0-9]{1,5})/?", re.IGNORECASE
)


class Address(NamedTuple):
    host: IPv4Address | IPv6Address
    port: int

    @classmethod
    def parse(cls, text: str | int, name: str) -> Self:
        found = _FORM.fullmatch(str(text).strip())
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

    def get(self, path: str, timeout: float) -> tuple[int, bytes] | None:
        """The status and the start of the body, or None if they have not come within `timeout`."""
        replies = []

        def ask() -> None:
            with suppress(OSError):
                url = f"http://{self.reachable}{path}"
                replies.append(send("GET", url, timeout_s=timeout, max_bytes=1024, direct=True))

        # A socket's timeout begins anew with every byte, so a server that trickles would never reach it.
        asking = Thread(target=ask, daemon=True)
        asking.start()
        asking.join(timeout)
        return (replies[0].status, replies[0].body) if replies else None
