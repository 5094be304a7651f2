"""A span, whichever way it arrived, and ways to read its attributes."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Struct

Attributes = Mapping[str, Any]

REDACTED = "__REDACTED__"


class Span(Struct, frozen=True):
    trace_id: str
    span_id: str
    """Ids are lower-case hex."""
    parent_id: str | None = None
    name: str = ""
    start_ns: int = 0
    end_ns: int = 0
    attributes: Attributes = {}
    events: tuple[tuple[str, Attributes], ...] = ()
    error: str | None = None
    scope: str = ""
    """The instrumentation that made it."""
    serves_request: bool = False
    lost_attributes: bool = False
    """It had more than the SDK's limit."""


def first(attributes: Attributes, *keys: str) -> Any:
    """The first value that is there and was not hidden."""
    for key in keys:
        if (value := attributes.get(key)) is not None and value != REDACTED:
            return value
    return None


def text(value: Any) -> str | None:
    return None if value is None else str(value)


def parsed(value: Any) -> Any:
    """An attribute holds structure either as it is, or as JSON. Other text stays text."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "[", '"'):
        try:
            return msgspec.json.decode(value)
        except (ValueError, RecursionError):
            return value
    return list(value) if isinstance(value, tuple) else value


def objects(value: Any) -> list[dict[str, Any]]:
    """The objects in a list, or the one object."""
    value = parsed(value)
    items = map(parsed, value) if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, dict)]


def numbered(attributes: Attributes, prefix: str) -> list[dict[str, Any]]:
    """Undoes the flattening of a list: `prefix0.role` becomes `role` in the first item."""
    items: dict[int, dict[str, Any]] = {}
    for key, value in attributes.items():
        if key.startswith(prefix):
            number, _, rest = key[len(prefix) :].partition(".")
            if number.isdecimal() and len(number) < 10:
                items.setdefault(int(number), {})[rest] = value
    return [items[number] for number in sorted(items)]
