"""The quick way from lines of JSON to cases. It takes only faultless lines with the usual keys."""

from collections.abc import Callable, Iterable
from typing import Any

import msgspec
from msgspec import UNSET, Struct

from goldgate.checks.base import Check
from goldgate.errors import InputError
from goldgate.reading.json_lines import is_faithful
from goldgate.records.cases import DEFAULT_WEIGHT, Case
from goldgate.suites.checks import MAX_WEIGHT
from goldgate.suites.recurring_checks import BriefCheck, from_briefs, from_raws


class _Line(Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    id: str | int
    input: Any = UNSET
    prompt: Any = UNSET
    checks: tuple[BriefCheck, ...] = ()
    kind: str | None = None
    expected: Any = UNSET
    weight: float = DEFAULT_WEIGHT
    tags: tuple[str, ...] = ()
    category: str | None = None
    critical: bool | None = None
    metadata: Any = None


class _LineWithAnyChecks(_Line):
    checks: tuple[dict[str, Any], ...] = ()  # type: ignore[assignment]


_decode_line = msgspec.json.Decoder(_Line).decode
_decode_line_with_any_checks = msgspec.json.Decoder(_LineWithAnyChecks).decode
_encode = msgspec.json.Encoder().encode


def usual_cases(lines: list[bytes]) -> list[Case] | None:
    """None if any is another kind of line, which `CaseBuilder` then builds or explains."""
    build: Callable[[Any], tuple[Check, ...]]
    try:
        try:
            rows, build = list(map(_decode_line, lines)), from_briefs
        except msgspec.ValidationError:
            rows, build = list(map(_decode_line_with_any_checks, lines)), _from_settings
        return [_case(row, build) for row in rows] if is_faithful(b"\n".join(lines), rows) else None
    except (ValueError, msgspec.DecodeError, RecursionError, InputError):
        return None


def _case(row: _Line, build: Callable[[Any], tuple[Check, ...]]) -> Case:
    if row.expected is UNSET:
        checks = build(row.checks) if row.kind is None else ()
    elif row.checks:
        checks = ()
    elif type(row.expected) is str:
        checks = from_briefs([BriefCheck("equals" if row.kind is None else row.kind, row.expected)])
    else:
        checks = _from_settings([{"kind": row.kind, "expected": row.expected}])
    case_id, weight = str(row.id), row.weight
    has_one_input = (row.input is UNSET) != (row.prompt is UNSET)
    if not (checks and has_one_input and case_id.strip() and 0.0 < weight <= MAX_WEIGHT):
        raise ValueError("the line needs a careful reading")
    return Case(
        case_id,
        row.prompt if row.input is UNSET else row.input,
        checks,
        DEFAULT_WEIGHT if weight == 1.0 else weight,
        row.tags,
        row.category,
        row.critical is True,
        None,
        row.metadata,
    )


def _from_settings(checks: Iterable[dict[str, Any]]) -> tuple[Check, ...]:
    return from_raws(map(_encode, checks))
