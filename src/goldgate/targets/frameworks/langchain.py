"""LangChain's messages, and the states and streams of LangGraph that hold them."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from typing import Any

from msgspec.structs import replace

from goldgate.records.responses import Passage, Response, ToolCall
from goldgate.targets.frameworks.objects import counted_usage, is_a, lone_reply, tool_call, whole_run

_ANSWER_KEYS = ("structured_response", "answer", "final_answer", "output")
_QUESTION_KEYS = ("question", "input", "query")


def read(value: Any, questions: Sequence[Any]) -> Response | None:
    if is_a(value, "langgraph", "GraphOutput"):
        return read(value.value, questions) or Response(value.value)
    if is_a(value, "langchain_core", "AIMessage"):
        return lone_reply(replace(_reply(value), answer=_text(value), tool_calls=tuple(_calls([value]))))
    return _state(value, questions) if isinstance(value, Mapping) else None


def read_stream(pieces: Sequence[Any], questions: Sequence[Any]) -> Response | None:
    """For every `stream_mode`, for `astream_events`, and for a list of messages."""
    last = pieces[-1]
    if isinstance(last, dict) and {"event", "run_id", "data"} <= last.keys():
        output = last["data"].get("output")
        return read(output, questions) or Response(output)
    if all(is_a(piece, "langchain_core", "AIMessageChunk") for piece in pieces) and len(_merged(pieces)) == 1:
        return read(reduce(operator.add, pieces), questions)
    if all(is_a(piece, "langchain_core", "AddableDict") for piece in pieces):
        whole = reduce(operator.add, pieces)
        return read(whole, questions) or Response(whole)
    found = list(_within(pieces))
    if not (messages := _merged([one for one in found if _is_message(one)])):
        return None
    state = {key: one[key] for one in found if isinstance(one, Mapping) for key in _ANSWER_KEYS if key in one}
    documents = [one for one in found if _is_document(one)]
    return _state(state | {"messages": messages, "documents": documents}, questions)


def _is_message(value: Any) -> bool:
    return is_a(value, "langchain_core", "BaseMessage")


def _is_document(value: Any) -> bool:
    return is_a(value, "langchain_core", "Document")


def _within(value: Any, depth: int = 7) -> Iterator[Any]:
    yield value
    if depth and isinstance(value, Mapping | list | tuple):
        for inner in value.values() if isinstance(value, Mapping) else value:
            yield from _within(inner, depth - 1)


def _merged(messages: Sequence[Any]) -> list[Any]:
    """A stream gives one message in chunks, or whole many times over, or both."""
    chunks: dict[Any, list[Any]] = {}
    for message in messages:
        chunks.setdefault(message.id or id(message), []).append(message)
    merged = []
    for parts in chunks.values():
        whole = [part for part in parts if not is_a(part, "langchain_core", "BaseMessageChunk")]
        merged.append(whole[-1] if whole else reduce(operator.add, parts))
    return merged


def _state(state: Mapping[Any, Any], questions: Sequence[Any]) -> Response | None:
    """None for a dict of the user's own, which stays the answer."""
    lists = [value for value in state.values() if isinstance(value, list | tuple)]
    own = state.get("messages")
    messages = [one for one in own if _is_message(one)] if isinstance(own, list) else []
    messages = _this_turn(messages, questions)
    lists += [one.artifact for one in messages if isinstance(getattr(one, "artifact", None), list)]
    documents = [one for values in lists for one in values if _is_document(one)]
    passages = tuple(dict.fromkeys(map(_passage, documents))) or None
    answer = next((state[key] for key in _ANSWER_KEYS if state.get(key) not in (None, "")), None)
    answer = _text(answer) if _is_message(answer) else answer
    if not (isinstance(own, list) and any(map(_is_message, own))):
        is_retrieval = passages and answer is not None and any(key in state for key in _QUESTION_KEYS)
        return Response(answer, passages=passages) if is_retrieval else None
    replies = [one for one in messages if is_a(one, "langchain_core", "AIMessage")]
    if answer is None:
        # A tool's message is the last where the tool returns directly to the user.
        ended_by_tool = messages and is_a(messages[-1], "langchain_core", "ToolMessage")
        answer = _text(messages[-1]) if ended_by_tool else _text(replies[-1]) if replies else ""
    # A message that the graph's own code wrote names no model and cost nothing.
    of_models = [_reply(one) for one in replies if one.usage_metadata or one.response_metadata]
    return replace(whole_run(of_models, answer, _calls(messages)), passages=passages)


def _this_turn(messages: list[Any], questions: Sequence[Any]) -> list[Any]:
    """Not simply those after the last human message: a graph may write such messages to itself."""
    human = [n for n, message in enumerate(messages) if is_a(message, "langchain_core", "HumanMessage")]
    same = [n for n in human if messages[n].content == questions[-1]]
    places = same[: questions.count(questions[-1])] or human[: len(questions)]
    return messages[places[-1] + 1 :] if places else messages


def _calls(messages: Sequence[Any]) -> Iterator[ToolCall]:
    for position, message in enumerate(messages):
        for call in (*getattr(message, "tool_calls", ()), *getattr(message, "invalid_tool_calls", ())):
            later = (one for one in messages[position:] if getattr(one, "tool_call_id", "") == call["id"])
            yield tool_call(
                call["name"] or "", call["args"], call["id"], getattr(next(later, None), "content", None)
            )


def _text(message: Any) -> str:
    """Content may be a list of blocks, of which reasoning and calls are no part of the answer."""
    blocks = [message.content] if isinstance(message.content, str) else message.content
    return "".join(
        block if isinstance(block, str) else block["text"] if block.get("type") == "text" else ""
        for block in blocks
    )


def _reply(message: Any) -> Response:
    about, used = message.response_metadata, message.usage_metadata or {}
    given, made = used.get("input_token_details") or {}, used.get("output_token_details") or {}
    details = given.get("cache_read"), given.get("cache_creation"), made.get("reasoning")
    cut = (about.get("incomplete_details") or {}).get("reason")
    return Response(
        usage=counted_usage(used.get("input_tokens"), used.get("output_tokens"), *details),
        finish_reason=about.get("finish_reason")
        or about.get("stop_reason")
        or about.get("done_reason")
        or cut,
        model=about.get("model_name") or about.get("model"),
    )


def _passage(document: Any) -> Passage:
    name = document.id or document.metadata.get("id") or document.metadata.get("source")
    return Passage(document.page_content, None if name is None else str(name))
