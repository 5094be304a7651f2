"""Blind labelling. Its template is given a BlindAnswer alone, so it cannot show what a judge said."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace
from starlette.responses import Response

from goldgate.analysis.calibration import labelling_progress
from goldgate.analysis.labelling import BlindAnswer, JudgedAnswer, labelling_queue, own_labels
from goldgate.errors import InconclusiveError, InputError, LoadError
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.db.database import Database
from goldgate.hub.errors import RefusedError
from goldgate.hub.judges.calibrating import add_labels, calibrations_of
from goldgate.hub.judges.labels import labels_of
from goldgate.hub.judges.verdicts import is_on_record, judges_in_use, recent_answers, with_texts
from goldgate.hub.projects import get_project
from goldgate.hub.state import Hub
from goldgate.hub.web.parameters import ProjectName
from goldgate.hub.web.request import Upload
from goldgate.hub.web.responses import Download, Page, csv_download, page, see_other
from goldgate.hub.web.routing import RouteGroup
from goldgate.hub.web.templating import project_url
from goldgate.phrasing import counted
from goldgate.reading.rows import FORMATS
from goldgate.records.calibration import LabelBatch
from goldgate.records.labels import LABEL_SCHEMA, AnswerKey, Label, LabelSource
from goldgate.reports.calibration import family_hint, progress_text
from goldgate.reports.label_sheet import Sheet, labeller_name, labeller_sections, read_sheet, sheet_lines

pages = RouteGroup("/projects/{project}/labelling")

_SHEET_ROWS = 100


class Labeller(Struct, frozen=True):
    by: str = ""


class Place(Labeller, frozen=True):
    skip: Annotated[int, Meta(ge=0)] = 0
    key: str = ""
    """An answer to show again."""
    last: str = ""
    """The one just labelled."""


class LabelForm(Struct, frozen=True):
    by: str
    key: str
    label: Literal["pass", "fail"]
    note: Annotated[str, Meta(max_length=2_000)] = ""
    skip: Annotated[int, Meta(ge=0)] = 0


class SheetForm(Struct, frozen=True):
    by: str
    source: LabelSource
    file: Upload


@pages.get(needs="push")
def show_labelling(hub: Hub, visitor: Visitor, project: ProjectName, query: Place) -> Page:
    database, skipped, key, last = hub.database, query.skip, query.key, query.last
    if not query.by.strip():
        return _start_page(database, visitor, project)
    by = labeller_name(query.by)
    get_project(database, project)
    answers, labels = recent_answers(database, project), labels_of(database, project)
    queue = labelling_queue(answers, labels, by)
    wanted = _answer_key(key) if key else queue[skipped % len(queue)].key if queue else None
    answer = with_texts(database, project, wanted).blind if wanted else None
    return page(
        "labelling.html",
        visitor,
        project=project,
        by=by,
        answer=answer,
        sections=answer and labeller_sections(answer),
        earlier=wanted and own_labels(labels, by).get(wanted),
        waiting=len(queue),
        progress=_progress(database, project, answers, labels)[0],
        skipped=skipped,
        skip_url=project_url(project, "labelling", by=by, skip=skipped if key else skipped + 1),
        back_url=last and project_url(project, "labelling", by=by, skip=skipped, key=last),
    )


@pages.post()
def save_label(hub: Hub, visitor: Visitor, project: ProjectName, form: LabelForm) -> Response:
    key, by = with_texts(hub.database, project, _answer_key(form.key)).blind.key, labeller_name(form.by)
    label = Label(
        schema=LABEL_SCHEMA,
        **key._asdict(),
        passed=form.label == "pass",
        by=by,
        source="person",
        labelled_at=datetime.now(UTC),
        note=form.note.strip() or None,
    )
    add_labels(hub, visitor, project, LabelBatch(labels=[label]))
    return see_other(project_url(project, "labelling", by=by, skip=form.skip, last=str(key)))


@pages.get("/sheet.csv", needs="push")
def export_sheet(hub: Hub, project: ProjectName, query: Labeller) -> Download:
    queue = _queue(hub.database, project, query.by.strip() or None)[:_SHEET_ROWS]
    answers = [with_texts(hub.database, project, answer.key).blind for answer in queue]
    return csv_download(f"{project}-to-label.csv", sheet_lines(answers))


@pages.post("/sheet")
def import_sheet(hub: Hub, visitor: Visitor, project: ProjectName, form: SheetForm) -> Page:
    database, by = hub.database, labeller_name(form.by)
    get_project(database, project)
    try:
        sheet = _read_upload(database, project, form, by)
        sheet.refuse_if_useless()
    except LoadError as error:
        problems = [str(problem._replace(file=form.file.filename)) for problem in error.problems]
        return _start_page(database, visitor, project, form, problems=problems)
    except (InputError, InconclusiveError) as error:
        return _start_page(database, visitor, project, form, problems=[str(error)])
    add_labels(hub, visitor, project, LabelBatch(labels=sheet.labels))
    labels, blank = counted(len(sheet.labels), "label"), counted(sheet.blank, "row")
    done = "" if sheet.is_outdated else f"Imported {labels} by {by} ({form.source}); {blank} blank."
    return _start_page(database, visitor, project, form, done=done, warnings=sheet.warnings)


def _start_page(
    database: Database,
    visitor: Visitor,
    project: str,
    form: SheetForm | None = None,
    *,
    done: str = "",
    warnings: Sequence[str] = (),
    problems: Sequence[str] = (),
) -> Page:
    get_project(database, project)
    answers, labels = recent_answers(database, project), labels_of(database, project)
    progress, hint = _progress(database, project, answers, labels)
    return page(
        "labelling_start.html",
        visitor,
        400 if problems else 200,
        project=project,
        waiting=len(labelling_queue(answers, labels)),
        progress=progress,
        hint=hint,
        sheet_rows=_SHEET_ROWS,
        by=form.by if form else "",
        source=form.source if form else "person",
        done=done,
        warnings=warnings,
        problems=problems,
    )


def _progress(
    database: Database, project: str, answers: Sequence[JudgedAnswer], labels: Sequence[Label]
) -> tuple[str, str]:
    """How far there is to go, and any advice on rubrics that have too few answers."""
    stored = (view.calibration for view in calibrations_of(database, project).values())
    progress = labelling_progress(answers, labels, stored)
    return progress_text(progress), family_hint(progress.too_small) if progress.too_small else ""


def _queue(database: Database, project: str, by: str | None) -> list[BlindAnswer]:
    get_project(database, project)
    return labelling_queue(recent_answers(database, project), labels_of(database, project), by)


def _read_upload(database: Database, project: str, form: SheetForm, by: str) -> Sheet:
    suffix = Path(form.file.filename).suffix.lower()
    in_use = {judge.rubric_hash for judge in judges_in_use(database, project).values()}
    on_record = partial(is_on_record, database, project)

    def is_current(key: AnswerKey) -> bool:
        return key.rubric_hash in in_use and on_record(key)

    with TemporaryDirectory() as scratch:
        copy = Path(scratch, "sheet" + (suffix if suffix in FORMATS else ".csv"))
        copy.write_bytes(form.file.content)
        sheet = read_sheet(str(copy), by, form.source, datetime.now(UTC), is_current, on_record)
    return replace(sheet, name=form.file.filename)


def _answer_key(text: str) -> AnswerKey:
    parts = text.split("-", 2)
    if len(parts) < 3 or not text.isprintable():
        raise RefusedError("The address names no answer. Start again from the labelling page.")
    return AnswerKey(*parts)
