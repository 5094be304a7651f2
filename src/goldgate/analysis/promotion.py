"""Whether a run may become its suite's baseline."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from goldgate.analysis import provenance
from goldgate.analysis.assessment import assess
from goldgate.analysis.comparison import compare
from goldgate.analysis.provenance import GateQuestion, described
from goldgate.analysis.scoring import scored_alike
from goldgate.analysis.tally import Summary
from goldgate.phrasing import listed, points
from goldgate.records.runs import FULL_REPEATS, Baseline

ObstacleCode = Literal[
    "partial", "not a release run", "unfinished", "no cases", "incomplete", "unsound", "weaker"
]


class Obstacle(NamedTuple):
    code: ObstacleCode
    finding: str

    def explained(self, remedies: Mapping[ObstacleCode, str]) -> str:
        """The remedy is the caller's: a flag in a terminal, a field in the API."""
        return f"{self.finding}; {remedies[self.code]}" if self.code in remedies else self.finding


def why_unfit(summary: Summary, question: GateQuestion) -> Obstacle | None:
    """Nothing overrides these: a baseline with holes would hide regressions in them."""
    header, figures = summary.header, summary.figures
    if header.partial:
        return Obstacle("partial", "it is a partial run")
    if header.purpose != "release":
        return Obstacle("not a release run", f"it is a {header.purpose} run")
    if summary.footer is None:
        return Obstacle("unfinished", "it is unfinished")
    if not figures.planned:
        return Obstacle("no cases", "it has no cases")
    if figures.scored < figures.planned:
        return Obstacle("incomplete", f"it is incomplete ({figures.scored:,} of {figures.planned:,} scored)")
    if found := provenance.unsound(summary, question.now, question.unreadable):
        return Obstacle("unsound", found.text)
    return None


def why_weaker(summary: Summary, baseline: Baseline | None, question: GateQuestion) -> Obstacle | None:
    """A lower score counts overall and on the cases in common, so that easy new cases cannot hide a drop."""
    header = summary.header
    if baseline and header.target.kind == "model" and baseline.target.kind != "model":
        # A model's baseline makes the suite advisory, so this would switch its gate off.
        return Obstacle("weaker", f"it ran on a model, but the baseline is of {baseline.target.name}")
    if summary.header.auto_repeats and (rounds := summary.figures.rounds) < FULL_REPEATS:
        stopped = (
            f"--repeats auto stopped it after {rounds} of the {FULL_REPEATS} rounds that a baseline needs"
        )
        return Obstacle("weaker", f"{stopped} (a run with --repeats {FULL_REPEATS} has them)")
    if provenance.is_of_product(header, question) is False:
        expected = provenance.product_name(header.suite, question)
        return Obstacle("weaker", f"it ran on {described(header.target)}, but {expected}")
    if failed := assess(summary, None, question.policy, question.now.date()).critical_failures:
        return Obstacle("weaker", f"it failed critical cases ({listed(failed)})")
    baseline, scoring = scored_alike(summary, baseline)
    if baseline is None:
        return None
    if scoring and scoring.judges_lost and not scoring.rescored:
        return Obstacle("weaker", f"{scoring.text}, so a higher score may hide a drop")
    change = compare(summary, baseline, tolerance=0).change
    if change and change.beyond_tolerance:
        before, after = change.before, change.after
    elif (score := summary.figures.score) is not None and score < baseline.score:
        before, after = baseline.score, score
    else:
        return None
    return Obstacle("weaker", f"it scores lower than the baseline ({points(before)} -> {points(after)})")
