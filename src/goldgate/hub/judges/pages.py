"""How well each judge agrees with people. Kept apart from labelling, which must not show verdicts."""

from typing import NamedTuple

import msgspec

from goldgate.analysis.calibration import disagreements
from goldgate.analysis.labelling import JudgedAnswer
from goldgate.analysis.lapses import lapse_of, rubric_edits
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.evidence.judges import judge_status, statuses_in_use
from goldgate.hub.judges.calibrating import calibrations_of
from goldgate.hub.judges.labels import count_human_labels, labels_of
from goldgate.hub.judges.verdicts import (
    judges_in_use,
    labelled_answers,
    latest_judged_runs,
    whole_rubric,
    with_texts,
)
from goldgate.hub.projects import get_project, policy_of
from goldgate.hub.state import Hub
from goldgate.hub.web.parameters import ProjectName
from goldgate.hub.web.responses import Download, Page, download, page
from goldgate.hub.web.routing import RouteGroup
from goldgate.records.calibration import Calibration, JudgeInUse
from goldgate.records.evidence import JudgeStatus
from goldgate.reports.calibration import rubric_rows

pages = RouteGroup("/projects/{project}")

_SHOWN_DISAGREEMENTS = 20


class JudgeCard(NamedTuple):
    status: JudgeStatus
    rubrics: list[JudgeInUse]
    """Those in use. Empty for a calibration that no longer applies."""
    calibration: Calibration | None
    edits: str
    """What changed in the rubric since it was calibrated."""
    by_rubric: list[tuple[str, str, str]]
    disagreement_count: int
    disagreements: list[JudgedAnswer]


@pages.get("/judges")
def show_judges(hub: Hub, visitor: Visitor, project: ProjectName) -> Page:
    database = hub.database
    min_kappa = policy_of(get_project(database, project)).min_kappa
    held, in_use = calibrations_of(database, project), judges_in_use(database, project).values()
    stored, hashes = [view.calibration for view in held.values()], {judge.rubric_hash for judge in in_use}
    opposed = disagreements(labelled_answers(database, project), labels_of(database, project))
    latest = latest_judged_runs(database, project)
    statuses = statuses_in_use(database, project, in_use, latest, held, min_kappa)
    for key, view in held.items():
        found = view.calibration
        if key not in statuses and found.has_enough_labels:
            statuses[key] = judge_status(found.model, found.rubric_hash, view, min_kappa), []

    def edits(status: JudgeStatus, judge: JudgeInUse) -> str:
        lapse = lapse_of(judge, stored, min_kappa, hashes) if status.lapse else None
        if lapse is None or not lapse.is_an_edit:
            return ""
        before = JudgeInUse(judge.model, lapse.earlier.rubric_hash, lapse.earlier.rubric)
        return rubric_edits(*(whole_rubric(database, project, one) for one in (before, judge)))

    def card(key: str, status: JudgeStatus, rubrics: list[JudgeInUse]) -> JudgeCard:
        found = held[key].calibration if key in held else None
        covered = {*(found.rubric_hashes if found else ()), *(judge.rubric_hash for judge in rubrics)}
        own = [one for one in opposed if one.model == status.model and one.blind.key.rubric_hash in covered]
        return JudgeCard(
            status=status,
            rubrics=rubrics,
            calibration=found,
            edits=edits(status, rubrics[0]) if rubrics else "",
            by_rubric=rubric_rows(found) if found else [],
            disagreement_count=len(own),
            disagreements=[
                with_texts(database, project, answer.blind.key, status.model)
                for answer in own[:_SHOWN_DISAGREEMENTS]
            ],
        )

    return page(
        "judges.html",
        visitor,
        project=project,
        cards=[card(key, *described) for key, described in statuses.items()],
        human_labels=count_human_labels(database, project),
    )


@pages.get("/labels.jsonl")
def export_labels(hub: Hub, project: ProjectName) -> Download:
    get_project(hub.database, project)
    lines = (msgspec.json.encode(label).decode() + "\n" for label in labels_of(hub.database, project))
    return download("labels.jsonl", "application/jsonl", lines)
