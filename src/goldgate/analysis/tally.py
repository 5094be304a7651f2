"""Adds up a run's results as they stream past, in any order."""

from array import array
from collections.abc import Hashable, Iterable, Iterator
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from goldgate.analysis.cases import CaseSummary, RepeatScore, summarise_case
from goldgate.analysis.figures import Figures, figures
from goldgate.analysis.spending import Ledger
from goldgate.analysis.usage import UsageMeter
from goldgate.records.calibration import judge_key
from goldgate.records.results import Result, Scored
from goldgate.records.runs import RunFooter, RunHeader, Scoring

_MOST_SHARED_SUMMARIES = 50_000


class CaseRow(Struct, gc=False):
    index: int
    hash: str
    summary: CaseSummary


class Summary(Struct, frozen=True):
    header: RunHeader
    footer: RunFooter | None
    """None while the run is unfinished."""
    figures: Figures
    cases: dict[str, CaseRow]
    """By id, in the suite's order."""
    scoring: Scoring = Scoring()


class Tally:
    def __init__(self, header: RunHeader) -> None:
        self.header = header
        self._cases: dict[str, CaseRow] = {}
        self._summaries: dict[Hashable, CaseSummary] = {}
        self._latencies = array("d")
        self._target = Ledger()
        self._judges = Ledger()
        self._advisory_verdicts = 0
        self._meter = UsageMeter(repeated=header.repeats > 1 or header.auto_repeats)
        self._judge_counted: dict[tuple[str, str], bool] = {}

    def add(self, result: Result) -> CaseSummary:
        """Returns where the result's case now stands."""
        passed = counted = advisory_passed = advisory_failed = 0
        failed_kinds: tuple[str, ...] = ()
        for outcome in result.checks:
            if outcome.judge:
                self._judges.add(outcome.judge.attempts)
                if not outcome.judge.no_verdict:
                    self._judge_counted[outcome.judge.model, outcome.judge.rubric_hash] = not outcome.advisory
            if outcome.advisory:
                self._advisory_verdicts += 1
                advisory_passed += outcome.passed
                advisory_failed += not (outcome.passed or (outcome.judge and outcome.judge.no_verdict))
            else:
                counted += 1
                if outcome.passed:
                    passed += 1
                elif outcome.kind not in failed_kinds:
                    failed_kinds += (outcome.kind,)
        self._target.add(attempts := result.attempts)
        if (
            self._meter.repeated
            or len(attempts) != 1
            or (only := attempts[0]).usage
            or only.cached
            or only.cost_usd is not None
        ):
            self._meter.add(result)
        repeat, generation, follow_up = result.repeat, result.generation, result.follow_up
        if isinstance(result, Scored):
            call = RepeatScore(
                repeat, generation, result.score, None, passed, counted, failed_kinds, follow_up
            )
        else:
            call = RepeatScore(repeat, generation, None, result.error.category, 0, 0, follow_up=follow_up)
        if advisory_passed or advisory_failed:
            call = replace(call, advisory_passed=advisory_passed, advisory_failed=advisory_failed)
        # Leaving timeouts out would flatter the tail; counting instant rejections would too.
        if (
            result.latency_ms is not None
            and not follow_up
            and (call.error is None or call.error == "timeout")
        ):
            self._latencies.append(result.latency_ms)

        row = self._cases.get(result.id)
        calls = (call,) if row is None else _merged(row.summary.calls, call)
        key = (calls, result.weight, result.tags, result.category, result.critical, result.threshold)
        now = self._summaries.get(key) or self._new_summary(key, result, calls)
        self._cases[result.id] = CaseRow(result.index, result.case_hash, now)
        return now

    def cases(self) -> Iterator[CaseSummary]:
        return (row.summary for row in self._cases.values())

    def calls_of(self, case_id: str) -> tuple[RepeatScore, ...]:
        row = self._cases.get(case_id)
        return row.summary.calls if row else ()

    def scoring(self) -> Scoring:
        judges = {judge_key(*judge): counted for judge, counted in sorted(self._judge_counted.items())}
        return Scoring(judges, self.header.check_code)

    def summary(self, footer: RunFooter | None) -> Summary:
        totals = figures(
            self.header,
            self.cases(),
            self._latencies,
            self._target.spending(),
            self._judges.spending(),
            self._advisory_verdicts,
            self._meter,
        )
        # After the figures, and only if needed: a large run's memory peaks at this copy.
        cases = self._cases
        if any(earlier.index > later.index for earlier, later in pairwise(cases.values())):
            order = sorted(cases, key=lambda case_id: cases[case_id].index)
            self._cases = {case_id: cases[case_id] for case_id in order}
        return Summary(self.header, footer, totals, self._cases, self.scoring())

    def _new_summary(self, key: Hashable, result: Result, calls: tuple[RepeatScore, ...]) -> CaseSummary:
        if len(self._summaries) >= _MOST_SHARED_SUMMARIES:
            self._summaries.clear()
        made = self._summaries[key] = summarise_case(self.header, result, calls)
        return made


def summarise(header: RunHeader, results: Iterable[Result], footer: RunFooter | None) -> Summary:
    tally = Tally(header)
    for result in results:
        tally.add(result)
    return tally.summary(footer)


def _merged(calls: tuple[RepeatScore, ...], new: RepeatScore) -> tuple[RepeatScore, ...]:
    if any(old.repeat == new.repeat and old.generation > new.generation for old in calls):
        return calls
    return tuple(
        sorted([*(old for old in calls if old.repeat != new.repeat), new], key=lambda call: call.repeat)
    )
