"""The providers that `PROVIDER:NAME` can name: each one's address and key, and how models are named."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from goldgate.errors import InputError, did_you_mean
from goldgate.targets.credentials import is_set
from goldgate.targets.providers.anthropic import AnthropicMessages
from goldgate.targets.providers.bedrock import BedrockConverse
from goldgate.targets.providers.gemini import Gemini
from goldgate.targets.providers.openai_chat import AzureChat, MistralChat, OllamaChat, OpenAIChat
from goldgate.targets.providers.openai_responses import OpenAIResponses
from goldgate.targets.providers.protocol import WireProtocol
from goldgate.targets.providers.vertex import vertex_protocol

_MONTH = r"(?:0[1-9]|1[0-2])"
_DAY = r"(?:0[1-9]|[12]\d|3[01])"
# 2024-08-06, 20250514, 0613, 05-20, 2407, 09-2025, and Gemini's revisions such as 001.
_SNAPSHOT = rf"[-@](?:20\d\d-?{_MONTH}-?{_DAY}|{_MONTH}-?{_DAY}|2\d{_MONTH}|{_MONTH}-20\d\d|00\d)"
# Ways to ask for a family's newest snapshot, or for OpenRouter's routing, that replies leave out.
_REQUEST_ONLY = re.compile(r"(-latest|(?<=\d)-0|:(free|nitro|floor|online))$")


class Provider(NamedTuple):
    name: str
    protocol: Callable[..., WireProtocol]
    default_url: str | None
    url_variable: str
    key_variables: tuple[str, ...]
    version_path: str = "/v1"
    self_hosted: bool = False
    """Needs no key, and has no public price."""
    token_variables: tuple[str, ...] = ()
    """Hold an access token, which is preferred to a key."""
    region_variables: tuple[str, ...] = ()
    project_variables: tuple[str, ...] = ()
    seller: str | None = None
    """Its id in genai-prices, for a cloud that is also reached at private addresses."""

    @property
    def key_variable(self) -> str | None:
        """The first of the usual variables that is set."""
        return next(filter(is_set, (*self.token_variables, *self.key_variables)), None)

    @property
    def needs_url(self) -> bool:
        return self.self_hosted or not (self.default_url or self.region_variables)

    @property
    def configured_by(self) -> str:
        """The variable that a new user sets first."""
        return self.url_variable if self.needs_url else self.key_variables[0]

    @property
    def is_configured(self) -> bool:
        return self.key_variable is not None or is_set(self.url_variable)


_OPENAI = Provider("openai", OpenAIChat, "https://api.openai.com", "OPENAI_BASE_URL", ("OPENAI_API_KEY",))
_COMPATIBLE_HOSTS = {
    "cerebras": "https://api.cerebras.ai/v1",
    "deepinfra": "https://api.deepinfra.com/v1/openai",
    "deepseek": "https://api.deepseek.com/v1",
    "fireworks": "https://api.fireworks.ai/inference/v1",
    "groq": "https://api.groq.com/openai/v1",
    "mistral": "https://api.mistral.ai/v1",
    "moonshot": "https://api.moonshot.ai/v1",
    "together": "https://api.together.xyz/v1",
    "xai": "https://api.x.ai/v1",
}
_ALL = (
    _OPENAI,
    _OPENAI._replace(name="openai-responses", protocol=OpenAIResponses),
    Provider(
        "anthropic",
        AnthropicMessages,
        "https://api.anthropic.com",
        "ANTHROPIC_BASE_URL",
        ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
    ),
    Provider(
        "gemini",
        Gemini,
        "https://generativelanguage.googleapis.com",
        "GOOGLE_GEMINI_BASE_URL",
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        "/v1beta",
    ),
    Provider(
        "openrouter",
        OpenAIChat,
        "https://openrouter.ai/api/v1",
        "OPENROUTER_BASE_URL",
        ("OPENROUTER_API_KEY",),
    ),
    Provider(
        "azure",
        AzureChat,
        None,
        "AZURE_OPENAI_ENDPOINT",
        ("AZURE_OPENAI_API_KEY",),
        "/openai/v1",
        token_variables=("AZURE_OPENAI_AD_TOKEN",),
    ),
    Provider(
        "bedrock",
        BedrockConverse,
        None,
        "AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
        ("AWS_BEARER_TOKEN_BEDROCK",),
        region_variables=("AWS_REGION", "AWS_DEFAULT_REGION"),
        seller="aws",
    ),
    Provider(
        "vertex",
        vertex_protocol,
        None,
        "GOOGLE_VERTEX_BASE_URL",
        ("VERTEX_API_KEY",),
        token_variables=("GOOGLE_OAUTH_ACCESS_TOKEN",),
        region_variables=("GOOGLE_CLOUD_LOCATION", "CLOUD_ML_REGION"),
        project_variables=("GOOGLE_CLOUD_PROJECT", "ANTHROPIC_VERTEX_PROJECT_ID"),
        seller="google",
    ),
    *(
        Provider(
            name,
            MistralChat if name == "mistral" else OpenAIChat,
            url,
            f"{name.upper()}_BASE_URL",
            (f"{name.upper()}_API_KEY",),
            "/openai/v1" if name == "groq" else "/v1",
        )
        for name, url in _COMPATIBLE_HOSTS.items()
    ),
    Provider(
        "ollama", OllamaChat, "http://127.0.0.1:11434", "OLLAMA_HOST", ("OLLAMA_API_KEY",), self_hosted=True
    ),
    Provider(
        "vllm", OpenAIChat, "http://127.0.0.1:8000", "VLLM_BASE_URL", ("VLLM_API_KEY",), self_hosted=True
    ),
    Provider(
        "llamacpp",
        OpenAIChat,
        "http://127.0.0.1:8080",
        "LLAMACPP_BASE_URL",
        ("LLAMA_API_KEY",),
        self_hosted=True,
    ),
)
PROVIDERS = {provider.name: provider for provider in _ALL}


def find_provider(name: str, place: str) -> Provider:
    if name.lower() not in PROVIDERS:
        hint = did_you_mean(name, PROVIDERS) or " For a compatible server, use openai:NAME with its base URL."
        raise InputError(f'{place}: no provider is named "{name}". Known: {", ".join(PROVIDERS)}.{hint}')
    return PROVIDERS[name.lower()]


def split_model(reference: str, place: str) -> tuple[Provider, str]:
    provider, _, name = (part.strip() for part in reference.partition(":"))
    if not name:
        example = f"{provider}:NAME" if provider in PROVIDERS else f"openai:{provider or 'NAME'}"
        raise InputError(
            f"{place}: name the provider and the model, as in {example}. `goldgate doctor` lists the models."
        )
    return find_provider(provider, place), name


@lru_cache(maxsize=256)
def is_same_model(requested: str, served: str) -> bool:
    """True for the same name or a dated snapshot of it. gpt-4o-mini is not gpt-4o."""
    requested, served = _plain(requested), _plain(served)
    families = {requested, _REQUEST_ONLY.sub("", requested)}
    if re.search(f"{_SNAPSHOT}$", requested):
        return served in families
    return any(re.fullmatch(f"{re.escape(family)}(?:{_SNAPSHOT})?", served) for family in families)


def _plain(name: str) -> str:
    name = name.strip().lower().removeprefix("models/").removesuffix(":latest")
    # Vertex is asked for claude-3-5-sonnet-v2@20241022, and answers as claude-3-5-sonnet-20241022.
    return re.sub(r"(-v\d)?@(?=\d{8}$)", "-", re.sub(r"@(default|latest)$", "", name))
