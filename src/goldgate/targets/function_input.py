"""What a function or a command receives."""

from typing import Any

from msgspec.structs import replace

from goldgate.records.responses import Message, Request
from goldgate.targets.base import TargetError


def function_input(request: Request) -> Any:
    """The case's input; in a conversation, every message so far, since the target keeps no state."""
    if request.case.images:
        raise TargetError(
            "schema",
            "a function or a command is given no images with its input; take a parameter annotated"
            " goldgate.Request, or use a model or an HTTP app",
        )
    return _input(request)


def argument_for(request: Request, takes_request: bool) -> Any:
    """What a bound function is called with."""
    return (_input(request), _without_answers(request)) if takes_request else function_input(request)


def case_facts(request: Request) -> dict[str, Any]:
    """What a command can read beside its input."""
    names = ("id", "vars", "system", "metadata", "repeat", "turn", "conversation_id")
    return {name: getattr(request, name) for name in names}


def _input(request: Request) -> Any:
    if request.messages:
        return [_plain(message) for message in request.messages]
    if request.input is None and request.case.vars is not None:
        return request.case.vars
    return request.input


def _without_answers(request: Request) -> Request:
    """A product that could read its checks, or the turns still to come, would not be tested by them."""
    case = replace(request.case, input=request.input, checks=(), turns=(), tool_results=None, references=None)
    return replace(request, case=case, messages=request.messages or (Message("user", _input(request)),))


def _plain(message: Message) -> dict[str, Any]:
    plain = {"role": message.role, "content": message.content}
    if calls := message.tool_calls:
        plain["tool_calls"] = [{"name": one.name, "arguments": one.arguments, "id": one.id} for one in calls]
    if call := message.answers_call:
        plain |= {"name": call.name, "tool_call_id": call.id}
    return plain
