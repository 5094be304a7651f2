"""Accessibility markers in an HTML answer. They are necessary for an accessible page, not sufficient."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from html.parser import HTMLParser
from typing import Any, NamedTuple

from goldgate.checks.base import Check, Context, Finding
from goldgate.checks.folding import searchable
from goldgate.checks.prose import code_blocks, without_code
from goldgate.checks.text import names_of
from goldgate.errors import did_you_mean
from goldgate.phrasing import listed, one_line, quote, shorten
from goldgate.records.responses import Response

_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
_UNSPOKEN = {"script", "style", "template"}
_MAX_DEPTH = 512

_BUTTON_INPUTS = ("button", "submit", "reset", "image")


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


class AccessibleHtml(Check, frozen=True, kw_only=True):
    expected: Any = None
    """Rules that must apply and hold. By default, every rule that applies must hold."""

    def __post_init__(self) -> None:
        for name in self._named_rules():
            if name not in _RULES:
                raise ValueError(
                    f'"{name}" is not among the rules {", ".join(_RULES)}.{did_you_mean(name, _RULES)}'
                )

    def evaluate(self, response: Response, context: Context) -> Finding:
        page = _HtmlDocument(parse_elements(_html_in(searchable(response.answer))))
        if not page.elements:
            return Finding(0.0, f"found no HTML in {quote(response.text)}")
        rules = self._named_rules() or [name for name, rule in _RULES.items() if page.subjects(rule)]
        if not rules:
            return Finding(0.0, "found no page, image, form control, button or link to check")
        faults = [fault for name in rules if (fault := page.fault(_RULES[name]))]
        return Finding(
            (len(rules) - len(faults)) / len(rules), "; ".join(faults) or f"it meets {listed(rules)}"
        )

    def expectation(self) -> str:
        return "to be accessible HTML"

    def _named_rules(self) -> list[str]:
        return [] if self.expected in (None, "", True) else names_of(self.expected)


def _html_in(answer: str) -> str:
    """Prose around the markup may mention tags, so fenced HTML is read alone where there is any."""
    blocks = [code for language, code in code_blocks(answer) if language in ("html", "xhtml", "xml", "")]
    if blocks:
        return "\n".join(blocks)
    return answer if answer.lstrip().startswith("<") else without_code(answer)


class _Rule(NamedTuple):
    subject: str
    lack: str
    applies: Callable[[Element], bool]
    holds: Callable[[Element, "_HtmlDocument"], bool]


class _HtmlDocument:
    def __init__(self, elements: list[Element]) -> None:
        self.elements = elements
        self.root = next((element for element in elements if element.tag == "html"), None)
        self._by_id = {
            element.attributes["id"]: element for element in reversed(elements) if element.has("id")
        }
        self._labelled_ids = {
            element.attributes["for"]
            for element in elements
            if element.tag == "label" and element.has("for") and element.has_text and not element.hidden
        }

    def subjects(self, rule: _Rule) -> list[Element]:
        return [element for element in self.elements if not element.hidden and rule.applies(element)]

    def fault(self, rule: _Rule) -> str | None:
        subjects = self.subjects(rule)
        if not subjects:
            return f"found no {rule.subject}"
        faulty = [_describe(element) for element in subjects if not rule.holds(element, self)]
        return f"no {rule.lack} on {listed(faulty, 3)}" if faulty else None

    def names(self, element: Element) -> bool:
        """Whether ARIA or a title gives `element` a name."""
        sources = (self._by_id.get(name) for name in element.attributes.get("aria-labelledby", "").split())
        return element.has("aria-label", "title") or any(source and source.has_text for source in sources)

    def labels(self, element: Element) -> bool:
        own_id = element.attributes.get("id", "")
        if own_id in self._labelled_ids and self._by_id[own_id] is element:
            return True
        around = element.label
        return around is not None and around.has_text and not around.has("for")


def _describe(element: Element) -> str:
    key = next((name for name in ("id", "name", "src", "href") if element.has(name)), None)
    attribute = f" {key}={quote(element.attributes[key], 40)}" if key else ""
    return f"<{one_line(shorten(element.tag, 40))}{attribute}> (line {element.line})"


def _is_control(element: Element) -> bool:
    if element.tag == "input":
        return element.keyword("type") not in ("hidden", *_BUTTON_INPUTS)
    return element.tag in ("select", "textarea")


def _is_button(element: Element) -> bool:
    if element.tag == "input":
        return element.keyword("type") in _BUTTON_INPUTS
    return element.tag == "button" or element.keyword("role") == "button"


def _has_alternative(image: Element, page: _HtmlDocument) -> bool:
    is_decoration = image.attributes.get("alt") == "" or image.keyword("role") in ("none", "presentation")
    return is_decoration or image.has("alt") or page.names(image)


def _has_name(element: Element, page: _HtmlDocument) -> bool:
    if element.tag != "input":
        return element.has_text or page.names(element)
    kind = element.keyword("type")
    has_default = kind in ("submit", "reset") and "value" not in element.attributes
    return has_default or element.has("alt" if kind == "image" else "value") or page.names(element)


def _has_language(element: Element, page: _HtmlDocument) -> bool:
    """A <body> whose <html> tag was left out has no language either."""
    root = page.root
    if root is not None and element is not root:
        return True
    return root is not None and bool(re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{1,8})*", root.keyword("lang")))


_RULES = {
    "language": _Rule(
        "<html> element", "language", lambda element: element.tag in ("html", "body"), _has_language
    ),
    "alt-text": _Rule(
        "image",
        "alt text",
        lambda element: element.tag == "img" or element.keyword("role") == "img",
        _has_alternative,
    ),
    "labels": _Rule(
        "form control",
        "label",
        _is_control,
        lambda element, page: page.labels(element) or page.names(element),
    ),
    "button-names": _Rule("button", "name", _is_button, _has_name),
    "link-names": _Rule(
        "link", "name", lambda element: element.tag == "a" and "href" in element.attributes, _has_name
    ),
}
