"""Records the spans that a function makes in this process, beside whatever the app does with them."""

import asyncio
import gc
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from time import monotonic, time_ns
from typing import Any

from opentelemetry import trace as otel
from opentelemetry.context import Context
from opentelemetry.sdk.trace import ReadableSpan, SpanLimits, SpanProcessor, TracerProvider

from goldgate.records.responses import Trace
from goldgate.tracing.conventions import read_span
from goldgate.tracing.spans import Span
from goldgate.tracing.steps import read_trace

_BACKGROUND_WAIT_S = 0.5
_ASTRAY = (
    'the span "{}" could be of any call that was running. Hand the context to the thread or task that makes '
    "it, as contextvars.copy_context().run does"
)
_current: ContextVar["Recording | None"] = ContextVar("goldgate_recording", default=None)
_submitting: ContextVar[bool] = ContextVar("goldgate_submitting", default=False)


class Recording:
    """The spans of one call."""

    def __init__(self) -> None:
        self.started_ns = time_ns()
        self.trace_id = 0
        self.spans: list[Span] = []
        self.running: dict[int, str] = {}
        self.background: list[Callable[[], bool]] = []
        """For each thread, task or job that the call started, whether it is still at work."""
        self.guesses: dict[threading.Thread, tuple[Recording, str]] = {}
        """Threads that made a span while it ran, each with the call that started it and so got the span."""
        self.alone = True
        self.closed = False
        self.gap: str | None = None
        self.answered_at = 0.0

    def is_busy(self, limit_s: float) -> bool:
        """Whether more spans are worth waiting for. The first time of asking starts the clock."""
        self.answered_at = self.answered_at or monotonic()
        waited_s = monotonic() - self.answered_at
        if self.running:
            return waited_s < limit_s
        at_work = any(works() for works in self.background) or self._doubtful_span() is not None
        return at_work and waited_s < min(limit_s, _BACKGROUND_WAIT_S)

    def read(self) -> Trace:
        gap = self.gap
        if name := next(iter(self.running.values()), None):
            gap = f'the trace is unfinished: the span "{name}" had not ended. End it, or raise trace.wait'
        elif (name := self._doubtful_span()) is not None:
            gap = _ASTRAY.format(name)
        return read_trace(self.spans, self.started_ns, gap)

    def _doubtful_span(self) -> str | None:
        """A thread that outlives its call may be working through a queue that other calls fill."""
        for thread, (starter, name) in list(self.guesses.items()):
            if starter.answered_at and thread.is_alive() and not self.alone:
                return name
        return None


class Recorder(SpanProcessor):
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._open: set[Recording] = set()
        self._owners: dict[int, Recording] = {}

    @contextmanager
    def recording(self) -> Iterator[Recording]:
        call = Recording()
        with self._lock:
            self._open.add(call)
            for one in self._open:
                one.alone &= len(self._open) == 1
        try:
            yield call
        finally:
            with self._lock:
                self._open.discard(call)
                call.closed = True

    @contextmanager
    def root_span(self, call: Recording, name: str) -> Iterator[None]:
        token = _current.set(call)
        try:
            span = _sampled_span(name)
            call.trace_id = span.get_span_context().trace_id
            if not span.is_recording():
                call.gap = "the app records no spans. Unset OTEL_SDK_DISABLED, and sample every trace"
            with otel.use_span(span, end_on_exit=True):
                yield
        finally:
            _current.reset(token)

    def on_start(self, span: ReadableSpan, parent_context: Context | None = None) -> None:
        if not self._open or span.context is None:
            return
        thread, trace_id = threading.current_thread(), span.context.trace_id
        with self._lock:
            call = next((one for one in self._open if one.trace_id == trace_id), None) or _current.get()
            if call is None and (call := _starter_of(thread)):
                for one in self._open if not call.closed else ():
                    one.guesses[thread] = call, span.name
            if call:
                self._owners[span.context.span_id] = call
                call.running[span.context.span_id] = span.name

    def on_end(self, span: ReadableSpan) -> None:
        if not (self._open or self._owners) or span.context is None:
            return
        ended = _plain(span)
        with self._lock:
            if call := self._owners.pop(span.context.span_id, None):
                del call.running[span.context.span_id]
            if call and not call.closed:
                call.spans.append(ended)
            elif (operation := read_span(ended)) and operation.kind != "agent":
                self._place_stray(ended, has_owner=call is not None)

    def _place_stray(self, span: Span, has_owner: bool) -> None:
        for call in self._open:
            if call.started_ns > span.start_ns:
                continue
            if call.alone and not has_owner:
                call.spans.append(span)
            else:
                call.gap = _ASTRAY.format(span.name)


@cache
def recorder() -> Recorder:
    """Call it once the app is imported. It listens to every provider, since an app's need not be global."""
    listener = Recorder()
    for provider in gc.get_objects():
        if issubclass(type(provider), TracerProvider):
            provider.add_span_processor(listener)
    create = TracerProvider.__init__

    @wraps(create)
    def create_and_listen(provider: TracerProvider, *args: Any, **kwargs: Any) -> None:
        create(provider, *args, **kwargs)
        provider.add_span_processor(listener)

    TracerProvider.__init__ = create_and_listen  # type: ignore[method-assign,assignment]
    if isinstance(otel.get_tracer_provider(), otel.ProxyTracerProvider):
        # Not set_tracer_provider, which works once: the app may yet set its own, on its first call.
        otel._TRACER_PROVIDER = TracerProvider(
            span_limits=SpanLimits(max_attributes=100_000, max_events=10_000)
        )
    _follow_threads()
    return listener


def follow_tasks() -> None:
    """Notes the tasks that a call leaves running on this loop, so that their spans are waited for."""
    loop = asyncio.get_running_loop()
    create = loop.get_task_factory()
    if hasattr(create, "follows_calls"):
        return

    def create_for_call(loop: asyncio.AbstractEventLoop, work: Any, **options: Any) -> "asyncio.Future[Any]":
        task = create(loop, work, **options) if create else asyncio.Task(work, loop=loop, **options)
        if call := _current.get():
            call.background.append(lambda: not task.done())
        return task

    create_for_call.follows_calls = True  # type: ignore[attr-defined]
    loop.set_task_factory(create_for_call)


def _follow_threads() -> None:
    """Python gives a thread an empty context, so a tool run in one would be missing from its call."""
    start, submit = threading.Thread.start, ThreadPoolExecutor.submit

    def start_for_call(thread: threading.Thread) -> None:
        call = _current.get() or _starter_of(threading.current_thread())
        if call and not _submitting.get():
            thread.goldgate_recording = call  # type: ignore[attr-defined]
            call.background.append(thread.is_alive)
        start(thread)

    def submit_for_call(pool: ThreadPoolExecutor, job: Any, /, *args: Any, **kwargs: Any) -> Future[Any]:
        if (call := _current.get()) is None:
            return submit(pool, job, *args, **kwargs)

        def job_of_call() -> Any:
            token = _current.set(call)
            try:
                return job(*args, **kwargs)
            finally:
                _current.reset(token)

        token = _submitting.set(True)
        try:
            future = submit(pool, job_of_call)
        finally:
            _submitting.reset(token)
        call.background.append(lambda: not future.done())
        return future

    threading.Thread.start = start_for_call  # type: ignore[method-assign,assignment]
    ThreadPoolExecutor.submit = submit_for_call  # type: ignore[method-assign,assignment]


def _starter_of(thread: threading.Thread) -> Recording | None:
    return getattr(thread, "goldgate_recording", None)


def _sampled_span(name: str) -> otel.Span:
    tracer = otel.get_tracer("goldgate")
    if (span := tracer.start_span(name, Context())).is_recording():
        return span
    # An app that samples its traffic still follows a caller's decision to keep a trace.
    ids = int.from_bytes(os.urandom(16)), int.from_bytes(os.urandom(8))
    caller = otel.NonRecordingSpan(otel.SpanContext(*ids, True, otel.TraceFlags(otel.TraceFlags.SAMPLED)))
    return tracer.start_span(name, otel.set_span_in_context(caller, Context()))


def _plain(span: ReadableSpan) -> Span:
    assert span.context
    failed = span.status.status_code is otel.StatusCode.ERROR
    return Span(
        f"{span.context.trace_id:032x}",
        f"{span.context.span_id:016x}",
        f"{span.parent.span_id:016x}" if span.parent else None,
        span.name,
        span.start_time or 0,
        span.end_time or 0,
        dict(span.attributes or {}),
        tuple((event.name, dict(event.attributes or {})) for event in span.events),
        (span.status.description or "it failed") if failed else None,
        span.instrumentation_scope.name if span.instrumentation_scope else "",
        lost_attributes=span.dropped_attributes > 0,
    )
