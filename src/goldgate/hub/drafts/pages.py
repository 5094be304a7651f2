"""The list of drafts and their form. It works without JavaScript; with it, checks are tried on each edit."""

from contextlib import suppress
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from starlette.responses import Response

from goldgate.hub.access.visitor import Visitor
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import drafts
from goldgate.hub.drafts.form import MENU, DraftForm, form_faults, with_plain_newlines
from goldgate.hub.drafts.stored import StoredDraft, add_draft, edit_draft, find_drafts, get_draft, set_state
from goldgate.hub.drafts.trial import CheckTrial, try_checks
from goldgate.hub.errors import NotFoundError
from goldgate.hub.projects import get_project
from goldgate.hub.runs.history import suite_names
from goldgate.hub.runs.stored import get_run, results_of_case
from goldgate.hub.web.paging import PageQuery, paged
from goldgate.hub.web.parameters import ProjectName
from goldgate.hub.web.responses import Page, page, see_other
from goldgate.hub.web.routing import RouteGroup
from goldgate.hub.web.templating import project_url
from goldgate.phrasing import quote
from goldgate.records.drafts import OPEN_STATES, DraftState
from goldgate.records.responses import as_text
from goldgate.records.results import Result, final_response, transcript_of

pages = RouteGroup("/projects/{project}/drafts")

_CLOSED_STATES: tuple[DraftState, ...] = ("merged", "discarded")


class DraftListQuery(PageQuery, frozen=True):
    show: Literal["open", "closed"] = "open"
    saved: str = ""


class DraftSource(Struct, frozen=True):
    run: str = ""
    case: str = ""
    repeat: int | None = None


class DraftSubmission(DraftForm, frozen=True, kw_only=True):
    intent: Literal["try", "save"] = "try"
    draft: str = ""
    """Empty for a new one."""
    version: Annotated[int, Meta(ge=0, lt=2**31 - 1)] = 0


class StateChange(Struct, frozen=True):
    state: Literal["waiting", "discarded"]


@pages.get()
def show_drafts(database: Database, visitor: Visitor, project: ProjectName, query: DraftListQuery) -> Page:
    get_project(database, project)
    states = OPEN_STATES if query.show == "open" else _CLOSED_STATES
    found = find_drafts(database, project, states, query.rows, drafts.c.written_at.desc())
    rows = paged(found, query.page, show=query.show)
    return page("drafts/list.html", visitor, project=project, drafts=rows, query=query, menu=MENU)


@pages.get("/new", needs="push")
def start_draft(database: Database, visitor: Visitor, project: ProjectName, query: DraftSource) -> Page:
    form = _form_from_run(database, project, query) if query.run else DraftForm()
    return _Editor(database, visitor, project, form).page()


@pages.post("/new")
def submit_draft(
    database: Database, visitor: Visitor, project: ProjectName, form: DraftSubmission
) -> Response:
    """Every form is sent here, so that none is lost for want of its draft."""
    typed = with_plain_newlines(DraftForm(**{key: getattr(form, key) for key in DraftForm.__struct_fields__}))
    editor = _Editor(database, visitor, project, typed, form.draft, form.version)
    if form.intent == "try":
        return editor.page()
    faults = form_faults(typed)
    faults += [
        f"Check {number}: {trial.reason}"
        for number, trial in enumerate(editor.trials, 1)
        if trial.outcome == "invalid"
    ]
    if faults:
        return editor.page(400, faults)
    saved = form.draft or add_draft(database, project, typed, visitor.name)
    if form.draft and not edit_draft(database, project, saved, form.version, typed, visitor.name):
        theirs = get_draft(database, project, saved)
        if theirs.form != typed:
            # Saving again is then a choice: over their version, or as a new draft beside a merged one.
            is_merged = theirs.view.state == "merged"
            editor.draft_id, editor.version = ("", 0) if is_merged else (saved, theirs.view.version)
            return editor.page(409, theirs=theirs)
    return see_other(project_url(project, "drafts", saved=saved))


@pages.get("/{draft_id}", needs="push")
def show_draft(database: Database, visitor: Visitor, project: ProjectName, draft_id: str) -> Page:
    view, form = get_draft(database, project, draft_id)
    return _Editor(database, visitor, project, form, view.id, view.version).page(state=view.state)


@pages.post("/{draft_id}")
def change_state(database: Database, project: ProjectName, draft_id: str, form: StateChange) -> Response:
    set_state(database, project, draft_id, form.state)
    return see_other(project_url(project, "drafts"))


class _Editor:
    """A form, with its checks tried."""

    def __init__(
        self,
        database: Database,
        visitor: Visitor,
        project: str,
        form: DraftForm,
        draft_id: str = "",
        version: int = 0,
    ) -> None:
        self._database, self._visitor, self._project, self._form = database, visitor, project, form
        self.draft_id, self.version = draft_id, version
        self._source: Result | None = None
        with suppress(NotFoundError):  # The run may have passed its retention.
            if form.run:
                self._source = _result(database, project, DraftSource(form.run, form.case, form.repeat))
        self.trials = try_checks(form, final_response(self._source) if self._source else None)

    def page(
        self,
        status: int = 200,
        faults: list[str] | None = None,
        theirs: StoredDraft | None = None,
        state: DraftState | None = None,
    ) -> Page:
        form = self._form
        rows = [(key, text, trial) for (key, text), trial in zip(form.checks, self.trials, strict=True)]
        if not rows or rows[-1][2].outcome != "blank":
            rows.append(("", "", CheckTrial("blank")))
        suites = suite_names(self._database, self._project)
        return page(
            "drafts/form.html",
            self._visitor,
            status,
            project=self._project,
            form=form,
            draft_id=self.draft_id,
            draft_version=self.version,
            state=state,
            source=self._source,
            suites=suites and sorted({*suites, form.suite} - {""}),
            menu=MENU,
            rows=rows,
            faults=faults,
            theirs=theirs,
        )


def _result(database: Database, project: str, source: DraftSource) -> Result:
    """With no repeat named, the one that did worst: that is the answer to write a case about."""
    results = results_of_case(database, get_run(database, project, source.run), source.case)
    if not (found := [result for result in results if source.repeat in (None, result.repeat)]):
        raise NotFoundError(f"The run has no result for the case {quote(source.case)}.")
    return min(found, key=lambda result: (final_response(result) is None, getattr(result, "score", 0)))


def _form_from_run(database: Database, project: str, source: DraftSource) -> DraftForm:
    result = _result(database, project, source)
    said = [step.content for step in transcript_of(result) if step.kind == "user"]
    # Only scripted turns count: an agent's trace may hold user messages of its own making.
    messages = [*said[: len(result.turns)], result.input]
    is_json = not all(isinstance(message, str | None) for message in messages)
    *earlier, last = (_json(message) if is_json else as_text(message) for message in messages)
    response = final_response(result)
    return with_plain_newlines(
        DraftForm(
            suite=get_run(database, project, source.run).header.suite,
            earlier=earlier,
            input=last,
            input_is_json=is_json,
            tags=", ".join(result.tags),
            answer=response.text if response else "",
            run=source.run,
            case=result.id,
            repeat=result.repeat,
        )
    )


def _json(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value)).decode()
