"""Cases from their own JSON, with their checks built again."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec
from msgspec import Raw
from msgspec.structs import astuple, force_setattr

from goldgate.checks.base import Check
from goldgate.records.cases import Case, Turn
from goldgate.suites.recurring_checks import BriefCheck, from_briefs, from_raws


class _EncodedTurn(Turn, frozen=True):
    checks: tuple[Raw, ...] = ()  # type: ignore[assignment]


class _EncodedCase(Case, frozen=True):
    """A case whose checks are still JSON: only their kind says which class each is."""

    checks: tuple[Raw, ...] = ()  # type: ignore[assignment]
    turns: tuple[_EncodedTurn, ...] = ()


class _BriefCase(_EncodedCase, frozen=True):
    checks: tuple[BriefCheck, ...] = ()  # type: ignore[assignment]


_decode = msgspec.json.Decoder(_EncodedCase).decode
_decode_brief = msgspec.json.Decoder(_BriefCase).decode


def restore_cases(encoded: list[bytes]) -> list[Case]:
    try:
        rows = list(map(_decode_brief, encoded))
    except msgspec.ValidationError:
        return _restored(list(map(_decode, encoded)), from_raws)
    return _restored(rows, from_briefs)


def _restored(rows: Sequence[_EncodedCase], build: Callable[[Any], tuple[Check, ...]]) -> list[Case]:
    cases = []
    for row in rows:
        case = Case(*astuple(row))
        force_setattr(case, "checks", build(row.checks))
        if row.turns:
            turns = tuple(Turn(turn.input, from_raws(turn.checks)) for turn in row.turns)
            force_setattr(case, "turns", turns)
        cases.append(case)
    return cases
