"""What the readers share."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from goldgate.records.responses import Response, ToolCall, Usage
from goldgate.targets.answers import joined_replies, read_tool_calls, to_json

MODEL_CALLS = "goldgate.model_calls"
"""In a Response's extras: the model and usage of each call that it took, which are priced one by one."""
LONE_REPLY = "goldgate.lone_reply"
"""In a Response's extras: it is one reply of a model, which called no tool. Earlier replies may have."""


def is_a(value: Any, package: str, *names: str) -> bool:
    """Whether it is of a class that `package` defines, with one of `names` if any are given."""
    return any(
        kind.__module__.partition(".")[0] == package and (not names or kind.__name__ in names)
        for kind in type(value).__mro__
    )


def field(value: Any, name: str) -> Any:
    return value.get(name) if isinstance(value, dict) else getattr(value, name, None)


def tool_call(name: str, arguments: Any, call_id: Any, result: Any = None) -> ToolCall:
    try:
        result = to_json(result)
    except ValueError:  # A tool may return any object, and the model was told of it in text.
        result = str(result)
    (call,) = read_tool_calls([{"name": name, "arguments": arguments, "id": call_id}]) or ()
    return replace(call, result=result)


def hosted_call(item: Any, result: Any = None) -> ToolCall:
    """An item of OpenAI's Responses API. The provider's own tools have a type, and no name."""
    name = field(item, "name") or field(item, "type").removesuffix("_call")
    given = (field(item, key) for key in ("arguments", "input", "action", "queries", "code", "operation"))
    call_id = field(item, "call_id") or field(item, "id")
    return tool_call(name, next(filter(None, given), None), call_id, result or field(item, "output"))


def counted_usage(*counts: int | None) -> Usage | None:
    """Frameworks give zeros where the server counted nothing."""
    return Usage(*(count or 0 for count in counts)) if counts[0] else None


def whole_run(replies: Sequence[Response], answer: Any, calls: Iterable[ToolCall]) -> Response:
    """`replies` are those of the model calls that led to `answer`."""
    whole = joined_replies(replies) if replies else Response()
    spent = (
        {MODEL_CALLS: [(reply.model, to_json(reply.usage)) for reply in replies]}
        if len(replies) > 1
        else None
    )
    return replace(whole, answer=answer, tool_calls=tuple(calls), extras=spent)


def lone_reply(reply: Response) -> Response:
    """A function that ran its own tool loop returns just such a reply, so it cannot show that none ran."""
    return reply if reply.tool_calls else replace(reply, tool_calls=None, extras={LONE_REPLY: True})
