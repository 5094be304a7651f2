"""Reads the requests of one rollout from nginx's logs."""

import re
from pathlib import Path
from typing import Literal, NamedTuple

from goldgate.canary.following import FollowedLog

Outcome = Literal["answered", "error", "client_error", "abandoned"]

_ACCESS = re.compile(
    rb"(?P<rollout>\w+) (?P<at>\d+\.\d+) (?P<side>blue|green|beat) (?P<worker>\d+) (?P<connection>\d+) "
    rb"(?P<status>\d+) (?P<upstream_status>\d+|-) (?P<seconds>\d+\.\d+|-) (?P<request>\w+)"
)
_BEGAN = re.compile(rb"(?P<rollout>\w+) (?P<at>\d+\.\d+) (?P<side>blue|green) began (?P<request>\w+)")
# An answer that breaks off after its header keeps its 200 in the access log. Only the error log tells.
_BROKE_OFF = re.compile(
    rb"\S+ \S+ \[error\] (?P<worker>\d+)#\d+: \*(?P<connection>\d+) "
    rb"(?:upstream|recv\(\)|readv\(\))[^,]* while reading upstream,"
)
_VISITOR_LEFT = 499
_SWITCHED_PROTOCOL = 101


class Visit(NamedTuple):
    at: float
    side: str
    outcome: Outcome
    latency_ms: int | None


class Traffic:
    def __init__(self, nginx_folder: Path, rollout: str) -> None:
        self._access = FollowedLog(nginx_folder / "access.log")
        self._errors = FollowedLog(nginx_folder / "error.log")
        self._rollout = rollout.encode()
        self._broken_connections: set[tuple[bytes, ...]] = set()
        self._in_flight: dict[bytes, tuple[str, float]] = {}
        self.last_beat = 0.0
        """The time of the watcher's own newest request: everything logged before it has been read."""
        self.unreadable_lines = 0

    def new_visits(self) -> list[Visit]:
        # nginx writes a request's error first, so read in this order none is missed.
        lines = self._access.lines()
        breaks = filter(None, map(_BROKE_OFF.match, self._errors.lines()))
        self._broken_connections.update(map(_connection, breaks))
        parsed = [_ACCESS.fullmatch(line) or _BEGAN.fullmatch(line) for line in lines]
        # A break ends its connection, so it belongs to the last request there.
        last_requests = {_connection(found): found for found in parsed if found and found.re is _ACCESS}
        visits = []
        for found in parsed:
            if found is None:
                self.unreadable_lines += 1
            elif found["rollout"] != self._rollout:
                continue
            elif found["side"] == b"beat":
                self.last_beat = float(found["at"])
            elif found.re is _BEGAN:
                self._in_flight[found["request"]] = found["side"].decode(), float(found["at"])
            else:
                self._in_flight.pop(found["request"], None)
                connection = _connection(found)
                broke_off = connection in self._broken_connections and last_requests[connection] is found
                if visit := _visit(found, broke_off):
                    visits.append(visit)
        return visits

    def in_flight(self, side: str, timeout: float) -> list[float]:
        """When each open request began. One older than `timeout` is a live stream, or its end was lost."""
        oldest = self.last_beat - timeout
        self._in_flight = {key: entry for key, entry in self._in_flight.items() if entry[1] >= oldest}
        return [began for on, began in self._in_flight.values() if on == side]

    def close(self) -> None:
        self._access.close()
        self._errors.close()


def _connection(line: re.Match[bytes]) -> tuple[bytes, ...]:
    return line.group("worker", "connection")


def _visit(line: re.Match[bytes], broke_off: bool) -> Visit | None:
    status, seconds = int(line["status"]), line["seconds"]
    if seconds == b"-" and line["upstream_status"] == b"-":
        # nginx turned it down by itself, so it says nothing of either side.
        return None
    outcome: Outcome = "answered"
    if status >= 500 or broke_off:
        outcome = "error"
    elif status >= 400:
        outcome = "abandoned" if status == _VISITOR_LEFT else "client_error"
    timed = seconds != b"-" and status != _SWITCHED_PROTOCOL
    latency_ms = round(float(seconds) * 1000) if timed else None
    return Visit(float(line["at"]), line["side"].decode(), outcome, latency_ms)
