"""Keeps each judge's calibrations: the file pushed from git, and the hub's own measure of its labels."""

from sqlalchemy import Executable, delete

from goldgate.analysis.calibration import calibrate, relabelled
from goldgate.analysis.labelling import distinct_answers
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.changes import changing
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import calibrations
from goldgate.hub.errors import RefusedError
from goldgate.hub.judges.enforcing import in_force, min_kappa_of
from goldgate.hub.judges.labels import labels_of, store_labels
from goldgate.hub.judges.verdicts import judges_of_runs, labelled_answers, recent_answers
from goldgate.hub.state import Hub
from goldgate.hub.web.parameters import PROJECT_API, LongPaging, ProjectName
from goldgate.hub.web.routing import RouteGroup
from goldgate.judge.calibrations import adds_up
from goldgate.phrasing import quote
from goldgate.records.calibration import (
    CALIBRATION_SCHEMA,
    Calibration,
    CalibrationFiles,
    CalibrationOrigin,
    CalibrationView,
    LabelBatch,
    LabelReceipt,
    judge_key,
)
from goldgate.records.labels import Label
from goldgate.versioned import check_format

api = RouteGroup(PROJECT_API, tag="Judges")


def calibrations_of(database: Database, project: str) -> dict[str, CalibrationView]:
    with database.reading() as connection:
        return in_force(connection, project)


@api.get("/labels")
def list_labels(database: Database, project: ProjectName, query: LongPaging) -> list[Label]:
    """List the last label that each person or model gave each answer, oldest first."""
    return labels_of(database, project, query)


@api.post("/labels")
def add_labels(hub: Hub, visitor: Visitor, project: ProjectName, body: LabelBatch) -> LabelReceipt:
    """Store labels, and measure the judges against those that people gave. Repeating this is harmless."""
    stored = store_labels(hub.database, project, body.labels, visitor.name)
    # Even if none was new, which completes a retry.
    _measure(hub, project)
    return LabelReceipt(stored)


@api.get("/calibrations")
def list_calibrations(database: Database, project: ProjectName) -> list[CalibrationView]:
    """List the calibration in force for each judge model and rubric, or family of rubrics."""
    return list(calibrations_of(database, project).values())


@api.post("/calibrations")
def put_calibrations(hub: Hub, project: ProjectName, body: CalibrationFiles) -> list[CalibrationView]:
    """Store calibration files, each replacing the earlier file for its judge. Answers with those in force."""
    for calibration in body.calibrations:
        _check(calibration)
    files = (calibrations.c.project == project, calibrations.c.origin == "file")
    with changing(hub, project) as connection:
        if body.prune:
            connection.execute(delete(calibrations).where(*files))
        for calibration in body.calibrations:
            connection.execute(_storing(hub.database, project, "file", calibration))
    _measure(hub, project)
    return list_calibrations(hub.database, project)


def measure_if_judged(hub: Hub, project: str, run_id: str) -> None:
    """A run may bring the verdicts on answers whose labels came first."""
    if judges_of_runs(hub.database, project, [run_id]):
        _measure(hub, project)


def _measure(hub: Hub, project: str) -> None:
    database = hub.database
    if not (labels := labels_of(database, project)):
        return
    answers = distinct_answers([*labelled_answers(database, project), *recent_answers(database, project)])
    with changing(hub, project) as connection:
        min_kappa, held = min_kappa_of(connection, project), in_force(connection, project)
        stored = [view.calibration for view in held.values()]
        fresh = calibrate(answers, labels, min_kappa, stored)
        # Labels also reach a calibration whose runs are gone.
        revised = (found for found in relabelled(stored, labels, min_kappa) if found not in stored)
        for judge, found in {
            judge_key(one.model, one.rubric_hash): one for one in (*revised, *fresh)
        }.items():
            # A poor result must replace a good one. Too few labels, as after old runs are dropped, must not.
            if found.has_enough_labels or judge not in held or not held[judge].calibration.has_enough_labels:
                connection.execute(_storing(database, project, "hub", found))


def _storing(database: Database, project: str, origin: CalibrationOrigin, found: Calibration) -> Executable:
    judge = judge_key(found.model, found.rubric_hash)
    return database.upsert(calibrations, project=project, judge=judge, origin=origin, calibration=found)


def _check(calibration: Calibration) -> None:
    check_format("A calibration", calibration.schema, CALIBRATION_SCHEMA)
    if not adds_up(calibration):
        raise RefusedError(
            f"The pairs and kappa of {quote(calibration.model)} do not follow from its confusion matrix."
        )
