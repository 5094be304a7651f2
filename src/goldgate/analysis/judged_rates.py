"""What each judge said over one run, beside what its calibration makes of that."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from goldgate.analysis.corrected_rate import corrected_rate
from goldgate.analysis.enforcement import by_calibration, kappa_if_calibrated
from goldgate.analysis.lapses import Lapse, lapse_of
from goldgate.records.calibration import MIN_PAIRS, Calibration, CorrectedRate, JudgeInUse
from goldgate.records.results import Result


class JudgedRate(Struct, frozen=True):
    """Of the rubrics that one calibration decides for, or would."""

    model: str
    rubric_hash: str
    family: str | None
    passed: int
    """The judge's own verdicts, before any negation."""
    judged: int
    corrected: CorrectedRate | None
    rubrics: tuple[JudgeInUse, ...]
    advisory_rubrics: int
    lapse: Lapse | None
    why_uncorrected: str
    """Empty where there is a corrected rate, or no calibration to give one."""


def count_verdicts(results: Iterable[Result]) -> Counter[tuple[JudgeInUse, bool]]:
    judges: dict[tuple[str, str], JudgeInUse] = {}
    counts: Counter[tuple[JudgeInUse, bool]] = Counter()
    for result in results:
        for outcome in () if result.follow_up else result.checks:
            if (record := outcome.judge) and not record.no_verdict:
                judge = JudgeInUse(record.model, record.rubric_hash, record.rubric, record.family)
                counts[judges.setdefault(judge[:2], judge), outcome.passed != record.negated] += 1
    return counts


def judged_rates(
    verdicts: Counter[tuple[JudgeInUse, bool]], calibrations: Sequence[Calibration], min_kappa: float
) -> list[JudgedRate]:
    in_use = dict.fromkeys(judge for judge, _ in verdicts)
    hashes = {judge.rubric_hash for judge in in_use}
    held = {(one.model, one.rubric_hash): one for one in calibrations}
    rates = []
    for named, members in by_calibration(in_use, calibrations).items():
        found = held.get(named)
        passed, failed = (sum(verdicts[judge, said] for judge in members) for said in (True, False))
        advisory = [one for one in members if kappa_if_calibrated(calibrations, *one[:2], min_kappa) is None]
        lapses = (lapse_of(one, calibrations, min_kappa, hashes) for one in advisory)
        corrected = corrected_rate(found, passed, passed + failed) if found else None
        rates.append(
            JudgedRate(
                *named,
                family=found.family if found else members[0].family,
                passed=passed,
                judged=passed + failed,
                corrected=corrected,
                rubrics=tuple(members),
                advisory_rubrics=len(advisory),
                lapse=next(filter(None, lapses), None),
                why_uncorrected="" if corrected else _why_uncorrected(found),
            )
        )
    return rates


def _why_uncorrected(found: Calibration | None) -> str:
    if found is None or found.pairs < MIN_PAIRS:
        return ""
    if found.judge_passed is None:
        return "its calibration is older than that figure; run `goldgate calibrate`"
    return "the labels do not show how its verdicts follow people's"
