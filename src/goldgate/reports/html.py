"""A document as one HTML file with no script and no outside asset."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from goldgate.phrasing import dollars, points, printable, shorten
from goldgate.records.responses import as_text
from goldgate.reports.document import Causes, Document, Section
from goldgate.reports.transcript_view import transcript_views, view_of

if TYPE_CHECKING:
    from jinja2 import Environment
    from markupsafe import Markup

_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"')


def render(document: Document) -> Iterator[str]:
    blocks = (block for section in document.sections for block in section.blocks)
    filters = max((len(block.rows) for block in blocks if isinstance(block, Causes)), default=0)
    page = environment().get_template("document.html")
    return page.generate(document=document, sections=document.sections, filters=filters)


def render_sections(
    sections: Iterable[Section], case_links: Callable[[str, str], dict[str, str]] | None = None
) -> str:
    """For the hub. `case_links` gives addresses by their text, for a run's label and a case's id."""
    return environment().get_template("sections.html").render(sections=sections, case_links=case_links)


def render_for_notebook(document: Document) -> str:
    return environment().get_template("notebook.html").render(document=document, sections=document.sections)


def _text(value: object, limit: int = 20_000) -> str:
    return shorten(as_text(value), limit)


def _isolate_quotes(reason: str) -> "Markup":
    """Right-to-left text keeps its order when an English sentence quotes it."""
    from markupsafe import Markup

    def quoted(text: str) -> str:
        return f'"{text}"' if text.isascii() else Markup('"<bdi>%s</bdi>"') % text

    parts = _QUOTED.split(printable(reason))
    return Markup().join(quoted(part) if n % 2 else part for n, part in enumerate(parts))


def environment() -> "Environment":
    """For the templates in reports/templates. Every value is escaped and made printable."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    made = Environment(
        loader=PackageLoader("goldgate.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    made.filters.update(points=points, dollars=dollars, text=_text, isolate_quotes=_isolate_quotes)
    made.globals.update(transcript_views=transcript_views, view_of=view_of)
    made.tests["block"] = lambda block, name: type(block).__name__ == name
    return made
