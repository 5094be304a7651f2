"""AWS's binary event stream. botocore reads it too, but a Bedrock key must work without that extra."""

import json
import struct
from zlib import crc32

from goldgate.targets.base import TargetError
from goldgate.targets.sse import Event

CONTENT_TYPE = "application/vnd.amazon.eventstream"

_PRELUDE = struct.Struct(">III")
"""The length of the frame, that of its headers, and a checksum of the two."""
_FIXED_SIZES = {0: 0, 1: 0, 2: 1, 3: 2, 4: 4, 5: 8, 8: 8, 9: 16}
"""Of a header's value, by its type. Text and bytes state their own."""
_STATUSES = {"throttlingexception": 429, "validationexception": 400, "modeltimeoutexception": 408}


class FrameParser:
    """Gives each frame as an event whose data is {its type: its JSON}, or {"error": ...}."""

    def __init__(self) -> None:
        self._unread = bytearray()

    def feed(self, piece: bytes, arrived_ms: float) -> list[Event]:
        self._unread += piece
        events = []
        while len(self._unread) >= _PRELUDE.size:
            length, headers_length, checksum = _PRELUDE.unpack_from(self._unread)
            if checksum != crc32(self._unread[:8]) or length < _PRELUDE.size + headers_length + 4:
                raise _damaged()
            if len(self._unread) < length:
                break
            frame = bytes(self._unread[:length])
            del self._unread[:length]
            if crc32(frame[:-4]) != int.from_bytes(frame[-4:]):
                raise _damaged()
            payload_start = _PRELUDE.size + headers_length
            headers = _headers(frame[_PRELUDE.size : payload_start])
            events.append(_event(headers, frame[payload_start:-4].decode(errors="replace"), arrived_ms))
        return events

    def finish(self, arrived_ms: float) -> list[Event]:
        return []


def _headers(data: bytes) -> dict[str, str]:
    headers = {}
    while data:
        name, kind, data = data[1 : 1 + data[0]], data[1 + data[0] : 2 + data[0]], data[2 + data[0] :]
        if (size := _FIXED_SIZES.get(int.from_bytes(kind))) is None:
            size, data = int.from_bytes(data[:2]), data[2:]
        headers[name.decode(errors="replace")], data = data[:size].decode(errors="replace"), data[size:]
    return headers


def _event(headers: dict[str, str], payload: str, arrived_ms: float) -> Event:
    if name := headers.get(":event-type"):
        return Event(name, f"{{{json.dumps(name)}: {payload or '{}'}}}", arrived_ms)
    name = headers.get(":exception-type") or headers.get(":error-code", "error")
    detail = headers.get(":error-message", payload)
    error = {"code": _STATUSES.get(name.lower(), 500), "message": name, "metadata": {"raw": detail}}
    return Event("error", json.dumps({"error": error}), arrived_ms)


def _damaged() -> TargetError:
    return TargetError("transport", "a frame of the stream is damaged", retryable=True)
