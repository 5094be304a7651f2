"""What a project declares, beside what its gate checks show."""

from datetime import datetime
from functools import partial

from sqlalchemy import func, select

from goldgate.client.evidence import PostureEvidence
from goldgate.hub.alerts import WINDOW
from goldgate.hub.database import Database
from goldgate.hub.tables.projects import gate_checks
from goldgate.phrasing import counted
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
