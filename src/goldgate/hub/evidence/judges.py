"""Whether a project's judges count, with the sentences that their figures allow."""

from collections import Counter
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from goldgate.analysis.assessment import Assessment
from goldgate.analysis.judged_rates import judged_rates
from goldgate.hub.db.database import Database
from goldgate.hub.judges.calibrating import calibrations_of
from goldgate.hub.judges.labels import count_human_labels
from goldgate.hub.judges.verdicts import judges_of_runs, verdict_counts
from goldgate.phrasing import counted
from goldgate.records.calibration import CalibrationView, JudgeInUse, judge_key
from goldgate.records.evidence import JudgeEvidence, JudgeStatus
from goldgate.reports.calibration import pass_rate_text


def judge_of(
    database: Database, project: str, latest: Sequence[Assessment], min_kappa: float
) -> JudgeEvidence:
    """Of the judges in the latest runs. Where those ask none, of the judges that have a calibration."""
    held, labels = calibrations_of(database, project), count_human_labels(database, project)
    run_ids = [run.header.id for run in latest]
    used = judges_of_runs(database, project, run_ids)
    if used:
        statuses = statuses_in_use(database, project, used.values(), run_ids, held, min_kappa).values()
        judges = tuple(status for status, _ in statuses)
    else:
        stored = sorted((view.calibration.model, view.calibration.rubric_hash) for view in held.values())
        judges = tuple(judge_status(*one, held[judge_key(*one)], min_kappa) for one in stored)
    text = _summary(judges, labels)
    if advisory := sum(run.figures.advisory_verdicts for run in latest):
        text += f" In the latest runs, {counted(advisory, 'judge verdict')} counted for nothing."
    elif not judges:
        text = "The latest runs asked no judge."
        text += f" The project has {counted(labels, 'human label')} on record." if labels else ""
    elif not used:
        text += " The latest runs asked no judge."
    return JudgeEvidence(
        status="calibrated" if judges and all(judge.counts for judge in judges) else "uncalibrated",
        human_labels=labels,
        kappa=min((judge.kappa for judge in judges if judge.kappa is not None), default=None),
        text=text,
        judges=judges,
    )


def statuses_in_use(
    database: Database,
    project: str,
    in_use: Collection[JudgeInUse],
    run_ids: Sequence[str],
    held: dict[str, CalibrationView],
    min_kappa: float,
) -> dict[str, tuple[JudgeStatus, list[JudgeInUse]]]:
    """For each calibration that `in_use` have or need: its status, with the pass rate in these runs."""
    counts = {(row.judge, row.passed): row.answers for row in verdict_counts(database, project, run_ids)}
    verdicts = Counter(
        {(one, said): counts.get((judge_key(*one[:2]), said), 0) for one in in_use for said in (True, False)}
    )
    statuses = {}
    for rate in judged_rates(verdicts, [view.calibration for view in held.values()], min_kappa):
        key, corrected = judge_key(rate.model, rate.rubric_hash), rate.corrected
        status = judge_status(rate.model, rate.rubric_hash, held.get(key), min_kappa)
        text = status.text
        if rate.advisory_rubrics and status.counts:
            text += (
                f" It does not count on {rate.advisory_rubrics:,} of {counted(len(rate.rubrics), 'rubric')}."
            )
        if rate.lapse:
            text += f" Its calibration lapsed: {rate.lapse.cause}."
        if rate.judged:
            text += f" In the latest runs it {pass_rate_text(rate)}."
        status = replace(
            status,
            counts=not rate.advisory_rubrics,
            text=text,
            family=rate.family,
            lapse=rate.lapse.cause if rate.lapse else None,
            pass_rate=rate.passed / rate.judged if rate.judged else None,
            corrected_pass_rate=corrected.rate if corrected else None,
            corrected_interval=corrected.interval if corrected else None,
        )
        statuses[key] = status, list(rate.rubrics)
    return statuses


def judge_status(model: str, rubric_hash: str, view: CalibrationView | None, min_kappa: float) -> JudgeStatus:
    if view is None:
        text = "No answer that it judged has a human label."
        return JudgeStatus(model=model, rubric_hash=rubric_hash, counts=False, pairs=0, kappa=None, text=text)
    found = view.calibration
    if found.kappa is None:
        why = found.reason if view.origin == "hub" or found.tied else "its calibration file gives none"
        text = f"Kappa is unavailable ({why})."
    else:
        interval = (
            f"; 95% interval {found.interval[0]:.2f} to {found.interval[1]:.2f}" if found.interval else ""
        )
        standing = "meets" if view.counts else "is under"
        source = "the hub's labels" if view.origin == "hub" else "a calibration file"
        sample = f"{found.pairs:,} pairs, from {source}{interval}"
        text = f"Kappa {found.kappa:.4f} {standing} the minimum of {min_kappa:g} ({sample})."
    if found.tied and found.kappa is not None:
        text += f" People are evenly split on {counted(found.tied, 'answer')}, left out."
    if found.no_verdict:
        text += f" It gave no verdict on {counted(found.no_verdict, 'answer')}."
    return JudgeStatus(
        model=model,
        rubric_hash=rubric_hash,
        counts=view.counts,
        pairs=found.pairs,
        kappa=found.kappa,
        family=found.family,
        text=text,
    )


def _summary(judges: Sequence[JudgeStatus], labels: int) -> str:
    recorded = f"{counted(labels, 'human label')} on record" if labels else "no human labels are recorded"
    if all(judge.kappa is None for judge in judges):
        subject = "The judges are" if len(judges) > 1 else "The judge is"
        return f"{subject} uncalibrated: {recorded}, {'but' if labels else 'so'} kappa is unavailable."
    if len(judges) == 1:
        return f"The judge is {'calibrated' if judges[0].counts else 'uncalibrated'}; {recorded}."
    uncalibrated = sum(not judge.counts for judge in judges)
    if not uncalibrated:
        return f"All {len(judges)} judges are calibrated; {recorded}."
    verb = "is" if uncalibrated == 1 else "are"
    return f"{uncalibrated} of {len(judges)} judges {verb} uncalibrated; {recorded}."
