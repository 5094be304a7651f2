"""Reads calibrations/, kept in git: people's labels, and a file for each judge and rubric or family."""

import re
from functools import lru_cache
from pathlib import Path

from goldgate.analysis.agreement import kappa_of
from goldgate.analysis.calibration import relabelled
from goldgate.analysis.enforcement import kappa_if_calibrated
from goldgate.config import Config
from goldgate.decoding import read_text
from goldgate.errors import InputError, LoadError, Problem
from goldgate.records.calibration import CALIBRATION_SCHEMA, Calibration
from goldgate.records.hashes import content_hash
from goldgate.records.labels import LABEL_SCHEMA, Label
from goldgate.versioned import decode_versioned

_REMEDY = "Restore it from git, or delete it and run `goldgate calibrate`."
_MAX_PAIRS = 10_000_000


def calibrations_folder(config: Config) -> Path:
    return config.root / "calibrations"


def calibration_path(config: Config, model: str, rubric_hash: str) -> Path:
    readable = re.sub(r"[^a-z0-9.]+", "-", model.lower()).strip("-.")[:60]
    return calibrations_folder(config) / f"{readable}-{content_hash([model, rubric_hash])}.json"


def labels_path(config: Config) -> Path:
    return calibrations_folder(config) / "labels.jsonl"


def read_labels(config: Config) -> list[Label]:
    return _read_labels(labels_path(config))


def _read_labels(path: Path) -> list[Label]:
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


def kappa_in_force(config: Config, model: str, rubric_hash: str) -> float | None:
    """None unless this very judge model and rubric have a calibration that meets the project's minimum."""
    return kappa_if_calibrated(read_calibrations(config), model, rubric_hash, config.file.policy.min_kappa)


def read_calibrations(config: Config) -> tuple[Calibration, ...]:
    """Those in force: each file, under the newest labels of its answers.

    A damaged file is an error: treating it as absent would switch a judge off and let failures through.
    """
    files, labels = sorted(calibrations_folder(config).glob("[!.]*.json")), labels_path(config)
    stats = (path.stat() for path in (*files, labels) if path.exists())
    stamps = tuple((stat.st_mtime_ns, stat.st_size) for stat in stats)
    return _read_all(tuple(files), labels, config.file.policy.min_kappa, stamps)


@lru_cache(maxsize=8)
def _read_all(
    files: tuple[Path, ...], labels: Path, min_kappa: float, _stamps: object
) -> tuple[Calibration, ...]:
    found: dict[tuple[str, str], tuple[Path, Calibration]] = {}
    for path in files:
        calibration = _read(path)
        first, _ = found.setdefault((calibration.model, calibration.rubric_hash), (path, calibration))
        if first != path:
            raise InputError(f"{path}: is for the same judge and rubric as {first.name}. Delete one of them.")
    stored = [calibration for _, calibration in found.values()]
    can_change = any(calibration.verdicts for calibration in stored)
    return tuple(relabelled(stored, _read_labels(labels) if can_change else (), min_kappa))


def _read(path: Path) -> Calibration:
    try:
        calibration = decode_versioned(read_text(path), Calibration, CALIBRATION_SCHEMA, str(path))
    except ValueError as error:
        raise InputError(f"{path}: is not a valid calibration ({error}). {_REMEDY}") from error
    if not adds_up(calibration):
        raise InputError(f"{path}: its pairs and kappa do not follow from its confusion matrix. {_REMEDY}")
    return calibration


def adds_up(calibration: Calibration) -> bool:
    counts = [count for row in calibration.confusion.values() for count in row.values()]
    if min(counts, default=0) < 0 or not sum(counts) == calibration.pairs <= _MAX_PAIRS:
        return False
    if (pool := calibration.judge_passed) and not (pool.of and 0 <= pool.rate == pool.count / pool.of <= 1):
        return False
    return calibration.kappa == kappa_of(calibration.confusion)
