"""Patterns too plain to run away. The standard `re` searches those: it needs no import and no clock."""

import re
from collections.abc import Callable

from msgspec import Struct

# ASCII characters, simple classes and anchors, each with at most one quantifier. No groups or alternatives.
_ATOM = r"""[\w !"#%&',/:;<=>@`~.-]|\\[dwDW]|\\[^\w\s]|\[\^?(?:\w-\w|[\w ,.:/]|\\[dw.])+\]"""
_PIECE = rf"[$^]|\\b|(?:{_ATOM})(?:\{{\d\d?\}}|([?*+]\??|\{{\d\d?,\d{{0,2}}\}}))?"
_MOST_STEPS = 10_000_000


class TamePattern(Struct, frozen=True):
    search: Callable[[str], re.Match[str] | None]
    longest_subject: int
    """Up to this many ASCII characters, even the worst backtracking ends within milliseconds."""


def tame_pattern(source: str, flags: str) -> TamePattern | None:
    pieces = list(re.finditer(_PIECE, source, re.ASCII))
    if not source.isascii() or flags not in ("", "i") or sum(len(p[0]) for p in pieces) != len(source):
        return None
    try:
        compiled = re.compile(source, re.IGNORECASE if flags else 0)
    except re.error:
        return None
    # Each start, and each repeat of no fixed length, multiplies the work by the subject's length.
    choices = 1 + sum(1 for piece in pieces if piece[1])
    return TamePattern(compiled.search, int((_MOST_STEPS / len(source)) ** (1 / choices)) - 1)
