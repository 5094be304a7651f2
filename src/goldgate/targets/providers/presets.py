"""The providers that `PROVIDER:NAME` can name: each one's address and key, and how models are named."""

import os
import re
from functools import lru_cache
from typing import NamedTuple

from yarl import URL

from goldgate.errors import InputError, did_you_mean
from goldgate.targets.credentials import MissingKeyError, is_set, read_key
from goldgate.targets.http import check_url
from goldgate.targets.providers.anthropic import AnthropicMessages
from goldgate.targets.providers.gemini import Gemini
from goldgate.targets.providers.openai_chat import AzureChat, OpenAIChat
from goldgate.targets.providers.openai_responses import OpenAIResponses
from goldgate.targets.providers.protocol import WireProtocol

_MONTH = r"(?:0[1-9]|1[0-2])"
_DAY = r"(?:0[1-9]|[12]\d|3[01])"
# 2024-08-06, 20250514, 0613, 05-20, 2407, 09-2025, and Gemini's revisions such as 001.
_SNAPSHOT = rf"[-@](?:20\d\d-?{_MONTH}-?{_DAY}|{_MONTH}-?{_DAY}|2\d{_MONTH}|{_MONTH}-20\d\d|00\d)"
# Ways to ask for a family's newest snapshot, or for OpenRouter's routing, that replies leave out.
_REQUEST_ONLY = re.compile(r"(-latest|(?<=\d)-0|:(free|nitro|floor|online))$")


class Provider(NamedTuple):
    name: str
    protocol: type[WireProtocol]
    default_url: str | None
    url_variable: str
    key_variables: tuple[str, ...]
    version_path: str = "/v1"
    self_hosted: bool = False
    """Needs no key, and has no public price."""

    @property
    def key_variable(self) -> str | None:
        """The first of the usual variables that is set."""
        return next(filter(is_set, self.key_variables), None)

    @property
    def configured_by(self) -> str:
        """The variable that a new user sets first."""
        return self.url_variable if self.self_hosted or not self.default_url else self.key_variables[0]

    @property
    def is_configured(self) -> bool:
        return self.key_variable is not None or is_set(self.url_variable)


_OPENAI = Provider("openai", OpenAIChat, "https://api.openai.com", "OPENAI_BASE_URL", ("OPENAI_API_KEY",))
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
    Provider("azure", AzureChat, None, "AZURE_OPENAI_ENDPOINT", ("AZURE_OPENAI_API_KEY",), "/openai/v1"),
    Provider(
        "ollama", OpenAIChat, "http://127.0.0.1:11434", "OLLAMA_HOST", ("OLLAMA_API_KEY",), self_hosted=True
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

_FULL_PATH = re.compile(r"/(chat/completions|responses|messages)$")


class Endpoint(NamedTuple):
    base_url: URL
    key_variable: str | None
    key: str | None

    def url(self, path: str) -> URL:
        relative = URL(path)
        return (self.base_url / relative.path).with_query({**self.base_url.query, **relative.query})

    def for_azure_deployment(self, deployment: str, api_version: str) -> "Endpoint":
        root = self.base_url.path.partition("/openai")[0]
        url = self.base_url.with_path(f"{root}/openai/deployments/{deployment}")
        return self._replace(base_url=url.with_query({"api-version": api_version}))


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


def find_endpoint(
    provider: Provider, base_url: str | None, key_variable: str | None, place: str, key_optional: bool = False
) -> Endpoint:
    """A key is demanded only at the vendor's own address, or when `key_variable` names one."""
    url = _base_url(provider, base_url, place)
    is_vendor = not provider.self_hosted and url.host == URL(provider.default_url or "").host
    key_variable = key_variable or provider.key_variable
    if key_variable is None and not key_optional and (is_vendor or (url.host or "").endswith(".azure.com")):
        key_variable = provider.key_variables[0]
    return Endpoint(url, key_variable, read_key(key_variable, place) if key_variable else None)


def _base_url(provider: Provider, given: str | None, place: str) -> URL:
    if given is not None:
        url = check_url(given, place)
    elif is_set(provider.url_variable):
        address = os.environ[provider.url_variable].strip()
        if provider.name == "ollama" and "://" not in address:
            address = f"http://{address}" if re.search(r":\d+$", address) else f"http://{address}:11434"
        url = check_url(address, provider.url_variable)
    elif provider.default_url:
        url = URL(provider.default_url)
    else:
        raise MissingKeyError(
            f"{place} needs a base URL, or the environment variable {provider.url_variable}.",
            str(provider.url_variable),
        )
    return url.with_path(_versioned(url.path.rstrip("/"), provider)).with_query(url.query)


def _versioned(path: str, provider: Provider) -> str:
    """Adds the version to a path in the form that the vendor's SDK takes, and to a bare host."""
    if _FULL_PATH.search(path):
        return _FULL_PATH.sub("", path)
    sdk_adds_version = provider.protocol in (AnthropicMessages, Gemini)
    if not path or (sdk_adds_version and not re.search(r"/v\d\w*$", path)):
        return path + provider.version_path
    return path


@lru_cache(maxsize=256)
def is_same_model(requested: str, served: str) -> bool:
    """True for the same name or a dated snapshot of it. gpt-4o-mini is not gpt-4o."""
    requested, served = _plain(requested), _plain(served)
    families = {requested, _REQUEST_ONLY.sub("", requested)}
    if re.search(f"{_SNAPSHOT}$", requested):
        return served in families
    return any(re.fullmatch(f"{re.escape(family)}(?:{_SNAPSHOT})?", served) for family in families)


def _plain(name: str) -> str:
    return name.strip().lower().removeprefix("models/").removesuffix(":latest")
