"""Java, Go, C#, PHP and their kin, for which no grammar is installed.

Their calls, strings and blocks are written as JavaScript's are, so each statement is handed to that grammar
without its types.
"""

import re
from collections.abc import Iterator

from goldgate.verify.parsing.grammar import Stretch
from goldgate.verify.parsing.mending import blanked, unbalanced

KIN_TOKEN = re.compile(
    r'''//[^\n]*+|/\*.*?(?:\*/|\Z)|""".*?"""|"(?:[^"\\\n]++|\\.)*+"|(?<![&<])'(?:[^'\\\n]|\\.){0,200}+'|`[^`]*+`''',
    re.DOTALL,
)
_STATEMENT = re.compile(
    r"\s*+((?:[^;{}\n]|(?<=[(,+=])\n|(?<= \.)\n|\n(?=[ \t]*+[.+)]))*+)(?:\s*+(\{)|(\})|[;\n]|\Z)"
)
_FUNCTION = re.compile(
    r"(?<![\w.])(?<!new )(?!(?:if|for|foreach|while|switch|using|lock|synchronized)\b|func \()"
    r"(\w++) ?\(([^()]*+)\)(?:[^().=]|\([^()]*+\)\s*+$)*+$"
)
_DECLARATION = re.compile(
    r"(?!return\b|throw\b)(?:[\w<>\[\],.?*&]++ ++)*(?=[\w$]++(?:: [\w<>?]++)? ?:?=(?!=))"
)
_CLOSES = re.compile(r"\s*+\}")
_RESPELLED = {":=": "=", "->": ".", "::": ".", "!(": "(", " . ": " + ", ".=": "+="}
_SPELLING = re.compile(r':=|->|::|(?<=\w)!\(| \. |\.=|[$@]{0,2}"~*+"|(?<=[(, ])[&*](?=\w)')


def as_javascript(text: str) -> Iterator[Stretch]:
    code, depth = blanked(text, KIN_TOKEN), 0
    for found in _STATEMENT.finditer(code):
        start, end = found.span(1)
        header = _header(found[1], bool(_CLOSES.match(code, found.end()))) if found[2] else None
        if header is None and found[1].strip() and found[1][0] not in "@#[)":
            declaration = _DECLARATION.match(found[1])
            start += declaration.end() if declaration else 0
            statement = _respelled(text[start:end], code[start:end])
            yield start, f"{statement}{unbalanced(code[start:end])[1]};\n"
        if found[2]:
            depth += 1
            yield start, f"{header or ''}{{\n"
        elif found[3]:
            yield end, "}\n" if depth else "try{_()}\n"  # a hunk may close a block that opened above it
            depth = max(0, depth - 1)
    yield len(text), "_()}" * depth + "\n"
    for token in KIN_TOKEN.finditer(text):
        if token[0][0] == "/":
            yield token.start(), f"{token[0]}\n"


def _header(code: str, is_empty: bool) -> str | None:
    """What opens a block. None for an expression that only ends in one."""
    if keyword := re.match(r"(?:try|do|finally)\b", code):  # Swift's `try` is `do`
        return keyword[0].replace("do", "try")
    if re.match(r"catch\b", code):
        return "catch(Exception)" if re.search(r"\b(?:Exception|Throwable)\b|catch\s*$", code) else "catch(_)"
    if is_empty and re.fullmatch(r"(?:if )?err != nil\s*", code):
        return "try{_()}catch(Exception)"
    if re.match(r"(?:if|else|case)\b", code) and "=" not in code.replace("==", "").replace("!=", ""):
        return "if(_)"
    if function := _FUNCTION.search(code[-500:]):
        words = dict.fromkeys(re.findall(r"[A-Za-z_$][\w$]*", function[2]))
        return f"function {function[1]}({','.join(words)})"
    return None if '"' in code or "(" in code else ""


def _respelled(text: str, code: str) -> str:
    def respell(found: re.Match[str]) -> str:
        written = text[found.start() : found.end()]
        if not found[0].endswith('"'):
            return _RESPELLED.get(found[0], "")
        content = written.lstrip("$@")[1:-1].replace("`", "'").replace("\\", " ")
        if "$" in found[0]:
            return f"`{content.replace('{', '${')}`"
        return f"`{content.replace('${', ' {')}`"

    return _SPELLING.sub(respell, code.replace('".$', '"+$').replace('."', '+"'))
