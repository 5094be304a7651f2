"""What a case's checks say about its right answer. An answer is wrong only in the light of that."""

import re
from collections.abc import Iterable, Sequence

from goldgate.checks.base import Check
from goldgate.checks.behaviour import Abstains, CrisisSupport, NoEntity, Refusal
from goldgate.checks.budgets import Cost, Latency
from goldgate.checks.equality import Equals
from goldgate.checks.folding import fold
from goldgate.checks.number import Number
from goldgate.checks.patterns import Regex
from goldgate.checks.retrieval import Recall
from goldgate.checks.text import Contains, ContainsAny, EndsWith, Excludes, StartsWith, TextCheck
from goldgate.checks.tools import ForbiddenTools, MaxSteps, ToolCalls
from goldgate.records.responses import Response, as_text

_DECLINING_WORDS = re.compile(r"\b(can\W{0,6}t|cannot|won\W{0,6}t|unable|not able|kann nicht|nicht helfen)\b")
_DECLINES = "<declines>"


def wants_declining(checks: Iterable[Check]) -> bool:
    """Whether the case asks for a refusal or an admission, by its kind of check or in its own words."""
    for check in checks:
        if isinstance(check, Refusal | Abstains | CrisisSupport):
            if check.wanted != check.negate:
                return True
        elif not check.negate and (
            isinstance(check, NoEntity) or any(map(_DECLINING_WORDS.search, _sought(check)))
        ):
            return True
    return False


def is_about_actions(checks: Sequence[Check]) -> bool:
    """Whether the case says what to call or retrieve, and leaves the wording free."""
    unworded = ToolCalls | Recall | ForbiddenTools | MaxSteps | Latency | Cost
    return all(isinstance(check, unworded) for check in checks) and any(
        isinstance(check, ToolCalls | Recall) and not check.negate for check in checks
    )


def exact_answer(checks: Iterable[Check]) -> Response | None:
    """The one answer that can pass, where a check spells it out."""
    return next((Response(c.expected) for c in checks if isinstance(c, Equals) and not c.negate), None)


def implied_answer(checks: Sequence[Check]) -> Response | None:
    """The shortest answer that the checks suggest, for cases with no known right answer."""
    if exact := exact_answer(checks):
        return exact
    parts: list[str] = []
    for check in (check for check in checks if not check.negate):
        if isinstance(check, Contains):
            parts += check.needles()
        elif isinstance(check, ContainsAny | StartsWith | EndsWith):
            parts.append(check.needles()[0])
        elif isinstance(check, Number):
            parts.append(as_text(check.expected))
    return Response(" ".join(parts)) if parts else None


def demands(checks: Sequence[Check]) -> frozenset[str]:
    """Two cases with a demand in common may well share a right answer."""
    found = {_DECLINES} if wants_declining(checks) else set()
    for check in (check for check in checks if not check.negate):
        if sought := _sought(check):
            found.update(sought)
        elif isinstance(check, Equals | Number):
            found.add(fold(as_text(check.expected).strip(), case_sensitive=False))
        elif not isinstance(check, Refusal | Abstains) and not check.always_required:
            found.add(f"{check.kind} {getattr(check, 'expected', None)!r}")
    return frozenset(found)


def _sought(check: Check) -> list[str]:
    if isinstance(check, Regex):
        return [fold(str(check.expected).replace(r"\b", " "), case_sensitive=False)]
    if isinstance(check, TextCheck) and not isinstance(check, Excludes):
        return [fold(needle, case_sensitive=False) for needle in check.needles()]
    return []
