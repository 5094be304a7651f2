"""A provider's model as a target, and its table as users write it."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

import msgspec
from msgspec import field
from msgspec.structs import replace

from goldgate.config import Config, read_table
from goldgate.decoding import read_text
from goldgate.errors import InputError
from goldgate.phrasing import quote
from goldgate.records.cases import Tool
from goldgate.records.hashes import content_hash
from goldgate.records.responses import Request, Response, Usage
from goldgate.records.runs import TargetInfo
from goldgate.targets.base import TargetError, note_usage
from goldgate.targets.credentials import check_headers, read_environment
from goldgate.targets.http import (
    HttpClient,
    RemoteTarget,
    ServerReply,
    account_name,
    is_done_marker,
    merge_headers,
    parse_json,
)
from goldgate.targets.http_errors import body_error, reply_error
from goldgate.targets.prompt_builder import PromptBuilder
from goldgate.targets.providers.endpoints import EndpointSettings, find_endpoint
from goldgate.targets.providers.presets import is_same_model, split_model
from goldgate.targets.providers.prices import Pricer
from goldgate.targets.providers.protocol import DONE, MALFORMED, Json, camel_case, text_or_none
from goldgate.targets.sse import Event
from goldgate.targets.templates import expand_environment, variable_names

_SET_ELSEWHERE = {
    "model": "model",
    "messages": "prompt",
    "input": "prompt",
    "contents": "prompt",
    "stream": "stream",
    "api_key": "api_key_env",
}
_COMMON_PARAMS = {"temperature", "top_p", "seed", "max_tokens", "max_completion_tokens", "reasoning_effort"}
# goldgate adds to these, so their type matters before the provider sees them.
_PARAM_TYPES: dict[str, type] = {
    "text": dict,
    "outputConfig": dict,
    "generationConfig": dict,
    "inferenceConfig": dict,
    "additionalModelRequestFields": dict,
    "toolConfig": dict,
    "tools": list,
    "include": list,
}


class ModelSettings(EndpointSettings, frozen=True):
    system: str | None = None
    system_file: str | None = None
    prompt: str | None = None
    prompt_file: str | None = None
    params: dict[str, Any] = field(default_factory=dict)
    aliases: tuple[str, ...] = ()
    tools: tuple[Tool, ...] = ()
    json_schema: dict[str, Any] | None = None
    stream: bool = False

    def recorded(self) -> dict[str, Any]:
        """What a run keeps: long texts as hashes, headers by name."""
        hashed = {
            "system": self.system,
            "prompt": self.prompt,
            "tools": self.tools,
            "json_schema": self.json_schema,
        }
        shown = {
            "params": self.params,
            "aliases": list(self.aliases),
            "headers": sorted(self.headers),
            "stream": self.stream,
        }
        shown |= {f"{name}_hash": content_hash(value) for name, value in hashed.items() if value}
        return {name: value for name, value in shown.items() if value}


def read_model_settings(table: dict[str, Any], config: Config, place: str) -> ModelSettings:
    """The result holds the contents of `system_file` and `prompt_file` as `system` and `prompt`."""
    if "api_key" in table or not re.fullmatch(r"[A-Za-z_]\w*", str(table.get("api_key_env") or "unset")):
        raise InputError(
            f'{place}: keys come from the environment. Name the variable: api_key_env = "MY_KEY".'
        )
    for name in sorted(_COMMON_PARAMS & table.keys()):
        raise InputError(
            f"{place}: {name} is sent to the model, so it belongs in params = {{ {name} = ... }}."
        )
    settings = read_table(table, ModelSettings, place)
    _check_params(settings.params, place)
    check_headers(settings.headers, place)
    prompt = _text_or_file("prompt", settings.prompt, settings.prompt_file, config, place)
    if prompt is not None and not variable_names(prompt):
        raise InputError(f"{place}: the prompt would be the same for every case. Put {{{{input}}}} in it.")
    system = _text_or_file("system", settings.system, settings.system_file, config, place)
    return replace(settings, system=system, prompt=prompt)


def _check_params(params: dict[str, Any], place: str) -> None:
    for name, value in params.items():
        if name in _SET_ELSEWHERE:
            raise InputError(
                f'{place}: "{name}" cannot be in params. Use the target\'s {_SET_ELSEWHERE[name]}.'
            )
        if not isinstance(value, wanted := _PARAM_TYPES.get(camel_case(name), object)):
            raise InputError(f"{place}: params.{name} must be a {'list' if wanted is list else 'table'}.")


def _text_or_file(key: str, text: str | None, file: str | None, config: Config, place: str) -> str | None:
    if file is None:
        return text
    if text is not None:
        raise InputError(f"{place}: give {key} or {key}_file, not both.")
    # The same file must make the same prompt, whichever editor or system last saved it.
    return re.sub(r"\r\n?", "\n", read_text(config.root / file)).rstrip("\n")


class ModelTarget(RemoteTarget):
    def __init__(self, settings: ModelSettings, config: Config, place: str) -> None:
        self.provider, model = split_model(settings.model, place)
        name = f"{self.provider.name}:{model}"
        self.endpoint = find_endpoint(self.provider, model, settings, place)
        self.protocol = self.provider.protocol(model, settings.params, settings.json_schema, settings.stream)
        self.address = self.endpoint.url(self.protocol.path)
        self.account = account_name(self.address, self.endpoint.key_variable)
        environment = read_environment(settings.headers, name)
        self._own_headers = {
            key: expand_environment(text, environment) for key, text in settings.headers.items()
        }
        self.headers = merge_headers(self.endpoint.headers(self.protocol), self._own_headers)
        self._accepted_names = (model, *settings.aliases)
        self._sent_settings = {*settings.params, *self.protocol.params}
        self._prompts = PromptBuilder(settings.system, settings.prompt, settings.tools)
        self.case_variables = variable_names([settings.system, settings.prompt])
        self._pricer = Pricer(self.provider, self.endpoint.base_url, self._accepted_names, config)
        self.info = TargetInfo("model", name, {"base_url": self.endpoint.shown_url, **settings.recorded()})

    @classmethod
    def from_table(cls, table: dict[str, Any], config: Config, place: str) -> Self:
        """Raises MissingKeyError when all that is wrong is an unset variable."""
        return cls(read_model_settings(table, config, place), config, place)

    async def open(self, concurrency: int, timeout_s: float) -> None:
        await self._pricer.load()
        if self.endpoint.cloud:
            # Signing in takes seconds that no answer should be charged for. The first call reports a failure.
            with suppress(TargetError, TimeoutError):
                await asyncio.wait_for(self.endpoint.cloud.credential(), timeout_s)
        await super().open(concurrency, timeout_s)

    def cache_key(self, request: Request) -> Any:
        try:
            body = self.protocol.request_body(self._prompts.build(request))
        except TargetError:
            return None
        return {
            # Either may hold a secret, and either may choose what answers.
            "route": content_hash([str(self.address), self._own_headers]),
            "accepted_names": self._accepted_names,
            "body": body,
        }

    async def ask(self, client: HttpClient, request: Request) -> Response:
        prompt = self._prompts.build(request)
        body = msgspec.json.encode(self.protocol.request_body(prompt))
        streamed: list[Event] = []
        try:
            response = self._read(
                await self.endpoint.send(client, "POST", self.address, self.headers, body, streamed)
            )
            self.protocol.check_prompt_was_read(prompt, response)
            return response
        except TargetError as failure:
            if not (failure.response and failure.response.usage) and (spent := self._spent_on(streamed)):
                failure.response = replace(failure.response or Response(), **spent)
            raise
        except asyncio.CancelledError as cancelled:
            note_usage(cancelled, (self._spent_on(streamed) or {}).get("usage"))
            raise

    def _read(self, reply: ServerReply) -> Response:
        if not reply.ok:
            raise self._with_advice(reply_error(reply, self._sent_settings), reply.status)
        with self._expecting_protocol(reply):
            document, first_token_ms = self._read_document(reply)
            accounting = self._accounting(document)
        accounting["first_token_ms"] = first_token_ms
        try:
            return replace(self._read_answer(document, accounting["model"], reply), **accounting)
        except TargetError as failure:
            failure.response = replace(failure.response or Response(), **accounting)
            raise

    def _accounting(self, document: Json) -> dict[str, Any]:
        """As fields of a Response."""
        served = text_or_none(document.get(self.protocol.model_field))
        usage = self.protocol.read_usage(document)
        return {"usage": usage, "cost_usd": self._pricer.cost_usd(usage, served, document), "model": served}

    def _spent_on(self, streamed: list[Event]) -> dict[str, Any] | None:
        """The accounting of a stream that gave no answer, from what it had reported by then."""
        try:
            events = [event for event, _ in _decoded(streamed)]
            spent = self._accounting(self.protocol.envelope(events))
            # Text that was generated is billed, so without a count its cost is unknown, not nothing.
            was_billed = spent["usage"] or any(map(self.protocol.carries_token, events))
        except MALFORMED:
            return None
        return spent | {"usage": spent["usage"] or Usage()} if was_billed else None

    def _read_document(self, reply: ServerReply) -> tuple[Json, float | None]:
        """The reply as one JSON object, and for a stream the time to its first token."""
        if reply.events is None:
            return parse_json(reply.body), None
        timed = list(_decoded(reply.events))
        events = [event for event, _ in timed]
        failure = next(
            (event for event in events if event.get("error") or event.get("type") == "error"), None
        )
        if failure is not None:
            return failure | {"error": failure.get("error") or failure}, None
        document = self.protocol.join_events(events)
        if document is None:
            raise TargetError("transport", "the stream ended before the answer did", retryable=True)
        return document, next((ms for event, ms in timed if self.protocol.carries_token(event)), None)

    def _read_answer(self, document: Json, served: str | None, reply: ServerReply) -> Response:
        if document.get("error"):
            raise body_error(document, reply.status, reply.headers, self._sent_settings)
        if served and not any(is_same_model(name, served) for name in self._accepted_names):
            raise TargetError(
                "schema",
                f"asked for the model {quote(self.protocol.model)}, but {quote(served)} answered. "
                f"If you meant that one, say so with --alias, or aliases = [{quote(served)}] in its table",
                stops_run=True,
            )
        with self._expecting_protocol(reply):
            response = self.protocol.read_answer(document)
        if response.finish_reason == "length":
            where = "" if response.text.strip() else " before any answer was written"
            message = f"the token limit was reached{where}; raise the parameter {self.protocol.token_limit}"
            raise TargetError("truncated", message, response=response)
        return response

    @contextmanager
    def _expecting_protocol(self, reply: ServerReply) -> Iterator[None]:
        try:
            yield
        except MALFORMED:
            arrived = reply.text if reply.events is None else "\n".join(event.data for event in reply.events)
            message = f"the reply is not what {self.provider.name} sends: {quote(arrived, 300)}"
            raise TargetError("schema", message) from None

    def _with_advice(self, failure: TargetError, status: int) -> TargetError:
        if failure.error.category == "authentication" and self.endpoint.cloud:
            advice = f"check that your {self.endpoint.cloud.name} may call this model"
        elif failure.error.category == "authentication":
            variable = self.endpoint.key_variable
            advice = (
                f"check {variable}" if variable else f"no key was sent; set {self.provider.key_variables[0]}"
            )
        elif status == 404:
            advice = f"check the model's name and the base URL, {self.info.settings['base_url']}"
        else:
            return failure
        failure.error = replace(failure.error, message=f"{failure.error.message} ({advice})")
        return failure


def _decoded(events: list[Event]) -> Iterator[tuple[Json, float]]:
    """Each event's JSON and time. A last event that the end of the stream cut in two is left out."""
    for event in events:
        try:
            if event.data:
                yield DONE if is_done_marker(event) else parse_json(event.data), event.arrived_ms
        except ValueError:
            if event is not events[-1] or not event.data.startswith("{"):
                raise
