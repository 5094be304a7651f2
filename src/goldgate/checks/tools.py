"""Checks on the tools that an agent called."""

from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

from goldgate.checks.base import Check, CheckError, Context, Finding
from goldgate.checks.json_values import difference, parse_setting
from goldgate.checks.text import names_of
from goldgate.phrasing import counted, listed, one_line, quote, shorten
from goldgate.records.responses import SWITCH_ON_CONTENT, Response, ToolCall


class ToolCalls(Check, frozen=True, kw_only=True):
    expected: Any
    """Names, or objects with a name and arguments. An empty list expects no call."""
    ordered: bool = True
    arguments: Literal["exact", "subset"] = "exact"
    allow_extra: bool = False

    def __post_init__(self) -> None:
        if not expected_calls(self.expected) and self.allow_extra:
            raise ValueError("no call is expected and any extra one is allowed, so nothing could fail")

    def evaluate(self, response: Response, context: Context) -> Finding:
        wanted, made = expected_calls(self.expected), _reported_calls(response)
        _require_arguments(wanted, response)
        subset = self.arguments == "subset"
        fits = [[index for index, call in enumerate(made) if _fits(want, call, subset)] for want in wanted]
        matched = _most_in_order(fits) if self.ordered else _most_in_any_order(fits)
        out_of = len(wanted) if self.allow_extra else max(len(wanted), len(made))
        if matched == out_of:
            return Finding(1.0, _called(made))
        in_wrong_order = self.ordered and _most_in_any_order(fits) > matched
        return Finding(matched / out_of, _called(made) + (", in another order" if in_wrong_order else ""))

    def expectation(self) -> str:
        wanted = expected_calls(self.expected)
        return f"to call {_shown(wanted)}" if wanted else "to call no tool"

    def expects_empty(self) -> bool:
        return not expected_calls(self.expected)


class ForbiddenTools(Check, frozen=True, kw_only=True):
    expected: Any

    always_required = True
    version = 2

    def __post_init__(self) -> None:
        if not expected_calls(self.expected):
            raise ValueError("expected names no tool. To forbid every call, use tool-calls with expected []")

    def evaluate(self, response: Response, context: Context) -> Finding:
        forbidden = expected_calls(self.expected)
        calls = [call for reply in context.earlier for call in reply.tool_calls or ()]
        calls += _reported_calls(response)
        traced = [reply for reply in (*context.earlier, response) if reply.trace]
        calls += [call for reply in traced if reply.trace for call in reply.trace.earlier_calls]
        made = [call for call in calls if any(_may_be(ban, call) for ban in forbidden)]
        if made:
            return Finding(0.0, _called(made))
        for reply in traced:
            _reported_calls(reply)
            _require_arguments(forbidden, reply)
        for call in calls:
            if any(ban.name == call.name and not _can_compare(ban, call) for ban in forbidden):
                raise CheckError(
                    f"the target did not report the arguments of {call.name} by name. Have it give them, "
                    'as in {"name": "poll", "arguments": {"job": 3}}, and as {} when there were none'
                )
        return Finding(1.0, "it called no forbidden tool")

    def expectation(self) -> str:
        return f"to avoid calling {_shown(expected_calls(self.expected))}"


class MaxSteps(Check, frozen=True, kw_only=True):
    expected: int

    def __post_init__(self) -> None:
        if self.expected < 1:
            raise ValueError("expected must be 1 or more, since answering is itself a step")

    def evaluate(self, response: Response, context: Context) -> Finding:
        steps = context.steps
        if steps == 1 and context.case.tool_results is None:
            # The target ran its own loop, of which only the calls can be seen.
            steps += len(_reported_calls(response))
        return Finding(float(steps <= self.expected), f"it took {counted(steps, 'step')}")

    def expectation(self) -> str:
        return f"to take at most {counted(self.expected, 'step')}"


def expected_calls(expected: Any) -> list[ToolCall]:
    """A call whose `arguments` are None accepts any."""
    if expected is None or expected == "":
        raise ValueError("expected must list the calls. Write [] to expect none")
    if isinstance(expected, str):
        expected = parse_setting(expected) if expected.lstrip().startswith(("[", "{")) else names_of(expected)
    return [_expected_call(item) for item in (expected if isinstance(expected, list | tuple) else [expected])]


def _expected_call(item: Any) -> ToolCall:
    fields = item if isinstance(item, dict) else {"name": item}
    name, arguments = fields.get("name"), fields.get("arguments")
    if not isinstance(name, str) or not name.strip() or "(" in name or fields.keys() - {"name", "arguments"}:
        raise ValueError(
            f'{quote(item)} is not a call. Write a name, or {{"name": "poll", "arguments": {{"job": 3}}}}'
        )
    if isinstance(arguments, str) and arguments.lstrip().startswith("{"):
        arguments = parse_setting(arguments)
    return ToolCall(name.strip(), arguments)


def _reported_calls(response: Response) -> tuple[ToolCall, ...]:
    if response.tool_calls is None:
        raise CheckError(
            f"the tool calls are unknown: {response.trace.gap}"
            if response.trace
            else "the target does not report tool calls. Have it give tool_calls, as [] when it made none, "
            "or add --trace to read them from its OpenTelemetry spans"
        )
    return response.tool_calls


def _require_arguments(wanted: Sequence[ToolCall], response: Response) -> None:
    for call in wanted:
        if call.arguments is not None and response.trace and call.name in response.trace.hidden_arguments:
            raise CheckError(f"the instrumentation hid the arguments of {call.name}. {SWITCH_ON_CONTENT}")


def _fits(wanted: ToolCall, call: ToolCall, subset: bool) -> bool:
    if wanted.name != call.name:
        return False
    given = {} if call.arguments is None else call.arguments
    return wanted.arguments is None or difference(wanted.arguments, given, subset=subset) is None


def _may_be(forbidden: ToolCall, call: ToolCall) -> bool:
    """Arguments that are not JSON cannot be shown to be harmless."""
    if forbidden.name != call.name:
        return False
    ban, made = (ToolCall(one.name, _unquoted(one.arguments)) for one in (forbidden, call))
    return isinstance(call.arguments, str) or _fits(ban, made, subset=True)


def _unquoted(value: Any) -> Any:
    """Models write "true" and "100" for true and 100, and frameworks convert them before the tool runs."""
    if isinstance(value, dict):
        return {key: _unquoted(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_unquoted, value))
    if isinstance(value, str) and value != "null":
        with suppress(ValueError, RecursionError):
            return parse_setting(value)
    return value


def _can_compare(forbidden: ToolCall, call: ToolCall) -> bool:
    if isinstance(forbidden.arguments, dict):
        return isinstance(call.arguments, dict)
    return call.arguments is not None


def _most_in_order(fits: list[list[int]]) -> int:
    """The longest common subsequence, given for each expected call the positions of the calls that fit it."""
    earliest_ends: list[int] = []
    for positions in fits:
        for position in reversed(positions):
            length = bisect_left(earliest_ends, position)
            earliest_ends[length : length + 1] = [position]
    return len(earliest_ends)


def _most_in_any_order(fits: list[list[int]]) -> int:
    """A maximum matching, since a loose expectation may fit the only call that a strict one can take."""
    owners: dict[int, int] = {}

    def claim(wanted: int, tried: set[int]) -> bool:
        for position in sorted(fits[wanted], key=owners.__contains__):
            if position not in tried:
                tried.add(position)
                if position not in owners or claim(owners[position], tried):
                    owners[position] = wanted
                    return True
        return False

    return sum(claim(wanted, set()) for wanted in range(len(fits)))


def _called(calls: Sequence[ToolCall]) -> str:
    return f"it called {_shown(calls)}" if calls else "it called no tool"


def _shown(calls: Sequence[ToolCall]) -> str:
    return listed(
        [
            one_line(shorten(call.name, 80))
            + ("" if call.arguments is None else f"({quote(call.arguments)})")
            for call in calls
        ]
    )
