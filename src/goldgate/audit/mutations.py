"""Changes that turn a right answer into a wrong one.

Most changes to prose leave it right, so each applies only where it must hit the substance.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any

from goldgate.audit.trial import Trial
from goldgate.checks.json_values import NotJsonError, parse_answer
from goldgate.checks.number import Number, exact_setting
from goldgate.checks.structure import JsonSchema
from goldgate.records.responses import Response, as_text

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


def mutations(trial: Trial, right: Response | None) -> Iterator[tuple[str, Response, Any]]:
    """What was changed, the reply that it was changed in, and the new answer."""
    for check in trial.final_checks:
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
    if _is_about_a_number(trial, text):
        yield "with other digits", right, text.translate(_OTHER_DIGITS)
    if opposite := _OPPOSITES.get(text.rstrip(".!").lower()):
        yield "reversed", right, opposite.capitalize() if text[0].isupper() else opposite
    if any(isinstance(check, JsonSchema) and check.expected for check in trial.final_checks):
        yield from _emptied(right)


def _is_about_a_number(trial: Trial, text: str) -> bool:
    """A `number` check has stated its own margin, and numbers that the question gave are not the answer."""
    if any(isinstance(check, Number) for check in trial.final_checks):
        return False
    question = as_text(trial.case.input)
    has_new_number = set(re.findall("[0-9]+", text)) - set(re.findall("[0-9]+", question))
    return bool(has_new_number and (_ONLY_AN_AMOUNT.fullmatch(text) or _ASKS_FOR_A_NUMBER.search(question)))


def _emptied(right: Response) -> Iterator[tuple[str, Response, Any]]:
    try:
        value = parse_answer(right.answer, strict=False).value
    except NotJsonError:
        return
    if value and isinstance(value, dict | list):
        yield "emptied", right, type(value)()
