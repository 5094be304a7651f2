"""What a build put out for one case, how two such outputs differ, and which fields to ignore."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import zip_longest
from typing import Any, NamedTuple

import msgspec

from goldgate.checks.json_values import parse_answer
from goldgate.errors import InputError
from goldgate.json_paths import MISSING, parse_path
from goldgate.phrasing import quote
from goldgate.reading.strict_json import check_value
from goldgate.records.responses import Response, as_text
from goldgate.records.results import Result

ANSWER = "$"
"""The path of a whole answer."""
_ANY_DEPTH = "**"
_Pending = list[tuple[str, tuple[str, ...]]]
"""Each path as typed, with the steps of it that are still to match."""


class IgnoredFields:
    """Fields that a replay leaves out of its diffs, such as timestamps and request ids.

    In a path, `*` stands for any part of one key or index, and `**` for any number of levels.
    """

    def __init__(self, paths: Iterable[str] = ()) -> None:
        self.paths = tuple(dict.fromkeys(paths))
        self.matched: set[str] = set()
        self._steps = [(path, _steps_of(path)) for path in self.paths]

    def without(self, value: Any) -> Any:
        """An ignored item of a list becomes null, so that the others keep their places."""
        return self._pruned(value, self._steps)

    def _pruned(self, value: Any, pending: _Pending) -> Any:
        if not pending or not isinstance(value, dict | list):
            return value
        if isinstance(value, dict):
            entered = ((key, item, self._enter(pending, str(key))) for key, item in value.items())
            return {key: self._pruned(item, rest) for key, item, rest in entered if rest is not None}
        rests = (self._enter(pending, str(n), str(n - len(value))) for n in range(len(value)))
        return [None if rest is None else self._pruned(v, rest) for v, rest in zip(value, rests, strict=True)]

    def _enter(self, pending: _Pending, name: str, from_end: str | None = None) -> _Pending | None:
        """What is left to match below a key or index, or None when that itself is ignored."""
        below: _Pending = []
        for path, steps in pending:
            while steps[0] == _ANY_DEPTH:
                below.append((path, steps))
                steps = steps[1:]
            if steps[0] in (name, from_end) or fnmatchcase(name, steps[0]):
                below.append((path, steps[1:]))
        ended = {path for path, steps in below if not steps}
        self.matched |= ended
        return None if ended else list(dict.fromkeys(below))


def _steps_of(path: str) -> tuple[str, ...]:
    try:
        steps = parse_path(path.replace("[*]", '["*"]'))
    except ValueError as error:
        form = "order.items[*].id or **.updated_at"
        raise InputError(f"--ignore {quote(path)} is not a path. Write one like {form}.") from error
    if not any(step.strip("*") for step in steps):
        raise InputError(f"--ignore {quote(path)} names no field, and would hide any change. Name a field.")
    return (*steps[:-1], "*") if steps[-1] == _ANY_DEPTH else steps


class TurnOutput(NamedTuple):
    """Reasoning, passages, usage, timing and the ids of tool calls are no part of an output."""

    answer: Any
    """Text that is a JSON object or array is held as that value."""
    beside: dict[str, Any]
    """The tool calls, and whether the reply was refused or its JSON fenced."""


Output = list[TurnOutput]
"""The reply to each turn."""


class FieldChange(NamedTuple):
    turn: int | None
    """From 0, for a turn before the last."""
    path: str
    before: Any
    after: Any
    """Either side may be MISSING."""


def output_of(result: Result) -> Output | None:
    if result.response is None:
        return None
    return [_reply(response) for response in (*result.turns, result.response)]


def without(output: Output, ignored: IgnoredFields) -> Output:
    return [TurnOutput(*map(ignored.without, reply)) for reply in output] if ignored.paths else output


def changes(before: Output, after: Output) -> Iterator[FieldChange]:
    """Keys may come in any order. 1 equals 1.0, but true is not 1 and "7" is not 7."""
    last = max(len(before), len(after)) - 1
    for turn, (old, new) in enumerate(zip_longest(before, after, fillvalue=TurnOutput(MISSING, {}))):
        for old_part, new_part in zip(old, new, strict=True):
            for path, was, now in _differences(old_part, new_part, ""):
                yield FieldChange(None if turn == last else turn, path or ANSWER, was, now)


def differ(before: Output, after: Output) -> bool:
    return next(changes(before, after), None) is not None


def _reply(response: Response) -> TurnOutput:
    answer, fenced = _parsed(response.answer)
    calls = [{"name": c.name, "arguments": _parsed(c.arguments)[0]} for c in response.tool_calls or ()]
    return TurnOutput(answer, {"tool_calls": calls, "refused": response.refused, "fenced": fenced})


def _parsed(answer: Any) -> tuple[Any, bool]:
    """The value, and whether a code fence stood around it."""
    if isinstance(answer, str) and not answer.lstrip().startswith(("{", "[", "```", "~~~")):
        return answer, False
    try:
        value, note = parse_answer(answer, strict=False)
        check_value(value, lenient=True)
    except ValueError:
        return as_text(answer), False
    return (value, bool(note)) if isinstance(value, dict | list) else (answer, False)


def _differences(before: Any, after: Any, path: str) -> Iterator[tuple[str, Any, Any]]:
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from _differences(before.get(key, MISSING), after.get(key, MISSING), _joined(path, key))
    elif isinstance(before, list) and isinstance(after, list):
        for index, (old, new) in enumerate(zip_longest(before, after, fillvalue=MISSING)):
            yield from _differences(old, new, f"{path}[{index}]")
    elif before != after or isinstance(before, bool) != isinstance(after, bool):
        yield path, before, after


def _joined(path: str, key: str) -> str:
    if key.isidentifier() or re.fullmatch(r"[\w-]+", key):
        return f"{path}.{key}" if path else key
    return f"{path}[{msgspec.json.encode(key).decode()}]"
