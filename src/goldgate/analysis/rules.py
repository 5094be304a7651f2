"""The rules that one run is held to, each with the sentence that explains it."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from goldgate.analysis.assessment import Assessment
from goldgate.analysis.comparison import Change, Comparison
from goldgate.analysis.minimums import Minimum
from goldgate.analysis.noise import SIGNIFICANCE, holm
from goldgate.analysis.stopping import allowing_for_looks
from goldgate.analysis.usage import LIMITS, Rise
from goldgate.analysis.verdict import Cause, Decision, by_gravity
from goldgate.phrasing import counted, dollars, listed, percent, points, signed

Mode = Literal["run", "gate", "strict gate"]


class _Test(NamedTuple):
    p_value: float
    """The one that decides: adjusted for the suites and the looks, with missing results taken as perfect."""
    suites: int


def causes_of(runs: Sequence[Assessment], mode: Mode) -> list[tuple[Cause, ...]]:
    """Each run's causes, gravest first. The runs share one false-alarm budget."""
    own = [_p_value(run) for run in runs]
    p_values = [p_value for p_value in own if p_value is not None]
    adjusted = iter(holm(p_values))
    return [
        _causes(run, None if p_value is None else _Test(next(adjusted), len(p_values)), mode)
        for run, p_value in zip(runs, own, strict=True)
    ]


def fails_already(run: Assessment, suites: int) -> bool:
    """Whether a gate of so many suites would fail this one, for a cause that no further round would undo."""
    p_value = _p_value(run)
    test = None if p_value is None else _Test(min(1, p_value * suites), suites)
    causes = [*_against_baseline(run, test, "gate"), *_breaks(run, "gate"), *_rises(run, "gate")]
    clear = run.figures.rounds > 1 and any(one.missed and not one.within_noise for one in run.minimums)
    return clear or bool(run.critical_failures) or any(cause.decision == "fail" for cause in causes)


def rise_text(rise: Rise) -> str:
    before, after = rise.before or 0, rise.after or 0
    what = {"latency": "median latency", "tokens": "tokens an answer", "cost": "cost an answer"}[
        rise.resource
    ]
    unit = " ms" if rise.resource == "latency" else ""
    old, new = (
        dollars(n) if rise.resource == "cost" else f"{round(n, 1 if n >= 1 else 3):,.10g}"
        for n in (before, after)
    )
    times = f", {after / before - 1:+,.0%}" if before else ""
    return f"a rise in {what} ({old} -> {new}{unit}{times})"


def _p_value(run: Assessment) -> float | None:
    change = _deciding_change(run)
    if change is None or change.noise is None:
        return None
    p_value = change.noise.p_value
    return allowing_for_looks(p_value, run.figures.rounds) if run.header.auto_repeats else p_value


def _doubt(mode: Mode) -> Decision:
    return "inconclusive" if mode == "strict gate" else "pass"


def _deciding_change(run: Assessment) -> Change | None:
    if run.comparison is None:
        return None
    return run.comparison.change_at_best if run.short else run.comparison.change


def _causes(run: Assessment, test: _Test | None, mode: Mode) -> tuple[Cause, ...]:
    causes = [
        *_against_baseline(run, test, mode),
        *_breaks(run, mode),
        *_failures(run, mode),
        *_minimums(run, mode),
        *_rises(run, mode),
        *_gaps(run),
    ]
    if not run.short and all(cause.decision != "fail" for cause in causes):
        causes = [*_stopped_too_soon(run), *causes]
    if not causes:
        causes = [_unopposed(run, mode)]
    return by_gravity(causes)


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
        elif not run.breaks.beyond_tolerance:
            odds = _odds(run, comparison.change, test)
            text = f"{name} dropped {drop}, which could not be told from noise ({odds})"
            yield Cause(_doubt(mode), "within noise", text)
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
    allowances += ["a look after each round"] * run.header.auto_repeats
    return f"p = {own}, or {deciding} allowing for {' and '.join(allowances)}"


def _breaks(run: Assessment, mode: Mode) -> Iterator[Cause]:
    name, breaks, allowed = run.header.suite, run.breaks, run.max_broken
    broke, ids = f"{name} broke {counted(len(breaks.broken), 'case')}", listed(breaks.broken)
    if allowed is not None and len(breaks.broken) > allowed:
        yield Cause("fail", "regressed", f"{broke}, and max_broken is {allowed}: {ids}")
    elif breaks.beyond_tolerance:
        yield Cause("fail", "regressed", f"{broke}, weighing more than the tolerance: {ids}")
    elif (
        allowed is not None
        and len(breaks.broken + breaks.suspected) > allowed
        and not run.header.auto_repeats
    ):
        text = f"{name} has too few repeats to tell chance from a break in: {listed(breaks.suspected)}"
        yield Cause(_doubt(mode), "within noise", text).with_remedy("use --repeats auto")


def _minimums(run: Assessment, mode: Mode) -> Iterator[Cause]:
    name = run.header.suite
    for one in _stated_minimums(run):
        if one.measured is None:
            if not run.short:
                yield Cause("inconclusive", "short", f"{name} scored no case of the {one.kind} {one.name}")
        elif one.missed:
            shown = percent if one.kind == "pass rate" else points
            found = "passed {} of its results" if one.kind == "pass rate" else "scored {} in the "
            text = name + " " + found.format(shown(one.measured)) + (one.name and f"{one.kind} {one.name}")
            under = "just under" if shown(one.measured) == shown(one.least) else "under"
            text += f", {under} the minimum of {shown(one.least)}"
            if one.within_noise:
                yield Cause(_doubt(mode), "within noise", f"{text}, which could not be told from noise")
            else:
                yield Cause(
                    "fail",
                    "under threshold",
                    text + (f"; failing: {listed(one.failing)}" * bool(one.failing)),
                )


def _stated_minimums(run: Assessment) -> list[Minimum]:
    """The threshold has a rule of its own, which allows for no noise."""
    return [one for one in run.minimums if one.kind != "threshold"]


def _rises(run: Assessment, mode: Mode) -> Iterator[Cause]:
    name = run.header.suite
    if run.limits_usage and run.comparison is None and mode == "strict gate":
        text = f"{name} has no baseline to hold its latency, tokens or cost against"
        yield Cause("inconclusive", "not compared", text).with_remedy("promote one")
    for rise in run.rises:
        key = LIMITS[rise.resource]
        if rise.limit is None:
            continue
        if rise.after is None:
            text = f"{name} cannot be held to {key}, as its run did not measure {rise.resource}"
            yield from [Cause("inconclusive", "not compared", text)] * (not run.short)
        elif rise.before is None:
            text = f"{name} cannot be held to {key}, as its baseline did not measure {rise.resource}"
            yield Cause("inconclusive", "not compared", text).with_remedy("promote a new one")
        elif rise.beyond_limit:
            text = f"{name} has {rise_text(rise)}, and {key} is {rise.limit:g}"
            if rise.within_noise:
                yield Cause(_doubt(mode), "within noise", f"{text}, but that could not be told from noise")
            elif not run.short:  # The missing answers might have been the cheap ones.
                yield Cause("fail", "regressed", text)


def _stopped_too_soon(run: Assessment) -> Iterator[Cause]:
    """As after errors, or when the checks, baseline or policy are no longer those that the schedule saw."""
    name, suspected = run.header.suite, run.breaks.suspected
    remedy = "run it again" if run.header.rescored_from else "go on with --resume"
    if run.header.auto_repeats and suspected:
        text = f"{name} stopped before it could tell chance from a break in: {listed(suspected)}"
        yield Cause("inconclusive", "short", text).with_remedy(remedy)
    elif run.unsettled:
        text = f"{name} stopped after {counted(run.figures.rounds, 'round')}, before its verdict was settled"
        yield Cause("inconclusive", "short", text).with_remedy(remedy)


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
    if (
        mode == "run"
        and not run.minimums
        and threshold is None
        and not _has_baseline(run)
        and run.certain_failures
    ):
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
    if stated := _stated_minimums(run):
        met.append(f"meets its {'minimum' if len(stated) == 1 else f'{len(stated)} minimums'}")
    if comparison and comparison.change:
        met.append(f"holds its baseline: {_movement(comparison.change, comparison)}")
    if not met and mode == "run":
        met.append("passed every scored case" if run.figures.errors else "passed every case")
    if not met and run.critical_count > 0:
        met.append("passed its critical cases")
    if met:
        return Cause("pass", "passed", f"{_scored(run)} and {' and '.join(met)}")
    text = f"{_scored(run)} but was not compared: it has no baseline, threshold or critical case"
    return Cause(_doubt(mode), "not compared", text)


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
