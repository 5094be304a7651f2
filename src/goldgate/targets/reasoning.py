"""Keeps a model's reasoning out of the answer that gets scored."""

import re

import msgspec

from goldgate.records.responses import Response
from goldgate.targets.base import TargetError
from goldgate.targets.endings import refuse_if_unfinished

_NAMES = ("think", "thinking", "reasoning", "thought", "seed:think", "mm:think")
_CLOSING_MARKS = {
    **{f"<{name}>": f"</{name}>" for name in _NAMES},
    "[think]": "[/think]",  # Magistral
    "◁think▷": "◁/think▷",  # Kimi
    "<|start_thinking|>": "<|end_thinking|>",  # Command
    "<|begin_of_thought|>": "<|end_of_thought|>",  # OpenThinker
    "<|inner_prefix|>": "<|inner_suffix|>",  # Apertus
    "<|channel>thought": "<channel|>",  # Gemma
}
_OPENING = rf"(?ai)\s*({'|'.join(map(re.escape, _CLOSING_MARKS))})"
_CLOSING = f"(?ai){'|'.join(map(re.escape, _CLOSING_MARKS.values()))}"
_AROUND_THE_ANSWER = r"(?i)<\|(?:start|begin|end)_(?:of_)?(?:response|solution|text)\|>"
# gpt-oss writes messages, each on a channel. The prompt may hold the start of the first.
_CHANNEL = r"(?:<\|start\|>[^<]*)?<\|channel\|>\s*+(\w++)(?:[^<]|<\|constrain\|>)*+<\|message\|>"
_END_OF_MESSAGE = r"<\|(?:end|return|call)\|>"


def split_reasoning(response: Response) -> Response:
    """Moves reasoning from the start of the answer into `reasoning`.

    A block later in the text belongs to the answer. Raises TargetError for an answer that was cut off.
    """
    answer = response.answer
    if isinstance(answer, str):
        if "<" in answer or "[" in answer or "◁" in answer:
            response = _without_channels(response, answer) or _without_think_blocks(response, answer)
        elif "assistantfinal" in answer:
            response = _without_channels(response, answer) or response
    if response.finish_reason:
        refuse_if_unfinished(response, response.finish_reason)
    return response


def _without_channels(response: Response, text: str) -> Response | None:
    if text.startswith("analysis") and "assistantfinal" in text:
        # What is left of the marks when a server drops special tokens.
        thought, _, answer = text.removeprefix("analysis").rpartition("assistantfinal")
        return _with_reasoning(response, [thought], answer.lstrip())
    if "<|channel|>" not in text:
        return None
    before, *rest = re.split(_CHANNEL, text)
    if not rest or (before.strip() and not before.rstrip().endswith("<|end|>")):
        return None
    messages = [
        (channel, re.sub(_END_OF_MESSAGE, "", body))
        for channel, body in zip(["analysis", *rest[::2]], [before, *rest[1::2]], strict=True)
    ]
    thoughts = [body for channel, body in messages if channel != "final"]
    answers = [body.strip() for channel, body in messages if channel == "final"]
    if not (answers or response.tool_calls):
        raise _unfinished(response, thoughts, "the final channel never began")
    return _with_reasoning(response, thoughts, "\n\n".join(answers))


def _without_think_blocks(response: Response, text: str) -> Response:
    thoughts: list[str] = []
    position = 0
    opening = re.compile(_OPENING)
    if not opening.match(text) and (closed := _unopened_block(text)):
        thoughts, position = [text[: closed.start()]], closed.end()
    while opened := opening.match(text, position):
        mark = re.escape(_CLOSING_MARKS[opened[1].lower()])
        closing = re.compile(mark, re.IGNORECASE).search(text, opened.end())
        if closing is None:
            if opened[1].startswith("[") and not opened[1].isupper():
                break  # "[Think] again" is prose.
            thoughts.append(text[opened.end() :])
            raise _unfinished(response, thoughts, f"the {opened[1]} block never closed")
        thoughts.append(text[opened.end() : closing.start()])
        position = closing.end()
    if not thoughts:
        return response
    return _with_reasoning(response, thoughts, re.sub(_AROUND_THE_ANSWER, "", text[position:]).lstrip())


def _unopened_block(text: str) -> re.Match[str] | None:
    """Some chat templates put the opening mark in the prompt, so that only the closing one arrives."""
    for closed in re.finditer(_CLOSING, text):
        if _is_mentioned(text[max(0, closed.start() - 2) : closed.start()], text[closed.end() :][:2]):
            continue
        opening = next(mark for mark, end in _CLOSING_MARKS.items() if end == closed[0].lower())
        before = text[: closed.start()].lower()
        # With attributes too, as in an answer that is XML.
        was_opened = opening in before or f"{opening[:-1]} " in before
        return None if was_opened else closed
    return None


def _is_mentioned(before: str, after: str) -> bool:
    """An answer about such marks quotes one, or uses it as a word in the middle of a sentence."""
    if before[-1:] in ("`", '"', "'") and after[:1] == before[-1:]:
        return True
    goes_on = after[:1] in tuple(".,;:)?") or (after[:1] == " " and after[1:].islower())
    return bool(goes_on and re.fullmatch(r"[\w,:] |.?\(", before))


def _unfinished(response: Response, thoughts: list[str], what: str) -> TargetError:
    message = f"{what}, so there is no answer; raise the target's max_tokens"
    return TargetError("truncated", message, response=_with_reasoning(response, thoughts, ""))


def _with_reasoning(response: Response, thoughts: list[str], answer: str) -> Response:
    parts = [part.strip() for part in (response.reasoning or "", *thoughts) if part.strip()]
    return msgspec.structs.replace(response, answer=answer, reasoning="\n\n".join(parts) or None)
