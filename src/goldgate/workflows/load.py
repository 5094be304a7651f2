"""Runs one suite under a load pattern, and judges it by the same rules as any run."""

from collections.abc import Iterator
from datetime import UTC, datetime

from msgspec.structs import replace

from goldgate.analysis.assessment import assess
from goldgate.analysis.gate import run_verdict
from goldgate.config import Config
from goldgate.errors import InputError
from goldgate.phrasing import counted, percent
from goldgate.records.policy import Policy
from goldgate.reports import json_report
from goldgate.reports.document import Detail, Document, Paragraph, Section, TimePlot
from goldgate.reports.report import Report
from goldgate.runner.blocking import run_blocking
from goldgate.runner.execution import execute
from goldgate.runner.load import OUTCOMES, Counts, LoadScheduler, Mode, Pattern
from goldgate.runner.plan import Plan
from goldgate.workflows.run import SILENT, Progress, RunRequest, prepare

_WIDEST_BURST = 1000
_PACED_IN_FLIGHT = 10
_DEFAULT_TICK_S = 0.1


class LoadReport(Report, frozen=True, kw_only=True):
    """The ordinary report, with the load's counts and a plot of them over time."""

    pattern: Pattern
    moments: list[Counts]
    peak_in_flight: int

    def json(self) -> Iterator[str]:
        load = {"pattern": self.pattern, "counts": self.moments[-1], "peak_in_flight": self.peak_in_flight}
        return json_report.render(self, load=load | {"accuracy": self.accuracy, "timeline": self.moments})

    def document(self, detail: Detail) -> Document:
        ordinary = super().document(detail)
        load = Section("Under load", [*map(Paragraph, self._lines()), self._plot()])
        return replace(ordinary, sections=[load, *ordinary.sections])

    @property
    def accuracy(self) -> float | None:
        """Accepted only when every item was scored."""
        final = self.moments[-1]
        run = self.verdict.suites[0].assessment
        return final.ok / run.figures.planned if run and run.figures.coverage == 1 else None

    def _lines(self) -> list[str]:
        final, pattern = self.moments[-1], self.pattern
        counts = ", ".join(f"{getattr(final, name):,} {name}" for name in OUTCOMES)
        peak = f"at most {self.peak_in_flight:,} in flight of {pattern.max_in_flight:,} allowed"
        lines = [f"Load ({pattern.mode}): {counts} in {final.at_s:.2f} s; {peak}."]
        if pattern.mode == "batch":
            refused = "not accepted, since not every item was scored"
            lines.append(f"Accuracy: {refused if self.accuracy is None else percent(self.accuracy)}.")
        if final.shed:
            cause = "Any previous decision stood for" if pattern.mode == "deadline" else "Backpressure shed"
            lines.append(f"{cause} {counted(final.shed, 'tick')}.")
        return lines

    def _plot(self) -> TimePlot:
        names, final = (*OUTCOMES, "in_flight"), self.moments[-1]
        top = max(1, *(getattr(moment, name) for moment in self.moments for name in names))
        series = {
            name: [(moment.at_s / (final.at_s or 1), getattr(moment, name) / top) for moment in self.moments]
            for name in names
        }
        return TimePlot(series, {name: getattr(final, name) for name in OUTCOMES}, top, final.at_s)


def run_load(
    request: RunRequest,
    config: Config,
    mode: Mode,
    in_flight: int | None = None,
    tick_s: float | None = None,
    deadline_s: float | None = None,
    progress: Progress = SILENT,
) -> LoadReport:
    (run,) = prepare(replace(request, purpose="load"), config)
    pattern = _pattern_of(mode, run.plan, in_flight, tick_s, deadline_s)
    scheduler = LoadScheduler(pattern, run.plan, run.target)
    timeline = scheduler.timeline
    recorded = run_blocking(
        execute(run.plan, scheduler, watcher=lambda *_: progress.status(lambda: str(timeline.now)))
    )
    # The baseline was measured at leisure, so a load run answers to its threshold alone.
    min_coverage = request.overrides.get("min_coverage")
    policy = Policy(min_coverage=1.0 if mode == "batch" or min_coverage is None else min_coverage)
    verdict = run_verdict([assess(recorded.summary, None, policy, datetime.now(UTC).date())])
    return LoadReport(
        verdict,
        {run.plan.header.id: recorded.file},
        pattern=pattern,
        moments=timeline.moments,
        peak_in_flight=timeline.peak_in_flight,
    )


def _pattern_of(
    mode: Mode, plan: Plan, in_flight: int | None, tick_s: float | None, deadline_s: float | None
) -> Pattern:
    if mode in ("burst", "batch"):
        if tick_s is not None:
            raise InputError(f"--tick goes with the paced and deadline modes, not with {mode}.")
        usual = (
            min(plan.header.planned_at_start, _WIDEST_BURST)
            if mode == "burst"
            else plan.settings.fixed_concurrency
        )
        return Pattern(mode, in_flight or max(usual, 1), None, deadline_s)
    if mode == "paced":
        return Pattern(mode, in_flight or _PACED_IN_FLIGHT, tick_s or _DEFAULT_TICK_S, deadline_s)
    if in_flight not in (None, 1):
        raise InputError("The deadline mode keeps one call pending at most. Leave out --max-in-flight.")
    if (period_s := tick_s or deadline_s) is None:
        raise InputError("The deadline mode needs --deadline SECONDS.")
    return Pattern(mode, 1, period_s, deadline_s or period_s)
