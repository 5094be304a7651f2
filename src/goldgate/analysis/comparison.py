"""A run beside an earlier one, over the case ids that both hold: for the gate and for `compare` alike."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import NamedTuple

from msgspec import UNSET, Struct

from goldgate.analysis.breaks import Breaks, find_breaks
from goldgate.analysis.exact import exact, mean, weighted_mean
from goldgate.analysis.noise import Noise, assess_noise
from goldgate.analysis.permutation import PairedCase
from goldgate.analysis.stopping import looks_low
from goldgate.analysis.tally import Summary
from goldgate.records.runs import BASELINE_SCHEMA, Baseline, BaselineCase, Scoring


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
    """Cases that score lower than in the baseline, even by chance. `breaks` has the broken ones."""
    fixed: tuple[str, ...]
    added: tuple[str, ...]
    edited: tuple[str, ...]
    removed: tuple[str, ...]
    baseline_target: str
    changed_checks: tuple[str, ...]
    """Kinds of check whose version differs from the baseline's."""
    breaks: Breaks
    looks_low: bool
    """Under `--repeats auto`: further rounds might show a regression."""


class Pairing(NamedTuple):
    """An edited case is paired like any other, since leaving it out would let an edit hide a break."""

    pairs: dict[str, PairedCase]
    """The cases that both sides scored, with the later side's weights."""
    broken: tuple[str, ...]
    fixed: tuple[str, ...]
    edited: tuple[str, ...]


def baseline_cases(summary: Summary) -> dict[str, BaselineCase]:
    return {
        case_id: BaselineCase(now.score, now.weight, row.hash, now.scores if now.planned > 1 else ())
        for case_id, row in summary.cases.items()
        if (now := row.summary).score is not None
    }


def baseline_of(summary: Summary, promoted_at: datetime) -> Baseline:
    """`summary` must have a score; `analysis.promotion` says whether it may be promoted."""
    header, score = summary.header, summary.figures.score
    assert score is not None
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
        usage=summary.figures.usage,
        scoring=UNSET if summary.scoring == Scoring() else summary.scoring,
        cases=baseline_cases(summary),
    )


def pair_cases(old: Mapping[str, BaselineCase], summary: Summary, left_out: Collection[str] = ()) -> Pairing:
    pairs, edited, broken, fixed = {}, [], list[str](), list[str]()
    for case_id, row in summary.cases.items():
        before, now = old.get(case_id), row.summary
        if before is None or case_id in left_out:
            continue
        if row.hash != before.hash:
            edited.append(case_id)
        if now.score is not None:
            pairs[case_id] = PairedCase(now.weight, _scores(before), now.scores)
            if now.score != before.score:
                (broken if now.score < before.score else fixed).append(case_id)
    return Pairing(pairs, tuple(broken), tuple(fixed), tuple(edited))


def _scores(case: BaselineCase) -> tuple[float, ...]:
    return case.repeats or (case.score,)


def compare(
    summary: Summary, baseline: Baseline, tolerance: float, left_out: Collection[str] = ()
) -> Comparison:
    """`tolerance` is in points. Cases in `left_out` count on neither side."""
    header, old = summary.header, baseline.cases
    pairing = pair_cases(old, summary, left_out)
    absent = [] if header.partial else [case_id for case_id in old if case_id not in summary.cases]
    # A run with results still to come cannot tell a removed case from one not reached.
    reached_all = len(summary.cases) >= header.case_count
    change = change_at_best = measure_change(pairing.pairs.values(), summary, tolerance)
    if summary.figures.scored < summary.figures.planned:
        hopeful = [
            PairedCase(row.summary.weight, _scores(old[case_id]), row.summary.scores_at_best)
            for case_id, row in summary.cases.items()
            if case_id in old and case_id not in left_out
        ]
        if not reached_all:
            hopeful += [PairedCase(old[i].weight, _scores(old[i]), (1.0,) * header.repeats) for i in absent]
        change_at_best = measure_change(hopeful, summary, tolerance)
    breaks, low = find_breaks(summary, baseline, pairing.pairs, tolerance), False
    if header.auto_repeats and change and change.noise:
        settled = set(breaks.broken)
        rest = [pair for case_id, pair in pairing.pairs.items() if case_id not in settled]
        low = looks_low(rest, change.noise, change.beyond_tolerance, tolerance, summary.figures.rounds)
    versions = baseline.check_versions
    return Comparison(
        baseline_score=baseline.score,
        tolerance=tolerance,
        change=change,
        change_at_best=change_at_best,
        broken=pairing.broken,
        fixed=pairing.fixed,
        added=tuple(case_id for case_id in summary.cases if case_id not in old),
        edited=pairing.edited,
        removed=tuple(absent) if reached_all else (),
        baseline_target=baseline.target.name,
        changed_checks=tuple(sorted(k for k, v in header.check_versions.items() if versions.get(k, v) != v)),
        breaks=breaks,
        looks_low=low,
    )


def measure_change(pairs: Collection[PairedCase], later: Summary, tolerance: float = 0) -> Change | None:
    before = weighted_mean((mean(pair.before), pair.weight) for pair in pairs)
    after = weighted_mean((mean(pair.after), pair.weight) for pair in pairs)
    if before is None or after is None:
        return None
    repeated = later.header.auto_repeats or later.figures.planned > later.header.case_count
    sampled = repeated and any(len(pair.before) > 1 for pair in pairs)
    return Change(
        before=float(before),
        after=float(after),
        delta=float(after - before),
        cases=len(pairs),
        beyond_tolerance=(before - after) * 100 > exact(tolerance),
        noise=assess_noise(pairs, tolerance / 100) if sampled else None,
    )
