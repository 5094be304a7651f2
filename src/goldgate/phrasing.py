"""Figures and users' text, worded the same way wherever they are shown."""

import math
import re
from collections.abc import Collection
from decimal import Decimal
from itertools import islice
from typing import Any

from goldgate.records.responses import as_text
from goldgate.redaction import known_secrets, redact

# Control codes, line separators, direction overrides, and what XML or UTF-8 cannot hold.
_UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def printable(text: str) -> str:
    """Spells out the characters that a terminal or an XML parser would act on. Keeps newlines and tabs."""
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda found: found[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n").replace("\t", "\\t")


def shorten(text: str, limit: int) -> str:
    """Says how much it leaves out. Redacts first, since half a secret would no longer be recognised."""
    text = redact(text)
    return text if len(text) <= limit else f"{text[:limit]}… ({len(text):,} characters)"


def quote(value: Any, limit: int = 120) -> str:
    """A value for use inside a sentence: text in quotes, anything else as JSON."""
    if isinstance(value, str):
        if len(value) > limit or not value.isprintable():
            return f'"{one_line(shorten(value, limit))}"'
        return f'"{redact(value)}"' if known_secrets() else f'"{value}"'
    return "null" if value is None else one_line(shorten(as_text(value), limit))


def listed(items: Collection[str], limit: int = 10) -> str:
    shown = ", ".join(islice(items, limit))
    return shown if len(items) <= limit else f"{shown} and {len(items) - limit:,} more"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def points(share: float | None, why_not: str = "nothing was scored") -> str:
    """A 0..1 figure as people see it. Rounding never shows a perfect score that was not reached."""
    if share is None:
        return f"unavailable ({why_not})"
    return f"{_hundredths(min(share, 0.9999) if share < 1 else share):.2f}"


def signed(delta: float) -> str:
    """A difference between two 0..1 figures, in points."""
    return f"{_hundredths(delta):+.2f}"


def signed_range(interval: tuple[float, float]) -> str:
    return " to ".join(map(signed, interval))


def percent(share: float) -> str:
    return f"{_hundredths(min(share, 0.999) if share < 1 else share):.1f}".removesuffix(".0") + "%"


def _hundredths(share: float) -> Decimal:
    """Multiplying the float would round it once before it is rounded for people."""
    return Decimal(str(share)).scaleb(2)


def duration(ms: float) -> str:
    if ms >= 10_000:
        return f"{ms / 1000:,.1f} s"
    return f"{ms:,.0f} ms" if ms >= 10 else f"{ms:.{1 if ms >= 1 else 2}f} ms"


def dollars(amount: float) -> str:
    """To the cent, or to three figures where that would show too little."""
    if amount >= 1 or amount <= 0:
        return f"${amount:,.2f}"
    return f"${amount:.{2 - math.floor(math.log10(amount))}f}".rstrip("0").ljust(5, "0")
