"""An OTLP/HTTP endpoint that hands each span to the call that it belongs to."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic, time_ns
from typing import ClassVar, Self

import msgspec
from aiohttp import web

from goldgate.errors import InputError
from goldgate.limits import MAX_TRACE_BYTES, MIB
from goldgate.records.responses import Trace
from goldgate.tracing.otlp import spans_from_json, spans_from_protobuf
from goldgate.tracing.spans import Span
from goldgate.tracing.steps import lacks_parents, read_trace

_QUIET_S = 0.2
_TOO_LARGE = f"its spans are larger than the limit of {MAX_TRACE_BYTES // MIB} MiB. Have it record less"


class IncomingTrace:
    """The spans of one call."""

    def __init__(self) -> None:
        self.trace_id, self.root_id = os.urandom(16).hex(), os.urandom(8).hex()
        self.gap: str | None = None
        self._started_ns = time_ns()
        self._spans: dict[str, Span] = {}
        self._bytes = 0
        self._news = asyncio.Event()

    @property
    def traceparent(self) -> str:
        return f"00-{self.trace_id}-{self.root_id}-01"

    def add(self, span: Span) -> None:
        if span.span_id not in self._spans:  # An exporter that retries sends some twice.
            self._bytes += len(msgspec.json.encode(span))
            if self._bytes > MAX_TRACE_BYTES:
                self.gap = _TOO_LARGE
            else:
                self._spans[span.span_id] = span
            self._news.set()

    async def wait(self, limit_s: float, in_full: bool) -> None:
        """Until the trace looks whole and has been quiet for a moment."""
        deadline, replied_ns, heard_since_reply = monotonic() + limit_s, time_ns(), False
        while (left_s := deadline - monotonic()) > 0 and not self.gap:
            whole = not (in_full or self._unfinished()) and (
                heard_since_reply or self._has_ending(replied_ns)
            )
            self._news.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._news.wait(), min(left_s, _QUIET_S) if whole else left_s)
            if whole and not self._news.is_set():
                return
            heard_since_reply |= self._news.is_set()

    def read(self, if_empty: str, if_unfinished: str) -> Trace:
        spans = self._spans.values()
        gap = self.gap or (if_empty if not spans else if_unfinished if self._unfinished() else None)
        # Another machine's clock may differ from ours.
        start_ns = min((span.start_ns for span in spans), default=0)
        return read_trace(spans, self._started_ns if self._started_ns <= start_ns <= time_ns() else None, gap)

    def _unfinished(self) -> bool:
        return lacks_parents(self._spans.values(), self.root_id)

    def _has_ending(self, replied_ns: int) -> bool:
        """Whether the span of the whole request is here. Spans side by side do not say which is the last."""
        parents = {span.parent_id for span in self._spans.values()}
        return any(
            span.serves_request or (key in parents and abs(replied_ns - span.end_ns) < _QUIET_S * 1e9)
            for key, span in self._spans.items()
            if span.parent_id == self.root_id
        )


class Receiver:
    """Targets that name the same address share one."""

    _listening: ClassVar[dict[tuple[asyncio.AbstractEventLoop, str, int], "Receiver"]] = {}

    def __init__(self, host: str, port: int) -> None:
        self.url = ""
        self.saw_late_spans = False
        self._key = (asyncio.get_running_loop(), host, port)
        self._users = 0
        self._open: dict[str, IncomingTrace] = {}
        self._closed: set[str] = set()
        self._starting = asyncio.ensure_future(self._start(host, port))

    @classmethod
    async def at(cls, host: str, port: int) -> "Receiver":
        """Port 0 takes a free one. Raises InputError."""
        key = (asyncio.get_running_loop(), host, port)
        receiver = cls._listening[key] = cls._listening.get(key) or cls(host, port)
        receiver._users += 1
        try:
            return await receiver._starting
        except BaseException:
            await receiver.close()
            raise

    async def close(self) -> None:
        self._users -= 1
        if not self._users:
            del self._listening[self._key]
            await self._runner.cleanup()

    @contextmanager
    def expecting(self) -> Iterator[IncomingTrace]:
        trace = IncomingTrace()
        self._open[trace.trace_id] = trace
        try:
            yield trace
        finally:
            del self._open[trace.trace_id]
            self._closed.add(trace.trace_id)

    async def _start(self, host: str, port: int) -> Self:
        app = web.Application(client_max_size=MAX_TRACE_BYTES)
        # What comes to a call's own address is that call's, even from an SDK that ignores TRACEPARENT.
        for prefix in ("", "/{call}"):
            app.router.add_post(prefix + "/v1/{signal:traces|logs|metrics}", self._receive)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5)
        await self._runner.setup()
        try:
            await web.TCPSite(self._runner, host, port).start()
        except OSError as error:
            raise InputError(
                f"Spans cannot be received on {host}:{port}: {error.strerror}. Name a free address, "
                'as in trace = { listen = "127.0.0.1:4319" }.'
            ) from error
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self._runner.addresses[0][1]}"
        return self

    async def _receive(self, request: web.Request) -> web.Response:
        is_json, owner = request.content_type == "application/json", request.match_info.get("call")
        kind = "application/json" if is_json else "application/x-protobuf"
        spans: list[Span] = []
        if request.match_info["signal"] == "traces":
            try:
                spans = (spans_from_json if is_json else spans_from_protobuf)(await request.read())
            except web.HTTPRequestEntityTooLarge:
                self._lose(owner, _TOO_LARGE)
                raise
            except (ValueError, OSError, web.RequestPayloadError) as error:
                self._lose(owner, f"some spans could not be read as OTLP ({error}). Check the exporter")
                status = msgspec.json.encode({"code": 3, "message": str(error)}) if is_json else b"\x08\x03"
                return web.Response(status=400, body=status, content_type=kind)
        for span in spans:
            if trace := self._open.get(owner or span.trace_id):
                trace.add(span)
            self.saw_late_spans |= span.trace_id in self._closed
        return web.Response(body=b"{}" if is_json else b"", content_type=kind)

    def _lose(self, owner: str | None, why: str) -> None:
        """A batch that was refused may have held spans of any call that is open."""
        for trace in self._open.values():
            if owner in (None, trace.trace_id):
                trace.gap = why
