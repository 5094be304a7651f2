"""The playground. Its form works without JavaScript; with it, the outcome follows each edit."""

from typing import Annotated

from msgspec import Meta, Struct

from goldgate.errors import InputError
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.pages.responses import Page, page
from goldgate.hub.playground import samples
from goldgate.hub.playground.trial import KINDS, Trial
from goldgate.hub.playground.worker import Worker
from goldgate.hub.web.routing import Routes

routes = Routes("/playground")

_WORKER = Worker()


class Form(Struct, frozen=True):
    threshold: Annotated[int, Meta(ge=0, le=100)]
    """In points."""
    cases: str = ""
    answers: str = ""


@routes.get()
def show_playground(visitor: Visitor) -> Page:
    return _scored(visitor, Form(samples.THRESHOLD_POINTS, samples.CASES, samples.ANSWERS))


@routes.post(needs="read")
def recompute(visitor: Visitor, form: Form) -> Page:
    return _scored(visitor, form)


def _scored(visitor: Visitor, form: Form) -> Page:
    # Browsers send every line break as CRLF.
    cases, answers = (text.replace("\r\n", "\n") for text in (form.cases, form.answers))
    outcome, problems = None, []
    try:
        outcome = _WORKER.score(Trial(cases, answers, form.threshold / 100))
    except InputError as error:
        problems = str(error).split("\n")
    shown = Form(form.threshold, cases, answers)
    return page("playground.html", visitor, form=shown, kinds=KINDS, outcome=outcome, problems=problems)
