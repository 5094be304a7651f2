"""A suite as plain data, for a hub or an evidence folder to keep, and the outline that its board needs."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from goldgate.config import BUILTIN
from goldgate.errors import InputError, Problem
from goldgate.phrasing import listed, quote
from goldgate.records.cases import Case, SuiteMeta
from goldgate.records.hub import MAX_NAME, StrictBody
from goldgate.suites.loader import builtin_names, load_suite, suite_from_text
from goldgate.suites.manifest import Manifest, manifest
from goldgate.suites.suite import Suite
from goldgate.versioned import check_format

SUITE_COPY_SCHEMA = "goldgate.suite-copy/v1"

VERIFIABLE_KINDS = frozenset(
    """equals contains contains-any excludes starts-with ends-with regex pattern-count json-shape json-schema
    json-path number word-count sentence-count bullet-count edit-distance no-personal-data accessible-html
    tool-calls forbidden-tools max-steps recall citations refusal abstains no-entity crisis-support
    choice grounded""".split()  # noqa: SIM905
)
"""These read the reply and nothing else: no code of the user's, no model, no file and no measurement."""


class SuiteCopy(StrictBody, frozen=True, kw_only=True, omit_defaults=False):
    schema: str = SUITE_COPY_SCHEMA
    name: Annotated[str, Meta(min_length=1, max_length=MAX_NAME, description="The suite's name.")]
    hash: Annotated[str, Meta(description="If given, the cases must have this hash.")] = ""
    meta: SuiteMeta = SuiteMeta()
    manifest: Annotated[Manifest, Meta(description="A hub makes its own.")] | None = None
    cases: Annotated[list[dict[str, Any]], Meta(min_length=1, description="As in a suite file.")]


class CaseOutline(Struct, frozen=True, kw_only=True):
    id: str
    weight: float
    category: str | None
    tags: tuple[str, ...]
    checks: tuple[str, ...]
    """The kind of each."""


class SuiteOutline(Struct, frozen=True, kw_only=True):
    """Enough to total a run. It holds no input and no expected answer."""

    name: str
    hash: str
    meta: SuiteMeta
    unverifiable: str | None
    """Why answers to this suite cannot be scored again from a report."""
    cases: tuple[CaseOutline, ...]


def copy_of(suite: Suite) -> SuiteCopy:
    cases = list(map(_as_written, suite))
    return SuiteCopy(name=suite.name, hash=suite.hash, meta=suite.meta, manifest=manifest(suite), cases=cases)


def load_copy(copy: SuiteCopy) -> Suite:
    """Reads no file, and builds no check that could run code. Raises InputError."""
    check_format("The suite", copy.schema, SUITE_COPY_SCHEMA)
    lines = b"\n".join(map(msgspec.json.encode, copy.cases)).decode()
    try:
        suite = suite_from_text("cases.jsonl", lines, allowed_kinds=VERIFIABLE_KINDS)
    except InputError as error:
        problems: tuple[Problem, ...] = getattr(error, "problems", ())
        faults = [f"case {problem.line}: {problem.message}" for problem in problems] or [str(error)]
        raise InputError(f"{quote(copy.name)} cannot have a verified board: {listed(faults, 3)}") from error
    suite.name, suite.meta = copy.name, copy.meta
    if suite.has_slow_checks:
        raise InputError(f"{quote(copy.name)} cannot have a verified board: one of its checks needs a model.")
    if copy.hash not in ("", suite.hash):
        raise InputError(
            f"The cases of {quote(copy.name)} have the hash {suite.hash}, not {quote(copy.hash)}."
        )
    return suite


def outline_of(copy: SuiteCopy) -> SuiteOutline:
    """`copy` is one that `copy_of` made, so every check is spelled out."""
    needs = {_beyond_the_reply(check) for case in copy.cases for check in _checks(case)} - {""}
    cases = tuple(
        CaseOutline(
            id=case["id"],
            weight=case.get("weight", 1.0),
            category=case.get("category"),
            tags=tuple(case.get("tags", ())),
            checks=tuple(check["kind"] for check in _checks(case)),
        )
        for case in copy.cases
    )
    why = f"its {listed(sorted(needs))} checks need more than the answers" if needs else None
    return SuiteOutline(name=copy.name, hash=copy.hash, meta=copy.meta, unverifiable=why, cases=cases)


@cache
def bundled_copies() -> dict[str, SuiteCopy]:
    """By hash."""
    suites = (load_suite(BUILTIN + name) for name in builtin_names())
    return {suite.hash: copy_of(suite) for suite in suites}


def _as_written(case: Case) -> dict[str, Any]:
    row: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(case))
    del row["hash"]
    for part in (row, *row.get("turns", ())):
        part.setdefault("input", None)
    if case.images:
        row["images"] = [f"data:{image.media_type};base64,{image.data_base64}" for image in case.images]
    return row


def _checks(case: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for part in (*case.get("turns", ()), case):
        yield from part.get("checks", ())


def _beyond_the_reply(check: dict[str, Any]) -> str:
    if check["kind"] == "grounded" and check.get("method") == "nli":
        return "grounded (nli)"
    return "" if check["kind"] in VERIFIABLE_KINDS else str(check["kind"])
