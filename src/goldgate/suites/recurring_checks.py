"""Checks straight from JSON. They are frozen and most recur, so equal ones are built once."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import msgspec
from msgspec import Raw, Struct

from goldgate.checks.base import Check
from goldgate.checks.registry import check_class
from goldgate.suites.checks import NEGATION, build_check, settings_of

_REMEMBERED = 512


class BriefCheck(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """The commonest way to write a check: a kind and a text."""

    kind: str
    expected: str


@lru_cache(maxsize=_REMEMBERED)
def from_brief(brief: BriefCheck) -> Check:
    """Raises ValueError, TypeError or InputError for a faulty one; `build_check` says more."""
    return _maker(brief.kind)(kind=brief.kind, expected=brief.expected)


def from_raw(written: Raw) -> Check:
    return from_json(bytes(written))


@lru_cache(maxsize=_REMEMBERED)
def from_json(written: bytes) -> Check:
    return build_check(msgspec.json.decode(written, type=dict))


@cache
def _maker(kind: str) -> Callable[..., Check]:
    """The class itself, where any text suits its `expected` and so needs no converting."""
    # A name that is not built in would start a slow search for plugins.
    shape = None if kind.startswith(NEGATION) else check_class(kind)
    wanted = settings_of(kind).get("expected")
    if shape and wanted in (Any, str, str | int) and "expected" in shape.__struct_fields__:
        return shape
    return lambda **spec: build_check(spec)
