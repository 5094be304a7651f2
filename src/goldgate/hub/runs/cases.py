"""A run's cases in the suite's order, chosen by outcome, cause or text."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Annotated, Literal

from msgspec import Meta, field, to_builtins
from sqlalchemy import func, select

from goldgate.analysis.assessment import Assessment
from goldgate.analysis.failures import CaseFilter, case_summary
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import results
from goldgate.hub.judges.enforcing import enforcer
from goldgate.hub.runs.stored import StoredRun, case_key, decode_result
from goldgate.hub.web.paging import PageQuery
from goldgate.records.responses import as_text
from goldgate.records.results import Result, Scored, transcript_of
from goldgate.reports.case_view import cases_by_heading

Shown = Literal["all", "worse", "failures", "failing", "errors", "flaky", "quarantined", "passing"]

_CASES_AT_ONCE = 200


class CaseSelection(PageQuery, frozen=True, omit_defaults=True):
    """A case must match every field that is given."""

    show: Shown = "all"
    search: Annotated[str, Meta(max_length=500)] = field(default="", name="q")
    check: str = ""
    error: str = ""
    tag: str = ""
    case: str = ""

    @property
    def parameters(self) -> dict[str, str]:
        """For a link that keeps the selection."""
        return {name: value for name, value in to_builtins(self).items() if value and name != "page"}


def case_counts(run: StoredRun, assessment: Assessment) -> dict[str, int]:
    counts = {shown: len(ids) for shown, ids in _groups(assessment).items()}
    return {"all": run.cases_seen, **counts, "passing": run.cases_seen - len(_not_passing(assessment))}


def find_cases(
    database: Database, run: StoredRun, assessment: Assessment, selection: CaseSelection, offset: int = 0
) -> Iterator[list[Result]]:
    """For each case, the result that counts for each repeat. Reads only as far as it is iterated."""
    shown = selection.show
    keys = [case_key(selection.case)] if selection.case else _keys_in_order(database, run)
    if shown != "all":
        wanted = shown != "passing"
        named = set(map(case_key, _groups(assessment)[shown] if wanted else _not_passing(assessment)))
        keys = array("q", (key for key in keys if (key in named) == wanted))
    needle = selection.search.strip().casefold()
    causes = CaseFilter(
        *([name] if name else [] for name in (selection.check, selection.error, selection.tag))
    )
    if not (needle or causes):
        return _read(database, run, keys[offset:])
    found = (
        case
        for case in _read(database, run, keys)
        if not causes or causes.matches(case_summary(run.header, case))
        if not needle or any(needle in text.casefold() for result in case for text in _texts(result))
    )
    return islice(found, offset, None)


def _groups(assessment: Assessment) -> dict[str, Sequence[str]]:
    """The headings, and three filters that cut across them."""
    worse = assessment.comparison.broken if assessment.comparison else ()
    failures = {*assessment.failing, *assessment.errored, *assessment.passed_with_failed_check}
    return {
        "worse": worse,
        "failures": list(failures),
        "flaky": assessment.flaky,
        **cases_by_heading(assessment),
    }


def _not_passing(assessment: Assessment) -> set[str]:
    return set[str]().union(*cases_by_heading(assessment).values())


def _keys_in_order(database: Database, run: StoredRun) -> Sequence[int]:
    column = results.c
    query = select(column.case_key).where(column.run == run.key).group_by(column.case_key)
    query = query.order_by(func.min(column.position), func.min(column.arrival))
    with database.reading() as connection:
        return array("q", connection.scalars(query.execution_options(yield_per=10_000)))


def _read(database: Database, run: StoredRun, keys: Sequence[int]) -> Iterator[list[Result]]:
    column, enforced = results.c, enforcer(database, run.header.project, run.key)
    for start in range(0, len(keys), _CASES_AT_ONCE):
        batch = list(keys[start : start + _CASES_AT_ONCE])
        query = select(column.case_key, column.record).where(
            column.run == run.key, column.case_key.in_(batch)
        )
        by_repeat: defaultdict[int, dict[int, Result]] = defaultdict(dict)
        with database.reading() as connection:
            rows = connection.execute(query.order_by(column.case_key, column.repeat, column.generation))
            for key, record in rows:
                result = enforced(decode_result(record))
                by_repeat[key][result.repeat] = result
        yield from (list(by_repeat[key].values()) for key in batch if key in by_repeat)


def _texts(result: Result) -> Iterator[str]:
    yield from (
        result.id,
        as_text(result.input),
        result.description or "",
        result.category or "",
        *result.tags,
    )
    yield (
        (result.note or "")
        if isinstance(result, Scored)
        else f"{result.error.category}: {result.error.message}\n{result.error.traceback or ''}"
    )
    yield from (outcome.reason for outcome in result.checks)
    for step in transcript_of(result):
        yield from map(as_text, (step.content, step.name, step.arguments, step.reasoning, step.error))
        yield from (text for passage in step.passages for text in (passage.text, passage.id or ""))
