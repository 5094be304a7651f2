"""Vertex AI, which serves each maker's models in that maker's protocol."""

from yarl import URL

from goldgate.targets.providers.anthropic import AnthropicMessages
from goldgate.targets.providers.gemini import Gemini
from goldgate.targets.providers.openai_chat import OpenAIChat
from goldgate.targets.providers.protocol import Json, ModelPage, Prompt, WireProtocol


class _ModelGarden(WireProtocol):
    def model_lists(self, default: URL) -> list[URL]:
        root = default.path.partition("/v1")[0]
        return [default.with_path(f"{root}/v1beta1/publishers/{m}/models") for m in ("google", "anthropic")]

    def read_model_page(self, reply: Json) -> ModelPage:
        names = [model["name"].rpartition("/")[2] for model in reply.get("publisherModels", ())]
        token = reply.get("nextPageToken")
        return ModelPage(names, {"pageToken": token} if token else None)


class VertexGemini(_ModelGarden, Gemini):
    @property
    def resource(self) -> str:
        return self.model if self.model.startswith("endpoints/") else f"publishers/google/models/{self.model}"


class VertexClaude(_ModelGarden, AnthropicMessages):
    last_version_with_sampling = "vertex-2023-10-16"

    @property
    def path(self) -> str:
        action = "streamRawPredict" if self.stream else "rawPredict"
        return f"publishers/anthropic/models/{self.model}:{action}"

    def headers(self, key: str | None) -> dict[str, str]:
        return WireProtocol.headers(self, key)

    def request_body(self, prompt: Prompt) -> Json:
        body = super().request_body(prompt)
        del body["model"]
        return {"anthropic_version": self.version, **body}


class VertexChat(_ModelGarden, OpenAIChat):
    @property
    def path(self) -> str:
        return "endpoints/openapi/chat/completions"


def _protocol_class(model: str) -> type[WireProtocol]:
    if model.startswith("claude"):
        return VertexClaude
    return VertexChat if "/" in model and not model.startswith("endpoints/") else VertexGemini


def vertex_protocol(
    model: str, params: Json, json_schema: Json | None = None, stream: bool = False
) -> WireProtocol:
    return _protocol_class(model)(model, params, json_schema, stream)


def takes_api_key(model: str) -> bool:
    return _protocol_class(model) is VertexGemini
