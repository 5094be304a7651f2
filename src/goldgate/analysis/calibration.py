"""Measures a judge against people's labels, and says which measure is in force."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from msgspec.structs import asdict, replace

from goldgate.analysis.agreement import kappa_if_enough, measure_agreement
from goldgate.analysis.enforcement import meets_minimum
from goldgate.analysis.labelling import BlindAnswer, JudgedAnswer, majority, people_by_answer
from goldgate.phrasing import counted, shorten
from goldgate.records.calibration import (
    CALIBRATION_SCHEMA,
    MIN_PAIRS,
    Calibration,
    LabellerPair,
    RubricAgreement,
)
from goldgate.records.labels import AnswerKey, Label

WORDS = {True: "pass", False: "fail"}
_SERVED_AS = " served as "
_People = Mapping[AnswerKey, Mapping[str, bool]]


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
            kappa_if_enough(pairs[hash_]),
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


def _shared_rubric(answers: Iterable[JudgedAnswer]) -> str:
    """A check may add each case's own source below its rubric. Only the first line is common then."""
    texts = {answer.blind.rubric for answer in answers}
    return texts.pop() if len(texts) == 1 else min(texts).partition("\n")[0]


def _word(passed: bool | None) -> str | None:
    return None if passed is None else WORDS[passed]


def _labeller_pairs(votes: Iterable[Mapping[str, bool]]) -> Iterator[LabellerPair]:
    shared: defaultdict[tuple[str, str], list[tuple[bool, bool]]] = defaultdict(list)
    for vote in votes:
        for first, second in combinations(sorted(vote), 2):
            shared[first, second].append((vote[first], vote[second]))
    for (first, second), pairs in sorted(shared.items()):
        yield LabellerPair(first, second, len(pairs), sum(a == b for a, b in pairs), kappa_if_enough(pairs))
