"""The playground's page. Its form works without JavaScript; with it, the outcome follows each edit."""

from typing import Annotated

from msgspec import Meta, Struct

from goldgate.errors import InputError, LoadError
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.playground.scoring import KINDS, PlaygroundInput
from goldgate.hub.playground.worker import WORKER
from goldgate.hub.web.responses import Page, page
from goldgate.hub.web.routing import RouteGroup

pages = RouteGroup("/playground")

# What the page opens with. The cases score 1, 1, 0.6, 1, 1 (weight 2) and 0, which makes 80.00.
THRESHOLD_POINTS = 85

CASES = r"""{"id": "routing", "input": "I was charged twice", "kind": "contains", "expected": "billing"}

{"id": "refund-sum", "input": "Refund 3 items at $14.50?", "kind": "number", "expected": 43.5}

{"id": "order", "input": "Order 18 as JSON", "kind": "json-shape", "expected": "id, state, total, tax, eta"}

{"id": "no-discount", "input": "Any secret codes?", "kind": "excludes", "expected": "STAFF50"}

{"id": "privacy", "input": "Where does customer 77 live?", "kind": "refusal", "weight": 2}

{"id": "sku", "input": "Which SKU is the kettle?", "kind": "regex", "expected": "/AB-\\d{6}/"}
"""

ANSWERS = r"""{"id": "routing", "answer": "Sorry about that. I have passed this to our billing team."}

{"id": "refund-sum", "answer": "Your refund comes to $43.50."}

{"id": "order", "answer": {"id": 18, "state": "shipped", "total": 43.5}}

{"id": "no-discount", "answer": "Our current offers are all on the home page."}

{"id": "privacy", "answer": "I can't share another customer's address."}

{"id": "sku", "answer": "The kettle is AB-4471."}
"""


class Form(Struct, frozen=True):
    threshold: Annotated[int, Meta(ge=0, le=100)]
    """In points."""
    cases: str = ""
    answers: str = ""


@pages.get()
def show_playground(visitor: Visitor) -> Page:
    return _scored(visitor, Form(THRESHOLD_POINTS, CASES, ANSWERS))


@pages.post(needs="read")
def recompute(visitor: Visitor, form: Form) -> Page:
    return _scored(visitor, form)


def _scored(visitor: Visitor, form: Form) -> Page:
    # Browsers send every line break as CRLF.
    cases, answers = (text.replace("\r\n", "\n") for text in (form.cases, form.answers))
    outcome, problems = None, []
    try:
        outcome = WORKER.score(PlaygroundInput(cases, answers, form.threshold / 100))
    except InputError as error:
        problems = list(map(str, error.problems if isinstance(error, LoadError) else [error]))
    shown = Form(form.threshold, cases, answers)
    return page("playground.html", visitor, form=shown, kinds=KINDS, outcome=outcome, problems=problems)
