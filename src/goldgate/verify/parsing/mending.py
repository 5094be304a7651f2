"""Makes a program of text that is none: a patch's hunk, or a component with a script in it.

A parser recovers from an error in one statement, but not from brackets or blocks that open out of sight.
"""

import re
from collections.abc import Iterator

from goldgate.verify.parsing.grammar import Grammar, Stretch, grammar_named

_ONE_LINE = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?"""
_TRIPLE = "|".join(rf"{q * 3}(?:[^{q}\\]++|\\.|{q}(?!{q * 2}))*+(?:{q * 3})?" for q in "\"'")
_PYTHON_TOKEN = re.compile(rf"#[^\n]*+|{_TRIPLE}|{_ONE_LINE}", re.DOTALL)
BRACES_TOKEN = re.compile(rf"//[^\n]*+|/\*.*?(?:\*/|\Z)|`(?:[^`\\]++|\\.)*+`?|{_ONE_LINE}", re.DOTALL)
_END_OF_TEMPLATE = re.compile(r"[^`]*+`(?=[);]{1,3}\n|\n\n)")
_CODE_FOLLOWS = re.compile(r"\s*+(?:(?:return|raise|if|for|with|assert|import|from) |try:|[\w.]++(?:\(| = ))")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_CONTINUED = {"except": "try", "catch": "try", "finally": "try", "else": "if (_)", "elif": "if (_)"}
_MARKUP = re.compile(r'(?:\A|</script>).*?(?:<script\b(?:"[^"]*+"|[^>])*+>?|\Z)', re.DOTALL)


def scripts_only(component: str) -> str:
    """A Vue or Svelte file with its markup turned to spaces."""
    return _MARKUP.sub(lambda markup: re.sub(".", " ", markup[0]), component)


def blanked(text: str, tokens: re.Pattern[str]) -> str:
    """As long as `text`, with comments turned to spaces and each string to "~~~" on one line."""
    return tokens.sub(lambda token: blank(token[0]), text)


def blank(token: str) -> str:
    is_comment = len(token) < 2 or token.startswith(("#", "//", "/*"))
    return " " * len(token) if is_comment else f'"{"~" * (len(token) - 2)}"'


def unbalanced(code: str) -> tuple[list[int], str]:
    """Where brackets close that never opened, and what would close those that stay open."""
    strays, closers = [], []
    for bracket in re.finditer(r"[()\[\]{}]", code):
        if bracket[0] in _CLOSERS:
            closers.append(_CLOSERS[bracket[0]])
        elif closers:
            closers.pop()
        else:
            strays.append(bracket.start())
    return strays, "".join(reversed(closers))


def mended(grammar: Grammar, hunk: str, offset: int, from_the_top: bool) -> list[Stretch]:
    """The hunk between what opens and what closes it. Each made-up name in those is `_`."""
    is_python = grammar is grammar_named("python")
    opening = "" if from_the_top else _open_token(hunk, is_python)
    tokens = _PYTHON_TOKEN if is_python else BRACES_TOKEN
    last = [*tokens.finditer(f"{opening}{hunk}\0")][-1:]
    closing = ""
    if last and last[0][0].endswith("\0"):
        closing = last[0][0][:3] if is_python else "`" if last[0][0][0] == "`" else "*/"
    code = blanked(opening + hunk + closing, tokens)
    frames = [_python_frame(code)] if is_python else [*_braces_frames(code)]
    fitting = (
        (head, tail)
        for head, tail in frames
        if len(frames) > 1 and not grammar.parse(head + opening + hunk + closing + tail).root_node.has_error
    )
    head, tail = next(fitting, frames[0])
    end = offset + len(hunk)
    return [(offset, head + opening), (offset, hunk), (end, f"{closing}{tail}\n"), (end, "")]


def _open_token(hunk: str, is_python: bool) -> str:
    """What opened above the hunk, if it begins in a docstring, a template or a comment."""
    if not is_python:
        before, closes, _ = hunk.partition("*/")
        in_comment = closes and "/*" not in before and hunk.lstrip().startswith("*")
        return "/*" if in_comment else "`" if _END_OF_TEMPLATE.match(hunk) else ""
    before, quotes, after = hunk.partition('"""')
    closes_here = (
        quotes and after.startswith(("\n", ")", "  #")) and not before.rstrip().endswith((*":=(,\\",))
    )
    opens = not before.strip() and hunk.count('"""') % 2 == 0 and not _CODE_FOLLOWS.match(after)
    return '"""' if closes_here and not opens else ""


def _python_frame(code: str) -> tuple[str, str]:
    strays, closers = unbalanced(code)
    brackets = "".join({")": "_(", "]": "[", "}": "{"}[code[at]] for at in reversed(strays))
    if strays and re.match(r"\) ?(?:->|:)", code[strays[-1] :]):
        brackets = f"def {brackets}"
    start = code.rfind("\n", 0, strays[-1]) + 1 if strays else 0
    lines = re.findall(r"(?m)^([ \t]*+)(?=\S)(\w*)", code[start:]) or [("", "")]
    level, first = lines[0]
    head = f"{level}{_CONTINUED[first]}: _\n" if first in _CONTINUED else ""
    head += level + brackets if brackets or code.startswith('"') else ""
    for indent, word in [*lines, ("", "")]:  # a block for each step outwards
        if len(indent) < len(level):
            head, level = f"{indent}{_CONTINUED.get(word, 'with _')}:\n{head}", indent
    last = code.rstrip().rpartition("\n")[2]
    indent = last.removesuffix(last.lstrip())
    if closers and re.search(r"\bdef \w+\([^)]*+\Z", code):
        closers += ": _()"
    ending = f"{indent} _()" if last.endswith(":") else f"{indent}def _(): _()" if "@" in last[:20] else ""
    return head, closers or ending


def _braces_frames(code: str) -> Iterator[tuple[str, str]]:
    """As statements, as members of a class, and as properties of an object."""
    strays, closers = unbalanced(code)
    openers = []
    for at in reversed(strays):
        word = re.match(r"\s*+(\w*)", code[at + 1 : at + 40])
        block = _CONTINUED.get(word[1] if word else "", "()=>") + "{"
        openers.append({")": "_(", "]": "[", "}": block}[code[at]])
    tail = "_()" * code.rstrip().endswith("{") + closers
    yield "".join(openers), tail
    for outer in ("class _{", "_={"):
        for rest, end in ((openers, "}"), (openers[1:], "")):
            yield outer + "".join(rest).replace("()=>{", "_(){", 1), tail + end
