"""Checks straight from JSON. They are frozen and most recur, so equal ones are built once."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from sys import intern

import msgspec
from msgspec import Raw, Struct

from goldgate.checks.base import Check
from goldgate.checks.registry import check_class
from goldgate.suites.checks import build_check

_REMEMBERED = 512
_LITERAL_KINDS = ("equals", "contains", "contains-any", "excludes", "starts-with", "ends-with")


class BriefCheck(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """The commonest way to write a check: a kind and a text."""

    kind: str
    expected: str


def from_briefs(briefs: Iterable[BriefCheck]) -> tuple[Check, ...]:
    """Raises ValueError or InputError for a faulty one; `build_check` says more."""
    return tuple([_maker(one.kind)(kind=intern(one.kind), expected=one.expected) for one in briefs])


def from_raws(written: Iterable[Raw | bytes]) -> tuple[Check, ...]:
    return tuple(map(_from_json, map(bytes, written)))


@lru_cache(maxsize=_REMEMBERED)
def _from_json(written: bytes) -> Check:
    return build_check(msgspec.json.decode(written, type=dict))


@cache
def _maker(kind: str) -> Callable[..., Check]:
    """A literal kind takes any text as it is, and is quicker to build than to look up."""
    return (check_class(kind) if kind in _LITERAL_KINDS else None) or _remembered


@lru_cache(maxsize=_REMEMBERED)
def _remembered(kind: str, expected: str) -> Check:
    return build_check({"kind": kind, "expected": expected})
