"""Commands and HTTP apps, which send their spans over OTLP."""

import gzip
import json
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

import goldgate
from goldgate.limits import MAX_TRACE_BYTES
from tests.support import needs
from tests.tracing.cases import banning, calling, numbered_cases, scores
from tests.tracing.scripted_model import serving

EXPORTING = """
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import Compression, OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
import by_hand

trace.set_tracer_provider(provider := TracerProvider())
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(compression=Compression.Gzip)))
print(by_hand.plain(input()))
"""


def test_a_python_command_that_ignores_traceparent(traced, project):
    needs.module("opentelemetry.exporter.otlp.proto.http")
    project.write("app.py", EXPORTING)
    results = traced({"cmd": [sys.executable, "app.py"]}, [calling("a"), banning("b")])
    assert scores(results) == [1, 0]
    assert results[0].response.cost_usd == 1


def test_a_command_that_sends_nothing(traced):
    [result] = traced({"cmd": ["sh", "-c", "echo $TRACEPARENT"]}, [banning("a")])
    assert "the command sent no spans" in result.error.message
    assert len(result.response.answer.split("-")) == 4


def export(*spans):
    return json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}).encode()


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return f"127.0.0.1:{free.getsockname()[1]}"


def app_that(answer):
    class App(BaseHTTPRequestHandler):
        def do_POST(self):
            question = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
            answer(question, self.headers["traceparent"])
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(b'"done"')

        def log_message(self, *_):
            pass

    return App


@pytest.fixture
def app(traced):
    """Runs cases against an app that answers, and later posts what `batches` makes of its spans."""
    address = free_address()

    def run(cases, batches, wait=5):
        statuses, senders = [], []

        def send(bodies):
            headers = {"Content-Type": "application/json", "Content-Encoding": "gzip"}
            for body in bodies:
                try:
                    with urlopen(
                        Request(f"http://{address}/v1/traces", gzip.compress(body), headers)
                    ) as reply:
                        statuses.append(reply.status)
                except HTTPError as refusal:
                    statuses.append(refusal.code)

        def answer(question, traceparent):
            _, trace_id, parent, _ = traceparent.split("-")
            said = {"gen_ai.tool.name": "act", "gen_ai.tool.call.arguments": json.dumps({"on": question})}
            request = {"traceId": trace_id, "spanId": "1" * 16, "parentSpanId": parent, "kind": 2}
            tool = {"traceId": trace_id, "spanId": "2" * 16, "parentSpanId": "1" * 16}
            tool["attributes"] = [{"key": key, "value": {"stringValue": said[key]}} for key in said]
            senders.append(sender := threading.Timer(0.05, send, [batches(request, tool)]))
            sender.start()

        with serving(app_that(answer)) as server:
            results = traced(
                {"url": server.url, "answer": "$", "trace": {"listen": address, "wait": wait}}, cases
            )
        for sender in senders:
            sender.join()
        return results, statuses

    return run


def test_an_app_whose_spans_come_late_twice_and_before_their_parents(app):
    cases = [*numbered_cases(15), banning("banned")]
    results, _ = app(cases, lambda request, tool: [export(tool), export(tool, request)])
    assert scores(results) == [1] * 15 + [0]


@pytest.mark.parametrize(
    ("batches", "wait", "statuses", "says"),
    [
        (lambda request, tool: [], 0.1, [], "continue the traceparent header"),
        (lambda request, tool: [export(tool)], 1, [200], "unfinished"),
        (lambda request, tool: [b"{"], 5, [400], "could not be read as OTLP"),
        (lambda request, tool: [b" " * (MAX_TRACE_BYTES + 1)], 5, [413], "larger than the limit"),
    ],
)
def test_a_ban_never_passes_on_spans_that_did_not_all_arrive(app, batches, wait, statuses, says):
    [result], answered = app([banning("a")], batches, wait)
    assert (result.error.category, answered) == ("check", statuses)
    assert says in result.error.message


def test_an_app_with_the_real_sdk_and_its_batches(traced):
    needs.module("opentelemetry.exporter.otlp.proto.http")
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.propagate import extract
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    address, provider = free_address(), TracerProvider()
    exporter = OTLPSpanExporter(f"http://{address}/v1/traces")
    provider.add_span_processor(BatchSpanProcessor(exporter, schedule_delay_millis=300))
    tracer = provider.get_tracer("app")

    def answer(question, traceparent):
        said = {"gen_ai.tool.name": "act", "gen_ai.tool.call.arguments": json.dumps({"on": question})}
        with tracer.start_as_current_span("request", extract({"traceparent": traceparent})):
            tracer.start_span("act", attributes=said).end()

    with serving(app_that(answer)) as server:
        target = {"url": server.url, "answer": "$", "trace": {"listen": address}}
        results = traced(target, [*numbered_cases(15), banning("banned")])
    provider.shutdown()
    assert scores(results) == [1] * 15 + [0]


def test_an_address_that_is_taken(traced):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(goldgate.InputError, match="free address"),
    ):
        traced({"cmd": "cat", "trace": {"listen": f"127.0.0.1:{taken.getsockname()[1]}"}}, [calling("a")])
