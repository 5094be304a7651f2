"""Results are stored as they were sent, and read under the calibrations in force, whatever they claim."""

from collections.abc import Callable

from sqlalchemy import Connection, delete, select, update

from goldgate.analysis.calibration import newest
from goldgate.analysis.enforcement import counting_keys, enforce, meets_minimum
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import assessments, calibrations, projects, run_judges, runs
from goldgate.records.calibration import CalibrationView
from goldgate.records.policy import Policy
from goldgate.records.results import Result


def min_kappa_of(connection: Connection, project: str) -> float:
    declared = connection.scalar(select(projects.c.policy).where(projects.c.name == project))
    policy: Policy = declared.policy if declared else Policy()
    return policy.min_kappa


def in_force(connection: Connection, project: str) -> dict[str, CalibrationView]:
    """By judge: its file, unless the hub's own measure has newer labels."""
    rows = connection.execute(select(calibrations).where(calibrations.c.project == project)).all()
    if not rows:
        return {}
    min_kappa = min_kappa_of(connection, project)
    files = {row.judge: row.calibration for row in rows if row.origin == "file"}
    views = {
        judge: CalibrationView(one, "file", meets_minimum(one, min_kappa)) for judge, one in files.items()
    }
    for row in rows:
        found, file = row.calibration, files.get(row.judge)
        if row.origin == "hub" and (file is None or newest(file, found) is found):
            views[row.judge] = CalibrationView(found, "hub", meets_minimum(found, min_kappa))
    return views


def counting_judges(connection: Connection, project: str) -> tuple[str, ...]:
    held = [view.calibration for view in in_force(connection, project).values()]
    return counting_keys(held, min_kappa_of(connection, project)) if held else ()


def enforcer(database: Database, project: str, run_key: int) -> Callable[[Result], Result]:
    """For the results of one run."""
    with database.reading() as connection:
        if not connection.execute(select(run_judges.c.run).where(run_judges.c.run == run_key)).first():
            return lambda result: result
        held = [view.calibration for view in in_force(connection, project).values()]
        min_kappa = min_kappa_of(connection, project)
    return lambda result: enforce(result, held, min_kappa)


def forget_judged_totals(connection: Connection, project: str, counted_before: tuple[str, ...]) -> None:
    """The runs of a judge that has started or stopped counting are totalled again."""
    if changed := set(counted_before) ^ set(counting_judges(connection, project)):
        judged = (
            runs.c.project == project,
            runs.c.key.in_(select(run_judges.c.run).where(run_judges.c.judge.in_(changed))),
        )
        connection.execute(update(runs).where(*judged).values(totalled=False))
        connection.execute(
            delete(assessments).where(assessments.c.run.in_(select(runs.c.key).where(*judged)))
        )
