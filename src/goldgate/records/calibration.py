"""A judge's agreement with people, as it is stored and as clients and the hub send it to each other."""

from collections.abc import Collection
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from goldgate.records.hashes import content_hash
from goldgate.records.hub import MAX_BATCH, StrictBody
from goldgate.records.labels import Label

CALIBRATION_SCHEMA = "goldgate.calibration/v1"
MIN_PAIRS = 20

Confusion = dict[str, dict[str, int]]
"""Pairs by the person's label, then by the judge's."""


class Proportion(Struct, frozen=True):
    count: int
    of: int
    rate: float
    interval: tuple[float, float]


class CorrectedRate(Struct, frozen=True):
    """The share of some judged answers that people would pass."""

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
    tied: int = 0
    """Those of `unlabelled` on which people were evenly split."""
    judge_passed: Proportion | None = None
    """Of all the answers that the labelled ones were drawn from."""

    @property
    def has_enough_labels(self) -> bool:
        """Ties count here: labels that leave too few pairs are news, while missing labels are not."""
        return self.pairs + self.tied >= MIN_PAIRS


class LabellerPair(Struct, frozen=True):
    first: str
    second: str
    pairs: int
    agreed: int
    kappa: float | None


class RubricAgreement(Struct, frozen=True):
    """On one rubric of a family."""

    rubric: str
    """Its first line."""
    pairs: int
    agreed: int
    kappa: float | None


class Calibration(Agreement, frozen=True, kw_only=True):
    """`status` is as of the minimum when it was made; `kappa_if_calibrated` applies today's."""

    schema: str
    model: str
    rubric_hash: str
    """For a family, `family_hash` of its name. No rubric has that, so an older goldgate passes over it."""
    rubric: str
    labellers: tuple[LabellerPair, ...] = ()
    family: str | None = None
    rubrics: dict[str, RubricAgreement] = {}
    """Those that a family's calibration covers, by hash."""
    verdicts: dict[Annotated[str, Meta(pattern="-.*-")], bool] = {}
    """The judge's, by the key of each labelled answer, so that a corrected label needs no run to count."""
    earlier_kappa: float | None = None
    """Of the calibration that counted until these labels overturned it."""

    @property
    def rubric_hashes(self) -> Collection[str]:
        return self.rubrics if self.family else (self.rubric_hash,)


class JudgeInUse(NamedTuple):
    model: str
    rubric_hash: str
    rubric: str
    family: str | None = None

    @property
    def calibrated_as(self) -> tuple[str, str]:
        """The `model` and `rubric_hash` of the calibration that is measured for it."""
        return self.model, family_hash(self.family) if self.family else self.rubric_hash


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


def family_hash(name: str) -> str:
    return content_hash(["family", name])


def judge_key(model: str, rubric_hash: str) -> str:
    return content_hash([model, rubric_hash])
