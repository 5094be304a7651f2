"""Jev, TypeSafe's API for typed questions, as a judge: one call for all the questions."""

import os
from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from yarl import URL

from goldgate.config import CONFIG_NAME, Config, Settings, read_table
from goldgate.errors import InputError
from goldgate.judge.questions import Answer, Choice, Question, Rating, YesNo
from goldgate.judge.remote import LIMIT_KEYS, RemoteJudge, UnreadableReplyError
from goldgate.phrasing import quote
from goldgate.records.cases import Case
from goldgate.records.responses import Request, Response, Usage
from goldgate.records.results import Attempt
from goldgate.targets.base import TargetError
from goldgate.targets.credentials import is_set, read_key
from goldgate.targets.http import HttpClient, RemoteTarget, account_name, check_url, merge_headers, parse_json
from goldgate.targets.http_errors import body_error, reply_error
from goldgate.targets.providers.presets import is_same_model
from goldgate.targets.providers.prices import Price
from goldgate.targets.variables import JEV_KEY_VARIABLE

_DEFAULT_URL = URL("https://api.typesafe.ai")
_URL_VARIABLE = "TYPESAFE_BASE_URL"


class _JevSettings(Settings, frozen=True):
    model: str
    base_url: str | None = None
    api_key_env: Annotated[str, Meta(pattern=r"^[A-Za-z_]\w*$")] | None = None


class _Noul(Struct, tag="noul"):
    noul: Annotated[float, Meta(ge=0, le=1)]


class _Choice(Struct, tag="choice"):
    choice: str


class _Score(Struct, tag="score"):
    score: float


class _Envelope(Struct):
    model: str
    answers: dict[str, Any]
    usage: Usage | None = None


class _SystemOne(RemoteTarget):
    """The endpoint as a target, so that it shares the retries and error categories of every other."""

    def __init__(self, settings: _JevSettings, config: Config, place: str) -> None:
        self.name = settings.model.removeprefix("jev:").strip()
        if not self.name:
            raise InputError(f"{place}: name the model, as in jev:jev-latest.")
        base = check_url(settings.base_url or os.environ.get(_URL_VARIABLE) or str(_DEFAULT_URL), place)
        self.address = base.with_path(base.path.rstrip("/").removesuffix("/v1") + "/v1/systemone")
        variable = settings.api_key_env or JEV_KEY_VARIABLE
        self.account = account_name(self.address, variable)
        needs_key = settings.api_key_env or is_set(variable) or base.host == _DEFAULT_URL.host
        key = {"Authorization": f"Bearer {read_key(variable, place)}"} if needs_key else {}
        self._headers = merge_headers(key, {})
        price = config.file.prices.get(settings.model)
        self._price = price and read_table(price, Price, f'{CONFIG_NAME} [prices."{settings.model}"]')

    async def ask(self, client: HttpClient, request: Request) -> Response:
        body = msgspec.json.encode({"model": self.name, **request.input})
        reply = await client.send("POST", self.address, self._headers, body)
        if not reply.ok:
            raise reply_error(reply)
        try:
            document = parse_json(reply.body)
            if isinstance(document, dict) and document.get("error"):
                raise body_error(document, reply.status, reply.headers)
            envelope = msgspec.convert(document, _Envelope)
        except ValueError:
            raise TargetError(
                "schema", f"the reply is not what Jev sends: {quote(reply.text, 300)}"
            ) from None
        usage = envelope.usage
        cost_usd = self._price.cost_usd(usage) if self._price and usage and usage.input_tokens else None
        response = Response(envelope.answers, usage=usage, cost_usd=cost_usd, model=envelope.model)
        if not _may_answer_for(self.name, envelope.model):
            message = f"asked for the model {quote(self.name)}, but {quote(envelope.model)} answered"
            raise TargetError("schema", message, stops_run=True, response=response)
        return response


def _may_answer_for(requested: str, served: str) -> bool:
    """A name that ends in no version, such as jev-latest or jev-preview, stands for the current one."""
    is_alias = not requested[-1].isdigit()
    return is_alias or served.startswith(f"{requested}.") or is_same_model(requested, served)


class JevJudge(RemoteJudge):
    def __init__(self, table: dict[str, Any], config: Config, place: str) -> None:
        super().__init__(table, config, place)
        settings = read_table({k: v for k, v in table.items() if k not in LIMIT_KEYS}, _JevSettings, place)
        self._endpoint = _SystemOne(settings, config, place)
        self._concurrency = config.file.run.most_concurrency
        self.model = f"jev:{self._endpoint.name}"

    async def open(self) -> None:
        await self._endpoint.open(self._concurrency, self._limits.timeout)

    async def close(self) -> None:
        await self._endpoint.close()

    async def _answers(
        self, subject: str, questions: Sequence[Question], attempts: list[Attempt]
    ) -> dict[str, Answer]:
        body = {
            "state": subject,
            "questions": {question.id: _on_the_wire(question) for question in questions},
        }
        request = Request(Case("judge", body), body)
        response = await self._call_paced(self._endpoint, request, attempts)
        try:
            answers = {item.id: _read(item, response.answer.get(item.id)) for item in questions}
        except ValueError as fault:
            raise UnreadableReplyError(str(fault), response, attempts) from None
        served_as = None if response.model == self._endpoint.name else response.model
        return {id_: msgspec.structs.replace(answer, served_as=served_as) for id_, answer in answers.items()}


def _on_the_wire(question: Question) -> dict[str, Any]:
    match question:
        case YesNo():
            return {"type": "noul", "instructions": question.instructions}
        case Choice():
            return {"type": "choice", "instructions": question.instructions, "criteria": question.options}
        case Rating():
            return {"type": "score", "instructions": question.instructions, "criteria": question.levels}


def _read(question: Question, answer: Any) -> Answer:
    if answer is None:
        raise ValueError(f"it does not answer {quote(question.id)}")
    match question, msgspec.convert(answer, _Noul | _Choice | _Score):
        case YesNo(), _Noul(noul=probability):
            return Answer(probability)
        case Choice(options=options), _Choice(choice=choice) if choice in options:
            return Answer(choice)
        case Rating(levels=levels), _Score(score=score) if 0 <= score <= len(levels) - 1:
            return Answer(score)
    raise ValueError(f"its answer to {quote(question.id)} is not one that the question allows")
