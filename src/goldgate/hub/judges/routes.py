"""The API of labels and calibrations, and the page of how well each judge agrees with people."""

from typing import NamedTuple

import msgspec

from goldgate.analysis.calibration import disagreements
from goldgate.analysis.labelling import JudgedAnswer
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.alerts.review import review_alerts
from goldgate.hub.evidence.judges import judge_status
from goldgate.hub.judges import calibrating, labels
from goldgate.hub.judges.verdicts import JudgeInUse, judges_in_use, labelled_answers, with_texts
from goldgate.hub.projects import get_project, policy_of
from goldgate.hub.settings import Hub
from goldgate.hub.web.parameters import PROJECT_API, LongPaging, ProjectName
from goldgate.hub.web.responses import Download, Page, download, page
from goldgate.hub.web.routing import RouteGroup
from goldgate.records.calibration import (
    Calibration,
    CalibrationFiles,
    CalibrationView,
    LabelBatch,
    LabelReceipt,
)
from goldgate.records.evidence import JudgeStatus
from goldgate.records.labels import Label

api = RouteGroup(PROJECT_API, tag="Judges")
pages = RouteGroup("/projects/{project}")

_SHOWN_DISAGREEMENTS = 20


@api.get("/labels")
def list_labels(hub: Hub, project: ProjectName, query: LongPaging) -> list[Label]:
    """List the last label that each person or model gave each answer, oldest first."""
    return labels.list_labels(hub.database, project, query.limit, query.offset)


@api.post("/labels")
def add_labels(hub: Hub, visitor: Visitor, project: ProjectName, body: LabelBatch) -> LabelReceipt:
    """Store labels, and measure the judges against those that people gave. Repeating this is harmless."""
    stored = calibrating.add_labels(hub.database, project, body.labels, visitor.name)
    review_alerts(hub, project)
    return LabelReceipt(stored)


@api.get("/calibrations")
def list_calibrations(hub: Hub, project: ProjectName) -> list[CalibrationView]:
    """List the calibration in force for each judge model and rubric."""
    return list(calibrating.list_calibrations(hub.database, project).values())


@api.post("/calibrations")
def put_calibrations(hub: Hub, project: ProjectName, body: CalibrationFiles) -> list[CalibrationView]:
    """Store calibration files, each replacing the earlier file for its judge. Answers with those in force."""
    calibrating.put_calibration_files(hub.database, project, body)
    review_alerts(hub, project)
    return list(calibrating.list_calibrations(hub.database, project).values())


class JudgeCard(NamedTuple):
    status: JudgeStatus
    rubric: str
    in_use: bool
    calibration: Calibration | None
    disagreement_count: int
    disagreements: list[JudgedAnswer]


@pages.get("/judges")
def show_judges(hub: Hub, visitor: Visitor, project: ProjectName) -> Page:
    database = hub.database
    min_kappa = policy_of(get_project(database, project)).min_kappa
    held, in_use = calibrating.list_calibrations(database, project), judges_in_use(database, project)
    opposed = disagreements(labelled_answers(database, project), labels.list_labels(database, project))
    judges = dict(in_use)
    for key, view in held.items():
        found = view.calibration
        judges.setdefault(key, JudgeInUse(found.model, found.rubric_hash, found.rubric))

    def card(key: str, judge: JudgeInUse) -> JudgeCard:
        own = [answer for answer in opposed if answer.judged_by == (judge.model, judge.rubric_hash)]
        return JudgeCard(
            status=judge_status(judge.model, judge.rubric_hash, held.get(key), min_kappa),
            rubric=judge.rubric,
            in_use=key in in_use,
            calibration=held[key].calibration if key in held else None,
            disagreement_count=len(own),
            disagreements=[
                with_texts(database, project, answer.blind.key, judge.model)
                for answer in own[:_SHOWN_DISAGREEMENTS]
            ],
        )

    cards = [card(key, judge) for key, judge in judges.items()]
    return page(
        "judges.html",
        visitor,
        project=project,
        cards=cards,
        human_labels=labels.count_human_labels(database, project),
    )


@pages.get("/labels.jsonl")
def export_labels(hub: Hub, project: ProjectName) -> Download:
    get_project(hub.database, project)
    lines = (
        msgspec.json.encode(label).decode() + "\n" for label in labels.list_labels(hub.database, project)
    )
    return download("labels.jsonl", "application/jsonl", lines)
