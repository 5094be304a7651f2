"""What a run is evidence of: which target, which code, how fresh, scored how, and under whose policy.

Every door asks here. What is plainly wrong is an objection, and the run is then not judged. A doubt is a
caveat, and inconclusive under `--strict`.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple
from urllib.parse import urlsplit

from msgspec import Struct
from msgspec.structs import replace

from goldgate.analysis.assessment import Assessment
from goldgate.analysis.rules import Mode, causes_of
from goldgate.analysis.tally import Summary, Tally
from goldgate.analysis.verdict import Cause, Caveat, State, by_gravity
from goldgate.phrasing import counted, listed, points
from goldgate.records.policy import Policy, SuitePolicy
from goldgate.records.responses import as_text
from goldgate.records.results import Result, Scored
from goldgate.records.runs import RUN_SCHEMAS, RunFooter, RunHeader, TargetInfo

CLOCK_SKEW = timedelta(minutes=10)
MOST_EARLIER_RUNS = 20
_USUAL_MAIN_BRANCHES = ("main", "master", "trunk")


class GateQuestion(Struct, frozen=True, kw_only=True):
    revision: str | None
    now: datetime
    policy: Policy
    baseline_targets: Mapping[str, TargetInfo]
    """For each suite that has a baseline, the target it was measured on."""
    suite_hashes: Mapping[str, str | None] = {}
    """Of the suite files as they are now; None for one that is gone. Unlisted suites are not checked."""
    edited: Mapping[str, Sequence[str]] = {}
    """By suite, the untracked files that have changed since its run."""
    awaiting_calibration: Collection[str] = ()
    """Suites with a judge that labels not yet measured would switch on or off."""
    unreadable: Mapping[str, datetime] = {}
    """When each run began whose file cannot be read."""
    objections: Mapping[str, Cause] = {}
    """Reasons found elsewhere why a suite's evidence cannot be used."""
    target: str | None = None
    """Whose runs are meant, if not the product's."""
    strict: bool = False

    def declared_gating(self, suite: str) -> bool | None:
        return self.policy.suites.get(suite, SuitePolicy()).gating

    def requires(self, suite: str) -> bool:
        return suite in self.policy.suites or suite in self.baseline_targets


class Doubt(NamedTuple):
    code: str
    state: State
    finding: str
    remedy: str

    @property
    def cause(self) -> Cause:
        return Cause("inconclusive", self.state, self.finding).with_remedy(self.remedy)

    @property
    def caveat(self) -> Caveat:
        return Caveat(self.code, f"{self.finding}.")


def configured_name(header: RunHeader) -> str | None:
    """The run's target in goldgate.toml. A version 1 run tells only through its flags."""
    flags = header.target_arguments
    return header.target_name or (flags[1] if len(flags) == 2 and flags[0] == "--target" else None)


def target_key(header: RunHeader) -> str:
    """Runs of one suite that share it stand alike towards any product."""
    name, target = configured_name(header), header.target
    return f"target {name}" if name else " ".join((target.kind, _plain_name(target), *_arguments(target)))


def _plain_name(target: TargetInfo) -> str:
    """app/bot.py:answer is app.bot:answer."""
    return target.name.replace(".py:", ":").replace("/", ".") if target.kind == "python" else target.name


def _identity(target: TargetInfo) -> tuple[object, ...]:
    """Other arguments make another product of one function, as `--arg mock=true` would."""
    return target.kind, _plain_name(target), _arguments(target)


def _arguments(target: TargetInfo) -> list[str]:
    if target.kind == "model" and (address := target.settings.get("base_url")):
        # Not the port, which a server that CI starts may choose anew each time.
        return [f"host={urlsplit(str(address)).hostname}"]
    given = target.settings.get("args") if target.kind == "python" else None
    return (
        sorted(f"{key}={as_text(value)}" for key, value in given.items()) if isinstance(given, dict) else []
    )


def described(target: TargetInfo) -> str:
    return " with ".join(filter(None, (target.name, ", ".join(_arguments(target)))))


def _configured_target(suite: str, policy: Policy) -> str | None:
    own = policy.suites.get(suite)
    return own.target if own else policy.demands_of(suite).target


def is_of_product(header: RunHeader, question: GateQuestion) -> bool | None:
    """The product is the configured target, or else the baseline's. None where nothing says what it is."""
    suite, target, name = header.suite, header.target, configured_name(header)
    # Another runner's results come from no target of ours.
    is_external = target.kind == "external"
    if question.target and not is_external:
        return question.target in (name, target.name, target.kind)
    configured = _configured_target(suite, question.policy)
    if configured and name == configured:
        return True
    can_tell = bool(configured) and (name is not None or header.schema != RUN_SCHEMAS[0])
    if can_tell and suite in question.policy.suites:
        return False
    measured = question.baseline_targets.get(suite)
    if measured and (measured.kind != "model" or question.declared_gating(suite)):
        return _identity(target) == _identity(measured)
    return False if can_tell and not is_external and target.kind != "model" else None


def product_name(suite: str, question: GateQuestion) -> str:
    configured, measured = _configured_target(suite, question.policy), question.baseline_targets.get(suite)
    if measured and not (configured and suite in question.policy.suites):
        return f"its baseline is of {described(measured)}"
    return f"its target is {configured}"


def precedence(header: RunHeader, question: GateQuestion) -> tuple[int, bool]:
    """A run on the product outranks any other, however new. A try on a bare model ranks last."""
    is_a_try = header.target.kind == "model" and question.declared_gating(header.suite) is None
    return (False, None, True).index(is_of_product(header, question)), not is_a_try


def latest_by_suite(headers: Iterable[RunHeader], question: GateQuestion) -> dict[str, RunHeader]:
    """Each suite's newest unfiltered release run on the best target that it has, finished or not."""
    usable = (h for h in headers if h.purpose == "release" and not h.partial)
    meant = (h for h in usable if not question.target or is_of_product(h, question) is not False)
    return {h.suite: h for h in sorted(meant, key=lambda h: (precedence(h, question), h.recency))}


def runs_for_gate(headers: Iterable[RunHeader], question: GateQuestion) -> dict[str, RunHeader]:
    """`headers` are one project's."""
    return latest_by_suite((header for header in headers if header.revision == question.revision), question)


def main_branches(policy: Policy) -> Collection[str]:
    """A run that names no branch counts as one of these."""
    return (policy.main_branch,) if policy.main_branch else _USUAL_MAIN_BRANCHES


def answered_at(run: Assessment) -> datetime:
    """A replayed, resumed or rescored answer is as old as the call that made it."""
    began = run.header.evidence_time
    return min(began, run.figures.spending.oldest_replay or began)


def staleness(run: Assessment, now: datetime, policy: Policy) -> Cause | None:
    name, oldest = run.header.suite, now - timedelta(hours=min(policy.max_age_hours, 1e7))
    age = f"more than {policy.max_age_hours:g} hours old"
    if run.header.evidence_time < oldest:
        return Cause("inconclusive", "stale", f"{name} is stale: its newest run is {age}")
    if answered_at(run) < oldest:
        found = Cause("inconclusive", "stale", f"{name} is stale: its run replayed cached answers {age}")
        return found.with_remedy("run it with --no-cache, or delete .goldgate/cache")
    return None


def unsound(run: Assessment | Summary, now: datetime, unreadable: Mapping[str, datetime]) -> Cause | None:
    """Why a run cannot be taken for the latest word on its own revision."""
    header = run.header
    name = header.suite
    if header.started_at > now + CLOCK_SKEW:
        finding = f"{name} has a run dated in the future ({header.id}), which would hide every later one"
        remedy = "check the clock, and delete that run's file"
    elif newer := sorted(file for file, began in unreadable.items() if began >= header.evidence_time):
        finding = f"{name} may have a newer run that cannot be read ({listed(newer, 3)})"
        remedy = "run it again"
    elif run.footer and run.footer.code_changed:
        finding, remedy = f"the code changed while {name} was running", "run it again"
    else:
        return None
    return Cause("inconclusive", "no run", finding).with_remedy(remedy)


def objection(run: Assessment, question: GateQuestion) -> Cause | None:
    """Why a run is no evidence for the question."""
    header = run.header
    name = header.suite
    if header.revision_fault:
        return unknown_revision(header.revision_fault)
    if header.revision != question.revision:
        finding = f"{name} was run at revision {header.revision}, but the code here is {question.revision}"
        return Cause("inconclusive", "no run", finding).with_remedy("run it again")
    if found := unsound(run, question.now, question.unreadable):
        return found
    if found := staleness(run, question.now, question.policy):
        return found
    current = question.suite_hashes.get(name, header.suite_hash)
    if current is None and question.requires(name):
        return Cause("inconclusive", "suite changed", f"the file of {name} is missing or no longer loads")
    if current not in (None, header.suite_hash):
        text = f"the file of {name} has changed since its run (or a rubric or check that it names has)"
        return Cause("inconclusive", "suite changed", text).with_remedy("run it again")
    return None


def unknown_revision(why: str) -> Cause:
    found = Cause("inconclusive", "no run", f"the revision is unknown, as {why}")
    return found.with_remedy("name it with --revision, here and for the run")


def doubts(run: Assessment, question: GateQuestion, calls: int) -> Iterator[Doubt]:
    """`calls` is how often each case was asked, over all the runs that are judged together."""
    header = run.header
    name = header.suite
    if is_of_product(header, question) is False:
        finding = f"{name} was run only on {described(header.target)}, but {product_name(name, question)}"
        yield Doubt("other_target", "no run", finding, "run that, or name this one with `gate --target`")
    if edited := question.edited.get(name):
        finding = f"{name} was run before a change to files that git does not track: {listed(edited, 5)}"
        yield Doubt("untracked_edited", "no run", finding, "run it again, or have git ignore them")
    if name in question.awaiting_calibration:
        finding = f"{name} has a judge whose newest labels change whether it counts"
        yield Doubt("judge_relabelled", "no run", finding, "run `goldgate calibrate`")
    if calls < (wanted := question.policy.demands_of(name).repeats):
        finding = f"{name} has {counted(calls, 'repeat')} of each case, and goldgate.toml asks for {wanted}"
        yield Doubt("fewer_repeats", "short", finding, "run it without --repeats")


def judged_causes(runs: Sequence[Assessment], mode: Mode) -> list[tuple[Cause, ...]]:
    """The rules' causes, less what only a difference in scoring may have brought about."""
    return [
        _allowing_for_scoring(run, found, mode)
        for run, found in zip(runs, causes_of(runs, mode), strict=True)
    ]


def _allowing_for_scoring(run: Assessment, causes: tuple[Cause, ...], mode: Mode) -> tuple[Cause, ...]:
    change = run.scoring_change
    # An edited check needs a review as an edited case does: rescoring cannot show that it still checks.
    if change is None or (change.rescored and not (change.edited_checks and mode == "strict gate")):
        return causes
    finding = f"{run.header.suite} was not scored as its baseline was: {change.text}"
    unlike = Cause("inconclusive", "cases changed", finding).with_remedy("review and promote")
    kept = (cause for cause in causes if not (change.may_lower_scores and cause.state == "regressed"))
    return with_causes(tuple(kept), [unlike])


def with_causes(causes: tuple[Cause, ...], more: Sequence[Cause]) -> tuple[Cause, ...]:
    """Gravest first. That a suite met every rule is no longer said once something stands against it."""
    if any(cause.decision != "pass" for cause in more):
        causes = tuple(cause for cause in causes if cause.state != "passed" or cause.decision != "pass")
    return by_gravity((*causes, *more))


def as_demanded(header: RunHeader, policy: Policy) -> RunHeader:
    """With goldgate.toml's thresholds, wherever a flag set lower ones."""
    demands = policy.demands_of(header.suite)
    threshold = max(filter(None, (header.threshold, demands.threshold)), default=header.threshold)
    mark = next((one for one in (header.case_threshold, threshold) if one is not None), 1.0)
    wanted = demands.threshold if demands.case_threshold is None else demands.case_threshold
    case_threshold = wanted if wanted is not None and wanted > mark else header.case_threshold
    return replace(header, threshold=threshold, case_threshold=case_threshold)


def loosening(header: RunHeader, policy: Policy) -> Caveat | None:
    demanded = as_demanded(header, policy)
    for key in ("threshold", "case_threshold"):
        if (wanted := getattr(demanded, key)) != getattr(header, key):
            text = f"{header.suite} was run under a lower {key} than goldgate.toml's {points(wanted)}"
            return Caveat("policy_loosened", f"{text}, to which --strict holds it.")
    return None


def like_runs(chosen: RunHeader, headers: Iterable[RunHeader], question: GateQuestion) -> list[RunHeader]:
    """Fresh earlier runs of the same revision, suite and target, oldest first."""

    def identity(header: RunHeader) -> tuple[object, ...]:
        # Recorded answers are told apart only by their file.
        source = header.target_arguments if header.target.kind == "answers" else ()
        suite = (header.suite, header.suite_hash, header.check_versions, header.check_code)
        return header.revision, header.purpose, header.selection, suite, header.target, source

    if chosen.revision is None:
        return []
    wanted, limit = identity(chosen), question.policy.max_age_hours * 3600
    alike = sorted((header for header in headers if identity(header) == wanted), key=lambda h: h.recency)
    # A rescored run has the time of its origin, whose answers must count once.
    latest = {h.evidence_time: h for h in alike if h.evidence_time < chosen.evidence_time}
    fresh = [header for time, header in latest.items() if (question.now - time).total_seconds() <= limit]
    return fresh[-MOST_EARLIER_RUNS:]


def inputs_of(header: RunHeader, footer: RunFooter | None) -> dict[str, str]:
    """The untracked files that a run may have read."""
    written = footer.written if footer else ()
    return {path: content for path, content in header.untracked.items() if path not in written}


def is_a_repeat_of(earlier: Assessment, run: Assessment) -> bool:
    if earlier.footer is None or earlier.footer.code_changed or not earlier.figures.scored:
        return False
    now = inputs_of(run.header, run.footer)
    return all(now.get(path, was) == was for path, was in inputs_of(earlier.header, earlier.footer).items())


def pooled(
    run: Assessment, policy: Policy, own: Iterable[Result], earlier: Iterable[Iterable[Result]]
) -> Summary:
    """A run with the scored results of earlier ones as further repeats, under goldgate.toml's thresholds."""
    tally = Tally(as_demanded(run.header, policy))
    replays = run.figures.spending.replays > 0
    answers = set()
    for result in own:
        tally.add(result)
        if replays and any(attempt.cached for attempt in result.attempts):
            answers.add((result.id, result.repeat, result.response_hash))
    for results in earlier:
        for result in results:
            # A replay is no second sample of the answer that it repeats.
            is_replayed = (result.id, result.repeat, result.response_hash) in answers
            calls = tally.calls_of(result.id)
            if calls and isinstance(result, Scored) and not is_replayed:
                tally.add(replace(result, repeat=max(calls[-1].repeat + 1, run.header.repeats), generation=0))
    return tally.summary(run.footer)
