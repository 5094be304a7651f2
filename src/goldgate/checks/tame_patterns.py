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

    def covers(self, subject: str) -> bool:
        return len(subject) <= self.longest_subject and subject.isascii()


def is_surely_tame(source: str, flags: str) -> bool:
    """Tells without compiling, which takes far longer. Only a range, as in [z-a] or {3,1}, could be wrong."""
    has_range = ("[" in source and "-" in source) or ("{" in source and "," in source)
    return not has_range and _is_plain(source, flags)


def tame_pattern(source: str, flags: str) -> TamePattern | None:
    if not _is_plain(source, flags):
        return None
    try:
        compiled = re.compile(source, re.IGNORECASE if flags else 0)
    except re.error:
        return None
    # Each start, and each repeat of no fixed length, multiplies the work by the subject's length.
    choices = 1 + sum(map(bool, re.findall(_PIECE, source)))
    return TamePattern(compiled.search, int((_MOST_STEPS / len(source)) ** (1 / choices)) - 1)


def _is_plain(source: str, flags: str) -> bool:
    return source.isascii() and flags in ("", "i") and not re.sub(_PIECE, "", source)
