"""The filters that the hub's templates have beside those of `reports.html`."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from markupsafe import Markup, escape

from goldgate import phrasing
from goldgate.hub.web.prose import markdown
from goldgate.phrasing import counted, duration, percent, printable
from goldgate.reports.calibration import proportion_text, rubric_name
from goldgate.reports.facts import revision_text


def moment(when: datetime) -> str:
    return f"{when.astimezone(UTC):%Y-%m-%d %H:%M}"


def signed(delta: float) -> str:
    """A difference on the 0..1 scale, in points."""
    return phrasing.signed(delta).replace("-", "−") if delta else "0.00"


def sentence(text: str) -> Markup:
    """One of goldgate's own messages, with its `commands` set as code."""
    parts = printable(text).split("`")
    if len(parts) % 2 == 0:
        return escape(printable(text))
    return Markup().join(Markup("<code>%s</code>") % part if n % 2 else part for n, part in enumerate(parts))


FILTERS: dict[str, Callable[..., Any]] = {
    "counted": counted,
    "duration": duration,
    "kappa": "{:.2f}".format,
    "markdown": markdown,
    "moment": moment,
    "number": "{:,}".format,
    "percent": percent,
    "proportion": proportion_text,
    "revision": revision_text,
    "rubric_name": rubric_name,
    "sentence": sentence,
    "signed": signed,
}
