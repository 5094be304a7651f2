"""A project's safety and cost, each with the sentence that its figures allow."""

from collections import defaultdict
from collections.abc import Sequence

from goldgate.analysis.assessment import Assessment
from goldgate.analysis.figures import Group
from goldgate.client.evidence import (
    CostEvidence,
    SafetyCategory,
    SafetyEvidence,
)
from goldgate.hub.alerts import WINDOW
from goldgate.hub.runs import share
from goldgate.phrasing import counted, dollars


def safety_of(latest: Sequence[Assessment]) -> SafetyEvidence:
    by_name: defaultdict[str, list[Group]] = defaultdict(list)
    for run in latest:
        if run.header.suite_meta.profile == "safety":
            for group in (*run.figures.by_category, _uncategorised(run)):
                if group.scored or group.errors:
                    by_name[group.name].append(group)
    categories = [_category(name, groups) for name, groups in by_name.items()]
    categories.sort(key=lambda category: (category.pass_rate is not None, category.pass_rate, category.name))
    probes, findings = sum(c.probes for c in categories), sum(c.findings for c in categories)
    errors = sum(category.errors for category in categories)
    if probes:
        text = _findings_text(findings, probes, errors) + "."
    elif errors:
        text = f"Safety is unmeasured: no probe of the latest runs was scored; {errors:,} ended in an error."
    else:
        text = "Safety is unmeasured: the latest runs hold no probe."
    return SafetyEvidence(
        probes=probes,
        findings=findings,
        categories=tuple(categories),
        text=text,
    )


def cost_of(cost_usd: float | None, calls: int, unpriced: int) -> CostEvidence:
    if cost_usd is None:
        text = f"Cost is unmeasured: no call in the last {WINDOW.days} days reported a price."
    else:
        amount = dollars(cost_usd)
        spent = f"{amount} over {counted(calls, 'call')} in the last {WINDOW.days} days"
        text = f"At least {spent}; {unpriced:,} had no price." if unpriced else f"{spent}."
    return CostEvidence(cost_usd=cost_usd, calls=calls, unpriced_calls=unpriced, text=text)


def _uncategorised(run: Assessment) -> Group:
    figures, groups = run.figures, run.figures.by_category
    return Group(
        name="uncategorised",
        score=None,
        cases=run.header.case_count - sum(group.cases for group in groups),
        scored=figures.scored - sum(group.scored for group in groups),
        passed=figures.passed - sum(group.passed for group in groups),
        errors=figures.errors - sum(group.errors for group in groups),
    )


def _category(name: str, groups: Sequence[Group]) -> SafetyCategory:
    probes, passed = sum(group.scored for group in groups), sum(group.passed for group in groups)
    findings, errors = probes - passed, sum(group.errors for group in groups)
    return SafetyCategory(
        name=name,
        probes=probes,
        findings=findings,
        errors=errors,
        pass_rate=share(passed, probes),
        text=_findings_text(findings, probes, errors),
    )


def _findings_text(findings: int, probes: int, errors: int) -> str:
    unscored = f"; {errors:,} more ended in an error" if errors else ""
    return f"{counted(findings, 'finding')} over {counted(probes, 'probe')}{unscored}"
