"""Keeps each judge's calibrations: the file pushed from git, and the hub's own measure of its labels."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import Connection, delete, select

from goldgate.analysis.calibration import MIN_PAIRS, calibrate
from goldgate.analysis.labelling import distinct_answers
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import calibrations
from goldgate.hub.errors import RefusedError
from goldgate.hub.judges.enforcing import counting_judges, forget_judged_totals, in_force, min_kappa_of
from goldgate.hub.judges.labels import list_labels, store_labels
from goldgate.hub.judges.verdicts import judges_of_runs, labelled_answers, recent_answers
from goldgate.hub.projects import ensure_project, note_change
from goldgate.judge.calibrations import adds_up
from goldgate.phrasing import quote
from goldgate.records.calibration import (
    CALIBRATION_SCHEMA,
    Calibration,
    CalibrationFiles,
    CalibrationOrigin,
    CalibrationView,
    judge_key,
)
from goldgate.records.labels import Label


def list_calibrations(database: Database, project: str) -> dict[str, CalibrationView]:
    with database.reading() as connection:
        return in_force(connection, project)


def put_calibration_files(database: Database, project: str, files: CalibrationFiles) -> None:
    for calibration in files.calibrations:
        _check(calibration)
    with _changing(database, project) as connection:
        if files.prune:
            connection.execute(
                delete(calibrations).where(calibrations.c.project == project, calibrations.c.origin == "file")
            )
        for calibration in files.calibrations:
            _put(database, connection, project, "file", calibration)


def add_labels(database: Database, project: str, labels: Sequence[Label], recorded_by: str) -> int:
    """Returns how many were new. The judges are measured again even so, which completes a retry."""
    stored = store_labels(database, project, labels, recorded_by)
    _measure(database, project)
    return stored


def measure_if_judged(database: Database, project: str, run_id: str) -> None:
    """A run may bring the verdicts on answers whose labels came first."""
    if judges_of_runs(database, project, [run_id]):
        _measure(database, project)


def _measure(database: Database, project: str) -> None:
    if not (labels := list_labels(database, project)):
        return
    answers = distinct_answers([*labelled_answers(database, project), *recent_answers(database, project)])
    own = select(calibrations).where(calibrations.c.project == project, calibrations.c.origin == "hub")
    with _changing(database, project) as connection:
        pairs_before = {row.judge: row.calibration.pairs for row in connection.execute(own)}
        for measured in calibrate(answers, labels, min_kappa_of(connection, project)):
            before = pairs_before.get(judge_key(measured.model, measured.rubric_hash), 0)
            # A poor result must replace a good one. Too few pairs, as after old runs are dropped, must not.
            if measured.pairs >= MIN_PAIRS or before < MIN_PAIRS:
                _put(database, connection, project, "hub", measured)


@contextmanager
def _changing(database: Database, project: str) -> Iterator[Connection]:
    with database.writing() as connection:
        ensure_project(database, connection, project)
        note_change(connection, project)
        counted_before = counting_judges(connection, project)
        yield connection
        forget_judged_totals(connection, project, counted_before)


def _put(
    database: Database,
    connection: Connection,
    project: str,
    origin: CalibrationOrigin,
    calibration: Calibration,
) -> None:
    key = {
        "project": project,
        "judge": judge_key(calibration.model, calibration.rubric_hash),
        "origin": origin,
    }
    upsert = database.insert(calibrations).values(calibration=calibration, **key)
    connection.execute(
        upsert.on_conflict_do_update(index_elements=list(key), set_={"calibration": calibration})
    )


def _check(calibration: Calibration) -> None:
    if calibration.schema != CALIBRATION_SCHEMA:
        raise RefusedError(f"This hub reads {CALIBRATION_SCHEMA}, not {quote(calibration.schema)}.")
    if not adds_up(calibration):
        raise RefusedError(
            f"The pairs and kappa of {quote(calibration.model)} do not follow from its confusion matrix."
        )
