"""JSON Lines, read one line at a time."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, BinaryIO

import msgspec

from goldgate.errors import Problem
from goldgate.limits import MAX_LINE_BYTES, MAX_NESTING, MIB
from goldgate.reading.entries import Entry, Row, row_or_problem

LINE_TOO_LONG = f"is longer than {MAX_LINE_BYTES // MIB} MiB, the limit for one line."

_decode = msgspec.json.Decoder(dict).decode
_encode = msgspec.json.Encoder().encode


Shortcut = Callable[[int, bytes], bool]
"""Is offered each line with its number, and says whether it has dealt with it."""


def is_faithful(line: bytes, decoded: Any) -> bool:
    """Whether what msgspec made of `line` surely has no repeated key and no nesting beyond the limit."""
    # msgspec keeps the last of two equal keys, so writing the values back shows a colon missing,
    # unless the line spells a colon as an escape.
    return (
        _encode(decoded).count(b":") == line.count(b":")
        and line.find(b"\\u003") < 0
        and (len(line) < 2 * MAX_NESTING or line.count(b"{") + line.count(b"[") <= MAX_NESTING)
    )


def read_json_lines(file: BinaryIO, name: str, lenient: bool, shortcut: Shortcut | None) -> Iterator[Entry]:
    for number, line in enumerate(iter(partial(file.readline, MAX_LINE_BYTES + 1), b""), 1):
        if len(line) > MAX_LINE_BYTES:
            yield Problem(name, number, LINE_TOO_LONG)
            return
        if shortcut is not None and shortcut(number, line):
            continue
        try:
            values = _decode(line)
            is_clean = is_faithful(line, values)
        except (ValueError, msgspec.DecodeError, RecursionError):
            is_clean = False
        if is_clean:
            yield Row(number, values)
        # Joining files leaves byte-order marks inside, and old Windows tools end a file with Ctrl-Z.
        elif text := line.decode(errors="replace").lstrip("\ufeff").rstrip().removesuffix("\x1a"):
            yield _read_carefully(text, name, number, lenient)


def _read_carefully(text: str, name: str, number: int, lenient: bool) -> Entry:
    from json import JSONDecodeError

    from goldgate.reading.strict_json import RefusedValueError, parse_json, syntax_message

    try:
        return row_or_problem(name, number, parse_json(text, lenient=lenient))
    except JSONDecodeError as error:
        return Problem(name, number, syntax_message(error))
    except RefusedValueError as error:
        return Problem(name, number, str(error))
