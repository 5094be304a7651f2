"""A judge's agreement with people, as it is stored and as clients and the hub send it to each other."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from goldgate.records.hashes import content_hash
from goldgate.records.hub import MAX_BATCH, StrictBody
from goldgate.records.labels import Label

CALIBRATION_SCHEMA = "goldgate.calibration/v1"

Confusion = dict[str, dict[str, int]]
"""Pairs by the person's label, then by the judge's."""


class Proportion(Struct, frozen=True):
    count: int
    of: int
    rate: float
    interval: tuple[float, float]


class Agreement(Struct, frozen=True, kw_only=True):
    status: Literal["calibrated", "uncalibrated"]
    reason: str
    pairs: int
    kappa: float | None
    """None under MIN_PAIRS, and when it is undefined."""
    interval: tuple[float, float] | None
    band: str | None
    agreed: Proportion | None
    false_pass: Proportion | None
    """Of the answers that people did not pass, those that the judge did."""
    confusion: Confusion
    no_verdict: int
    """Answers left out because the judge gave no readable verdict."""
    unlabelled: int
    """Answers left out because no person labelled them, or because people were evenly split."""


class LabellerPair(Struct, frozen=True):
    first: str
    second: str
    pairs: int
    agreed: int
    kappa: float | None


class Calibration(Agreement, frozen=True, kw_only=True):
    """`status` is as of the minimum when it was made; `kappa_if_calibrated` applies today's."""

    schema: str
    model: str
    rubric_hash: str
    rubric: str
    labellers: tuple[LabellerPair, ...] = ()


CalibrationOrigin = Literal["file", "hub"]


class LabelBatch(StrictBody, frozen=True, kw_only=True):
    labels: Annotated[list[Label], Meta(max_length=MAX_BATCH)]


class LabelReceipt(Struct, frozen=True):
    stored: int
    """The others repeat, or are older than, what their giver last said."""


class CalibrationFiles(StrictBody, frozen=True, kw_only=True):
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
