"""One line of recorded answers: {"id": ..., "answer": ...} and whatever else was measured."""

from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from goldgate.errors import did_you_mean
from goldgate.limits import MAX_AMOUNT
from goldgate.phrasing import listed, quote
from goldgate.reading.entries import Contents
from goldgate.records.responses import Response, Usage
from goldgate.targets.answers import read_passages, read_tool_calls, to_json, to_response
from goldgate.validation import field_faults

Amount = Annotated[float, Meta(ge=0, le=MAX_AMOUNT)]
_TokenCounts = dict[str, Annotated[int, Meta(ge=0, le=int(MAX_AMOUNT))]]

_USAGE_NAMES = {"prompt_tokens": "input_tokens", "completion_tokens": "output_tokens"}


class Reply(Struct, frozen=True, array_like=True, gc=False):
    response: Response
    latency_ms: float | None = None


class _Record(Struct, frozen=True, gc=False):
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


_KEYS = frozenset(_Record.__struct_fields__)


def response_from_record(record: Mapping[str, Any]) -> Response:
    """The final response that a record holds. Raises ValueError, with a message for the user."""
    _, last, turns = _replies(record)
    return (last or turns[-1]).response


def read_record(values: Mapping[str, Any]) -> tuple[str, int | None, Reply | None, tuple[Reply, ...]]:
    """The id, the repeat, the final reply and the reply to each turn. Raises ValueError."""
    case_id = values.get("id")
    if type(case_id) not in (str, int, float):
        raise ValueError(_missing("id", values) if case_id is None else '"id" must be text or a number')
    return str(case_id), *_replies(values)


def typed_record(values: dict[str, Any], contents: Contents) -> dict[str, Any]:
    """A record from YAML or a table. An answer in a cell stays text, and an empty cell is an empty answer."""
    from goldgate.reading.untyped import FieldReader, as_typed

    faults: list[str] = []
    types = {**_Record.__annotations__, "id": str}
    rest = {key: value for key, value in values.items() if key in types and key != "answer"}
    record = values | FieldReader(contents.decimal_mark).read_all(rest, types, faults)
    if faults:
        raise ValueError(" ".join(faults))
    if "answer" in values or ("answer" in contents.columns and "turns" not in values):
        record["answer"] = as_typed(values.get("answer", ""))
    return record


def _replies(values: Mapping[str, Any]) -> tuple[int | None, Reply | None, tuple[Reply, ...]]:
    if len(values) == 2 and "id" in values and "answer" in values:
        return None, Reply(to_response(values["answer"])), ()
    known = {key: values[key] for key in values if key in _KEYS}
    try:
        record = msgspec.convert(to_json(known), _Record)
    except msgspec.ValidationError as error:
        raise ValueError(
            " ".join(field_faults(known, _Record) or field_faults(to_json(known), _Record))
        ) from error
    turns = tuple(map(_turn, record.turns or ()))
    has_reply = "answer" in values or record.tool_calls is not None or record.refused
    if not (has_reply or turns):
        raise ValueError(_missing("answer", values))
    return record.repeat, _reply(record) if has_reply else None, turns


def _turn(entry: Any) -> Reply:
    """A turn is a bare answer, or a record of its own."""
    if isinstance(entry, dict) and ("answer" in entry or "tool_calls" in entry):
        _, last, turns = _replies(entry)
        return last or turns[-1]
    return Reply(to_response(entry))


def _reply(record: _Record) -> Reply:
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
    return Reply(response, record.latency_ms)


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
