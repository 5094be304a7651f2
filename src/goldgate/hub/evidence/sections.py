"""A project's posture, safety, cost and leaderboards, each with the sentence that its figures allow."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial

from sqlalchemy import func, select

from goldgate.analysis.assessment import Assessment
from goldgate.analysis.figures import Group
from goldgate.analysis.verdict import Caveat
from goldgate.hub.alerts.review import WINDOW
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import gate_checks
from goldgate.hub.leaderboard.boards import arena_of, boards_of
from goldgate.hub.runs.stored import share
from goldgate.phrasing import counted, dollars, listed
from goldgate.records.evidence import (
    CostEvidence,
    LeaderboardEvidence,
    PostureEvidence,
    ProjectEvidence,
    SafetyCategory,
    SafetyEvidence,
)
from goldgate.records.hub import ProjectView


def posture_of(database: Database, project: ProjectView, now: datetime) -> PostureEvidence:
    column, declared = gate_checks.c, project.posture
    own, count = column.project == project.name, func.count()
    counts = select(count, count.filter(column.decision != "pass"), count.filter(column.could_block))
    with database.reading() as connection:
        checks, blocked, binding = connection.execute(
            counts.where(own, column.asked_at >= now - WINDOW)
        ).one()
        last = connection.scalar(select(func.max(column.asked_at)).where(own))
    posture = partial(
        PostureEvidence, declared=declared, gate_checks=checks, blocked=blocked, last_checked_at=last
    )
    opening = f"declared {declared}, {'but' if declared == 'gating' else 'and'}"
    answered = f"{counted(checks, 'gate check')} answered in {WINDOW.days} days"
    if last is None:
        return posture(measured="never checked", text=f"{opening} no gate check has ever been answered")
    if not checks:
        text = f"{opening} no gate check has been answered since {last:%Y-%m-%d}"
        return posture(measured="not checked lately", text=text)
    if declared == "advisory":
        return posture(measured="advisory", text=f"declared advisory, with {answered}")
    if not binding:
        return posture(measured="advisory", text=f"{opening} of {answered}, none could have failed")
    return posture(measured="gating", text=f"declared gating, with {answered}; {blocked:,} did not pass")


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


def leaderboard_of(database: Database, project: str) -> LeaderboardEvidence:
    boards, arena = boards_of(database, project), arena_of(database, project, None)
    rows = [row for board in boards for row in board.rows]
    ranked = sum(row.rank is not None for row in rows)
    suites = listed(sorted({board.suite for board in boards}))
    text = f"{_entries(len(rows))}, {ranked:,} ranked, on {counted(len(boards), 'board')}: {suites}."
    return LeaderboardEvidence(
        boards=len(boards),
        entries=len(rows),
        ranked=ranked,
        unverified=sum(row.entry.score is not None and not row.entry.verified for row in rows),
        arena_boards=len(arena.boards) if arena else 0,
        arena_failures=sum(board.failure is not None for board in arena.boards) if arena else 0,
        text=text if boards else "No benchmark of models is recorded.",
    )


def leaderboard_caveats(project: ProjectEvidence) -> Iterator[Caveat]:
    shown = project.leaderboard
    if shown.entries:
        text = "No leaderboard verifies where its answers came from, or the latency and cost stated for them."
        yield Caveat("leaderboard_origin", text)
    if unranked := shown.entries - shown.ranked:
        text = f"The leaderboards do not rank {_entries(unranked)}; each says why."
        yield Caveat("leaderboard_unranked", text)
    if shown.unverified:
        text = f"The leaderboards' scores for {_entries(shown.unverified)} are not verified."
        yield Caveat("leaderboard_unverified", text)
    if shown.arena_boards:
        yield Caveat(
            "arena_outside", "Arena's figures are an outside measurement, and no part of any score here."
        )
    if shown.arena_failures:
        yield Caveat(
            "arena_stale", f"The latest sync of {counted(shown.arena_failures, 'Arena board')} failed."
        )


def _entries(count: int) -> str:
    return counted(count, "entry", "entries")
