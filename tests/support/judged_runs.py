"""Runs with a judge's verdicts, and labels for them, for a hub from `tests.support.hub`."""

from datetime import UTC, datetime

import msgspec
from msgspec.structs import replace

from goldgate.analysis.calibration import calibrate
from goldgate.analysis.labelling import judged_answers
from goldgate.judge.rubrics import Rubric
from goldgate.records.labels import LABEL_SCHEMA, Label
from goldgate.records.responses import Response
from goldgate.records.results import CheckOutcome, JudgeRecord, Scored

RUBRIC, RUBRIC_HASH = "The answer is polite.", "0123456789abcdef"
REASON = "the judge's own reasoning"


def judged_results(
    verdicts, *, model="judge-1", rubric=RUBRIC, rubric_hash=RUBRIC_HASH, alone=False, suffix=""
):
    """One case for each verdict, as from a sender that claims its judge is calibrated.

    Unless the judge is `alone`, each case also passes a plain check. The judge fails the rude answers.
    """
    record = JudgeRecord(model + suffix, rubric + suffix, rubric_hash, kappa=0.99)
    plain = () if alone else (CheckOutcome("contains", 1.0, True, "found it"),)
    return [
        Scored(
            id=f"c{n}{suffix}",
            index=n,
            input=f"Where is order {n}?{suffix}",
            response=Response(
                f"Order {n} is on its way{', thank you.' if passed else '. Stop asking.'}{suffix}"
            ),
            checks=(
                *plain,
                CheckOutcome("judge", float(passed), passed, REASON + suffix, judge=record, required=True),
            ),
            score=float(passed),
        )
        for n, passed in enumerate(verdicts)
    ]


def family_results(verdicts, wording="", family="tone"):
    """As `judged_results`, with a rubric for each case."""

    def own(result):
        plain, judged = result.checks
        rubric = Rubric.of(f"The answer names order {result.index}{wording}.")
        record = replace(judged.judge, rubric=rubric.text, rubric_hash=rubric.hash, family=family)
        return replace(result, checks=(plain, replace(judged, judge=record)))

    return [own(result) for result in judged_results(verdicts)]


def record_results(api, suite, results, **settings):
    run = api.ok("POST", "runs", {"suite": suite, "case_count": len(results), "revision": "r"} | settings)
    api.ok("POST", f"runs/{run['id']}/results", {"records": msgspec.to_builtins(results)})
    return api.ok("POST", f"runs/{run['id']}/finish")


def labels_for(results, *, agree=True, by="tester", source="person"):
    """Made-up labels that all agree with the judge, or all oppose it."""
    return [
        Label(
            schema=LABEL_SCHEMA,
            **answer.blind.key._asdict(),
            passed=answer.passed == agree,
            by=by,
            source=source,
            labelled_at=datetime.now(UTC),
        )
        for answer in judged_answers(results)
    ]


def send_labels(api, labels):
    return api.ok("POST", "labels", {"labels": msgspec.to_builtins(labels)})


def calibration_for(results, *, agree=True):
    (found,) = calibrate(judged_answers(results), labels_for(results, agree=agree), 0.6)
    return found
