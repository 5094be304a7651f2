"""Where a model's calls go, and how each attempt proves who is calling."""

import os
import re
from collections.abc import Mapping
from typing import Annotated, NamedTuple
from urllib.parse import quote as percent_encode

from msgspec import Meta, field
from yarl import URL

from goldgate.config import Settings
from goldgate.errors import InputError
from goldgate.phrasing import quote
from goldgate.redaction import redact
from goldgate.targets.credentials import MissingKeyError, is_set, read_environment, read_key, recordable_url
from goldgate.targets.http import HttpClient, ServerReply, check_url
from goldgate.targets.providers.anthropic import AnthropicMessages
from goldgate.targets.providers.cloud_auth import AwsAuth, CloudAuth, EntraAuth, GoogleAuth
from goldgate.targets.providers.gemini import Gemini
from goldgate.targets.providers.presets import Provider
from goldgate.targets.providers.protocol import WireProtocol
from goldgate.targets.providers.vertex import takes_api_key
from goldgate.targets.sse import Event
from goldgate.targets.templates import expand_environment

_FULL_PATH = re.compile(r"/(chat/completions|responses|messages)$")
_AWS_REGION = re.compile(r"(?:^arn:[\w-]+:bedrock:|bedrock-runtime(?:-fips)?\.)([a-z]+(?:-[a-z]+)+-\d+)")
# Not all of azure.com, under which anyone can run a server that would then be sent the user's token.
_AZURE_MODEL_DOMAINS = (".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com")
_ONLY_FOR = {"api_version": ("azure",), "region": ("bedrock", "vertex"), "project": ("vertex",)}


class EndpointSettings(Settings, frozen=True):
    model: str
    base_url: str | None = None
    api_key_env: str | None = None
    api_version: str | None = None
    """Azure's dated API, in place of its /openai/v1."""
    region: Annotated[str, Meta(min_length=1)] | None = None
    project: Annotated[str, Meta(min_length=1)] | None = None
    cloud_auth: bool | None = None
    """Whether to sign in with the cloud's library. By default, only where there is no key."""
    headers: dict[str, str] = field(default_factory=dict)


class Endpoint(NamedTuple):
    base_url: URL
    key_variable: str | None = None
    key: str | None = None
    is_token: bool = False
    """The key is an access token, and so goes in `Authorization` whatever the protocol."""
    cloud: CloudAuth | None = None

    @property
    def shown_url(self) -> str:
        """The base URL, with no secret in it."""
        return redact(recordable_url(str(self.base_url)))

    def url(self, path: str) -> URL:
        """`path` may be percent-encoded already, and stays so."""
        path, _, query = path.partition("?")
        whole = f"{self.base_url.raw_path.rstrip('/')}/{percent_encode(path, safe='/:@%')}"
        url = self.base_url.with_path(whole, encoded=True)
        return url.with_query(self.base_url.query).update_query(query or {})

    def headers(self, protocol: WireProtocol) -> dict[str, str]:
        """Those that are the same for every attempt."""
        if self.is_token:
            return protocol.headers(None) | {"Authorization": f"Bearer {self.key}"}
        return protocol.headers(self.key)

    async def send(
        self,
        client: HttpClient,
        method: str,
        url: URL,
        headers: Mapping[str, str],
        body: bytes | None = None,
        streamed: list[Event] | None = None,
    ) -> ServerReply:
        """A cloud's credential can lapse before its time, so a refused one is replaced, once."""
        if self.cloud is None:
            return await client.send(method, url, headers, body, streamed=streamed)
        credential = await self.cloud.credential()
        signed = self.cloud.sign(credential, method, url, headers, body)
        reply = await client.send(method, url, signed, body, streamed=streamed)
        has_lapsed = reply.status == 401 or (reply.status == 403 and "expired" in reply.text.lower())
        if has_lapsed and (renewed := await self.cloud.credential(refused=credential)) != credential:
            signed = self.cloud.sign(renewed, method, url, headers, body)
            return await client.send(method, url, signed, body, streamed=streamed)
        return reply


def find_endpoint(provider: Provider, model: str, settings: EndpointSettings, place: str) -> Endpoint:
    """Makes no call. Raises MissingKeyError when all that is wrong is an unset variable."""
    for key, providers in _ONLY_FOR.items():
        if getattr(settings, key) and provider.name not in providers:
            raise InputError(f"{place}: {key} is for {' and '.join(providers)} only.")
    if settings.cloud_auth and settings.api_key_env:
        raise InputError(f"{place}: give api_key_env or cloud_auth, not both.")
    given = _given_url(provider, settings, place)
    if provider.name == "bedrock":
        return _bedrock(provider, model, given, settings, place)
    if provider.name == "vertex":
        return _vertex(provider, model, given, settings, place)
    if given is None and provider.default_url is None:
        message = f"{place} needs a base URL, or the environment variable {provider.url_variable}."
        raise MissingKeyError(message, provider.url_variable)
    url = _versioned(given or URL(provider.default_url or ""), provider)
    if provider.name == "azure" and (version := settings.api_version or os.environ.get("OPENAI_API_VERSION")):
        root = url.path.partition("/openai")[0]
        url = (
            url.with_path(f"{root}/openai/deployments/{model}") if model else url.with_path(f"{root}/openai")
        )
        url = url.with_query({"api-version": version})
    is_azure = (url.host or "").endswith(".azure.com")
    is_vendor = is_azure or (not provider.self_hosted and url.host == URL(provider.default_url or "").host)
    cloud = None
    if _is_at(url, _AZURE_MODEL_DOMAINS) or (
        settings.cloud_auth and (provider.name == "azure" or is_azure or (given and not is_vendor))
    ):
        service = "ai" if provider.name == "anthropic" else "cognitiveservices"
        cloud = EntraAuth(f"https://{service}.azure.com/.default")
    elif settings.cloud_auth:
        raise InputError(f"{place}: cloud_auth is for bedrock, vertex, and models at an address on Azure.")
    return _authenticated(provider, url, cloud, is_vendor, settings, place)


def _authenticated(
    provider: Provider,
    url: URL,
    cloud: CloudAuth | None,
    is_vendor: bool,
    settings: EndpointSettings,
    place: str,
) -> Endpoint:
    """Credentials are demanded only at the vendor's own address, or when the settings name them."""
    if not settings.cloud_auth:
        if variable := settings.api_key_env or provider.key_variable:
            return Endpoint(url, variable, read_key(variable, place), variable in provider.token_variables)
        if url.raw_user or any(n.lower().endswith(("authorization", "api-key")) for n in settings.headers):
            return Endpoint(url)
    may_sign_in = cloud is not None and settings.cloud_auth is not False
    if cloud and may_sign_in and cloud.is_installed:
        return Endpoint(url, cloud=cloud)
    if not (is_vendor or settings.cloud_auth):
        return Endpoint(url)
    variable = (*provider.key_variables, *provider.token_variables)[0]
    if cloud and may_sign_in:
        key = "" if settings.cloud_auth else f"the environment variable {variable}, or "
        message = f"{place} needs {key}the library for {cloud.name}: pip install 'goldgate[{cloud.extra}]'."
        raise MissingKeyError(message, variable)
    return Endpoint(url, variable, read_key(variable, place))


def _bedrock(
    provider: Provider, model: str, given: URL | None, settings: EndpointSettings, place: str
) -> Endpoint:
    cloud = AwsAuth()
    named = _AWS_REGION.search((given and given.host) or "") or _AWS_REGION.match(model)
    cloud.region = _region(provider, settings.region or (named[1] if named else None), place)
    endpoint = _authenticated(
        provider, given or URL(), cloud, _is_at(given, ".amazonaws.com"), settings, place
    )
    if cloud.region is None and (given is None or endpoint.cloud):
        try:
            cloud.region = cloud.profile_region() if cloud.is_installed else None
        except ValueError as error:
            raise InputError(f"{place}: {error}. Check AWS_PROFILE.") from None
        if cloud.region is None:
            message = f"{place} needs the environment variable AWS_REGION, or a region in its table."
            raise MissingKeyError(message, "AWS_REGION")
    return endpoint._replace(base_url=given or URL(f"https://bedrock-runtime.{cloud.region}.amazonaws.com"))


def _vertex(
    provider: Provider, model: str, given: URL | None, settings: EndpointSettings, place: str
) -> Endpoint:
    if not takes_api_key(model):
        provider = provider._replace(key_variables=())
    region = _region(provider, settings.region, place) or "global"
    host = {"global": "aiplatform", "us": "aiplatform.us.rep", "eu": "aiplatform.eu.rep"}.get(region)
    url = given or URL(f"https://{host or f'{region}-aiplatform'}.googleapis.com")
    endpoint = _authenticated(provider, url, GoogleAuth(), _is_at(given, ".googleapis.com"), settings, place)
    path = url.path.rstrip("/")
    if "/projects/" not in path:
        path = path if re.search(r"/v\d\w*$", path) else f"{path}/v1"
        if project := _setting(settings.project, provider.project_variables, place):
            path += f"/projects/{project}/locations/{region}"
        elif endpoint.is_token or endpoint.cloud or not takes_api_key(model):  # An API key names its project.
            variable = provider.project_variables[0]
            raise MissingKeyError(
                f"{place} needs the environment variable {variable}, or a project in its table.", variable
            )
    return endpoint._replace(base_url=url.with_path(path).with_query(url.query))


def _is_at(given: URL | None, domain: str | tuple[str, ...]) -> bool:
    return given is None or (given.host or "").endswith(domain)


def _setting(value: str | None, variables: tuple[str, ...], place: str) -> str | None:
    if value is not None:
        names = read_environment(value, place, secret=False)
        return expand_environment(value, names).strip()
    return next((os.environ[name].strip() for name in variables if is_set(name)), None)


def _region(provider: Provider, given: str | None, place: str) -> str | None:
    """It becomes part of the host that credentials are sent to."""
    region = _setting(given, provider.region_variables, place)
    if region is not None and not re.fullmatch(r"[a-z][a-z0-9-]*", region):
        example = "us-east-1" if provider.name == "bedrock" else "us-central1"
        raise InputError(f"{place}: {quote(region)} is not a region. Write it like {example}.")
    return region


def _given_url(provider: Provider, settings: EndpointSettings, place: str) -> URL | None:
    if settings.base_url is not None:
        return check_url(
            expand_environment(settings.base_url, read_environment(settings.base_url, place)), place
        )
    if not is_set(provider.url_variable):
        return None
    address = os.environ[provider.url_variable].strip()
    if provider.name == "ollama" and "://" not in address:
        address = f"http://{address}" if re.search(r":\d+$", address) else f"http://{address}:11434"
    return check_url(address, provider.url_variable)


def _versioned(url: URL, provider: Provider) -> URL:
    """Adds the version to a path in the form that the vendor's SDK takes, and to a bare host."""
    path = url.path.rstrip("/")
    sdk_adds_version = provider.protocol in (AnthropicMessages, Gemini)
    if _FULL_PATH.search(path):
        path = _FULL_PATH.sub("", path)
    elif not path or (sdk_adds_version and not re.search(r"/v\d\w*$", path)):
        path += provider.version_path
    return url.with_path(path).with_query(url.query)
