"""Users' Markdown as part of a page, which has none of the files that lay beside it in the repository."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from goldgate.phrasing import printable

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_ABSOLUTE = re.compile(r"[a-z][a-z0-9+.-]*:|//", re.IGNORECASE)


def markdown(text: str, on_hub: bool = True) -> Markup:
    """HTML in it stays text, and its headings stay below the page's own."""
    tokens = _MARKDOWN.parse(printable(text))
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h4"
        # The pages' security policy allows no inline style.
        if token.attrs.pop("style", None) == "text-align:right":
            token.attrs["class"] = "num"
        if token.children:
            token.children = _without_dead_links(_images_as_links(token.children), on_hub)
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def _images_as_links(tokens: list[Token]) -> list[Token]:
    """An image would be fetched from outside, and would tell its host who reads the page."""
    shown, in_link = [], False
    for token in tokens:
        if token.type in ("link_open", "link_close"):
            in_link = token.type == "link_open"
        if token.type != "image":
            shown.append(token)
            continue
        label = _text(f"Image: {token.content}" if token.content else "Image")
        if in_link or str(token.attrs["src"]).lower().startswith("data:"):
            shown.append(label)
        else:
            opening = Token("link_open", "a", 1, attrs={"href": token.attrs["src"]})
            shown += [opening, label, Token("link_close", "a", -1)]
    return shown


def _without_dead_links(tokens: list[Token], on_hub: bool) -> list[Token]:
    """A link into the repository leads nowhere from here, so it becomes its text and its path."""
    shown, dead = [], None
    for token in tokens:
        if token.type == "link_open":
            address = str(token.attrs["href"])
            leads_on = _ABSOLUTE.match(address) or (on_hub and address.startswith("/projects/"))
            dead = None if leads_on else _MARKDOWN.normalizeLinkText(address)
        if dead is None or token.type not in ("link_open", "link_close"):
            shown.append(token)
        elif token.type == "link_close" and dead:
            shown += [_text(" ("), Token("code_inline", "code", 0, content=printable(dead)), _text(")")]
    return shown


def _text(content: str) -> Token:
    return Token("text", "", 0, content=content)
