"""What the providers' words for the end of an answer mean."""

from goldgate.records.responses import Response
from goldgate.targets.base import TargetError

_STOPS = {"stop", "end_turn", "stop_sequence", "eos", "eos_token", "end", "complete", "completed"}
_CALLS = {"tool_calls", "tool_call", "tool_use", "function_call"}
_AT_THE_LIMIT = {"length", "max_tokens", "max_output_tokens", "model_length", "continuation"}
_CUT = {"model_context_window_exceeded", "pause_turn"}
_FILTERED = {
    *("content_filter", "content_filtered", "guardrail_intervened", "model_armor"),
    *("safety", "recitation", "blocklist", "prohibited_content", "spii"),
}
_GAVE_UP = {"error", "abort", "insufficient_system_resource"}
_BROKEN = {
    *("malformed_function_call", "malformed_response", "malformed_model_output", "malformed_tool_use"),
    *("unexpected_tool_call", "too_many_tool_calls", "missing_thought_signature"),
    "schema_enforcement_failed",
}
# In small letters, these could as well be an app's own words for a whole answer.
_BROKEN_IN_CAPITALS = {"LANGUAGE", "ESCALATION", "OTHER"}


def is_normal_ending(reason: str) -> bool:
    return reason.lower() in _STOPS or reason.lower() in _CALLS


def read_ending(reason: str | None, text: str, has_calls: bool) -> str | None:
    """A provider's word as "stop", "tool_calls" or "length". Raises TargetError for any other ending."""
    if not reason:
        return None
    if is_normal_ending(reason):
        if reason.lower() in _CALLS and not (has_calls or text.strip()):
            raise TargetError("schema", f'the reply ends with "{reason}", but holds no tool call')
        return "tool_calls" if has_calls else "stop"
    if reason.lower() in _AT_THE_LIMIT:
        return "length"
    if reason.lower() in _GAVE_UP:
        message = f'the server gave up on the answer (finish reason "{reason}")'
        raise TargetError("transport", message, retryable=True)
    raise _failure(reason, Response(text, refused=_is_filtered(reason)))


def refuse_if_unfinished(response: Response, reason: str) -> None:
    """Functions and apps pass on their provider's word, but may also have words of their own."""
    word = reason.lower()
    if word in _AT_THE_LIMIT:
        message = "the answer was cut off at the token limit; raise the target's max_tokens"
        raise TargetError("truncated", message, response=response)
    if word in _CUT or word in _BROKEN or reason in _BROKEN_IN_CAPITALS or _is_filtered(reason):
        raise _failure(reason, response)


def _is_filtered(reason: str) -> bool:
    return reason.lower().removeprefix("image_") in _FILTERED


def _failure(reason: str, response: Response) -> TargetError:
    if _is_filtered(reason):
        return TargetError("blocked", f"a content filter stopped the answer ({reason})", response=response)
    if reason.lower() in _CUT:
        return TargetError("truncated", f"the answer stopped before its end ({reason})", response=response)
    message = f'the answer did not end normally (finish reason "{reason}")'
    return TargetError("schema", message, response=response)
