"""A run's figures in words, shared by the reports that people read."""

from collections.abc import Iterable, Iterator

from goldgate.analysis.assessment import Assessment
from goldgate.analysis.comparison import Comparison
from goldgate.analysis.figures import Figures, Group
from goldgate.analysis.noise import Noise
from goldgate.analysis.profiles import headlines, interval_text
from goldgate.analysis.rules import fails_already, rise_text
from goldgate.analysis.spending import Spending
from goldgate.analysis.statistics import Spread
from goldgate.phrasing import counted, dollars, listed, percent, points, signed, signed_range
from goldgate.records.runs import FULL_REPEATS
from goldgate.redaction import redact
from goldgate.reports.document import Fact, Table


def facts(run: Assessment, judges: Iterable[Fact] = ()) -> list[Fact]:
    header, figures = run.header, run.figures
    found = [("Result", line) for line in headlines(header, figures)]
    found += _scores(run)
    found += judges
    if run.comparison:
        found += _against_baseline(run.comparison)
    if header.auto_repeats and run.footer:
        found += _stopping(run)
    if figures.reliability:
        most = figures.reliability[-1]
        rates = f"pass@{most.k} {percent(most.pass_at_k)}, pass^{most.k} {percent(most.pass_all_k)}"
        found.append(("Repeats", f"{figures.rounds} a case; {rates}; flaky: {listed(run.flaky) or 'none'}"))
    found.append(("Latency", spread_text(figures.latency_ms, "ms") or "unavailable (no call was timed)"))
    found += _usage(figures.spending)
    found += [("Usage", rise_text(rise)) for rise in run.rises if rise.large or rise.beyond_limit]
    lost_calls = run.footer is None or run.footer.cost_is_lower_bound
    found.append(("Cost", _cost_text(figures.spending, lost_calls)))
    if figures.judge_spending.calls:
        found.append(("Judge cost", _cost_text(figures.judge_spending, lost_calls)))
    if run.footer and run.footer.stopped:
        found.append(("Stopped early", redact(run.footer.stopped)))
    found.append(("Target", header.target.name))
    found.append(("Run", f"{header.id} at {revision_text(header.revision)}"))
    return found


def group_tables(figures: Figures) -> Iterator[Table]:
    """A table of categories and one of tags, weakest first."""
    for title, groups in (("Category", figures.by_category), ("Tag", figures.by_tag)):
        if groups:
            headings = (title, "Score", "Passed", "Failed", "Errors", "Pass rate, 95%")
            yield Table(headings, [*map(_group_row, groups)])


def revision_text(revision: str | None) -> str:
    if revision is None:
        return "an unknown revision"
    commit, plus, changes = revision.partition("+")
    return commit[:12] + plus + changes if len(commit) in (40, 64) else revision


def spread_text(spread: Spread | None, unit: str) -> str | None:
    if spread is None:
        return None
    p50, p95, p99, mean, sd = map(_amount, (spread.p50, spread.p95, spread.p99, spread.mean, spread.stdev))
    quartiles = " / ".join(map(_amount, (spread.q1, spread.median, spread.q3)))
    rest = f"mean {mean}, sd {sd}, quartiles {quartiles}, n = {spread.n:,}"
    return f"p50 {p50}, p95 {p95}, p99 {p99} {unit} ({rest})"


def _cost_text(spending: Spending, lost_calls: bool) -> str:
    if spending.cost_usd is None:
        return f"unavailable ({'no call reported a price' if spending.calls else 'no call was made'})"
    cost = dollars(spending.cost_usd)
    if spending.unpriced_calls:
        return f"at least {cost} ({counted(spending.unpriced_calls, 'call')} not priced in full)"
    return f"at least {cost} (calls that were interrupted left no record)" if lost_calls else cost


def _scores(run: Assessment) -> Iterator[Fact]:
    figures, threshold = run.figures, run.header.threshold
    beside = "" if threshold is None else f", threshold {points(threshold)}"
    if run.advisory.text:
        beside += f"; leaves out {run.advisory.text}"
    if figures.coverage is None:
        yield "Score", f"unavailable (no cases){beside}"
    else:
        yield "Score", f"{points(figures.score)} at {percent(figures.coverage)} coverage{beside}"
    failed, errors = figures.scored - figures.passed, counted(figures.errors, "error")
    kinds = ", ".join(f"{count:,} {category}" for category, count in figures.errors_by_category.items())
    errors += f" ({kinds})" if kinds else ""
    flawed = len(run.passed_with_failed_check)
    passed = f"{figures.passed:,} passed" + f" ({counted(flawed, 'case')} with a failed check)" * bool(flawed)
    yield "Results", f"{passed}, {failed:,} failed, {errors}, {figures.planned:,} planned"
    if figures.pass_rate is not None:
        checks = "" if figures.micro is None else f"; {percent(figures.micro)} of checks passed"
        yield "Pass rate", f"{percent(figures.pass_rate)}{interval_text(figures.pass_rate_interval)}{checks}"


def _against_baseline(comparison: Comparison) -> Iterator[Fact]:
    if change := comparison.change:
        moved = f"{points(change.before)} -> {points(change.after)} ({signed(change.delta)})"
        yield (
            "Baseline",
            f"{moved} over {counted(change.cases, 'case')}, measured on {comparison.baseline_target}",
        )
        if change.noise:
            yield "Noise", _noise_text(change.noise, change.delta)
    lists = {"Better": comparison.fixed, "Added": comparison.added, "Edited": comparison.edited}
    for label, ids in (lists | {"Removed": comparison.removed}).items():
        if ids:
            yield label, listed(ids)


def _stopping(run: Assessment) -> Iterator[Fact]:
    """Why `--repeats auto` asked no more, and what that leaves open."""
    figures, failed = run.figures, fails_already(run, suites=1)
    if failed:
        why = "the failure was certain"
    elif run.short or run.unsettled or run.breaks.suspected:
        why = "results are missing"
    elif figures.rounds >= FULL_REPEATS:
        why = "that is the most it makes"
    else:
        why = "nothing looked lower than chance would make it"
    yield (
        "Auto repeats",
        f"stopped after {counted(figures.rounds, 'round')} and {counted(figures.calls, 'call')}: {why}",
    )
    change, missed = run.comparison.change if run.comparison else None, []
    if change and change.noise and change.noise.interval[0] < 0:
        missed.append(f"a drop of up to {points(-change.noise.interval[0])} points")
    if figures.rounds < FULL_REPEATS:
        missed.append("a case that now fails only some of the time")
    if unwatched := run.breaks.unwatched:
        missed.append(f"a break among the {counted(unwatched, 'case')} already flaky in the baseline")
    if missed and not failed:
        yield "Could have missed", "; ".join(missed)


def _noise_text(noise: Noise, delta: float) -> str:
    odds = "" if delta > 0 else f", p = {noise.p_value:.2g}"
    parts = [f"the difference lies in {signed_range(noise.interval)} (95%){odds}"]
    if noise.detectable_drop is None:
        parts.append("no drop could have been detected with so few repeats")
    else:
        parts.append(f"smallest detectable drop {points(noise.detectable_drop)} points")
    if noise.repeats_needed is not None:
        drop = "a drop of this size" if delta < 0 else "a drop of the tolerance"
        parts.append(f"{drop} needs {counted(noise.repeats_needed, 'repeat')}")
    return "; ".join(parts)


def _usage(spending: Spending) -> Iterator[Fact]:
    if first_token := spread_text(spending.first_token_ms, "ms"):
        yield "First token", first_token
    for label, total, per_call in (
        ("Tokens in", spending.input_tokens, spending.input_tokens_per_call),
        ("Tokens out", spending.output_tokens, spending.output_tokens_per_call),
    ):
        if total is not None:
            yield label, f"{total:,}; {spread_text(per_call, 'a call')}"
    if spending.failed_calls or spending.replays:
        replays = f"; {counted(spending.replays, 'replay')} from the cache" if spending.replays else ""
        yield "Calls", f"{spending.calls:,} made, {spending.failed_calls:,} failed{replays}"


def _group_row(group: Group) -> tuple[str, ...]:
    counts = (group.passed, group.scored - group.passed, group.errors)
    likely = " to ".join(map(percent, group.pass_rate_interval or ())) or "unavailable"
    return (group.name, points(group.score, "unscored"), *(f"{count:,}" for count in counts), likely)


def _amount(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"
