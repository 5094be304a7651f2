"""Cases that held in the baseline and no longer do, told from those that only had bad luck."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, count, groupby
from math import comb, exp, log
from typing import NamedTuple

from msgspec import Struct

from goldgate.analysis.cases import CaseSummary, RepeatScore
from goldgate.analysis.exact import exact, weighted_mean
from goldgate.analysis.noise import SIGNIFICANCE, STREAK_SIGNIFICANCE
from goldgate.analysis.permutation import PairedCase
from goldgate.analysis.tally import Summary
from goldgate.records.runs import FULL_REPEATS, Baseline, BaselineCase


class Breaks(Struct, frozen=True):
    broken: tuple[str, ...] = ()
    """With repeats, only those for which chance is ruled out."""
    suspected: tuple[str, ...] = ()
    """They failed every time, but were not asked often enough to rule out chance."""
    beyond_tolerance: bool = False
    """Under `--repeats auto`: the broken cases together weigh more than the tolerance."""
    unwatched: int = 0
    """Under `--repeats auto`: how many cases were too flaky in the baseline to be followed up."""


class Streak(NamedTuple):
    """A case that nearly always reached `level` in the baseline is broken after `needed` misses in a row."""

    level: float
    needed: int

    def misses(self, calls: Iterable[RepeatScore]) -> int:
        """0 once a call has reached the level, unless the streak was whole: a lucky rerun undoes nothing."""
        missed = [call.score < self.level for call in calls if call.score is not None]
        longest = max((len(list(row)) for is_miss, row in groupby(missed) if is_miss), default=0)
        return longest if all(missed) or longest >= self.needed else 0


def find_breaks(
    summary: Summary, baseline: Baseline, pairs: Mapping[str, PairedCase], tolerance: float
) -> Breaks:
    """`pairs` are the cases that count, and `tolerance` is in points."""
    if summary.header.auto_repeats:
        return _by_streaks(summary, baseline, pairs, tolerance)
    lapsed = {i: pair for i, pair in pairs.items() if min(pair.after) < 1 and min(pair.before) == 1}
    if not lapsed or summary.figures.rounds == 1 or not any(map(_varies, pairs.values())):
        return Breaks(tuple(lapsed))
    # Each other case that varies had its own chance to look as bad, and those chances add up.
    rivals = sorted(_chance_of_lapse(pair) for i, pair in pairs.items() if i not in lapsed and _varies(pair))
    totals = [Fraction(0), *accumulate(rivals)]
    broken, suspected = [], []
    for case_id, pair in lapsed.items():
        chance, now = _chance_of_lapse(pair), summary.cases[case_id].summary
        # Runs that are judged together may include one that followed the case up.
        streak = streak_of(baseline.cases[case_id], now, len(baseline.cases))
        confirmed = streak and streak.misses(now.calls) >= streak.needed
        if confirmed or chance + totals[bisect_right(rivals, chance)] <= exact(SIGNIFICANCE):
            broken.append(case_id)
        elif max(pair.after) < 1:
            suspected.append(case_id)
    return Breaks(tuple(broken), tuple(suspected))


def streak_of(before: BaselineCase, now: CaseSummary, suite_size: int) -> Streak | None:
    """None for a case that neither scored 1 nor passed nearly always: all but one repeat in five."""
    repeats = len(before.repeats)
    for level in (1.0, now.pass_mark) if repeats >= FULL_REPEATS else ():
        missed = sum(score < level for score in before.repeats)
        if missed <= repeats // FULL_REPEATS:
            return Streak(level, _misses_needed(repeats, missed, suite_size))
    return None


def _by_streaks(
    summary: Summary, baseline: Baseline, pairs: Mapping[str, PairedCase], tolerance: float
) -> Breaks:
    broken, suspected = list[str](), list[str]()
    unwatched = 0
    for case_id in pairs:
        before, now = baseline.cases[case_id], summary.cases[case_id].summary
        if streak := streak_of(before, now, len(baseline.cases)):
            if misses := streak.misses(now.calls):
                (broken if misses >= streak.needed else suspected).append(case_id)
        elif before.score == 1 and max(now.scores) < 1:
            suspected.append(
                case_id
            )  # A baseline with too few repeats has replaced the one that the run saw.
        else:
            unwatched += any(score >= now.pass_mark for score in before.repeats)
    confirmed = set(broken)
    share = weighted_mean((float(case_id in confirmed), pair.weight) for case_id, pair in pairs.items())
    return Breaks(tuple(broken), tuple(suspected), (share or 0) * 100 > exact(tolerance), unwatched)


@lru_cache(maxsize=256)
def _misses_needed(repeats: int, missed: int, suite_size: int) -> int:
    """So many that, whatever a case's pass rate, this baseline and then that streak is too rare to be chance.

    The error rate is shared among the suite's cases and the numbers of misses that a baseline may have.
    """
    allowed = STREAK_SIGNIFICANCE / suite_size / (repeats // FULL_REPEATS + 1)
    held = repeats - missed

    def chance_at_most(streak: int) -> float:
        likeliest = held / (repeats + streak)
        ways = log(comb(repeats, missed))
        return exp(ways + held * log(likeliest) + (missed + streak) * log(1 - likeliest))

    return next(streak for streak in count(1) if chance_at_most(streak) <= allowed)


def _varies(pair: PairedCase) -> bool:
    return any(min(scores) < 1 == max(scores) for scores in (pair.before, pair.after))


def _chance_of_lapse(pair: PairedCase) -> Fraction:
    """That a shuffle of the case's repeats would leave the baseline perfect: Fisher's exact test."""
    misses = sum(score < 1 for score in pair.before + pair.after)
    return Fraction(comb(len(pair.after), misses), comb(len(pair.before) + len(pair.after), misses))
