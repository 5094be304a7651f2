"""A shortcut past `CaseBuilder` for faultless JSON lines with the usual keys. It halves the time to load."""

from typing import Any

import msgspec
from msgspec import UNSET, Struct

from goldgate.errors import InputError
from goldgate.reading.json_lines import is_faithful
from goldgate.records.cases import DEFAULT_WEIGHT, Case
from goldgate.suites.checks import build_check


class _UsualLine(Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    id: str | int
    input: Any
    checks: tuple[dict[str, Any], ...] = ()
    kind: str | None = None
    expected: Any = UNSET
    tags: tuple[str, ...] = ()
    category: str | None = None


_decode = msgspec.json.Decoder(_UsualLine).decode


def usual_cases(lines: list[bytes]) -> list[Case] | None:
    """None if any is another kind of line, which `CaseBuilder` then builds or explains."""
    try:
        rows = list(map(_decode, lines))
        return list(map(_case, rows)) if is_faithful(b"\n".join(lines), rows) else None
    except (ValueError, msgspec.DecodeError, RecursionError, InputError):
        return None


def _case(row: _UsualLine) -> Case:
    specs, case_id = row.checks, str(row.id)
    if row.expected is not UNSET:
        specs = ({"kind": row.kind, "expected": row.expected}, *specs)
    if not (specs and case_id.strip()) or (row.kind is not None and row.expected is UNSET):
        raise ValueError("the line needs a careful reading")
    return Case(case_id, row.input, tuple(map(build_check, specs)), DEFAULT_WEIGHT, row.tags, row.category)
