"""JSON Lines, read a block of lines at a time."""

from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

import msgspec

from goldgate.errors import Problem
from goldgate.limits import MAX_LINE_BYTES, MAX_NESTING, MIB
from goldgate.reading.entries import Entry, SourceRow, row_or_problem

LINE_TOO_LONG = f"is longer than {MAX_LINE_BYTES // MIB} MiB, the limit for one line."

_decode = msgspec.json.Decoder(dict).decode
_encode = msgspec.json.Encoder().encode
_BLOCK_BYTES = 32 * 1024
_ALL_BUT_OPENINGS = bytes(set(range(256)) - set(b"{[\n"))

Shortcut = Callable[[int, list[bytes]], bool]
"""Is offered lines, with the number of the first, and says whether it has dealt with them: all or none."""


def is_faithful(lines: bytes, decoded: Any) -> bool:
    """Whether what msgspec made of `lines` surely has no repeated key and no nesting beyond the limit."""
    # msgspec keeps the last of two equal keys, so writing the values back shows a colon missing,
    # unless a line spells a colon as an escape.
    if _encode(decoded).count(b":") != lines.count(b":"):
        return False
    if b"\\" in lines and (b"\\u003a" in lines or b"\\u003A" in lines):
        return False
    return (
        len(lines) < 2 * MAX_NESTING
        or max(map(len, lines.translate(None, _ALL_BUT_OPENINGS).split(b"\n"))) <= MAX_NESTING
    )


def read_json_lines(file: BinaryIO, name: str, lenient: bool, shortcut: Shortcut | None) -> Iterator[Entry]:
    number = 1
    while block := file.read(_BLOCK_BYTES) + file.readline(MAX_LINE_BYTES + 1):
        lines = block.removesuffix(b"\n").split(b"\n")
        if len(lines[-1]) <= MAX_LINE_BYTES and shortcut and shortcut(number, lines):
            number += len(lines)
            continue
        for line in lines:
            if len(line) > MAX_LINE_BYTES:
                yield Problem(name, number, LINE_TOO_LONG)
                return
            if entry := _read(line, name, number, lenient):
                yield entry
            number += 1


def _read(line: bytes, name: str, number: int, lenient: bool) -> Entry | None:
    """None for a blank line."""
    try:
        if is_faithful(line, values := _decode(line)):
            return SourceRow(number, values)
    except (ValueError, msgspec.DecodeError, RecursionError):
        pass
    # Joining files leaves byte-order marks inside, and old Windows tools end a file with Ctrl-Z.
    text = line.decode(errors="replace").lstrip("\ufeff").rstrip().removesuffix("\x1a")
    return _read_carefully(text, name, number, lenient) if text else None


def _read_carefully(text: str, name: str, number: int, lenient: bool) -> Entry:
    from json import JSONDecodeError

    from goldgate.reading.strict_json import RefusedValueError, parse_json, syntax_message

    try:
        return row_or_problem(name, number, parse_json(text, lenient=lenient))
    except JSONDecodeError as error:
        return Problem(name, number, syntax_message(error))
    except RefusedValueError as error:
        return Problem(name, number, str(error))
