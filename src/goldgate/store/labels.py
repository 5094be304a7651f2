"""Writes labels and calibrations, and finds the answers that they are of. Labels hold hashes, not answers."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from goldgate.analysis.calibration import calibrate, newest
from goldgate.analysis.enforcement import counting_keys
from goldgate.analysis.labelling import (
    JudgedAnswer,
    distinct_answers,
    in_families,
    judged_answers,
    people_by_answer,
)
from goldgate.atomic import write_atomically
from goldgate.config import Config
from goldgate.errors import InconclusiveError, InputError
from goldgate.judge.calibrations import calibration_path, labels_path, read_calibrations, read_labels
from goldgate.records.calibration import MIN_PAIRS, Calibration, judge_key
from goldgate.records.labels import Label, labeller_id
from goldgate.store.run_file import RunFile
from goldgate.store.runs import find_run, list_runs


def add_labels(config: Config, labels: Sequence[Label]) -> int:
    """Appends those that change what their giver last said, and returns how many did."""
    stored = sorted(read_labels(config), key=lambda label: label.labelled_at)
    latest = {_giver(label): (label.passed, label.note) for label in stored}
    new = [label for label in labels if latest.get(_giver(label)) != (label.passed, label.note)]
    if new:
        lines = (msgspec.json.encode(label) + b"\n" for label in (*stored, *new))
        write_atomically(labels_path(config), lines)
    return len(new)


def _giver(label: Label) -> object:
    return label.key, labeller_id(label.by), label.source


def write_calibration(config: Config, calibration: Calibration) -> Path:
    path = calibration_path(config, calibration.model, calibration.rubric_hash)
    head = {name: getattr(calibration, name) for name in ("schema", "model", "rubric_hash", "rubric")}
    encoded = msgspec.json.encode(head | msgspec.structs.asdict(calibration))
    write_atomically(path, [msgspec.json.format(encoded, indent=2), b"\n"])
    return path


def unsaved_calibrations(config: Config) -> list[Calibration]:
    """What `calibrate` would save, since labels have come by another way, such as a merge."""
    labels = read_labels(config)
    if len(labelled := people_by_answer(labels)) < MIN_PAIRS:
        return []
    stored = {(one.model, one.rubric_hash): one for one in read_calibrations(config)}
    if {str(key) for key in labelled} <= {key for one in stored.values() for key in one.verdicts}:
        return []
    try:
        answers, _ = answers_on_record(config)
    except InputError:  # A damaged run is named where it is judged.
        return []
    return [
        one
        for one in calibrate(answers, labels, config.file.policy.min_kappa, stored.values())
        if one.has_enough_labels and newest(stored.get((one.model, one.rubric_hash), one), one) is one
    ]


def suites_awaiting_calibration(config: Config, runs: Iterable[RunFile]) -> list[str]:
    """Those with a judge that would start or stop counting once `calibrate` is run."""
    if not (unsaved := unsaved_calibrations(config)):
        return []
    stored, min_kappa = read_calibrations(config), config.file.policy.min_kappa
    then = list({(one.model, one.rubric_hash): one for one in (*stored, *unsaved)}.values())
    turning = set(counting_keys(stored, min_kappa)) ^ set(counting_keys(then, min_kappa))
    return [
        run.header.suite
        for run in runs
        if any(judge_key(*answer.judged_by) in turning for answer in judged_answers(run.results()))
    ]


def stored_answers(config: Config, references: Sequence[str] = ()) -> list[JudgedAnswer]:
    """What judges read in the runs named. The newest verdict on an answer stands.

    With no names: every stored run, but only the judges and rubrics that each suite used last.
    """
    current, _ = answers_on_record(config, references)
    if not current:
        raise InconclusiveError('No judged answers are on record. Run a suite with a "judge" check first.')
    return current


def answers_on_record(
    config: Config, references: Sequence[str] = ()
) -> tuple[list[JudgedAnswer], list[JudgedAnswer]]:
    """Those of the judges and rubrics in use, and the others."""
    runs = [find_run(config, reference) for reference in references] or list_runs(config)
    runs.sort(key=lambda run: run.header.started_at, reverse=True)
    answers: list[JudgedAnswer] = []
    families: dict[tuple[str, str], str | None] = {}
    settled_suites: set[str] = set()
    for run in runs:
        found = judged_answers(run.results())
        answers += found
        if references or run.header.suite not in settled_suites:
            families = {answer.judged_by: answer.family for answer in found} | families
        if found and not run.header.partial:
            settled_suites.add(run.header.suite)
    current = distinct_answers(answer for answer in answers if answer.judged_by in families)
    return in_families(current, families), [one for one in answers if one.judged_by not in families]
