"""Keeps drafts, and serves them to `goldgate pull`. None is ever deleted but with its project."""

import re
from collections.abc import Collection
from datetime import UTC, datetime
from itertools import count
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Row, select, update

from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import drafts
from goldgate.hub.drafts.form import DraftForm, row_of
from goldgate.hub.errors import NotFoundError
from goldgate.hub.projects import ensure_project, get_project
from goldgate.hub.web.parameters import PROJECT_API, LongPaging, Paging, ProjectName
from goldgate.hub.web.routing import RouteGroup
from goldgate.phrasing import quote
from goldgate.records.drafts import OPEN_STATES, DraftProgress, DraftState, DraftView
from goldgate.records.hashes import content_hash
from goldgate.redaction import redact_json

api = RouteGroup(PROJECT_API + "/drafts", tag="Drafts")


class StoredDraft(NamedTuple):
    view: DraftView
    form: DraftForm


@api.get(needs="push")
def list_drafts(database: Database, project: ProjectName, query: LongPaging) -> list[DraftView]:
    """List the drafts that are neither merged nor discarded, oldest first."""
    get_project(database, project)
    found = find_drafts(database, project, OPEN_STATES, query, drafts.c.written_at.asc())
    return [draft.view for draft in found]


@api.post("/progress")
def note_progress(database: Database, project: ProjectName, body: list[DraftProgress]) -> None:
    """Say which drafts are in a suite file now. A merged one is no longer listed."""
    with database.writing() as connection:
        for step in body:
            still = (drafts.c.version == step.version) & drafts.c.state.in_(OPEN_STATES)
            connection.execute(update(drafts).where(_named(project, step.id), still).values(state=step.state))


def find_drafts(
    database: Database,
    project: str,
    states: Collection[DraftState],
    paging: Paging,
    order: ColumnElement[Any],
) -> list[StoredDraft]:
    query = select(drafts).where(drafts.c.project == project, drafts.c.state.in_(states))
    return list(map(_stored, database.rows(paging.of(query.order_by(order, drafts.c.id)))))


def get_draft(database: Database, project: str, draft_id: str) -> StoredDraft:
    if row := database.first(select(drafts).where(_named(project, draft_id))):
        return _stored(row)
    raise NotFoundError(f"No draft has the id {quote(draft_id)}.")


def add_draft(database: Database, project: str, form: DraftForm, by: str) -> str:
    """Returns its id, which its case keeps. The same form sent twice makes one draft."""
    written = _written(form, by)
    kept: DraftForm = written["form"]
    words = re.findall(r"[^\W_]+", (kept.description.strip() or kept.input).lower())
    # The hash keeps ids apart from each other, and from those in suite files, which the hub cannot see.
    stem = "-".join(words[:5])[:40].strip("-") or "case"
    with database.writing() as connection:
        ensure_project(database, connection, project)
        for attempt in count():
            draft_id = f"{stem}-{content_hash([msgspec.to_builtins(kept), attempt])[:6]}"
            row = {"project": project, "id": draft_id, "version": 1} | written
            connection.execute(database.insert(drafts).on_conflict_do_nothing(), row)
            holder = connection.execute(select(drafts).where(_named(project, draft_id))).one()
            if holder.form == kept and holder.state in OPEN_STATES:
                break
    return draft_id


def edit_draft(
    database: Database, project: str, draft_id: str, version: int, form: DraftForm, by: str
) -> bool:
    """False where someone else has saved it since `version`, or it is merged. A discarded one reopens."""
    unchanged = (drafts.c.version == version) & (drafts.c.state != "merged")
    change = update(drafts).where(_named(project, draft_id), unchanged)
    with database.writing() as connection:
        return bool(connection.execute(change.values(version=version + 1, **_written(form, by))).rowcount)


def set_state(database: Database, project: str, draft_id: str, state: DraftState) -> None:
    get_draft(database, project, draft_id)
    with database.writing() as connection:
        connection.execute(update(drafts).where(_named(project, draft_id)).values(state=state))


def _named(project: str, draft_id: str) -> ColumnElement[bool]:
    return (drafts.c.project == project) & (drafts.c.id == draft_id)


def _written(form: DraftForm, by: str) -> dict[str, Any]:
    form = msgspec.convert(redact_json(msgspec.to_builtins(form)), DraftForm)
    when = datetime.now(UTC)
    return {"state": "waiting", "written_by": by, "written_at": when, "form": form, "suite_row": row_of(form)}


def _stored(row: Row[Any]) -> StoredDraft:
    view = DraftView(
        id=row.id,
        suite=row.form.suite.strip(),
        case={"id": row.id} | row.suite_row,
        made_from=row.form.case or None,
        state=row.state,
        version=row.version,
        written_by=row.written_by,
        written_at=row.written_at,
    )
    return StoredDraft(view, row.form)
