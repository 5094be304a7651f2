"""Parses HTML into the flat list of elements that the accessibility rules read."""

from dataclasses import dataclass
from html.parser import HTMLParser

_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
_UNSPOKEN = {"script", "style", "template"}
_MAX_DEPTH = 512


@dataclass(slots=True)
class Element:
    tag: str
    attributes: dict[str, str]
    line: int
    hidden: bool
    """From screen readers, by its own attributes or an ancestor's."""
    label: "Element | None"
    """The <label> around it."""
    has_text: bool = False
    """A screen reader would say something for its content."""

    def has(self, *names: str) -> bool:
        return any(self.attributes.get(name, "").strip() for name in names)

    def keyword(self, name: str) -> str:
        return self.attributes.get(name, "").strip().lower()


def parse_elements(html: str) -> list[Element]:
    parser = _Parser()
    # Not closed: browsers drop a tag that never ends, and close() takes quadratic time to keep it as text.
    parser.feed(html)
    return parser.elements


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.elements: list[Element] = []
        self._open: list[Element] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        # Browsers keep the first of two attributes with one name.
        attributes = {name: value or "" for name, value in reversed(attrs)}
        element = Element(tag, attributes, self.getpos()[0], hidden=False, label=None)
        element.hidden = (
            tag in _UNSPOKEN or "hidden" in attributes or element.keyword("aria-hidden") == "true"
        )
        if self._open:
            parent = self._open[-1]
            element.hidden |= parent.hidden
            element.label = parent if parent.tag == "label" else parent.label
        self.elements.append(element)
        if not element.hidden and (element.has("aria-label") or (tag == "img" and element.has("alt"))):
            self._mark_spoken(hidden=False)
        # Browsers stop nesting at this depth too.
        if tag not in _VOID and len(self._open) < _MAX_DEPTH:
            self._open.append(element)

    def handle_endtag(self, tag: str) -> None:
        for depth in reversed(range(len(self._open))):
            if self._open[depth].tag == tag:
                del self._open[depth:]
                return

    def handle_data(self, data: str) -> None:
        if data.strip() and self._open:
            self._mark_spoken(self._open[-1].hidden)

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Browsers read "<![" as a comment, where older Pythons raise AssertionError."""
        return self.parse_bogus_comment(i)

    def _mark_spoken(self, hidden: bool) -> None:
        for element in reversed(self._open):
            if element.has_text or element.hidden != hidden:
                return
            element.has_text = True
            if element.tag in ("select", "textarea"):
                return  # A control's options or value do not name it.
