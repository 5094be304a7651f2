"""Faults that show in the checks alone: contradictions, checks that cannot fail, and duplicate cases."""

import re
import string
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import Literal

import msgspec
from msgspec.structs import replace

from goldgate.audit.scorer import CaseScorer
from goldgate.checks.base import Check, CheckError, Context
from goldgate.checks.behaviour import Abstains, CrisisSupport, Refuses
from goldgate.checks.budgets import CostBudget, LatencyBudget
from goldgate.checks.counts import CountCheck, PatternCount
from goldgate.checks.group import CheckGroup
from goldgate.checks.json_values import parse_setting
from goldgate.checks.number import Number
from goldgate.checks.patterns import Regex
from goldgate.checks.scoring import apply_check
from goldgate.checks.structure import JsonSchema
from goldgate.checks.text import Contains, ContainsAny, EndsWith, Equals, Excludes, StartsWith, TextCheck
from goldgate.checks.tools import ForbiddenTools, MaxSteps, ToolCalls, expected_calls
from goldgate.phrasing import quote
from goldgate.records.cases import Case
from goldgate.records.hashes import content_hash
from goldgate.records.responses import Response

_YesOrNo = Refuses | Abstains | CrisisSupport

_VARIED_ANSWERS = ("x", "7", "?", "Größe 返品 😀", "Two\nlines.", string.printable, "word " * 4000)
_RESTRICTING_KEYWORDS = frozenset(
    """$ref $dynamicRef type enum const allOf anyOf oneOf not if required properties patternProperties
    additionalProperties unevaluatedProperties propertyNames minProperties maxProperties dependencies
    dependentRequired dependentSchemas items prefixItems unevaluatedItems contains minItems maxItems
    uniqueItems pattern format minLength maxLength minimum maximum exclusiveMinimum exclusiveMaximum
    multipleOf""".split()  # noqa: SIM905
)
_CONTEXT = Context(Case("audit"), None)

_encode_check = msgspec.json.Encoder(order="deterministic", enc_hook=id).encode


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
    if other.is_slow() or isinstance(other, LatencyBudget | CostBudget | MaxSteps):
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


def why_vacuous(check: Check) -> str | None:
    """Only patterns and schemas can be vacuous: the loader refuses the settings that would make others so."""
    if isinstance(check, CheckGroup) and not check.negate:
        return next(filter(None, map(why_vacuous, check.checks)), None)
    if isinstance(check, Regex | PatternCount) and _accepts_everything(check):
        matched = "no" if check.negate else "every"
        return f"its {check.kind} check can never fail: {quote(check.expected)} matches {matched} answer"
    if isinstance(check, JsonSchema) and check.expected not in (None, "") and not check.negate:
        schema = parse_setting(check.expected)
        if schema is True or _RESTRICTING_KEYWORDS.isdisjoint(schema):
            return f"its json-schema check can never fail on JSON: nothing in {quote(schema)} restricts it"
    return None


@lru_cache(maxsize=4096)
def _accepts_everything(check: Regex | PatternCount) -> bool:
    source = str(check.expected)
    if check.negate:
        return isinstance(check, Regex) and _cannot_match(source)
    # A ceiling or a "not followed by" fails only on the one thing it forbids, which these answers may lack.
    if "(?!" in source or "(?<!" in source or (isinstance(check, PatternCount) and check.max is not None):
        return False
    try:
        return all(apply_check(check, Response(text), _CONTEXT).passed for text in (*_VARIED_ANSWERS, source))
    except CheckError:
        return False


def _cannot_match(source: str) -> bool:
    """An unescaped $ or ^, as in "$50" or "x^2", asks for text after the end or before the start."""
    outside_classes = re.sub(r"\\.|\[[^\]]*\]", "_", source)
    return "|" not in outside_classes and bool(
        re.search(r"\(\?!\)|(?<![(?])\$[^\W_]|[^\W_]\^", outside_classes)
    )


def question_of(case: Case) -> str | None:
    """Identifies all that a target is given. None for a case with no input, as recorded answers allow."""
    if case.input in (None, "") and not case.vars and not case.images:
        return None
    given = case.input.strip() if isinstance(case.input, str) else case.input
    earlier = [turn.input for turn in case.turns]
    return content_hash((given, earlier, case.system, case.vars, case.images, case.tools, case.tool_results))


class DuplicateFinder:
    """Compares each case with the earlier ones that put the same question."""

    def __init__(self, cases: Iterable[Case]) -> None:
        counts = Counter(map(question_of, cases))
        self._repeated = {question for question, count in counts.items() if question and count > 1}
        self._first: dict[str, tuple[str, Sequence[Check]]] = {}
        self._ids_by_content: dict[tuple[str, frozenset[bytes]], str] = {}

    def faults(self, scorer: CaseScorer) -> Iterator[tuple[Literal["duplicate", "contradiction"], str]]:
        """One question with different checks is sound, unless no answer could meet both."""
        case = scorer.case
        question = question_of(case) if self._repeated else None
        if question is None or question not in self._repeated:
            return
        content = (question, frozenset(map(_encode_check, scorer.checks)))
        if (original := self._ids_by_content.setdefault(content, case.id)) != case.id:
            yield (
                "duplicate",
                f"duplicate of case {quote(original)}: the same input and checks, so it counts twice",
            )
            return
        first_id, first_checks = self._first.setdefault(question, (case.id, scorer.final_checks))
        if first_id != case.id:
            for clash in contradictions(case, first_checks, scorer.final_checks):
                yield (
                    "contradiction",
                    f"contradicts case {quote(first_id)}, which has the same input: {clash}",
                )
