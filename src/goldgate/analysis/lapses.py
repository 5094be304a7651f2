"""Why a judge that once counted no longer does."""

from collections.abc import Collection, Sequence
from difflib import SequenceMatcher

from msgspec import Struct

from goldgate.analysis.enforcement import calibration_of, kappa_if_calibrated, meets_minimum
from goldgate.phrasing import listed, quote
from goldgate.records.calibration import Calibration, JudgeInUse

_LEAST_LIKENESS = 0.5
_MOST_WORDS = 1000


class Lapse(Struct, frozen=True):
    earlier: Calibration
    cause: str
    """Holds no word of a rubric, so a public page may show it."""
    is_an_edit: bool = False
    edits: str = ""

    def __str__(self) -> str:
        return f"{self.cause}: {self.edits}" if self.edits else self.cause


def lapse_of(
    judge: JudgeInUse, calibrations: Sequence[Calibration], min_kappa: float, in_use: Collection[str] = ()
) -> Lapse | None:
    """None for a judge that counts, or never did. `in_use` holds the hashes of rubrics still in use."""
    if kappa_if_calibrated(calibrations, judge.model, judge.rubric_hash, min_kappa) is not None:
        return None
    if own := calibration_of(calibrations, judge.model, judge.rubric_hash):
        if meets_minimum(own, min_kappa):
            return Lapse(own, "people and the judge agree too little on this rubric of its family")
        if own.status == "calibrated":
            return Lapse(own, f"min_kappa was raised to {min_kappa:g}")
        if own.earlier_kappa is not None:
            return Lapse(own, f"newer labels overturned a kappa of {own.earlier_kappa:.4f}")
    good = [found for found in calibrations if meets_minimum(found, min_kappa)]
    for found in good:
        if judge.family and (found.model, found.family) == (judge.model, judge.family):
            return Lapse(found, "the rubric was added or edited since its family was calibrated")
    for found in good:
        if found.model != judge.model and judge.rubric_hash in found.rubric_hashes:
            return Lapse(found, f"the judge changed from {found.model} to {judge.model}")
    retired = [
        (_likeness(found.rubric, judge.rubric), found)
        for found in good
        if found.model == judge.model and not found.family and found.rubric_hash not in in_use
    ]
    likeness, found_before = max(retired, key=lambda pair: pair[0], default=(0.0, None))
    if found_before is None or likeness < _LEAST_LIKENESS:
        return None
    cause = f"the rubric changed from {found_before.rubric_hash} to {judge.rubric_hash}"
    return Lapse(found_before, cause, True, rubric_edits(found_before.rubric, judge.rubric))


def rubric_edits(before: str, after: str) -> str:
    old, new = _words(before), _words(after)
    edits = []
    for change, old_start, old_end, new_start, new_end in _matcher(before, after).get_opcodes():
        gone, come = quote(" ".join(old[old_start:old_end]), 80), quote(" ".join(new[new_start:new_end]), 80)
        said = {
            "replace": f"{gone} became {come}",
            "delete": f"{gone} was removed",
            "insert": f"{come} was added",
        }
        if change != "equal":
            edits.append(said[change])
    return listed(edits, 5)


def _likeness(before: str, after: str) -> float:
    """Of the texts, or of their first lines, which are all that a hub's index holds."""
    titles = (text.partition("\n")[0] for text in (before, after))
    return max(_matcher(before, after).ratio(), _matcher(*titles).ratio())


def _matcher(before: str, after: str) -> "SequenceMatcher[str]":
    return SequenceMatcher(None, _words(before), _words(after), autojunk=False)


def _words(rubric: str) -> list[str]:
    return rubric.split()[:_MOST_WORDS]
