"""Reads how a string is put together, and where the values put into it come from."""

import re
from bisect import bisect_left
from enum import IntEnum
from functools import lru_cache
from operator import attrgetter

from msgspec import Struct

from goldgate.verify.rules.lexing import GROUP, REACH, VariableAssignment, arguments, statement_end
from goldgate.verify.rules.sources import SourceFile


class Origin(IntEnum):
    SAFE = 0
    """A constant, a number, or something already quoted or escaped."""
    UNKNOWN = 1
    PARAMETER = 2
    INPUT = 3


class Slot(Struct, frozen=True, gc=False):
    lead: str
    """The literal text just before the value."""
    value: str


class Built(Struct, frozen=True, gc=False):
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
_CONVERSIONS = ("!r", "!s", "!a")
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
_UNPACKED_REQUEST = re.compile(r"\{([^{}]*+)\} ?= ?(?:req|request|ctx)\b")
_PARAMETERS = re.compile(
    r"(?:def|function|func)\b[ \w*]{0,80}+\(([^)]{0,400}+)\)"
    r"|\(([^()]{0,400}+)\)(?:: [\w<>\[\]]{1,40})? ?(?:=>|\{)"
)


def read_built(source: SourceFile, start: int) -> Built:
    """The literals and values of the concatenation or formatting that begins at `start`."""
    code, limit = source.code, start + REACH
    literal, slots, position = "", [], start
    while operand := _OPERAND.match(code, position, limit):
        position = operand.end()
        if operand["string"]:
            raw = source.text[operand.start("string") : position]
            content = raw[3:-3] if raw.startswith(('"""', "'''")) else raw[1:-1]
            if raw[0] == "`" or operand["prefix"].lower() in ("f", "rf", "fr", "$"):
                for hole in (_TEMPLATE_SLOT if raw[0] == "`" else _BRACES).finditer(content):
                    lead, value = literal[-80:] + content[: hole.start()][-80:], hole[1].strip()
                    slots.append(Slot(lead, value[:-2] if value.endswith(_CONVERSIONS) else value))
            literal += content
        else:
            slots.append(Slot(literal[-80:], source.text[operand.start("value") : position]))
        if literal and (formatting := _FORMATTING.match(code, position, limit)):
            slots += _formatted(source, literal, formatting)
            position = formatting.end()
        joiner = _JOINER.match(code, position, limit)
        if joiner is None or (not operand["string"] and not joiner[0].strip()):
            break
        position = joiner.end()
    return Built(literal, slots, position)


def _formatted(source: SourceFile, template: str, formatting: re.Match[str]) -> list[Slot]:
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


def assignments_to(source: SourceFile, name: str, before: int) -> list[VariableAssignment]:
    """What makes up the value of `name`: its latest assignment, and what was appended since."""
    parts: list[VariableAssignment] = []
    if places := source.assignments.get(name):
        end = bisect_left(places, before, key=attrgetter("start"))
        for place in reversed(places[max(0, end - 20) : end]):
            if place.start >= before - REACH and statement_end(source.code, place.start) <= before:
                parts.insert(0, place)
                if not place.appends:
                    break
    return parts


def read_assigned(source: SourceFile, name: str, before: int) -> Built:
    """The string that the variable `name` holds. Empty if nothing nearby assigns it."""
    literal, slots = "", []
    for part in assignments_to(source, name, before):
        built = read_built(source, part.value_start + source.code.startswith("(", part.value_start))
        literal += built.literal
        slots += built.slots
    return Built(literal, slots, before)


def origin_of(source: SourceFile, value: str, at: int, depth: int = 2) -> Origin:
    name = _origin_or_variable(value)
    if isinstance(name, Origin):
        return name
    parts = assignments_to(source, name, at) if depth else []
    origin = _origin_of_name(source, name, at) if not parts or parts[0].appends else Origin.SAFE
    for start in (part.value_start for part in parts):
        if not _HARMLESS.match(source.text[start : statement_end(source.code, start)]):
            for slot in read_built(source, start).slots:
                origin = max(origin, origin_of(source, slot.value, start, depth - 1))
    return origin


@lru_cache(maxsize=4096)
def _origin_or_variable(value: str) -> Origin | str:
    """The origin, where an expression shows it; otherwise the variable that it depends on."""
    value = value.strip()
    if _CLEANED.match(value) or _HARMLESS.match(value) or (".join(" in value and _CLEANED.search(value)):
        return Origin.SAFE
    if _INPUT.search(value):
        return Origin.INPUT
    root = _WRAPPER.match(value)
    name = root[1] if root else ""
    return Origin.UNKNOWN if name in ("", "self", "this", "cls") else name


def _origin_of_name(source: SourceFile, name: str, at: int) -> Origin:
    nearby = source.code[max(0, at - REACH // 2) : at]
    if name not in nearby:
        return Origin.UNKNOWN
    may_unpack = "}" in nearby and ("req" in nearby or "ctx" in nearby)
    if may_unpack and name in _NAME.findall(" ".join(_UNPACKED_REQUEST.findall(nearby))):
        return Origin.INPUT
    # The last declaration is the likeliest to have it, and the text from there is much quicker to search.
    last = nearby.rfind("def " if source.language == "python" else "func")
    for start in (last if last >= 0 else len(nearby) - 120, 0):
        for declared, arrow in _PARAMETERS.findall(nearby, start)[-2:]:
            if name in _NAME.findall(declared or arrow):
                return Origin.PARAMETER
    return Origin.UNKNOWN
