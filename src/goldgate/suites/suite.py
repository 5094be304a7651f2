"""A loaded suite: what is known about it as a whole, and its cases as they were when it was read."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from hashlib import blake2b
from typing import Any

import msgspec
from msgspec import Raw
from msgspec.structs import astuple, replace

from goldgate.checks.base import Check
from goldgate.checks.scoring import all_checks, as_checks
from goldgate.evidence.exact import exact
from goldgate.limits import MIB
from goldgate.reading.spool import Spool
from goldgate.records.cases import Case, SuiteMeta, Turn
from goldgate.records.hashes import bytes_hash, canonical_json
from goldgate.suites.checks import build_check
from goldgate.user_code import name_of_function

_HELD_BYTES = 4 * MIB
"""Cases are kept as objects up to this much JSON. Those beyond are built again from a spool."""


class Suite:
    """Only the loader adds to a suite. Iterate it as often as needed."""

    def __init__(self, name: str, source: str | None, *, may_spool: bool = True) -> None:
        """Cases that hold Python functions cannot be spooled."""
        self.name = name
        self.source = source
        self.meta = SuiteMeta()
        self.size = 0
        self.critical_count = 0
        self.has_slow_checks = False
        self._versions: dict[str, int] = {}
        self._weight_counts: dict[float, int] = {}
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

    def add(self, case: Case) -> None:
        content = _encode(case)
        case_hash = bytes_hash(content)
        self._cases_hash.update(case_hash.encode())
        self.size += 1
        self.critical_count += case.critical
        self._weight_counts[case.weight] = self._weight_counts.get(case.weight, 0) + 1
        for check in all_checks(case) if case.turns else as_checks(case.checks):
            self._versions[check.kind] = check.version
            if check.is_slow():
                self.has_slow_checks = True
        self._room -= len(content)
        if self._room >= 0:
            self._held.append(replace(case, hash=case_hash))
        else:
            self._spool.append(b'%s,"hash":"%s"}' % (content[:-1], case_hash.encode()))

    def __iter__(self) -> Iterator[Case]:
        yield from self._held
        yield from map(restore_case, self._spool)

    def __repr__(self) -> str:
        return f"<Suite {self.name}: {self.size} cases, {self.hash}>"


class _EncodedTurn(Turn, frozen=True):
    checks: tuple[Raw, ...] = ()  # type: ignore[assignment]


class _EncodedCase(Case, frozen=True):
    """A case whose checks are still JSON: only their kind says which class each is."""

    checks: tuple[Raw, ...] = ()  # type: ignore[assignment]
    turns: tuple[_EncodedTurn, ...] = ()


def restore_case(encoded: bytes) -> Case:
    """A case from its own JSON, with its checks built again."""
    case = _decode(encoded)
    turns = tuple(Turn(turn.input, _built(turn.checks)) for turn in case.turns) if case.turns else ()
    return replace(Case(*astuple(case)), checks=_built(case.checks), turns=turns)


def _built(checks: tuple[Raw, ...]) -> tuple[Check, ...]:
    return tuple(map(_check, map(bytes, checks)))


@lru_cache(maxsize=512)
def _check(encoded: bytes) -> Check:
    """Checks are frozen and most recur from case to case, so equal ones are built once."""
    return build_check(msgspec.json.decode(encoded))


def _function_identity(value: Any) -> str:
    if not callable(value):
        raise TypeError(f"a {type(value).__name__} is not a JSON value")
    return name_of_function(value)


_encode = msgspec.json.Encoder(order="deterministic", enc_hook=_function_identity).encode
_decode = msgspec.json.Decoder(_EncodedCase).decode
