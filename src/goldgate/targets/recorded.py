"""Answers that were given earlier: {"id": ..., "answer": ...} and whatever else was measured."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import astuple, replace

from goldgate.config import Config, Settings, read_table
from goldgate.errors import InputError, Problem, did_you_mean
from goldgate.limits import MAX_AMOUNT
from goldgate.phrasing import listed, quote
from goldgate.reading.entries import Contents, Problems, SourceRow
from goldgate.reading.rows import STDIN, name_of, open_contents
from goldgate.reading.spool import Spool
from goldgate.records.cases import Case
from goldgate.records.hashes import canonical_json
from goldgate.records.responses import Request, Response, Usage
from goldgate.records.runs import TargetInfo
from goldgate.targets.answers import read_passages, read_tool_calls, to_json, to_response
from goldgate.targets.base import Target, TargetError
from goldgate.validation import field_faults

Amount = Annotated[float, Meta(ge=0, le=MAX_AMOUNT)]
_TokenCounts = dict[str, Annotated[int, Meta(ge=0, le=int(MAX_AMOUNT))]]

_USAGE_NAMES = {"prompt_tokens": "input_tokens", "completion_tokens": "output_tokens"}


class RecordedReply(Struct, frozen=True, array_like=True, gc=False):
    response: Response
    latency_ms: float | None = None


class _AnswerRecord(Struct, frozen=True, gc=False):
    """Other keys are ignored: logs hold many that are no part of the answer."""

    answer: Any = ""
    reasoning: str | None = None
    tool_calls: list[Any] | None = None
    passages: list[Any] | None = None
    usage: dict[str, Any] | None = None
    cost_usd: Amount | None = None
    latency_ms: Amount | None = None
    finish_reason: str | None = None
    model: str | None = None
    refused: bool | None = None
    repeat: Annotated[int, Meta(ge=0)] | None = None
    steps: Annotated[int, Meta(ge=1)] | None = None
    turns: list[Any] | None = None


_KEYS = frozenset(_AnswerRecord.__struct_fields__)


def response_from_record(record: Mapping[str, Any]) -> Response:
    """The final response that a record holds. Raises ValueError, with a message for the user."""
    _, last, turns = _replies(record)
    return (last or turns[-1]).response


def read_record(
    values: Mapping[str, Any],
) -> tuple[str, int | None, RecordedReply | None, tuple[RecordedReply, ...]]:
    """The id, the repeat, the final reply and the reply to each turn. Raises ValueError."""
    case_id = values.get("id")
    if type(case_id) not in (str, int, float):
        raise ValueError(_missing("id", values) if case_id is None else '"id" must be text or a number')
    return str(case_id), *_replies(values)


def typed_record(values: dict[str, Any], contents: Contents) -> dict[str, Any]:
    """A record from YAML or a table. An answer in a cell stays text, and an empty cell is an empty answer."""
    from goldgate.reading.untyped import FieldReader, as_typed

    faults: list[str] = []
    types = {**_AnswerRecord.__annotations__, "id": str}
    rest = {key: value for key, value in values.items() if key in types and key != "answer"}
    record = values | FieldReader(contents.decimal_mark).read_all(rest, types, faults)
    if faults:
        raise ValueError(" ".join(faults))
    if "answer" in values or ("answer" in contents.columns and "turns" not in values):
        record["answer"] = as_typed(values.get("answer", ""))
    return record


def _replies(values: Mapping[str, Any]) -> tuple[int | None, RecordedReply | None, tuple[RecordedReply, ...]]:
    if len(values) == 2 and "id" in values and "answer" in values:
        return None, RecordedReply(to_response(values["answer"])), ()
    known = {key: values[key] for key in values if key in _KEYS}
    try:
        record = msgspec.convert(to_json(known), _AnswerRecord)
    except msgspec.ValidationError as error:
        raise ValueError(
            " ".join(field_faults(known, _AnswerRecord) or field_faults(to_json(known), _AnswerRecord))
        ) from error
    turns = tuple(map(_turn, record.turns or ()))
    has_reply = "answer" in values or record.tool_calls is not None or record.refused
    if not (has_reply or turns):
        raise ValueError(_missing("answer", values))
    return record.repeat, _reply(record) if has_reply else None, turns


def _turn(entry: Any) -> RecordedReply:
    """A turn is a bare answer, or a record of its own."""
    if isinstance(entry, dict) and ("answer" in entry or "tool_calls" in entry):
        _, last, turns = _replies(entry)
        return last or turns[-1]
    return RecordedReply(to_response(entry))


def _reply(record: _AnswerRecord) -> RecordedReply:
    response = Response(
        answer=to_response(record.answer).answer,
        reasoning=record.reasoning,
        tool_calls=read_tool_calls(record.tool_calls),
        passages=read_passages(record.passages),
        usage=None if record.usage is None else _usage(record.usage),
        cost_usd=record.cost_usd,
        finish_reason=record.finish_reason,
        model=record.model,
        refused=bool(record.refused),
        steps=record.steps or 1,
    )
    return RecordedReply(response, record.latency_ms)


def _usage(counts: dict[str, Any]) -> Usage:
    named = {_USAGE_NAMES.get(key, key): count for key, count in counts.items()}
    known = {key: named[key] for key in Usage.__struct_fields__ if named.get(key) is not None}
    if faults := field_faults(known, _TokenCounts, "usage"):
        raise ValueError(" ".join(faults))
    return Usage(**known)


def _missing(key: str, values: Mapping[str, Any]) -> str:
    others = [name for name in values if name not in _KEYS and name != "id"]
    near = next((name for name in others if did_you_mean(name, [key])), None)
    if near is not None:
        return f'"{key}" is missing. Rename {quote(near)} to "{key}"'
    found = f", not {listed([quote(name, 30) for name in others], 5)}" if others else ""
    return f'"{key}" is missing. A line needs "id" and "answer"{found}'


class _AnswersSettings(Settings, frozen=True):
    answers: str


class _StoredAnswer(Struct, frozen=True, array_like=True, gc=False):
    line: int
    last: RecordedReply | None
    turns: tuple[RecordedReply, ...]


_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(_StoredAnswer).decode


class RecordedTarget(Target):
    # The same answers give the same report, whichever file or pipe they came from.
    info = TargetInfo("answers", "recorded answers")

    def __init__(self, answers: Mapping[Any, Any] | None = None) -> None:
        """`answers` maps a case's id to its answer, or to a whole Response."""
        self.encoding: str | None = None
        """The encoding that their file was taken to have. None for Unicode."""
        self._spool = Spool()
        self._offsets: dict[str | tuple[str, int], int] = {}
        self._has_repeats: set[str] = set()
        for case_id, answer in (answers or {}).items():
            try:
                self._add(str(case_id), None, _StoredAnswer(0, RecordedReply(to_response(answer)), ()))
            except ValueError as error:
                raise InputError(f"the answer for {quote(str(case_id))}: {error}.") from error

    @classmethod
    def from_table(cls, table: dict[str, Any], config: Config, place: str) -> Self:
        source = read_table(table, _AnswersSettings, place).answers
        return cls.from_file(source if source == STDIN else config.source(source))

    @classmethod
    def from_file(cls, path: Path | str) -> Self:
        """Any table format, or "-" for stdin. Raises LoadError with every problem."""
        target = cls()
        problems = Problems(name_of(path))
        with open_contents(path, "answers", lenient=True) as contents:
            target.encoding = contents.encoding
            for entry in contents.entries:
                if isinstance(entry, Problem):
                    problems.add(entry.line, entry.message)
                elif isinstance(entry, SourceRow):
                    try:
                        values = (
                            typed_record(entry.values, contents) if contents.has_untyped else entry.values
                        )
                        case_id, repeat, last, turns = read_record(values)
                        target._add(case_id, repeat, _StoredAnswer(entry.line, last, turns))
                    except ValueError as error:
                        problems.add(entry.line, f"{str(error).removesuffix('.')}.")
        problems.raise_if_any()
        return target

    async def answer(self, request: Request) -> Response:
        return self._reply(request).response

    async def timed_answer(self, request: Request, timeout_s: float) -> tuple[Response, float | None]:
        """The time that a look-up takes says nothing about the product, so only a recorded latency counts."""
        reply = self._reply(request)
        return reply.response, reply.latency_ms

    def last_response(self, case: Case, repeat: int) -> Response:
        """Raises TargetError where there is none."""
        return self._reply(Request(case, case.input, repeat, turn=max(len(case.turns) - 1, 0))).response

    def _add(self, case_id: str, repeat: int | None, stored: _StoredAnswer) -> None:
        key = case_id if repeat is None else (case_id, repeat)
        if key in self._offsets:
            first = _decode(self._spool.line_at(self._offsets[key]))
            if canonical_json((first.last, first.turns)) != canonical_json((stored.last, stored.turns)):
                raise ValueError(
                    f"duplicate id {quote(case_id)}: line {first.line} answers it differently."
                    ' Keep one, or number them with "repeat": 0, 1, ...'
                )
            return
        if case_id in (self._has_repeats if repeat is None else self._offsets):
            raise ValueError(f'some lines for {quote(case_id)} give "repeat" and some do not. Give it on all')
        if repeat is not None:
            self._has_repeats.add(case_id)
        [self._offsets[key]] = self._spool.extend([_encode(stored)])

    def _reply(self, request: Request) -> RecordedReply:
        case = request.case
        has_repeats = case.id in self._has_repeats
        offset = self._offsets.get((case.id, request.repeat) if has_repeats else case.id)
        if offset is None:
            which = f" for repeat {request.repeat} (repeats count from 0)" if has_repeats else ""
            raise TargetError("missing", f"no recorded answer has this id{which}")
        reply = _reply_to_turn(_decode(self._spool.line_at(offset)), request)
        if request.messages and request.messages[-1].role == "tool":
            return _end_of_tool_loop(reply)
        return reply


def _end_of_tool_loop(reply: RecordedReply) -> RecordedReply:
    """The answer again, with nothing to add to the calls, cost and time that its first step reported."""
    whole = reply.response
    usage = whole.usage and Usage(*(count and 0 for count in astuple(whole.usage)))
    ending = replace(whole, tool_calls=(), passages=None, reasoning=None, usage=usage, steps=0)
    return RecordedReply(replace(ending, cost_usd=whole.cost_usd and 0.0), reply.latency_ms and 0.0)


def _reply_to_turn(stored: _StoredAnswer, request: Request) -> RecordedReply:
    scripted = request.case.turns
    if not scripted:
        return stored.last or stored.turns[-1]
    is_last = request.turn == len(scripted) - 1
    if is_last and stored.last is not None:
        return stored.last
    if request.turn < len(stored.turns):
        return stored.turns[request.turn]
    if is_last or scripted[request.turn].checks:
        raise TargetError(
            "missing", f'no recorded answer for turn {request.turn + 1}; list them under "turns"'
        )
    return RecordedReply(Response())
