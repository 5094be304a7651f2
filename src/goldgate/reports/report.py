"""The report of a run's or a gate's verdict."""

import shlex
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Literal, Protocol

from goldgate.analysis.assessment import Assessment
from goldgate.analysis.verdict import SuiteVerdict, Verdict
from goldgate.errors import ExitCode
from goldgate.phrasing import shorten
from goldgate.records.responses import as_text
from goldgate.records.results import Result
from goldgate.records.runs import RunHeader
from goldgate.reports.brief import brief_document
from goldgate.reports.case_view import CaseView, advisory_reasons, case_view, cases_by_heading
from goldgate.reports.causes import causes_block, largest_groups
from goldgate.reports.document import (
    Block,
    CaseList,
    CaseVerdict,
    Detail,
    Document,
    Fact,
    Facts,
    Paragraph,
    Renderable,
    Rerun,
    Section,
)
from goldgate.reports.facts import facts, group_tables

if TYPE_CHECKING:
    from goldgate.analysis.judged_rates import JudgedRate

_MOST_IDS = 20


class Results(Protocol):
    """A run's current results, a list of repeats for each case. RunFile is one."""

    def cases(self) -> Iterator[list[Result]]: ...

    def cases_named(self, ids: Sequence[str]) -> dict[str, list[Result]]: ...


class Report(Renderable, frozen=True):
    verdict: Verdict
    results: Mapping[str, Results]
    """By run id. A run that is not here is reported without its cases."""
    old_and_new: Callable[[RunHeader, Mapping[str, Sequence[Result]]], Sequence[Block]] | None = None
    """Sets some of a run's cases beside its baseline's answers, if those were kept."""
    judged_rates: "Callable[[Iterator[list[Result]]], Sequence[JudgedRate]] | None" = None
    """Sets a run's judged pass rates beside the project's calibrations."""
    only: Container[str] | None = None
    """The ids of the cases to list. Figures still cover the whole run."""

    @property
    def exit_code(self) -> ExitCode:
        return self.verdict.exit_code

    def json(self) -> Iterator[str]:
        from goldgate.reports.json_report import render

        return render(self)

    def document(self, detail: Detail) -> Document:
        verdict = self.verdict
        if detail.brief and verdict.decision == "pass":
            return brief_document(verdict)
        sections = [self._section(suite, detail) for suite in verdict.suites]
        return Document(verdict.decision.upper(), verdict.decision, verdict.cause, sections, verdict.caveats)

    def case_results(self, run: Assessment) -> Iterator[list[Result]]:
        results = self.results.get(run.header.id)
        return results.cases() if results else iter(())

    def cases(self, run: Assessment) -> Iterator[CaseView]:
        """As the JSON report has them."""
        return (case_view(run.header, results, rounded=True) for results in self.case_results(run))

    def judges(self, run: Assessment) -> "Sequence[JudgedRate]":
        spent = run.figures.judge_spending
        was_judged = spent.calls or spent.replays or run.figures.advisory_verdicts
        return self.judged_rates(self.case_results(run)) if self.judged_rates and was_judged else ()

    def _judge_facts(self, run: Assessment) -> list[Fact]:
        if not (rates := self.judges(run)):
            return []
        from goldgate.reports.calibration import judge_facts

        return list(judge_facts(rates))

    def _section(self, suite: SuiteVerdict, detail: Detail) -> Section:
        blocks: list[Block] = [Paragraph(c.text) for c in self.verdict.other_causes(suite)]
        if run := suite.assessment:
            causes, wanted = largest_groups(run, detail), self._cases_to_read(run)
            found = self._read(run, wanted, detail.cases, [group.example for group in causes])
            blocks += [causes_block(run, detail, found)] if causes else []
            lists = _case_lists(run, wanted, found, detail.cases, f"goldgate show {run.header.id} --failed")
            next_steps = self._changed_answers(run, suite.decision == "pass", detail.cases)
            next_steps += [Rerun(command)] if (command := rerun_command(run)) else []
            figures: list[Block] = [Facts(facts(run, self._judge_facts(run))), *group_tables(run.figures)]
            if detail.everything:
                # Thousands of cases would bury the figures, so only those that flipped come first.
                lead = 1 if run.comparison and run.comparison.broken else 0
                blocks += [
                    *lists[:lead],
                    *next_steps,
                    *figures,
                    *lists[lead:],
                    *self._other_cases(run, detail.cases),
                ]
            else:
                blocks += [*lists[:1], *next_steps, *lists[1:], *figures]
        return Section(suite.name, blocks, suite.standing, suite.decision, partial(self._tests, suite))

    def _changed_answers(self, run: Assessment, passed: bool, most: int) -> list[Block]:
        # Of a product that samples, some cases are always worse by chance.
        is_noise = passed and run.comparison and run.comparison.change and run.comparison.change.noise
        ids: Sequence[str] = run.breaks.broken + run.breaks.suspected if is_noise else _worse(run)
        ids = self._chosen(ids)[:most]
        results = self.results.get(run.header.id)
        if not (self.old_and_new and results and ids):
            return []
        return list(self.old_and_new(run.header, results.cases_named(ids)))

    def _cases_to_read(self, run: Assessment) -> dict[str, Sequence[str]]:
        """Each once. Those that flipped or are critical are lifted out from under their headings."""
        broken, headings = _worse(run), cases_by_heading(run)
        groups = {
            "Worse than the baseline": broken,
            "Critical cases that failed": run.critical_failures,
            "Also failing" if broken or run.critical_failures else "Failing": headings["failing"],
            "Failed by an uncalibrated judge, which counts for nothing": run.advisory.failed_cases,
            "Errors": headings["errors"],
            "Passed with a failed check": run.passed_with_failed_check,
        }
        seen: set[str] = set()
        for title, ids in groups.items():
            groups[title] = [case_id for case_id in self._chosen(ids) if case_id not in seen]
            seen.update(ids)
        return groups

    def _other_cases(self, run: Assessment, most: int) -> list[CaseList]:
        headings, more = cases_by_heading(run), f"goldgate show {run.header.id}"
        wanted = {"Quarantined": self._chosen(headings["quarantined"])}
        lists = _case_lists(run, wanted, self._read(run, wanted, most), most, more)
        listed = set(run.comparison.broken if run.comparison else ()).union(
            *headings.values(), run.advisory.failed_cases, run.passed_with_failed_check
        )
        passing = (
            results
            for results in self.case_results(run)
            if results[0].id not in listed and self._chosen([results[0].id])
        )
        if shown := [(case_view(run.header, results), results) for results in islice(passing, most)]:
            lists.append(CaseList("Passing", len(shown) + sum(1 for _ in passing), shown, more))
        return lists

    def _chosen(self, ids: Sequence[str]) -> Sequence[str]:
        return ids if self.only is None else [case_id for case_id in ids if case_id in self.only]

    def _read(
        self, run: Assessment, groups: Mapping[str, Sequence[str]], most: int, examples: Sequence[str] = ()
    ) -> dict[str, list[Result]]:
        """The first cases of each group, in one pass over the run."""
        results = self.results.get(run.header.id)
        wanted = [*examples, *(case_id for ids in groups.values() for case_id in ids[:most])]
        return results.cases_named(list(dict.fromkeys(wanted))) if results and wanted else {}

    def _tests(self, suite: SuiteVerdict) -> Iterator[CaseVerdict]:
        """Red exactly when the suite blocks: CI servers fail a build on any failure, tolerated or not."""
        blocks, explained = suite.counts and suite.decision != "pass", False
        needed: Literal["failure", "error"] = "failure" if suite.decision == "fail" else "error"
        if run := suite.assessment:
            headings = {i: heading for heading, ids in cases_by_heading(run).items() for i in ids}
            for results in self.case_results(run):
                test = _test(case_view(run.header, results), results, headings.get(results[0].id), blocks)
                explained = explained or test.outcome == needed
                yield test
        if blocks and not explained:
            yield CaseVerdict("goldgate verdict", needed, suite.causes[0].text)


def _case_lists(
    run: Assessment,
    groups: Mapping[str, Sequence[str]],
    found: Mapping[str, Sequence[Result]],
    most: int,
    more: str,
) -> list[CaseList]:
    return [
        CaseList(
            title,
            len(ids),
            [(case_view(run.header, found[i]), found[i]) for i in ids[:most] if i in found],
            more,
        )
        for title, ids in groups.items()
        if ids
    ]


def _worse(run: Assessment) -> tuple[str, ...]:
    """The broken cases first, so that those which only had bad luck cannot crowd them out."""
    lower = run.comparison.broken if run.comparison else ()
    return tuple(dict.fromkeys(run.breaks.broken + run.breaks.suspected + lower))


def _test(case: CaseView, results: Sequence[Result], heading: str | None, blocks: bool) -> CaseVerdict:
    seconds = sum(result.latency_ms or 0 for result in results) / 1000
    if heading is None or (heading == "quarantined" and case.status == "passed"):
        note = "\n".join(dict.fromkeys(reason for result in results for reason in advisory_reasons(result)))
        return CaseVerdict(case.id, "passed", case.reason, seconds=seconds, note=note)
    answer = "" if case.response is None else shorten(as_text(case.response), 4000)
    if blocks and heading != "quarantined":
        outcome: Literal["failure", "error"] = "failure" if heading == "failing" else "error"
        return CaseVerdict(case.id, outcome, case.described(case.reason), answer, seconds)
    status = "error" if heading == "errors" else case.status
    message = f"{status}, but does not block the release: {case.described(case.reason)}"
    return CaseVerdict(case.id, "skipped", message, answer, seconds)


def rerun_command(run: Assessment) -> str | None:
    """For the cases that flipped, or else the failing and errored ones. Run it from the project's root."""
    header = run.header
    ids = (run.comparison and run.comparison.broken) or tuple(dict.fromkeys(run.failing + run.errored))
    if not ids or header.suite_source is None or not header.target_arguments:
        return None
    words = ["goldgate", "run", header.suite_source, *header.target_arguments]
    words += ["--trace"] if header.trace else []
    if layout := header.suite_layout:
        words += [word for pair in layout.columns.items() for word in ("--column", "=".join(pair))]
        words += [word for check in layout.checks for word in ("--check", as_text(check))]
    if header.auto_repeats or header.repeats > 1:
        words += ["--repeats", "auto" if header.auto_repeats else str(header.repeats)]
    # Without them, a case that still fails would pass by holding its baseline.
    for flag, share in (("--threshold", header.threshold), ("--case-threshold", header.case_threshold)):
        if share is not None:
            words += [flag, str(share)]
    if len(ids) <= _MOST_IDS and all(case_id.isprintable() for case_id in ids):
        return shlex.join([*words, *(word for case_id in ids for word in ("--id", case_id))])
    return shlex.join(
        [*words, "--flipped-in" if run.comparison and run.comparison.broken else "--failed-in", header.id]
    )
