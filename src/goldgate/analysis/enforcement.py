"""Decides whether a judge's verdicts count, and scores a result accordingly."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import asdict, replace

from goldgate.analysis.cases import case_score
from goldgate.records.calibration import (
    MIN_PAIRS,
    Calibration,
    JudgeInUse,
    judge_key,
)
from goldgate.records.results import CheckOutcome, Error, Errored, Result, Scored

UNSCORED = Error("check", "only uncalibrated judges checked this case; see `goldgate calibrate`")


def calibration_of(calibrations: Iterable[Calibration], model: str, rubric_hash: str) -> Calibration | None:
    """The one that decides: the rubric's own before its family's, and of two families' the poorer."""
    covering = (one for one in calibrations if one.model == model and rubric_hash in one.rubric_hashes)
    return min(
        covering,
        key=lambda one: (not one.has_enough_labels, bool(one.family), -2 if one.kappa is None else one.kappa),
        default=None,
    )


def kappa_if_calibrated(
    calibrations: Iterable[Calibration], model: str, rubric_hash: str, min_kappa: float
) -> float | None:
    """None unless this very model and rubric are covered by a calibration that meets `min_kappa`."""
    found = calibration_of(calibrations, model, rubric_hash)
    if found is None or not meets_minimum(found, min_kappa):
        return None
    # Where one rubric has labels enough, the rest of its family cannot carry it.
    alone = found.rubrics[rubric_hash].kappa if found.family else None
    return None if alone is not None and alone < min_kappa else found.kappa


def by_calibration(
    judges: Iterable[JudgeInUse], calibrations: Sequence[Calibration]
) -> dict[tuple[str, str], list[JudgeInUse]]:
    """By the `model` and `rubric_hash` of the calibration that decides for each, or that it needs."""
    groups: defaultdict[tuple[str, str], list[JudgeInUse]] = defaultdict(list)
    for judge in judges:
        found = calibration_of(calibrations, judge.model, judge.rubric_hash)
        groups[
            (found.model, found.rubric_hash) if found and found.has_enough_labels else judge.calibrated_as
        ].append(judge)
    return dict(sorted(groups.items()))


def counting_keys(calibrations: Sequence[Calibration], min_kappa: float) -> tuple[str, ...]:
    """The `judge_key` of each model and rubric whose verdicts count."""
    named = {(one.model, hash_) for one in calibrations for hash_ in one.rubric_hashes}
    counting = (one for one in named if kappa_if_calibrated(calibrations, *one, min_kappa) is not None)
    return tuple(sorted(judge_key(*one) for one in counting))


def enforce(result: Result, calibrations: Sequence[Calibration], min_kappa: float) -> Result:
    """The result as it stands under `calibrations`, whatever its sender claimed for its judges."""
    checks = tuple(_under(outcome, calibrations, min_kappa) for outcome in result.checks)
    if all(outcome.judge is None for outcome in checks):
        return result
    if isinstance(result, Errored) and result.error != UNSCORED:
        return replace(result, checks=checks)
    shared: dict[str, Any] = asdict(result) | {"checks": checks}
    for own in ("score", "note", "error"):
        shared.pop(own, None)
    score = case_score(checks)
    if score is None:
        return Errored(error=UNSCORED, **shared)
    if isinstance(result, Scored) and result.note:
        return Scored(score=min(score, result.score), note=result.note, **shared)
    return Scored(score=score, **shared)


def _under(outcome: CheckOutcome, calibrations: Sequence[Calibration], min_kappa: float) -> CheckOutcome:
    record = outcome.judge
    if record is None:
        return outcome
    kappa = kappa_if_calibrated(calibrations, record.model, record.rubric_hash, min_kappa)
    return replace(outcome, advisory=kappa is None or record.no_verdict, judge=replace(record, kappa=kappa))


def meets_minimum(calibration: Calibration, min_kappa: float) -> bool:
    return calibration.pairs >= MIN_PAIRS and calibration.kappa is not None and calibration.kappa >= min_kappa
