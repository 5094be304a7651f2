"""YAML, built from the parser's events so that no scalar is given a type that its author did not mean."""

from collections.abc import Iterator
from typing import Any

import yaml

from goldgate.errors import Problem
from goldgate.limits import MAX_DOCUMENT_BYTES, MAX_NESTING, MIB
from goldgate.phrasing import quote
from goldgate.reading.entries import Entry, Heading, SourceRow, row_or_problem
from goldgate.reading.strict_json import TOO_DEEP, repeated_key
from goldgate.reading.untyped import NULLS, Unquoted

_Parser = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_STANDARD_TAG = "tag:yaml.org,2002:"
_TEXT_TAGS = ("!", f"{_STANDARD_TAG}str")
_DATA_TAGS = (None, *(_STANDARD_TAG + name for name in ("int", "float", "bool", "null", "seq", "map")))
_BYTES_A_VALUE = 64
"""What a value costs in memory beside its text, for measuring how far aliases expand."""
_MERGE = Unquoted("<<")
"""The key that merges mappings. In quotes it is a key like any other."""


class _StopError(Exception):
    """Nothing after this place can be read."""


def read_yaml_document(text: str, name: str, list_key: str) -> Iterator[Entry]:
    reader = _Reader(text.removesuffix("\x1a"), name)
    try:
        yield from reader.entries(list_key)
    except _StopError as error:
        yield Problem(name, reader.line, str(error))
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        hint = "Indent with spaces, and put quotes around text that holds : # { or [."
        message = TOO_DEEP if "depth" in str(error.problem) else f"not valid YAML: {error.problem}. {hint}"
        yield Problem(name, mark.line + 1 if mark else None, message)
    except yaml.YAMLError:
        control = yaml.reader.Reader.NON_PRINTABLE.search(text)
        line = control and text.count("\n", 0, control.start()) + 1
        yield Problem(name, line, "not valid YAML: it holds a control character. Remove it.")
    yield from reader.problems


class _Reader:
    def __init__(self, text: str, name: str) -> None:
        self._events = yaml.parse(text, Loader=_Parser)
        self._name = name
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._size = 0
        self._aliased_size = 0
        self._deepest = 0
        self.line = 1
        self.problems: list[Problem] = []

    def entries(self, list_key: str) -> Iterator[Entry]:
        for event in self._until(yaml.StreamEndEvent):
            line = self.line
            if isinstance(event, yaml.SequenceStartEvent):
                yield from self._rows()
            elif isinstance(event, yaml.MappingStartEvent):
                yield from self._top_mapping(list_key)
            elif isinstance(event, yaml.NodeEvent) and (value := self._value(event, 0)) not in ("", "~"):
                yield row_or_problem(self._name, line, value)

    def _rows(self) -> Iterator[Entry]:
        for event in self._until(yaml.SequenceEndEvent):
            yield row_or_problem(self._name, self.line, self._value(event, 0))

    def _top_mapping(self, list_key: str) -> Iterator[Entry]:
        """With `list_key`, its rows and a heading. Without, the mapping is itself a row."""
        line = self.line
        values: dict[str, Any] = {}
        for key, event in self._pairs(values, 0):
            if key == list_key and isinstance(event, yaml.SequenceStartEvent):
                yield from self._rows()
                values[key] = None
            else:
                values[key] = self._value(event, 1)
        if list_key not in values:
            yield SourceRow(line, self._merged(values))
            return
        rows = values.pop(list_key)
        if not (rows is None or (isinstance(rows, str) and rows in NULLS)):
            yield Problem(self._name, line, f'"{list_key}" must be a list: start each entry with "- ".')
        # Keys that start with x- only hold anchors, as in Compose files.
        yield Heading(line, {key: value for key, value in values.items() if not key.startswith("x-")})

    def _until(self, end: type[yaml.Event]) -> Iterator[Any]:
        while not isinstance(event := self._next(), end):
            yield event

    def _next(self) -> Any:
        event: Any = next(self._events)
        self.line = event.start_mark.line + 1
        return event

    def _pairs(self, seen: dict[str, Any], depth: int) -> Iterator[tuple[str, Any]]:
        """Each key of a mapping, and the event that starts its value."""
        for event in self._until(yaml.MappingEndEvent):
            key = self._value(event, depth + 1)
            if not isinstance(key, str):
                raise _StopError("a key must be text. Put quotes around text that starts with {.")
            if key in seen:
                self.problems.append(Problem(self._name, self.line, repeated_key(str(key))))
            yield _MERGE if isinstance(key, Unquoted) and key == _MERGE else str(key), self._next()

    def _value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._aliased(str(event.anchor), depth)
        if event.tag not in _DATA_TAGS and event.tag not in _TEXT_TAGS:
            raise _StopError(
                f"the tag {quote(event.tag)} is not read. Put quotes around text that starts with !."
            )
        size_before, deepest_before, self._deepest = self._size, self._deepest, depth
        value = self._scalar(event) if isinstance(event, yaml.ScalarEvent) else self._collection(event, depth)
        self._size += _BYTES_A_VALUE
        if event.anchor:
            self._anchors[event.anchor] = (value, self._size - size_before, self._deepest - depth)
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _scalar(self, event: yaml.ScalarEvent) -> str:
        self._size += len(event.value)
        is_text = event.tag in _TEXT_TAGS or (event.tag is None and event.style)
        return event.value if is_text else Unquoted(event.value)

    def _collection(self, event: Any, depth: int) -> Any:
        if depth >= MAX_NESTING:
            raise _StopError(TOO_DEEP)
        if isinstance(event, yaml.SequenceStartEvent):
            return [self._value(item, depth + 1) for item in self._until(yaml.SequenceEndEvent)]
        values: dict[str, Any] = {}
        for key, start in self._pairs(values, depth):
            values[key] = self._value(start, depth + 1)
        return self._merged(values)

    def _merged(self, values: dict[str, Any]) -> dict[str, Any]:
        """Applies `<<`: a mapping's own keys win, and then those of earlier sources."""
        if _MERGE not in values or not any(key is _MERGE for key in values):
            return values
        sources = values[_MERGE] if isinstance(values[_MERGE], list) else [values[_MERGE]]
        if all(isinstance(source, dict) for source in sources):
            del values[_MERGE]
            for source in sources:
                values = source | values
        return {str(key): value for key, value in values.items()}

    def _aliased(self, anchor: str, depth: int) -> Any:
        if anchor not in self._anchors:
            raise _StopError(
                f"*{anchor} names no finished anchor. Put quotes around text that starts with *."
            )
        value, size, height = self._anchors[anchor]
        self._size += size
        self._aliased_size += size
        self._deepest = max(self._deepest, depth + height)
        if self._aliased_size > MAX_DOCUMENT_BYTES:
            raise _StopError(f"its aliases expand to more than the limit of {MAX_DOCUMENT_BYTES // MIB} MiB.")
        if depth + height > MAX_NESTING:
            raise _StopError(TOO_DEEP)
        return value
