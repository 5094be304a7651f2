"""JSON Lines, read a block of lines at a time."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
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


def read_json_lines(file: BinaryIO, name: str, lenient: bool) -> Iterator[Entry]:
    number = 1
    while block := file.read(_BLOCK_BYTES) + file.readline(MAX_LINE_BYTES + 1):
        lines = block.removesuffix(b"\n").split(b"\n")
        if len(lines[-1]) > MAX_LINE_BYTES:
            yield from _read(lines[:-1], name, number, lenient)
            yield Problem(name, number + len(lines) - 1, LINE_TOO_LONG)
            return
        yield from _read(lines, name, number, lenient)
        number += len(lines)


def _read(lines: list[bytes], name: str, first: int, lenient: bool) -> Iterable[Entry]:
    """msgspec reads them together. Lines that it may have misread are read again one by one, to say why."""
    with suppress(ValueError, msgspec.DecodeError, RecursionError):
        rows = list(map(_decode, lines))
        if _is_faithful(b"\n".join(lines), rows):
            return map(SourceRow, count(first), rows)
    if len(lines) > 1:
        return (entry for at, line in enumerate(lines, first) for entry in _read([line], name, at, lenient))
    # Joining files leaves byte-order marks inside, and old Windows tools end a file with Ctrl-Z.
    text = lines[0].decode(errors="replace").lstrip("\ufeff").rstrip().removesuffix("\x1a")
    return [_read_carefully(text, name, first, lenient)] if text else []


def _is_faithful(lines: bytes, decoded: Any) -> bool:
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


def _read_carefully(text: str, name: str, number: int, lenient: bool) -> Entry:
    from json import JSONDecodeError

    from goldgate.reading.strict_json import RefusedValueError, parse_json, syntax_message

    try:
        return row_or_problem(name, number, parse_json(text, lenient=lenient))
    except JSONDecodeError as error:
        return Problem(name, number, syntax_message(error))
    except RefusedValueError as error:
        return Problem(name, number, str(error))
