"""Measures a judge against people's labels by Cohen's kappa, and decides whether its verdicts count."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from math import sqrt
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from goldgate.analysis.cases import case_score
from goldgate.analysis.labelling import BlindAnswer, JudgedAnswer, majority, people_by_answer
from goldgate.analysis.statistics import Z_95, wilson
from goldgate.phrasing import counted, quote, shorten
from goldgate.records.calibration import (
    CALIBRATION_SCHEMA,
    MIN_PAIRS,
    Agreement,
    Calibration,
    Confusion,
    JudgeInUse,
    LabellerPair,
    Proportion,
    RubricAgreement,
    judge_key,
)
from goldgate.records.labels import AnswerKey, Label
from goldgate.records.results import CheckOutcome, Error, Errored, Result, Scored

UNSCORED = Error("check", "only uncalibrated judges checked this case; see `goldgate calibrate`")
WORDS = {True: "pass", False: "fail"}
_SERVED_AS = " served as "

Pairs = Iterable[tuple[Hashable, Hashable]]
_People = Mapping[AnswerKey, Mapping[str, bool]]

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
        judge_passed=_rate(sum(judge == passing for _, judge in rows), len(rows) - no_verdict)
        if passing
        else None,
    )


def calibrate(
    answers: Iterable[JudgedAnswer],
    labels: Iterable[Label],
    min_kappa: float,
    stored: Iterable[Calibration] = (),
) -> list[Calibration]:
    """One for each judge model and rubric, or family, among `answers`, against the majority of people.

    The calibrations in force, `stored`, add their verdicts on labelled answers whose runs are gone.
    """
    people = people_by_answer(labels)
    before = {(one.model, one.rubric_hash): one for one in stored if one.has_enough_labels}
    groups: defaultdict[tuple[str, str], list[JudgedAnswer]] = defaultdict(list)
    for answer in answers:
        groups[answer.judge.calibrated_as].append(answer)
        if answer.family and answer.judged_by in before:
            groups[answer.judged_by].append(replace(answer, family=None))
    _attribute_silences(groups)
    return [_measure(key, group, people, min_kappa, before.get(key)) for key, group in sorted(groups.items())]


def relabelled(stored: Iterable[Calibration], labels: Iterable[Label], min_kappa: float) -> list[Calibration]:
    """Each as it stands once the newest labels of its own answers count."""
    people = people_by_answer(labels)
    return [
        newest(one, _measure((one.model, one.rubric_hash), [], people, min_kappa, one))
        if one.verdicts
        else one
        for one in stored
    ]


def newest(stored: Calibration, measured: Calibration) -> Calibration:
    """The rule for which is in force: what today's labels measure, for better or worse.

    `stored` stands only where labels or runs are missing, as in a fresh clone: the measure has too few
    labelled answers, or nothing that `stored` does not count already.
    """
    is_news = measured.tied > stored.tied or any(
        count > stored.confusion.get(human, {}).get(judge, 0)
        for human, row in measured.confusion.items()
        for judge, count in row.items()
    )
    has_new_answers = bool(stored.verdicts and measured.verdicts.keys() - stored.verdicts.keys())
    return measured if measured.has_enough_labels and (is_news or has_new_answers) else stored


def _measure(
    key: tuple[str, str],
    answers: Sequence[JudgedAnswer],
    people: _People,
    min_kappa: float,
    before: Calibration | None,
) -> Calibration:
    family = answers[0].family if answers else before.family if before else None
    in_use = {answer.blind.key.rubric_hash for answer in answers}
    read = {answer.blind.key: answer for answer in answers}
    for kept in _kept_answers(before) if before else ():
        if kept.blind.key not in read or read[kept.blind.key].passed is None:
            read[kept.blind.key] = kept
    group = list(read.values())
    current = [answer for answer in group if answer.blind.key.rubric_hash in in_use]
    # Labels on an earlier wording keep the other rubrics calibrated until there are enough without them.
    if len(_labelled(current, people)) >= MIN_PAIRS:
        group = current
    labelled = _labelled(group, people)
    votes = [people.get(answer.blind.key, {}) for answer in group]
    words = [
        (_word(majority(vote.values())), _word(one.passed)) for vote, one in zip(votes, group, strict=True)
    ]
    agreement = measure_agreement(words, min_kappa)
    verdicts = {str(answer.blind.key): bool(answer.passed) for answer in labelled}
    tied = len(labelled) - agreement.pairs
    calibration = Calibration(
        schema=CALIBRATION_SCHEMA,
        model=key[0],
        rubric_hash=key[1],
        rubric="" if family else before.rubric if before and before.rubric else _shared_rubric(group),
        labellers=tuple(_labeller_pairs(votes)),
        family=family,
        rubrics=_covered(answers, group, people, before) if family else {},
        verdicts=dict(sorted(verdicts.items())),
        **asdict(replace(agreement, tied=tied)),
    )
    if tied:
        split = (
            f"; people are evenly split on {counted(tied, 'answer')}, left out until someone breaks the tie"
        )
        calibration = replace(calibration, reason=calibration.reason + split)
    if before is None:
        return calibration
    # The same labels were drawn from the same answers, whatever has been run since.
    if verdicts.keys() == before.verdicts.keys():
        calibration = replace(calibration, judge_passed=before.judge_passed)
    if calibration.status == "calibrated":
        return calibration
    was_counting = meets_minimum(before, min_kappa)
    return replace(calibration, earlier_kappa=before.kappa if was_counting else before.earlier_kappa)


def _kept_answers(calibration: Calibration) -> Iterator[JudgedAnswer]:
    for key, passed in calibration.verdicts.items():
        blind = BlindAnswer(AnswerKey(*key.split("-", 2)), "", calibration.rubric, "", "", "")
        yield JudgedAnswer(blind, calibration.model, passed, "", calibration.family)


def _labelled(answers: Iterable[JudgedAnswer], people: _People) -> list[JudgedAnswer]:
    return [answer for answer in answers if answer.passed is not None and answer.blind.key in people]


def rubrics_to_label(family_size: int) -> int:
    """How many of a family's rubrics need a label before the labels speak for the others."""
    return min(family_size, 50, max(10, -(-family_size // 3)))


def _covered(
    answers: Sequence[JudgedAnswer],
    measured: Sequence[JudgedAnswer],
    people: _People,
    before: Calibration | None,
) -> dict[str, RubricAgreement]:
    """The rubrics that a family's calibration speaks for, each with the agreement on it."""
    titles = {answer.blind.key.rubric_hash: _title(answer.blind.rubric) for answer in answers}
    pairs: defaultdict[str, list[tuple[bool, bool | None]]] = defaultdict(list)
    for answer in _labelled(measured, people):
        if (human := majority(people[answer.blind.key].values())) is not None:
            pairs[answer.blind.key.rubric_hash].append((human, answer.passed))
    sampled = pairs.keys() & titles.keys()
    held = before.rubrics if before else {}
    # A rubric that is absent from these runs stays covered, unless its disagreements were left out with it.
    covered = {
        hash_ for hash_, one in held.items() if hash_ in pairs or hash_ in titles or one.agreed == one.pairs
    }
    if not held or sum(len(pairs[hash_]) for hash_ in sampled) >= MIN_PAIRS:
        covered |= titles.keys() if len(sampled) >= rubrics_to_label(len(titles)) else sampled
    return {
        hash_: RubricAgreement(
            titles.get(hash_) or held[hash_].rubric,
            len(pairs[hash_]),
            sum(human == judge for human, judge in pairs[hash_]),
            _kappa(pairs[hash_]),
        )
        for hash_ in sorted(covered)
    }


def _title(rubric: str) -> str:
    return shorten(rubric.partition("\n")[0], 200) or "(no text)"


class LabellingProgress(NamedTuple):
    to_go: int
    """Labels until every judge that has enough answers can be measured."""
    measurable: int
    too_small: int
    """Rubrics and families that have too few answers ever to give a kappa."""


def labelling_progress(
    answers: Iterable[JudgedAnswer], labels: Iterable[Label], stored: Iterable[Calibration] = ()
) -> LabellingProgress:
    """Tells nothing of the judge's verdicts, so a labeller may see it."""
    people = people_by_answer(labels)
    groups: defaultdict[tuple[str, str], set[AnswerKey]] = defaultdict(set)
    for answer in answers:
        if answer.passed is not None:
            groups[answer.judge.calibrated_as].add(answer.blind.key)
    kept = {(one.model, one.rubric_hash): one for one in stored}
    missing = []
    for judge, keys in groups.items():
        rubrics = {key.rubric_hash for key in keys}
        if judge in kept:
            earlier = (answer.blind.key for answer in _kept_answers(kept[judge]))
            keys.update(key for key in earlier if key.rubric_hash in rubrics)
        if len(keys) >= MIN_PAIRS:
            paired = [key for key in keys if majority(people.get(key, {}).values()) is not None]
            unsampled = rubrics_to_label(len(rubrics)) - len({key.rubric_hash for key in paired})
            missing.append(max(MIN_PAIRS - len(paired), unsampled, 0))
    return LabellingProgress(sum(missing), len(missing), len(groups) - len(missing))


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


def calibration_of(calibrations: Iterable[Calibration], model: str, rubric_hash: str) -> Calibration | None:
    """The one that decides: the rubric's own before its family's, and of two families' the poorer."""
    covering = (one for one in calibrations if one.model == model and rubric_hash in one.rubric_hashes)
    return min(
        covering,
        key=lambda one: (not one.has_enough_labels, bool(one.family), -2 if one.kappa is None else one.kappa),
        default=None,
    )


def kappa_if_calibrated(
    calibrations: Iterable[Calibration], model: str, rubric_hash: str, min_kappa: float
) -> float | None:
    """None unless this very model and rubric are covered by a calibration that meets `min_kappa`."""
    found = calibration_of(calibrations, model, rubric_hash)
    if found is None or not meets_minimum(found, min_kappa):
        return None
    # Where one rubric has labels enough, the rest of its family cannot carry it.
    alone = found.rubrics[rubric_hash].kappa if found.family else None
    return None if alone is not None and alone < min_kappa else found.kappa


def by_calibration(
    judges: Iterable[JudgeInUse], calibrations: Sequence[Calibration]
) -> dict[tuple[str, str], list[JudgeInUse]]:
    """By the `model` and `rubric_hash` of the calibration that decides for each, or that it needs."""
    groups: defaultdict[tuple[str, str], list[JudgeInUse]] = defaultdict(list)
    for judge in judges:
        found = calibration_of(calibrations, judge.model, judge.rubric_hash)
        groups[
            (found.model, found.rubric_hash) if found and found.has_enough_labels else judge.calibrated_as
        ].append(judge)
    return dict(sorted(groups.items()))


def counting_keys(calibrations: Sequence[Calibration], min_kappa: float) -> tuple[str, ...]:
    """The `judge_key` of each model and rubric whose verdicts count."""
    named = {(one.model, hash_) for one in calibrations for hash_ in one.rubric_hashes}
    counting = (one for one in named if kappa_if_calibrated(calibrations, *one, min_kappa) is not None)
    return tuple(sorted(judge_key(*one) for one in counting))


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
    return calibration.pairs >= MIN_PAIRS and calibration.kappa is not None and calibration.kappa >= min_kappa
