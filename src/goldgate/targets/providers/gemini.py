"""Gemini generateContent."""

from collections.abc import Sequence
from itertools import pairwise

from goldgate.records.cases import Image
from goldgate.records.responses import Message, Response, ToolCall, Usage, as_text
from goldgate.targets.base import TargetError
from goldgate.targets.endings import read_ending
from goldgate.targets.providers import protocol
from goldgate.targets.providers.protocol import Json, ModelPage, Prompt, WireProtocol

_OUTSIDE_GENERATION_CONFIG = {
    "cachedContent",
    "labels",
    "safetySettings",
    "serviceTier",
    "toolConfig",
    "tools",
}
_RENAMED = {"max_tokens": "maxOutputTokens", "stop": "stopSequences", "top_logprobs": "logprobs"}


class Gemini(WireProtocol):
    model_field = "modelVersion"

    def wire_params(self, params: Json, json_schema: Json | None) -> Json:
        if isinstance(params.get("logprobs"), bool):
            params["responseLogprobs"] = params.pop("logprobs")
        if isinstance(params.get("stop"), str):
            params["stop"] = [params["stop"]]
        renamed = {_RENAMED.get(name) or protocol.camel_case(name): value for name, value in params.items()}
        config = dict(renamed.pop("generationConfig", {}))
        config |= {name: value for name, value in renamed.items() if name not in _OUTSIDE_GENERATION_CONFIG}
        if json_schema is not None:
            config |= {"responseMimeType": "application/json", "responseJsonSchema": json_schema}
        outside = {name: value for name, value in renamed.items() if name in _OUTSIDE_GENERATION_CONFIG}
        return outside | {"generationConfig": config} if config else outside

    @property
    def resource(self) -> str:
        return self.model if "/" in self.model else f"models/{self.model}"

    @property
    def path(self) -> str:
        return f"{self.resource}:{'streamGenerateContent?alt=sse' if self.stream else 'generateContent'}"

    def headers(self, key: str | None) -> dict[str, str]:
        return {"x-goog-api-key": key} if key else {}

    def request_body(self, prompt: Prompt) -> Json:
        contents = [
            {"role": "model" if role == "assistant" else role, "parts": parts}
            for role, parts in prompt.turns(_parts)
        ]
        for asked, answered in pairwise(contents):
            # Signed parts go back as they came, so an id that was made up here would match no call.
            if not any("id" in part.get("functionCall", ()) for part in _parts_of({"content": asked})):
                for part in _parts_of({"content": answered}):
                    part.get("functionResponse", {}).pop("id", None)
        body = {"contents": contents, **self.params}
        if prompt.system:
            body["systemInstruction"] = {"parts": [{"text": prompt.system}]}
        if prompt.seed is not None:
            body["generationConfig"] = {"seed": prompt.seed, **self.params.get("generationConfig", {})}
        functions = [
            protocol.described(tool) | {"parametersJsonSchema": protocol.parameters_of(tool)}
            for tool in prompt.tools
        ]
        return self.add_tools(body, [{"functionDeclarations": functions}] if functions else [])

    def read_usage(self, reply: Json) -> Usage | None:
        usage = reply.get("usageMetadata")
        prompt_tokens = protocol.count(usage, "promptTokenCount")
        if prompt_tokens is None:
            return None
        # Gemini leaves out a count that is zero, and counts thoughts apart from the answer.
        thoughts = protocol.count(usage, "thoughtsTokenCount")
        return Usage(
            input_tokens=prompt_tokens + (protocol.count(usage, "toolUsePromptTokenCount") or 0),
            output_tokens=(protocol.count(usage, "candidatesTokenCount") or 0) + (thoughts or 0),
            cache_read_tokens=protocol.count(usage, "cachedContentTokenCount"),
            reasoning_tokens=thoughts,
        )

    def read_answer(self, reply: Json) -> Response:
        if block_reason := (reply.get("promptFeedback") or {}).get("blockReason"):
            raise protocol.blocked(block_reason)
        candidate = reply["candidates"][0]
        parts = _parts_of(candidate)
        text = "".join(part.get("text", "") for part in parts if not part.get("thought"))
        calls = tuple(
            protocol.tool_call(call["name"], call.get("args"), call.get("id"))
            for part in parts
            if (call := part.get("functionCall"))
        )
        is_signed = any("thoughtSignature" in part for part in parts)
        return Response(
            text,
            reasoning="".join(part.get("text", "") for part in parts if part.get("thought")) or None,
            tool_calls=calls,
            finish_reason=_finish_reason(candidate.get("finishReason"), text, calls),
            extras=protocol.extras_of(
                logprobs=_logprobs(candidate.get("logprobsResult") or {}),
                gemini_parts=calls and is_signed and parts,
            ),
        )

    def carries_token(self, event: Json) -> bool:
        return any(_parts_of(candidate) for candidate in event.get("candidates") or ())

    def join_events(self, events: list[Json]) -> Json | None:
        reply = self.envelope(events)
        candidates = [event["candidates"][0] for event in events if event.get("candidates")]
        ending = protocol.worst_ending(candidates, "finishReason")
        if not ending:
            return reply if (reply.get("promptFeedback") or {}).get("blockReason") else None
        logprobs = {
            field: [entry for c in candidates for entry in (c.get("logprobsResult") or {}).get(field, ())]
            for field in ("chosenCandidates", "topCandidates")
        }
        parts = [part for candidate in candidates for part in _parts_of(candidate)]
        return reply | {"candidates": [ending | {"content": {"parts": parts}, "logprobsResult": logprobs}]}

    def read_model_page(self, reply: Json) -> ModelPage:
        names = [model["name"].removeprefix("models/") for model in reply.get("models", ())]
        token = reply.get("nextPageToken")
        return ModelPage(names, {"pageToken": token} if token else None)


def _parts_of(candidate: Json) -> list[Json]:
    return (candidate.get("content") or {}).get("parts") or []


def _finish_reason(reason: str | None, text: str, calls: Sequence[ToolCall]) -> str | None:
    if not (reason or text or calls):
        raise TargetError("schema", "the provider gave no usable answer, and no finish reason")
    return read_ending(reason or "STOP", text, bool(calls))


def _logprobs(result: Json) -> list[Json]:
    rivals = [step.get("candidates", ()) for step in result.get("topCandidates", ())]
    return [
        {
            "token": chosen.get("token", ""),
            "logprob": chosen.get("logProbability", 0.0),
            "top": {
                rival.get("token", ""): rival.get("logProbability", 0.0)
                for rival in (rivals[position] if position < len(rivals) else ())
            },
        }
        for position, chosen in enumerate(result.get("chosenCandidates", ()))
    ]


def _parts(message: Message, images: Sequence[Image]) -> list[Json]:
    if message.role == "tool":
        result = message.content if isinstance(message.content, dict) else {"output": message.content}
        return [{"functionResponse": _identified(protocol.answered_call(message)) | {"response": result}}]
    if signed_parts := protocol.kept(message, "gemini_parts"):
        return list(signed_parts)
    parts: list[Json] = [{"inlineData": {"mimeType": i.media_type, "data": i.data_base64}} for i in images]
    text = as_text(message.content)
    if text or not (images or message.tool_calls):
        parts.append({"text": text})
    return parts + [
        {"functionCall": _identified(call) | {"args": call.arguments}} for call in message.tool_calls
    ]


def _identified(call: ToolCall) -> Json:
    return {"name": call.name, "id": call.id} if call.id else {"name": call.name}
