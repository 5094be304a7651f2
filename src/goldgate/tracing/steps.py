"""The spans of one call as its steps, each counted once, and what they cannot tell."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from goldgate.records.responses import SWITCH_ON_CONTENT, Passage, Step, ToolCall, Trace, Usage
from goldgate.tracing.conventions import Operation, fill_blanks, read_span
from goldgate.tracing.messages import read_passage
from goldgate.tracing.spans import REDACTED, Span, parsed

_SWITCH_ON_SPANS = (
    "Switch on the instrumentation of the agent's framework or SDK, such as Agent.instrument_all() in "
    "pydantic-ai or an OpenInference instrumentor"
)
_ASKS_FOR_TOOLS = re.compile(r"(?i)tool|function_call")


def read_trace(spans: Iterable[Span], start_ns: int | None = None, gap: str | None = None) -> Trace:
    """Times count from `start_ns`, or from the first span. `gap` says why spans are known to be missing."""
    by_id = {span.span_id: span for span in spans}
    operations = operations_of(by_id.values())
    origin = min((span.start_ns for span in by_id.values()), default=0) if start_ns is None else start_ns
    steps = tuple(_steps(operations, origin))
    if gap := gap or _why_partial(by_id, operations):
        return Trace(steps, len(by_id), gap, partial=True)
    return Trace(steps, len(by_id), _why_calls_are_unknown(operations))


def operations_of(spans: Iterable[Span]) -> list[Operation]:
    """In the order they began. What two spans tell of is one operation, and a total has no usage."""
    by_id = {span.span_id: span for span in sorted(spans, key=lambda span: (span.start_ns, -span.end_ns))}
    found = {key: operation for key, span in by_id.items() if (operation := read_span(span))}
    repeated = set()
    for inner in found.values():
        around = [found[key] for key in _ancestors(inner.span, by_id) if key in found]
        for outer in around:
            if outer.kind == "agent" and inner.usage:
                outer.usage = None
        outer_one = next((outer for outer in around if outer.kind != "agent"), None)
        if outer_one and _wraps(outer_one, inner):
            repeated.add(outer_one.span.span_id)
            if inner.span.error is None:
                usage, outer_one.usage = inner.usage or outer_one.usage, None
                fill_blanks(inner, outer_one)
                inner.usage = usage
    kept = [operation for key, operation in found.items() if key not in repeated]
    telling = {one.span.scope for one in kept if one.kind == "model" and one.replies}
    return _without_twins([one for one in kept if not (one.span.scope in telling and _is_blank_model(one))])


def _is_blank_model(operation: Operation) -> bool:
    """Some instrumentations mark every method of a model's class. Their real calls have messages."""
    said = operation.usage or operation.prompt or operation.replies or operation.span.error
    return operation.kind == "model" and not (
        said or operation.finish_reason or operation.span.lost_attributes
    )


def lacks_parents(spans: Iterable[Span], root_id: str | None = None) -> bool:
    """A span is sent when it ends, so a missing parent is still running or was lost."""
    listed = list(spans)
    known = {None, root_id, *(span.span_id for span in listed)}
    return any(span.parent_id not in known for span in listed)


def _ancestors(span: Span, by_id: dict[str, Span]) -> Iterator[str]:
    for _ in by_id:  # Bounded, since ids from outside may form a ring.
        if span.parent_id is None or span.parent_id not in by_id:
            return
        span = by_id[span.parent_id]
        yield span.span_id


def _wraps(outer: Operation, inner: Operation) -> bool:
    if outer.kind != inner.kind or outer is inner:
        return False
    if outer.kind == "tool":
        same_arguments = None in (outer.input, inner.input) or outer.input == inner.input
        return outer.name == inner.name and (same_arguments or outer.span.scope != inner.span.scope)
    # What an outer retrieval hands on is what counts, so both stay and `_steps` leaves the inner one out.
    return outer.kind != "retrieval"


def _without_twins(operations: list[Operation]) -> list[Operation]:
    """Two instrumentations may each record one call, with neither span inside the other."""
    kept: list[Operation] = []
    running: list[Operation] = []
    for operation in operations:
        running = [other for other in running if other.span.end_ns > operation.span.start_ns]
        if twin := next((other for other in running if _are_twins(other, operation)), None):
            fill_blanks(twin, operation)
            running = [other for other in running if other is not twin]
        else:
            kept.append(operation)
            running.append(operation)
    return kept


def _are_twins(one: Operation, other: Operation) -> bool:
    if one.kind != other.kind or one.span.scope == other.span.scope:
        return False
    if one.kind == "tool":
        return one.name == other.name and (None in (one.input, other.input) or one.input == other.input)
    counts = [(usage.input_tokens, usage.output_tokens) for usage in (one.usage, other.usage) if usage]
    return one.kind in ("model", "embedding") and len(counts) == 2 and counts[0] == counts[1]


def _steps(operations: list[Operation], origin: int) -> Iterator[Step]:
    results = {key: value for one in operations for said in one.prompt for key, value in said.results.items()}
    not_run = _match_requests(operations)
    searched_until = 0
    for operation in operations:
        span, kind, name = operation.span, operation.kind, operation.name
        shared: dict[str, Any] = {
            "error": span.error,
            "start_ms": max(0.0, round((span.start_ns - origin) / 1e6, 3)),
            "latency_ms": max(0.0, round((span.end_ns - span.start_ns) / 1e6, 3)),
        }
        if kind == "tool":
            result = results.get(operation.call_id or "") if operation.output is None else operation.output
            # Without their names, arguments could not be matched against a ban. Text is never let pass.
            hidden = not (_has_named_arguments(operation) or isinstance(operation.input, str))
            yield Step("tool", result, 0, name, operation.input, hidden=hidden, **shared)
        elif kind == "retrieval" and not (
            span.end_ns < searched_until and _is_within_a_search(span, operations)
        ):
            searched_until, found = max(searched_until, span.end_ns), operation.passages
            yield Step("retrieval", operation.input, passages=found or (), hidden=found is None, **shared)
        elif kind == "embedding" and operation.usage:
            yield Step("retrieval", name=name, usage=Usage(operation.usage.input_tokens, 0), **shared)
        elif kind == "model" or (kind == "agent" and operation.usage):
            said = "".join(reply.text or "" for reply in operation.replies) or None
            thought = "".join(reply.reasoning or "" for reply in operation.replies) or None
            yield Step("assistant", said, 0, name, reasoning=thought, usage=operation.usage, **shared)
        for call in not_run.get(span.span_id, ()):
            own = {key: value for reply in operation.replies for key, value in reply.results.items()}
            result = (results | own).get(call.id or "")
            yield Step("tool", result, 0, call.name, call.arguments, hidden=call.arguments is None)


def _is_within_a_search(span: Span, operations: list[Operation]) -> bool:
    return any(one.span.span_id == span.parent_id and one.passages is not None for one in operations)


def _match_requests(operations: list[Operation]) -> dict[str, list[ToolCall]]:
    """Gives each tool span the arguments that the model asked for, where it lacks them.

    Returns, by the model's span, the calls that have no span: all of them, when only an SDK is instrumented.
    """
    unclaimed = [operation for operation in operations if operation.kind == "tool"]
    not_run: dict[str, list[ToolCall]] = {}
    for model in operations:
        for call in _requested(model):
            later = [tool for tool in unclaimed if tool.span.start_ns >= model.span.start_ns]
            tool = max(later, key=lambda tool: _likeness(call, tool), default=None)
            if tool is None or not _likeness(call, tool):
                if call.name:
                    not_run.setdefault(model.span.span_id, []).append(call)
                continue
            unclaimed = [other for other in unclaimed if other is not tool]
            tool.call_id = tool.call_id or call.id
            if call.arguments is not None and not _has_named_arguments(tool):
                tool.input = call.arguments
    return not_run


def _has_named_arguments(tool: Operation) -> bool:
    return isinstance(tool.input, dict) and not tool.input.keys() >= {"args", "kwargs"}


def _requested(operation: Operation) -> list[ToolCall]:
    return [call for reply in operation.replies for call in reply.calls] if operation.kind == "model" else []


def _likeness(call: ToolCall, tool: Operation) -> int:
    if call.name != tool.name:
        return 0
    if call.id and call.id == tool.call_id:
        return 4
    if isinstance(call.arguments, dict) and [tool.input] == list(call.arguments.values()):
        return 2  # Some emitters record a tool's only argument without its name.
    return 3 if call.arguments == tool.input else 1


def passages_in(result: Any) -> tuple[Passage, ...] | None:
    """A tool that returns a list of objects with a text in each is a search."""
    if isinstance(result, list) and result and all(isinstance(entry, dict) for entry in result):
        # Objects of type "text" are the blocks that carry a result, as MCP tools return it.
        if result[0].get("type") == "text":
            return passages_in(parsed(result[0].get("text"))) if len(result) == 1 else None
        passages = tuple(map(read_passage, result))
        return passages if all(one.text for one in passages) else None
    return None


def _why_partial(by_id: dict[str, Span], operations: list[Operation]) -> str | None:
    if not by_id:
        return f"the call made no spans. {_SWITCH_ON_SPANS}"
    whole = {one.span.span_id for one in operations if one.kind != "model" or (one.replies and one.usage)}
    if cut := next((span for key, span in by_id.items() if span.lost_attributes and key not in whole), None):
        return f'the span "{cut.name}" lost attributes. Raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT'
    return None


def _why_calls_are_unknown(operations: list[Operation]) -> str | None:
    models = [one for one in operations if one.kind == "model" and one.span.error is None]
    tools = [one for one in operations if one.kind == "tool"]
    if not (models or tools):
        return f"no span of the call is of a model or a tool. {_SWITCH_ON_SPANS}"
    has_framework = bool(tools) or any(one.kind == "agent" for one in operations)
    for position, model in enumerate(models):
        calls = _requested(model)
        endings = " ".join(filter(None, [model.finish_reason, *(one.finish_reason for one in model.replies)]))
        if calls or _ASKS_FOR_TOOLS.search(endings):
            named = bool(calls) and all(call.name for call in calls)
            seen = named or any(tool.span.start_ns >= model.span.start_ns for tool in tools)
        elif not (endings or has_framework) and REDACTED in model.span.attributes.values():
            seen = any(one.text for one in model.replies)
        else:
            # Between two calls whose replies were not recorded, an app's own loop may have run anything.
            seen = has_framework or position == len(models) - 1 or any(one.text for one in model.replies)
        if not seen:
            return f"the instrumentation hid which tools the model asked for. {SWITCH_ON_CONTENT}"
    return None
