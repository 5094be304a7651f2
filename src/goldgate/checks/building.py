"""Builds checks from their settings as users write them."""

from collections.abc import Collection, Mapping
from functools import cache, lru_cache
from typing import Any

import msgspec

from goldgate.checks.base import Check
from goldgate.checks.registry import check_class, known_kinds
from goldgate.errors import InputError, did_you_mean
from goldgate.phrasing import quote
from goldgate.validation import field_faults

MAX_WEIGHT = 1e9
NEGATION = "not-"


class CaseError(InputError):
    """Everything that is wrong with one case or check. The loader adds the file and line."""

    def __init__(self, *messages: str) -> None:
        super().__init__(*messages)
        self.messages = messages

    def __str__(self) -> str:
        return " ".join(self.messages)


def build_check(spec: Mapping[str, Any], allowed_kinds: Collection[str] | None = None) -> Check:
    """Raises CaseError, which is an InputError. A kind that is not allowed is never imported."""
    kind = spec.get("kind") if type(spec) is dict else None
    if type(kind) is not str or kind.startswith(NEGATION):
        spec = _spelled_out(spec)
        kind = spec["kind"]
    if allowed_kinds is not None and kind not in allowed_kinds:
        raise CaseError(f"{quote(kind)} checks cannot run here. Use: {', '.join(sorted(allowed_kinds))}.")
    shape = check_class(kind)
    if shape is None:
        raise CaseError(_unknown_kind(kind))
    try:
        check = msgspec.convert(spec, shape)
    except (msgspec.ValidationError, InputError) as error:
        raise CaseError(*(f"{kind} check: {fault}" for fault in field_faults(spec, shape))) from error
    if not 0 < check.weight <= MAX_WEIGHT:
        raise CaseError(f"{kind} check: {bad_weight(check.weight)}")
    return check


def bad_weight(weight: float) -> str:
    return f'"weight" must be above 0 and at most {MAX_WEIGHT:,.0f}, not {weight:g}.'


@lru_cache(maxsize=256)
def settings_of(kind: str) -> dict[str, Any]:
    """The type of each setting of a kind of check. Empty for a kind that does not exist."""
    shape = check_class(kind.removeprefix(NEGATION))
    return {field.encode_name: field.type for field in msgspec.structs.fields(shape)} if shape else {}


def _spelled_out(spec: Any) -> dict[str, Any]:
    """Expands the short forms: a function, no kind, and not-KIND."""
    if callable(spec):
        return {"kind": "python", "expected": spec}
    if not isinstance(spec, Mapping):
        raise CaseError('a check must be an object, such as {"kind": "contains", "expected": "refund"}.')
    kind = spec.get("kind")
    if kind is None:
        if "expected" not in spec:
            raise CaseError(_no_kind(spec))
        kind = "python" if callable(spec["expected"]) else "equals"
    if not isinstance(kind, str):
        raise CaseError('"kind" must be text, such as "contains". Put several checks under "checks".')
    if not kind.startswith(NEGATION):
        return {**spec, "kind": kind}
    if "negate" in spec:
        raise CaseError(f'{quote(kind)} is negated already. Remove "negate", or the "{NEGATION}".')
    return {**spec, "kind": kind.removeprefix(NEGATION), "negate": True}


def _no_kind(spec: Mapping[str, Any]) -> str:
    for key in spec:
        if key in _all_kinds():
            return f'a check has no "kind". Write it as {{"kind": "{key}", "expected": ...}}.'
    hint = ' Rename "type" to "kind", and "value" to "expected".' if "type" in spec else ""
    return f'a check needs "kind", "expected" or both.{hint}'


def _unknown_kind(kind: str) -> str:
    hint = did_you_mean(kind, _all_kinds()) or f" The kinds are: {', '.join(_all_kinds())}."
    return f"no kind of check is named {quote(kind)}.{hint}"


@cache
def _all_kinds() -> list[str]:
    return known_kinds()
