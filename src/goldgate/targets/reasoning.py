"""Keeps a model's reasoning out of the answer that gets scored."""

import re

import msgspec

from goldgate.records.responses import Response
from goldgate.targets.base import TargetError

_NAMES = "think|thinking|reasoning|thought"


def split_reasoning(response: Response) -> Response:
    """Moves think blocks from the start of the answer into `reasoning`.

    A tag later in the text belongs to the answer. Raises `truncated` for an answer that was cut off.
    """
    answer = response.answer
    if isinstance(answer, str) and "<" in answer:
        response = _without_think_blocks(response, answer)
    if response.finish_reason:
        _refuse_if_cut(response, response.finish_reason.lower())
    return response


def _refuse_if_cut(response: Response, reason: str) -> None:
    """Functions and apps pass on their provider's own word for it."""
    if reason in ("length", "max_tokens", "max_output_tokens", "model_context_window_exceeded"):
        message = "the answer was cut off at the token limit; raise the target's max_tokens"
        raise TargetError("truncated", message, response=response)
    if reason in ("content_filter", "safety"):
        raise TargetError("blocked", f"a content filter stopped the answer ({reason})", response=response)


def _without_think_blocks(response: Response, text: str) -> Response:
    opening = re.compile(rf"\s*<({_NAMES})>", re.IGNORECASE)
    thoughts: list[str] = []
    position = 0
    # Some chat templates put the opening tag in the prompt, so that only the closing one arrives.
    before, closed, after = text.partition("</think>")
    if closed and "<think>" not in before.lower() and (before.endswith("\n") or after.startswith("\n")):
        thoughts, position = [before], len(before + closed)
    while opened := opening.match(text, position):
        closing = re.compile(f"</{opened[1]}>", re.IGNORECASE).search(text, opened.end())
        if closing is None:
            unfinished = _with_reasoning(response, [*thoughts, text[opened.end() :]], "")
            message = (
                f"the <{opened[1]}> block never closed, so there is no answer; raise the target's max_tokens"
            )
            raise TargetError("truncated", message, response=unfinished)
        thoughts.append(text[opened.end() : closing.start()])
        position = closing.end()
    return _with_reasoning(response, thoughts, text[position:].lstrip()) if thoughts else response


def _with_reasoning(response: Response, thoughts: list[str], answer: str) -> Response:
    parts = [part.strip() for part in (response.reasoning or "", *thoughts) if part.strip()]
    return msgspec.structs.replace(response, answer=answer, reasoning="\n\n".join(parts) or None)
