"""Measures a judge against people's labels by Cohen's kappa, and decides whether its verdicts count."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from math import sqrt
from typing import Any

from msgspec.structs import asdict, replace

from goldgate.analysis.cases import case_score
from goldgate.analysis.labelling import JudgedAnswer, majority, people_by_answer
from goldgate.analysis.statistics import Z_95, wilson
from goldgate.phrasing import counted, quote
from goldgate.records.calibration import (
    CALIBRATION_SCHEMA,
    Agreement,
    Calibration,
    Confusion,
    LabellerPair,
    Proportion,
)
from goldgate.records.labels import Label
from goldgate.records.results import CheckOutcome, Error, Errored, Result, Scored

MIN_PAIRS = 20
UNSCORED = Error("check", "only uncalibrated judges checked this case; see `goldgate calibrate`")
WORDS = {True: "pass", False: "fail"}
_SERVED_AS = " served as "

Pairs = Iterable[tuple[Hashable, Hashable]]

# Landis and Koch's names, each with the highest kappa that it covers.
_BANDS = ((0.2, "slight"), (0.4, "fair"), (0.6, "moderate"), (0.8, "substantial"), (1.0, "almost perfect"))


def measure_agreement(
    verdicts: Iterable[tuple[str | None, str | None]], min_kappa: float, passing: str | None = "pass"
) -> Agreement:
    """`verdicts` are a person's and the judge's, in any classes. `passing` is the class that lets through."""
    rows = list(verdicts)
    pairs = [(human, judge) for human, judge in rows if human is not None and judge is not None]
    no_verdict = sum(judge is None for _, judge in rows)
    cells = Counter(pairs)
    classes = sorted({label for pair in cells for label in pair})
    kappa = _kappa(pairs)
    stopped = [judge for human, judge in pairs if passing is not None and human != passing]
    return Agreement(
        status="calibrated" if kappa is not None and kappa >= min_kappa else "uncalibrated",
        reason=_reason(len(pairs), classes, kappa, min_kappa),
        pairs=len(pairs),
        kappa=kappa,
        interval=None if kappa is None else kappa_interval(pairs),
        band=None if kappa is None else kappa_band(kappa),
        agreed=_rate(sum(human == judge for human, judge in pairs), len(pairs)),
        false_pass=_rate(sum(judge == passing for judge in stopped), len(stopped)),
        confusion={human: {judge: cells[human, judge] for judge in classes} for human in classes},
        no_verdict=no_verdict,
        unlabelled=len(rows) - len(pairs) - no_verdict,
    )


def calibrate(
    answers: Iterable[JudgedAnswer], labels: Iterable[Label], min_kappa: float
) -> list[Calibration]:
    """One for each judge model and rubric among `answers`, against the majority of people's labels."""
    people = people_by_answer(labels)
    groups: defaultdict[tuple[str, str], list[JudgedAnswer]] = defaultdict(list)
    for answer in answers:
        groups[answer.judged_by].append(answer)
    _attribute_silences(groups)
    calibrations = []
    for (model, rubric_hash), group in sorted(groups.items()):
        votes = [people.get(answer.blind.key, {}) for answer in group]
        verdicts = [
            (_word(majority(vote.values())), _word(answer.passed))
            for vote, answer in zip(votes, group, strict=True)
        ]
        calibrations.append(
            Calibration(
                schema=CALIBRATION_SCHEMA,
                model=model,
                rubric_hash=rubric_hash,
                rubric=_shared_rubric(group),
                labellers=tuple(_labeller_pairs(votes)),
                **asdict(measure_agreement(verdicts, min_kappa)),
            )
        )
    return calibrations


def calibrated_name(model: str, served_as: str | None) -> str:
    """What a calibration belongs to, so that it lapses when a provider moves a name to another model."""
    return f"{model}{_SERVED_AS}{served_as}" if served_as else model


def _attribute_silences(groups: dict[tuple[str, str], list[JudgedAnswer]]) -> None:
    """A call that gave no verdict names no served model. It counts against the one that gave the others."""
    for model, rubric_hash in list(groups):
        asked = model.partition(_SERVED_AS)[0]
        silent = groups.get((asked, rubric_hash)) if asked != model else None
        if silent and all(answer.passed is None for answer in silent):
            del groups[asked, rubric_hash]
            answered = {answer.blind.key for answer in groups[model, rubric_hash]}
            groups[model, rubric_hash] += [answer for answer in silent if answer.blind.key not in answered]


def disagreements(answers: Iterable[JudgedAnswer], labels: Iterable[Label]) -> list[JudgedAnswer]:
    """The answers on which people said the opposite of the judge, false passes first."""
    people = people_by_answer(labels)
    opposed = (
        answer
        for answer in answers
        if {answer.passed, majority(people.get(answer.blind.key, {}).values())} == {True, False}
    )
    return sorted(opposed, key=lambda answer: not answer.passed)


def kappa_of(confusion: Confusion) -> float | None:
    cells = Counter({(human, judge): n for human, row in confusion.items() for judge, n in row.items()})
    return _kappa(list(cells.elements()))


def kappa_if_calibrated(
    calibrations: Iterable[Calibration], model: str, rubric_hash: str, min_kappa: float
) -> float | None:
    """None unless this very model and rubric have a calibration that meets `min_kappa`."""
    for found in calibrations:
        if (found.model, found.rubric_hash) == (model, rubric_hash):
            enough = found.pairs >= MIN_PAIRS and found.kappa is not None and found.kappa >= min_kappa
            return found.kappa if enough else None
    return None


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


def _shared_rubric(answers: Iterable[JudgedAnswer]) -> str:
    """A check may add each case's own source below its rubric. Only the first line is common then."""
    texts = {answer.blind.rubric for answer in answers}
    return texts.pop() if len(texts) == 1 else min(texts).partition("\n")[0]


def _kappa(pairs: Sequence[tuple[object, object]]) -> float | None:
    return cohen_kappa(pairs) if len(pairs) >= MIN_PAIRS else None


def _reason(pairs: int, classes: Sequence[str], kappa: float | None, min_kappa: float) -> str:
    if pairs < MIN_PAIRS:
        missing = counted(MIN_PAIRS - pairs, "more answer")
        return f"kappa needs {MIN_PAIRS} pairs and has {pairs}; label {missing}"
    if kappa is None:
        return (
            f"kappa is undefined, since both sides said {quote(classes[0])} throughout; "
            "add failing examples as well as passing ones"
        )
    standing = "meets" if kappa >= min_kappa else "is under"
    return f"kappa {kappa:.4f} over {pairs:,} pairs {standing} the minimum of {min_kappa:g}"


def _rate(count: int, of: int) -> Proportion | None:
    interval = wilson(count, of)
    return None if interval is None else Proportion(count, of, count / of, interval)


def _word(passed: bool | None) -> str | None:
    return None if passed is None else WORDS[passed]


def _labeller_pairs(votes: Iterable[Mapping[str, bool]]) -> Iterator[LabellerPair]:
    shared: defaultdict[tuple[str, str], list[tuple[bool, bool]]] = defaultdict(list)
    for vote in votes:
        for first, second in combinations(sorted(vote), 2):
            shared[first, second].append((vote[first], vote[second]))
    for (first, second), pairs in sorted(shared.items()):
        yield LabellerPair(first, second, len(pairs), sum(a == b for a, b in pairs), _kappa(pairs))


class _Contingency:
    def __init__(self, pairs: Pairs) -> None:
        self.cells = Counter(pairs)
        self.size = self.cells.total()
        self.first: Counter[Hashable] = Counter()
        self.second: Counter[Hashable] = Counter()
        for (first, second), count in self.cells.items():
            self.first[first] += count
            self.second[second] += count
        self.agreed = sum(self.cells[label, label] for label in self.first)
        matches = sum(count * self.second[label] for label, count in self.first.items())
        self.chance = Fraction(matches, self.size**2) if self.size else Fraction(1)

    def kappa(self) -> float | None:
        if self.chance == 1:
            return None
        return float((Fraction(self.agreed, self.size) - self.chance) / (1 - self.chance))


def cohen_kappa(pairs: Pairs) -> float | None:
    """None when it is undefined: no pairs, or both raters gave one and the same label throughout."""
    return _Contingency(pairs).kappa()


def kappa_interval(pairs: Pairs) -> tuple[float, float] | None:
    """A 95% interval from the large-sample variance of Fleiss, Cohen and Everitt.

    That variance vanishes at perfect agreement, which would read as certainty. So the interval is
    widened to cover the Wilson interval of the observed agreement, put on kappa's scale.
    """
    table = _Contingency(pairs)
    kappa = table.kappa()
    agreement = wilson(table.agreed, table.size)
    if kappa is None or agreement is None:
        return None
    chance = float(table.chance)
    reach = Z_95 * sqrt(_variance(table, kappa))
    low, high = ((bound - chance) / (1 - chance) for bound in agreement)
    return max(-1.0, min(kappa - reach, low)), min(1.0, max(kappa + reach, high))


def _variance(table: _Contingency, kappa: float) -> float:
    chance = float(table.chance)
    mean_square = 0.0
    for (first, second), count in table.cells.items():
        margins = (table.second[first] + table.first[second]) / table.size
        mean_square += count / table.size * ((first == second) - margins * (1 - kappa)) ** 2
    spread = mean_square - (kappa - chance * (1 - kappa)) ** 2
    return max(spread, 0.0) / (table.size * (1 - chance) ** 2)


def kappa_band(kappa: float) -> str:
    return "poor" if kappa < 0 else next(name for highest, name in _BANDS if kappa <= highest)


def meets_minimum(calibration: Calibration, min_kappa: float) -> bool:
    kappa = kappa_if_calibrated([calibration], calibration.model, calibration.rubric_hash, min_kappa)
    return kappa is not None
