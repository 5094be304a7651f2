"""A project's latest canary rollout, and what it leaves unshown."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from goldgate.analysis.verdict import Caveat
from goldgate.client.evidence import CanaryEvidence, ProjectEvidence
from goldgate.hub.canary import count_transitions, list_transitions
from goldgate.hub.database import Database
from goldgate.phrasing import counted
from goldgate.records.canary import Transition

_MOST_SHOWN = 20


def canary_of(database: Database, project: str) -> CanaryEvidence:
    if not (newest := list_transitions(database, project, limit=1)):
        return CanaryEvidence(records=0, text="No canary rollout is recorded.")
    transitions = list_transitions(database, project, newest[0].rollout, limit=_MOST_SHOWN)
    return CanaryEvidence(
        records=count_transitions(database, project),
        text=f"The latest canary {_standing(_deciding(transitions))}.",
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


def _standing(last: Transition) -> str:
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
