"""OpenAI Responses."""

from collections.abc import Sequence

from goldgate.records.cases import Image
from goldgate.records.responses import Message, Response, Usage, as_text
from goldgate.targets.base import TargetError
from goldgate.targets.providers import protocol
from goldgate.targets.providers.protocol import Json, Prompt, WireProtocol
from goldgate.targets.providers.schemas import openai_schema_format

_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")


class OpenAIResponses(WireProtocol):
    token_limit = "max_output_tokens"

    def wire_params(self, params: Json, json_schema: Json | None) -> Json:
        if "max_tokens" in params:
            params.setdefault("max_output_tokens", params.pop("max_tokens"))
        if params.pop("logprobs", False):
            params["include"] = [*params.get("include", ()), "message.output_text.logprobs"]
        if json_schema is not None:
            schema_format = {"type": "json_schema", **openai_schema_format(json_schema)}
            params["text"] = {**params.get("text", {}), "format": schema_format}
        return params | {"stream": True} if self.stream else params

    @property
    def path(self) -> str:
        return "responses"

    def request_body(self, prompt: Prompt) -> Json:
        items = [item for message, images in prompt.with_images() for item in _items(message, images)]
        body = {"model": self.model, "input": items, **self.params}
        if prompt.system:
            body["instructions"] = prompt.system
        # Left out, `strict` would rewrite the tool's schema so that every parameter is required.
        tools = [
            {
                "type": "function",
                **protocol.described(t),
                "parameters": protocol.parameters_of(t),
                "strict": False,
            }
            for t in prompt.tools
        ]
        return self.add_tools(body, tools)

    def read_usage(self, reply: Json) -> Usage | None:
        return protocol.openai_usage(reply.get("usage"), "input_tokens", "output_tokens")

    def read_answer(self, reply: Json) -> Response:
        output = reply["output"]
        messages = [item for item in output if item["type"] == "message"]
        # Some models narrate their work in messages of their own before the answer.
        answers = [item for item in messages if item.get("phase") != "commentary"] or messages
        parts = [part for item in answers for part in item["content"]]
        texts = [part for part in parts if part["type"] == "output_text"]
        refusal = "".join(part["refusal"] for part in parts if part["type"] == "refusal")
        reasoning = [item for item in output if item["type"] == "reasoning"]
        thoughts = [
            part["text"] for item in reasoning for part in item.get("content") or item.get("summary") or ()
        ]
        calls = tuple(
            protocol.tool_call(item["name"], item.get("arguments"), item.get("call_id"))
            for item in output
            if item["type"] == "function_call"
        )
        phase = answers[-1].get("phase") if answers else None
        return Response(
            refusal or "".join(part["text"] for part in texts),
            reasoning="\n\n".join(thoughts) or None,
            tool_calls=calls,
            finish_reason="length" if self._hit_limit(reply) else "tool_calls" if calls else "stop",
            refused=bool(refusal),
            extras=protocol.extras_of(
                logprobs=protocol.openai_logprobs([e for part in texts for e in part.get("logprobs") or ()]),
                responses_output=calls and (reasoning or phase) and output,
                responses_phase=phase,
            ),
        )

    def _hit_limit(self, reply: Json) -> bool:
        """Raises TargetError when the reply is unfinished for any other reason."""
        status = reply.get("status") or "completed"
        reason = (reply.get("incomplete_details") or {}).get("reason")
        if reason == "content_filter":
            raise protocol.blocked(reason)
        if status == "incomplete":
            if reason not in (None, "max_output_tokens"):
                raise TargetError("truncated", f"the provider left the answer incomplete ({reason})")
            return True
        if status != "completed":
            raise TargetError(
                "transport", f'the response has the status "{status}"', retryable=status == "failed"
            )
        # llama.cpp calls a cut answer complete, and sends no `incomplete_details` at all.
        limit, used = self.params.get(self.token_limit), protocol.count(reply, "usage", "output_tokens")
        return "incomplete_details" not in reply and limit is not None and used == limit

    def carries_token(self, event: Json) -> bool:
        return bool(event.get("delta"))

    def envelope(self, events: list[Json]) -> Json:
        return super().envelope([event["response"] for event in events if "response" in event])

    def join_events(self, events: list[Json]) -> Json | None:
        reply = next((event["response"] for event in events if event.get("type") in _LAST_EVENTS), None)
        if reply is None or reply.get("output"):
            return reply
        # Some servers do not repeat in the last event what they have already streamed.
        items = [event["item"] for event in events if event.get("type") == "response.output_item.done"]
        return {**reply, "output": items}


def _items(message: Message, images: Sequence[Image]) -> list[Json]:
    text = as_text(message.content)
    if message.role == "tool":
        call_id = protocol.call_id(protocol.answered_call(message))
        return [{"type": "function_call_output", "call_id": call_id, "output": text}]
    if output := protocol.kept(message, "responses_output"):
        return list(output)
    if images:
        parts: list[Json] = [{"type": "input_text", "text": text}] if text else []
        parts += [{"type": "input_image", "image_url": i.data_url, "detail": "auto"} for i in images]
        return [{"type": "message", "role": message.role, "content": parts}]
    said = (
        [{"type": "message", "role": message.role, "content": text}] if text or not message.tool_calls else []
    )
    if said and (phase := protocol.kept(message, "responses_phase")):
        said[0]["phase"] = phase
    return said + [
        {
            "type": "function_call",
            "call_id": protocol.call_id(c),
            "name": c.name,
            "arguments": as_text(c.arguments),
        }
        for c in message.tool_calls
    ]
