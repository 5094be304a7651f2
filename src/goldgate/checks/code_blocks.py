"""Markdown's fenced code blocks and code spans within an answer."""

import re

# A block that is never closed runs to the end, as in CommonMark.
_BLOCK = re.compile(r"(?ms)^[ \t]*+(`{3,}+|~{3,}+)([^`\n]*+)\n(.*?)(?:^[ \t]*+\1[`~]*+[ \t\r]*+$|\Z)")
_SPAN = re.compile(r"`[^`\n]++`")


def code_blocks(text: str) -> list[tuple[str, str]]:
    """The language, in lower case, and the content of each block."""
    return [(language.strip().lower(), content) for _, language, content in _BLOCK.findall(text)]


def without_code_blocks(text: str) -> str:
    return _BLOCK.sub("", text)


def without_code(text: str) -> str:
    return _SPAN.sub("", without_code_blocks(text))
