"""Labels and calibrations, as clients and the hub send them to each other."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from goldgate.analysis.calibration import Calibration, kappa_if_calibrated
from goldgate.records.hashes import content_hash
from goldgate.records.hub import MAX_BATCH, Request
from goldgate.records.labels import Label

CalibrationOrigin = Literal["file", "hub"]


class LabelBatch(Request, frozen=True, kw_only=True):
    labels: Annotated[list[Label], Meta(max_length=MAX_BATCH)]


class LabelReceipt(Struct, frozen=True):
    stored: int
    """The others repeat, or are older than, what their giver last said."""


class CalibrationFiles(Request, frozen=True, kw_only=True):
    calibrations: Annotated[tuple[Calibration, ...], Meta(max_length=1_000)]
    prune: Annotated[bool, Meta(description="Withdraws earlier files that are not among these.")] = False


class CalibrationView(Struct, frozen=True):
    """The calibration in force for one judge model and rubric."""

    calibration: Calibration
    origin: CalibrationOrigin
    """A file that was pushed, or the hub's own measure of its labels."""
    counts: bool
    """Whether it meets the project's minimum today."""


def judge_key(model: str, rubric_hash: str) -> str:
    return content_hash([model, rubric_hash])


def meets_minimum(calibration: Calibration, min_kappa: float) -> bool:
    kappa = kappa_if_calibrated([calibration], calibration.model, calibration.rubric_hash, min_kappa)
    return kappa is not None
