"""calibrations/labels.jsonl and the calibration files beside it. Labels hold hashes, not answers."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from goldgate.analysis.labelling import JudgedAnswer, distinct_answers, judged_answers
from goldgate.config import Config
from goldgate.decoding import read_text
from goldgate.errors import InconclusiveError, LoadError, Problem
from goldgate.judge.calibrations import calibration_path, calibrations_folder
from goldgate.records.calibration import Calibration
from goldgate.records.labels import LABEL_SCHEMA, Label
from goldgate.store.atomic import write_atomically
from goldgate.store.runs import find_run, list_runs
from goldgate.versioned import decode_versioned


def labels_path(config: Config) -> Path:
    return calibrations_folder(config) / "labels.jsonl"


def read_labels(config: Config) -> list[Label]:
    path = labels_path(config)
    labels, problems = [], []
    for number, line in enumerate(read_text(path).split("\n") if path.exists() else (), start=1):
        if not line.strip():
            continue
        try:
            labels.append(decode_versioned(line, Label, LABEL_SCHEMA, f"{path}:{number}"))
        except ValueError as error:
            problems.append(Problem(str(path), number, f"is not a valid label ({error}). Mend or delete it."))
    if problems:
        raise LoadError(problems)
    return labels


def add_labels(config: Config, labels: Sequence[Label]) -> int:
    """Appends those that change what their giver last said, and returns how many did."""
    stored = sorted(read_labels(config), key=lambda label: label.labelled_at)
    latest = {(label.key, label.by, label.source): (label.passed, label.note) for label in stored}
    new = [
        label
        for label in labels
        if latest.get((label.key, label.by, label.source)) != (label.passed, label.note)
    ]
    if new:
        lines = (msgspec.json.encode(label) + b"\n" for label in (*stored, *new))
        write_atomically(labels_path(config), lines)
    return len(new)


def write_calibration(config: Config, calibration: Calibration) -> Path:
    path = calibration_path(config, calibration.model, calibration.rubric_hash)
    head = {name: getattr(calibration, name) for name in ("schema", "model", "rubric_hash", "rubric")}
    encoded = msgspec.json.encode(head | msgspec.structs.asdict(calibration))
    write_atomically(path, [msgspec.json.format(encoded, indent=2), b"\n"])
    return path


def stored_answers(config: Config, references: Sequence[str] = ()) -> list[JudgedAnswer]:
    """What judges read in the runs named. The newest verdict on an answer stands.

    With no names: every stored run, but only the judges and rubrics that each suite used last.
    """
    runs = [find_run(config, reference) for reference in references] or list_runs(config)
    runs.sort(key=lambda run: run.header.started_at, reverse=True)
    answers: list[JudgedAnswer] = []
    in_use: set[tuple[str, str]] = set()
    settled_suites: set[str] = set()
    for run in runs:
        found = judged_answers(run.results())
        answers += found
        if references or run.header.suite not in settled_suites:
            in_use.update(answer.judged_by for answer in found)
        if found and not run.header.partial:
            settled_suites.add(run.header.suite)
    if not answers:
        raise InconclusiveError('No judged answers are on record. Run a suite with a "judge" check first.')
    return distinct_answers(answer for answer in answers if answer.judged_by in in_use)
