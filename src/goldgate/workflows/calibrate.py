"""Measures judges against people, in stored runs or a table, and saves calibrations."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import asdict, replace

from goldgate.analysis.calibration import MIN_PAIRS, WORDS, calibrate, disagreements, measure_agreement
from goldgate.config import Config
from goldgate.judge.verdict_tables import VerdictRow, VerdictTable
from goldgate.records.calibration import CALIBRATION_SCHEMA, Calibration
from goldgate.reports.calibration import Disagreement, JudgeReport
from goldgate.store.labels import read_labels, stored_answers, write_calibration


def calibrate_from_runs(config: Config, references: Sequence[str], min_kappa: float) -> list[JudgeReport]:
    answers, labels = stored_answers(config, references), read_labels(config)
    opposed: defaultdict[tuple[str, str], list[Disagreement]] = defaultdict(list)
    for answer in disagreements(answers, labels):
        human, judge = WORDS[not answer.passed], WORDS[bool(answer.passed)]
        found = Disagreement(answer.blind.case_id, human, judge, answer.blind.answer, answer.reason)
        opposed[answer.judged_by].append(found)
    return [
        JudgeReport(
            f"{calibration.model} on rubric {calibration.rubric_hash}",
            calibration,
            opposed[calibration.model, calibration.rubric_hash],
            _save(config, calibration),
        )
        for calibration in calibrate(answers, labels, min_kappa)
    ]


def measure_table(table: VerdictTable, name: str, min_kappa: float) -> list[JudgeReport]:
    """One part for each group of rows, or one called `name` for a table with no groups."""
    groups: defaultdict[str, list[VerdictRow]] = defaultdict(list)
    for row in table.rows:
        groups[name if row.group is None else row.group or "(blank)"].append(row)
    return [
        JudgeReport(
            group,
            measure_agreement([(row.human, row.judge) for row in rows], min_kappa, table.passing),
            [
                Disagreement(row.id or f"line {row.line}", row.human, row.judge)
                for row in sorted(rows, key=lambda row: row.judge != table.passing)
                if row.human and row.judge and row.human != row.judge
            ],
        )
        for group, rows in (groups or {name: []}).items()
    ]


def saved_as(config: Config, measured: JudgeReport, model: str, rubric_hash: str) -> JudgeReport:
    figures = asdict(measured.agreement)
    calibration = Calibration(
        schema=CALIBRATION_SCHEMA, model=model, rubric_hash=rubric_hash, rubric="", **figures
    )
    return replace(measured, agreement=calibration, file=_save(config, calibration))


def _save(config: Config, calibration: Calibration) -> str | None:
    # A poor result must replace an earlier good one. Too few pairs, as in a fresh clone, must not.
    if calibration.pairs < MIN_PAIRS:
        return None
    return write_calibration(config, calibration).relative_to(config.root).as_posix()
