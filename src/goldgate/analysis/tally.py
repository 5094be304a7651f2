"""Adds up a run's results as they stream past, in any order."""

from array import array
from collections.abc import Hashable, Iterable, Iterator
from itertools import pairwise

from msgspec import Struct

from goldgate.analysis.figures import Figures, figures
from goldgate.analysis.spending import Ledger
from goldgate.analysis.standing import Mark, Standing, standing
from goldgate.records.results import Result, Scored
from goldgate.records.runs import RunFooter, RunHeader

_MOST_SHARED_STANDINGS = 50_000


class CaseRow(Struct, gc=False):
    index: int
    hash: str
    standing: Standing


class Summary(Struct, frozen=True):
    header: RunHeader
    footer: RunFooter | None
    """None while the run is unfinished."""
    figures: Figures
    cases: dict[str, CaseRow]
    """By id, in the suite's order."""


class Tally:
    def __init__(self, header: RunHeader) -> None:
        self.header = header
        self._cases: dict[str, CaseRow] = {}
        self._standings: dict[Hashable, Standing] = {}
        self._latencies = array("d")
        self._target = Ledger()
        self._judges = Ledger()
        self._advisory_verdicts = 0

    def add(self, result: Result) -> Standing:
        """Returns where the result's case now stands."""
        passed = counted = 0
        failed_abstains = False
        for outcome in result.checks:
            if outcome.judge:
                self._judges.add(outcome.judge.attempts)
            if outcome.advisory:
                self._advisory_verdicts += 1
            else:
                counted += 1
                if outcome.passed:
                    passed += 1
                elif outcome.kind == "abstains":
                    failed_abstains = True
        self._target.add(result.attempts)
        repeat, generation = result.repeat, result.generation
        if isinstance(result, Scored):
            mark = Mark(repeat, generation, result.score, None, passed, counted, failed_abstains)
        else:
            mark = Mark(repeat, generation, None, result.error.category, 0, 0)
        # Leaving timeouts out would flatter the tail; counting instant rejections would too.
        if result.latency_ms is not None and (mark.error is None or mark.error == "timeout"):
            self._latencies.append(result.latency_ms)

        row = self._cases.get(result.id)
        marks = (mark,) if row is None else _merged(row.standing.marks, mark)
        key = (marks, result.weight, result.tags, result.category, result.critical, result.threshold)
        now = self._standings.get(key) or self._new_standing(key, result, marks)
        self._cases[result.id] = CaseRow(result.index, result.case_hash, now)
        return now

    def standings(self) -> Iterator[Standing]:
        return (row.standing for row in self._cases.values())

    def marks_of(self, case_id: str) -> tuple[Mark, ...]:
        row = self._cases.get(case_id)
        return row.standing.marks if row else ()

    def summary(self, footer: RunFooter | None) -> Summary:
        totals = figures(
            self.header,
            self.standings(),
            self._latencies,
            self._target.spending(),
            self._judges.spending(),
            self._advisory_verdicts,
        )
        # After the figures, and only if needed: a large run's memory peaks at this copy.
        cases = self._cases
        if any(earlier.index > later.index for earlier, later in pairwise(cases.values())):
            order = sorted(cases, key=lambda case_id: cases[case_id].index)
            self._cases = {case_id: cases[case_id] for case_id in order}
        return Summary(self.header, footer, totals, self._cases)

    def _new_standing(self, key: Hashable, result: Result, marks: tuple[Mark, ...]) -> Standing:
        if len(self._standings) >= _MOST_SHARED_STANDINGS:
            self._standings.clear()
        made = self._standings[key] = standing(self.header, result, marks)
        return made


def summarise(header: RunHeader, results: Iterable[Result], footer: RunFooter | None) -> Summary:
    tally = Tally(header)
    for result in results:
        tally.add(result)
    return tally.summary(footer)


def _merged(marks: tuple[Mark, ...], new: Mark) -> tuple[Mark, ...]:
    if any(old.repeat == new.repeat and old.generation > new.generation for old in marks):
        return marks
    return tuple(
        sorted([*(old for old in marks if old.repeat != new.repeat), new], key=lambda mark: mark.repeat)
    )
