"""Whether a run may become its suite's baseline."""

from goldgate.analysis.comparison import compare
from goldgate.analysis.tally import Summary
from goldgate.phrasing import points
from goldgate.records.runs import Baseline


def why_unfit(summary: Summary) -> str | None:
    """Nothing overrides these: a baseline with holes would hide regressions in them."""
    header, figures = summary.header, summary.figures
    if header.partial:
        return "it is a partial run; run the whole suite"
    if header.purpose != "release":
        return f"it is a {header.purpose} run; use `goldgate run`"
    if summary.footer is None:
        return "it is unfinished; finish it with `goldgate run --resume`"
    if not figures.planned:
        return "it has no cases"
    if figures.scored < figures.planned:
        return f"it is incomplete ({figures.scored:,} of {figures.planned:,} scored); run it with --resume"
    return None


def why_weaker(summary: Summary, baseline: Baseline | None) -> str | None:
    """A lower score counts overall and on the cases in common, so that easy new cases cannot hide a drop."""
    if baseline is None:
        return None
    if summary.header.target.kind == "model" and baseline.target.kind != "model":
        # A model's baseline makes the suite advisory, so this would switch its gate off.
        return f"it ran on a model, but the baseline is of {baseline.target.name}; add --force to accept that"
    change = compare(summary, baseline, tolerance=0).change
    if change and change.beyond_tolerance:
        before, after = change.before, change.after
    elif (score := summary.figures.score) is not None and score < baseline.score:
        before, after = baseline.score, score
    else:
        return None
    return (
        f"it scores lower than the baseline ({points(before)} -> {points(after)}); add --force to accept that"
    )
