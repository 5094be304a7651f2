"""What a build put out for one case, and how two such outputs differ."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

import msgspec

from goldgate.checks.json_values import parse_answer
from goldgate.compare.ignoring import IgnoredFields
from goldgate.json_paths import MISSING
from goldgate.reading.strict_json import check_value
from goldgate.records.responses import Response, as_text
from goldgate.records.results import Result

ANSWER = "$"
"""The path of a whole answer."""


class Reply(NamedTuple):
    """Reasoning, passages, usage, timing and the ids of tool calls are no part of an output."""

    answer: Any
    """Text that is a JSON object or array is held as that value."""
    beside: dict[str, Any]
    """The tool calls, and whether the reply was refused or its JSON fenced."""


Output = list[Reply]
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
    return [Reply(*map(ignored.without, reply)) for reply in output] if ignored.paths else output


def changes(before: Output, after: Output) -> Iterator[FieldChange]:
    """Keys may come in any order. 1 equals 1.0, but true is not 1 and "7" is not 7."""
    last = max(len(before), len(after)) - 1
    for turn, (old, new) in enumerate(zip_longest(before, after, fillvalue=Reply(MISSING, {}))):
        for old_part, new_part in zip(old, new, strict=True):
            for path, was, now in _differences(old_part, new_part, ""):
                yield FieldChange(None if turn == last else turn, path or ANSWER, was, now)


def differ(before: Output, after: Output) -> bool:
    return next(changes(before, after), None) is not None


def _reply(response: Response) -> Reply:
    answer, fenced = _parsed(response.answer)
    calls = [{"name": c.name, "arguments": _parsed(c.arguments)[0]} for c in response.tool_calls or ()]
    return Reply(answer, {"tool_calls": calls, "refused": response.refused, "fenced": fenced})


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
