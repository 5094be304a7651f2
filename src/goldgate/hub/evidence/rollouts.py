"""A project's latest shadow replays and canary rollout, and what they leave unshown."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import takewhile

from goldgate.analysis.verdict import Caveat
from goldgate.compare.replay import REPLAY_ONLY
from goldgate.hub.alerts.review import WINDOW
from goldgate.hub.canary import TransitionQuery, count_transitions, list_transitions
from goldgate.hub.comparisons.replays import latest_replays
from goldgate.hub.db.database import Database
from goldgate.phrasing import counted, listed
from goldgate.records.canary import Transition
from goldgate.records.evidence import CanaryEvidence, ProjectEvidence, ReplayEvidence, ShadowEvidence
from goldgate.records.replays import ReplayView

_MOST_SHOWN = 20


def shadow_of(database: Database, project: str, now: datetime) -> ShadowEvidence:
    latest, records = latest_replays(database, project, now - WINDOW)
    found = f"{counted(records, 'shadow replay')} {'is' if records == 1 else 'are'}"
    text = f"{found if records else 'No shadow replay is'} recorded in the last {WINDOW.days} days."
    return ShadowEvidence(records=records, text=text, replays=tuple(map(_replay_evidence, latest)))


def shadow_caveats(project: ProjectEvidence, placeholder: str) -> Iterator[tuple[Caveat, str | None]]:
    """Each with the suite that `placeholder` stands for. Even a passing replay was not users' traffic."""
    replays = project.shadow.replays
    if not replays:
        yield Caveat("no_shadow", project.shadow.text), None
        return
    replayed = {replay.suite for replay in replays}
    for suite in project.suites:
        if suite.gating and suite.name not in replayed:
            yield Caveat("no_shadow", f"No shadow replay of {placeholder} is recorded."), suite.name
    for replay in replays:
        for code, words in _replay_limits(replay, project.revision):
            yield Caveat(code, f"The latest shadow replay of {placeholder} {words}"), replay.suite
    yield REPLAY_ONLY, None


def _replay_limits(replay: ReplayEvidence, revision: str | None) -> Iterator[tuple[str, str]]:
    if replay.decision != "pass":
        ending = "failed" if replay.decision == "fail" else "was inconclusive"
        yield f"replay_{replay.decision}", f"{ending}: {replay.cause}"
    if replay.revision is None or replay.revision != revision:
        yield "replay_other_revision", "is not known to be of the revision shown."
    if replay.sampled < replay.suite_size:
        yield "replay_sample", f"covers only {replay.sampled:,} of its {replay.suite_size:,} cases."
    if replay.ignore:
        yield "replay_ignores", f"ignores {listed(replay.ignore)}."
    if not replay.recounted:
        yield "replay_as_reported", "is shown as reported: the hub lacks one of its runs."


def _replay_evidence(view: ReplayView) -> ReplayEvidence:
    replay = view.replay
    return ReplayEvidence(
        id=view.id,
        suite=replay.suite,
        at=replay.replayed_at,
        revision=replay.candidate.revision,
        decision=view.decision,
        cause=view.cause,
        suite_size=replay.suite_size,
        sampled=replay.counts.sampled,
        compared=replay.counts.compared,
        changed=replay.counts.changed,
        ignore=replay.ignore,
        recounted=view.recounted,
    )


def canary_of(database: Database, project: str) -> CanaryEvidence:
    if not (newest := list_transitions(database, project, TransitionQuery(limit=1))):
        return CanaryEvidence(records=0, text="No canary rollout is recorded.")
    rollout = TransitionQuery(rollout=newest[0].rollout, limit=_MOST_SHOWN)
    transitions = list_transitions(database, project, rollout)
    return CanaryEvidence(
        records=count_transitions(database, project),
        text=f"The latest canary {_progress(_deciding(transitions))}.",
        transitions=tuple(transitions),
    )


def canary_caveats(project: ProjectEvidence) -> Iterator[Caveat]:
    """Only the promotion of this very revision, with figures, leaves none."""
    canary = project.canary
    if not canary.transitions:
        yield Caveat("no_canary", canary.text)
        return
    last = _deciding(canary.transitions)
    if last.kind == "rolled_back":
        yield Caveat("canary_rolled_back", canary.text)
    elif last.kind != "promoted":
        yield Caveat("canary_unfinished", canary.text)
    elif not any(transition.green and transition.green.requests for transition in canary.transitions):
        yield Caveat("canary_unmeasured", "The latest canary was promoted with no traffic on record.")
    revision = next((transition.revision for transition in canary.transitions if transition.revision), None)
    if revision is None or revision != project.revision:
        yield Caveat("canary_other_revision", "The latest canary is not known to be of the revision shown.")


def _deciding(newest_first: Sequence[Transition]) -> Transition:
    """A rollback stands until the next start: a stalled watcher may still record what it had decided."""
    since_start = takewhile(lambda transition: transition.kind != "started", newest_first)
    return next(
        (transition for transition in since_start if transition.kind == "rolled_back"), newest_first[0]
    )


def _progress(last: Transition) -> str:
    day = f"{last.at:%Y-%m-%d}"
    if last.kind == "rolled_back":
        return f"was rolled back on {day}"
    if last.kind != "promoted":
        return (
            f"has not finished: {last.share * 100:g}% of visitors were on green at its last record, on {day}"
        )
    if last.green is None:
        return f"was promoted on {day}"
    figures = f"{counted(last.green.errors, 'error')} in {counted(last.green.requests, 'request')}"
    return f"was promoted on {day}, after {figures} to green in its last step"
