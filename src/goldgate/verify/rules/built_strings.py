"""Reads how a string is put together, and where the values put into it come from."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from goldgate.verify.rules.lexing import GROUP, REACH, arguments, statement_end, word
from goldgate.verify.rules.sources import Source


class Origin(IntEnum):
    SAFE = 0
    """A constant, a number, or something already quoted or escaped."""
    UNKNOWN = 1
    PARAMETER = 2
    INPUT = 3


class Slot(NamedTuple):
    lead: str
    """The literal text just before the value."""
    value: str


class Built(NamedTuple):
    literal: str
    slots: list[Slot]
    end: int


_OPERAND = re.compile(
    rf'[\s\\]*+(?:(?P<prefix>[a-zA-Z$]{{0,2}})(?P<string>"~*+")'
    rf"|(?P<value>(?:await )?(?:[\w$]++|{GROUP})(?:\??\.[\w$]++|{GROUP})*+))"
)
_JOINER = re.compile(r'[\s\\]*+(?:\+(?![+=])|(?=[a-zA-Z]{0,2}")|\.(?= ?[$"]))')
_FORMATTING = re.compile(
    rf"\s*+\)?\s*+(?:\.format(?P<call>{GROUP})|%\s*+(?P<operand>{GROUP}|[\w.]++(?:{GROUP})*+))"
)
_BRACES = re.compile(r"\{(?<!\{\{)(?!\{)([^{}]{0,200}+)\}")
_TEMPLATE_SLOT = re.compile(r"\$\{((?:[^{}]|\{[^{}]{0,200}+\}){1,200}+)\}")
_PERCENT = re.compile(r"%(?:\((\w+)\))?[sdrifv]")

_INPUT = re.compile(
    r"\b(?:request|req)\.(?!app\b|method\b)|\b(?:argv|stdin|searchParams|user_?[iI]nput|raw_input"
    r"|FormValue)\b|\binput\("
    r"|\blocation\.(?:hash|search|href)|\$_(?:GET|POST|REQUEST)|getParameter\(|\bctx\.(?:query"
    r"|params)|target\.value"
)
_CLEANED = re.compile(
    r"(?i)[\w.$]*(?:escape|quote|saniti[sz]e|purify|clean|encodeURI|ident|literal|format_table"
    r"|shlex\.join)[\w.]*\("
    r"|(?:int|float|len|bool|number|parseint|parsefloat|esc|math\.\w+)\("
)
_HARMLESS = re.compile(
    r"(?!req(?:uest)?\.)(?:[\w.]+\.)?_*[A-Z][A-Z\d_]+(?:\[.*\]|\.get\(.*\))?$|-?[\d.]+$|(?:True"
    r"|False|None|null|__\w+"
    r"|sys\.executable)$"
    r"|[\w.]*(?i:placeholders?|marks|escaped\w*|quoted\w*|safe_?\w*|sanitized\w*|\.length)$"
    r"""|.*["'](?:\?|%s)["'].*|(?:"[^"]*"|'[^']*')$"""
    r"""|(?:"[^"]*"|'[^']*') if .* else (?:"[^"]*"|'[^']*')$"""
    r"""|[^?]*\? *(?:"[^"]*"|'[^']*') *: *(?:"[^"]*"|'[^']*')$"""
)
_WRAPPER = re.compile(r"(?:await |str\(|String\(|\(|[\"'][^\"']{0,9}[\"']\.join\()*+([\w$]*)")
_NAME = re.compile(r"(?<![\w.$])[\w$]++")
_STATEMENT_START = re.compile(r"(?:^|[\n;{]|const|let|var|String)\s*$")
_UNPACKED_REQUEST = re.compile(r"\{([^{}]*+)\} ?= ?(?:req|request|ctx)\b")
_PARAMETERS = re.compile(
    r"(?:def|function|func)\b[ \w*]{0,80}+\(([^)]{0,400}+)\)"
    r"|\(([^()]{0,400}+)\)(?:: [\w<>\[\]]{1,40})? ?(?:=>|\{)"
)


def read_built(source: Source, start: int) -> Built:
    """The literals and values of the concatenation or formatting that begins at `start`."""
    literal, slots, position = "", [], start
    while operand := _OPERAND.match(source.code, position, start + REACH):
        position = operand.end()
        if operand["string"]:
            raw = source.text[operand.start("string") : position]
            content = raw[3:-3] if raw.startswith(('"""', "'''")) else raw[1:-1]
            if raw[0] == "`" or operand["prefix"].lower() in ("f", "rf", "fr", "$"):
                pattern = _TEMPLATE_SLOT if raw[0] == "`" else _BRACES
                slots += [
                    Slot(
                        literal[-80:] + content[: found.start()][-80:],
                        re.sub(r"![rsa]$", "", found[1].strip()),
                    )
                    for found in pattern.finditer(content)
                ]
            literal += content
        else:
            slots.append(Slot(literal[-80:], source.text[operand.start("value") : position]))
        if literal and (formatting := _FORMATTING.match(source.code, position, start + REACH)):
            slots += _formatted(source, literal, formatting)
            position = formatting.end()
        joiner = _JOINER.match(source.code, position, start + REACH)
        if joiner is None or (not operand["string"] and not joiner[0].strip()):
            break
        position = joiner.end()
    return Built(literal, slots, position)


def _formatted(source: Source, template: str, formatting: re.Match[str]) -> list[Slot]:
    start, end = formatting.span("call" if formatting["call"] else "operand")
    spans = arguments(source.code, start + 1) if source.code[start] in "({" else [(start, end)]
    return fill(template, [source.text[begin:stop] for begin, stop in spans], braces=bool(formatting["call"]))


def fill(template: str, given: list[str], braces: bool) -> list[Slot]:
    """Pairs the holes of a `%` or `{}` template with the arguments given for them."""
    named = {
        found[1]: found[2] for item in given if (found := re.match(r"""["']?(\w+)["']? ?[=:] ?(.+)""", item))
    }
    slots = []
    for index, hole in enumerate((_BRACES if braces else _PERCENT).finditer(template) if given else ()):
        if hole[0][-1] not in "dif":
            value = named.get(hole[1]) or given[min(index, len(given) - 1)]
            slots.append(Slot(template[: hole.start()][-80:], value))
    return slots


def assignment_of(source: Source, name: str, before: int) -> int | None:
    """Where the value most recently given to `name` begins."""
    code = source.code
    for found in reversed([*_assignments_to(name).finditer(code, max(0, before - REACH), before)][-20:]):
        starts_statement = _STATEMENT_START.search(code[max(0, found.start() - 12) : found.start()])
        if starts_statement and statement_end(code, found.start()) <= before:
            return found.end()
    return None


@lru_cache(maxsize=1024)
def _assignments_to(name: str) -> re.Pattern[str]:
    return re.compile(word(re.escape(name)) + r"(?:: ?[\w\[\]]{1,30}+)? ?[+:]?=(?![=>]) *")


def origin_of(source: Source, value: str, at: int, depth: int = 2) -> Origin:
    value = value.strip()
    if _CLEANED.match(value) or _HARMLESS.match(value) or (".join(" in value and _CLEANED.search(value)):
        return Origin.SAFE
    if _INPUT.search(value):
        return Origin.INPUT
    root = _WRAPPER.match(value)
    name = root[1] if root else ""
    if name in ("", "self", "this", "cls"):
        return Origin.UNKNOWN
    if depth and (assigned := assignment_of(source, name, at)) is not None:
        slots = read_built(source, assigned).slots
        whole = source.text[assigned : statement_end(source.code, assigned)]
        if _HARMLESS.match(whole):
            return Origin.SAFE
        return max(
            (origin_of(source, slot.value, assigned, depth - 1) for slot in slots), default=Origin.SAFE
        )
    return _origin_of_name(source.code[max(0, at - REACH // 2) : at], name)


def _origin_of_name(nearby: str, name: str) -> Origin:
    if name not in nearby:
        return Origin.UNKNOWN
    unpacked = _UNPACKED_REQUEST.findall(nearby) if "req" in nearby or "ctx" in nearby else []
    if name in _NAME.findall(" ".join(unpacked)):
        return Origin.INPUT
    # Most functions are short, and a short stretch is much quicker to search.
    for stretch in (nearby[-120:], nearby):
        lists = [declared or arrow for declared, arrow in _PARAMETERS.findall(stretch)]
        if name in _NAME.findall(" ".join(lists[-2:])):
            return Origin.PARAMETER
    return Origin.UNKNOWN
