"""The rules that one run is held to, each with the sentence that explains it."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from goldgate.analysis.assessment import Assessment
from goldgate.analysis.comparison import Change, Comparison
from goldgate.analysis.noise import SIGNIFICANCE, holm
from goldgate.analysis.verdict import GRAVEST_FIRST, Cause
from goldgate.phrasing import counted, listed, percent, points, signed

Mode = Literal["run", "gate", "strict gate"]


class _Test(NamedTuple):
    p_value: float
    """The one that decides: adjusted for the number of suites, and with missing results taken as perfect."""
    suites: int


def causes_of(runs: Sequence[Assessment], mode: Mode) -> list[tuple[Cause, ...]]:
    """Each run's causes, gravest first. The runs share one false-alarm budget."""
    noises = [change.noise if (change := _deciding_change(run)) else None for run in runs]
    p_values = [noise.p_value for noise in noises if noise]
    adjusted = iter(holm(p_values))
    return [
        _causes(run, _Test(next(adjusted), len(p_values)) if noise else None, mode)
        for run, noise in zip(runs, noises, strict=True)
    ]


def _deciding_change(run: Assessment) -> Change | None:
    if run.comparison is None:
        return None
    return run.comparison.change_at_best if run.short else run.comparison.change


def _causes(run: Assessment, test: _Test | None, mode: Mode) -> tuple[Cause, ...]:
    causes = [*_against_baseline(run, test, mode), *_failures(run, mode), *_gaps(run)]
    if not causes:
        causes = [_unopposed(run, mode)]
    return tuple(sorted(causes, key=lambda cause: GRAVEST_FIRST.index(cause.decision)))


def _against_baseline(run: Assessment, test: _Test | None, mode: Mode) -> Iterator[Cause]:
    name, comparison, deciding = run.header.suite, run.comparison, _deciding_change(run)
    if comparison is None:
        return
    if deciding is None and run.score is not None and not run.header.partial:
        text = f"{name} has no scored case id in common with its baseline"
        yield Cause("inconclusive", "no common cases", text).with_remedy("review and promote a new one")
    if deciding and deciding.beyond_tolerance and comparison.change:
        drop = _movement(comparison.change, comparison)
        if test is None or test.p_value <= SIGNIFICANCE:
            odds = "" if test is None else f", {_odds(run, comparison.change, test)}"
            yield Cause(
                "fail", "regressed", f"{name} regressed: {drop}{odds}; worse: {listed(comparison.broken)}"
            )
        else:
            odds = _odds(run, comparison.change, test)
            text = f"{name} dropped {drop}, which could not be told from noise ({odds})"
            yield Cause("inconclusive" if mode == "strict gate" else "pass", "within noise", text)
    if mode == "strict gate" and (comparison.edited or comparison.removed):
        changed = listed(comparison.edited + comparison.removed)
        text = f"{name} has cases that were edited or removed since its baseline ({changed})"
        yield Cause("inconclusive", "cases changed", text).with_remedy("review and promote")


def _odds(run: Assessment, change: Change, test: _Test) -> str:
    """The suite's own p-value, as it stands everywhere else, and then the one that decided if they differ."""
    deciding = f"{test.p_value:.2g}"
    own = f"{change.noise.p_value:.2g}" if change.noise else deciding
    if own == deciding:
        return f"p = {own}"
    allowances = [f"{test.suites} suites"] * (test.suites > 1) + ["missing results"] * run.short
    return f"p = {own}, or {deciding} allowing for {' and '.join(allowances)}"


def _failures(run: Assessment, mode: Mode) -> Iterator[Cause]:
    name, threshold = run.header.suite, run.header.threshold
    if run.critical_failures:
        cases = counted(len(run.critical_failures), "critical case")
        yield Cause("fail", "critical failure", f"{name} failed {cases}: {listed(run.critical_failures)}")
    if run.under_threshold:
        failing = f"; failing: {listed(run.failing)}" if run.failing else ""
        under = "just under" if points(run.score) == points(threshold) else "under"
        text = f"{_scored(run)}, {under} the threshold of {points(threshold)}{failing}"
        yield Cause("fail", "under threshold", text)
    if mode == "run" and threshold is None and not _has_baseline(run) and run.certain_failures:
        text = f"{_scored(run)} and, with no threshold or baseline, every case must pass; failing: "
        yield Cause("fail", "cases failed", text + listed(run.failing))


def _gaps(run: Assessment) -> Iterator[Cause]:
    name, figures = run.header.suite, run.figures
    tally = f"{figures.passed:,} passed, {counted(figures.errors, 'error')}, {figures.planned:,} planned"
    if run.coverage is None:
        why = "has only quarantined cases" if run.quarantined else "has no cases to run"
        yield Cause("inconclusive", "no cases", f"{name} {why}")
    elif run.footer is None:
        text = f"{name} is unfinished at {percent(run.coverage)} coverage ({tally})"
        yield Cause("inconclusive", "unfinished", text).with_remedy("finish it with --resume")
    elif run.short:
        kinds = ", ".join(f"{count:,} {category}" for category, count in figures.errors_by_category.items())
        errors = f"; errors ({kinds}): {listed(run.errored)}" if run.errored else ""
        needed = (
            f"under the {percent(run.min_coverage)} needed" if run.min_coverage else "so nothing is known"
        )
        yield Cause(
            "inconclusive",
            "short",
            f"{name} has {percent(run.coverage)} coverage, {needed} ({tally}){errors}",
        )
    elif run.critical_unscored:
        yield Cause(
            "inconclusive", "short", f"{name} did not score critical cases: {listed(run.critical_unscored)}"
        )


def _unopposed(run: Assessment, mode: Mode) -> Cause:
    header, comparison = run.header, run.comparison
    met = []
    if header.threshold is not None:
        met.append(f"meets the threshold of {points(header.threshold)}")
    if comparison and comparison.change:
        met.append(f"holds its baseline: {_movement(comparison.change, comparison)}")
    if not met and mode == "run":
        met.append("passed every scored case" if run.figures.errors else "passed every case")
    if not met and run.critical_count > 0:
        met.append("passed its critical cases")
    if met:
        return Cause("pass", "passed", f"{_scored(run)} and {' and '.join(met)}")
    text = f"{_scored(run)} but was not compared: it has no baseline, threshold or critical case"
    return Cause("inconclusive" if mode == "strict gate" else "pass", "not compared", text)


def _has_baseline(run: Assessment) -> bool:
    """A filtered run of new cases has nothing to be compared with."""
    return run.comparison is not None and not (run.header.partial and run.comparison.change is None)


def _scored(run: Assessment) -> str:
    name = f"{run.header.suite} (partial)" if run.header.partial else run.header.suite
    coverage = "" if run.coverage in (None, 1) else f" at {percent(run.coverage or 0)} coverage"
    apart = f" without {counted(len(run.quarantined), 'quarantined case')}" if run.quarantined else ""
    return f"{name} scored {points(run.score)}{coverage}{apart}"


def _movement(change: Change, comparison: Comparison) -> str:
    scores = f"{points(change.before)} -> {points(change.after)}"
    # Otherwise these figures would seem to contradict the suite's own score beside them.
    over = f" over {counted(change.cases, 'common case')}" if comparison.added or comparison.removed else ""
    return f"{scores} ({signed(change.delta)} points{over}, tolerance {comparison.tolerance:g})"
