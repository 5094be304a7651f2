"""Any chat model as a judge: one call for each question, and a verdict read from one JSON field."""

import asyncio
import json
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from math import exp
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.judge.questions import EVEN_ODDS, Answer, Choice, Question, Rating, YesNo
from goldgate.judge.remote import LIMIT_KEYS, RemoteJudge, UnreadableReplyError
from goldgate.judge.rubrics import fill, unguessable_tag, without_control_tokens
from goldgate.phrasing import quote
from goldgate.records.cases import Case
from goldgate.records.hashes import content_hash
from goldgate.records.responses import Request, Response, as_text
from goldgate.records.results import Attempt, Error
from goldgate.targets.base import TargetError
from goldgate.targets.model import ModelTarget

_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)
_VERDICT_OPENS = re.compile(r'[{,]\s*"verdict"\s*:\s*"?')

_SET_BY_THE_JUDGE = ("system", "system_file", "prompt", "prompt_file", "tools", "json_schema")
_LOGPROBS = {"logprobs": True, "top_logprobs": 5}
# Support differs by model, not by provider. Each is asked for until a server's error names it.
_OPTIONAL_FEATURES = {
    "logprobs": re.compile(r"logprob", re.IGNORECASE),
    "schema": re.compile(
        r"response_?format|json[_ ]?(schema|mode)|output_?config|text\.?format|structured.output",
        re.IGNORECASE,
    ),
}
_REJECTION = re.compile(r"HTTP 4|an error inside HTTP")
"""Only the server's own errors count, since other messages may quote a reply that holds those words."""
_LEAST_CONFIDENCE = 0.51
"""A stated verdict outweighs a stated confidence that contradicts it."""


class JudgeReply(Struct, frozen=True, forbid_unknown_fields=True):
    reason: Annotated[str, Meta(pattern=r"\S")]
    verdict: str
    confidence: Annotated[float, Meta(ge=0, le=1)] = 1.0


def reply_schema(verdicts: Collection[str]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": {
            "reason": {"type": "string"},
            "verdict": {"type": "string", "enum": list(verdicts)},
            "confidence": {"type": "number"},
        },
        "required": ["reason", "verdict", "confidence"],
        "additionalProperties": False,
    }


class _Token(Struct, frozen=True):
    token: str
    logprob: float
    top: dict[str, float] | None = None


def read_reply(text: str, verdicts: Collection[str], subject: str) -> JudgeReply:
    """Raises ValueError, saying what is wrong. Nothing is ever searched for inside prose."""
    text = text.strip()
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1].strip()
    try:
        fields = json.loads(text, object_pairs_hook=_without_repeats)
    except (json.JSONDecodeError, RecursionError):
        raise ValueError("it is not one JSON object") from None
    if isinstance(fields, dict) and type(fields.get("verdict")) is int:
        fields["verdict"] = str(fields["verdict"])
    reply = msgspec.convert(fields, JudgeReply)
    # JSON escapes can spell half a character, which no run file could hold.
    reason = reply.reason.encode(errors="replace").decode()
    matches = [verdict for verdict in verdicts if verdict.casefold() == reply.verdict.strip().casefold()]
    if reply.verdict not in verdicts and len(matches) != 1:
        raise ValueError(f"the verdict is not one of {', '.join(map(quote, verdicts))}")
    if "".join(text.split()) in "".join(subject.split()):
        raise ValueError("it is a copy of a verdict inside the text being judged")
    return JudgeReply(reason, reply.verdict if reply.verdict in verdicts else matches[0], reply.confidence)


def verdict_chances(
    logprobs: Sequence[Mapping[str, Any]], verdicts: Collection[str], given: str
) -> dict[str, float] | None:
    """Each verdict's probability at the token where the model chose. None if that token does not tell."""
    try:
        tokens = msgspec.convert(logprobs, list[_Token])
    except msgspec.ValidationError:
        return None
    openings = list(_VERDICT_OPENS.finditer("".join(token.token for token in tokens)))
    if not openings:
        return None
    # Any reasoning comes first, so the last opening is the reply's own.
    offset = openings[-1].end()
    for token in tokens:
        if offset < len(token.token):
            chances = _chances_at(token, offset, verdicts)
            return chances if given in chances else None
        offset -= len(token.token)
    return None


def _chances_at(token: _Token, offset: int, verdicts: Collection[str]) -> dict[str, float]:
    lead = token.token[:offset]
    mass: defaultdict[str, float] = defaultdict(float)
    for text, logprob in {**(token.top or {}), token.token: token.logprob}.items():
        start = text[offset:].casefold()
        if not (start and text.startswith(lead)):
            continue
        begun = [v for v in verdicts if f'{v}"'.casefold().startswith(start[: len(v) + 1])]
        if len(begun) > 1:
            return {}
        if begun:
            mass[begun[0]] += exp(min(logprob, 0.0))
    total = sum(mass.values())
    # Without the alternatives, the chosen token would always look certain.
    if not total or not token.top:
        return {}
    return {verdict: share / total for verdict, share in mass.items()}


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("it gives a key twice")
    return fields


class ChatJudge(RemoteJudge):
    def __init__(self, table: dict[str, Any], config: Config, place: str) -> None:
        super().__init__(table, config, place)
        if unwanted := [key for key in _SET_BY_THE_JUDGE if key in table]:
            raise InputError(
                f"{place}: a judge cannot have {unwanted[0]}. Put its instructions in the rubric."
            )
        self._table = {key: value for key, value in table.items() if key not in LIMIT_KEYS}
        self._config, self._place = config, place
        plain = ModelTarget.from_table(self._table, config, place)
        self._params: dict[str, Any] = table.get("params", {})
        # Other parameters give other verdicts, so they need a calibration of their own.
        self.model = plain.info.name + (f"+{content_hash(self._params)[:8]}" if self._params else "")
        self._requested = plain.protocol.model
        self._features = set(_OPTIONAL_FEATURES)
        if not plain.protocol.has_logprobs or self._params.get("logprobs") is False:
            self._features.remove("logprobs")
        self._targets: dict[tuple[tuple[str, ...], frozenset[str]], ModelTarget] = {}
        self._opening = asyncio.Lock()

    async def close(self) -> None:
        while self._targets:
            await self._targets.popitem()[1].close()

    async def _answers(
        self, subject: str, questions: Sequence[Question], attempts: list[Attempt]
    ) -> dict[str, Answer]:
        subject = without_control_tokens(subject)
        answers = {}
        for question in questions:
            try:
                answers[question.id] = await self._answer(subject, question, attempts)
            except UnreadableReplyError as error:
                if not self._limits.retries:
                    raise
                answers[question.id] = await self._answer(subject, question, attempts, error.fault)
        return answers

    async def _answer(
        self, subject: str, question: Question, attempts: list[Attempt], earlier_fault: str | None = None
    ) -> Answer:
        meanings = _meanings(question)
        response = await self._call(_request(subject, question, earlier_fault), tuple(meanings), attempts)
        try:
            reply = read_reply(response.text, meanings, subject)
        except ValueError as fault:
            raise UnreadableReplyError(str(fault), response, attempts) from None
        tokens = (response.extras or {}).get("logprobs", ())
        answer = _typed_answer(question, reply, verdict_chances(tokens, meanings, reply.verdict))
        return replace(answer, served_as=None if response.model == self._requested else response.model)

    async def _call(self, request: Request, verdicts: tuple[str, ...], attempts: list[Attempt]) -> Response:
        while True:
            features = frozenset(self._features)
            target = await self._target(verdicts, features)
            try:
                return await self._call_paced(target, request, attempts)
            except TargetError as failure:
                refused = {name for name in features if _is_refusal_of(name, failure)}
                if not refused:
                    raise
                self._features -= refused
                # Some servers refuse with a 403, which would stop the run as a rejected key does.
                attempts[-1] = replace(attempts[-1], error=Error("schema", failure.error.message))

    async def _target(self, verdicts: tuple[str, ...], features: frozenset[str]) -> ModelTarget:
        async with self._opening:
            if (verdicts, features) not in self._targets:
                table = dict(self._table)
                if "logprobs" in features:
                    table["params"] = _LOGPROBS | self._params
                if "schema" in features:
                    table["json_schema"] = reply_schema(verdicts)
                target = ModelTarget.from_table(table, self._config, self._place)
                await target.open(self._config.file.run.most_concurrency, self._limits.timeout)
                self._targets[verdicts, features] = target
            return self._targets[verdicts, features]


def _is_refusal_of(feature: str, failure: TargetError) -> bool:
    error = failure.error
    is_rejection = (
        error.category in ("schema", "authentication") and _REJECTION.match(error.message) is not None
    )
    return is_rejection and _OPTIONAL_FEATURES[feature].search(error.message) is not None


def _meanings(question: Question) -> dict[str, str]:
    """Each verdict that the model may write, and what it stands for."""
    match question:
        case YesNo():
            return {"yes": "the answer to the question is yes", "no": "the answer to the question is no"}
        case Choice(options=options):
            return options
        case Rating(levels=levels):
            return {str(number): level for number, level in enumerate(levels)}


def _request(subject: str, question: Question, earlier_fault: str | None) -> Request:
    meanings = _meanings(question)
    tag = unguessable_tag("material", subject)
    system = fill("system", tag=tag, verdicts=as_text(list(meanings)))
    listing = "\n".join(f'"{verdict}": {meaning}' for verdict, meaning in meanings.items())
    text = fill("question", tag=tag, subject=subject, instructions=question.instructions, meanings=listing)
    if earlier_fault:
        text += "\n\n" + fill("reminder", fault=earlier_fault)
    return Request(Case(question.id, text, system=system), text)


def _typed_answer(question: Question, reply: JudgeReply, chances: dict[str, float] | None) -> Answer:
    """A sampled verdict need not be the likeliest one. Where the two differ, the worse news stands."""
    if isinstance(question, Choice):
        return Answer(reply.verdict, reply.reason, self_reported=chances is None)
    if isinstance(question, Rating):
        written = float(reply.verdict)
    else:
        confidence = max(reply.confidence, _LEAST_CONFIDENCE)
        written = confidence if reply.verdict == "yes" else round(1 - confidence, 12)
    if chances is None:
        return Answer(written, reply.reason, self_reported=True)
    if isinstance(question, Rating):
        measured, worse = sum(int(level) * chance for level, chance in chances.items()), max
    else:
        measured, worse = chances.get("yes", 0.0), max if question.yes_fails else min
    value = measured if chances[reply.verdict] > EVEN_ODDS else worse(measured, written)
    return Answer(value, reply.reason, self_reported=value != measured)
