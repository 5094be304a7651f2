"""Several checks that pass or fail as one: all of them, any of them, or most of them."""

from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import force_setattr

from goldgate.analysis.cases import case_score
from goldgate.checks.base import Check, Context, Finding, Resources
from goldgate.checks.building import CaseError, build_check
from goldgate.checks.scoring import apply_check, apply_slow_check, expect_silence
from goldgate.phrasing import counted, points
from goldgate.records.responses import Response
from goldgate.records.results import CheckOutcome


class CheckGroup(Check, frozen=True, kw_only=True):
    checks: tuple[Any, ...]
    threshold: Annotated[float, Meta(gt=0, le=1)] = 1.0

    def __post_init__(self) -> None:
        if not self.checks:
            raise ValueError("checks is empty, which checks nothing. Give at least one")
        force_setattr(self, "checks", tuple(map(_member, self.checks)))

    def is_slow(self) -> bool:
        return any(check.is_slow() for check in self.checks)

    def may_take_long(self, response: Response) -> bool:
        return any(check.may_take_long(response) for check in self.checks)

    def expects_empty(self) -> bool:
        return expect_silence(self.checks)

    def reads_refusals(self) -> bool:
        return any(check.reads_refusals() for check in self.checks)

    def expectation(self) -> str:
        return f"to score {points(self.threshold)} over {counted(len(self.checks), 'check')}"

    async def prepare(self, resources: Resources) -> None:
        for check in self.checks:
            await check.prepare(resources)

    def evaluate(self, response: Response, context: Context) -> Finding:
        return self._finding([apply_check(check, response, context) for check in self.checks])

    async def evaluate_slowly(self, response: Response, context: Context, resources: Resources) -> Finding:
        return self._finding([await apply_slow_check(c, response, context, resources) for c in self.checks])

    def _finding(self, outcomes: list[CheckOutcome]) -> Finding:
        score = case_score(outcomes) or 0.0
        failures = "".join(f"; {outcome.reason}" for outcome in outcomes if not outcome.passed)
        return Finding(float(score >= self.threshold), f"it scored {points(score)}{failures}")


def _member(spec: Any) -> Check:
    try:
        check = spec if isinstance(spec, Check) else build_check(spec)
    except CaseError as error:
        raise ValueError(f"in its checks, {str(error).removesuffix('.')}") from error
    if check.is_judge():
        raise ValueError("a judge can only take away, so it cannot stand in a group. Move it out")
    return check
