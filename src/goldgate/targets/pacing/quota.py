"""What a provider says about its limits, in each vendor's headers."""

import math
import re
from collections.abc import Mapping
from contextvars import ContextVar
from time import time

from msgspec import Struct

# OpenAI and Azure put the unit last, Anthropic first, and OpenRouter and the IETF draft have none.
_HEADER = re.compile(r"(?:x-|anthropic-)?rate-?limit-(.*?)-?(limit|remaining|reset)-?(.*)")
_UNIT_S = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}
_SPAN = r"(\d+(?:\.\d+)?) ?(ms|milli|[smhd])"
_EPOCH_S = 1e9
"""A larger number is a time, not a wait."""


class Quota(Struct, frozen=True):
    unit: str
    """Such as `requests`, `tokens` or `input-tokens`."""
    limit: float | None = None
    remaining: float | None = None
    reset_s: float | None = None
    """Until it is whole again. A bucket has room for one call long before that."""


reported_quotas: ContextVar[list[Quota]] = ContextVar("reported_quotas")
"""Where the HTTP client leaves what it read for the call in progress, since a Response has no headers."""


def report_quotas(headers: Mapping[str, str]) -> None:
    if headers and (reported := reported_quotas.get(None)) is not None:
        reported[:] = read_quotas(headers) or reported


def read_quotas(headers: Mapping[str, str]) -> list[Quota]:
    units: dict[str, dict[str, str]] = {}
    for name, value in headers.items():
        if found := _HEADER.fullmatch(name.lower()):
            units.setdefault(found[1] or found[3] or "requests", {})[found[2]] = str(value).strip()
    return [
        Quota(unit, _amount(said.get("limit")), _amount(said.get("remaining")), _reset_s(said.get("reset")))
        for unit, said in units.items()
    ]


def parse_duration(text: str) -> float | None:
    """The seconds in a leading `6m0s`, `120ms` or `20 seconds`."""
    spans = re.match(rf"(?:{_SPAN}[a-z]* ?)+", text)
    if spans is None:
        return None
    return sum(float(amount) * _UNIT_S.get(unit, 0.001) for amount, unit in re.findall(_SPAN, spans[0]))


def _amount(text: str | None) -> float | None:
    """Azure sends -1 for what it does not know."""
    try:
        amount = float(text or "")
    except ValueError:
        return None
    return amount if 0 <= amount < math.inf else None


def _reset_s(text: str | None) -> float | None:
    from goldgate.network import parse_retry_after

    if (amount := _amount(text)) is None:
        return parse_duration(text or "") or parse_retry_after(text or "")
    if amount < _EPOCH_S:
        return amount
    return max(0.0, (amount / 1000 if amount > 1000 * _EPOCH_S else amount) - time())
