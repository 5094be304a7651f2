"""Agents that make their own spans. Each runs the tool `act` with the question as its argument."""

import asyncio
import json
import queue
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.sdk.trace.sampling import ParentBasedTraceIdRatio

import goldgate

tracer, pool, jobs = trace.get_tracer("by hand"), ThreadPoolExecutor(2), queue.SimpleQueue()
exported, once, tasks = InMemorySpanExporter(), threading.Lock(), set()


def act(question, tracer=tracer, hide=False):
    attributes = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "act"}
    attributes |= {} if hide else {"gen_ai.tool.call.arguments": json.dumps({"on": question})}
    with tracer.start_as_current_span("execute_tool act", attributes=attributes):
        time.sleep(0.005)
    return "done"


def plain(question):
    usage = {"gen_ai.usage.input_tokens": 1000, "gen_ai.usage.output_tokens": 0}
    tracer.start_span("chat", attributes={"gen_ai.request.model": "m", **usage}).end()
    return act(question)


def in_a_pool(question):
    return pool.submit(act, question).result()


def in_a_late_thread(question):
    threading.Timer(0.05, act, [question]).start()
    return "done"


async def in_a_late_task(question):
    async def later():
        await asyncio.sleep(0.05)
        act(question)

    tasks.add(asyncio.create_task(later()))
    return "done"


def on_a_provider_of_its_own(question):
    return act(question, TracerProvider().get_tracer("not global"))


def with_its_own_exporter(question):
    if once.acquire(blocking=False):
        provider = TracerProvider(ParentBasedTraceIdRatio(0))
        provider.add_span_processor(SimpleSpanProcessor(exported))
        trace.set_tracer_provider(provider)
    act(question)
    return ", ".join(span.name for span in exported.get_finished_spans())


def through_a_queue(question):
    def work():
        for job, done in iter(jobs.get, None):
            done.put(act(job))

    if once.acquire(blocking=False):
        threading.Thread(target=work, daemon=True).start()
    time.sleep(0.05)
    jobs.put((question, done := queue.SimpleQueue()))
    return done.get()


def silent(question):
    return "done"


def hiding(question):
    return act(question, hide=True)


def unfinished(question):
    tracer.start_span("left open")
    return plain("something else")


def conversing(messages):
    return plain(messages[-1]["content"])


def failing_at_first(question):
    if Path("tried").exists():
        return plain("something else")
    Path("tried").touch()
    plain(question)
    raise goldgate.TargetError("rate_limit", "slow down", retryable=True, retry_after_s=0)


def with_stubs(messages):
    plain("own")
    return messages[-1]["content"] if len(messages) > 1 else goldgate.Response(tool_calls=["weather"])
