"""One scoring, by the same steps as `goldgate run --answers`."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path

from msgspec import Struct

from goldgate.analysis.assessment import assess
from goldgate.analysis.gate import run_verdict
from goldgate.analysis.tally import summarise
from goldgate.analysis.verdict import Verdict
from goldgate.config import Config
from goldgate.errors import InputError, Problem
from goldgate.leaderboard.suite_copy import VERIFIABLE_KINDS
from goldgate.phrasing import quote
from goldgate.reading.entries import Problems, SourceRow
from goldgate.reading.rows import contents_of
from goldgate.records.policy import Policy
from goldgate.records.responses import Response
from goldgate.records.results import Result
from goldgate.records.runs import RUN_SCHEMA, RunFooter, RunHeader
from goldgate.reports.case_view import CaseView, case_view
from goldgate.reports.report import Report
from goldgate.runner.execution import evaluate
from goldgate.suites.loader import suite_from_text
from goldgate.suites.suite import Suite
from goldgate.targets.recorded import RecordedTarget, read_record, typed_record

KINDS = sorted(VERIFIABLE_KINDS - {"grounded"})
"""Those that read nothing but the reply, whatever their settings: one method of `grounded` loads a model."""
MAX_CASES = 200
MAX_CHARACTERS = 100_000
"""Of the cases, and of the answers."""


class PlaygroundInput(Struct, frozen=True):
    cases: str
    answers: str
    threshold: float


class PlaygroundResult(Struct, frozen=True):
    verdict: Verdict
    cases: list[tuple[CaseView, list[Result]]]
    report_json: str


class _HeldResults(Struct, frozen=True):
    results: list[Result]

    def cases(self) -> Iterator[list[Result]]:
        return ([result] for result in self.results)

    def cases_named(self, ids: Sequence[str]) -> dict[str, list[Result]]:
        return {result.id: [result] for result in self.results if result.id in ids}


def score_input(given: PlaygroundInput) -> PlaygroundResult:
    """Raises InputError. Its time is unbounded, so a server calls it through `worker.ScoringProcess`."""
    for name, text in (("cases", given.cases), ("answers", given.answers)):
        if len(text) > MAX_CHARACTERS:
            raise _too_much(f"{name}: {len(text):,} characters", MAX_CHARACTERS)
    suite = suite_from_text("cases", given.cases, allowed_kinds=KINDS)
    if suite.size > MAX_CASES:
        raise _too_much(f"cases: {suite.size:,} cases", MAX_CASES)
    results = evaluate(suite, RecordedTarget(_answers(given.answers)), Config(Path()))
    now = datetime.now(UTC)
    header = _header(suite, given.threshold, now)
    verdict = run_verdict([assess(summarise(header, results, RunFooter(now)), None, Policy(), now.date())])
    report = Report(verdict, {header.id: _HeldResults(results)})
    cases = [(case_view(header, [result]), [result]) for result in results]
    return PlaygroundResult(verdict, cases, "".join(report.render("json")))


def _too_much(found: str, most: int) -> InputError:
    return InputError(f"{found} are more than the playground's {most:,}. Use `goldgate run` for these.")


def _answers(text: str) -> dict[str, Response]:
    problems, answers = Problems("answers"), dict[str, Response]()
    contents = contents_of(BytesIO(text.encode(errors="replace")), "answers", "answers", lenient=True)
    for entry in contents.entries:
        if isinstance(entry, Problem):
            problems.add(entry.line, entry.message)
        elif isinstance(entry, SourceRow):
            try:
                values = typed_record(entry.values, contents) if contents.has_untyped else entry.values
                case_id, repeat, last, turns = read_record(values)
                if repeat or turns or last is None:
                    raise ValueError('the playground takes one "answer" for a case, with no repeats or turns')
                if answers.setdefault(case_id, last.response) != last.response:
                    raise ValueError(f"duplicate id {quote(case_id)}: an earlier line answers it differently")
            except ValueError as error:
                problems.add(entry.line, f"{str(error).removesuffix('.')}.")
    problems.raise_if_any()
    return answers


def _header(suite: Suite, threshold: float, now: datetime) -> RunHeader:
    return RunHeader(
        schema=RUN_SCHEMA,
        id="playground",
        project="playground",
        suite=suite.name,
        suite_hash=suite.hash,
        suite_meta=suite.meta,
        target=RecordedTarget.info,
        revision=None,
        started_at=now,
        case_count=suite.size,
        total_weight=suite.total_weight,
        critical_count=suite.critical_count,
        threshold=threshold,
    )
