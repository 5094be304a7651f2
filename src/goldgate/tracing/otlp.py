"""Reads OTLP, as protobuf or as JSON. Both raise ValueError for anything else."""

from base64 import b64decode
from typing import Any

import msgspec
from msgspec import Struct

from goldgate.tracing.spans import Span

_SERVER = (2, "SPAN_KIND_SERVER")
_FAILED = (2, "STATUS_CODE_ERROR")


class _Wire(Struct, rename="camel"):
    pass


class _Pair(_Wire):
    key: str = ""
    value: "_Value | None" = None


class _Values(_Wire):
    values: "list[_Value]" = []


class _Pairs(_Wire):
    values: list[_Pair] = []


class _Value(_Wire):
    string_value: str | None = None
    bool_value: bool | None = None
    int_value: int | None = None
    double_value: float | None = None
    bytes_value: str | None = None
    array_value: _Values | None = None
    kvlist_value: _Pairs | None = None


class _Event(_Wire):
    name: str = ""
    attributes: list[_Pair] = []


class _Status(_Wire):
    code: int | str = 0
    message: str | None = None


class _WireSpan(_Wire):
    trace_id: str
    span_id: str
    parent_span_id: str | None = None
    name: str = ""
    kind: int | str = 0
    start_time_unix_nano: int = 0
    end_time_unix_nano: int = 0
    attributes: list[_Pair] | None = None
    dropped_attributes_count: int = 0
    events: list[_Event] | None = None
    status: _Status | None = None


class _Scope(_Wire):
    name: str = ""


class _ScopeSpans(_Wire):
    scope: _Scope | None = None
    spans: list[_WireSpan] = []


class _ResourceSpans(_Wire):
    scope_spans: list[_ScopeSpans] = []


class _Export(_Wire):
    resource_spans: list[_ResourceSpans] = []


def spans_from_json(document: bytes | str) -> list[Span]:
    """One export request, which is also one line of a collector's file."""
    try:
        return _spans(msgspec.json.decode(document, type=_Export, strict=False))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def spans_from_protobuf(body: bytes) -> list[Span]:
    """Needs the `otel` extra."""
    from google.protobuf.json_format import MessageToDict
    from google.protobuf.message import DecodeError
    from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

    try:
        document = MessageToDict(ExportTraceServiceRequest.FromString(body))
    except DecodeError as error:
        raise ValueError(str(error)) from error
    return _spans(msgspec.convert(document, _Export, strict=False))


def _spans(export: _Export) -> list[Span]:
    return [
        _span(span, group.scope.name if group.scope else "")
        for resource in export.resource_spans
        for group in resource.scope_spans
        for span in group.spans
    ]


def _span(span: _WireSpan, scope: str) -> Span:
    status, parent = span.status or _Status(), _hex(span.parent_span_id or "")
    return Span(
        _hex(span.trace_id),
        _hex(span.span_id),
        parent if parent.strip("0") else None,
        span.name,
        span.start_time_unix_nano,
        span.end_time_unix_nano,
        _attributes(span.attributes or []),
        tuple((event.name, _attributes(event.attributes)) for event in span.events or ()),
        (status.message or "it failed") if status.code in _FAILED else None,
        scope,
        span.kind in _SERVER,
        span.dropped_attributes_count > 0,
    )


def _hex(identifier: str) -> str:
    """OTLP's JSON has hex, and protobuf's own has base64, which is padded at these lengths."""
    return b64decode(identifier).hex() if identifier.endswith("=") else identifier.lower()


def _attributes(pairs: list[_Pair]) -> dict[str, Any]:
    return {pair.key: _plain(pair.value) for pair in pairs if pair.value}


def _plain(value: _Value) -> Any:
    if value.array_value:
        return [_plain(item) for item in value.array_value.values]
    if value.kvlist_value:
        return _attributes(value.kvlist_value.values)
    return next((one for one in msgspec.structs.astuple(value) if one is not None), None)
