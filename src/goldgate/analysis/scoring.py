"""Whether a run and its baseline were scored in the same way, and the baseline to compare with if not."""

from msgspec import Struct, UnsetType
from msgspec.structs import replace

from goldgate.analysis.comparison import baseline_cases
from goldgate.analysis.exact import weighted_mean
from goldgate.analysis.tally import Summary
from goldgate.phrasing import counted, listed
from goldgate.records.runs import Baseline, Scoring


class ScoringChange(Struct, frozen=True, omit_defaults=True):
    edited_checks: tuple[str, ...] = ()
    """The names of `python` checks whose code is not the baseline's."""
    judges_lost: int = 0
    """They counted in the baseline only."""
    judges_gained: int = 0
    rescored: bool = False
    """The baseline's answers were scored again, so the comparison holds."""

    @property
    def may_lower_scores(self) -> bool:
        """A judge can only take away, so a drop without one is a real drop."""
        return not self.rescored and bool(self.edited_checks or self.judges_gained)

    @property
    def text(self) -> str:
        found = [
            (self.edited_checks, f"the code of the check {listed(self.edited_checks)} was edited"),
            (self.judges_lost, f"{counted(self.judges_lost, 'judge')} counted only in the baseline"),
            (self.judges_gained, f"{counted(self.judges_gained, 'judge')} did not count in the baseline"),
        ]
        return ", and ".join(text for holds, text in found if holds)


def scoring_change(before: Scoring | UnsetType, now: Scoring, *, whole: bool) -> ScoringChange | None:
    """`before` is unset where nothing was recorded. Only a `whole` run shows that a judge is gone."""
    if not isinstance(before, Scoring):
        return None
    edited = tuple(name for name, code in now.check_code.items() if before.check_code.get(name, code) != code)
    gone = before.judges.keys() - now.judges.keys() if whole else set()
    lost = sum(did and (key in gone or not now.judges.get(key, True)) for key, did in before.judges.items())
    # A judge that the baseline never met is a new case's, unless it has taken the place of another.
    gained = sum(does and not before.judges.get(key, not gone) for key, does in now.judges.items())
    return ScoringChange(edited, lost, gained) if edited or lost or gained else None


def scored_alike(summary: Summary, baseline: Baseline | None) -> tuple[Baseline | None, ScoringChange | None]:
    """The baseline as `summary` was scored, where that can be had, and how their scoring differs."""
    header, figures, now = summary.header, summary.figures, summary.scoring
    whole = not header.partial and figures.scored >= figures.planned
    change = scoring_change(baseline.scoring, now, whole=whole) if baseline else None
    if baseline is None or change is None:
        return baseline, None
    again = summary.footer.baseline if summary.footer else None
    if baseline.run_id in (header.id, header.rescored_from):
        moved = baseline_cases(summary)
    elif again and again.run_id == baseline.run_id and not scoring_change(again.scoring, now, whole=whole):
        moved = again.cases
    else:
        return baseline, change
    cases = {case_id: moved.get(case_id, case) for case_id, case in baseline.cases.items()}
    score = weighted_mean((case.score, case.weight) for case in cases.values())
    return replace(baseline, cases=cases, score=float(score or 0)), replace(change, rescored=True)
