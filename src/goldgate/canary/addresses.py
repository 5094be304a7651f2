"""Where nginx and the two instances listen. Only a parsed address ever reaches nginx's configuration."""

import re
import socket
from http.client import HTTPConnection, HTTPException
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple, Self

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
        """The status and the start of the body, or None for no answer."""
        connection = HTTPConnection(str(self.reachable.host), self.port, timeout=timeout)
        try:
            connection.request("GET", path)
            reply = connection.getresponse()
            return reply.status, reply.read(1024)
        except (OSError, HTTPException):
            return None
        finally:
            connection.close()
