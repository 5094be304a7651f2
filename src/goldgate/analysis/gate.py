"""Turns assessed runs into a verdict: for `run`, and for `gate` whether local or in a hub."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta

from msgspec import Struct

from goldgate.analysis.assessment import Assessment
from goldgate.analysis.caveats import caveats_of
from goldgate.analysis.minimums import group_names, unmatched_groups
from goldgate.analysis.news import with_news
from goldgate.analysis.rules import causes_of
from goldgate.analysis.verdict import Cause, Decision, SuiteVerdict, Verdict, by_gravity, gravest
from goldgate.phrasing import listed
from goldgate.records.policy import Override, Policy, SuitePolicy
from goldgate.records.runs import RunHeader, TargetInfo


class GateQuestion(Struct, frozen=True, kw_only=True):
    revision: str | None
    now: datetime
    policy: Policy
    baseline_targets: Mapping[str, TargetInfo]
    """For each suite that has a baseline, the target it was measured on."""
    suite_hashes: Mapping[str, str | None]
    """Of the suite files as they are now; None for one that is gone. Unlisted suites are not checked."""
    objections: Mapping[str, Cause] = {}
    """Reasons found elsewhere why a suite's evidence cannot be used."""
    strict: bool = False


def run_verdict(runs: Sequence[Assessment]) -> Verdict:
    suites = [
        SuiteVerdict(run.header.suite, causes, run)
        for run, causes in zip(runs, causes_of(runs, "run"), strict=True)
    ]
    decision = gravest(suite.decision for suite in suites)
    return _verdict(decision, suites, [suite for suite in suites if suite.decision == decision])


def unusable_verdict(reasons: Mapping[str, str]) -> Verdict:
    """For suites that have no run to judge, each with its reason."""
    suites = tuple(
        SuiteVerdict(name, (Cause("inconclusive", "no run", why),)) for name, why in reasons.items()
    )
    return _verdict("inconclusive", suites, suites)


def runs_for_gate(headers: Iterable[RunHeader], revision: str | None, policy: Policy) -> dict[str, RunHeader]:
    """Each suite's newest unfiltered run at the revision, finished or not. `headers` are one project's."""

    def precedence(header: RunHeader) -> tuple[bool, tuple[datetime, datetime, str]]:
        # An advisory try on a model must not hide the product's own run of the same suite.
        return _declared(header.suite, policy) is not None or header.target.kind != "model", header.recency

    usable = (h for h in headers if h.revision == revision and h.purpose == "release" and not h.partial)
    return {header.suite: header for header in sorted(usable, key=precedence)}


def gate_verdict(runs: Iterable[Assessment], question: GateQuestion) -> Verdict:
    """`runs` are the assessments of what `runs_for_gate` chose."""
    by_name = {run.header.suite: run for run in runs}
    names = sorted({*by_name, *question.policy.suites, *question.baseline_targets, *question.objections})
    causes: dict[str, tuple[Cause, ...]] = {
        name: (cause,) for name in names if (cause := _unusable(name, by_name.get(name), question))
    }
    gating = {name for name in names if _is_gating(name, by_name.get(name), question)}
    # Advisory suites get a budget of their own, so that adding one never blunts the gate.
    for family in (gating, set(names) - gating):
        judged = sorted(family - causes.keys())
        found = causes_of([by_name[name] for name in judged], "strict gate" if question.strict else "gate")
        causes.update(zip(judged, found, strict=True))
    # A run that is missing or short may be the one with the tag.
    if causes.keys() == by_name.keys() and not any(run.short for run in by_name.values()):
        unmatched = unmatched_groups(question.policy, *group_names(run.figures for run in by_name.values()))
        for fault in unmatched:
            for name in names:
                causes[name] = by_gravity([*causes[name], Cause("inconclusive", "no cases", fault)])
    suites = tuple(
        SuiteVerdict(
            name, causes[name], by_name.get(name), name in gating, _override(name, causes[name], question)
        )
        for name in names
    )
    return _decide(suites, question)


def _declared(name: str, policy: Policy) -> bool | None:
    return policy.suites.get(name, SuitePolicy()).gating


def _is_required(name: str, question: GateQuestion) -> bool:
    return name in question.policy.suites or name in question.baseline_targets


def _is_stale(run: Assessment, question: GateQuestion) -> bool:
    return question.now - run.header.evidence_time > timedelta(hours=question.policy.max_age_hours)


def _expected_product(name: str, question: GateQuestion) -> str | None:
    """Why the suite needs a run on something other than a model, if it does."""
    if (measured := question.baseline_targets.get(name)) and measured.kind != "model":
        return f"its baseline is of {measured.name}"
    own = question.policy.suites.get(name, SuitePolicy())
    return f"its target is {own.target}" if own.target and not own.target_is_model else None


def _is_gating(name: str, run: Assessment | None, question: GateQuestion) -> bool:
    if question.policy.posture == "advisory":
        return False
    if (declared := _declared(name, question.policy)) is not None:
        return declared
    if _expected_product(name, question):
        return True
    if run is None:
        on_model = question.policy.suites.get(name, SuitePolicy()).target_is_model
        return name not in question.baseline_targets and not on_model
    return run.header.target.kind != "model" and (
        _is_required(name, question) or not _is_stale(run, question)
    )


def _unusable(name: str, run: Assessment | None, question: GateQuestion) -> Cause | None:
    if name in question.objections:
        return question.objections[name]
    if run is None:
        finding = f"{name} has no unfiltered run {_at(question.revision)}"
        return Cause("inconclusive", "no run", f"{finding}, so run it first", finding)
    header = run.header
    is_a_try = header.target.kind == "model" and _declared(name, question.policy) is None
    if is_a_try and (expected := _expected_product(name, question)):
        return Cause("inconclusive", "no run", f"{name} was run only on a model, but {expected}")
    if _is_stale(run, question):
        text = f"{name} is stale: its newest run is more than {question.policy.max_age_hours:g} hours old"
        return Cause("inconclusive", "stale", text)
    current = question.suite_hashes.get(name, header.suite_hash)
    if current is None and _is_required(name, question):
        return Cause("inconclusive", "suite changed", f"the file of {name} is missing or no longer loads")
    if current not in (None, header.suite_hash):
        text = f"the file of {name} has changed since its run (or a rubric that it names has)"
        return Cause("inconclusive", "suite changed", text).with_remedy("run it again")
    return None


def _override(name: str, causes: tuple[Cause, ...], question: GateQuestion) -> Override | None:
    for override in question.policy.overrides:
        applies = override.suite == name and override.revision in (None, question.revision)
        if applies and question.now.date() <= override.expires and causes[0].decision != "pass":
            return override
    return None


def _decide(suites: tuple[SuiteVerdict, ...], question: GateQuestion) -> Verdict:
    counting = [suite for suite in suites if suite.counts]
    decision = gravest(suite.decision for suite in counting)
    if decision != "fail" and question.objections:
        # Even for an advisory or overridden suite: what differs may be the very thing that makes it so.
        return _verdict("inconclusive", suites, [s for s in suites if s.name in question.objections])
    if decision != "pass":
        return _verdict(decision, suites, [suite for suite in counting if suite.decision == decision])
    if overridden := [suite for suite in suites if suite.gating and suite.override]:
        names = listed([suite.name for suite in overridden])
        return _verdict("pass", suites, overridden, f"passed by override for {names}: ")
    if not suites:
        cause = f"there are no runs {_at(question.revision)}; record one with `goldgate run`."
        return _verdict("inconclusive", (), (), cause)
    if all(suite.state in ("no run", "stale", "suite changed") for suite in suites):
        return _verdict("inconclusive", suites, suites)
    if not counting:
        if question.strict and question.policy.posture == "gating":
            decision = "inconclusive"
        opening = "nothing gates this release, since every suite is advisory: "
        return _verdict(decision, suites, suites, opening)
    if all(suite.state == "not compared" for suite in counting):
        return _verdict(
            "pass", suites, counting, "nothing was compared, so this gate could not have failed: "
        )
    return _verdict("pass", suites, counting)


def _verdict(
    decision: Decision, suites: Sequence[SuiteVerdict], cited: Sequence[SuiteVerdict], opening: str = ""
) -> Verdict:
    """Its cause gives the gravest causes of the `cited` suites. One that several share is given once."""
    texts = dict.fromkeys(c.text for suite in cited for c in suite.causes if c.decision == suite.decision)
    cause = with_news(opening + ("; ".join(texts) + "." if texts else ""), suites)
    return Verdict(decision, cause, tuple(suites), caveats_of(suites), tuple(suite.name for suite in cited))


def _at(revision: str | None) -> str:
    return "to judge (the revision is unknown)" if revision is None else f"at revision {revision}"
