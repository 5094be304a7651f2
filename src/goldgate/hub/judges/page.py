"""How well each judge agrees with people. Kept apart from labelling, which must not show verdicts."""

from typing import NamedTuple

import msgspec

from goldgate.analysis.calibration import disagreements
from goldgate.analysis.labelling import JudgedAnswer
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.evidence.judges import judge_status
from goldgate.hub.judges.calibrating import calibrations_of
from goldgate.hub.judges.labels import count_human_labels, labels_of
from goldgate.hub.judges.verdicts import JudgeInUse, judges_in_use, labelled_answers, with_texts
from goldgate.hub.projects import get_project, policy_of
from goldgate.hub.settings import Hub
from goldgate.hub.web.parameters import ProjectName
from goldgate.hub.web.responses import Download, Page, download, page
from goldgate.hub.web.routing import RouteGroup
from goldgate.records.calibration import Calibration
from goldgate.records.evidence import JudgeStatus

pages = RouteGroup("/projects/{project}")

_SHOWN_DISAGREEMENTS = 20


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
    held, in_use = calibrations_of(database, project), judges_in_use(database, project)
    opposed = disagreements(labelled_answers(database, project), labels_of(database, project))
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
        human_labels=count_human_labels(database, project),
    )


@pages.get("/labels.jsonl")
def export_labels(hub: Hub, project: ProjectName) -> Download:
    get_project(hub.database, project)
    lines = (msgspec.json.encode(label).decode() + "\n" for label in labels_of(hub.database, project))
    return download("labels.jsonl", "application/jsonl", lines)
