"""Reads a page of the manual: its fenced blocks, inline code, links and anchors."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    marks: dict[str, str]
    """The words after the language: `manual` gives {"manual": ""}, and `title=a.py` {"title": "a.py"}."""
    text: str


class Page:
    def __init__(self, path: Path):
        self.path = path
        self._tokens = MarkdownIt("commonmark").enable("table").parse(path.read_text(encoding="utf-8"))
        self._inline = [child for token in self._tokens for child in token.children or ()]

    def blocks(self):
        for token in self._tokens:
            if token.type == "fence":
                language, *words = token.info.split() or [""]
                marks = dict(word.partition("=")[::2] for word in words)
                yield Block(f"{self.path.name}:{token.map[0] + 1}", language, marks, token.content)

    def shell_text(self):
        """Whatever may hold a command: `sh` blocks, indented blocks and inline code."""
        code = [
            one.content for one in self._tokens + self._inline if one.type in ("code_block", "code_inline")
        ]
        return [block.text for block in self.blocks() if block.language == "sh"] + code

    def anchors(self):
        headings = [
            self._tokens[n + 1] for n, token in enumerate(self._tokens) if token.type == "heading_open"
        ]
        titles = ["".join(child.content for child in heading.children) for heading in headings]
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}

    def broken_links(self):
        addresses = [child.attrs.get("href") or child.attrs.get("src") for child in self._inline]
        return [address for address in addresses if address and not self._resolves(urlsplit(address))]

    def _resolves(self, address):
        if address.scheme:
            return True
        target = self.path.parent / unquote(address.path) if address.path else self.path
        return target.exists() and (
            not address.fragment or unquote(address.fragment) in Page(target).anchors()
        )
