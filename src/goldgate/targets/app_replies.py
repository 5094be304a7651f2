"""Reads an HTTP app's reply, whole or streamed, by the paths that its table gives."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from goldgate.config import Settings
from goldgate.errors import did_you_mean
from goldgate.json_paths import MISSING, lookup
from goldgate.phrasing import listed, quote
from goldgate.records.responses import Response, as_text
from goldgate.targets.answers import to_response
from goldgate.targets.base import TargetError
from goldgate.targets.http import ServerReply, is_done_marker, parse_json
from goldgate.targets.http_errors import body_error
from goldgate.targets.sse import Event, EventParser
from goldgate.targets.stream_pieces import join_chat_calls

TEXT_PARTS = ("answer", "reasoning")
LIST_PARTS = ("tool_calls", "passages")
TOKEN_COUNTS = ("input_tokens", "output_tokens")
PARTS = (*TEXT_PARTS, *LIST_PARTS, *TOKEN_COUNTS, "cost_usd", "finish_reason")


class StreamSettings(Settings, frozen=True, omit_defaults=True):
    event: str | None = None
    """Only events of this name hold the answer's text."""
    done: str | None = None
    """The data or the name of the last event. With it, a stream that stops short is an error."""

    def ends_with(self, event: Event) -> bool:
        if self.done is None:
            return is_done_marker(event)
        return self.done in (event.name, event.data.strip())


class ReplyReader(Struct, frozen=True):
    paths: dict[str, str]
    """By the names in PARTS. A path that ends in "?" may lead nowhere."""
    error_path: str
    stream: StreamSettings
    expects_stream: bool

    def read(self, reply: ServerReply) -> Response:
        if reply.events is not None:
            found = self._read_stream(reply.events)
        elif self.expects_stream and reply.body.lstrip().startswith((b"data:", b"event:", b":")):
            # Events under another content type were read as one body, so their times are not known.
            parser = EventParser()
            found = self._read_stream(parser.feed(reply.body, 0) + parser.finish(0)) | {
                "first_token_ms": None
            }
        else:
            found = self._read_whole(reply)
        found |= {name: [] for name in LIST_PARTS if name in self.paths and found.get(name) is None}
        try:
            return _response(found)
        except ValueError as error:
            raise TargetError("schema", f"the reply cannot be read: {error}") from None

    def spent_on(self, events: list[Event]) -> Response | None:
        """The tokens and cost that a stream had reported before it failed."""
        found = {
            name: value
            for event in events
            for name, value in self._parts_in(_parsed_or_text(event.data)).items()
            if name in (*TOKEN_COUNTS, "cost_usd") and value is not None
        }
        try:
            return _response(found) if found else None
        except ValueError:
            return None

    def _read_whole(self, reply: ServerReply) -> dict[str, Any]:
        if not self.paths and _is_plain_text(reply):
            return {"answer": reply.text}
        try:
            document = parse_json(reply.text)
        except ValueError:
            raise TargetError("schema", f"the reply is not JSON: {quote(reply.text, 200)}") from None
        self._raise_any_error(document)
        found = self._parts_in(document)
        if "answer" not in self.paths:
            answer = lookup(document, "answer") if isinstance(document, dict) else document
            found |= {} if answer is MISSING else {"answer": answer}
        self._require_parts(found, [document])
        return found

    def _read_stream(self, events: list[Event]) -> dict[str, Any]:
        collected: dict[str, list[Any]] = {}
        documents = []
        first_token_ms = None
        for event in events:
            document = _parsed_or_text(event.data)
            if event.name == "error":
                raise body_error(document, otherwise="target")
            if self._is_damaged(event, document):
                raise TargetError("schema", f"an event of the stream is not JSON: {quote(document, 200)}")
            self._raise_any_error(document)
            documents.append(document)
            parts = self._parts_in_event(event, document)
            if first_token_ms is None and any(parts.get(name) for name in TEXT_PARTS):
                first_token_ms = event.arrived_ms
            for name, value in parts.items():
                collected.setdefault(name, []).extend([] if value is None else [value])
        if not events or (self.stream.done and not self.stream.ends_with(events[-1])):
            awaited = quote(self.stream.done) if self.stream.done else "any event"
            raise TargetError("transport", f"the stream ended without {awaited}", retryable=True)
        found = {name: _joined(name, values) for name, values in collected.items()}
        self._require_parts(found, documents)
        return found | {"first_token_ms": first_token_ms}

    def _is_damaged(self, event: Event, document: Any) -> bool:
        """Skipping such an event would score an answer with a piece missing. Text such as "ping" is fine."""
        holds_objects = self.paths.get("answer", "$") != "$"
        return holds_objects and isinstance(document, str) and event.data.lstrip().startswith("{")

    def _parts_in_event(self, event: Event, document: Any) -> dict[str, Any]:
        parts = self._parts_in(document)
        if self.stream.event not in (None, event.name):
            parts.pop("answer", None)
        elif "answer" not in self.paths and not self.stream.ends_with(event):
            is_text_event = self.stream.event or event.name == "message"
            if is_text_event and not isinstance(document, dict):
                parts["answer"] = document if isinstance(document, str) else event.data
        return parts

    def _parts_in(self, document: Any) -> dict[str, Any]:
        values = {name: lookup(document, path.removesuffix("?")) for name, path in self.paths.items()}
        return {name: value for name, value in values.items() if value is not MISSING}

    def _raise_any_error(self, document: Any) -> None:
        error = lookup(document, self.error_path) if self.error_path else None
        if error and error is not MISSING:
            raise body_error(document if error is True else {"error": error}, otherwise="target")

    def _require_parts(self, found: dict[str, Any], documents: list[Any]) -> None:
        """A mistyped path must not read as an empty answer, or as an agent that called no tool."""
        for name in ("answer", *LIST_PARTS):
            path = self.paths.get(name, "answer" if name == "answer" else None)
            if name in found or path is None or path.endswith("?"):
                continue
            if name == "answer" and found.get("tool_calls"):
                continue
            fields = dict.fromkeys(field for document in documents for field in _fields(document))
            hint = did_you_mean(path, fields) or f" Set the target's {name} to the right path."
            if name != "answer":
                hint += f' If the app leaves it out when it is empty, write "{path}?".'
            has = f"its fields are {listed(fields, 20)}" if fields else f"it is {quote(documents[0])}"
            raise TargetError("schema", f'the reply has nothing at "{path}"; {has}.{hint}', stops_run=True)


def _response(found: dict[str, Any]) -> Response:
    """Raises ValueError for a part of the wrong type."""
    counts = {name: value for name, value in found.items() if name in TOKEN_COUNTS}
    fields = {name: value for name, value in found.items() if name not in TOKEN_COUNTS}
    return to_response(Response(**fields, usage=counts or None))  # type: ignore[arg-type]


def _is_plain_text(reply: ServerReply) -> bool:
    """Flask and Express label any string text/html, so that type is text unless it looks like a page."""
    content_type = reply.headers.get("Content-Type", "").lower()
    if content_type.startswith(("text/plain", "text/markdown")):
        return True
    return content_type.startswith("text/html") and not reply.text.lstrip().startswith(("<", "{"))


def _parsed_or_text(data: str) -> Any:
    try:
        return parse_json(data)
    except ValueError:
        return data


def _joined(name: str, values: list[Any]) -> Any:
    if name in LIST_PARTS:
        items = [item for value in values for item in (value if isinstance(value, list) else [value])]
        return join_chat_calls(items) if name == "tool_calls" and all(map(_is_chat_call, items)) else items
    if name in TEXT_PARTS and len(values) != 1:
        return "".join(map(as_text, values))
    return values[-1] if values else None


def _is_chat_call(item: Any) -> bool:
    """An app that relays its model's stream sends each call in pieces."""
    return isinstance(item, dict) and isinstance(item.get("function"), dict)


def _fields(value: Any, path: str = "", depth: int = 4) -> Iterator[str]:
    """The path of each leaf, with a list's first item standing for the rest."""
    if depth and isinstance(value, dict) and value:
        for key, item in value.items():
            yield from _fields(item, f"{path}.{key}" if path else key, depth - 1)
    elif depth and isinstance(value, list) and value and isinstance(value[0], dict):
        yield from _fields(value[0], f"{path}[0]", depth - 1)
    elif path:
        yield path
