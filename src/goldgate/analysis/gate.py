"""Turns assessed runs into a verdict: for `run`, and for `gate` whether local or in a hub."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from goldgate.analysis import provenance
from goldgate.analysis.assessment import Assessment
from goldgate.analysis.caveats import caveats_of
from goldgate.analysis.minimums import group_names, unmatched_groups
from goldgate.analysis.news import with_news
from goldgate.analysis.provenance import GateQuestion as GateQuestion
from goldgate.analysis.provenance import judged_causes, with_causes
from goldgate.analysis.rules import Mode
from goldgate.analysis.verdict import Cause, Caveat, Decision, SuiteVerdict, Verdict, gravest
from goldgate.phrasing import counted, listed, points
from goldgate.records.policy import Override, SuitePolicy
from goldgate.records.runs import RunHeader


class RunStore(Protocol):
    """Run files, or a hub's database."""

    def assess(self, header: RunHeader) -> Assessment: ...

    def assess_earlier(self, header: RunHeader) -> Assessment | None:
        """None for a run that is unfinished or damaged."""

    def assess_together(self, run: Assessment, earlier: Sequence[RunHeader]) -> Assessment:
        """Of `provenance.pooled`."""


class History(NamedTuple):
    """What else was recorded of a suite at the revision."""

    earlier: Sequence[Assessment] = ()
    together: Assessment | None = None
    """What a strict gate judges besides the run itself."""
    set_aside: RunHeader | None = None
    """A newer run on another target."""


def run_verdict(runs: Sequence[Assessment], objections: Mapping[str, Cause | None] = {}) -> Verdict:
    """`objections` are by suite, to runs that were not wholly made just now."""
    suites = []
    for run, causes in zip(runs, judged_causes(runs, "run"), strict=True):
        if found := objections.get(run.header.suite):
            causes = with_causes(causes, [found])
        suites.append(SuiteVerdict(run.header.suite, causes, run))
    decision = gravest(suite.decision for suite in suites)
    return _verdict(decision, suites, [suite for suite in suites if suite.decision == decision])


def unusable_verdict(reasons: Mapping[str, str]) -> Verdict:
    """For suites that have no run to judge, each with its reason."""
    suites = tuple(
        SuiteVerdict(name, (Cause("inconclusive", "no run", why),)) for name, why in reasons.items()
    )
    return _verdict("inconclusive", suites, suites)


def unanswerable_verdict(cause: Cause) -> Verdict:
    """For a question that no run could answer."""
    return _verdict("inconclusive", (), (), f"{cause.text}.")


def answer(question: GateQuestion, headers: Iterable[RunHeader], store: RunStore) -> Verdict:
    """`headers` are those of one project's runs. Only the ones that matter are read from `store`."""
    by_suite: dict[str, list[RunHeader]] = {}
    for header in headers:
        if header.revision == question.revision and header.purpose == "release" and not header.partial:
            by_suite.setdefault(header.suite, []).append(header)
    runs, histories = [], {}
    for name, recorded in by_suite.items():
        if chosen := provenance.runs_for_gate(recorded, question).get(name):
            runs.append(store.assess(chosen))
            if not _unusable(name, runs[-1], question):
                histories[name] = _history(runs[-1], recorded, question, store)
    return gate_verdict(runs, question, histories)


def _history(
    run: Assessment, recorded: Sequence[RunHeader], question: GateQuestion, store: RunStore
) -> History:
    assessed = map(store.assess_earlier, provenance.like_runs(run.header, recorded, question))
    earlier = [one for one in assessed if one and provenance.is_a_repeat_of(one, run)]
    together = None
    if question.strict and (earlier or provenance.loosening(run.header, question.policy)):
        together = store.assess_together(run, [one.header for one in earlier])
    newest = max(recorded, key=lambda header: header.recency)
    is_news = newest.id != run.header.id and newest.target.kind != "model" and not question.target
    return History(earlier, together, newest if is_news else None)


def gate_verdict(
    runs: Iterable[Assessment], question: GateQuestion, histories: Mapping[str, History] = {}
) -> Verdict:
    """`runs` are the assessments of what `runs_for_gate` chose."""
    by_name = {run.header.suite: run for run in runs}
    names = sorted({*by_name, *question.policy.suites, *question.baseline_targets, *question.objections})
    suites = {
        name: SuiteVerdict(name, (cause,), by_name.get(name))
        for name in names
        if (cause := _unusable(name, by_name.get(name), question))
    }
    gating = {name for name in names if _is_gating(name, by_name.get(name), question)}
    mode: Mode = "strict gate" if question.strict else "gate"
    # Advisory suites get a budget of their own, so that adding one never blunts the gate.
    for family in (gating, set(names) - gating):
        judged = [(by_name[name], histories.get(name, History())) for name in sorted(family - suites.keys())]
        alone = judged_causes([run for run, _ in judged], mode)
        together = alone
        if any(history.together for _, history in judged):
            together = judged_causes([history.together or run for run, history in judged], mode)
        for (run, history), own, shared in zip(judged, alone, together, strict=True):
            suites[run.header.suite] = _judged(run, history, _graver(own, shared, history), question)
    # A run that is missing or short may be the one with the tag.
    if suites.keys() == by_name.keys() and not any(run.short for run in by_name.values()):
        faults = unmatched_groups(question.policy, *group_names(run.figures for run in by_name.values()))
        unmatched = [Cause("inconclusive", "no cases", fault) for fault in faults]
        suites = {
            name: replace(one, causes=with_causes(one.causes, unmatched)) for name, one in suites.items()
        }
    finished = (
        replace(suites[name], gating=name in gating, override=_override(name, suites[name].causes, question))
        for name in names
    )
    return _decide(tuple(finished), question)


def _graver(own: tuple[Cause, ...], together: tuple[Cause, ...], history: History) -> tuple[Cause, ...]:
    """Earlier passes never excuse the newest run, so a strict gate is never the more lenient."""
    if history.together is None or (history.earlier and own[0].decision == together[0].decision):
        return own
    if gravest([own[0].decision, together[0].decision]) != together[0].decision:
        return own
    if not history.earlier:
        return together
    over = f"over {len(history.earlier) + 1} runs of this code, "
    return tuple(replace(c, text=over + c.text, finding=c.finding and over + c.finding) for c in together)


def _judged(
    run: Assessment, history: History, causes: tuple[Cause, ...], question: GateQuestion
) -> SuiteVerdict:
    name, earlier = run.header.suite, history.earlier
    doubts = list(provenance.doubts(run, question, sum(one.header.repeats for one in (run, *earlier))))
    caveats = [doubt.caveat for doubt in doubts]
    if question.strict:
        causes = with_causes(causes, [doubt.cause for doubt in doubts])
    if loosened := provenance.loosening(run.header, question.policy):
        caveats.append(loosened)
    if aside := history.set_aside:
        other = provenance.described(aside.target)
        text = f"A newer run of {name} on {other} is not of the product, and decides nothing."
        caveats.append(Caveat("run_set_aside", text))
    if earlier:
        failed = [one.header.id for one in earlier if judged_causes([one], "gate")[0][0].decision == "fail"]
        scores = listed([points(one.score) for one in earlier], 5)
        text = f"{name} has {counted(len(earlier), 'earlier run')} of this code, at {scores}"
        text += f", of which {len(failed)} failed" if failed else ""
        causes = with_causes(causes, [Cause("pass", causes[0].state, text)])
        if failed:
            text = f"{name} failed on this code in {listed(failed, 5)}; --strict counts reruns as repeats."
            caveats.append(Caveat("earlier_failures", text))
    ids = tuple(one.header.id for one in earlier)
    return SuiteVerdict(name, causes, run, caveats=tuple(caveats), earlier_runs=ids)


def _expected_product(name: str, question: GateQuestion) -> str | None:
    """Why the suite needs a run on something other than a model, if it does."""
    if (measured := question.baseline_targets.get(name)) and measured.kind != "model":
        return f"its baseline is of {measured.name}"
    own = question.policy.suites.get(name, SuitePolicy())
    return f"its target is {own.target}" if own.target and not own.target_is_model else None


def _is_gating(name: str, run: Assessment | None, question: GateQuestion) -> bool:
    if question.policy.posture == "advisory":
        return False
    if (declared := question.declared_gating(name)) is not None:
        return declared
    if _expected_product(name, question):
        return True
    if run is None:
        on_model = question.policy.suites.get(name, SuitePolicy()).target_is_model
        return name not in question.baseline_targets and not on_model
    return run.header.target.kind != "model" and (
        question.requires(name) or not provenance.staleness(run, question.now, question.policy)
    )


def _unusable(name: str, run: Assessment | None, question: GateQuestion) -> Cause | None:
    if name in question.objections:
        return question.objections[name]
    if run is None:
        finding = f"{name} has no unfiltered run {_at(question)}"
        return Cause("inconclusive", "no run", f"{finding}, so run it first", finding)
    is_a_try = run.header.target.kind == "model" and question.declared_gating(name) is None
    if is_a_try and not question.target and (expected := _expected_product(name, question)):
        return Cause("inconclusive", "no run", f"{name} was run only on a model, but {expected}")
    return provenance.objection(run, question)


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
        cause = f"there are no runs {_at(question)}; record one with `goldgate run`."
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


def _at(question: GateQuestion) -> str:
    on = f"on {question.target} " if question.target else ""
    revision = question.revision
    return on + ("to judge (the revision is unknown)" if revision is None else f"at revision {revision}")
