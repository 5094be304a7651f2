"""Pairs of checks that no one answer can satisfy."""

from collections.abc import Iterator, Sequence
from itertools import product

from msgspec.structs import replace

from goldgate.checks.base import Check, CheckError, Context
from goldgate.checks.behaviour import Abstains, CrisisSupport, Refusal
from goldgate.checks.bounds import CountCheck
from goldgate.checks.budgets import Cost, Latency
from goldgate.checks.equality import Equals
from goldgate.checks.number import Number
from goldgate.checks.patterns import PatternCount, Regex
from goldgate.checks.scoring import apply_check
from goldgate.checks.text import Contains, ContainsAny, EndsWith, Excludes, StartsWith, TextCheck
from goldgate.checks.tools import ForbiddenTools, MaxSteps, ToolCalls, expected_calls
from goldgate.records.cases import Case
from goldgate.records.responses import Response

_YesOrNo = Refusal | Abstains | CrisisSupport


def contradictions(case: Case, firsts: Sequence[Check], seconds: Sequence[Check]) -> Iterator[str]:
    """Describes each check of `firsts` that cannot pass together with one of `seconds`."""
    seen = set()
    for first, second in product(firsts, seconds):
        if first is second or (id(second), id(first)) in seen:
            continue
        seen.add((id(first), id(second)))
        if _rules_out(first, second, case) or _rules_out(second, first, case):
            yield f"no answer is able both {_expectation(first)} and {_expectation(second)}"


def _expectation(check: Check) -> str:
    return f"{'not ' if check.negate else ''}{check.expectation()}"


def _rules_out(first: Check, second: Check, case: Case) -> bool:
    if first.negate:
        return False
    if second.negate and type(first) is type(second) and _settings(first) == _settings(second):
        return True
    if isinstance(first, Equals):
        return _rejects_exact(first, second, case)
    if isinstance(first, TextCheck) and not isinstance(first, Excludes):
        return _forbids_needles(first, second, case) or _ends_differ(first, second)
    if type(first) is type(second) and not second.negate:
        return _are_disjoint(first, second)
    if isinstance(first, ToolCalls) and isinstance(second, ForbiddenTools) and not second.negate:
        return _fails(second, Response(tool_calls=tuple(expected_calls(first.expected))), case)
    return False


def _settings(check: Check) -> Check:
    return replace(check, negate=False, required=False, weight=1.0)


def _fails(check: Check, response: Response, case: Case) -> bool:
    try:
        return not apply_check(check, response, Context(case, case.input)).passed
    except CheckError:
        return False


def _rejects_exact(exact: Equals, other: Check, case: Case) -> bool:
    """`equals` leaves one answer, apart from letter case where it ignores that, and the layout of JSON."""
    if other.is_slow() or isinstance(other, Latency | Cost | MaxSteps):
        return False
    if not exact.case_sensitive and (isinstance(other, Regex) or getattr(other, "case_sensitive", False)):
        return False
    if isinstance(exact.expected, dict | list) and isinstance(
        other, Regex | CountCheck | StartsWith | EndsWith
    ):
        return False
    if isinstance(other, Equals) and not _fails(exact, Response(other.expected), case) and not other.negate:
        return False
    return _fails(other, Response(exact.expected), case)


def _forbids_needles(wanted: TextCheck, other: Check, case: Case) -> bool:
    is_ban = (
        not other.negate
        if isinstance(other, Excludes)
        else other.negate and isinstance(other, Contains | ContainsAny)
    )
    if not is_ban or (isinstance(other, TextCheck) and other.case_sensitive and not wanted.case_sensitive):
        return False
    banned = (_fails(other, Response(needle), case) for needle in wanted.needles())
    return any(banned) if isinstance(wanted, Contains) else all(banned)


def _ends_differ(first: TextCheck, second: Check) -> bool:
    if not isinstance(second, StartsWith | EndsWith) or type(first) is not type(second) or second.negate:
        return False
    overlaps = str.startswith if isinstance(first, StartsWith) else str.endswith
    lefts, rights = ([needle.strip().casefold() for needle in check.needles()] for check in (first, second))
    return not any(overlaps(left, right) or overlaps(right, left) for left, right in product(lefts, rights))


def _are_disjoint(first: Check, second: Check) -> bool:
    """For two checks of one kind."""
    if isinstance(first, _YesOrNo) and isinstance(second, _YesOrNo):
        return first.wanted != second.wanted
    if isinstance(first, PatternCount) and isinstance(second, PatternCount):
        counts_the_same = (first.expected, first.case_sensitive) == (second.expected, second.case_sensitive)
        if not counts_the_same:
            return False
    if isinstance(first, Number | CountCheck) and isinstance(second, Number | CountCheck):
        highest = first.bounds()[1]
        return highest is not None and highest < second.bounds()[0]
    return False
