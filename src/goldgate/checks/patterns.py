"""Checks by regular expression. Every search that could run away has a time limit."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from goldgate.checks.base import Check, CheckError, Context, Finding
from goldgate.checks.folding import as_written, fold, searchable
from goldgate.limits import PATTERN_SECONDS
from goldgate.phrasing import quote
from goldgate.records.responses import Response

if TYPE_CHECKING:
    from regex import Match, Pattern

_JAVASCRIPT_FLAGS = frozenset("dgimsuvy")
_JAVASCRIPT_SYNTAX = (
    r"\\k<(?P<group>\w+)>|\\u\{(?P<code>[0-9a-fA-F]{1,6})\}|(?P<anything>\[\^\](?![^\[]*\]))|\\."
)
_ONLY_EMPTY = r"/?(\^|\\A)(\\s\*)?(\$|\\[Zz])(/[a-z]*)?"
_MAX_UNROLLED = 100_000

# ASCII characters, simple classes and anchors, each with at most one quantifier. No groups or alternatives.
_ATOM = r"""[\w !"#%&',/:;<=>@`~.-]|\\[dwDW]|\\[^\w\s]|\[\^?(?:\w-\w|[\w ,.:/]|\\[dw.])+\]"""
_PIECE = rf"[$^]|\\b|(?:{_ATOM})(?:\{{\d\d?\}}|([?*+]\??|\{{\d\d?,\d{{0,2}}\}}))?"
_MOST_STEPS = 10_000_000


class SafePattern(Struct, frozen=True):
    """Too plain to run away, so the standard `re` searches it: that needs no import and no clock."""

    search: Callable[[str], re.Match[str] | None]
    longest_subject: int
    """Up to this many ASCII characters, even the worst backtracking ends within milliseconds."""

    def covers(self, subject: str) -> bool:
        return len(subject) <= self.longest_subject and subject.isascii()


class Regex(Check, frozen=True, kw_only=True):
    expected: str | int
    case_sensitive: bool = False
    verbatim: bool = False

    def __post_init__(self) -> None:
        _validate(self.expected, self.case_sensitive)

    def evaluate(self, response: Response, context: Context) -> Finding:
        subject = response.answer
        if type(subject) is not str or not subject.isascii():
            subject = (as_written if self.verbatim else _subject)(subject)
        safe = _cached_safe_pattern(self.expected, self.case_sensitive)
        found = safe.search(subject) if safe and safe.covers(subject) else self._search_timed(subject)
        if found:
            return Finding(1.0, f"matched {quote(found[0])}")
        return Finding(0.0, f"no match in {quote(response.text)}")

    def _search_timed(self, subject: str) -> "Match[str] | None":
        try:
            return compile_pattern(self.expected, self.case_sensitive).search(
                subject, timeout=PATTERN_SECONDS
            )
        except TimeoutError as error:
            raise _too_slow(self.expected) from error

    def expectation(self) -> str:
        return f"to match {quote(self.expected)}"

    def expects_empty(self) -> bool:
        return bool(re.fullmatch(_ONLY_EMPTY, str(self.expected)))


def find_all(written: str | int, case_sensitive: bool, response: Response) -> Iterator["Match[str]"]:
    """The matches that are not empty."""
    pattern = compile_pattern(written, case_sensitive)
    try:
        yield from (
            found
            for found in pattern.finditer(_subject(response.answer), timeout=PATTERN_SECONDS)
            if found[0]
        )
    except TimeoutError as error:
        raise _too_slow(written) from error


@lru_cache(maxsize=16_384)
def compile_pattern(written: str | int, case_sensitive: bool) -> "Pattern[str]":
    """A bare pattern, or /pattern/flags as in JavaScript, where the flags alone decide about case."""
    import regex

    source, flags = _source_and_flags(written, case_sensitive)
    if _unrolled_size(source) > _MAX_UNROLLED:
        raise ValueError(f"the pattern {quote(written)} repeats too much to compile. Lower its {{counts}}")
    source = re.sub(_JAVASCRIPT_SYNTAX, _from_javascript, fold(source, case_sensitive=True))
    meanings = {"i": regex.IGNORECASE, "m": regex.MULTILINE, "s": regex.DOTALL, "v": regex.VERSION1}
    try:
        return regex.compile(
            rf"\G(?:{source})" if "y" in flags else source, sum(meanings.get(f, 0) for f in flags)
        )
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        raise ValueError(
            f"{quote(written)} is not a valid pattern: {error}. Put a backslash before a literal ( [ * + or ?"
        ) from error


@lru_cache(maxsize=512)
def _validate(written: str | int, case_sensitive: bool) -> None:
    if not (
        is_surely_safe(*_source_and_flags(written, case_sensitive))
        or _cached_safe_pattern(written, case_sensitive)
    ):
        compile_pattern(written, case_sensitive)


@lru_cache(maxsize=16_384)
def _cached_safe_pattern(written: str | int, case_sensitive: bool) -> SafePattern | None:
    return safe_pattern(*_source_and_flags(written, case_sensitive))


def _source_and_flags(written: str | int, case_sensitive: bool) -> tuple[str, str]:
    source, flags = _split_flags(str(written)) or (str(written), "" if case_sensitive else "i")
    if not source:
        raise ValueError("the pattern is empty, so it matches every answer. Give a pattern")
    return source, flags


def _split_flags(written: str) -> tuple[str, str] | None:
    """None for a bare pattern, which may itself start with a slash: /api/orders."""
    slashed = re.fullmatch(r"(?s)/(.*)/([a-zA-Z]*)", written)
    if not slashed:
        return None
    source, flags = slashed.groups()
    if _JAVASCRIPT_FLAGS.issuperset(flags) and len(set(flags)) == len(flags):
        return source, flags
    if len(flags) <= 2:
        raise ValueError(
            f'"{flags}" in {quote(written)} is not among the flags d, g, i, m, s, u, v and y. '
            r"To match a leading slash, write \/"
        )
    return None


def _from_javascript(found: re.Match[str]) -> str:
    if found["group"]:
        return f"(?P={found['group']})"
    if found["code"]:
        return rf"\U{int(found['code'], 16):08x}"
    return r"[\s\S]" if found["anything"] else found[0]


def _unrolled_size(source: str) -> int:
    """The compiler writes out each minimum count, nested ones multiplied, and no time limit covers that."""
    sizes, last = [0], 0
    for token, count in re.findall(r"(?s)(\\.|\[(?:\\.|[^\]\\])*+\]|\{(\d{1,18})[\d,]*\}|.)", source):
        if token == "(":
            sizes.append(0)
        elif count:
            sizes[-1] += last * max(int(count) - 1, 0)
        else:
            last = sizes.pop() if token == ")" and len(sizes) > 1 else 1
            sizes[-1] += last
    return sum(sizes)


def _subject(answer: Any) -> str:
    return fold(searchable(answer), case_sensitive=True)


def _too_slow(pattern: str | int) -> CheckError:
    return CheckError(
        f"the pattern {quote(pattern)} did not finish within {PATTERN_SECONDS:g} s. "
        "Remove nested repeats such as (a+)+"
    )


def is_surely_safe(source: str, flags: str) -> bool:
    """Tells without compiling, which takes far longer. Only a range, as in [z-a] or {3,1}, could be wrong."""
    has_range = ("[" in source and "-" in source) or ("{" in source and "," in source)
    return not has_range and _is_plain(source, flags)


def safe_pattern(source: str, flags: str) -> SafePattern | None:
    if not _is_plain(source, flags):
        return None
    try:
        compiled = re.compile(source, re.IGNORECASE if flags else 0)
    except re.error:
        return None
    # Each start, and each repeat of no fixed length, multiplies the work by the subject's length.
    choices = 1 + sum(map(bool, re.findall(_PIECE, source)))
    return SafePattern(compiled.search, int((_MOST_STEPS / len(source)) ** (1 / choices)) - 1)


def _is_plain(source: str, flags: str) -> bool:
    return source.isascii() and flags in ("", "i") and not re.sub(_PIECE, "", source)
