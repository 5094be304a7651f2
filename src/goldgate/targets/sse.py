"""Server-sent events, as the HTML standard defines them."""

import codecs
import re
from typing import NamedTuple

_LINE_END = re.compile(r"\r\n|\n|\r")


class Event(NamedTuple):
    name: str
    data: str
    arrived_ms: float
    """Since the request was sent."""


class EventParser:
    """Takes the stream in pieces, which may end inside a line or inside a character."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")("replace")
        self._unfinished_line: list[str] = []
        self._after_carriage_return = False
        self._name = ""
        self._data: list[str] = []

    def feed(self, piece: bytes, arrived_ms: float) -> list[Event]:
        text = self._decoder.decode(piece)
        if not text:
            return []
        if self._after_carriage_return:
            text = text.removeprefix("\n")
        self._after_carriage_return = text.endswith("\r")
        *line_ends, rest = _LINE_END.split(text)
        events = []
        for line_end in line_ends:
            line = "".join((*self._unfinished_line, line_end))
            self._unfinished_line = []
            if line:
                self._read_field(line)
            elif self._data or self._name:
                events.append(Event(self._name or "message", "\n".join(self._data), arrived_ms))
                self._name, self._data = "", []
        self._unfinished_line.append(rest)
        return events

    def finish(self, arrived_ms: float) -> list[Event]:
        """The last event of a server that omits the closing blank line. Dropping it would cut the answer."""
        return self.feed(b"\n\n\n", arrived_ms)

    def _read_field(self, line: str) -> None:
        field, _, value = line.partition(":")
        if field == "data":
            self._data.append(value.removeprefix(" "))
        elif field == "event":
            self._name = value.strip()
