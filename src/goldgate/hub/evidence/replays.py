"""Each suite's latest shadow replay, and what it leaves unshown."""

from collections.abc import Iterator
from datetime import datetime

from goldgate.analysis.verdict import Caveat
from goldgate.client.evidence import ProjectEvidence, ReplayEvidence, ShadowEvidence
from goldgate.compare.replay_verdict import REPLAY_ONLY
from goldgate.hub.alerts import WINDOW
from goldgate.hub.database import Database
from goldgate.hub.replays import latest_replays
from goldgate.phrasing import counted, listed
from goldgate.records.replays import ReplayView


def shadow_of(database: Database, project: str, now: datetime) -> ShadowEvidence:
    latest, records = latest_replays(database, project, now - WINDOW)
    found = f"{counted(records, 'shadow replay')} {'is' if records == 1 else 'are'}"
    text = f"{found if records else 'No shadow replay is'} recorded in the last {WINDOW.days} days."
    return ShadowEvidence(records=records, text=text, replays=tuple(map(_evidence, latest)))


def shadow_caveats(project: ProjectEvidence) -> Iterator[Caveat]:
    """Even a replay of this very revision that passed leaves one: it was not users' traffic."""
    replays = project.shadow.replays
    if not replays:
        yield Caveat("no_shadow", project.shadow.text)
        return
    replayed = {replay.suite for replay in replays}
    if others := [suite.name for suite in project.suites if suite.gating and suite.name not in replayed]:
        yield Caveat("no_shadow", f"No shadow replay of {listed(others)} is recorded.")
    for replay in replays:
        name = f"The latest shadow replay of {replay.suite}"
        if replay.decision != "pass":
            ending = "failed" if replay.decision == "fail" else "was inconclusive"
            yield Caveat(f"replay_{replay.decision}", f"{name} {ending}: {replay.cause}")
        if replay.revision is None or replay.revision != project.revision:
            yield Caveat("replay_other_revision", f"{name} is not known to be of the revision shown.")
        if replay.sampled < replay.suite_size:
            sample = f"{replay.sampled:,} of its {replay.suite_size:,} cases"
            yield Caveat("replay_sample", f"{name} covers only {sample}.")
        if replay.ignore:
            yield Caveat("replay_ignores", f"{name} ignores {listed(replay.ignore)}.")
        if not replay.recounted:
            yield Caveat("replay_as_reported", f"{name} is shown as reported: the hub lacks one of its runs.")
    yield REPLAY_ONLY


def _evidence(view: ReplayView) -> ReplayEvidence:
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
