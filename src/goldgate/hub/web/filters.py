"""The templates' filters: figures and users' text as pages show them."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from goldgate import phrasing
from goldgate.phrasing import counted, dollars, duration, percent, points, printable, shorten
from goldgate.records.responses import as_text
from goldgate.reports.facts import revision_text

_LONGEST_TEXT = 20_000
# An image would be fetched from outside, and would tell its host who reads the page.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("image")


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


def markdown(text: str) -> Markup:
    """HTML in it stays text, and its headings stay below the page's own."""
    tokens = _MARKDOWN.parse(printable(text))
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h4"
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


FILTERS: dict[str, Callable[..., Any]] = {
    "counted": counted,
    "dollars": dollars,
    "duration": duration,
    "kappa": "{:.2f}".format,
    "markdown": markdown,
    "moment": moment,
    "number": "{:,}".format,
    "percent": percent,
    "points": points,
    "revision": revision_text,
    "sentence": sentence,
    "signed": signed,
    "text": lambda value, limit=_LONGEST_TEXT: shorten(as_text(value), limit),
}
