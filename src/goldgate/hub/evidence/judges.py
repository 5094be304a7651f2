"""Whether a project's judges count, with the sentences that their figures allow."""

from collections.abc import Sequence

from goldgate.analysis.assessment import Assessment
from goldgate.hub.db.database import Database
from goldgate.hub.judges.calibrating import calibrations_of
from goldgate.hub.judges.labels import count_human_labels
from goldgate.hub.judges.verdicts import judges_of_runs
from goldgate.phrasing import counted
from goldgate.records.calibration import CalibrationView
from goldgate.records.evidence import JudgeEvidence, JudgeStatus


def judge_of(
    database: Database, project: str, latest: Sequence[Assessment], min_kappa: float
) -> JudgeEvidence:
    """Of the judges in the latest runs. Where those ask none, of the judges that have a calibration."""
    held, labels = calibrations_of(database, project), count_human_labels(database, project)
    used = judges_of_runs(database, project, [run.header.id for run in latest])
    named = {key: (judge.model, judge.rubric_hash) for key, judge in used.items()} or {
        key: (view.calibration.model, view.calibration.rubric_hash) for key, view in held.items()
    }
    judges = tuple(
        judge_status(*named[key], held.get(key), min_kappa) for key in sorted(named, key=named.__getitem__)
    )
    text = _summary(judges, labels)
    if advisory := sum(run.figures.advisory_verdicts for run in latest):
        text += f" In the latest runs, {counted(advisory, 'judge verdict')} counted for nothing."
    elif judges and not used:
        text += " The latest runs asked no judge."
    return JudgeEvidence(
        status="calibrated" if judges and all(judge.counts for judge in judges) else "uncalibrated",
        human_labels=labels,
        kappa=min((judge.kappa for judge in judges if judge.kappa is not None), default=None),
        text=text,
        judges=judges,
    )


def judge_status(model: str, rubric_hash: str, view: CalibrationView | None, min_kappa: float) -> JudgeStatus:
    if view is None:
        text = "No answer that it judged has a human label."
        return JudgeStatus(model=model, rubric_hash=rubric_hash, counts=False, pairs=0, kappa=None, text=text)
    found = view.calibration
    if found.kappa is None:
        why = found.reason if view.origin == "hub" else "its calibration file gives none"
        text = f"Kappa is unavailable ({why})."
    else:
        interval = (
            f"; 95% interval {found.interval[0]:.2f} to {found.interval[1]:.2f}" if found.interval else ""
        )
        standing = "meets" if view.counts else "is under"
        source = "the hub's labels" if view.origin == "hub" else "a calibration file"
        sample = f"{found.pairs:,} pairs, from {source}{interval}"
        text = f"Kappa {found.kappa:.4f} {standing} the minimum of {min_kappa:g} ({sample})."
    if found.no_verdict:
        text += f" It gave no verdict on {counted(found.no_verdict, 'answer')}."
    return JudgeStatus(
        model=model,
        rubric_hash=rubric_hash,
        counts=view.counts,
        pairs=found.pairs,
        kappa=found.kappa,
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
