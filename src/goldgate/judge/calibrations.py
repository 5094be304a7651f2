"""calibrations/*.json: kept in git, one for each judge model and rubric."""

import re
from functools import lru_cache
from pathlib import Path

from goldgate.analysis.calibration import kappa_if_calibrated, kappa_of
from goldgate.config import Config
from goldgate.decoding import read_text
from goldgate.errors import InputError
from goldgate.records.calibration import CALIBRATION_SCHEMA, Calibration
from goldgate.records.hashes import content_hash
from goldgate.versioned import decode_versioned

_REMEDY = "Restore it from git, or delete it and run `goldgate calibrate`."
_MAX_PAIRS = 10_000_000


def calibrations_folder(config: Config) -> Path:
    return config.root / "calibrations"


def calibration_path(config: Config, model: str, rubric_hash: str) -> Path:
    readable = re.sub(r"[^a-z0-9.]+", "-", model.lower()).strip("-.")[:60]
    return calibrations_folder(config) / f"{readable}-{content_hash([model, rubric_hash])}.json"


def kappa_in_force(config: Config, model: str, rubric_hash: str) -> float | None:
    """None unless this very judge model and rubric have a calibration that meets the project's minimum."""
    return kappa_if_calibrated(read_calibrations(config), model, rubric_hash, config.file.policy.min_kappa)


def read_calibrations(config: Config) -> tuple[Calibration, ...]:
    """A damaged file is an error: treating it as absent would switch a judge off and let failures through."""
    stamps = ((path, path.stat()) for path in sorted(calibrations_folder(config).glob("[!.]*.json")))
    return _read_all(tuple((path, stat.st_mtime_ns, stat.st_size) for path, stat in stamps))


@lru_cache(maxsize=8)
def _read_all(stamped_paths: tuple[tuple[Path, int, int], ...]) -> tuple[Calibration, ...]:
    found: dict[tuple[str, str], tuple[Path, Calibration]] = {}
    for path, _, _ in stamped_paths:
        calibration = _read(path)
        first, _ = found.setdefault((calibration.model, calibration.rubric_hash), (path, calibration))
        if first != path:
            raise InputError(f"{path}: is for the same judge and rubric as {first.name}. Delete one of them.")
    return tuple(calibration for _, calibration in found.values())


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
    return calibration.kappa == kappa_of(calibration.confusion)
