"""Reads the requests of one rollout from nginx's logs, and counts them for each side."""

import os
import re
from collections import Counter, deque
from io import FileIO
from pathlib import Path
from typing import Literal, NamedTuple

from goldgate.canary.settings import CanarySettings
from goldgate.records.canary import Cohort

_MOST_BYTES_AT_ONCE = 4 * 1024 * 1024
VisitOutcome = Literal["answered", "redirected", "error", "client_error", "abandoned"]

_ACCESS = re.compile(
    rb"(?P<rollout>\w+) (?P<at>\d+\.\d+) (?P<side>blue|green|beat) (?P<worker>\d+) (?P<connection>\d+) "
    rb"(?P<status>\d+) (?P<upstream_status>\d+|-) (?P<seconds>\d+\.\d+|-) (?P<request>\w+)"
    rb"(?: (?P<client>\d+))?"
)
_BEGAN = re.compile(rb"(?P<rollout>\w+) (?P<at>\d+\.\d+) (?P<side>blue|green) began (?P<request>\w+)")
# An answer that breaks off after its header keeps its 200 in the access log. Only the error log tells.
_BROKE_OFF = re.compile(
    rb"\S+ \S+ \[error\] (?P<worker>\d+)#\d+: \*(?P<connection>\d+) "
    rb"(?:upstream|recv\(\)|readv\(\))[^,]* while reading upstream,"
)
_VISITOR_LEFT = 499
_SWITCHED_PROTOCOL = 101
_NOT_MODIFIED = 304
_STALL_MS = 1_000


class _OpenLog:
    def __init__(self, path: Path) -> None:
        self.file = FileIO(path)
        self._unfinished = b""

    def lines(self) -> list[bytes]:
        if os.fstat(self.file.fileno()).st_size < self.file.tell():
            self.file.seek(0)
            self._unfinished = b""
        *lines, self._unfinished = (self._unfinished + self.file.read(_MOST_BYTES_AT_ONCE)).split(b"\n")
        return lines


class FollowedLog:
    """Follows a log as it grows, is renamed or is emptied."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._open: list[_OpenLog] = []

    def lines(self) -> list[bytes]:
        """The whole lines that are new. A renamed file is still read, as nginx writes to it for a while."""
        if self._has_new_file():
            self._open.append(_OpenLog(self._path))
        lines = [line for log in self._open for line in log.lines()]
        if len(self._open) > 2:
            self._open.pop(0).file.close()
        return lines

    def close(self) -> None:
        for log in self._open:
            log.file.close()

    def _has_new_file(self) -> bool:
        try:
            named = self._path.stat()
        except FileNotFoundError:
            return False
        return not any(os.path.samestat(named, os.fstat(log.file.fileno())) for log in self._open)


class Visit(NamedTuple):
    at: float
    side: str
    outcome: VisitOutcome
    latency_ms: int | None
    client: bytes | None = None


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
    outcome: VisitOutcome = "answered"
    if status >= 500 or broke_off:
        outcome = "error"
    elif status >= 400:
        outcome = "abandoned" if status == _VISITOR_LEFT else "client_error"
    elif status >= 300 and status != _NOT_MODIFIED:
        outcome = "redirected"
    timed = seconds != b"-" and status != _SWITCHED_PROTOCOL
    latency_ms = round(float(seconds) * 1000) if timed else None
    return Visit(float(line["at"]), line["side"].decode(), outcome, latency_ms, line["client"])


class TailLatency(NamedTuple):
    requests: int
    p95_ms: float | None


class Sample(Cohort, frozen=True, kw_only=True):
    """With what only the watcher needs. A hub refuses a cohort with fields that it does not know."""

    redirects: int = 0
    from_busiest_client: int = 0

    def cohort(self) -> Cohort:
        return Cohort(**{name: getattr(self, name) for name in Cohort.__struct_fields__})


class _Tally:
    """Its size depends on how many latencies differ, not on the traffic."""

    def __init__(self) -> None:
        self._outcomes: Counter[VisitOutcome] = Counter()
        self._latencies: Counter[int] = Counter()
        self._clients: Counter[bytes] = Counter()

    def count(self, visit: Visit, times: int = 1) -> None:
        self._outcomes[visit.outcome] += times
        if visit.latency_ms is not None:
            self._latencies[visit.latency_ms] += times
        if visit.client is not None:
            self._clients[visit.client] += times

    def sample(self) -> Sample:
        return Sample(
            redirects=self._outcomes["redirected"],
            from_busiest_client=max(self._clients.values(), default=0),
            requests=self._outcomes.total(),
            errors=self._outcomes["error"],
            client_errors=self._outcomes["client_error"],
            abandoned=self._outcomes["abandoned"],
            p50_ms=_nearest_rank(self._latencies, 50),
            p95_ms=_nearest_rank(self._latencies, 95),
        )

    def latency(self, further_ms: list[int]) -> TailLatency:
        latencies = self._latencies + Counter(further_ms)
        return TailLatency(latencies.total(), _nearest_rank(latencies, 95))


def _nearest_rank(latencies: Counter[int], percentile: int) -> float | None:
    remaining = (percentile * latencies.total() + 99) // 100
    for latency, times in sorted((+latencies).items()):
        remaining -= times
        if remaining <= 0:
            return float(latency)
    return None


class SideStats:
    """One side's requests: over the step, over the recent window, and the very latest."""

    def __init__(self, settings: CanarySettings, step_began: float) -> None:
        self._settings = settings
        self._step_began = step_began
        self._step, self._window = _Tally(), _Tally()
        self._in_window: deque[Visit] = deque()
        self._latest: deque[Visit] = deque(maxlen=settings.min_requests)
        self._overdue_ms: list[int] = []
        self.is_stalled = False
        """A request is long overdue, and nothing has been answered since it began."""

    def add(self, visit: Visit) -> None:
        if visit.at >= self._step_began:
            self._step.count(visit)
        self._window.count(visit)
        self._in_window.append(visit)
        self._latest.append(visit)
        # In thin traffic the window reaches further back, so that it always holds the minimum sample.
        oldest = visit.at - self._settings.window_seconds
        while len(self._in_window) > self._settings.min_requests and self._in_window[0].at < oldest:
            self._window.count(self._in_window.popleft(), -1)

    def note_in_flight(self, beginnings: list[float], now: float) -> None:
        """A request that has already waited longer than the p95 can only raise it, however it ends."""
        p95_ms = self.window().p95_ms or 0
        waits = {began: round((now - began) * 1000) for began in beginnings}
        self._overdue_ms = [waits[began] for began in beginnings if waits[began] > p95_ms]
        answered_at = self._latest[-1].at if self._latest else 0
        self.is_stalled = any(began >= answered_at and waits[began] > p95_ms + _STALL_MS for began in waits)

    def latency_with_overdue(self) -> TailLatency:
        return self._window.latency(self._overdue_ms)

    def begin_step(self, now: float) -> None:
        self._step, self._step_began = _Tally(), now

    def step(self) -> Sample:
        return self._step.sample()

    def window(self) -> Sample:
        return self._window.sample()

    def latest(self) -> Sample:
        tally = _Tally()
        for visit in self._latest:
            tally.count(visit)
        return tally.sample()
