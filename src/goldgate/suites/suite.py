"""A loaded suite: what is known about it as a whole, and its cases as they were when it was read."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from hashlib import blake2b
from itertools import chain
from typing import Any

import msgspec
from msgspec.structs import astuple, force_setattr

from goldgate.analysis.exact import exact
from goldgate.checks.base import Check
from goldgate.checks.building import build_check
from goldgate.checks.scoring import all_checks
from goldgate.limits import MIB
from goldgate.reading.spool import Spool
from goldgate.records.cases import Case, SuiteLayout, SuiteMeta, Turn
from goldgate.records.hashes import bytes_hash, canonical_json
from goldgate.user_code import name_of_function

_HELD_BYTES = 54 * MIB
"""Cases are kept as objects up to about this much memory. Those beyond are built again from a spool."""


class _StoredCase(Case, frozen=True):
    """A case whose checks are still plain data: only their kind says which class each is."""

    checks: tuple[Any, ...] = ()
    turns: tuple[Any, ...] = ()


class Suite:
    """Only the loader adds to a suite. Iterate it as often as needed."""

    def __init__(self, name: str, source: str | None, *, may_spool: bool = True) -> None:
        """Cases that hold Python functions cannot be spooled."""
        self.name = name
        self.source = source
        self.encoding: str | None = None
        """The encoding that its file was taken to have. None for Unicode."""
        self.meta = SuiteMeta()
        self.layout: SuiteLayout | None = None
        self.drafts: list[Case] = []
        """No part of the suite's cases or hash, so that adding one leaves its runs valid."""
        self.size = 0
        self.json_bytes = 0
        self.critical_count = 0
        self.has_slow_checks = False
        self._versions: dict[str, int] = {}
        self._weight_counts: Counter[float] = Counter()
        self._cases_hash = blake2b(digest_size=8)
        self._held: list[Case] = []
        self._room = _HELD_BYTES if may_spool else float("inf")
        self._spool = Spool()

    @property
    def hash(self) -> str:
        """Of the parsed cases, in order, and of `meta`. The name and the file's format are no part of it."""
        return bytes_hash(self._cases_hash.digest() + canonical_json(self.meta))

    @property
    def total_weight(self) -> float:
        return float(sum((exact(weight) * n for weight, n in self._weight_counts.items()), Fraction(0)))

    @property
    def check_versions(self) -> dict[str, int]:
        return dict(sorted(self._versions.items()))

    def extend(self, cases: list[Case]) -> None:
        """Takes the cases over, and sets their hashes."""
        contents = list(map(_encode, cases))
        hashes = list(map(bytes_hash, contents))
        self._cases_hash.update("".join(hashes).encode())
        self.size += len(cases)
        self.critical_count += sum([case.critical for case in cases])
        self._weight_counts.update([case.weight for case in cases])
        self._note_checks(
            [check for case in cases for check in (all_checks(case) if case.turns else case.checks)]
        )
        self.json_bytes += sum(map(len, contents))
        self._room -= _memory_of(contents)
        if self._room >= 0:
            for case, case_hash in zip(cases, hashes, strict=True):
                force_setattr(case, "hash", case_hash)
            self._held += cases
        else:
            pairs = zip(contents, hashes, strict=True)
            self._spool.extend([b'%s,"hash":"%s"}' % (content[:-1], its.encode()) for content, its in pairs])

    def _note_checks(self, checks: list[Any]) -> None:
        one_of_each = {check.kind: check for check in checks}
        self._versions |= {kind: check.version for kind, check in one_of_each.items()}
        may_be_slow = any(type(check).is_slow is not Check.is_slow for check in one_of_each.values())
        if may_be_slow and any(check.is_slow() for check in checks):
            self.has_slow_checks = True

    def __iter__(self) -> Iterator[Case]:
        return chain(self._held, chain.from_iterable(map(restore_cases, self._spool.blocks())))

    def __repr__(self) -> str:
        return f"<Suite {self.name}: {self.size} cases, {self.hash}>"


def restore_cases(encoded: list[bytes]) -> list[Case]:
    """Cases from their own JSON, with their checks built again."""
    cases = []
    for stored in map(_decode, encoded):
        case = Case(*astuple(stored))
        force_setattr(case, "checks", tuple(map(build_check, stored.checks)))
        if stored.turns:
            turns = [
                Turn(turn["input"], tuple(map(build_check, turn.get("checks", ())))) for turn in stored.turns
            ]
            force_setattr(case, "turns", tuple(turns))
        cases.append(case)
    return cases


def _memory_of(contents: list[bytes]) -> int:
    """Roughly what cases take as objects: their text, and an allowance for each container and item."""
    count = contents[-1].count
    return sum(map(len, contents)) + len(contents) * (180 * (count(b"{") + count(b"[")) + 30 * count(b","))


def _function_identity(value: Any) -> str:
    if not callable(value):
        raise TypeError(f"a {type(value).__name__} is not a JSON value")
    return name_of_function(value)


_decode = msgspec.json.Decoder(_StoredCase).decode
_encode = msgspec.json.Encoder(order="deterministic", enc_hook=_function_identity).encode
