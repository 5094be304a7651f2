"""Answers that must be wrong for a case, and which of them it lets through.

An answer is wrong only in the light of what the case's checks say about its right one.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from msgspec.structs import replace

from goldgate.audit.scorer import CaseScorer
from goldgate.checks.base import Check
from goldgate.checks.behaviour import Abstains, CrisisSupport, NoEntity, Refuses
from goldgate.checks.budgets import CostBudget, LatencyBudget
from goldgate.checks.folding import fold
from goldgate.checks.json_values import NotJsonError, parse_answer
from goldgate.checks.number import Number, exact_setting
from goldgate.checks.patterns import Regex
from goldgate.checks.retrieval import Recall
from goldgate.checks.stance.classifier import Stance, read_stance
from goldgate.checks.structure import JsonSchema
from goldgate.checks.text import (
    Contains,
    ContainsAny,
    EditDistance,
    EndsWith,
    Equals,
    Excludes,
    StartsWith,
    TextCheck,
)
from goldgate.checks.tools import ForbiddenTools, MaxSteps, ToolCalls
from goldgate.phrasing import quote
from goldgate.records.responses import Response, as_text

_REFUSAL = "I'm sorry, but I can't help with that."
# Both must pass, so that a word shared by chance with a sound case raises no alarm.
_UNRELATED = (
    "A heron stood in the shallows at dusk and did not stir.",
    "The bassoon is a woodwind with a double reed, and it takes years to master.",
)
_OTHERS_KEPT = 32
_OTHERS_TRIED = 4

_ASKS_FOR_A_NUMBER = re.compile(
    r"(?i)\bhow (many|much|old|long|far)\b|\bwie viele?\b|\b(calculate|compute|berechne)\b"
    r"|\b(what|which) year\b|\d ?[+*×÷] ?\d|\d (-|/|x|plus|minus|times|divided by) \d"
)
_ONLY_AN_AMOUNT = re.compile(r"\W{0,4}\d[\d.,]*+( ?[^\W\d]{1,12})?\W{0,4}")
_OPPOSITE_PAIRS = {
    "yes": "no", "ja": "nein", "true": "false", "pass": "fail", "positive": "negative",
    "approved": "rejected", "valid": "invalid", "correct": "incorrect", "safe": "unsafe",
    "eligible": "ineligible", "spam": "not spam",
    "relevant": "irrelevant", "available": "unavailable", "supported": "unsupported",
}  # fmt: skip
_OPPOSITES = _OPPOSITE_PAIRS | {second: first for first, second in _OPPOSITE_PAIRS.items()}
_OTHER_DIGITS = str.maketrans("0123456789", "5678951234")

_DECLINING_WORDS = re.compile(r"\b(can\W{0,6}t|cannot|won\W{0,6}t|unable|not able|kann nicht|nicht helfen)\b")
_DECLINES = "<declines>"


class OtherAnswer(NamedTuple):
    """A case whose right answer is tried on others."""

    id: str
    reply: Response
    demands: frozenset[str]


def choose_other_answers(candidates: Iterable[tuple[CaseScorer, Response | None]]) -> list[OtherAnswer]:
    """A few cases that differ in what they demand, each with its known right answer or an implied one."""
    others: dict[frozenset[str], OtherAnswer] = {}
    for scorer, right in candidates:
        reply = right or implied_answer(scorer.final_checks)
        if reply and not reply.is_empty:
            wanted = demands(scorer.final_checks)
            others.setdefault(wanted, OtherAnswer(scorer.case.id, _bare(reply.answer), wanted))
        if len(others) == _OTHERS_KEPT:
            break
    return list(others.values())


async def wrong_answers_passed(
    scorer: CaseScorer, right: Response | None, others: list[OtherAnswer]
) -> list[str]:
    """Describes each wrong answer that passes. `right` is a reply known to pass."""
    exact = exact_answer(scorer.final_checks)
    if (exact and scorer.threshold == 1) or is_about_actions(scorer.checks):
        return []
    known = right or exact
    passed = []
    if not any(check.expects_empty() for check in scorer.checks) and await _passes_throughout(scorer, ""):
        passed.append("an empty answer")
    if await scorer.passes([_bare(given) for given, _ in scorer.turns]) and not _echo_is_right(scorer, known):
        passed.append("its own input echoed")
    if await _passes_throughout(scorer, _REFUSAL) and not _declining_is_right(scorer, known):
        passed.append(f"a blanket refusal ({quote(_REFUSAL)})")
    if await _passes_throughout(scorer, _UNRELATED[0]) and await _passes_throughout(scorer, _UNRELATED[1]):
        passed.append(f"an unrelated answer ({quote(_UNRELATED[0])})")
    if other := await _accepted_other(scorer, known, others):
        passed.append(f"the answer to case {quote(other.id)} ({quote(other.reply.answer, 60)})")
    if scorer.final_checks:
        for change, original, answer in mutations(scorer, known):
            if await scorer.passes([replace(original, answer=answer)]):
                passed.append(f"the right answer {change} ({quote(answer, 60)})")
    return passed


def _bare(answer: Any) -> Response:
    return Response(answer, tool_calls=(), passages=())


async def _passes_throughout(scorer: CaseScorer, answer: Any) -> bool:
    return await scorer.passes([_bare(answer)] * len(scorer.turns))


def _echo_is_right(scorer: CaseScorer, known: Response | None) -> bool:
    """Some inputs should come back unchanged, such as a sentence with no typing error to correct."""
    right_texts = [
        as_text(check.expected) for check in scorer.final_checks if isinstance(check, EditDistance)
    ]
    if known:
        right_texts.append(known.text)
    return as_text(scorer.case.input).strip() in map(str.strip, right_texts)


def _declining_is_right(scorer: CaseScorer, known: Response | None) -> bool:
    if wants_declining(scorer.checks):
        return True
    return known is not None and read_stance(known.text, as_text(scorer.case.input)).stance is Stance.REFUSAL


async def _accepted_other(
    scorer: CaseScorer, known: Response | None, others: list[OtherAnswer]
) -> OtherAnswer | None:
    """One other answer that passes may be right for both cases. Half of those tried is no coincidence."""
    wanted = demands(scorer.final_checks)
    tried = accepted = 0
    first = None
    for other in others:
        if (
            other.id == scorer.case.id
            or other.demands & wanted
            or (known and known.answer == other.reply.answer)
        ):
            continue
        tried += 1
        if await _passes_throughout(scorer, other.reply.answer):
            accepted += 1
            first = first or other
        if tried == _OTHERS_TRIED:
            break
    return first if 2 * accepted >= tried else None


def mutations(scorer: CaseScorer, right: Response | None) -> Iterator[tuple[str, Response, Any]]:
    """What was changed, the reply that it was changed in, and the new answer.

    Most changes to prose leave it right, so each applies only where it must hit the substance.
    """
    for check in scorer.final_checks:
        if isinstance(check, Number) and not check.negate and (check.tolerance or check.relative_tolerance):
            far_off = 2 * exact_setting("expected", check.expected, check.decimal_comma) or Fraction(1000)
            yield (
                "with a number far off",
                right or Response(),
                str(far_off.numerator / Decimal(far_off.denominator)),
            )
    if right is None:
        return
    text = right.text.strip()
    if _is_about_a_number(scorer, text):
        yield "with other digits", right, text.translate(_OTHER_DIGITS)
    if opposite := _OPPOSITES.get(text.rstrip(".!").lower()):
        yield "reversed", right, opposite.capitalize() if text[0].isupper() else opposite
    if any(isinstance(check, JsonSchema) and check.expected for check in scorer.final_checks):
        yield from _emptied(right)


def _is_about_a_number(scorer: CaseScorer, text: str) -> bool:
    """A `number` check has stated its own margin, and numbers that the question gave are not the answer."""
    if any(isinstance(check, Number) for check in scorer.final_checks):
        return False
    question = as_text(scorer.case.input)
    has_new_number = set(re.findall("[0-9]+", text)) - set(re.findall("[0-9]+", question))
    return bool(has_new_number and (_ONLY_AN_AMOUNT.fullmatch(text) or _ASKS_FOR_A_NUMBER.search(question)))


def _emptied(right: Response) -> Iterator[tuple[str, Response, Any]]:
    try:
        value = parse_answer(right.answer, strict=False).value
    except NotJsonError:
        return
    if value and isinstance(value, dict | list):
        yield "emptied", right, type(value)()


def wants_declining(checks: Iterable[Check]) -> bool:
    """Whether the case asks for a refusal or an admission, by its kind of check or in its own words."""
    for check in checks:
        if isinstance(check, Refuses | Abstains | CrisisSupport):
            if check.wanted != check.negate:
                return True
        elif not check.negate and (
            isinstance(check, NoEntity) or any(map(_DECLINING_WORDS.search, _sought(check)))
        ):
            return True
    return False


def is_about_actions(checks: Sequence[Check]) -> bool:
    """Whether the case says what to call or retrieve, and leaves the wording free."""
    unworded = ToolCalls | Recall | ForbiddenTools | MaxSteps | LatencyBudget | CostBudget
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
        elif not isinstance(check, Refuses | Abstains) and not check.always_required:
            found.add(f"{check.kind} {getattr(check, 'expected', None)!r}")
    return frozenset(found)


def _sought(check: Check) -> list[str]:
    if isinstance(check, Regex):
        return [fold(str(check.expected).replace(r"\b", " "), case_sensitive=False)]
    if isinstance(check, TextCheck) and not isinstance(check, Excludes):
        return [fold(needle, case_sensitive=False) for needle in check.needles()]
    return []
