"""What a function or a command receives."""

from typing import Any

import msgspec

from goldgate.records.responses import Message, Request
from goldgate.targets.base import TargetError


def function_input(request: Request) -> Any:
    """The case's input; in a conversation, every message so far, since the target keeps no state."""
    if request.case.images:
        raise TargetError("schema", "a function or a command is given no images; use a model or an HTTP app")
    if request.messages:
        return [_plain(message) for message in request.messages]
    if request.input is None and request.case.vars is not None:
        return request.case.vars
    return request.input


def _plain(message: Message) -> dict[str, Any]:
    plain = {"role": message.role, "content": message.content}
    if message.tool_calls:
        plain["tool_calls"] = [msgspec.structs.asdict(call) for call in message.tool_calls]
    if call := message.answers_call:
        plain |= {"name": call.name, "tool_call_id": call.id}
    return plain
