"""A loopback server that answers as OpenAI, Anthropic, Gemini and Bedrock do, or as a test scripts it.

    with fake_provider(lambda call: call.prompt.upper()) as server:
        project.run("run", "suite.jsonl", "--model", "openai:m", "--base-url", server.url)
        assert server.calls[0].body["model"] == "m"

The function returns text or an Answer, sent in the protocol that was called; or a Raw, sent as it is.
It runs in a thread of its own for each connection, so it may sleep.
"""

import json
import threading
import time
from collections.abc import Iterable
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl

from tests.support.provider_replies import Answer, aws_frame, protocol_of, reply_body, reply_events

KEY = "fake-key-0000-1111"


@dataclass
class Call:
    method: str
    path: str
    headers: Message
    body: Any
    data: bytes = b""

    @property
    def model(self):
        return self.body.get("model") or self.path.rpartition("/")[2].partition(":")[0]

    @property
    def prompt(self):
        """The text of the newest message."""
        newest = (self.body.get("messages") or self.body.get("input") or self.body["contents"])[-1]
        content = newest.get("content") or newest.get("parts") or ""
        return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


@dataclass
class Raw:
    body: Any = b""
    """Bytes, text, or a value to send as JSON."""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Stream:
    pieces: Iterable
    """Text or bytes to send as it is, values to send as JSON events, and floats: seconds to wait."""
    breaks: bool = False
    """Drops the connection in place of a proper end."""
    content_type: str = "text/event-stream"


def aws_stream(events):
    """Each event is {its type: its payload}."""
    return Stream(list(map(aws_frame, events)), content_type="application/vnd.amazon.eventstream")


def failure(status, message="It failed.", headers=None, **fields):
    """An error as OpenAI words it."""
    return Raw({"error": {"message": message, **fields}}, status, headers or {})


def _decoded(data, headers):
    if headers.get_content_type() == "application/x-www-form-urlencoded" and not data.startswith(b"{"):
        return dict(parse_qsl(data.decode()))
    return json.loads(data) if data else None


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        call = Call(self.command, self.path, self.headers, _decoded(data, self.headers), data)
        self.server.calls.append(call)
        reply = self.server.respond(call)
        if isinstance(reply, str | Answer):
            reply = _in_protocol(call, Answer(reply) if isinstance(reply, str) else reply)
        with suppress(ConnectionError):
            (self._send_stream if isinstance(reply, Stream) else self._send_whole)(reply)

    do_GET = do_PUT = do_PATCH = do_POST

    def _send_whole(self, reply):
        is_text = isinstance(reply.body, str)
        data = reply.body if isinstance(reply.body, str | bytes) else json.dumps(reply.body)
        data = data if isinstance(data, bytes) else data.encode()
        headers = {
            "Content-Type": "text/plain" if is_text else "application/json",
            "Content-Length": len(data),
        }
        self._start(reply.status, headers | reply.headers)
        self.wfile.write(data)

    def _send_stream(self, stream):
        self._start(200, {"Content-Type": stream.content_type, "Transfer-Encoding": "chunked"})
        for piece in stream.pieces:
            if isinstance(piece, float):
                time.sleep(piece)
                continue
            data = piece if isinstance(piece, str | bytes) else f"data: {json.dumps(piece)}\n\n"
            data = data if isinstance(data, bytes) else data.encode()
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        if stream.breaks:
            self.close_connection = True
        else:
            self.wfile.write(b"0\r\n\r\n")

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass


def _in_protocol(call, answer):
    protocol, model = protocol_of(call.path), answer.model or call.model
    if call.path.endswith("/converse-stream"):
        return aws_stream(reply_events(protocol, answer, model))
    if call.body.get("stream") or "alt=sse" in call.path:
        return Stream(reply_events(protocol, answer, model))
    return Raw(reply_body(protocol, answer, model))


class FakeProvider(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, respond, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.respond = respond
        self.calls = []
        self.root = f"http://127.0.0.1:{self.server_address[1]}"
        self.url = f"{self.root}/v1"
        self.env = {
            "OPENAI_BASE_URL": self.url,
            "OPENAI_API_KEY": KEY,
            "ANTHROPIC_BASE_URL": self.root,
            "ANTHROPIC_API_KEY": KEY,
            "GOOGLE_GEMINI_BASE_URL": self.root,
            "GEMINI_API_KEY": KEY,
        }


@contextmanager
def fake_provider(respond=lambda call: call.prompt, tls=None, port=0):
    """By default it echoes the prompt. `tls` is a server's SSLContext."""
    with FakeProvider(respond, port) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        thread = threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01})
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
