"""Imports people's labels, measures judges against them, and saves calibrations."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import asdict, replace

from goldgate.analysis.agreement import measure_agreement
from goldgate.analysis.calibration import WORDS, calibrate, disagreements
from goldgate.analysis.corrected_rate import corrected_rate
from goldgate.analysis.labelling import JudgedAnswer
from goldgate.analysis.lapses import lapse_of
from goldgate.config import Config
from goldgate.judge.calibrations import read_calibrations, read_labels
from goldgate.judge.verdict_tables import VerdictRow, VerdictTable
from goldgate.records.calibration import CALIBRATION_SCHEMA, Agreement, Calibration, CorrectedRate
from goldgate.records.labels import LabelSource
from goldgate.reports.calibration import Disagreement, JudgeReport, judge_name
from goldgate.reports.label_sheet import Sheet, read_sheet
from goldgate.store.labels import add_labels, answers_on_record, stored_answers, write_calibration


def calibrate_from_runs(config: Config, references: Sequence[str], min_kappa: float) -> list[JudgeReport]:
    answers, labels = stored_answers(config, references), read_labels(config)
    stored = read_calibrations(config)
    in_use = {answer.blind.key.rubric_hash for answer in answers}
    # Runs that are named are measured alone.
    measured = calibrate(answers, labels, min_kappa, () if references else stored)
    groups: defaultdict[tuple[str, str], list[JudgedAnswer]] = defaultdict(list)
    for answer in answers:
        for key in {answer.judged_by, answer.judge.calibrated_as}:
            groups[key].append(answer)
    files = [_save(config, calibration) for calibration in measured]
    in_force = read_calibrations(config)

    def report(calibration: Calibration, file: str | None) -> JudgeReport:
        own = groups[calibration.model, calibration.rubric_hash]
        judges = {answer.judged_by: answer.judge for answer in own}.values()
        lapses = (lapse_of(judge, in_force, min_kappa, in_use) for judge in judges)
        left_out = [judge for judge in judges if judge.rubric_hash not in calibration.rubric_hashes]
        return JudgeReport(
            judge_name(calibration.model, calibration.rubric_hash, calibration.family),
            calibration,
            [
                Disagreement(
                    one.blind.case_id,
                    WORDS[not one.passed],
                    WORDS[bool(one.passed)],
                    one.blind.answer,
                    one.reason,
                )
                for one in disagreements(own, labels)
            ],
            file,
            _corrected(calibration),
            next((str(lapse) for lapse in lapses if lapse), None),
            len(left_out),
        )

    return [report(calibration, file) for calibration, file in zip(measured, files, strict=True)]


class SheetImport(Struct, frozen=True):
    sheet: Sheet
    added: int
    remeasured: list[Calibration]


def import_sheet(config: Config, file: str, by: str, source: LabelSource) -> SheetImport:
    """A judge that has a calibration is measured again at once, since the newest labels count."""
    current, outdated = ({answer.blind.key for answer in part} for part in answers_on_record(config))
    sheet = read_sheet(file, by, source, datetime.now(UTC), current.__contains__, outdated.__contains__)
    # With no runs here, as in a fresh clone, nothing can tell whose sheet it is.
    sheet.refuse_if_useless(has_runs=bool(current))
    added, remeasured = add_labels(config, sheet.labels), []
    if added and current and source == "person" and (stored := read_calibrations(config)):
        touched = {label.rubric_hash for label in sheet.labels}
        held = {(one.model, one.rubric_hash) for one in stored}
        for found in calibrate(
            stored_answers(config), read_labels(config), config.file.policy.min_kappa, stored
        ):
            is_affected = (found.model, found.rubric_hash) in held and not touched.isdisjoint(
                found.rubric_hashes
            )
            if is_affected and _save(config, found):
                remeasured.append(found)
    return SheetImport(sheet, added, remeasured)


def _corrected(agreement: Agreement, passing: str | None = "pass") -> CorrectedRate | None:
    pool = agreement.judge_passed
    return corrected_rate(agreement, pool.count, pool.of, passing) if pool and passing else None


def measure_table(table: VerdictTable, name: str, min_kappa: float) -> list[JudgeReport]:
    """One part for each group of rows, or one called `name` for a table with no groups."""
    groups: defaultdict[str, list[VerdictRow]] = defaultdict(list)
    for row in table.rows:
        groups[name if row.group is None else row.group or "(blank)"].append(row)
    return [
        JudgeReport(
            group,
            agreement := measure_agreement(
                [(row.human, row.judge) for row in rows], min_kappa, table.passing
            ),
            [
                Disagreement(row.id or f"line {row.line}", row.human, row.judge)
                for row in sorted(rows, key=lambda row: row.judge != table.passing)
                if row.human and row.judge and row.human != row.judge
            ],
            corrected=_corrected(agreement, table.passing),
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
    # A poor result must replace an earlier good one. Too few labels, as in a fresh clone, must not.
    if not calibration.has_enough_labels:
        return None
    return write_calibration(config, calibration).relative_to(config.root).as_posix()
