"""Answers that were given earlier, looked up by case id."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import msgspec
from msgspec import Struct
from msgspec.structs import astuple, replace

from goldgate.config import Config, Settings, read_table
from goldgate.errors import InputError, Problem
from goldgate.phrasing import quote
from goldgate.reading.entries import Problems, Row
from goldgate.reading.rows import STDIN, name_of, open_contents
from goldgate.reading.spool import Spool
from goldgate.records.cases import Case
from goldgate.records.hashes import canonical_json
from goldgate.records.responses import Request, Response, Usage
from goldgate.records.runs import TargetInfo
from goldgate.targets.answer_records import Reply, read_record, typed_record
from goldgate.targets.answers import to_response
from goldgate.targets.base import Target, TargetError


class _Table(Settings, frozen=True):
    answers: str


class _Stored(Struct, frozen=True, array_like=True, gc=False):
    line: int
    last: Reply | None
    turns: tuple[Reply, ...]


_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(_Stored).decode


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
                self._add(str(case_id), None, _Stored(0, Reply(to_response(answer)), ()))
            except ValueError as error:
                raise InputError(f"the answer for {quote(str(case_id))}: {error}.") from error

    @classmethod
    def from_table(cls, table: dict[str, Any], config: Config, place: str) -> Self:
        source = read_table(table, _Table, place).answers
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
                elif isinstance(entry, Row):
                    try:
                        values = (
                            typed_record(entry.values, contents) if contents.has_untyped else entry.values
                        )
                        case_id, repeat, last, turns = read_record(values)
                        target._add(case_id, repeat, _Stored(entry.line, last, turns))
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

    def _add(self, case_id: str, repeat: int | None, stored: _Stored) -> None:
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

    def _reply(self, request: Request) -> Reply:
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


def _end_of_tool_loop(reply: Reply) -> Reply:
    """The answer again, with nothing to add to the calls, cost and time that its first step reported."""
    whole = reply.response
    usage = whole.usage and Usage(*(count and 0 for count in astuple(whole.usage)))
    ending = replace(whole, tool_calls=(), passages=None, reasoning=None, usage=usage, steps=0)
    return Reply(replace(ending, cost_usd=whole.cost_usd and 0.0), reply.latency_ms and 0.0)


def _reply_to_turn(stored: _Stored, request: Request) -> Reply:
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
    return Reply(Response())
