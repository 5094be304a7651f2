"""The quick way from a line of JSON to a case. It takes only faultless lines with the usual keys."""

from functools import lru_cache
from typing import Any

import msgspec
from msgspec import UNSET, Raw, Struct

from goldgate.checks.base import Check
from goldgate.reading.json_lines import is_faithful
from goldgate.records.cases import Case
from goldgate.suites.checks import MAX_WEIGHT, build_check
from goldgate.suites.faults import CaseError

# msgspec leaves a default out of the hashed JSON only when it is the very same object.
_DEFAULT_WEIGHT = Case("").weight
_ABSENT = Raw()


class _Line(Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    id: str | int
    input: Any = UNSET
    prompt: Any = UNSET
    checks: tuple[Raw, ...] = ()
    kind: Raw = _ABSENT
    expected: Raw = _ABSENT
    weight: float = _DEFAULT_WEIGHT
    tags: tuple[str, ...] = ()
    category: str | None = None
    critical: bool | None = None
    metadata: Any = None


_decode_line = msgspec.json.Decoder(_Line).decode
_decode_check = msgspec.json.Decoder(dict).decode


def usual_case(line: bytes) -> Case | None:
    """None for any other line, which `CaseBuilder` then builds or explains."""
    try:
        row = _decode_line(line)
        if row.kind is _ABSENT and row.expected is _ABSENT:
            checks = tuple(map(_check, map(bytes, row.checks)))
        elif row.checks or row.expected is _ABSENT:
            return None
        else:
            checks = (_check(b'{"kind":%b,"expected":%b}' % (row.kind or b"null", row.expected)),)
    except (ValueError, msgspec.DecodeError, RecursionError, CaseError):
        return None
    case_id = str(row.id)
    has_one_input = (row.input is UNSET) != (row.prompt is UNSET)
    if not (checks and has_one_input and case_id.strip() and 0 < row.weight <= MAX_WEIGHT):
        return None
    if not is_faithful(line, row):
        return None
    return Case(
        case_id,
        row.prompt if row.input is UNSET else row.input,
        checks,
        _DEFAULT_WEIGHT if row.weight == 1 else row.weight,
        row.tags,
        row.category,
        row.critical is True,
        metadata=row.metadata,
    )


@lru_cache(maxsize=512)
def _check(written: bytes) -> Check:
    spec = _decode_check(written)
    # With one colon a key, no key can stand twice; the line as a whole answers for the nesting.
    if written.count(b":") != len(spec) and not is_faithful(written, spec):
        raise ValueError("the check needs a careful reading")
    return build_check(spec)
