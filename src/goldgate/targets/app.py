"""A deployed app, asked over HTTP."""

import asyncio
import re
from functools import partial
from typing import Any, Self
from urllib.parse import quote as percent_encode

import msgspec
from msgspec import field
from yarl import URL

from goldgate.config import Config, Settings, read_table
from goldgate.errors import InputError
from goldgate.json_paths import parse_path
from goldgate.records.hashes import content_hash
from goldgate.records.responses import Request, Response
from goldgate.records.runs import TargetInfo
from goldgate.targets import templates
from goldgate.targets.app_replies import PARTS, ReplyReader, StreamSettings
from goldgate.targets.base import TargetError, note_usage, trace_context
from goldgate.targets.credentials import check_headers, read_environment, recordable_url
from goldgate.targets.http import HttpClient, RemoteTarget, check_url, merge_headers, parse_json
from goldgate.targets.http_errors import reply_error
from goldgate.targets.prompt_builder import PromptBuilder
from goldgate.targets.providers.openai_chat import chat_messages
from goldgate.targets.sse import Event

_METHODS = ("POST", "GET", "PUT", "PATCH")
_BUILT_IN_VARIABLES = {"conversation_id", "system", "images", "tools", "messages"}
_UNCHANGED = PromptBuilder(system_template=None, user_template=None, tools=())
_STRING_OR_BARE_VARIABLE = re.compile(r'"(?:[^"\\]|\\.)*"|' + templates.VARIABLE)


class AppSettings(Settings, frozen=True):
    url: str
    method: str = "POST"
    headers: dict[str, str] = field(default_factory=dict)
    body: str | dict[str, Any] | list[Any] | None = None
    answer: str | None = None
    reasoning: str | None = None
    tool_calls: str | None = None
    passages: str | None = None
    input_tokens: str | None = None
    output_tokens: str | None = None
    cost_usd: str | None = None
    finish_reason: str | None = None
    error: str = "error"
    stream: bool | StreamSettings = False
    cache: bool | str = False
    """Allows replays. Text names the app's version, so that a new one is asked afresh."""


class AppTarget(RemoteTarget):
    def __init__(self, settings: AppSettings, place: str) -> None:
        self._method = settings.method.upper()
        if self._method not in _METHODS:
            raise InputError(f"{place}: method must be one of {', '.join(_METHODS)}.")
        check_headers(settings.headers, place)
        accept = {"Accept": "text/event-stream"} if settings.stream else {}
        self._url = settings.url.strip()
        self._headers = merge_headers(accept, settings.headers)
        self._body = _body_template(settings, place)
        self._reader = _reader(settings, place)
        self._cache = settings.cache
        whole_request = [self._url, self._headers, self._body]
        self._environment = read_environment(whole_request, place)
        self._variables = {name.partition(".")[0] for name in templates.variable_names(whole_request)}
        self.case_variables = templates.variable_names(whole_request) - _BUILT_IN_VARIABLES
        if not self._variables - {"conversation_id"}:
            raise InputError(
                f"{place}: every case would send the same request. Put {{{{input}}}} in the body."
            )
        self.address = check_url(templates.expand_environment(self._url, self._environment), place)
        if "{" in (self.address.host or ""):
            raise InputError(
                f"{place}: a case's variables may fill the URL's path and query, but not its host."
            )
        recorded = {
            "method": self._method,
            "headers": sorted(settings.headers),
            "environment": list(self._environment),
            "body_hash": content_hash(self._body),
            "paths": self._reader.paths,
        }
        self.info = TargetInfo("http", recordable_url(self._url), {k: v for k, v in recorded.items() if v})

    @classmethod
    def from_table(cls, table: dict[str, Any], config: Config, place: str) -> Self:
        return cls(read_table(table, AppSettings, place), place)

    def cache_key(self, request: Request) -> Any:
        # An app that keeps the history itself would never see a turn that was replayed.
        if not self._cache or (request.messages and "conversation_id" in self._variables):
            return None
        try:
            url, headers, body = self._fill(request, conversation_id="", environment={})
        except TargetError:
            return None
        # Values from the environment, and the URL and headers, may be secret. They count by their hash.
        route = content_hash([self._method, url, headers, self._environment, self._reader])
        return {"version": self._cache, "route": route, "body": body}

    async def ask(self, client: HttpClient, request: Request) -> Response:
        self._check_can_carry(request)
        url, headers, body = self._fill(request, request.conversation_id, self._environment)
        if not all(value.isprintable() for value in headers.values()):
            raise TargetError("schema", "this case puts a line break or a control character in a header")
        headers = merge_headers(headers, trace_context.get() or {})
        payload = None if body is None else msgspec.json.encode(body)
        streamed: list[Event] = []
        try:
            reply = await client.send(
                self._method, URL(url), headers, payload, self._reader.stream.ends_with, streamed
            )
            if reply.ok:
                return self._reader.read(reply)
        except TargetError as unanswered:
            unanswered.response = unanswered.response or self._reader.spent_on(streamed)
            raise
        except asyncio.CancelledError as cancelled:
            if spent := self._reader.spent_on(streamed):
                note_usage(cancelled, spent.usage)
            raise
        failure = reply_error(reply)
        if templates.variable_names(self._url):
            failure.stops_run &= reply.status != 404
        raise failure

    def _fill(
        self, request: Request, conversation_id: str, environment: dict[str, str]
    ) -> tuple[str, dict[str, str], Any]:
        case = request.case
        variables = {
            "conversation_id": conversation_id,
            "system": case.system or "",
            "images": [image.data_url for image in case.images],
            "tools": msgspec.to_builtins(case.tools),
            "messages": chat_messages(_UNCHANGED.build(request)) if "messages" in self._variables else [],
        } | templates.case_variables(case, request.input)
        escape = partial(percent_encode, safe="")
        url = templates.render(self._url, variables, environment, escape)
        headers = {
            name: templates.render(text, variables, environment) for name, text in self._headers.items()
        }
        return url, headers, templates.render_json(self._body, variables, environment)

    def _check_can_carry(self, request: Request) -> None:
        """Part of a case is never left out in silence."""
        if request.case.images and not self._variables & {"images", "messages"}:
            lost, fix = "images", "{{images}} or {{messages}}"
        elif (
            any(message.role == "tool" for message in request.messages) and "messages" not in self._variables
        ):
            lost, fix = "tool results", "{{messages}}"
        elif len(request.messages) > 1 and not self._variables & {"messages", "conversation_id"}:
            lost, fix = "earlier turns", "{{messages}} or {{conversation_id}}"
        else:
            return
        raise TargetError("schema", f"the request has no place for this case's {lost}; put {fix} in the body")


def _body_template(settings: AppSettings, place: str) -> Any:
    if settings.body is None:
        return None if settings.method.upper() == "GET" else {"input": "{{input}}"}
    if not isinstance(settings.body, str):
        return settings.body
    quoted = _STRING_OR_BARE_VARIABLE.sub(lambda m: f'"{m[0]}"' if m["variable"] else m[0], settings.body)
    try:
        return parse_json(quoted)
    except ValueError as error:
        example = 'body = { question = "{{input}}" }'
        raise InputError(f"{place}: body is not JSON ({error}). A table is simpler: {example}.") from error


def _reader(settings: AppSettings, place: str) -> ReplyReader:
    paths = {name: path for name in PARTS if (path := getattr(settings, name)) is not None}
    for name, path in (paths | {"error": settings.error or "$"}).items():
        try:
            parse_path(path.removesuffix("?"))
        except ValueError as error:
            raise InputError(f"{place}: {name}: {error}.") from error
    stream = settings.stream if isinstance(settings.stream, StreamSettings) else StreamSettings()
    return ReplyReader(paths, settings.error, stream, expects_stream=bool(settings.stream))
