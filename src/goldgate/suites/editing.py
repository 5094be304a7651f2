"""Replaces one value in a suite's file, and leaves every other byte as it is.

Mapped columns and shared checks let an expected value stand almost anywhere in a row. So this module
only proposes edits, and the caller loads each to see whether it means what was wanted.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from io import BytesIO
from typing import Any, NamedTuple

import yaml

from goldgate.decoding import detect_encoding, is_utf8
from goldgate.errors import InputError
from goldgate.reading.rows import contents_of
from goldgate.reading.tables import JSON_COLUMN
from goldgate.records.responses import as_text
from goldgate.suites.writing import is_formula

_BETWEEN = re.compile(r"[\s,:\ufeff\x1a]*")
_LINE_END = re.compile(r"\r*\n|\r")
_decode_at = json.JSONDecoder().raw_decode

Edit = Callable[[Any], Iterator[str]]
"""Gives the whole text with a new value, in each spelling that may do."""
Slot = tuple[str, str, Edit]
"""A value's key, its text, and how to replace it."""


class _Node(NamedTuple):
    key: str
    start: int
    end: int
    text: str
    inner: Callable[[], Sequence["_Node"]]


class SuiteText(NamedTuple):
    name: str
    text: str
    encoding: str

    @property
    def content(self) -> bytes:
        return self.text.encode(self.encoding)

    def edits(
        self, row: int, line: int, is_likely: Callable[[str, str], bool], value: Any
    ) -> Iterator["SuiteText"]:
        """With `value` in each likely place of the row that is at this position and starts on this line."""
        contents = contents_of(BytesIO(self.content), self.name, "cases")
        if contents.columns:
            slots = _cell_slots(self.text, line, contents.columns, contents.separator)
        else:
            documents = _yaml_nodes(self.text) if contents.has_untyped else _json_nodes(self.text, 0)
            rows = [one for document in documents for one in _rows_in(document)]
            slots = _slots(self.text, rows[row].inner() if row < len(rows) else ())
        for key, old, edit in slots:
            for text in edit(value) if is_likely(key, old) else ():
                with suppress(UnicodeEncodeError):
                    text.encode(self.encoding)
                    yield self._replace(text=text)


def suite_text(name: str, content: bytes) -> SuiteText:
    """In the encoding that gives the same bytes back, with any byte-order mark as part of the text."""
    if not content.startswith((b"PK\x03\x04", b"PAR1")):
        found = "utf-8" if is_utf8(BytesIO(content)) else detect_encoding(content)
        for encoding in (f"{found}-le", f"{found}-be", str(found)):
            with suppress(LookupError, UnicodeError):
                text = content.decode(encoding)
                if content.decode(str(found)) in (text, text[1:]) and text.encode(encoding) == content:
                    return SuiteText(name, text, encoding)
    raise InputError(
        f"{name} cannot be edited without rewriting all of it. Change the expected answer by hand,"
        " or keep the suite as JSON Lines, JSON, YAML or CSV in UTF-8."
    )


def _rows_in(document: _Node) -> Sequence[_Node]:
    inner = document.inner()
    if not any(node.key for node in inner):
        return inner
    return next((node.inner() for node in inner if node.key == "cases"), [document])


def _slots(text: str, nodes: Sequence[_Node], parent_key: str = "") -> Iterator[Slot]:
    for node in nodes:
        yield node.key or parent_key, node.text, partial(_spliced, text, node)
        yield from _slots(text, node.inner(), node.key)


def _spliced(text: str, node: _Node, value: Any) -> Iterator[str]:
    """JSON is YAML too. There a list may stand level with its key, where a value on one line may not."""
    for indent, ensure_ascii in (("", False), ("", True), ("  ", False)):
        yield text[: node.start] + indent + json.dumps(value, ensure_ascii=ensure_ascii) + text[node.end :]


def _json_nodes(text: str, position: int, keyed: bool = False) -> list[_Node]:
    """The values from `position` up to a closing bracket or the end. The text is known to be JSON."""

    def skipped(start: int) -> int:
        return found.end() if (found := _BETWEEN.match(text, start)) else start

    nodes = []
    while text[(position := skipped(position)) : position + 1] not in ("", "]", "}"):
        key, position = _decode_at(text, position) if keyed else ("", position)
        value, position = _decode_at(text, start := skipped(position))
        is_nested = isinstance(value, dict | list)
        inner = partial(_json_nodes, text, start + 1, isinstance(value, dict)) if is_nested else list
        nodes.append(_Node(key, start, position, as_text(value), inner))
    return nodes


def _yaml_nodes(text: str) -> list[_Node]:
    def node_of(key: str, node: Any) -> _Node:
        start, end = node.start_mark.index, node.end_mark.index
        if isinstance(node, yaml.ScalarNode):
            return _Node(key, start, start + len(text[start:end].rstrip()), node.value, list)
        is_list = isinstance(node, yaml.SequenceNode)
        inner = [node_of("", one) if is_list else node_of(str(one[0].value), one[1]) for one in node.value]
        # A block runs on to the next token, over blank lines and comments that are not its own.
        return _Node(key, start, end if node.flow_style or not inner else inner[-1].end, "", lambda: inner)

    try:
        return [node_of("", one) for one in yaml.compose_all(text.removesuffix("\x1a"), yaml.SafeLoader)]
    except yaml.YAMLError:
        return []


def _cell_slots(text: str, line: int, columns: Sequence[str], separator: str) -> Iterator[Slot]:
    position = [0, *(found.end() for found in _LINE_END.finditer(text))][line - 1]
    cell_pattern = re.compile(rf' *("(?:[^"]|"")*"|[^{separator}\r\n\x1a]*)')
    for column in columns:
        if not (cell := cell_pattern.match(text, position)):
            return
        yield from _slots_of_cell(text, cell, column, separator)
        position = cell.end() + 1
        if text[cell.end() : position] != separator:
            return


def _slots_of_cell(text: str, cell: re.Match[str], column: str, separator: str) -> Iterator[Slot]:
    was_quoted = cell[1].startswith('"')
    old = cell[1][1:-1].replace('""', '"') if was_quoted else cell[1]

    def holding(new: str) -> str:
        if was_quoted or any(char in new for char in f'{separator}"\r\n'):
            new = '"' + new.replace('"', '""') + '"'
        return text[: cell.start(1)] + new + text[cell.end(1) :]

    def whole(value: Any) -> Iterator[str]:
        if column.endswith(JSON_COLUMN):
            yield from (holding(json.dumps(value, ensure_ascii=escaped)) for escaped in (False, True))
        elif not is_formula(value):
            yield holding(as_text(value))
            if isinstance(value, float):
                yield holding(as_text(value).replace(".", ","))

    def within(edit: Edit, value: Any) -> Iterator[str]:
        return map(holding, edit(value))

    yield column.removesuffix(JSON_COLUMN), old.strip(), whole
    with suppress(ValueError):
        json.loads(old)
        for key, inner, edit in _slots(old, _json_nodes(old, 0)[0].inner()):
            yield key, inner, partial(within, edit)
