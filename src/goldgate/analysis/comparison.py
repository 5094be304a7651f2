"""A run beside its baseline, over the case ids that both hold."""

from collections.abc import Callable, Collection
from datetime import datetime

from msgspec import Struct

from goldgate.analysis.exact import exact, mean, weighted_mean
from goldgate.analysis.figures import Figures
from goldgate.analysis.noise import Noise, PairedCase, assess_noise
from goldgate.analysis.tally import Summary
from goldgate.records.runs import BASELINE_SCHEMA, Baseline, BaselineCase, BaselineUsage, Mean


class Change(Struct, frozen=True):
    """Both sides use today's weights, so that reweighting alone is never a change."""

    before: float
    after: float
    delta: float
    cases: int
    beyond_tolerance: bool
    noise: Noise | None
    """Present when both the run and the baseline have repeats."""


class Comparison(Struct, frozen=True):
    baseline_score: float
    """Over all of the baseline's cases."""
    tolerance: float
    change: Change | None
    """None when no scored case is in the baseline."""
    change_at_best: Change | None
    """With every missing result perfect."""
    broken: tuple[str, ...]
    """Cases that score lower than in the baseline."""
    fixed: tuple[str, ...]
    added: tuple[str, ...]
    edited: tuple[str, ...]
    removed: tuple[str, ...]
    baseline_target: str
    changed_checks: tuple[str, ...]
    """Kinds of check whose version differs from the baseline's."""


def baseline_of(summary: Summary, promoted_at: datetime) -> Baseline:
    """`summary` must have a score; `analysis.promotion` says whether it may be promoted."""
    header, score = summary.header, summary.figures.score
    assert score is not None
    cases = {
        case_id: BaselineCase(now.score, now.weight, row.hash, now.scores if now.planned > 1 else ())
        for case_id, row in summary.cases.items()
        if (now := row.summary).score is not None
    }
    return Baseline(
        schema=BASELINE_SCHEMA,
        suite=header.suite,
        suite_hash=header.suite_hash,
        score=score,
        run_id=header.id,
        revision=header.revision,
        target=header.target,
        promoted_at=promoted_at,
        check_versions=header.check_versions,
        usage=_usage(summary.figures),
        cases=cases,
    )


def _usage(figures: Figures) -> BaselineUsage:
    spending = figures.spending
    spreads = (figures.latency_ms, spending.input_tokens_per_call, spending.output_tokens_per_call)
    latency, read, written = (one and Mean(round(one.mean, 3), round(one.stdev, 3), one.n) for one in spreads)
    cost = None if spending.unpriced_calls or spending.replays else spending.cost_usd
    return BaselineUsage(latency, read, written, cost and round(cost / figures.planned, 9))


def compare(
    summary: Summary, baseline: Baseline, tolerance: float, left_out: Collection[str] = ()
) -> Comparison:
    """`tolerance` is in points. Cases in `left_out` count on neither side."""
    header, old = summary.header, baseline.cases
    common = [case_id for case_id in summary.cases if case_id in old and case_id not in left_out]
    absent = [] if header.partial else [case_id for case_id in old if case_id not in summary.cases]
    # A run with results still to come cannot tell a removed case from one not reached.
    reached_all = len(summary.cases) >= header.case_count

    def paired(case_id: str, at_best: bool = False) -> PairedCase:
        row, before = summary.cases.get(case_id), old[case_id]
        if row is None:
            return PairedCase(before.weight, before.repeats or (before.score,), (1.0,) * header.repeats)
        after = row.summary.scores_at_best if at_best else row.summary.scores
        return PairedCase(row.summary.weight, before.repeats or (before.score,), after)

    def ids_where(moved: Callable[[float, float], bool]) -> tuple[str, ...]:
        scores = ((case_id, summary.cases[case_id].summary.score) for case_id in common)
        return tuple(case_id for case_id, now in scores if now is not None and moved(now, old[case_id].score))

    is_repeated = summary.figures.planned > header.case_count
    change = _change([pair for pair in map(paired, common) if pair.after], tolerance, is_repeated)
    change_at_best = change
    if summary.figures.scored < summary.figures.planned:
        hopeful = [paired(case_id, at_best=True) for case_id in (common if reached_all else common + absent)]
        change_at_best = _change(hopeful, tolerance, is_repeated)
    versions = baseline.check_versions
    return Comparison(
        baseline_score=baseline.score,
        tolerance=tolerance,
        change=change,
        change_at_best=change_at_best,
        broken=ids_where(lambda now, before: now < before),
        fixed=ids_where(lambda now, before: now > before),
        added=tuple(case_id for case_id in summary.cases if case_id not in old),
        edited=tuple(case_id for case_id in common if summary.cases[case_id].hash != old[case_id].hash),
        removed=tuple(absent) if reached_all else (),
        baseline_target=baseline.target.name,
        changed_checks=tuple(sorted(k for k, v in header.check_versions.items() if versions.get(k, v) != v)),
    )


def _change(pairs: list[PairedCase], tolerance: float, is_repeated: bool) -> Change | None:
    before = weighted_mean((mean(pair.before), pair.weight) for pair in pairs)
    after = weighted_mean((mean(pair.after), pair.weight) for pair in pairs)
    if before is None or after is None:
        return None
    sampled = is_repeated and any(len(pair.before) > 1 for pair in pairs)
    return Change(
        before=float(before),
        after=float(after),
        delta=float(after - before),
        cases=len(pairs),
        beyond_tolerance=(before - after) * 100 > exact(tolerance),
        noise=assess_noise(pairs, tolerance / 100) if sampled else None,
    )
