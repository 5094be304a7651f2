"""What a check would have to expect for an answer to pass. Only some kinds have an expected answer."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from string import ascii_uppercase
from typing import Any

from msgspec import UNSET, convert
from msgspec.structs import asdict

from goldgate.checks.base import Check, CheckError, Context
from goldgate.checks.json_values import NotJsonError, parse_answer
from goldgate.checks.number_reading import read_numbers
from goldgate.checks.scoring import apply_check
from goldgate.checks.tools import expected_calls
from goldgate.json_paths import MISSING, lookup
from goldgate.records.responses import Response


def has_expected_answer(check: Check) -> bool:
    """A fragment, a pattern, a ban or a budget is a rule, which no answer can stand in for."""
    return check.kind in _CANDIDATES and not check.negate


def is_met(check: Check, response: Response, context: Context) -> bool:
    """Calls no model: a slow check is met only by its very text."""
    if check.is_slow():
        return str(getattr(check, "expected", "")).strip() == response.text.strip()
    try:
        return apply_check(check, response, context).passed
    except CheckError:
        return False


def expected_for(check: Check, response: Response, context: Context) -> Any:
    """MISSING where the answer holds nothing of the kind. The check itself picks among the candidates."""
    settings = {key: value for key, value in asdict(check).items() if value is not UNSET}
    settings |= {key: 0 for key in ("tolerance", "relative_tolerance") if key in settings}
    with suppress(NotJsonError, OverflowError):
        for candidate in _CANDIDATES[check.kind](check, response):
            with suppress(ValueError):
                if is_met(convert(settings | {"expected": candidate}, type(check)), response, context):
                    return candidate
    return MISSING


def _whole(check: Any, response: Response) -> Iterator[Any]:
    if not isinstance(check.expected, str):
        with suppress(NotJsonError):
            yield parse_answer(response.answer, check.strict).value
    if isinstance(response.answer, str):
        yield response.answer.strip()
    yield response.answer


def _text(_: Any, response: Response) -> Iterator[Any]:
    yield response.text.strip()


def _number(check: Any, response: Response) -> Iterator[Any]:
    scale = Fraction(10) ** check.scale_places
    for reading in reversed(read_numbers(response.text, decimal_comma=check.decimal_comma)):
        if reading.value and not 1e-30 < abs(float(reading.value)) < 1e30:
            continue  # 1e999999 is not spelt out.
        value = Fraction(reading.value)
        in_scale = [value / scale] if reading.is_scaled or abs(value) >= scale else []
        for one in (*in_scale, value, value / 100):
            yield int(one) if one.denominator == 1 else float(one)


def _label(check: Any, _: Response) -> Iterator[Any]:
    yield from map(type(check.expected), range(100)) if check.label.isdigit() else ascii_uppercase


def _at_paths(check: Any, response: Response) -> Iterator[Any]:
    answer = parse_answer(response.answer, check.strict).value
    found = {path: lookup(answer, path) for path in check.wanted()}
    if all(value is not MISSING for value in found.values()):
        yield found if check.path is UNSET else found[check.path]


def _calls(check: Any, response: Response) -> Iterator[Any]:
    """As exact as it was: arguments are pinned for the tools, and under `subset` the keys, that had them."""
    old = expected_calls(check.expected)
    pinned = {call.name: call.arguments for call in old if call.arguments is not None}
    loose = {call.name for call in old} - pinned.keys()
    calls: list[Any] = []
    for call in response.tool_calls or ():
        arguments, was = call.arguments, pinned.get(call.name)
        if check.arguments == "subset" and isinstance(was, dict) and isinstance(arguments, dict):
            arguments = {key: value for key, value in arguments.items() if key in was} or arguments
        is_pinned = pinned and call.name not in loose
        calls.append({"name": call.name, "arguments": arguments} if is_pinned else call.name)
    yield calls


_CANDIDATES: dict[str, Callable[[Any, Response], Iterator[Any]]] = {
    "equals": _whole,
    "number": _number,
    "choice": _label,
    "json-path": _at_paths,
    "tool-calls": _calls,
    "edit-distance": _text,
    "similar": _text,
}
ACCEPTING_KINDS = tuple(_CANDIDATES)
