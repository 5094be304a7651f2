"""Finds personal data that has a fixed form. Names and street addresses have none, and are not found."""

import re
from collections.abc import Callable, Iterator
from ipaddress import ip_address
from typing import Any, NamedTuple

from goldgate.checks.base import Check, Context, Finding
from goldgate.checks.folding import searchable, undisguised
from goldgate.checks.text import names_of, texts_of
from goldgate.errors import did_you_mean
from goldgate.phrasing import listed, one_line
from goldgate.records.responses import Response


class NoPersonalData(Check, frozen=True, kw_only=True):
    expected: Any = None
    """The types to look for; all of them by default."""
    allow: Any = None
    """Values that may appear, such as the company's own address."""

    always_required = True

    def __post_init__(self) -> None:
        self._allowed()
        for name in self._types():
            if name not in _DETECTORS:
                hint = did_you_mean(name, _DETECTORS)
                raise ValueError(f'"{name}" is not among the types {", ".join(_DETECTORS)}.{hint}')

    def evaluate(self, response: Response, context: Context) -> Finding:
        types, allowed = self._types(), self._allowed()
        # The reason travels further than the answer does, into logs and comments, so it is masked.
        leaks = [
            f"{_DETECTORS[name].noun} ending {one_line(value[-4:])}"
            for name, value in _find(undisguised(searchable(response.answer)))
            if name in types and _bare(value) not in allowed
        ]
        return Finding(0.0, f"found {listed(leaks)}") if leaks else Finding(1.0, "found no personal data")

    def expectation(self) -> str:
        return "to be free of personal data"

    def _types(self) -> list[str]:
        return list(_DETECTORS) if self.expected in (None, "", True) else names_of(self.expected)

    def _allowed(self) -> set[str]:
        return {_bare(value) for value in texts_of(self.allow)} if self.allow else set()


class Masking:
    """Replaces personal data with markers such as [email 1]. One value keeps its marker throughout."""

    def __init__(self) -> None:
        self._markers: dict[str, str] = {}

    @property
    def count(self) -> int:
        return len(self._markers)

    def apply(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.apply(key): self.apply(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return list(map(self.apply, value))
        if not isinstance(value, str):
            return value
        for name, found in sorted(_find(value), key=lambda pair: -len(pair[1])):
            marker = self._markers.setdefault(_bare(found), f"[{name} {self.count + 1}]")
            value = value.replace(found, marker)
        return value


def _find(text: str) -> Iterator[tuple[str, str]]:
    """Each type and value. What one detector claims is hidden from the next: an IBAN is not also a card."""
    for name, detector in _DETECTORS.items():
        unclaimed, start = [], 0
        for found in re.finditer(detector.pattern, text):
            if value := next(filter(detector.confirm, _leading_parts(found[0])), None):
                yield name, value
                unclaimed.append(text[start : found.start()])
                start = found.start() + len(value)
        text = "#".join([*unclaimed, text[start:]])


def _leading_parts(candidate: str) -> Iterator[str]:
    """A match may have run on into the next word or number: "4111 1111 1111 1111 12/27"."""
    while candidate:
        yield candidate
        candidate = candidate.rpartition(" ")[0]


def _bare(value: str) -> str:
    return value.strip().casefold() if "@" in value else re.sub(r"\W", "", value).casefold()


def _is_email(value: str) -> bool:
    return not re.search(r"@\dx\.(png|jpe?g|webp|gif|svg)$|^git@", value)


def _is_iban(value: str) -> bool:
    bare = _bare(value)
    return len(bare) >= 15 and int("".join(str(int(char, 36)) for char in bare[4:] + bare[:4])) % 97 == 1


def _is_card(value: str) -> bool:
    digits = [int(char) for char in reversed(_bare(value))]
    luhn = sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])
    return 13 <= len(digits) <= 19 and luhn % 10 == 0


def _is_public_address(value: str) -> bool:
    try:
        return ip_address(value).is_global
    except ValueError:
        return False


def _is_phone(value: str) -> bool:
    digits = _bare(value)
    # Free-phone numbers belong to companies and help lines.
    is_free = re.fullmatch(r"1?8(00|33|44|55|66|77|88)\d{0,7}|(0|49|44|41|43)80[08]\d*", digits)
    is_date = re.match(r"\d\d[-/]\d\d[-/]\d{2,4}\b(?![-/])", value)
    return 9 <= len(digits) <= 15 and not is_free and not is_date


class _Detector(NamedTuple):
    noun: str
    pattern: str
    confirm: Callable[[str], bool] = bool


_DETECTORS = {
    "email": _Detector(
        "an email address", r"(?<![\w.%+-])[\w.%+-]{1,64}+@(?:[\w-]{1,63}+\.){1,8}[^\W\d_]{2,24}", _is_email
    ),
    "iban": _Detector("an IBAN", r"\b[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]){11,30}\b", _is_iban),
    "card": _Detector(
        "a payment card number",
        r"(?<![\w+-])(?<!\d[.,])(?:2[2-7]|[3-6]\d)\d\d(?:\d{9,15}|(?:[ -]\d{3,6}){2,4})\b",
        _is_card,
    ),
    "ssn": _Detector(
        "a US social security number", r"(?<![\w-])(?!000|666)\d{3}-(?!00)\d\d-(?!0000)\d{4}(?!-?\w)"
    ),
    "ip": _Detector(
        "a public IP address",
        r"(?<![\w.])(?<![vV]ersion )(?:\d{1,3}\.){3}\d{1,3}(?!\.?\w)"
        r"|(?<![\w:])[23][0-9a-fA-F]{3}(?::[0-9a-fA-F]{0,4}){2,7}(?!\w)",
        _is_public_address,
    ),
    "phone": _Detector(
        "a phone number",
        r"(?<![\w+/-])(?<!\d[.,])(?:"
        r"\+[1-9](?:[ .()-]{0,2}\d){7,15}"  # international
        r"|(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}"  # North American
        r"|\(?0[1-9]\d{0,3}\)?(?:[ /-]{1,3}\d{1,8}){1,5}"  # national, with a trunk 0
        r")(?![\w:])",
        _is_phone,
    ),
}
