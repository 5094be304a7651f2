"""What each wire protocol must do with a prompt and a reply, and the parts that they share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from msgspec import Struct
from yarl import URL

from goldgate.records.cases import Image, Tool
from goldgate.records.responses import Message, Response, ToolCall, Usage, as_text
from goldgate.targets.base import TargetError
from goldgate.targets.endings import is_normal_ending
from goldgate.targets.http import parse_json

Json = dict[str, Any]

DONE: Json = {}
"""Stands for the `[DONE]` line among a stream's events."""
MALFORMED = (AttributeError, LookupError, TypeError, ValueError)
"""What reading a reply of the wrong shape raises."""


class Prompt(Struct, frozen=True, gc=False):
    """One call's content, with its templates filled in."""

    system: str | None
    messages: Sequence[Message]
    images: Sequence[Image] = ()
    tools: Sequence[Tool] = ()
    seed: int | None = None

    def with_images(self) -> Iterator[tuple[Message, Sequence[Image]]]:
        """Each message and its images, which belong to the first thing that the user says."""
        first = next((message for message in self.messages if message.role == "user"), None)
        for message in self.messages:
            yield message, self.images if message is first else ()

    def turns(
        self, blocks_of: Callable[[Message, Sequence[Image]], list[Json]]
    ) -> list[tuple[str, list[Json]]]:
        """Roles and blocks for the protocols in which user and assistant alternate, and no turn is empty."""
        turns: list[tuple[str, list[Json]]] = []
        for message, images in self.with_images():
            role = "assistant" if message.role == "assistant" else "user"
            if role == "assistant" and not (message.tool_calls or as_text(message.content).strip()):
                continue
            if not turns or turns[-1][0] != role:
                turns.append((role, []))
            turns[-1][1].extend(blocks_of(message, images))
        return turns


class ModelPage(NamedTuple):
    names: list[str]
    next_query: dict[str, str] | None = None


class WireProtocol(ABC):
    """Its readers need not check a reply's shape: the caller catches MALFORMED."""

    model_field = "model"
    token_limit = "max_tokens"
    """The parameter that caps the reply's length."""
    has_logprobs = True

    def __init__(
        self, model: str, params: Json, json_schema: Json | None = None, stream: bool = False
    ) -> None:
        self.model = model
        self.stream = stream
        self.params = self.wire_params(dict(params), json_schema)

    @abstractmethod
    def wire_params(self, params: Json, json_schema: Json | None) -> Json:
        """The user's parameters under this protocol's names."""

    @property
    @abstractmethod
    def path(self) -> str: ...

    def headers(self, key: str | None) -> dict[str, str]:
        return {"Authorization": f"Bearer {key}"} if key else {}

    @abstractmethod
    def request_body(self, prompt: Prompt) -> Json: ...

    @abstractmethod
    def read_usage(self, reply: Json) -> Usage | None:
        """Apart from `read_answer`, since a reply that holds no answer is still paid for."""

    @abstractmethod
    def read_answer(self, reply: Json) -> Response:
        """A reply that hit the token limit has the finish reason "length"."""

    @abstractmethod
    def carries_token(self, event: Json) -> bool:
        """Whether a streamed event holds generated text, reasoning or part of a call."""

    @abstractmethod
    def join_events(self, events: list[Json]) -> Json | None:
        """The reply as it would have been without streaming, or None if the stream stops short."""

    def envelope(self, events: list[Json]) -> Json:
        """What the events so far say of the reply apart from its content, such as its model and usage."""
        return {key: value for event in events for key, value in event.items() if value}

    def check_prompt_was_read(self, prompt: Prompt, response: Response) -> None:
        """Raises TargetError if the server answered only a part of the prompt."""
        return

    def model_lists(self, default: URL) -> list[URL]:
        return [default]

    def read_model_page(self, reply: Any) -> ModelPage:
        if isinstance(reply, list):  # Together's
            return ModelPage([model["id"] for model in reply])
        names = [model["id"] for model in reply["data"] or ()]
        return ModelPage(names, {"after_id": reply["last_id"]} if reply.get("has_more") else None)

    def add_tools(self, body: Json, tools: list[Json]) -> Json:
        """Keeps the provider's own tools, such as web search, which users list in `params`."""
        return body | {"tools": [*body.get("tools", ()), *tools]} if tools else body


def blocked(reason: str, text: str = "") -> TargetError:
    message = f"the provider blocked the request or its answer ({reason})"
    return TargetError("blocked", message, response=Response(text, refused=True))


def worst_ending(pieces: list[Json], field: str) -> Json:
    """Of the streamed pieces that say how the answer ended, the first to report a fault, or else the last."""
    endings = [piece for piece in pieces if piece.get(field)]
    return next((end for end in endings if not is_normal_ending(end[field])), endings[-1] if endings else {})


def camel_case(name: str) -> str:
    return re.sub(r"_(\w)", lambda found: found[1].upper(), name)


def count(holder: Any, *path: str) -> int | None:
    """The token count at `path`, or None where there is none that makes sense."""
    for key in path:
        holder = holder.get(key) if isinstance(holder, dict) else None
    if isinstance(holder, float) and holder.is_integer():
        holder = int(holder)
    return holder if type(holder) is int and 0 <= holder < 2**53 else None


def openai_usage(usage: Any, input_name: str, output_name: str) -> Usage | None:
    if not isinstance(usage, dict):
        return None
    read, written = count(usage, input_name), count(usage, output_name)
    if read and written is not None:
        # xAI and Gemini bill reasoning as output, but count it in the total only.
        written = max(written, (count(usage, "total_tokens") or 0) - read)
    return Usage(
        input_tokens=read,
        output_tokens=written,
        cache_read_tokens=count(usage, f"{input_name}_details", "cached_tokens"),
        cache_write_tokens=count(usage, f"{input_name}_details", "cache_write_tokens"),
        reasoning_tokens=count(usage, f"{output_name}_details", "reasoning_tokens"),
    )


def openai_logprobs(entries: Sequence[Json]) -> list[Json]:
    return [
        {
            "token": entry["token"],
            "logprob": entry["logprob"],
            "top": {other["token"]: other["logprob"] for other in entry.get("top_logprobs") or ()},
        }
        for entry in entries
    ]


def tool_call(name: Any, arguments: Any, call_id: Any) -> ToolCall:
    """Arguments that are not JSON stay as text: that is a bad answer for the checks to judge."""
    if not isinstance(name, str):
        raise TypeError("a tool call has no name")
    if isinstance(arguments, str):
        try:
            arguments = parse_json(arguments) if arguments.strip() else {}
        except ValueError:
            return ToolCall(name, arguments, text_or_none(call_id))
    return ToolCall(name, {} if arguments is None else arguments, text_or_none(call_id))


def call_id(call: ToolCall) -> str:
    """Some compatible servers give calls no id, yet want one on the result."""
    return call.id or f"call_{call.name}"


def answered_call(message: Message) -> ToolCall:
    assert message.answers_call is not None, "a tool message says which call it answers"
    return message.answers_call


def parameters_of(tool: Tool) -> Json:
    return tool.parameters or {"type": "object", "properties": {}}


def described(tool: Tool) -> Json:
    return {"name": tool.name, "description": tool.description} if tool.description else {"name": tool.name}


def text_or_none(value: Any) -> str | None:
    return value if isinstance(value, str) and value else None


def extras_of(**values: Any) -> Json | None:
    return {name: value for name, value in values.items() if value} or None


def kept(message: Message, name: str) -> Any:
    """What `extras_of` stored under `name` when the provider sent this message."""
    return (message.extras or {}).get(name)
