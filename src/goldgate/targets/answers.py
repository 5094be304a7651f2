"""Turns whatever a target returned into a Response that can be stored as JSON."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import msgspec
from msgspec.structs import astuple, replace

from goldgate.limits import MAX_AMOUNT, MAX_NESTING, MAX_RESPONSE_BYTES, MIB
from goldgate.records.responses import Passage, Response, ToolCall, Usage, as_text, total_of

T = TypeVar("T")

_NAME_KEYS = ("name", "tool_name", "toolName", "tool")
_ID_KEYS = ("call_id", "tool_call_id", "toolCallId", "toolUseId", "id")
_ARGUMENT_KEYS = ("arguments", "args", "input", "input_parameters", "parameters", "params", "tool_input")
_RESULT_KEYS = ("result", "output", "tool_output", "observation")
_ENVELOPE_KEYS = ("function", "function_call", "functionCall", "toolUse")
_ABOUT_A_CALL = re.compile(
    r"type|index|status|error|description|reasoning|log|timestamp|duration|latency|.*_(ms|at)"
)


def to_response(value: Any) -> Response:
    """Only a Response carries more than an answer: a dict is an answer, whatever its keys.

    Raises ValueError, with a message for the user, when the value is no JSON or beyond the limits.
    """
    if not isinstance(value, Response):
        return Response(_within_size(to_json(value)))
    fields = msgspec.structs.asdict(value) | {"tool_calls": None, "passages": None}
    try:
        response = msgspec.convert(to_json(fields), Response)
    except msgspec.ValidationError as error:
        # Imported late, since a function's worker loads this module as it starts.
        from goldgate.validation import field_faults

        faults = " ".join(field_faults(to_json(fields), Response)).removesuffix(".")
        raise ValueError(f"the Response is not valid: {faults}") from error
    _check_amounts(response.cost_usd, response.usage)
    calls, passages = read_tool_calls(value.tool_calls), read_passages(value.passages)
    return _within_size(replace(response, tool_calls=calls, passages=passages))


def to_json(value: Any, depth: int = 0) -> Any:
    """Plain JSON data. Broken Unicode becomes U+FFFD; NaN and infinity become text, never null."""
    if isinstance(value, str):
        return _valid_text(value)
    if value is None or type(value) in (bool, int):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else str(value)
    if depth >= MAX_NESTING:
        raise ValueError(f"the value is nested more than {MAX_NESTING} levels deep")
    if isinstance(value, Mapping):
        return {_key(key): to_json(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item, depth + 1) for item in value]
    return to_json(_unwrapped(value), depth + 1)


def is_plain_data(value: Any) -> bool:
    if isinstance(value, dict | list | tuple):
        return all(map(is_plain_data, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str | int | float | None)


def read_tool_calls(calls: Any) -> tuple[ToolCall, ...] | None:
    """Accepts names, and objects with a name, arguments and a result, as the usual SDKs spell them."""
    return None if calls is None else tuple(map(_tool_call, _as_list(calls, "tool_calls")))


def read_passages(passages: Any) -> tuple[Passage, ...] | None:
    """Accepts texts, and objects with an id, a text or both."""
    return None if passages is None else tuple(map(_passage, _as_list(passages, "passages")))


def joined_replies(steps: Sequence[Response]) -> Response:
    """The last step's answer, with every step's calls, passages and usage."""
    if len(steps) == 1:
        return steps[0]
    counts = zip(*(astuple(step.usage or Usage()) for step in steps), strict=True)
    costs = [step.cost_usd for step in steps]
    return replace(
        steps[-1],
        reasoning="\n\n".join(step.reasoning for step in steps if step.reasoning) or None,
        tool_calls=tuple(call for step in steps for call in step.tool_calls or ()),
        passages=tuple(passage for step in steps for passage in step.passages or ()) or steps[-1].passages,
        usage=Usage(*map(total_of, counts)) if any(step.usage for step in steps) else None,
        cost_usd=total_of(costs),
        steps=sum(step.steps for step in steps),
    )


def too_large() -> ValueError:
    return ValueError(f"the answer is larger than the limit of {MAX_RESPONSE_BYTES // MIB} MiB")


def _within_size(value: T) -> T:
    if len(value if isinstance(value, str) else msgspec.json.encode(value)) > MAX_RESPONSE_BYTES:
        raise too_large()
    return value


def _check_amounts(cost_usd: float | None, usage: Usage | None) -> None:
    amounts = (cost_usd, *(astuple(usage) if usage else ()))
    if any(amount is not None and not 0 <= amount <= MAX_AMOUNT for amount in amounts):
        raise ValueError("the Response gives a negative or impossibly large cost or token count")


def _valid_text(text: str) -> str:
    if type(text) is not str:
        text = str.__str__(text)
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _key(key: Any) -> str:
    plain = to_json(key, MAX_NESTING - 3)
    return plain if isinstance(plain, str) else msgspec.json.encode(plain).decode()


def _unwrapped(value: Any) -> Any:
    if isinstance(value, bytes | bytearray):
        return value.decode(errors="replace")
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    if isinstance(value, msgspec.Struct):
        return msgspec.structs.asdict(value)
    attributes = [one.name for one in getattr(value, "__attrs_attrs__", ())]
    if (names := getattr(value, "__dataclass_fields__", attributes or None)) is not None:
        # Private state may hold the prompt, in which a check would find what the answer lacks.
        return {name: getattr(value, name) for name in names if not name.startswith("_")}
    if hasattr(value, "model_dump"):
        return value.model_dump()
    if hasattr(value, "tolist"):
        return value.tolist()
    try:
        return msgspec.to_builtins(value)
    except TypeError:
        raise ValueError(
            f"a value of type {type(value).__name__} is not text or a JSON value; return one of those"
        ) from None


def _as_list(value: Any, name: str) -> list[Any]:
    plain = to_json(value)
    if not isinstance(plain, list):
        raise ValueError(f"{name} must be a list, not {type(value).__name__}")
    return plain


def _first(entry: dict[str, Any], *keys: str) -> Any:
    return next((entry[key] for key in keys if entry.get(key) is not None), None)


def _tool_call(entry: Any) -> ToolCall:
    if isinstance(entry, str):
        return ToolCall(entry)
    call = dict(entry) if isinstance(entry, dict) else {}
    for key in _ENVELOPE_KEYS:
        if isinstance(call.get(key), dict):
            call |= call.pop(key)
    name, call_id = _first(call, *_NAME_KEYS), _first(call, *_ID_KEYS)
    if not isinstance(name, str):
        raise ValueError('each tool call needs a name, as in {"name": "search", "arguments": {...}}')
    return ToolCall(
        name, _arguments(call), None if call_id is None else str(call_id), _first(call, *_RESULT_KEYS)
    )


def _arguments(call: dict[str, Any]) -> Any:
    given = [call[key] for key in _ARGUMENT_KEYS if call.get(key) is not None]
    given = [_parsed_or_raw(one) if isinstance(one, str) else one for one in given]
    if given:
        return next(filter(None, given), given[0])
    # They may be under a key that is not known here. As text they are shown, and no ban takes them as safe.
    known = (*_NAME_KEYS, *_ID_KEYS, *_RESULT_KEYS)
    unread = {
        key: value
        for key, value in call.items()
        if value not in (None, "", {}, []) and key not in known and not _ABOUT_A_CALL.fullmatch(key)
    }
    return as_text(unread) if unread else None


def _parsed_or_raw(arguments: str) -> Any:
    try:
        return to_json(msgspec.json.decode(arguments)) if arguments.strip() else {}
    except (ValueError, RecursionError):
        return arguments


def _passage(entry: Any) -> Passage:
    if isinstance(entry, str):
        return Passage(entry)
    fields = entry if isinstance(entry, dict) else {}
    text, passage_id = (
        _first(fields, "text", "content", "page_content"),
        _first(fields, "id", "source", "url"),
    )
    if not isinstance(text, str | None) or (text is None and passage_id is None):
        raise ValueError('each passage must be text, or an object such as {"id": "faq-3", "text": "..."}')
    return Passage(text or "", None if passage_id is None else str(passage_id))
