"""Finds out whether a provider or a target can be reached, and which models it offers."""

import asyncio
from typing import Literal
from uuid import uuid4

from msgspec import UNSET, Struct, UnsetType, convert, to_builtins
from msgspec.structs import replace
from yarl import URL

from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.phrasing import counted, quote
from goldgate.records.cases import Case
from goldgate.records.responses import Request, Trace
from goldgate.records.results import Attempt
from goldgate.redaction import redact, redact_json
from goldgate.targets.base import Target, TargetError, timed_out
from goldgate.targets.http import HttpClient, RemoteTarget, parse_json
from goldgate.targets.http_errors import reply_error
from goldgate.targets.model import ModelTarget
from goldgate.targets.providers.endpoints import Endpoint, EndpointSettings, find_endpoint
from goldgate.targets.providers.presets import PROVIDERS, Provider, find_provider
from goldgate.targets.providers.protocol import MALFORMED, WireProtocol
from goldgate.targets.retries import call_with_retries
from goldgate.targets.spec import TargetSpec
from goldgate.targets.traced import TracedTarget

_MAX_PAGES = 500


class ConnectionFailure(Struct, frozen=True):
    category: str
    """An error category, or "setup" when no call could be made."""
    message: str


class ProviderStatus(Struct, frozen=True):
    name: str
    status: Literal["ok", "failed", "not_configured"]
    base_url: str | None = None
    key_variable: str | None = None
    models: list[str] | None = None
    error: ConnectionFailure | None = None
    credentials: str | None = None
    """The cloud's, where they are used in place of a key."""


class ConnectionCheck(Struct, frozen=True):
    target: str
    status: Literal["ok", "failed"]
    answer: str | None = None
    served_model: str | None = None
    latency_ms: float | None = None
    cost_usd: float | None = None
    error: ConnectionFailure | None = None
    trace: Trace | UnsetType = UNSET


class Diagnosis(Struct, frozen=True, kw_only=True):
    schema: str = "goldgate.doctor/v1"
    ok: bool
    providers: list[ProviderStatus] = []
    checks: list[ConnectionCheck] = []


class Doctor(Struct, frozen=True):
    config: Config
    question: str
    timeout_s: float

    async def examine_all(self) -> Diagnosis:
        # openai-responses shares its address and key with openai.
        providers = [provider for name, provider in PROVIDERS.items() if name != "openai-responses"]
        kinds = {"model", "url", "trace", *(("python", "cmd") if self.config.file.run.trace else ())}
        remote = [name for name, table in self.config.file.targets.items() if table.keys() & kinds]
        statuses = await asyncio.gather(*map(self._status_if_configured, providers))
        checks = await asyncio.gather(*map(self._check_configured, remote))
        outcomes = {status.status for status in statuses} | {check.status for check in checks}
        return Diagnosis(ok="ok" in outcomes and "failed" not in outcomes, providers=statuses, checks=checks)

    async def examine_provider(self, name: str, base_url: str | None, key_variable: str | None) -> Diagnosis:
        provider = find_provider(name, "--provider")
        status = await _provider_status(provider, base_url, key_variable, self.timeout_s)
        return Diagnosis(ok=status.status == "ok", providers=[status])

    async def examine_model(self, model: str, base_url: str | None, key_variable: str | None) -> Diagnosis:
        """The answer alone decides, since a working server need not list its models."""
        table = {"model": model, "base_url": base_url, "api_key_env": key_variable}
        target = ModelTarget.from_table(table, self.config, "--model")
        status = await _provider_status(
            target.provider, base_url, key_variable, self.timeout_s, target.protocol.model
        )
        check = await _check_connection(target.info.name, target, self.question, self.timeout_s)
        return Diagnosis(ok=check.status == "ok", providers=[status], checks=[check])

    async def examine_target(self, spec: TargetSpec) -> Diagnosis:
        target = spec.build(self.config)
        check = await _check_connection(spec.name or target.info.name, target, self.question, self.timeout_s)
        return Diagnosis(ok=check.status == "ok", checks=[check])

    async def _status_if_configured(self, provider: Provider) -> ProviderStatus:
        if not provider.is_configured:
            return ProviderStatus(provider.name, "not_configured")
        return await _provider_status(provider, None, None, self.timeout_s)

    async def _check_configured(self, name: str) -> ConnectionCheck:
        try:
            return (await self.examine_target(TargetSpec(name=name))).checks[0]
        except InputError as error:
            return ConnectionCheck(name, "failed", error=_failure(error))


async def _provider_status(
    provider: Provider, base_url: str | None, key_variable: str | None, timeout_s: float, model: str = ""
) -> ProviderStatus:
    """Many servers list their models to anyone, so a list does not prove that the key works."""
    status = ProviderStatus(provider.name, "ok")
    try:
        endpoint = find_endpoint(
            provider,
            "" if provider.name == "azure" else model,
            EndpointSettings(model, base_url, key_variable),
            provider.name,
        )
        status = replace(
            status,
            base_url=endpoint.shown_url,
            key_variable=endpoint.key_variable,
            credentials=endpoint.cloud and endpoint.cloud.name,
        )
        async with asyncio.timeout(timeout_s):
            return replace(status, models=await _list_models(provider.protocol(model, {}), endpoint))
    except TimeoutError:
        return replace(status, status="failed", error=_failure(timed_out(timeout_s)))
    except (InputError, TargetError) as error:
        return replace(status, status="failed", error=_failure(error))


async def _check_connection(name: str, target: Target, question: str, timeout_s: float) -> ConnectionCheck:
    """Asks one case, without retries. `question` also stands in for each variable of a template."""
    asked = target.inner if isinstance(target, TracedTarget) else target
    names = asked.case_variables if isinstance(asked, RemoteTarget) else ()
    case = Case("doctor", question, vars=dict.fromkeys(names, question))
    request = Request(case, question, run_id=uuid4().hex)
    attempts: list[Attempt] = []
    try:
        await target.open(1, timeout_s)
        response = await call_with_retries(target, request, timeout_s, 0, attempts)
    except TargetError as error:
        # A limit that suits the suite's short answers may cut this one, which still proves the connection.
        if error.error.category != "truncated" or error.response is None:
            return ConnectionCheck(name, "failed", cost_usd=attempts[0].cost_usd, error=_failure(error))
        response = error.response
    finally:
        await target.close()
    answer = redact(response.text)
    check = ConnectionCheck(name, "ok", answer, response.model, attempts[0].latency_ms, response.cost_usd)
    if response.trace is None:
        return check
    trace = convert(redact_json(to_builtins(response.trace)), Trace)
    if trace.gap:
        return replace(check, status="failed", error=ConnectionFailure("trace", trace.gap), trace=trace)
    return replace(check, trace=trace)


async def _list_models(protocol: WireProtocol, endpoint: Endpoint) -> list[str]:
    urls = protocol.model_lists(endpoint.url("models"))
    client = HttpClient(urls[0])
    try:
        return sorted({name for url in urls for name in await _read_list(client, url, protocol, endpoint)})
    finally:
        await client.close()


async def _read_list(client: HttpClient, url: URL, protocol: WireProtocol, endpoint: Endpoint) -> list[str]:
    names: list[str] = []
    query: dict[str, str] | None = {}
    for _ in range(_MAX_PAGES):
        reply = await endpoint.send(client, "GET", url.update_query(query), endpoint.headers(protocol))
        if not reply.ok:
            raise reply_error(reply)
        try:
            page, query = protocol.read_model_page(parse_json(reply.body))
            names += (redact(str(name)) for name in page)
        except MALFORMED:
            raise TargetError("schema", f"the reply is not a list of models: {quote(reply.text)}") from None
        if query is None:
            return names
    raise TargetError("schema", f"the list of models had not ended after {counted(_MAX_PAGES, 'page')}")


def _failure(error: InputError | TargetError) -> ConnectionFailure:
    if isinstance(error, TargetError):
        return ConnectionFailure(error.error.category, redact(error.error.message))
    return ConnectionFailure("setup", redact(str(error)))
