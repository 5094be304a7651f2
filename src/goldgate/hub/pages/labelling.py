"""Blind labelling. Its template is given a BlindAnswer alone, so it cannot show what a judge said."""

from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from litestar import Router, get, post
from litestar.datastructures import UploadFile
from litestar.params import FromQuery, MultipartBody, QueryParameter, URLEncodedBody
from litestar.response import Redirect, Stream
from msgspec import Meta, Struct

from goldgate.errors import LoadError
from goldgate.evidence.labelling import BlindAnswer, labelling_queue
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.alerts import review_alerts
from goldgate.hub.api.parameters import ProjectName, TheHub, TheVisitor
from goldgate.hub.database import Database
from goldgate.hub.judges.calibrating import add_labels
from goldgate.hub.judges.labels import list_labels
from goldgate.hub.judges.verdicts import recent_answers, with_texts
from goldgate.hub.pages.responses import Page, csv_download, page
from goldgate.hub.pages.templating import project_url
from goldgate.hub.projects import get_project
from goldgate.hub.refusals import RefusedError
from goldgate.phrasing import counted
from goldgate.reading.rows import FORMATS
from goldgate.records.hub import MAX_NAME
from goldgate.records.labels import LABEL_SCHEMA, AnswerKey, Label, LabelSource
from goldgate.reports.label_sheet import read_sheet, sheet_lines

Skipped = Annotated[int, QueryParameter(name="skip", ge=0)]

_SHEET_ROWS = 100


class Verdict(Struct, frozen=True):
    by: str
    key: str
    label: Literal["pass", "fail"]
    note: Annotated[str, Meta(max_length=2_000)] = ""
    skip: Annotated[int, Meta(ge=0)] = 0


class Sheet(Struct, frozen=True):
    by: str
    source: LabelSource
    file: UploadFile


@get("/", needs="push", sync_to_thread=True)
def show_labelling(
    hub: TheHub,
    visitor: TheVisitor,
    project: ProjectName,
    by: FromQuery[str] = "",
    skipped: Skipped = 0,
    key: FromQuery[str] = "",
    last: FromQuery[str] = "",
) -> Page:
    """`key` shows an answer again, and `last` is the one just labelled."""
    database = hub.database
    if not by.strip():
        return _start_page(database, visitor, project)
    by = _name(by)
    queue = _queue(database, project, by)
    wanted = _answer_key(key) if key else queue[skipped % len(queue)].key if queue else None
    return page(
        "labelling.html",
        visitor,
        project=project,
        by=by,
        answer=wanted and with_texts(database, project, wanted).blind,
        waiting=len(queue),
        skipped=skipped,
        skip_url=project_url(project, "labelling", by=by, skip=skipped if key else skipped + 1),
        back_url=last and project_url(project, "labelling", by=by, skip=skipped, key=last),
    )


@post("/", sync_to_thread=True)
def save_label(
    hub: TheHub, visitor: TheVisitor, project: ProjectName, data: URLEncodedBody[Verdict]
) -> Redirect:
    key, by = with_texts(hub.database, project, _answer_key(data.key)).blind.key, _name(data.by)
    label = Label(
        schema=LABEL_SCHEMA,
        **key._asdict(),
        passed=data.label == "pass",
        by=by,
        source="person",
        labelled_at=datetime.now(UTC),
        note=data.note.strip() or None,
    )
    add_labels(hub.database, project, [label], visitor.name)
    review_alerts(hub, project)
    return Redirect(project_url(project, "labelling", by=by, skip=data.skip, last=str(key)), status_code=303)


@get("/sheet.csv", needs="push", sync_to_thread=True)
def export_sheet(hub: TheHub, project: ProjectName, by: FromQuery[str] = "") -> Stream:
    queue = _queue(hub.database, project, by.strip() or None)[:_SHEET_ROWS]
    answers = [with_texts(hub.database, project, answer.key).blind for answer in queue]
    return csv_download(f"{project}-to-label.csv", sheet_lines(answers))


@post("/sheet", status_code=200, sync_to_thread=True)
def import_sheet(hub: TheHub, visitor: TheVisitor, project: ProjectName, data: MultipartBody[Sheet]) -> Page:
    database, by = hub.database, _name(data.by)
    get_project(database, project)
    try:
        labels, blank = _read_upload(data, by)
    except LoadError as error:
        problems = [str(problem._replace(file=data.file.filename)) for problem in error.problems]
        return _start_page(database, visitor, project, problems=problems)
    if not labels:
        problem = f'{data.file.filename}: has no labels. Write pass or fail in the column "label".'
        return _start_page(database, visitor, project, problems=[problem])
    add_labels(database, project, labels, visitor.name)
    review_alerts(hub, project)
    done = f"Imported {counted(len(labels), 'label')} by {by} ({data.source}); {counted(blank, 'row')} blank."
    return _start_page(database, visitor, project, done=done)


def _start_page(
    database: Database, visitor: Visitor, project: str, *, done: str = "", problems: list[str] | None = None
) -> Page:
    return page(
        "labelling_start.html",
        visitor,
        400 if problems else 200,
        project=project,
        waiting=len(_queue(database, project, None)),
        sheet_rows=_SHEET_ROWS,
        done=done,
        problems=problems,
    )


def _queue(database: Database, project: str, by: str | None) -> list[BlindAnswer]:
    get_project(database, project)
    return labelling_queue(recent_answers(database, project), list_labels(database, project), by)


def _read_upload(sheet: Sheet, by: str) -> tuple[list[Label], int]:
    suffix = Path(sheet.file.filename).suffix.lower()
    with TemporaryDirectory() as scratch:
        copy = Path(scratch, "sheet" + (suffix if suffix in FORMATS else ".csv"))
        copy.write_bytes(sheet.file.file.read())
        return read_sheet(str(copy), by, sheet.source, datetime.now(UTC))


def _name(given: str) -> str:
    name = " ".join(given.split())
    if not (0 < len(name) <= MAX_NAME and name.isprintable()):
        raise RefusedError(f"Give the labeller's name, in 1 to {MAX_NAME} printable characters.")
    return name


def _answer_key(text: str) -> AnswerKey:
    parts = text.split("-", 2)
    if len(parts) < 3 or not text.isprintable():
        raise RefusedError("The address names no answer. Start again from the labelling page.")
    return AnswerKey(*parts)


router = Router(
    "/projects/{project:str}/labelling",
    route_handlers=[show_labelling, save_label, export_sheet, import_sheet],
)
