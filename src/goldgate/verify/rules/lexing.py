"""Tells code from strings and comments. Tolerant, since a hunk is seldom a whole program.

Every pattern here and in the rules either consumes what it scans or scans a bounded stretch, which is
what keeps the time linear.
"""

import re

from msgspec import Struct

from goldgate.verify.rules.file_kinds import Language

REACH = 2000
"""How far from a match any rule looks, in characters."""

_ONE_LINE = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?"""
_TRIPLE = "|".join(rf"{q * 3}(?:[^{q}\\]++|\\.|{q}(?!{q * 2}))*+(?:{q * 3})?" for q in "\"'")
_C_COMMENT = r"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_TEMPLATE = r"`(?:[^`\\$]++|\\.|\$\{(?:[^{}`]{1,200}+|`[^`]{0,400}+`|\{[^{}]{0,200}+\}){0,20}+\}|\$)*+`?"
_REGEX = r"/(?:(?<=[(,=:\[!&|?]/)|(?<=[(,=:&|?>n] /))(?:[^/\\\n\[]|\\.|\[[^\]\n]{0,80}+\]){1,200}+/"
_TOKENS: dict[Language, re.Pattern[str]] = {
    "python": re.compile(rf"(#[^\n]*+|{_TRIPLE}|{_ONE_LINE})", re.DOTALL),
    "javascript": re.compile(rf"({_C_COMMENT}|{_ONE_LINE}|{_TEMPLATE}|{_REGEX})", re.DOTALL),
    "braces": re.compile(
        rf"""({_C_COMMENT}|"(?:[^"\\\n]++|\\.)*+"?|'[^'\n]{{0,200}}+'|`[^`]*+`?)""", re.DOTALL
    ),
}
_END_OF_TEMPLATE = re.compile(r"[^`]*+`(?=[);]{1,3}\n|\n\n)")
_CODE_FOLLOWS = re.compile(r"\s*+(?:(?:return|raise|if|for|with|assert|import|from) |try:|[\w.]++(?:\(| = ))")


def _nested(depth: int) -> str:
    inner = f"|{_nested(depth - 1)}" if depth else ""
    return rf"[(\[{{](?:[^()\[\]{{}}]++{inner})*+[)\]}}]"


GROUP = _nested(6)
"""A bracket, all that it holds, and its partner."""
_STATEMENT = re.compile(rf"(?:[^()\[\]{{}}\n;\\]++|\\\n|{GROUP}|\n(?=[ \t]*+[.+]))*+")
_ASSIGNMENT = re.compile(
    r"(?:[\n;{]|const |let |var |String )[ \t]*+([\w$]++)(?:: ?[\w\[\]]{1,30}+)? ?([+:]?)=(?![=>]) *"
)
_ARGUMENT = re.compile(rf"(?:[^()\[\]{{}},]++|{GROUP})*+")


class VariableAssignment(Struct, frozen=True, gc=False):
    start: int
    value_start: int
    appends: bool


def blank_out(text: str, language: Language, from_the_top: bool) -> str:
    """The same length as `text`, with comments turned to spaces and each string to "~~~" on one line."""
    tokens = _TOKENS.get(language)
    if tokens is None:
        return text
    tail = 0 if from_the_top else _tail_of_open_token(text, language)
    parts = tokens.split(text[tail:])
    parts[1::2] = [
        " " * len(token)
        if len(token) < 2 or token.startswith(("#", "//", "/*"))
        else f'"{"~" * (len(token) - 2)}"'
        for token in parts[1::2]
    ]
    return " " * tail + "".join(parts)


def _tail_of_open_token(text: str, language: Language) -> int:
    """How much of a hunk's start is the end of a docstring or comment that opened above it."""
    if language == "javascript" and (template := _END_OF_TEMPLATE.match(text)):
        return template.end()
    if language != "python":
        end = text.find("*/")
        return end + 2 if end >= 0 and "/*" not in text[:end] and text.lstrip().startswith("*") else 0
    end = text.find('"""')
    closes = end >= 0 and text.startswith(("\n", ")", "  #"), end + 3)
    opens = not text[:end].strip() and text.count('"""') % 2 == 0 and not _CODE_FOLLOWS.match(text, end + 3)
    return end + 3 if closes and not opens and not text[:end].rstrip().endswith(tuple(":=(,\\")) else 0


def statement_end(code: str, start: int) -> int:
    found = _STATEMENT.match(code, start, start + REACH)
    return found.end() if found else start


def arguments(code: str, start: int) -> list[tuple[int, int]]:
    """The span of each item of the list that begins at `start`, just inside its bracket."""
    spans = []
    limit = start + REACH
    while found := _ARGUMENT.match(code, start, limit):
        if content := found[0].strip():
            begin = found.end() - len(found[0].lstrip())
            spans.append((begin, begin + len(content)))
        if code[found.end() : found.end() + 1] != "," or found.end() >= limit:
            break
        start = found.end() + 1
    return spans


def assignments(code: str) -> dict[str, list[VariableAssignment]]:
    """By name, in the order of the text."""
    places: dict[str, list[VariableAssignment]] = {}
    for found in _ASSIGNMENT.finditer("\n" + code):
        places.setdefault(found[1], []).append(
            VariableAssignment(found.start(1) - 1, found.end() - 1, found[2] == "+")
        )
    return places


def word(literal: str) -> str:
    """A pattern for `literal` at the start of a name. With the literal first, `re` finds it far faster."""
    return rf"{literal}(?<![\w$]{literal})"
